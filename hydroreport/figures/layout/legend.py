"""The legend above the subplots. Lengths are in inches."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.canvas import BORDER, Drawing
from hydroreport.figures.layout.text import text_width, wrap

_HANDLE_LENGTH, _COLUMN_SPACING = 2.4, 1.3  # ems
_FONT_SIZE = 7.5  # points

# A handle of matplotlib's, and its label.
LegendItem = tuple[Any, str]


def line_item(code: str, **keywords: Any) -> LegendItem:
    """An item for a line or a marker, with the catalogue's label for `code`."""
    return Line2D([], [], **keywords), wording(code)


def model_items(content: FigureContent, *, lines: bool, markers: bool) -> list[LegendItem]:
    """An item for each model, showing its line, its marker or both."""
    items = []
    for model in content.models:
        style = content.styles[model]
        keywords = style.point if markers else {}
        if lines:
            keywords |= style.line
        items.append((Line2D([], [], **keywords), model))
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
        if not self.handles:
            return
        legend = figure.legend(
            self.handles,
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
