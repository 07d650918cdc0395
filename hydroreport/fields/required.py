"""Errors of currents, constituents and floods as requirements.

They need more than one parameter's pairs, or the study's list of floods, so the catalogue of
indicators does not hold them.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from hydroreport.fields.coastal_records import CoastalRecord, coastal_records, records_of
from hydroreport.fields.currents import root_mean_square
from hydroreport.fields.events import event_table
from hydroreport.fields.harmonics import CONSTITUENTS
from hydroreport.fields.rivers import river_samples
from hydroreport.fields.tides import constituent_rows
from hydroreport.indicators import Indicator, find
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.scoring import Sample, Study


@dataclass(frozen=True, eq=False, kw_only=True)
class FieldError(Indicator):
    """A column of `result.currents`, `result.constituents` or `result.events`."""

    topic: str  # vector, constituent or flood
    # Its values in one group: one for each gauge and depth, or for each flood.
    errors: Callable[[Study, Sample, str], list[float]]

    def _words(self, topic: str) -> str:
        return str(Message(f"required-{self.topic}-{topic}", symbol=self.symbol))

    def parameters(self, study: Study) -> set[str]:
        """The parameters that have this error. A current goes under its first half."""
        if self.topic == "flood":
            return {sample.parameter for sample in river_samples(study, asked=True)}
        records = coastal_records(study)
        if self.topic == "vector":
            return {record.sources[0] for record in records if record.is_vector}
        return {record.sources[0] for record in records if record.tidal}

    def worst(self, study: Study, sample: Sample, model: str) -> Floats:
        """The largest error in each group. It is undefined if any of them is."""
        values = []
        for group in _groups(sample):
            errors = self.errors(study, group, model) or [math.nan]
            values.append(errors[np.abs(errors).argmax()])  # argmax gives a NaN first
        return np.array(values)


def _groups(sample: Sample) -> Iterator[Sample]:
    for group, (start, stop) in enumerate(zip(sample.bounds, sample.bounds[1:], strict=False)):
        yield replace(
            sample,
            picked=sample.index[start:stop],
            bounds=np.array([0, stop - start]),
            groups=sample.groups.iloc[[group]].reset_index(drop=True),
        )


def _records(study: Study, group: Sample, model: str) -> list[CoastalRecord]:
    """The model's records in one group, with the other half if it is a current."""
    names = next(own.sources for own in coastal_records(study) if own.sources[0] == group.parameter)
    samples, station = [group], group.stations[0]
    for other in study.own_samples:
        if other.parameter in names[1:] and other.period == group.period and model in other.models:
            if station not in other.stations:
                return []
            half = other.at_station(station)
            # Part of a run can never show that it passes.
            if study.incomplete(half, model).any():
                return []
            samples.append(half)
    if len(samples) < len(names):
        return []
    alone = [replace(sample, models=(model,)) for sample in samples]
    return list(records_of(study, alone))


def _vector_errors(study: Study, group: Sample, model: str) -> list[float]:
    return [
        root_mean_square(record.predicted - record.observed)
        if record.is_vector and not record.refusal
        else math.nan
        for record in _records(study, group, model)
    ]


def _constituent_errors(
    name: str, column: str, study: Study, group: Sample, model: str
) -> list[float]:
    errors = []
    for record in _records(study, group, model):
        rows = {row["constituent"]: row for row in constituent_rows(record, critical=0)}
        errors.append(rows.get(name, {}).get(column, math.nan))
    return errors


def _flood_errors(column: str, study: Study, group: Sample, model: str) -> list[float]:
    floods = event_table(study, [replace(group, models=(model,))])
    # A flood that the gauge missed is skipped. One in which the model has no peak is not.
    needed = "volume_error" if column == "volume_error" else "peak_error"
    return floods[column][floods[needed].notna()].tolist()


def _records_by_key() -> dict[str, FieldError]:
    # They follow time, so they get no interval, and sums give them no value.
    shared: dict[str, Any] = {"kind": "time_order", "function": lambda sums: sums.n * math.nan}
    signed: dict[str, Any] = shared | {"family": "bias", "range": (-math.inf, math.inf)}
    vector = FieldError(
        "vector_rmse", "Vector RMSE", family="difference", unit="data", topic="vector",
        formula=r"\sqrt{\frac{1}{n}\sum (e_u^2 + e_v^2)}", errors=_vector_errors, **shared,
    )  # fmt: skip
    records = [vector]
    in_tide: Any = ("amplitude", "data", "A"), ("phase", "°", "g"), ("time", "hours", "t")
    for name in CONSTITUENTS:
        for part, unit, letter in in_tide:
            record = FieldError(
                f"{name.lower()}_{part}_error", f"{name} {part} error", unit=unit,
                formula=f"{letter}_P - {letter}_O", topic="constituent",
                errors=partial(_constituent_errors, name, f"{part}_error"), **signed,
            )  # fmt: skip
            records.append(record)
    in_flood: Any = (
        ("peak", "%", r"100\,(\max P - \max O) / \max O"),
        ("volume", "%", r"100 \sum e / \sum O"),
        ("time", "hours", "t_P - t_O"),
    )
    for part, unit, formula in in_flood:
        record = FieldError(
            f"flood_{part}_error", f"Flood {part} error", unit=unit, formula=formula,
            topic="flood", errors=partial(_flood_errors, f"{part}_error"), **signed,
        )  # fmt: skip
        records.append(record)
    return {record.key: record for record in records}


_BY_KEY = _records_by_key()


def find_required(name: str) -> Indicator:
    """The indicator that a requirement names: one of these, or else one of the catalogue."""
    return _BY_KEY.get("_".join(name.lower().split())) or find(name)
