"""Small hydrographs of the floods."""

import numpy as np
from matplotlib import dates

from hydroreport.fields.events import Flood, largest_floods, listed_floods
from hydroreport.figures.content import FigureContent, join_names, wording
from hydroreport.figures.layout.axes import value_axis
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.subplots import Subplot
from hydroreport.figures.layout.time_axis import time_axis
from hydroreport.figures.parts.river_panels import RiverPanel, draw_panels, river_series
from hydroreport.figures.parts.station_series import StationSeries
from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.volumes import usual_step


def draw(content: FigureContent) -> Drawing:
    """Draw each flood of a lone gauge, or one flood of each of several gauges."""
    gauges, panels = river_series(content), []
    for series in gauges:
        floods = listed_floods(content.events) or largest_floods(series.time, series.observed)
        floods = [flood for flood in floods if len(flood.rows(series.time))]
        if not floods:
            content.notes.append(wording("figure-no-flood"))
            floods = [Flood(series.time[0], series.time[-1])]
        if len(gauges) > 1:
            content.notes.append(wording("figure-one-flood"))
            peaks = [series.observed[flood.rows(series.time)].max() for flood in floods]
            floods = [floods[np.argmax(peaks)]]
        panels += [_panel(content, series, flood) for flood in floods]
    return draw_panels(content, content.limit(panels, lambda panel: panel.subplot.x.role))


def _panel(content: FigureContent, whole: StationSeries, flood: Flood) -> RiverPanel:
    series = whole.take(flood.rows(whole.time))
    days = dates.date2num(series.time)
    gaps = np.flatnonzero(np.diff(days) > 1.5 * usual_step(whole.time)) + 1

    def with_gaps(values: Floats) -> Floats:
        return np.insert(values, gaps, np.nan)

    sample, predicted = series.sample, series.predicted
    name = content.axis_name(sample)
    y = value_axis(
        sample.quantity, [series.observed], list(predicted.values()), name=name, log_below=0
    )
    x = time_axis(days[0], days[-1], sample.pairs.zone)
    title = "" if content.station else join_names(content.title(sample, before=series.station))
    return RiverPanel(
        Subplot(title, "", x, y),
        with_gaps(days),
        with_gaps(series.observed),
        {model: with_gaps(values) for model, values in predicted.items()},
    )
