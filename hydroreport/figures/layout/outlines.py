"""The outlines of texts. Lettering is slow, and most of it repeats from figure to figure."""

import re
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Floats

_MOST_TEXTS_KEPT = 1000
_DIGIT_OR_RUN = re.compile(r"[0-9]|[^0-9]+")
_MAY_RUN_LEFTWARDS = re.compile(r"[^\x00-\u02ff−]")  # anything but Latin letters and signs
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
    # Digits are not kerned, so a number can be put together from digits that were set before.
    pieces = _DIGIT_OR_RUN.findall(text)
    if len(pieces) > 1 and not _MAY_RUN_LEFTWARDS.search(text):
        return _side_by_side([text_outline(piece, font) for piece in pieces])
    face, size = get_font(_font_files(font)), text_to_path.FONT_SCALE
    face.set_size(size, text_to_path.DPI)
    # The places of two added spaces give the width, in whichever direction the script runs.
    places, _, _ = text_to_path.get_glyphs_with_font(face, f" {text} ", _glyphs)
    start, end = places[1][1], places[-1][1]
    points = np.concatenate([_glyphs[glyph][0] + (x - start, y) for glyph, x, y, _ in places])
    points /= size
    codes = np.concatenate([_glyphs[glyph][1] for glyph, *_ in places])
    return _measured(points, codes, (end - start) / size)


def _side_by_side(pieces: list[TextOutline]) -> TextOutline:
    *starts, width = accumulate((piece.width for piece in pieces), initial=0.0)
    points = [np.add(own.path.vertices, (x, 0)) for own, x in zip(pieces, starts, strict=True)]
    codes = [np.asarray(piece.path.codes) for piece in pieces]
    return _measured(np.concatenate(points), np.concatenate(codes), width)


def _measured(points: Floats, codes: NDArray[np.uint8], width: float) -> TextOutline:
    heights = points[codes != Path.CLOSEPOLY, 1]
    top, bottom = (heights.max(), heights.min()) if len(heights) else (0, 0)
    return TextOutline(Path(points, codes), width, top - bottom, -bottom)


@cache
def _font_files(font: FontProperties) -> tuple[str, ...]:
    """A file for each of the font's families. The later ones fill in for the first."""
    weight = font.get_weight()
    faces = (FontProperties(family=[family], weight=weight) for family in font.get_family())
    return tuple(map(findfont, faces))
