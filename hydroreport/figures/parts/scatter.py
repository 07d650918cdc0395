"""What the 1:1 plot and the residuals share: subplots of points, shaded where they are dense."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import hsv_to_rgb, rgb_to_hsv, to_hex, to_rgb
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import IdentityTransform

from hydroreport.figures.content import MOST_SUBPLOTS, FigureContent, join_names, models_in, wording
from hydroreport.figures.layout.legend import (
    LegendItem,
    line_handle,
    model_items,
    patch_handle,
)
from hydroreport.figures.layout.subplots import Subplot, size_in_inches
from hydroreport.figures.parts.thinning import MOST_POINTS, thin_points
from hydroreport.figures.parts.tolerance import ToleranceBand, tolerance_band
from hydroreport.figures.styles import BAND, BAND_EDGE, MUTED, Keywords
from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.scoring import Sample, Scale

# With more pairs or models than these, models in one subplot would hide each other.
_MOST_SHARED_PAIRS, _MOST_SHARED_MODELS = 60, 4
FEW_PAIRS, _DENSE_PAIRS = 150, 500
_LONGEST_TITLE = 30  # characters; a title may have to cut a longer name
_SHADES = 7
_SIDES_OF_CIRCLE = 32
_CELLS_PER_INCH = 100

BandOf = Callable[[Scale], ToleranceBand | None]


class ScatterGroup(NamedTuple):
    """The pairs of one subplot."""

    sample: Sample
    models: Sequence[str]
    model_in_title: bool

    @property
    def dense(self) -> bool:
        """Whether the points are shaded by their density."""
        return len(self.models) == 1 and self.sample.n(self.models[0]).sum() > _DENSE_PAIRS

    def heading(self, content: FigureContent, remark: str = "") -> tuple[str, str]:
        """The subplot's title and detail."""
        sample = self.sample
        count = wording("figure-n", n=max(int(sample.n(model).sum()) for model in self.models))
        if self.model_in_title:
            title = join_names(self.models[0], content.title(sample))
            return title, join_names(sample.period, count, remark)
        return content.title(sample, after=sample.period), join_names(count, remark)


def scatter_groups(content: FigureContent, band_of: BandOf = tolerance_band) -> list[ScatterGroup]:
    """Make a group for each parameter and period, and for each model if the models need room."""
    samples = content.limit_samples()
    groups = [(sample, models_in(sample)) for sample in samples]
    apart = [(sample, [model]) for sample, models in groups for model in models]
    model_count = len(content.models)
    crowded = model_count > _MOST_SHARED_MODELS or max(map(len, samples)) > _MOST_SHARED_PAIRS
    by_model = crowded and not content.compact and len(apart) <= MOST_SUBPLOTS
    if by_model:
        groups = apart
    content.record(by_model=by_model or model_count == 1)
    for sample, _ in groups:
        scale, band = sample.scale, band_of(sample.scale)
        tolerance = band.tolerance if band else None
        relative = band.relative if band else scale.relative
        content.record(relative=relative, band=tolerance, unit=scale.quantity.unit)
    model_in_title = model_count > 1 and all(len(models) == 1 for _, models in groups)
    return [ScatterGroup(sample, models, model_in_title) for sample, models in groups]


def scatter_legend(
    content: FigureContent,
    groups: Sequence[ScatterGroup],
    lines: Sequence[LegendItem],
    band_of: BandOf = tolerance_band,
) -> list[LegendItem]:
    """The legend: the models unless titles name them, the figure's `lines`, band and shades."""
    items = list(lines)
    if not groups[0].model_in_title or max(map(len, content.models)) > _LONGEST_TITLE:
        items = model_items(content, lines=False, markers=True) + items
    if bands := {str(band) for group in groups if (band := band_of(group.sample.scale))}:
        label = bands.pop() if len(bands) == 1 else wording("figure-tolerance")
        items.append((patch_handle(facecolor=BAND, edgecolor=BAND_EDGE, linewidth=0.45), label))
    if any(group.dense for group in groups):
        colour = content.styles[content.models[0]].colour if len(content.models) == 1 else MUTED
        dots = [line_handle(color=shade, marker="o", ls="none") for shade in _shades(colour)]
        items.append((tuple(dots[::3]), wording("figure-density")))
    return items


def draw_points(
    content: FigureContent,
    ax: Axes,
    group: ScatterGroup,
    subplot: Subplot,
    ys: Sequence[Floats],
    x: Floats | None = None,
) -> None:
    """Draw each model's values in `ys` against `x`, or else against the observations."""
    x = group.sample.observed if x is None else x
    width = size_in_inches(ax)[0]
    # Markers shrink as the pairs grow many or the subplot small.
    size = np.interp(np.log10(len(x)), [1, 2, 3, 4], [5.5, 4.4, 2.6, 1.9])
    size *= np.clip(width / 2.6, 0.72, 1.0)
    thinned, cells = len(x) > MOST_POINTS, round(width * _CELLS_PER_INCH)
    content.record_any(density=group.dense, thinned=thinned)
    for model, y in zip(group.models, ys, strict=True):
        style = content.styles[model]
        markers: Keywords = {"sizes": [size**2], "label": model, "zorder": 3}
        markers["rasterized"] = len(x) > _DENSE_PAIRS
        if group.dense:
            points, density = thin_points(x, y, subplot, cells, keep_all=not thinned)
            levels = _shade_levels(density)
            for level, shade in enumerate(_shades(style.colour)):
                if len(rows := points[levels == level]):
                    _scatter(ax, x[rows], y[rows], style.marker, color=shade, lw=0, **markers)
        else:
            rows = thin_points(x, y, subplot, cells)[0] if thinned else np.flatnonzero(~np.isnan(y))
            alpha, edge = (0.85, 0.4) if len(x) <= FEW_PAIRS else (0.55, 0)
            markers |= {"facecolors": style.colour, "edgecolors": "white", "alpha": alpha}
            _scatter(ax, x[rows], y[rows], style.marker, lw=edge, **markers)


def _scatter(ax: Axes, x: Floats, y: Floats, marker: str, **looks: Any) -> None:
    """Draw what `ax.scatter` does in a third of the time, since the limits are already set."""
    # matplotlib is slow to measure curves, and no eye can tell so many sides from a circle.
    shape = MarkerStyle((_SIDES_OF_CIRCLE, 0, 0) if marker == "o" else marker)
    outline = shape.get_path().transformed(shape.get_transform())
    place: Keywords = {"offsets": np.column_stack([x, y]), "offset_transform": ax.transData}
    points = PathCollection([outline], transform=IdentityTransform(), **place, **looks)
    ax.add_collection(points, autolim=False)


@cache
def _shades(colour: str) -> list[str]:
    """Shades from a tint of the colour, strong enough to show a single outlier, to a deep one."""
    hue, saturation, value = rgb_to_hsv(to_rgb(colour))
    # A darkened yellow looks muddy, so warm hues deepen towards red, and cool ones towards blue.
    hue_shift = 0.0
    if hue < 0.2:
        hue_shift = -0.075
    elif hue < 0.6:
        hue_shift = 0.05
    lightest = hue, 0.62 * saturation, value + 0.45 * (1 - value)
    middle = hue + hue_shift / 3, saturation, value
    deepest = hue + hue_shift, min(1.2 * saturation, 1), 0.5 * value
    steps, channels = np.linspace(0, 2, _SHADES), np.transpose([lightest, middle, deepest])
    ramp = np.column_stack([np.interp(steps, [0, 1, 2], channel) for channel in channels])
    ramp[:, 0] %= 1
    return [to_hex(rgb) for rgb in hsv_to_rgb(ramp)]


def _shade_levels(density: Floats) -> Indices:
    """Each point's shade. Few get the deepest, so that an even spread keeps the model's colour."""
    logs = np.log(density)
    by_count = (logs / max(logs.max(), 2)) ** 2.2
    by_rank = 0.25 + 0.75 * (np.searchsorted(np.sort(logs), logs) / len(logs)) ** 2
    return (0.999 * _SHADES * np.minimum(by_count, by_rank)).astype(np.intp)
