"""Measuring and fitting text before it is drawn. Sizes are in points, and lengths in inches."""

import re
from functools import cache

from matplotlib.backends.backend_agg import get_hinting_flag
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.ft2font import FT2Font

from hydroreport.figures.layout.canvas import FONT


def text_width(text: str, size: float, bold: bool = False) -> float:
    """The width of the text's longest line."""
    ems = [sum(_ems(character, bold) for character in line) for line in text.split("\n")]
    return max(ems) * size / 72


def text_height(text: str, size: float) -> float:
    """The height of all the text's lines."""
    return len(text.splitlines()) * (size * 1.3 / 72)


def one_line(text: str) -> str:
    """Remove line breaks, and replace control characters, which no font can show."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", " ".join(text.replace("\t", " ").splitlines()))


def shorten(text: str, room: float, size: float, bold: bool = False) -> str:
    """Fit text on one line. It is cut in the middle, as runs' names often differ at the end."""
    text = one_line(text)
    if _count_that_fits(text, room, size, bold) == len(text):
        return text
    half = (room - text_width("…", size, bold)) / 2
    head = _count_that_fits(text, half, size, bold)
    tail = _count_that_fits(text[::-1], half, size, bold)
    return f"{text[:head].rstrip()}…{text[len(text) - tail :].lstrip()}"


def wrap(text: str, room: float, size: float, bold: bool = False, most_lines: int = 2) -> str:
    """Break text into lines: between joined names if possible, or else between words."""
    rest, lines = one_line(text), list[str]()
    while len(lines) < most_lines - 1:
        count = _count_that_fits(rest, room, size, bold)
        if count == len(rest):
            break
        dot, space = (
            rest.rfind(" · ", count // 4, count + 3),
            rest.rfind(" ", count // 3, count + 1),
        )
        cut = next(position for position in (dot, space, count, 1) if position > 0)
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip().removeprefix("· ")
    return "\n".join([*lines, shorten(rest, room, size, bold)])


def _count_that_fits(text: str, room: float, size: float, bold: bool) -> int:
    for count, character in enumerate(text):
        room -= _ems(character, bold) * size / 72
        if room < -1e-9:
            return count
    return len(text)


@cache
def _ems(character: str, bold: bool) -> float:
    font = _font(bold)
    if not font.get_char_index(ord(character)):
        return 1.15  # another font will draw it, most likely an East Asian one
    return font.load_char(ord(character), get_hinting_flag()).linearHoriAdvance / 65536 / 72


@cache
def _font(bold: bool) -> FT2Font:
    font = FT2Font(findfont(FontProperties(family=[FONT], weight="bold" if bold else "normal")))
    font.set_size(72, 72)
    return font
