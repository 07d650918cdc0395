"""Indicators that need each gauge's series in time order, with its times."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.indicator import NOT_FOR_DIRECTIONS, Indicator, Kind, Score
from hydroreport.indicators.sums import Sums
from hydroreport.messages import Message

# The value of one series, or the reason why it has none.
SeriesValue = float | Message | str


class GaugeSeries(NamedTuple):
    """The pairs of one gauge at one depth. No value is missing, but the times may have gaps."""

    observed: Floats
    predicted: Floats
    # Always rising. On a clock with daylight saving it is UTC, so that lengths of time are right.
    time: NDArray[np.datetime64]
    # The same times as the observations' clock shows them, for days, months and years.
    clock: NDArray[np.datetime64]
    # Whether the study is of tides or currents. A coarse step then shows cycles that are not there.
    tidal: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class TimeOrderIndicator(Indicator):
    """A record whose `function` gets one `GaugeSeries` at a time, in place of the sums.

    The function returns a number, or a `Message` that says why the series has no value.
    """

    function: Callable[[GaugeSeries], SeriesValue]  # type: ignore[assignment]
    kind: Kind = "time_order"

    def score_unguarded(self, sums: Sums) -> Score:
        """Undefined, because sums have no times. Pairs that have times go to `score_group`."""
        return Score.undefined(sums.n.shape, Message("undefined-no-times"))

    def score_group(self, group: Iterable[GaugeSeries], circular: bool) -> Score:
        """The one value of a group that holds one series or more."""
        return self.combine([self.of_series(series, circular) for series in group])

    def of_series(self, series: GaugeSeries, circular: bool) -> SeriesValue:
        """The value of one series that is sorted by time, or the reason why it has none."""
        if circular and not self.circular:
            return NOT_FOR_DIRECTIONS
        if untimed := np.count_nonzero(np.isnat(series.time)):
            return Message("undefined-pairs-without-time", count=untimed)
        repeated = series.clock[1:][series.time[1:] == series.time[:-1]]
        if len(repeated):
            time = np.datetime_as_string(repeated[0], "m").replace("T", " ")
            return Message("undefined-repeated-time", time=time)
        value = self.function(series)
        if isinstance(value, Message | str):
            return value or self.otherwise
        if value is None or not math.isfinite(value):
            return self.otherwise
        return float(value)

    def combine(self, values: Sequence[SeriesValue]) -> Score:
        """One value for several series: the worst, or the mean if there is no ideal value.

        A mean would let an early gauge and a late gauge cancel. Series with no value are skipped.
        """
        numbers = sorted(value for value in values if isinstance(value, float))
        if not numbers:
            # `min` gives the same reason in whatever order the series come.
            return Score(math.nan, min(map(str, values)))
        if self.ideal is None:
            return Score(math.fsum(numbers) / len(numbers), "")
        lowest, highest = numbers[0], numbers[-1]
        return Score(lowest if self.ideal - lowest > highest - self.ideal else highest, "")
