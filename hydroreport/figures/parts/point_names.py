"""Names beside points, where they hide no point and no other name. Lengths are in inches."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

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
_ATTEMPTS = 4


class _NamePlace(NamedTuple):
    box: Bbox
    leader: Floats  # points along the line from the marker to the name
    is_far: bool


def name_points(ax: Axes, points: Floats, names: Sequence[str], kept_free: Bbox) -> int:
    """Write the names that find room, and count the rest. `kept_free` is in axes coordinates."""
    size = np.array(size_in_inches(ax))
    centres = ax.transLimits.transform(points) * size
    texts = [wrap(name, _WIDEST, _FONT_SIZE) for name in names]
    markers = [Bbox([centre - _MARKER, centre + _MARKER]) for centre in centres]
    fixed = [*markers, Bbox(kept_free.get_points() * size)]
    order, attempts = list(range(len(names))), []
    for _ in range(_ATTEMPTS):
        places: dict[int, _NamePlace] = {}
        for i in order:
            for place in _places_round(centres[i], texts[i]):
                corners = place.box.get_points()
                inside = ((corners > 0) & (corners < size)).all()
                if inside and not place.box.count_overlaps(fixed) and _is_clear(place, places):
                    places[i] = place
                    break
        attempts.append(places)
        if len(places) == len(names):
            break
        order.sort(key=places.__contains__)  # those that found no room now choose first

    places = max(attempts, key=len)
    shared: Keywords = {"transform": ax.transAxes, "zorder": 2.5}
    lettering: Keywords = {"size": _FONT_SIZE, "ha": "center", "va": "center"}
    lettering["path_effects"] = [withStroke(linewidth=1.5, foreground="white")]
    for i, (box, leader, is_far) in places.items():
        x, y = box.get_points().mean(axis=0) / size
        ax.text(x, y, texts[i], **lettering, **shared)
        # A near name gets a line too, if it could be taken for a neighbour's.
        if is_far or box.padded(0.06).count_overlaps(markers) > 1:
            ax.plot(*(leader[[0, -1]] / size).T, color=MUTED, linewidth=0.5, **shared)
    return len(names) - len(places)


def _places_round(centre: Floats, text: str) -> Iterator[_NamePlace]:
    """The places that a point's name could take, the nearest first."""
    half = np.array([text_width(text, _FONT_SIZE) + 0.02, text_height(text, _FONT_SIZE)]) / 2
    for distance, angle in product(_DISTANCES, _ANGLES):
        direction = np.array([np.cos(angle), np.sin(angle)])
        end = centre + distance * direction
        middle = end + half * np.sign(direction.round(6))
        box = Bbox([middle - half, middle + half])
        yield _NamePlace(box, np.linspace(centre, end, 12), distance > _DISTANCES[0])


def _is_clear(place: _NamePlace, taken: dict[int, _NamePlace]) -> bool:
    """Whether a name and its line keep clear of the other names and their lines."""
    return not any(
        place.box.overlaps(other.box)
        or place.box.count_contains(other.leader)
        or other.box.count_contains(place.leader)
        for other in taken.values()
    )
