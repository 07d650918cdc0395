"""The layout of a figure: the legend, then rows of subplots, then notes. Lengths are in inches.

Every position is worked out beforehand, so that matplotlib need not draw twice to fit the text.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, chain, groupby, pairwise
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation, Transform

from hydroreport.figures.content import FigureContent, wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.figures.layout.canvas import BORDER, SMALL, TITLE, Drawing
from hydroreport.figures.layout.legend import Legend, LegendItem
from hydroreport.figures.layout.quick_axes import QuickAxes
from hydroreport.figures.layout.text import text_height, text_width, wrap
from hydroreport.figures.styles import MUTED, Keywords

FULL_WIDTH, _PAGE_HEIGHT = 6.5, 8.3
_DPI, _COMPACT_DPI, _COMPACT_COLOURS = 200, 120, 48
_COLUMN_GAP, _ROW_GAP = 0.18, 0.1
_TICKS_HEIGHT, _LABEL_HEIGHT = 0.2, 0.17
_LEAST_HEIGHT, _MOST_HEIGHT = 1.3, 3.4  # of a subplot
_LEAST_COLUMN_WIDTH = 1.6


class Subplot(NamedTuple):
    """One subplot. Neighbours with the same `y` share its labels; a `group` starts a new row."""

    title: str
    detail: str  # in small type, beside or under the title
    x: PlotAxis
    y: PlotAxis
    group: str = ""


class SubplotShape(NamedTuple):
    """The shape that a figure wants for its subplots."""

    aspect: float = 1.0  # height over width
    equal_scales: bool = False  # if so, the aspect must hold exactly
    most_columns: int = 4
    room_below: float = 0.0
    room_right: float = 0.0
    strip_height: float = 0.0  # for time series, which are stacked; it overrules `aspect`
    two_by_two: bool = True  # how four subplots stand; otherwise in a row
    full_width: bool = False  # even for a single subplot


def size_in_inches(ax: Axes) -> tuple[float, float]:
    """A subplot's width and height."""
    return ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi


def shifted_up(ax: Axes, inches: float) -> Transform:
    """The subplot's coordinates from 0 to 1, moved up by a length."""
    return ax.transAxes + ScaledTranslation(0, inches, ax.figure.dpi_scale_trans)


def lay_out(
    content: FigureContent,
    subplots: Sequence[Subplot],
    legend_items: Sequence[LegendItem],
    shape: SubplotShape,
) -> tuple[Drawing, list[Axes]]:
    """Make the figure with its legend, headings and notes, and an empty Axes for each subplot."""
    shortened = content.short_names.used_in
    subplots = [subplot._replace(title=shortened(subplot.title)) for subplot in subplots]
    legend_items = [(handle, shortened(label)) for handle, label in legend_items]
    if content.width:
        fitting = int(content.width / _LEAST_COLUMN_WIDTH)
        shape = shape._replace(most_columns=min(shape.most_columns, fitting))
    grid = _grid(subplots, shape, content.compact)
    rows = [[subplots[i] for i in row] for row in grid]
    width = FULL_WIDTH / 2
    if len(subplots) > 1 or shape.full_width or Legend(legend_items, width).lines > 3:
        width = FULL_WIDTH
    width = content.width or width
    legend = Legend(legend_items, width)
    columns = _SubplotColumns(rows, shape, width, _PAGE_HEIGHT - legend.height)

    room = columns.width + shape.room_right + 0.08
    headings = [_SubplotHeading(subplot, room) for subplot in subplots]
    stacked = any(heading.width > columns.width for heading in headings)
    above = [max(headings[i].height(stacked) for i in row) for row in grid]
    # Strips with one time axis share its label, under the last of them.
    has_x_label = [not (shape.strip_height and _same_x(*pair)) for pair in pairwise(rows)] + [True]
    label_heights = [_LABEL_HEIGHT if labelled else 0 for labelled in has_x_label]
    below = [_TICKS_HEIGHT + label + shape.room_below + _ROW_GAP for label in label_heights]
    notes = _notes(content, width - 2 * BORDER)
    bottom = text_height(notes, SMALL) if notes else -BORDER
    height = BORDER + legend.height + sum(above) + len(rows) * columns.height + sum(below) + bottom
    height = math.ceil(height * 40) / 40  # whole pixels at either resolution

    figure = Drawing((width, height), _COMPACT_DPI if content.compact else _DPI)
    if content.compact:
        figure.colours = _COMPACT_COLOURS
    legend.draw(figure)
    if notes:
        figure.text(BORDER / width, 0.03 / height, notes, size=SMALL, color=MUTED, va="bottom")
    axes, y = {}, height - BORDER - legend.height
    for row_number, row in enumerate(grid):
        y -= above[row_number] + columns.height
        for column, i in enumerate(row):
            x = columns.starts[column]
            box = x / width, y / height, columns.width / width, columns.height / height
            axes[i] = figure.add_axes(QuickAxes(figure, box))
            headings[i].draw(axes[i], stacked)
            columns.draw_axes(axes[i], subplots[i], column, x_label=has_x_label[row_number])
            if shape.equal_scales:
                axes[i].set_aspect("equal")
        y -= below[row_number]
    content.record(panels=len(subplots))
    content.record_any(log=any(subplot.x.log or subplot.y.log for subplot in subplots))
    return figure, [axes[i] for i in range(len(subplots))]


def _grid(subplots: Sequence[Subplot], shape: SubplotShape, compact: bool) -> list[list[int]]:
    """The subplots' positions in their list, row by row."""
    positions = list(range(len(subplots)))
    groups = [list(group) for _, group in groupby(positions, lambda i: subplots[i].group)]
    if len(groups) == len(subplots):
        groups = [positions]
    elif compact and 2 < len(groups) <= shape.most_columns and set(map(len, groups)) == {2}:
        return [list(row) for row in zip(*groups, strict=True)]  # a column each, in half the height
    longest = max(map(len, groups))
    if longest == 4 and len(groups) == 1 and shape.two_by_two:
        columns = 2
    elif longest in (5, 6, 9):
        columns = 3
    else:
        columns = min(longest, 4)
    columns = min(columns, shape.most_columns)
    return [group[i : i + columns] for group in groups for i in range(0, len(group), columns)]


def _same_x(row: Sequence[Subplot], next_row: Sequence[Subplot]) -> bool:
    return all(upper.x is lower.x for upper, lower in zip(row, next_row, strict=False))


def _notes(content: FigureContent, room: float) -> str:
    notes = list(dict.fromkeys(content.notes))
    if content.simulated:
        notes.append(wording("figure-simulated"))
    return "\n".join(wrap(note, room, SMALL, most_lines=5) for note in notes)


class _SubplotColumns:
    """Where each column of subplots starts, and the width and height of every subplot."""

    def __init__(
        self, rows: list[list[Subplot]], shape: SubplotShape, width: float, height: float
    ) -> None:
        count = max(map(len, rows))
        # A column needs no margin for the y axis's labels if it shares those of the one before.
        self.has_y_labels = [True] + [
            any(row[i].y is not row[i - 1].y for row in rows if i < len(row))
            for i in range(1, count)
        ]
        tallest = min(
            max(height / len(rows) - 0.75 - shape.room_below, _LEAST_HEIGHT), _MOST_HEIGHT
        )
        # The ticks depend on the height, which depends on the ticks: allow for a range of heights.
        guess = shape.strip_height or min(shape.aspect * (width / count - 0.5), tallest)
        self.ticks_width = max(
            subplot.y.tick_width(length)
            for subplot in chain(*rows)
            for length in (guess - 0.2, guess + 0.2)
        )
        margin = BORDER + _LABEL_HEIGHT + self.ticks_width + 0.09
        margins = list(accumulate(margin if labels else 0.04 for labels in self.has_y_labels))
        widest = (width - margins[-1]) / count - shape.room_right - _COLUMN_GAP
        self.height = shape.strip_height or min(widest * shape.aspect, tallest)
        self.width = self.height / shape.aspect if shape.equal_scales else widest
        indent = (widest - self.width) * count / 2
        pitch = self.width + shape.room_right + _COLUMN_GAP
        self.starts = [indent + margins[i] + i * pitch for i in range(count)]

    def draw_axes(self, ax: Axes, subplot: Subplot, column: int, *, x_label: bool) -> None:
        ax.grid(True)
        # matplotlib would place the spines when it first makes a tick, and a PNG makes none.
        ax.spines[:].set_position(("outward", 0))
        ax.spines[["top", "right"]].set_visible(False)
        if scale := subplot.x.scale():
            ax.set_xscale(**scale)
        if scale := subplot.y.scale():
            ax.set_yscale(**scale)
        ax.set_xlim(subplot.x.low, subplot.x.high)
        ax.set_ylim(subplot.y.low, subplot.y.high)
        subplot.x.set_ticks(ax.xaxis, self.width)
        subplot.y.set_ticks(ax.yaxis, self.height)
        if x_label:
            ax.set_xlabel(subplot.x.label(self.width + 0.16))
        if self.has_y_labels[column]:
            ax.set_ylabel(subplot.y.label(self.height + 0.45), va="baseline")
        else:
            ax.tick_params(axis="y", labelleft=False)
        # Placed here so that the labels of all rows line up.
        ax.xaxis.set_label_coords(0.5, -_TICKS_HEIGHT / self.height)
        ax.yaxis.set_label_coords(-(self.ticks_width + 0.14) / self.width, 0.5)


class _SubplotHeading:
    """A subplot's title and detail. They are side by side, or `stacked` if room is short."""

    def __init__(self, subplot: Subplot, room: float) -> None:
        self.title = wrap(subplot.title, room, TITLE, bold=True, most_lines=3)
        self.detail = wrap(subplot.detail, room, SMALL)
        self.width = (
            text_width(self.title, TITLE, bold=True) + text_width(self.detail, SMALL) + 0.12
        )
        self.detail_top = 0.06 + text_height(self.detail, SMALL)

    def height(self, stacked: bool) -> float:
        title_bottom = self.detail_top if stacked else 0.06
        return max(title_bottom + text_height(self.title, TITLE), self.detail_top)

    def draw(self, ax: Axes, stacked: bool) -> None:
        if self.title:
            bottom = self.detail_top if stacked else 0.06
            ax.set_title(self.title, loc="left", pad=bottom * 72, fontsize=TITLE, fontweight="bold")
        if self.detail:
            x, alignment = (0, "left") if stacked or not self.title else (1, "right")
            place: Keywords = {"ha": alignment, "transform": shifted_up(ax, 0.06)}
            ax.text(x, 1, self.detail, size=SMALL, color=MUTED, **place)
