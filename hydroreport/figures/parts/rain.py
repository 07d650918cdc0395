"""Rain as bars that hang from the top of a hydrograph."""

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes

from hydroreport.figures.content import wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.figures.parts.station_series import StationSeries
from hydroreport.figures.styles import Keywords

RAIN_COLOUR = "#8fa9c0"
# The axis of flow is stretched by this factor, and the bars fill the room that it gives.
RAIN_HEADROOM = 1.4
_LONGEST_BAR = 0.28  # of the subplot's height
_MOST_BARS = 600


def has_rain(series: StationSeries) -> bool:
    """Whether any rain fell on the series' pairs."""
    return series.rain is not None and bool((series.rain > 0).any())


def rain_scale(series: StationSeries) -> str:
    """What the longest bar stands for."""
    assert series.rain is not None
    unit = series.sample.pairs.rain_unit
    return wording("figure-rain-scale", most=float(np.nanmax(series.rain)), unit=unit)


def draw_rain(ax: Axes, series: StationSeries, x: PlotAxis) -> None:
    """Draw the bars. Where several share a place, the longest is drawn."""
    assert series.rain is not None
    days = dates.date2num(series.time)
    shown = (days >= x.low) & (days <= x.high) & (series.rain > 0)
    places = np.rint(x.position(days[shown]) * _MOST_BARS).astype(int)
    lengths = np.zeros(_MOST_BARS + 1)
    np.maximum.at(lengths, places, series.rain[shown] / np.nanmax(series.rain) * _LONGEST_BAR)
    bars = np.flatnonzero(lengths)
    style: Keywords = {"colors": RAIN_COLOUR, "linewidths": 0.8, "label": wording("figure-rain")}
    ax.vlines(bars / _MOST_BARS, 1 - lengths[bars], 1, transform=ax.transAxes, **style)
