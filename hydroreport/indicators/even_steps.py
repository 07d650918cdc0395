"""A gauge's series at even steps, on which peaks are found between the time steps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.indicators.time_order import GaugeSeries
from hydroreport.messages import Message

LONGEST_TIDAL_STEP = 3  # hours: four values in each cycle of a tide that comes twice a day
_LONGEST_BRIDGED = 2.1  # steps, so that one missing value is no gap
_MOST_STEPS_A_PAIR = 10


class EvenSeries(NamedTuple):
    """Both sides at the record's usual step, with NaN in the gaps."""

    step: float  # hours
    hours: Floats  # since the first pair
    observed: Floats
    predicted: Floats


def hours_since_start(time: NDArray[np.datetime64]) -> Floats:
    """The hours from the first time to each."""
    return (time - time[0]) / np.timedelta64(1, "h")


def at_even_steps(series: GaugeSeries, widest_gap: int) -> EvenSeries | Message:
    """Interpolate to even steps. To save memory, no gap is kept wider than `widest_gap` steps."""
    hours = hours_since_start(series.time)
    step = float(np.median(np.diff(hours)))
    if (np.diff(hours) == step).all():
        return EvenSeries(step, hours, series.observed, series.predicted)
    widths = np.minimum(np.diff(hours) / step, widest_gap)
    places = np.concatenate([[0], np.cumsum(widths)]).round(4)
    if places[-1] > _MOST_STEPS_A_PAIR * len(places):
        return Message("undefined-gappy-record")
    grid = np.arange(int(places[-1]) + 1)
    before = np.searchsorted(places, grid, "right") - 1
    in_gap = (places[before] < grid) & (np.append(widths, 0)[before] > _LONGEST_BRIDGED)
    observed, predicted = (
        np.where(in_gap, np.nan, np.interp(grid, places, side))
        for side in (series.observed, series.predicted)
    )
    return EvenSeries(step, np.interp(grid, places, hours), observed, predicted)


def vertex(values: Floats, peaks: Indices) -> tuple[Floats, Floats]:
    """The top of a parabola through each peak and its neighbours: its offset and its height."""
    before, middle, after = values[peaks - 1], values[peaks], values[peaks + 1]
    offset = (before - after) / (2 * (before - 2 * middle + after))
    return offset, middle - offset * (before - after) / 4
