"""Duration curves: the share of the pairs in which each value is equalled or exceeded."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from hydroreport.figures.content import MOST_SUBPLOTS, FigureContent, join_names, models_in, wording
from hydroreport.figures.layout.axes import PlotAxis, value_axis
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item, model_items
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts import thinning
from hydroreport.figures.parts.station_series import worst_stations
from hydroreport.figures.styles import INK, Keywords
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample

_LOG_BELOW = 0.15  # low flows matter here, so the axis turns logarithmic sooner than elsewhere
_MOST_MARKED = 12  # so few values get markers as well as a line
_OBSERVED: Keywords = {"color": INK, "linewidth": 1.8}


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each parameter, station and period."""
    x = PlotAxis(-2, 102, wording("figure-exceedance"), unit="%", ticks=(0, 25, 50, 75, 100))
    shown: list[tuple[Sample, Subplot]] = []
    for parameter, samples in content.parameters.items():
        for station in _stations(content, samples):
            periods = [
                sample.at_station(station) for sample in samples if station in sample.stations
            ]
            y = _y_axis(periods)
            for sample in periods:
                title = station or content.title(sample)
                heading = (title, sample.period) if title else (sample.period, "")
                shown.append((sample, Subplot(*heading, x, y, parameter)))
    shown = content.limit(shown, _name)
    markers = any(len(sample) <= _MOST_MARKED for sample, _ in shown)
    legend = [line_item("figure-observed", **_OBSERVED)]
    legend += model_items(content, lines=True, markers=markers)
    columns = 3 if len(content.samples) == len(content.parameters) else 4
    shape = SubplotShape(aspect=0.8, most_columns=columns, full_width=len(content.models) > 6)
    figure, axes = lay_out(content, [subplot for _, subplot in shown], legend, shape)
    for ax, (sample, _) in zip(axes, shown, strict=True):
        _plot(ax, sample.observed, "o", label=wording("figure-observed"), **_OBSERVED)
        for model in models_in(sample):
            style = content.styles[model]
            _plot(ax, sample.predicted[model], style.marker, label=model, **style.line)
    return figure


def _stations(content: FigureContent, samples: list[Sample]) -> list[str]:
    stations: dict[str, list[tuple[Sample, slice]]] = {}
    for sample in samples:
        for name, bounds in zip(sample.stations, pairwise(sample.by_station.bounds), strict=True):
            stations.setdefault(name, []).append((sample, slice(*bounds)))
    return worst_stations(content, MOST_SUBPLOTS // len(samples), stations)


def _y_axis(samples: list[Sample]) -> PlotAxis:
    quantity, observed = samples[0].quantity, [sample.observed for sample in samples]
    predicted = [sample.predicted[model] for sample in samples for model in models_in(sample)]
    return value_axis(quantity, observed, predicted, name=quantity.name, log_below=_LOG_BELOW)


def _name(shown: tuple[Sample, Subplot]) -> str:
    sample, subplot = shown
    return join_names(subplot.title, sample.parameter, sample.period)


def _plot(ax: Axes, values: Floats, marker: str, **keywords: Any) -> None:
    """Draw a curve at Weibull's plotting positions, rank / (n + 1)."""
    if len(values) > _MOST_MARKED:
        marker = ""
    values = np.sort(values[~np.isnan(values)])[::-1]  # an incomplete run lacks some
    ranks = thinning.thin_ranks(len(values))
    ax.plot(100 * (ranks + 1) / (len(values) + 1), values[ranks], marker=marker, **keywords)
