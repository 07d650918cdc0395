"""Whether observations follow the tide, which tells a sea level from a lake's."""

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Floats

# Periods in hours. Only the Moon gives M2, O1 and M4 (the period of a tidal current's speed).
# Pumps and turbines follow the Sun, so each has the nearest solar period beside it.
_LUNAR_AND_SOLAR = ((12.4206, 12.0), (25.8193, 24.0), (6.2103, 6.0))
# Multiples of a tidal period at which there is no tide.
_BACKGROUND = np.array([0.72, 0.78, 0.84, 1.2, 1.35, 1.5])
_LONGEST_STEP, _SHORTEST_RECORD, _LONGEST_RECORD = 3, 48, 90 * 24  # hours
_MOST_VALUES = 5000


@np.errstate(all="ignore")
def follows_tide(time: NDArray[np.datetime64], observed: Floats, *, clear_by: float = 10) -> bool:
    """Whether a lunar period stands clear of its neighbours and has 1% of a gauge's variance."""
    known = ~np.isnat(time)
    if not known.any():
        return False
    hours = (time[known] - time[known].min()) / np.timedelta64(1, "h")
    rows = np.flatnonzero(hours <= _LONGEST_RECORD)
    rows = rows[np.argsort(hours[rows])][:: len(rows) // _MOST_VALUES + 1]
    hours, values = hours[rows], observed[known][rows]
    if hours[-1] < _SHORTEST_RECORD or np.median(np.diff(hours)) > _LONGEST_STEP:
        return False
    values = values.clip(*np.percentile(values, [1, 99]))  # a spike has every period in it
    # The taper keeps a slow rise or fall from leaking into the short periods.
    taper = np.sin(np.pi * hours / hours[-1]) ** 2
    tapered = (values - values.mean()) * taper / taper.sum()

    def variance_at(period: float) -> float:
        angles = (2 * np.pi * hours / period).astype(np.float32)  # fast, and exact enough
        return float(2 * ((tapered @ np.cos(angles)) ** 2 + (tapered @ np.sin(angles)) ** 2))

    for lunar, solar in _LUNAR_AND_SOLAR:
        background = max(variance_at(period) for period in lunar * _BACKGROUND)
        if variance_at(lunar) > max(
            clear_by * background, variance_at(solar) / 2, values.var() / 100
        ):
            return True
    return False
