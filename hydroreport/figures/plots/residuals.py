"""Residuals against the observations, with their running median and their histogram."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from hydroreport.figures.content import FigureContent, models_in, wording
from hydroreport.figures.layout.axes import (
    PlotAxis,
    error_axis,
    value_axis,
)
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out, size_in_inches
from hydroreport.figures.parts import scatter
from hydroreport.figures.parts.tolerance import (
    tolerance_band,
)
from hydroreport.figures.styles import INK, MUTED, Keywords
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample

_HISTOGRAM_WIDTH = 0.26  # inches
_LEAST_PAIRS = 30  # for a median or a histogram to say anything
_MOST_MEDIAN_PAIRS = 100_000  # of more, the running median takes a random sample
_MEDIAN: Keywords = {"color": INK, "linewidth": 1.1}


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each parameter and period, and for each model if they need room."""
    groups = scatter.scatter_groups(content)
    y_role = wording("figure-residual" if len(groups) <= 6 else "figure-error")
    xy_axes, in_percent = {}, {}
    for parameter, samples in content.parameters.items():
        quantity, observed = samples[0].quantity, [sample.observed for sample in samples]
        name = content.axis_name(samples[0])
        x = value_axis(quantity, observed, [], role=wording("figure-observed"), name=name)
        # Over decades, errors in the unit would show only the largest values.
        percent = in_percent[parameter] = x.log and samples[0].scale.relative and x.low > 0
        errors = [y for sample in samples for y in _residuals(sample, models_in(sample), percent)]
        xy_axes[parameter] = x, error_axis(errors, y_role, "%" if percent else quantity.unit)
    subplots = [
        Subplot(*group.heading(content), *xy_axes[group.sample.parameter], group.sample.parameter)
        for group in groups
    ]
    histograms = any(len(group.sample) >= _LEAST_PAIRS for group in groups)
    medians = histograms and all(len(group.models) == 1 for group in groups)
    content.record_any(running_median=medians, histogram=histograms)
    lines = [line_item("figure-running-median", **_MEDIAN)] if medians else []
    histogram_width = _HISTOGRAM_WIDTH if len(groups) < 3 else 0.6 * _HISTOGRAM_WIDTH
    shape = SubplotShape(aspect=0.85, room_right=histogram_width if histograms else 0)
    figure, axes = lay_out(content, subplots, scatter.scatter_legend(content, groups, lines), shape)
    for ax, group, subplot in zip(axes, groups, subplots, strict=True):
        sample, percent = group.sample, in_percent[group.sample.parameter]
        content.record(in_percent=percent)
        if band := tolerance_band(sample.scale):
            if percent:
                band = band._replace(relative=False)  # on an axis in percent, its width is constant
            band.draw(ax, subplot.x.value(np.linspace(0, 1, 100)), middle=0)
        ax.axhline(0, color=MUTED, linewidth=0.7, zorder=2)
        errors = _residuals(sample, group.models, percent)
        scatter.draw_points(content, ax, group, subplot, errors)
        if len(sample) >= _LEAST_PAIRS:
            colours = [content.styles[model].colour for model in group.models]
            _draw_histograms(ax, errors, colours, subplot.y, histogram_width)
            if medians:
                _draw_running_median(ax, sample.observed, errors[0])
    return figure


def _residuals(sample: Sample, models: Sequence[str], percent: bool) -> list[Floats]:
    if percent:
        return [100 * sample.errors(model) / sample.observed for model in models]
    return [sample.errors(model) for model in models]


def _draw_running_median(ax: Axes, x: Floats, y: Floats) -> None:
    """Join the medians of up to 15 classes of the observations, which have equal counts."""
    if len(x) > _MOST_MEDIAN_PAIRS:
        chosen = np.random.default_rng(0).integers(len(x), size=_MOST_MEDIAN_PAIRS)
        x, y = x[chosen], y[chosen]
    order = np.flatnonzero(~np.isnan(y))
    order = order[x[order].argsort()]
    classes = np.array_split(order, int(np.clip(np.sqrt(len(order)) / 2, 1, 15)))
    medians = np.array([(np.median(x[rows]), np.median(y[rows])) for rows in classes if len(rows)])
    outline = [withStroke(linewidth=2.1, foreground="white")]
    ax.plot(*medians.reshape(-1, 2).T, path_effects=outline, zorder=5, **_MEDIAN)


def _draw_histograms(
    ax: Axes, errors: list[Floats], colours: list[str], y: PlotAxis, width: float
) -> None:
    """Draw each model's histogram along the right edge, on the subplot's own axis of errors."""
    bins = 2 * int(np.clip(1.5 * len(errors[0]) ** (1 / 3), 5, 22)) + 1  # odd, for one on zero
    counts = np.array([np.histogram(y.position(values), bins, (0, 1))[0] for values in errors])
    edges = np.linspace(0, 1, bins + 1).repeat(2)
    for model_counts, colour in zip(counts, colours, strict=True):
        lengths = np.pad(model_counts.repeat(2), 1) / counts.max() * width + 0.04
        fill: Keywords = {"color": colour, "alpha": 0.5, "linewidth": 0, "clip_on": False}
        ax.fill(1 + lengths / size_in_inches(ax)[0], edges, transform=ax.transAxes, **fill)
