"""What values stand for in time, where a file states their intervals."""

import pandas as pd

from hydroreport.records import frozen_record

# Step -> its pandas period, and how early an interval may end. Some files give its last day.
_CALENDAR_STEPS = {"daily": ("D", "1h"), "monthly": ("M", "1D"), "yearly": ("Y", "1D")}


@frozen_record
class StatedTimes:
    """The columns of a long table that place its values in time."""

    start: pd.DatetimeIndex
    statistic: str = ""
    end: pd.DatetimeIndex | None = None


def over_intervals(start: pd.DatetimeIndex, end: pd.DatetimeIndex, method: str) -> StatedTimes:
    """The timing of a mean, sum, max or min over each interval. The method may be unknown."""
    if (start == end).all():
        return StatedTimes(start, "instant")
    local_start, local_end = start.tz_localize(None), end.tz_localize(None)
    for step, (frequency, slack) in _CALENDAR_STEPS.items():
        periods = local_start.to_period(frequency)
        early = (periods + 1).start_time - local_end
        fits = (periods.start_time == local_start) & (early >= "0s") & (early <= slack)
        if method and fits.all():
            return StatedTimes(start, f"{step} {method}")
    return StatedTimes(start, method, end)
