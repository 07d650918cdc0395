"""The 1:1 plot: predicted against observed, on equal axes."""

from dataclasses import replace

import numpy as np

from hydroreport.figures.content import FigureContent, models_in, wording
from hydroreport.figures.layout.axes import PlotAxis, value_axis
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts import scatter
from hydroreport.figures.parts.fitted_line import FITTED, draw_fitted_lines, has_fitted_line
from hydroreport.figures.parts.tolerance import (
    share_text,
    share_within,
    tolerance_band,
)
from hydroreport.figures.styles import INK, Keywords
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample

_LINE: Keywords = {"color": INK, "linewidth": 0.7}


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each parameter and period, and for each model if they need room."""
    groups = scatter.scatter_groups(content)
    xy_axes = {name: _axes(content, samples) for name, samples in content.parameters.items()}
    subplots = []
    for group in groups:
        parameter = group.sample.parameter
        title, detail = group.heading(content, _share_in_band(group))
        subplots.append(Subplot(title, detail, *xy_axes[parameter], parameter))
    fitted = [group for group in groups if has_fitted_line(content, group.sample, group.models)]
    content.record_any(fitted_line=bool(fitted))
    lines = [line_item("figure-perfect-line", **_LINE)]
    if fitted:
        lines.append(line_item("figure-fitted-line", color=INK, **FITTED))
    legend = scatter.scatter_legend(content, groups, lines)
    figure, axes = lay_out(content, subplots, legend, SubplotShape(equal_scales=True))
    for ax, group, subplot in zip(axes, groups, subplots, strict=True):
        ax.spines[:].set_visible(True)
        if band := tolerance_band(group.sample.scale):
            observed = subplot.x.value(np.linspace(0, 1, 100))
            band.draw(ax, observed, middle=observed)
        ends = [subplot.x.low, subplot.x.high]
        # Many points would hide the line, so it is then in front of them.
        ax.plot(ends, ends, zorder=4 if len(group.sample) > scatter.FEW_PAIRS else 2, **_LINE)
        predicted = [_predicted(group.sample, model) for model in group.models]
        scatter.draw_points(content, ax, group, subplot, predicted)
        if group in fitted:
            draw_fitted_lines(content, ax, group.sample, group.models, subplot.x)
    return figure


def _axes(content: FigureContent, samples: list[Sample]) -> tuple[PlotAxis, PlotAxis]:
    observed = [sample.observed for sample in samples]
    predicted = [_predicted(sample, model) for sample in samples for model in models_in(sample)]
    role, name = wording("figure-observed"), content.axis_name(samples[0])
    x = value_axis(samples[0].quantity, observed, predicted, role=role, name=name)
    return x, replace(x, role=wording("figure-predicted"))


def _predicted(sample: Sample, model: str) -> Floats:
    """The model's values. A direction stays beside its observation: 1° for 359° is at 361°."""
    if sample.quantity.circular:
        return sample.observed + sample.errors(model)
    return sample.predicted[model]


def _share_in_band(group: scatter.ScatterGroup) -> str:
    band = tolerance_band(group.sample.scale)
    if band is None or len(group.models) > 1:
        return ""
    share = share_within(group.sample, group.models[0], band.tolerance, relative=band.relative)
    if not np.isfinite(share):
        return ""
    return wording("figure-share-in-band", share=share_text(share), band=band)
