"""The table of currents as vectors: their whole error, along the main axis, and in direction."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.fields.coastal_records import CoastalRecord, coastal_records, record_table
from hydroreport.fields.harmonics import BLOCKS
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.scoring import Study
from hydroreport.uncertainty import student_t

_COLUMNS = (
    *("unit", "n", "vector_rmse", "vector_rmse_low", "vector_rmse_high", "speed_me", "speed_rmse"),
    *("main_axis", "along_me", "along_rmse", "across_rmse"),
    *("direction_n", "direction_me", "direction_rmse"),
)
_FEWEST_PAIRS = 10
# An interval needs blocks of a whole day, or else the tide's errors would pass for chance.
_SHORTEST_FOR_INTERVAL = np.timedelta64(BLOCKS, "D")
# Of the variance, the share along the main axis. With less, the current has no axis.
_LEAST_ALONG = 0.6


def current_table(study: Study, confidence: float) -> pd.DataFrame:
    """A row for each current meter and model."""
    critical = float(student_t(1 - confidence / 100, BLOCKS - 1))
    records = [record for record in coastal_records(study) if not record.is_level]
    return record_table(records, lambda record: _rows(record, critical), _COLUMNS)


def direction_errors(record: CoastalRecord) -> tuple[NDArray[np.bool_], Floats] | Message:
    """Where both currents are strong enough to have a direction, and the error there."""
    if record.acceptable_error is None:
        return Message("current-without-unit")
    # The margin keeps a speed of just that much, which has been through a sine and a cosine.
    least = record.acceptable_error * (1 - 1e-9)
    strong = (abs(record.observed) >= least) & (abs(record.predicted) >= least)
    if strong.sum() < _FEWEST_PAIRS:
        return Message("current-too-weak", fewest=_FEWEST_PAIRS)
    # Clockwise is positive, as on a compass.
    return strong, np.angle(record.observed[strong] / record.predicted[strong], deg=True)


def root_mean_square(errors: NDArray[Any]) -> float:
    """Of numbers, or of the lengths of vectors."""
    return float(np.sqrt(np.mean(abs(errors) ** 2)))


def _rows(record: CoastalRecord, critical: float) -> Iterator[dict[str, Any]]:
    row: dict[str, Any] = {"unit": record.unit, "n": len(record.time)}
    if record.refusal or not record.is_vector:
        yield row | {"reason": record.refusal or Message("current-without-direction")}
        return
    errors = record.predicted - record.observed
    speed_errors = abs(record.predicted) - abs(record.observed)
    row["vector_rmse"] = root_mean_square(errors)
    row["speed_me"], row["speed_rmse"] = speed_errors.mean(), root_mean_square(speed_errors)
    if len(errors) >= 2 * BLOCKS and record.time[-1] - record.time[0] >= _SHORTEST_FOR_INTERVAL:
        squares = [np.mean(abs(block) ** 2) for block in np.array_split(errors, BLOCKS)]
        margin = critical * np.std(squares, ddof=1) / np.sqrt(BLOCKS)
        limits = np.maximum(row["vector_rmse"] ** 2 + np.array([-margin, margin]), 0)
        row["vector_rmse_low"], row["vector_rmse_high"] = np.sqrt(limits)
    reasons = []
    observed, predicted = record.along_axis
    if len(errors) >= _FEWEST_PAIRS and observed.var() > _LEAST_ALONG * record.observed.var() > 0:
        along = predicted - observed
        across = np.sqrt(np.maximum(abs(errors) ** 2 - along**2, 0))
        row |= {"main_axis": record.main_axis, "along_me": along.mean()}
        row |= {"along_rmse": root_mean_square(along), "across_rmse": root_mean_square(across)}
    else:
        reasons.append(Message("current-without-axis"))
    directions = direction_errors(record)
    if isinstance(directions, Message):
        reasons.append(directions)
    else:
        _, turns = directions
        row |= {"direction_n": len(turns), "direction_me": turns.mean()}
        row["direction_rmse"] = root_mean_square(turns)
    yield row | {"reason": "; ".join(map(str, reasons))}
