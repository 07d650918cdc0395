"""What the figures of rivers share: the choice of gauges, and plain lines for each side."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from hydroreport.figures.content import FigureContent, join_names, wording
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item, model_items
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts.station_series import StationSeries, station_series, worst_stations
from hydroreport.figures.styles import INK, Keywords
from hydroreport.indicators.blocks import Floats

_MOST_GAUGES = 3
_OBSERVED: Keywords = {"color": INK, "linewidth": 1.8}


class RiverPanel(NamedTuple):
    """A subplot and its lines. NaN leaves a gap."""

    subplot: Subplot
    x: Floats
    observed: Floats
    predicted: Mapping[str, Floats]


def river_series(content: FigureContent) -> list[StationSeries]:
    """The series of every gauge or, of many, of the worst."""
    choose = partial(worst_stations, content, _MOST_GAUGES)
    gauges = [
        series
        for samples in content.parameters.values()
        for series in station_series(samples, choose)
        if len(series.time)
    ]
    return content.limit(gauges, lambda series: join_names(series.station, series.sample.parameter))


def draw_panels(content: FigureContent, panels: Sequence[RiverPanel]) -> Drawing:
    """Draw the observed line and each model's in every panel."""
    legend = [line_item("figure-observed", **_OBSERVED)]
    legend += model_items(content, lines=True, markers=False)
    shape = SubplotShape(aspect=0.7, most_columns=3, full_width=len(content.models) > 6)
    figure, axes = lay_out(content, [panel.subplot for panel in panels], legend, shape)
    for ax, panel in zip(axes, panels, strict=True):
        # A value between two gaps makes no line, so it gets a dot.
        known = np.pad(~np.isnan(panel.observed), 1)
        dots: Keywords = {"markevery": known[1:-1] & ~known[:-2] & ~known[2:], "markersize": 3}
        label = wording("figure-observed")
        ax.plot(panel.x, panel.observed, label=label, marker="o", **dots, **_OBSERVED)
        for model, values in panel.predicted.items():
            style = content.styles[model]
            ax.plot(panel.x, values, label=model, marker=style.marker, **dots, **style.line)
    return figure
