"""Names beside points, where they hide no point and no other name. Lengths are in inches."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from hydroreport.figures.layout.subplots import size_in_inches
from hydroreport.figures.layout.text import text_height, text_width, wrap
from hydroreport.figures.styles import MUTED, Keywords
from hydroreport.indicators.blocks import Floats

_FONT_SIZE, _WIDEST = 6.0, 0.95
_MARKER = 0.05  # from a marker's centre to its edge
_DISTANCES = (0.075, 0.17, 0.28, 0.42, 0.6)  # beyond the first, a line leads to the name
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200])


def name_points(ax: Axes, points: Floats, names: Sequence[str], kept_free: Bbox) -> int:
    """Write the names that find room, and count the rest. `kept_free` is in axes coordinates."""
    size = np.array(size_in_inches(ax))
    centres = ax.transLimits.transform(points) * size
    markers = [Bbox([centre - _MARKER, centre + _MARKER]) for centre in centres]
    boxes, leaders = [Bbox(kept_free.get_points() * size)], []
    # The most crowded points choose first.
    spacing = np.sort(np.linalg.norm(centres[:, None] - centres, axis=2))[:, 1:4].sum(axis=1)
    unnamed = 0
    for i in np.argsort(spacing, kind="stable"):
        text = wrap(names[i], _WIDEST, _FONT_SIZE)
        half = np.array([text_width(text, _FONT_SIZE) + 0.02, text_height(text, _FONT_SIZE)]) / 2
        for distance, angle in product(_DISTANCES, _ANGLES):
            direction = np.array([np.cos(angle), np.sin(angle)])
            end = centres[i] + distance * direction
            middle = end + half * np.sign(direction.round(6))
            box = Bbox([middle - half, middle + half])
            leader = np.linspace(centres[i], end, 12)
            if (
                (box.min > 0).all()
                and (box.max < size).all()
                and not box.count_overlaps(markers + boxes)
                and not any(box.count_contains(other) for other in leaders)
                and not any(other.count_contains(leader) for other in boxes)
            ):
                break
        else:
            unnamed += 1
            continue
        boxes.append(box)
        leaders.append(leader)
        place: Keywords = {"transform": ax.transAxes, "zorder": 2.5}
        halo = [withStroke(linewidth=1.5, foreground="white")]
        ax.text(
            *middle / size,
            text,
            size=_FONT_SIZE,
            ha="center",
            va="center",
            path_effects=halo,
            **place,
        )
        # A short line too, where a name could be taken for a neighbour's.
        if distance > _DISTANCES[0] or box.padded(0.06).count_overlaps(markers) > 1:
            ax.plot(*(leader[[0, -1]] / size).T, color=MUTED, linewidth=0.5, **place)
    return unnamed
