"""The regression error characteristic (REC) curve: the share of pairs within each error."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from hydroreport.figures.content import FigureContent, models_in, wording
from hydroreport.figures.layout.axes import (
    LogAxis,
    PlotAxis,
)
from hydroreport.figures.layout.canvas import SMALL, Drawing
from hydroreport.figures.layout.legend import model_items
from hydroreport.figures.layout.subplots import (
    Subplot,
    SubplotShape,
    lay_out,
    shifted_up,
    size_in_inches,
)
from hydroreport.figures.layout.text import shorten, text_width
from hydroreport.figures.parts import thinning
from hydroreport.figures.parts.tolerance import (
    share_text,
    share_within,
    tolerance_text,
)
from hydroreport.figures.styles import INK, MUTED, RULE, Keywords
from hydroreport.formatting import significant
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.scoring import Sample, Scale

# In inches, of the table under a subplot.
_ROW_HEIGHT, _TABLE_TOP = 0.15, 0.52
_NARROW_TABLE = 2.0  # a narrower one leaves the models' names to the legend


class _RecCurve(NamedTuple):
    model: str
    errors: Floats
    shares: Floats
    median: float
    delta95: float
    marked_shares: list[float]  # the share within each of the marked errors


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each parameter and period, with a table of values under it."""
    curves = {sample: _curves(sample) for sample in content.limit_samples()}
    x_axes = {}
    for parameter, samples in content.parameters.items():
        all_curves = [curve for sample in samples for curve in curves.get(sample, [])]
        x_axes[parameter] = _error_axis(content, samples[0], all_curves)
    y = PlotAxis(0, 103, wording("figure-share-of-pairs"), unit="%", ticks=(0, 25, 50, 75, 95))
    subplots, empty = [], []
    for sample in curves:
        title = content.title(sample, after=sample.period)
        subplots.append(Subplot(title, "", x_axes[sample.parameter], y, sample.parameter))
        if not curves[sample]:
            empty.append(title or wording("figure-all-pairs"))
    content.leave_out(empty, Message("figure-zero-observations"))
    rows = max(map(len, curves.values())) + 1
    aspect, table_height = 0.74 if len(curves) < 3 else 0.85, rows * _ROW_HEIGHT + 0.06
    shape = SubplotShape(aspect, most_columns=3, room_below=table_height, full_width=rows > 7)
    figure, axes = lay_out(content, subplots, model_items(content, lines=True, markers=True), shape)
    for ax, sample, subplot in zip(axes, curves, subplots, strict=True):
        scale = sample.scale
        content.record(relative=scale.relative, band=_tolerance(scale), unit=scale.quantity.unit)
        _plot(content, ax, curves[sample], scale, subplot.x)
        _draw_table(content, ax, curves[sample], scale)
    return figure


def _tolerance(scale: Scale) -> float | None:
    return scale.given_tolerance if scale.relative else scale.absolute_tolerance


def _marked_errors(scale: Scale) -> list[float]:
    errors: set[float] = {5, 10} if scale.relative else set()
    if (tolerance := _tolerance(scale)) is not None:
        errors.add(tolerance)
    return sorted(errors)


def _curves(sample: Sample) -> list[_RecCurve]:
    curves, relative, limits = [], sample.scale.relative, _marked_errors(sample.scale)
    for model in models_in(sample):
        errors = np.abs(sample.errors(model))
        if relative:
            errors *= 100 / np.where(sample.observed == 0, np.nan, np.abs(sample.observed))
        errors.sort()
        count = int(np.searchsorted(errors, np.nan))  # NaN sorts last
        if count == 0:
            continue
        ranks = thinning.thin_ranks(count)
        shares = 100 * (ranks + 1) / count
        median, delta95 = (float(errors[math.ceil(count * share / 100) - 1]) for share in (50, 95))
        marked = [share_within(sample, model, limit, relative=relative) for limit in limits]
        curves.append(_RecCurve(model, errors[ranks], shares, median, delta95, marked))
    return curves


def _error_axis(content: FigureContent, sample: Sample, curves: list[_RecCurve]) -> PlotAxis:
    """An axis to a little past the largest δ95; logarithmic if that would squash a curve."""
    if sample.scale.relative:
        label = wording("figure-relative-error"), "", "%"
    else:
        label = wording("figure-absolute-error"), content.axis_name(sample), sample.quantity.unit
    marked = _marked_errors(sample.scale)
    largest = max((curve.errors[-1] for curve in curves), default=0)
    high = min(1.4 * max((curve.delta95 for curve in curves), default=0), 1.08 * largest)
    high = high or 1.08 * largest or max(marked, default=0) or 1.0
    high = max([high, *(1.1 * error for error in marked if error <= 5 * high)])
    high = min(high, 1e300)  # an error relative to a tiny observation can be infinite
    typical = [min(curve.delta95 / 3, curve.median or math.inf) for curve in curves]
    # Errors of rounding count as zero, and are no reason for a logarithmic scale.
    least = min((error for error in typical if error > 1e-9 * high), default=high)
    if least > high / 150:
        return PlotAxis(0, high, *label)
    return LogAxis(0, 2 * high, *label, linear_below=10.0 ** math.floor(math.log10(least)))


def _plot(
    content: FigureContent, ax: Axes, curves: list[_RecCurve], scale: Scale, x: PlotAxis
) -> None:
    marked = _marked_errors(scale)
    ax.axhline(95, color=RULE, linewidth=0.7)
    for error in marked:
        if error <= x.high:
            colour = INK if error == _tolerance(scale) else RULE
            ax.axvline(error, color=colour, linewidth=0.7, linestyle=(0, (3, 2)))
    for curve in curves:
        content.record_any(tail_cut=curve.errors[-1] > x.high)
        style = content.styles[curve.model]
        errors = np.concatenate([[0], curve.errors, [max(x.high, curve.errors[-1])]])
        steps = "steps-post" if len(errors) < 200 else "default"
        shares = np.concatenate([[0], curve.shares, [100]])
        ax.plot(errors, shares, drawstyle=steps, label=curve.model, zorder=3, **style.line)
        ax.plot([curve.delta95] * 2, [0, 95], color=style.colour, linewidth=0.5, alpha=0.7)
        points = np.array([(curve.delta95, 95.0), *zip(marked, curve.marked_shares, strict=True)])
        points = points[points[:, 0] <= x.high]
        ax.plot(*points.T, ms=5, mec="white", mew=0.5, zorder=4, clip_on=False, **style.point)


def _table_columns(curves: list[_RecCurve], scale: Scale) -> list[list[str]]:
    """Each column's heading and cells. The last, the largest error, is dropped if room is short."""
    unit = "%" if scale.relative else ""

    def column(code: str, errors: list[float]) -> list[str]:
        return [wording(code), *(significant(error) + unit for error in errors)]

    delta95 = [curve.delta95 for curve in curves]
    if scale.relative:
        columns = [column("figure-delta95", delta95)]
    else:
        medians = [curve.median for curve in curves]
        columns = [column("figure-median", medians), column("figure-95-within", delta95)]
    for i, error in enumerate(_marked_errors(scale)):
        shares = [share_text(curve.marked_shares[i]) for curve in curves]
        columns.append([f"≤ {tolerance_text(error, unit)}", *shares])
    return [*columns, column("figure-largest", [curve.errors[-1] for curve in curves])]


def _draw_table(content: FigureContent, ax: Axes, curves: list[_RecCurve], scale: Scale) -> None:
    """Print the marked values under the subplot, where they can cover nothing."""
    columns, table_width = _table_columns(curves, scale), size_in_inches(ax)[0]
    widths = [text_width("\n".join(column), SMALL) + 0.1 for column in columns]
    if sum(widths) >= table_width - 0.6:
        columns, widths = columns[:-1], widths[:-1]
    names = [content.short_names.used_in(curve.model) for curve in curves]
    names_width = text_width("\n".join(names), SMALL)
    spare = max(table_width - sum(widths) - names_width - 0.5, 0)
    widths = [width + spare / len(widths) for width in widths]
    room_for_names = table_width - sum(widths) - 0.14

    for row, cells in enumerate(zip(*columns, strict=True)):
        baseline = -_TABLE_TOP - row * _ROW_HEIGHT
        colour = MUTED if row == 0 else INK
        text: Keywords = {"size": SMALL, "transform": shifted_up(ax, baseline), "color": colour}
        for i, cell in enumerate(cells):
            ax.text(1 - sum(widths[i + 1 :]) / table_width, 0, cell, ha="right", **text)
        if row == 0:
            under = shifted_up(ax, baseline - 0.04)
            ax.plot([0, 1], [0, 0], color=RULE, linewidth=0.5, transform=under, clip_on=False)
            continue
        model, middle = curves[row - 1].model, shifted_up(ax, baseline + 0.036)
        marker = content.styles[model].point
        ax.plot([0.04 / table_width], [0], transform=middle, clip_on=False, **marker)
        if table_width > _NARROW_TABLE and room_for_names > 0.3:
            ax.text(0.14 / table_width, 0, shorten(names[row - 1], room_for_names, SMALL), **text)
