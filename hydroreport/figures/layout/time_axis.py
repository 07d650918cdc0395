"""The axis of time, in matplotlib's days."""

from datetime import UTC
from functools import lru_cache

import numpy as np
from matplotlib import dates
from matplotlib.axis import Axis

from hydroreport.figures.content import wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.records import frozen_record

# matplotlib knows no dates beyond these.
_CALENDAR_ENDS = np.array(["0001-01-01", "9999-12-31T23:59:59"], "datetime64[s]")
# For ticks of years, months, days, hours, minutes and seconds; and for the first of each.
_FORMATS = ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S"]
_FIRST_FORMATS = ["%Y", "%Y", "%d %b", "%d %b", "%H:%M", "%H:%M:%S"]


@frozen_record
class TimeAxis(PlotAxis):
    """An axis with dates and times as its ticks."""

    blank_start: float = 0.0  # inches without a tick, where a neighbour's last label may reach

    _offset = 0.0
    _exponent = 0

    def set_ticks(self, axis: Axis, length: float) -> None:
        locator = _SpacedDateLocator(length, self.blank_start)
        formatter = dates.ConciseDateFormatter(
            locator, formats=_FORMATS, zero_formats=_FIRST_FORMATS, show_offset=False
        )
        axis.set_major_locator(locator)
        axis.set_major_formatter(formatter)


def time_axis(start: float, end: float, zone: str, *, margin: bool = True) -> TimeAxis:
    """An axis from `start` to `end`, labelled with their dates and the time zone."""
    first, last = (dates.num2date(day).date().isoformat() for day in (start, end))
    if margin:
        days = 0.01 * (end - start) or 0.5
        start, end = start - days, end + days
    low, high = np.clip([start, end], *dates.date2num(_CALENDAR_ENDS))
    return TimeAxis(low, high, wording("figure-dates", first=first, last=last), unit=zone)


class _SpacedDateLocator(dates.AutoDateLocator):
    """Drops a tick that is too close to the next, as the 29th is to the 1st."""

    def __init__(self, length: float, blank_start: float) -> None:
        super().__init__()
        self.length, self.blank_start = length, blank_start

    def __call__(self) -> list[float]:
        assert self.axis
        low, high = sorted(self.axis.get_view_interval())
        kept: list[float] = []
        for tick in _round_dates(low, high, max(int(self.length / 0.5), 7))[::-1]:
            if self.blank_start and (tick - low) / (high - low) * self.length < self.blank_start:
                break
            if not kept or (kept[-1] - tick) / (high - low) * self.length > 0.4:
                kept.append(tick)
        return kept[::-1]


@lru_cache(64)  # the figures of a study's stations often cover the same time
def _round_dates(low: float, high: float, most: int) -> tuple[float, ...]:
    locator = dates.AutoDateLocator(UTC, minticks=3, maxticks=most)
    locator.intervald[dates.DAILY] = [1, 2, 7, 14, 21]
    return tuple(locator.tick_values(*dates.num2date([low, high], UTC)))
