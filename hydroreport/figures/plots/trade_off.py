"""Every run on two indicators, with a mark on the runs that nothing beats on both."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis, with_margin
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item, model_items
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts.run_axes import complete_runs, indicator_axis, station_detail
from hydroreport.figures.styles import INK, RULE, Keywords
from hydroreport.indicators import Indicator, find
from hydroreport.indicators.blocks import Floats, Values
from hydroreport.scoring import Sample
from hydroreport.scoring.runs import unbeaten
from hydroreport.scoring.stations import distance_from_ideal, is_signed
from hydroreport.scoring.tables import run_values

_MOST_WITHOUT_CLOSE_UP = 40  # runs
_OTHERS: Keywords = {"color": RULE, "marker": "o", "markersize": 2.5, "linestyle": "none"}
_UNBEATEN: Keywords = {"color": INK, "marker": "o", "markersize": 8, "linestyle": "none"}
_UNBEATEN |= {"markerfacecolor": "none", "markeredgewidth": 0.8}


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each parameter and period. The runs that are shown keep their markers."""
    subplots, points = [], []
    for sample in content.limit_samples():
        models, axes_values, distances, plot_axes = complete_runs(content, sample), [], [], []
        indicators = _indicators(content, sample)
        for indicator in indicators:
            values = run_values(sample, indicator, models, content.options.weights)
            axes_values.append(np.abs(values) if is_signed(indicator) else values)
            distances.append(distance_from_ideal(indicator, values))
        marked = unbeaten(*distances)
        kept = marked | np.isin(models, content.models)
        for indicator, values in zip(indicators, axes_values, strict=True):
            plot_axes.append(indicator_axis(content, sample, indicator, models, values, kept))
        title = content.title(sample, after=sample.period)
        subplots.append(Subplot(title, station_detail(sample), *plot_axes))
        points.append((models, *axes_values, marked))
        if len(models) > _MOST_WITHOUT_CLOSE_UP:
            shown = np.isin(models, content.models)
            sides = zip(plot_axes, axes_values, distances, strict=True)
            near = [_close_up(*side, shown) for side in sides]
            subplots.append(Subplot(title, wording("figure-close-up"), *near))
            points.append(points[-1])
        content.record(unbeaten=[models[i] for i in np.flatnonzero(marked)])
    legend = model_items(content, lines=False, markers=True)
    if len(content.samples[0].models) > len(content.styles):
        legend.append(line_item("figure-other-runs", **_OTHERS))
    legend.append(line_item("figure-unbeaten", **_UNBEATEN))
    shape = SubplotShape(aspect=0.8, most_columns=2)
    figure, axes = lay_out(content, subplots, legend, shape)
    for ax, (models, x, y, marked) in zip(axes, points, strict=True):
        ax.plot(x, y, alpha=0.7, markeredgewidth=0, **_OTHERS)
        ax.plot(x[marked], y[marked], zorder=4, **_UNBEATEN)
        for i, model in enumerate(models):
            if model in content.styles:
                ax.plot(x[i], y[i], markersize=4.5, zorder=3, **content.styles[model].point)
    return figure


def _close_up(axis: PlotAxis, values: Floats, distances: Floats, shown: Values) -> PlotAxis:
    """The part of an axis that holds the best tenth of the runs, and the runs that are shown."""
    near = values[(shown | (distances <= pd.Series(distances).quantile(0.1))) & ~np.isnan(values)]
    if not len(near):
        return axis
    low, high = with_margin(near.min(), near.max())
    return replace(axis, low=low, high=high)


def _indicators(content: FigureContent, sample: Sample) -> list[Indicator]:
    """The user's two, or else the kind's own measures of scatter and of bias."""
    if content.options.trade_off:
        return list(content.options.trade_off)
    usual = list(map(find, sample.kind.measures[-2:]))
    if sample.quantity.circular or not all(map(sample.scale.suits, usual)):
        return [find("rmse"), find("me")]
    return usual
