"""A start of the run that the model has not yet forgotten."""

import numpy as np
import pandas as pd

from hydroreport.advice.diagnosis.series import (
    FEWEST_PAIRS,
    FEWEST_TIMES,
    MOST,
    NEGLIGIBLE,
    ComparedSeries,
    Suspicion,
)
from hydroreport.pairing.zones import DAY, STAMP

_LONGEST_WARM_UP = 1 / 3  # of the pairs
_SHORT_WARM_UP = 0.03
_WORSE_AT_START = 6  # the mean squared error, beside that of the rest
_ONE_SIGNED = 0.7  # |ME| / MAE
_FEWEST_AT_START, _FAR_WORSE = 3, 100


def suspect_warm_up(series: ComparedSeries) -> Suspicion | None:
    """A start of the run that holds most of the error, all on one side."""
    count, squares = len(series), series.squares
    if series.time is None or count < FEWEST_TIMES:
        return None
    total, running = squares.sum(), np.cumsum(squares[: int(count * _LONGEST_WARM_UP)])
    if not running[-1] > MOST * total > count * NEGLIGIBLE**2 * series.observed.var() / 2:
        return None
    # The likeliest point at which the errors change from one variance to another.
    lengths = np.arange(1, len(running) + 1)
    first, rest = running / lengths, (total - running) / (count - lengths) + 1e-9 * total / count
    misfit = lengths * np.log(first) + (count - lengths) * np.log(rest)
    end = int(np.argmin(np.where(running > MOST * total, misfit, np.inf)))
    length, core = end + 1, series.errors[: np.argmax(running > MOST * total) + 1]
    if first[end] < _WORSE_AT_START * rest[end] or abs(core.sum()) < _ONE_SIGNED * abs(core).sum():
        return None
    # Among many stations, some start with one or two large errors by chance.
    if len(core) < _FEWEST_AT_START and squares[: len(core)].mean() < _FAR_WORSE * rest[end]:
        return None
    # A wrong initial state shows at once, or at the latest in the first flood soon after.
    at_once = first[length // 10] > max(_WORSE_AT_START * rest[end], first[end] / 2)
    soon = len(core) <= _SHORT_WARM_UP * count and length >= FEWEST_PAIRS
    if not (at_once or soon):
        return None
    trace = series.trace
    if trace and series.time[0] - trace[0][0] > series.time[length] - series.time[0]:
        return None  # the run began long before
    until = _round_end(series, length)
    kept = series.time >= until.to_datetime64().astype(STAMP).view(np.int64)
    if kept.sum() < FEWEST_PAIRS:
        return None
    share = 100 * squares[~kept].sum() / total
    numbers = {"until": until, "share": share, "core_count": len(core), "pair_count": count}
    return Suspicion("warm-up", "start", series.only(kept), numbers)


def _round_end(series: ComparedSeries, length: int) -> pd.Timestamp:
    """The end of a warm-up as people choose it: whole years if there is room, or days or hours."""
    assert series.time is not None
    first, end, last = (pd.Timestamp(series.time[i], unit="us") for i in (0, length, -1))
    years = first + pd.DateOffset(years=(end - first).days // 366 + 1)
    if series.step >= DAY and (last - years).days >= (years - first).days - 1:
        return years.floor("D")
    return end.ceil("D" if (last - first).days >= 10 else "h")
