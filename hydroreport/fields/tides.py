"""The table of tidal constituents, with their errors in amplitude and in phase."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.fields.coastal_records import CoastalRecord, coastal_records, record_table
from hydroreport.fields.harmonics import BLOCKS
from hydroreport.indicators.blocks import Floats, errors
from hydroreport.messages import Message
from hydroreport.scoring import Study
from hydroreport.uncertainty import student_t

_COLUMNS = (
    *("constituent", "unit", "n", "amplitude_observed", "amplitude_predicted"),
    *("amplitude_error", "amplitude_error_low", "amplitude_error_high"),
    *("phase_observed", "phase_predicted", "phase_error", "phase_error_low", "phase_error_high"),
    *("time_error", "rmse", "rmse_without_tide"),
)
# A constituent has a phase only if it is this many standard errors from nothing.
_CLEAR_OF_NOISE = 2


def constituent_table(study: Study, confidence: float) -> pd.DataFrame:
    """A row for each gauge, model and constituent, the largest first; or one with the reason."""
    critical = float(student_t(1 - confidence / 100, BLOCKS - 1))
    return record_table(
        coastal_records(study), lambda record: constituent_rows(record, critical), _COLUMNS
    )


def main_constituent(record: CoastalRecord) -> dict[str, Any] | None:
    """The table's row for the largest constituent, if that has a phase."""
    row = next(constituent_rows(record, critical=0))
    return None if "reason" in row else row


def _standard_error(refits: Floats) -> Floats:
    """The jackknife's standard error, from the fits that each lack one block."""
    return np.sqrt((BLOCKS - 1) * refits.var(axis=0))


def constituent_rows(record: CoastalRecord, critical: float) -> Iterator[dict[str, Any]]:
    """One record's rows, with intervals of `critical` standard errors."""
    fit = record.tide
    shared = {"unit": record.unit, "n": len(record.time)}
    if isinstance(fit, Message):
        yield shared | {"constituent": "", "reason": fit}
        return
    shared["rmse"] = np.sqrt(np.mean(abs(record.predicted - record.observed) ** 2))
    shared["rmse_without_tide"] = fit.rmse_without_tide
    amplitudes, phases = fit.amplitudes[0], fit.phases[0]
    amplitude_errors = fit.amplitudes[:, 1] - fit.amplitudes[:, 0]
    amplitude_margins = critical * _standard_error(amplitude_errors[1:])
    phase_errors = errors(fit.phases[:, 0], fit.phases[:, 1], True)
    phase_margins = critical * _standard_error(errors(phase_errors[0], phase_errors[1:], True))
    noise = _standard_error((fit.amplitudes * np.exp(1j * np.radians(fit.phases)))[1:])
    # In a record with no noise at all, rounding is the noise.
    noise = np.maximum(noise, 1e-6 * abs(record.observed).max())
    has_phase = (amplitudes > _CLEAR_OF_NOISE * noise).all(axis=0)
    for i in np.argsort(-amplitudes[0]):
        row = shared | _with_interval("amplitude", amplitude_errors[0, i], amplitude_margins[i])
        row["constituent"] = fit.names[i]
        row["amplitude_observed"], row["amplitude_predicted"] = amplitudes[:, i]
        if has_phase[i]:
            row |= _with_interval("phase", phase_errors[0, i], phase_margins[i])
            row["phase_observed"], row["phase_predicted"] = phases[:, i]
            row["time_error"] = phase_errors[0, i] / 360 / fit.frequencies[i]
        else:
            row["reason"] = Message("tide-lost-in-noise")
        yield row


def _with_interval(name: str, error: float, margin: float) -> dict[str, Any]:
    key = f"{name}_error"
    return {key: error, f"{key}_low": error - margin, f"{key}_high": error + margin}
