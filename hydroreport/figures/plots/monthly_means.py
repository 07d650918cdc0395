"""The mean of each calendar month, which shows whether a model has the seasons right."""

import numpy as np

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis, value_axis
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.subplots import Subplot
from hydroreport.figures.parts.river_panels import RiverPanel, draw_panels, river_series
from hydroreport.figures.parts.station_series import StationSeries
from hydroreport.indicators.blocks import Floats


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each gauge."""
    x = PlotAxis(0.6, 12.4, wording("figure-month"), ticks=tuple(range(1, 13)))
    return draw_panels(content, [_panel(content, series, x) for series in river_series(content)])


def _panel(content: FigureContent, series: StationSeries, x: PlotAxis) -> RiverPanel:
    months = series.time.astype("datetime64[M]").view(np.int64) % 12

    def means(values: Floats) -> Floats:
        # A model that lacks some of a month's pairs gets no mean: it would be of other days.
        with np.errstate(invalid="ignore"):
            return np.bincount(months, values, 12) / np.bincount(months, minlength=12)

    observed = means(series.observed)
    predicted = {model: means(values) for model, values in series.predicted.items()}
    name, known = content.axis_name(series.sample), observed[~np.isnan(observed)]
    y = value_axis(series.sample.quantity, [known], list(predicted.values()), name=name)
    subplot = Subplot(content.title(series.sample, before=series.station), "", x, y)
    return RiverPanel(subplot, np.arange(1.0, 13), observed, predicted)
