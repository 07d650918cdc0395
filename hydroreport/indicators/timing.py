"""The records of the indicators of timing: lag, spells of outliers, and high and low water."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.even_steps import hours_since_start
from hydroreport.indicators.high_water import HIGH, LOW, MatchedPeaks, match_peaks
from hydroreport.indicators.indicator import Indicator
from hydroreport.indicators.lag import lag
from hydroreport.indicators.time_order import GaugeSeries, SeriesValue, TimeOrderIndicator
from hydroreport.messages import Message

# An error that equals a limit but for rounding is not beyond it.
LIMIT_MARGIN = 1 + 1e-9
_GAP = 1.5  # usual steps
_SIGNED = (-math.inf, math.inf)


def longest_spell(hours: Floats, errors: Floats, limit: float, longest_step: float = 0) -> float:
    """The hours from the first to the last of the longest run of errors above the limit.

    A gap ends a run. Without `longest_step`, a gap is judged by the record's own steps.
    """
    steps = np.diff(hours)
    if not longest_step:
        # Where the gauge was read less often for a while, that is its step and no gap.
        padded = np.pad(steps, 1)
        usual = np.maximum(np.median(steps), np.minimum(padded[:-2], padded[2:]))
        is_joined = steps <= _GAP * usual
    else:
        is_joined = steps <= longest_step
    beyond = errors > limit * LIMIT_MARGIN
    goes_on = beyond[1:] & beyond[:-1] & is_joined
    return round(float(np.bincount(np.cumsum(~goes_on), steps * goes_on).max()), 9)


def _outlier_duration(prefix: str, sign: int, limit: float) -> Indicator:
    """The record of `mdpo0.52`, `mdno0.52` and their like."""

    def duration(series: GaugeSeries) -> SeriesValue:
        if len(series.time) < 3:
            return Message("undefined-short-record", fewest=3)
        errors = sign * (series.predicted - series.observed)
        return longest_spell(hours_since_start(series.time), errors, limit)

    relation = ">" if sign > 0 else "< -"
    return TimeOrderIndicator(
        f"{prefix}{limit:g}", f"{prefix.upper()} {limit:g}", family="bias", number=limit,
        formula=rf"\max\,(t_j - t_i) : e_i, \ldots, e_j {relation} {limit:g}",
        function=duration, unit="hours", reference="hess2003",
    )  # fmt: skip


def _of_peaks(
    sign: int, summary: Callable[[MatchedPeaks], float]
) -> Callable[[GaugeSeries], SeriesValue]:
    def function(series: GaugeSeries) -> SeriesValue:
        peaks = match_peaks(series, sign)
        return peaks if isinstance(peaks, Message) else summary(peaks)

    return function


def _share_on_time(prefix: str, symbol: str, sign: int, hours: float) -> Indicator:
    """The record of `high_water_within0.5` and its like."""

    def share(peaks: MatchedPeaks) -> float:
        return 100 * float(np.mean(abs(peaks.time_errors) <= hours * LIMIT_MARGIN))

    return TimeOrderIndicator(
        f"{prefix}{hours:g}", f"{symbol} within {hours:g} h", family="pattern", number=hours,
        formula=rf"\frac{{100}}{{k}}\,N(|t_P - t_O| \le {hours:g})",
        function=_of_peaks(sign, share),
        range=(0, 100), ideal=100, unit="%", reference="hess2003",
    )  # fmt: skip


def _peak_errors(prefix: str, symbol: str, sign: int) -> tuple[Indicator, Indicator]:
    height = TimeOrderIndicator(
        f"{prefix}_error", f"{symbol} error", family="bias",
        formula=rf"\frac{{1}}{{k}}\sum (P_\mathrm{{{symbol}}} - O_\mathrm{{{symbol}}})",
        function=_of_peaks(sign, lambda peaks: peaks.height_errors.mean()),
        range=_SIGNED, unit="data", reference="hess2003",
    )  # fmt: skip
    time = TimeOrderIndicator(
        f"{prefix}_lag", f"{symbol} lag", family="pattern",
        formula=r"\frac{1}{k}\sum (t_P - t_O)",
        function=_of_peaks(sign, lambda peaks: peaks.time_errors.mean()),
        range=_SIGNED, unit="hours", reference="hess2003",
    )  # fmt: skip
    return height, time


# Keys that end in a number. By prefix: what makes the record, and the largest number allowed.
TIMING_WITH_NUMBER: dict[str, tuple[Callable[[float], Indicator], float]] = {
    "mdpo": (partial(_outlier_duration, "mdpo", 1), math.inf),
    "mdno": (partial(_outlier_duration, "mdno", -1), math.inf),
    "high_water_within": (partial(_share_on_time, "high_water_within", "HW", HIGH), 6),
    "low_water_within": (partial(_share_on_time, "low_water_within", "LW", LOW), 6),
}

TIMING = (
    TimeOrderIndicator(
        "lag", "Lag", family="pattern",
        formula=r"\arg\max_\tau\, r(O_t, P_{t+\tau})",
        function=lag, range=_SIGNED, unit="hours",
    ),
    *_peak_errors("high_water", "HW", HIGH),
    *_peak_errors("low_water", "LW", LOW),
)  # fmt: skip
