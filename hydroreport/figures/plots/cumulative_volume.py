"""The volume that has passed since the start, which shows when a model gains or loses water."""

import numpy as np
from matplotlib import dates

from hydroreport import units
from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis, extent, with_margin
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.subplots import Subplot
from hydroreport.figures.layout.time_axis import time_axis
from hydroreport.figures.parts.river_panels import RiverPanel, draw_panels, river_series
from hydroreport.figures.parts.station_series import StationSeries
from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.volumes import days_covered

_MOST_POINTS = 1000
_HM3_A_DAY = 0.0864  # at 1 m³/s


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each gauge."""
    return draw_panels(content, [_panel(content, series) for series in river_series(content)])


def _panel(content: FigureContent, series: StationSeries) -> RiverPanel:
    weights, unit = _weights(series)
    rows = np.unique(np.linspace(0, len(weights) - 1, _MOST_POINTS).astype(int))
    observed = np.cumsum(weights * series.observed)[rows]
    # A model's line ends at the first pair that it lacks.
    predicted = {
        model: np.cumsum(weights * values)[rows] for model, values in series.predicted.items()
    }
    days = dates.date2num(series.time[rows])
    low, high = extent([np.zeros(1), observed, *predicted.values()])
    y = PlotAxis(*with_margin(low, high), wording("figure-volume"), unit=unit)
    x = time_axis(days[0], days[-1], series.sample.pairs.zone)
    subplot = Subplot(content.title(series.sample, before=series.station), "", x, y)
    return RiverPanel(subplot, days, observed, predicted)


def _weights(series: StationSeries) -> tuple[Floats, str]:
    """What turns each value into a volume, and the volume's unit."""
    unit = series.sample.quantity.unit
    days = days_covered(series.time) if len(series.time) > 1 else np.zeros(1)
    if units.convertible(unit, "m³/s"):
        return days * units.conversion(unit, "m³/s")[0] * _HM3_A_DAY, "hm³"
    if units.convertible(unit, "mm/d"):
        return days * units.conversion(unit, "mm/d")[0], "mm"
    if units.convertible(unit, "mm") or units.convertible(unit, "m³"):
        return np.ones(len(days)), unit
    total = abs(days @ series.observed)
    return days * 100 / (total or 1), wording("figure-share-of-observed")
