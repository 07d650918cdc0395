"""The Taylor (2001) diagram: the radius is the ratio of the SDs, and the angle is arccos r."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.figures.layout.canvas import LABEL, SMALL, Drawing
from hydroreport.figures.layout.legend import line_item, model_items
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out, size_in_inches
from hydroreport.figures.parts import station_points
from hydroreport.figures.styles import BAND, INK, MUTED, RULE, Keywords
from hydroreport.indicators.blocks import Floats

_CORRELATIONS = (0.99, 0.95, 0.9, 0.8, 0.7, 0.6, 0.4, 0.2)
_FEWER_CORRELATIONS = (0.99, 0.9, 0.7, 0.4)
_CRMSE_ARC: Keywords = {"color": "#7fa08f", "linewidth": 0.6, "linestyle": (0, (3, 2))}
_CRMSE_LABEL: Keywords = {
    "size": SMALL - 1,
    "color": "#55786a",
    "bbox": {"facecolor": "white", "linewidth": 0, "pad": 0.6},
}
_OBSERVED: Keywords = {"color": INK, "marker": "*", "markersize": 9, "linestyle": "none"}
_LABEL_ROOM = 0.13  # beyond the rim, as a share of the radius


class _RadialAxis(PlotAxis):
    """Distances from the origin, which are positive on both sides."""

    def tick_labels(self, ticks: Sequence[float]) -> list[str]:
        return [f"{abs(tick):g}" for tick in ticks]


def draw(content: FigureContent) -> Drawing:
    """Draw a quarter circle for each parameter and period; a half if any r is negative."""
    samples = content.limit_samples()
    by_sample = [station_points.normalised_scores(content, sample) for sample in samples]
    all_scores = [scores for by_model in by_sample for scores in by_model.values()]
    reach = 1.08 * station_points.diagram_radius(content, [scores.sd for scores in all_scores])
    rings = np.asarray(MaxNLocator(6, steps=[1, 2.5, 5, 10]).tick_values(0, max(reach, 1.25)))
    rim = float(rings[-1])
    half = any(((scores.r < 0) & (scores.sd > 0)).any() for scores in all_scores)
    content.record_any(negative_correlation=half)
    small = len(samples) > 2 or (half and (len(samples) > 1 or content.compact))
    edge = rim * (1 + (1.6 * _LABEL_ROOM if small else _LABEL_ROOM))
    if half:
        x = _RadialAxis(-edge, edge, wording("figure-sd-ratio"), ticks=[*-rings[:0:-1], *rings])
        shape = SubplotShape(0.5, equal_scales=True, most_columns=2, full_width=not content.compact)
    else:
        x = _RadialAxis(0, edge, wording("figure-sd-ratio"), ticks=list(rings))
        shape = SubplotShape(equal_scales=True, most_columns=3)
    y = PlotAxis(0, edge, ticks=())
    subplots = [
        Subplot(content.title(sample, after=sample.period), "", x, y, sample.parameter)
        for sample in samples
    ]
    legend = [line_item("figure-observed", **_OBSERVED)]
    legend += model_items(content, lines=False, markers=True)
    legend.append(line_item("figure-normalised-crmse", **_CRMSE_ARC))
    numbers = station_points.number_stations(content)
    figure, axes = lay_out(content, subplots, legend, shape)
    for ax, sample, by_model in zip(axes, samples, by_sample, strict=True):
        inch = edge / size_in_inches(ax)[1]  # in the units of the diagram
        _draw_grid(ax, rings, half, inch)
        _draw_crmse_arcs(ax, rings, half, inch)
        ax.plot([1], [0], clip_on=False, zorder=3.8, **_OBSERVED)
        points = {model: _xy(scores.sd, np.arccos(scores.r)) for model, scores in by_model.items()}
        station_points.draw_stations(content, ax, sample, points, rim, numbers)
    return figure


def _draw_grid(ax: Axes, rings: Floats, half: bool, inch: float) -> None:
    rim = rings[-1]
    ax.grid(False)
    ax.spines["left"].set(visible=not half, bounds=(0, rim))
    ax.spines["bottom"].set_bounds(-rim if half else 0, rim)
    angles = np.linspace(0, np.pi if half else np.pi / 2, 90)
    positive = _CORRELATIONS if rim / inch > 1.9 else _FEWER_CORRELATIONS
    negative = [-r for r in positive] if half else []
    correlations = [*positive, 0.0, *negative]
    lines = [_xy(np.array([0, rim]), np.arccos(r)) for r in correlations]
    lines += [_xy(ring, angles) for ring in rings[1:-1]]
    ax.plot(*_as_one_line(lines), color=BAND, linewidth=0.5, zorder=1)
    ax.plot(*_xy(rim, angles).T, color=RULE, linewidth=0.6)
    ax.plot(*_xy(1.0, angles).T, color=MUTED, linewidth=0.7)
    for r in correlations:
        angle, text = float(np.arccos(r)), f"{r:g}".replace("-", "−")
        _label_arc(ax, _xy(rim + 0.08 * inch, angle), angle, text, size=SMALL, color=MUTED)
    place = _xy(rim + 0.25 * inch, np.pi / 4)
    _label_arc(ax, place, np.pi / 4, wording("figure-correlation"), size=LABEL)


def _draw_crmse_arcs(ax: Axes, rings: Floats, half: bool, inch: float) -> None:
    rim, arcs = rings[-1], []
    stride = 1 if rings[1] / inch > 0.33 else 2
    for radius in rings[1::stride][:4]:
        arc = _xy(radius, np.linspace(0, np.pi, 121)) + np.array([1, 0])
        arc[np.hypot(*arc.T) > rim] = np.nan
        if not half:
            arc[arc[:, 0] < 0] = np.nan
        arcs.append(arc)
        place = arc[100]  # low on the left, where models seldom lie
        if place[0] > 0.12 * inch or (half and place[0] > -0.8 * rim):
            _label_arc(ax, place, 5 * np.pi / 6, f"{radius:g}", **_CRMSE_LABEL)
    ax.plot(*_as_one_line(arcs), **_CRMSE_ARC)


def _xy(radius: Floats | float, angle: Floats | float) -> Floats:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1)


def _as_one_line(lines: list[Floats]) -> Floats:
    return np.concatenate([np.vstack([line, [np.nan, np.nan]]) for line in lines]).T


def _label_arc(ax: Axes, place: Floats, angle: float, text: str, **keywords: Any) -> None:
    """Print a label that follows an arc, at this angle from the arc's centre."""
    rotation = np.degrees(angle) - 90
    ax.text(place[0], place[1], text, ha="center", va="center", rotation=rotation, **keywords)
