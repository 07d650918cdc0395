"""The outlines of texts. Lettering is slow, and most of it repeats from figure to figure."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

_MOST_TEXTS_KEPT = 1000
# Each glyph's points and their codes, under matplotlib's name for it.
_glyphs: dict[str, Any] = {}


class TextOutline(NamedTuple):
    """One line of text, in shares of the font's size."""

    path: Path
    width: float
    height: float
    descent: float


@lru_cache(_MOST_TEXTS_KEPT)
def text_outline(text: str, font: FontProperties) -> TextOutline:
    """Set the text as matplotlib does. The font must not be changed afterwards."""
    face, size = get_font(_font_files(font)), text_to_path.FONT_SCALE
    face.set_size(size, text_to_path.DPI)
    # The places of two added spaces give the width, in whichever direction the script runs.
    places, _, _ = text_to_path.get_glyphs_with_font(face, f" {text} ", _glyphs)
    start, end = places[1][1], places[-1][1]
    points = np.concatenate([_glyphs[glyph][0] + (x - start, y) for glyph, x, y, _ in places])
    points /= size
    codes = np.concatenate([_glyphs[glyph][1] for glyph, *_ in places])
    heights = points[codes != Path.CLOSEPOLY, 1]
    top, bottom = (heights.max(), heights.min()) if len(heights) else (0, 0)
    return TextOutline(Path(points, codes), (end - start) / size, top - bottom, -bottom)


@cache
def _font_files(font: FontProperties) -> tuple[str, ...]:
    """A file for each of the font's families. The later ones fill in for the first."""
    weight = font.get_weight()
    faces = (FontProperties(family=[family], weight=weight) for family in font.get_family())
    return tuple(map(findfont, faces))
