"""The legend above the subplots. Lengths are in inches."""

import math
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any

import matplotlib.legend
from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.offsetbox import OffsetBox
from matplotlib.patches import Patch
from matplotlib.transforms import Bbox

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.canvas import BORDER, Drawing, StandIn
from hydroreport.figures.layout.text import text_width, wrap

_HANDLE_LENGTH, _COLUMN_SPACING = 2.4, 1.3  # ems
_FONT_SIZE = 7.5  # points

_MOST_KEPT = 16

# Makes what is shown before a label. It is called only if the legend has to be drawn.
Handle = partial[Any]
# A handle, or several side by side, and the label.
LegendItem = tuple[Handle | tuple[Handle, ...], str]
# The pixels of the latest legends. A report's stations have the same one, which is slow to draw.
_kept_pixels: dict[tuple[Any, ...], Any] = {}


def line_handle(**keywords: Any) -> Handle:
    """A handle that shows a line, a marker or both."""
    return partial(Line2D, [], [], **keywords)


def patch_handle(**keywords: Any) -> Handle:
    """A handle that shows a filled box."""
    return partial(Patch, **keywords)


def line_item(code: str, **keywords: Any) -> LegendItem:
    """An item for a line or a marker, with the catalogue's label for `code`."""
    return line_handle(**keywords), wording(code)


def model_items(content: FigureContent, *, lines: bool, markers: bool) -> list[LegendItem]:
    """An item for each model, showing its line, its marker or both."""
    items: list[LegendItem] = []
    for model in content.models:
        style = content.styles[model]
        keywords = style.point if markers else {}
        if lines:
            keywords |= style.line
        items.append((line_handle(**keywords), model))
    return items


class Legend:
    """Items set in as many columns as fit across the figure."""

    def __init__(self, items: Sequence[LegendItem], figure_width: float) -> None:
        room = figure_width - 2 * BORDER
        handle_width = (_HANDLE_LENGTH + 0.5 + _COLUMN_SPACING) * _FONT_SIZE / 72
        self.handles = [handle for handle, _ in items]
        self.labels = [wrap(label, room - handle_width, _FONT_SIZE) for _, label in items]
        for rows in range(1, len(items) + 2):
            self.columns = max(math.ceil(len(items) / rows), 1)
            texts = self._column_texts()
            needed = sum(text_width(text, _FONT_SIZE) + handle_width for text in texts)
            if needed - _COLUMN_SPACING * _FONT_SIZE / 72 <= room:
                break
        self.lines = max(text.count("\n") + 1 for text in texts)
        self.height = self.lines * _FONT_SIZE * 1.5 / 72 + 0.05 if items else 0.0

    def _column_texts(self) -> list[str]:
        """The labels as matplotlib sets them: down each column, with the longer columns first."""
        rows, longer = divmod(len(self.labels), self.columns)
        cuts = [column * rows + min(column, longer) for column in range(self.columns + 1)]
        return ["\n".join(self.labels[start:stop]) for start, stop in pairwise(cuts)]

    def draw(self, figure: Drawing) -> None:
        """Put the legend at the top of the figure."""
        if self.handles:
            figure.add_artist(_LegendStandIn(self, figure))

    def add_to(self, figure: Drawing) -> matplotlib.legend.Legend:
        """Make matplotlib's own legend."""
        legend = figure.legend(
            list(map(_artists_of, self.handles)),
            ["-"] * len(self.handles),
            loc="upper center",
            ncols=self.columns,
            fontsize=_FONT_SIZE,
            frameon=False,
            borderpad=0,
            borderaxespad=BORDER * 72 / _FONT_SIZE,
            handlelength=_HANDLE_LENGTH,
            handletextpad=0.5,
            columnspacing=_COLUMN_SPACING,
            labelspacing=0.3,
            handler_map={tuple: HandlerTuple(ndivide=None, pad=0)},
        )
        # Set afterwards, as matplotlib 3.9 drops a label that starts with an underscore.
        for text, label in zip(legend.get_texts(), self.labels, strict=True):
            text.set_text(label)
        return legend


def _artists_of(handle: Handle | tuple[Handle, ...]) -> Any:
    return tuple(part() for part in handle) if isinstance(handle, tuple) else handle()


class _LegendStandIn(StandIn):
    """Draws a legend as pixels, and keeps them for the next figure that has the same."""

    zorder = -1  # it is drawn first, so that the kept pixels hold nothing else

    def __init__(self, legend: Legend, figure: Drawing) -> None:
        super().__init__()
        self._legend, self._drawing = legend, figure

    def add_real_artist(self) -> None:
        self._legend.add_to(self._drawing)

    def draw(self, renderer: Any) -> None:
        legend, figure = self._legend, self._drawing
        key = repr(legend.handles), *legend.labels, figure.bbox.bounds, figure.dpi
        if key in _kept_pixels:
            renderer.restore_region(_kept_pixels[key])
            return
        real = legend.add_to(figure)
        # A legend is boxes inside boxes, and matplotlib would measure a label anew for each.
        boxes: list[Any] = real.findobj(OffsetBox)
        for box in boxes:
            box.get_bbox = cache(box.get_bbox)
        real.draw(renderer)
        bottom = real.get_window_extent(renderer).y0 - BORDER * figure.dpi
        real.remove()
        if len(_kept_pixels) >= _MOST_KEPT:
            _kept_pixels.clear()
        width, height = figure.bbox.size
        _kept_pixels[key] = renderer.copy_from_bbox(Bbox([[0, bottom], [width, height]]))
