"""Mistakes in time: a wrong clock, and a start that the model has not yet forgotten."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport.advice.diagnosis.series import FEWEST_PAIRS, MOST, ComparedSeries, Suspicion
from hydroreport.indicators import errors
from hydroreport.pairing.pairs import Floats, Ints
from hydroreport.pairing.zones import DAY, HOUR, MINUTE, STAMP

_MOST_HOURS, _MOST_STEPS = 14, 3  # the furthest time zone, and the furthest slip of rows
_FEWEST_TIMES = 24
_PROBES = 150  # the shifts are first tried on about this many pairs
# The best lag must lie this near to the whole shift, as a share of it. Otherwise it is the model's.
_NEAR_WHOLE = 0.25
# An RMSE below this share of the observed standard deviation needs no explanation.
_NEGLIGIBLE = 0.05

_LONGEST_WARM_UP = 1 / 3  # of the pairs
_SHORT_WARM_UP = 0.03
_WORSE_AT_START = 6  # the mean squared error, beside that of the rest
_ONE_SIGNED = 0.7  # |ME| / MAE


def suspect_shift(series: ComparedSeries) -> Suspicion | None:
    """The shift by whole hours or steps that removes most of the error, if one does."""
    if series.time is None or len(series) < _FEWEST_TIMES:
        return None
    if series.squares.mean() <= _NEGLIGIBLE**2 * series.observed.var():
        return None
    run = _run(series)
    shifts = _whole_shifts(series, run[0])
    probes = slice(None, None, max(len(series) // _PROBES, 1) | 1)
    squares = _mean_squares(series, run, shifts, probes)
    promising = shifts[np.argsort(squares)[:4]][np.sort(squares)[:4] < 0.9 * squares[0]]
    if not len(promising):
        return None
    shifts = np.array([0, *sorted(promising, key=abs)])
    squares = _mean_squares(series, run, shifts)
    # A tide fits again after a whole period, so the shortest of equally good shifts is taken.
    best = np.argmax(squares <= 1.1 * np.nanmin(squares))
    shift = int(shifts[best])
    # Models are often some minutes late or early, so a shift of minutes must explain nearly all.
    if not squares[best] < (1 - MOST if abs(shift) >= HOUR else 0.1) * squares[0]:
        return None
    if not _is_whole(series, run, shift):
        return None
    return with_shift_mended(series, shift)


def with_shift_mended(series: ComparedSeries, shift: int) -> Suspicion | None:
    """The suspicion that a series needs this shift. None if too few pairs would remain."""
    if series.time is None:
        return None
    predicted = _predictions(series, _run(series), series.time - shift)
    mended = replace(series, predicted=predicted).only(~np.isnan(predicted))
    if len(mended) < max(FEWEST_PAIRS, len(series) / 2):
        return None
    return Suspicion("shift", "late" if shift < 0 else "early", mended, {"shift": shift})


def shift_text(shift: pd.Timedelta) -> str:
    """A shift as the setting takes it, in the largest unit that it is a whole number of."""
    microseconds = shift // pd.Timedelta(1, "us")
    for unit, length in (("D", DAY), ("h", HOUR), ("min", MINUTE)):
        if microseconds % length == 0:
            return f"{microseconds // length}{unit}"
    return f"{shift.total_seconds():g}s"


def _run(series: ComparedSeries) -> tuple[Ints, Floats]:
    """The times and values from which the shifted predictions are read."""
    assert series.time is not None
    trace = series.trace if series.quantity.statistic == "instant" else None
    return trace or (series.time, series.predicted)


def _whole_shifts(series: ComparedSeries, run_time: Ints) -> Ints:
    """No shift, then whole hours and whole steps, either way."""
    hours = HOUR * np.arange(1, _MOST_HOURS + 1)
    step = series.step
    if run_time is series.time:
        hours = hours[hours % step == 0]  # these pairs can only trade predictions
    else:
        step = max(int(np.median(np.diff(run_time[:200]))), 1)
    steps = step * np.arange(1, _MOST_STEPS + 1) if step <= 7 * DAY else hours[:0]
    lengths = np.union1d(hours, steps)
    return np.concatenate([[0], lengths, -lengths])


def _predictions(series: ComparedSeries, run: tuple[Ints, Floats], time: Ints) -> Floats:
    """The run at these times, and NaN where it has no value."""
    run_time, predicted = run
    if run_time is series.time or series.quantity.circular:
        nearest = np.minimum(np.searchsorted(run_time, time), len(run_time) - 1)
        is_there = run_time[nearest] == time if run_time is series.time else time >= run_time[0]
        return np.where(is_there, predicted[nearest], np.nan)
    return np.interp(time, run_time, predicted, left=np.nan, right=np.nan)


def _mean_squares(
    series: ComparedSeries, run: tuple[Ints, Floats], shifts: Ints, rows: slice = slice(None)
) -> Floats:
    """The mean squared error under each shift, or infinity where it leaves too few pairs."""
    assert series.time is not None
    predicted = _predictions(series, run, series.time[rows] - shifts[:, None])
    observed = np.broadcast_to(series.observed[rows], predicted.shape)
    differences = errors(observed, predicted, series.quantity.circular)
    counts = np.count_nonzero(~np.isnan(differences), axis=1)
    if series.is_level:
        differences -= (np.nansum(differences, axis=1) / counts)[:, None]
    squares = np.nansum(differences**2, axis=1) / counts
    return np.where(counts > predicted.shape[1] / 2, squares, np.inf)


def _is_whole(series: ComparedSeries, run: tuple[Ints, Floats], shift: int) -> bool:
    """Whether the best lag, from a parabola through the neighbouring shifts, is near this one."""
    spacing = min(abs(shift), HOUR)
    if run[0] is series.time and spacing % series.step:
        spacing = series.step
    shifts = shift + spacing * np.array([-1, 0, 1])
    before, here, after = _mean_squares(series, run, shifts)
    if np.isinf(before + after):
        return True  # in a record of mixed steps, the neighbours may have too few pairs to tell
    distance = spacing * abs(before - after) / (2 * (before - 2 * here + after))
    return bool(0 <= distance <= _NEAR_WHOLE * abs(shift))


def suspect_warm_up(series: ComparedSeries) -> Suspicion | None:
    """A start of the run that holds most of the error, all on one side."""
    count, squares = len(series), series.squares
    if series.time is None or count < _FEWEST_TIMES:
        return None
    total, running = squares.sum(), np.cumsum(squares[: int(count * _LONGEST_WARM_UP)])
    if not running[-1] > MOST * total > count * _NEGLIGIBLE**2 * series.observed.var() / 2:
        return None
    # The likeliest point at which the errors change from one variance to another.
    lengths = np.arange(1, len(running) + 1)
    first, rest = running / lengths, (total - running) / (count - lengths) + 1e-9 * total / count
    misfit = lengths * np.log(first) + (count - lengths) * np.log(rest)
    end = int(np.argmin(np.where(running > MOST * total, misfit, np.inf)))
    length, core = end + 1, series.errors[: np.argmax(running > MOST * total) + 1]
    if first[end] < _WORSE_AT_START * rest[end] or abs(core.sum()) < _ONE_SIGNED * abs(core).sum():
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
