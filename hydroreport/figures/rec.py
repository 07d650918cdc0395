"""The regression error characteristic (REC) curve: the share of pairs within each error."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from hydroreport.figures.canvas import SMALL, Drawing
from hydroreport.figures.headings import beside, model_entries
from hydroreport.figures.lettering import shortened, width
from hydroreport.figures.rulers import LogRuler, Ruler
from hydroreport.figures.scene import Scene, joined, present
from hydroreport.figures.shares import limit_text, percent, within
from hydroreport.figures.sheet import Panel, Shape, inches_of, sheet
from hydroreport.figures.styles import INK, MUTED, RULE, Looks
from hydroreport.figures.thinning import ranks
from hydroreport.formatting import significant
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample, Scale

_ROW = 0.15  # inches, of the table under a panel
_TABLE_TOP = 0.52
_NARROW = 2.0  # a table less wide leaves the models' names to the legend


class _Curve(NamedTuple):
    model: str
    errors: Floats
    shares: Floats
    median: float
    delta95: float
    within: list[float]  # the share at each of the marked errors


def draw(scene: Scene) -> Drawing:
    samples = scene.first_samples()
    curves = {sample: _curves(sample) for sample in samples}
    rulers = {
        parameter: _ruler(scene, own[0], [c for each in own for c in curves.get(each, [])])
        for parameter, own in scene.parameters.items()
    }
    y = Ruler(0, 103, "Share of pairs", unit="%", ticks=(0, 25, 50, 75, 95))
    panels = [
        Panel(joined(scene.title(each), each.period), "", rulers[each.parameter], y, each.parameter)
        for each in samples
    ]
    empty = [
        panel.title or "all pairs"
        for panel, own in zip(panels, curves.values(), strict=True)
        if not own
    ]
    scene.leave_out(empty, "every observation is zero")
    rows = max(map(len, curves.values())) + 1
    shape = Shape(
        aspect=0.74 if len(samples) < 3 else 0.85, columns=3, foot=rows * _ROW + 0.06, wide=rows > 7
    )
    figure, axes = sheet(scene, panels, model_entries(scene, lines=True, markers=True), shape)
    for ax, sample, panel in zip(axes, samples, panels, strict=True):
        scale = sample.scale
        scene.record(relative=scale.relative, band=_tolerance(scale), unit=scale.quantity.unit)
        scene.mark(tail_cut=any(curve.errors[-1] > panel.x.high for curve in curves[sample]))
        _plot(scene, ax, curves[sample], scale, panel.x)
        _tabulate(scene, ax, curves[sample], scale)
    return figure


def _tolerance(scale: Scale) -> float | None:
    return scale.given_tolerance if scale.relative else scale.absolute_tolerance


def _marks(scale: Scale) -> list[float]:
    """The errors at which shares are read off."""
    tolerance = _tolerance(scale)
    return sorted(
        {*((5, 10) if scale.relative else ()), *([] if tolerance is None else [tolerance])}
    )


def _curves(sample: Sample) -> list[_Curve]:
    curves, relative = [], sample.scale.relative
    for model in present(sample):
        errors = np.abs(sample.errors(model))
        if relative:
            errors *= 100 / np.where(sample.observed == 0, np.nan, np.abs(sample.observed))
        errors.sort()
        if not (count := int(np.searchsorted(errors, np.nan))):
            continue
        kept = ranks(count)
        median, delta95 = (float(errors[math.ceil(count * p / 100) - 1]) for p in (50, 95))
        shares = [within(sample, model, mark, relative=relative) for mark in _marks(sample.scale)]
        curves.append(
            _Curve(model, errors[kept], 100 * (kept + 1) / count, median, delta95, shares)
        )
    return curves


def _ruler(scene: Scene, sample: Sample, curves: Sequence[_Curve]) -> Ruler:
    """To a little past the largest δ95; logarithmic if that would still squash a curve."""
    scale = sample.scale
    words = (
        ("Relative error", "", "%")
        if scale.relative
        else (
            "Absolute error",
            scene.name(sample),
            scale.quantity.unit,
        )
    )
    largest = max((curve.errors[-1] for curve in curves), default=0)
    reach = min(1.4 * max((curve.delta95 for curve in curves), default=0), 1.08 * largest)
    reach = reach or 1.08 * largest or max(_marks(scale), default=0) or 1.0
    reach = max([reach, *(1.1 * mark for mark in _marks(scale) if mark <= 5 * reach)])
    reach = min(reach, 1e300)  # an error relative to a minute observation can be infinite
    sizes = [min(curve.delta95 / 3, curve.median or math.inf) for curve in curves]
    # Errors of mere rounding are zero, and no reason for a logarithmic scale.
    least = min((size for size in sizes if size > 1e-9 * reach), default=reach)
    if least > reach / 150:
        return Ruler(0, reach, *words)
    return LogRuler(0, 2 * reach, *words, floor=10.0 ** math.floor(math.log10(least)))


def _plot(scene: Scene, ax: Axes, curves: Sequence[_Curve], scale: Scale, x: Ruler) -> None:
    marks = _marks(scale)
    ax.axhline(95, color=RULE, linewidth=0.7)
    for mark in (mark for mark in marks if mark <= x.high):
        own = mark == _tolerance(scale)
        ax.axvline(mark, color=INK if own else RULE, linewidth=0.7, linestyle=(0, (3, 2)))
    for curve in curves:
        style = scene.styles[curve.model]
        errors = np.concatenate([[0], curve.errors, [max(x.high, curve.errors[-1])]])
        steps = "steps-post" if len(errors) < 200 else "default"
        shares = np.concatenate([[0], curve.shares, [100]])
        ax.plot(errors, shares, drawstyle=steps, label=curve.model, zorder=3, **style.line)
        ax.plot([curve.delta95] * 2, [0, 95], color=style.colour, linewidth=0.5, alpha=0.7)
        read = [(curve.delta95, 95.0), *zip(marks, curve.within, strict=True)]
        spots = np.array([spot for spot in read if spot[0] <= x.high])
        ax.plot(*spots.T, ms=5, mec="white", mew=0.5, zorder=4, clip_on=False, **style.point)


def _tabulate(scene: Scene, ax: Axes, curves: Sequence[_Curve], scale: Scale) -> None:
    """The marked values, in a table under the panel, where they can cover nothing."""
    unit = "%" if scale.relative else ""
    columns = [
        ["δ95" if scale.relative else "95% ≤", *(significant(c.delta95) + unit for c in curves)]
    ]
    for i, mark in enumerate(_marks(scale)):
        heading = f"≤ {limit_text(mark, unit)}"
        columns.append([heading, *(percent(curve.within[i]) for curve in curves)])
    if not scale.relative:
        columns.insert(0, ["Median", *(significant(curve.median) for curve in curves)])
    widths = [width("\n".join(column), SMALL) + 0.1 for column in columns]
    across = inches_of(ax)[0]
    largest = ["Largest", *(significant(curve.errors[-1]) + unit for curve in curves)]
    if sum(widths) + (more := width("\n".join(largest), SMALL) + 0.1) < across - 0.6:
        columns, widths = [*columns, largest], [*widths, more]
    spare = across - sum(widths) - width("\n".join(["", *(c.model for c in curves)]), SMALL) - 0.5
    widths = [each + max(spare, 0) / len(widths) for each in widths]
    room = across - sum(widths) - 0.14

    for row, cells in enumerate(zip(*columns, strict=True)):
        line = beside(ax, 0, -_TABLE_TOP - row * _ROW)
        looks: Looks = {"size": SMALL, "transform": line, "color": INK if row else MUTED}
        for i, cell in enumerate(cells):
            ax.text(1 - sum(widths[i + 1 :]) / across, 0, cell, ha="right", **looks)
        under = beside(ax, 0, -_TABLE_TOP - row * _ROW + (0.036 if row else -0.04))
        if not row:
            ax.plot([0, 1], [0, 0], color=RULE, linewidth=0.5, transform=under, clip_on=False)
            continue
        model = curves[row - 1].model
        ax.plot([0.04 / across], [0], transform=under, clip_on=False, **scene.styles[model].point)
        if across > _NARROW and room > 0.3:
            ax.text(0.14 / across, 0, shortened(model, room, SMALL), **looks)
