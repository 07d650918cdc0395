"""The errors against an input column, to show where in its range a model fails."""

import numpy as np

from hydroreport.fields.ranges import InputRanges, error_limit, spans_decades
from hydroreport.figures.content import FigureContent, models_in, wording
from hydroreport.figures.layout.axes import LogAxis, PlotAxis, error_axis, with_margin
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts import scatter
from hydroreport.figures.parts.tolerance import ToleranceBand
from hydroreport.figures.styles import MUTED
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.pairing.pairs import InputColumn
from hydroreport.scoring import Scale


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each parameter and period, and for each model if they need room."""
    ranges = {own.sample: own for own in map(InputRanges, content.samples)}
    if unknown := sum(len(own.whole) - len(sample) for sample, own in ranges.items()):
        content.leave_out([wording("figure-pairs", count=unknown)], Message("figure-no-input"))
    content.samples = list(ranges)
    column = content.samples[0].pairs.against
    assert column is not None
    content.record(against=column.name)
    groups = scatter.scatter_groups(content, _band)
    x = _input_axis(column, np.concatenate([sample.against for sample in ranges]))
    y_axes = {}
    for parameter, samples in content.parameters.items():
        limit = error_limit(samples[0].scale)
        errors = [ranges[own].errors(model) for own in samples for model in models_in(own)]
        # The band's edges are always in view, since the figure is read against them.
        errors.append(np.array([limit.size or 0.0]))
        y_axes[parameter] = error_axis(errors, wording("figure-error"), limit.unit)
    subplots = [
        Subplot(*group.heading(content), x, y_axes[group.sample.parameter], group.sample.parameter)
        for group in groups
    ]
    legend = scatter.scatter_legend(content, groups, [], _band)
    figure, axes = lay_out(content, subplots, legend, SubplotShape(aspect=0.8))
    for ax, group, subplot in zip(axes, groups, subplots, strict=True):
        if band := _band(group.sample.scale):
            # On an axis in percent, a relative band has a constant width.
            band._replace(relative=False).draw(ax, np.array([x.low, x.high]), middle=0)
        ax.axhline(0, color=MUTED, linewidth=0.7, zorder=2)
        errors = [ranges[group.sample].errors(model) for model in group.models]
        scatter.draw_points(content, ax, group, subplot, errors, group.sample.against)
    return figure


def _band(scale: Scale) -> ToleranceBand | None:
    limit = error_limit(scale)
    return None if limit.size is None else ToleranceBand(limit.relative, limit.size, limit.unit)


def _input_axis(column: InputColumn, values: Floats) -> PlotAxis:
    label = "", column.name, column.unit
    if not spans_decades(values):
        return PlotAxis(*with_margin(values.min(), values.max()), *label)
    low, high = with_margin(np.log10(values.min()), np.log10(values.max()))
    return LogAxis(10**low, 10**high, *label)
