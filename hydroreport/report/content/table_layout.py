"""A table of indicators, and how it is fitted to the page and given its notes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, groupby, product
from math import ceil
from typing import NamedTuple, TypeVar

from hydroreport.report.content.precision import share_precision
from hydroreport.report.content.values import ModelValues, Remark, ReportCell

Item = TypeVar("Item")

# What goes in each part of a table that must be split.
MOST_INDICATORS = 7
MOST_INDICATORS_WITH_INTERVALS = 5
_MOST_MODEL_COLUMNS = 4
_MOST_LETTERS = 110

# How many letters of a table's type fit across a page.
PORTRAIT_LETTERS, LANDSCAPE_LETTERS = 108, 152
CELL_MARGIN_LETTERS = 2.5
SMALL_PRINT = 0.85  # the size of a cell's second line, such as an interval
_LONGEST_WORD = 24  # a longer word is broken

_NOTE_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻ"
_MOST_NOTES_WITH_COUNTS = 6


class IndicatorTitle(NamedTuple):
    """An indicator as it is named in a table."""

    label: str
    name: str
    unit: str


class ReportTable(NamedTuple):
    """One table of indicators. Templates know it as a grid."""

    kind: str  # whole, pooled, means, groups, stations, station or overall
    parameter: str
    station: str
    labels: list[str]  # the headings of the entries' places
    indicators: list[IndicatorTitle]
    entries: list[ModelValues]
    down: bool = False  # true if the indicators go down the side, and the entries across
    part: int = 1
    parts: int = 1
    rows_left: int = 0  # how many rows are not shown
    notes: tuple[tuple[str, Remark], ...] = ()
    has_intervals: bool = False
    has_best: bool = False
    has_cancelling: bool = False
    has_worst_station: bool = False


def fit_to_page(table: ReportTable, *, paged: bool) -> list[ReportTable]:
    """Give a table whole if it can be, or else in parts, each with its own notes.

    In a `paged` format it is turned, or given a landscape page, before it is split.
    """
    if table.kind == "overall":  # each parameter has a unit of its own
        for _, entries in groupby(table.entries, lambda entry: entry.place):
            share_precision(list(entries))
    else:
        share_precision(table.entries)
    periods = len({entry.period for entry in table.entries})
    most_entries = _MOST_MODEL_COLUMNS
    if 1 < periods <= _MOST_MODEL_COLUMNS:
        most_entries *= 2
    if table.kind in ("whole", "pooled") and len(table.entries) <= most_entries:
        parts = _split_models(table, periods)
    else:
        parts = _split_indicators(table, periods)
    if paged and len(parts) > 1:
        parts = _in_one_piece(table) or parts
    return [_with_notes(part, number, len(parts)) for number, part in enumerate(parts, 1)]


def _in_one_piece(table: ReportTable) -> list[ReportTable]:
    """Give the first layout that fits, or none. An upright page is better than a landscape one."""
    layouts = [table]
    if not table.labels:
        layouts.append(table._replace(down=True, entries=_by_model(table.entries)))
    for room in PORTRAIT_LETTERS, LANDSCAPE_LETTERS:
        for layout in layouts:
            if _least_letters(layout) <= room:
                return [layout]
    return []


def _least_letters(table: ReportTable) -> float:
    """Estimate a table's width when its headings and intervals are wrapped."""
    indicators = [_widest([title.label, f"({title.unit})"]) for title in table.indicators]
    values = [list(map(_cell_letters, entry.cells)) for entry in table.entries]
    if table.down:
        names = SMALL_PRINT * _widest(title.name for title in table.indicators)
        columns = [max(names, *indicators, len("Indicator"))]
        for entry, row in zip(table.entries, values, strict=True):
            columns.append(max(_widest([entry.model, entry.period, f"{entry.n:,}"]), *row))
    else:
        headings = [*table.labels, "", "Model", "Stations" if table.kind == "means" else "Pairs"]
        rows = [
            [*entry.place, entry.period, entry.model, f"{entry.n:,}"] for entry in table.entries
        ]
        columns = [_widest(column) for column in zip(headings, *rows, strict=True)]
        columns += [max(column) for column in zip(indicators, *values, strict=True)]
    return sum(letters + CELL_MARGIN_LETTERS for letters in columns if letters)


def _cell_letters(cell: ReportCell) -> float:
    return max(len(cell.value), SMALL_PRINT * unbroken_letters(f"({cell.low} to {cell.high})"))


def _widest(texts: Iterable[str]) -> float:
    return max(map(unbroken_letters, texts))


def _by_model(entries: Sequence[ModelValues]) -> list[ModelValues]:
    """Put each model's periods together."""
    models = list(dict.fromkeys(entry.model for entry in entries))
    return sorted(entries, key=lambda entry: models.index(entry.model))


def unbroken_letters(text: str) -> float:
    """Measure the longest piece that must stay on one line. Capitals are wider than digits."""
    words = text.replace(" to ", "_to ").split(" ")  # an interval breaks only after its "to"
    widths = (len(word) + 0.4 * sum(map(str.isupper, word)) for word in words)
    return min(max(widths), _LONGEST_WORD)


def _pieces(items: Sequence[Item], size: int) -> list[list[Item]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def _split_models(table: ReportTable, periods: int) -> list[ReportTable]:
    """Put the models across the page, and keep each model's periods together."""
    entries = _by_model(table.entries)
    size = _MOST_MODEL_COLUMNS // periods * periods
    return [table._replace(down=True, entries=piece) for piece in _pieces(entries, size)]


def _split_indicators(table: ReportTable, periods: int) -> list[ReportTable]:
    """Put the indicators across the page, in as few parts as hold them, of similar size."""
    has_intervals = any(cell.low for entry in table.entries for cell in entry.cells)
    most = MOST_INDICATORS_WITH_INTERVALS if has_intervals else MOST_INDICATORS
    label_columns = len(table.labels) + int(periods > 1)
    most -= max(label_columns - 1, 0)
    if table.kind == "station" and has_intervals and periods == 1 and _is_narrow(table):
        most += 1
    count = len(table.indicators)
    part_count = ceil(count / max(most, MOST_INDICATORS_WITH_INTERVALS))
    parts = []
    for columns in _pieces(range(count), ceil(count / part_count)):
        headings = [table.indicators[column] for column in columns]
        entries = [
            replace(entry, cells=[entry.cells[column] for column in columns])
            for entry in table.entries
        ]
        parts.append(table._replace(indicators=headings, entries=entries))
    return parts


def _is_narrow(table: ReportTable) -> bool:
    """Whether the labels and all the intervals fit on one line."""
    rows = []
    for entry in table.entries:
        intervals = [f"({cell.low} to {cell.high})" for cell in entry.cells]
        rows.append([" ".join([*entry.place, entry.model]), *intervals])
    return sum(max(12, *map(len, column)) for column in zip(*rows, strict=True)) <= _MOST_LETTERS


def missing_intervals(tables: Iterable[ReportTable]) -> list[tuple[str, str]]:
    """List the indicators that lack an interval in any of these tables, each with the reason."""
    reasons = []
    for table in tables:
        for entry in table.entries:
            for title, cell in zip(table.indicators, entry.cells, strict=True):
                remarks = [remark for remark in cell.remarks if remark.kind == "no interval"]
                reasons += [(title.label, remark.reason) for remark in remarks]
    return list(dict.fromkeys(reasons))


def _with_notes(table: ReportTable, part: int, parts: int) -> ReportTable:
    """Give each different remark a letter, and put the letters on the cells."""
    cells = [cell for entry in table.entries for cell in entry.cells]
    left_out = {remark for cell in cells for remark in cell.remarks if remark.kind == "left out"}
    letters = chain(_NOTE_LETTERS, map("".join, product(_NOTE_LETTERS, repeat=2)))
    marks: dict[Remark, str] = {}
    for cell in cells:
        for remark in cell.remarks:
            # Many notes that differ only in their counts become one note with no count.
            if len(left_out) > _MOST_NOTES_WITH_COUNTS and remark in left_out:
                remark = Remark("left out")
            if remark not in marks:
                marks[remark] = next(letters)
            cell.marks += " " + marks[remark]
    return table._replace(
        part=part,
        parts=parts,
        notes=tuple((mark, remark) for remark, mark in marks.items()),
        has_intervals=any(cell.low for cell in cells),
        has_best=any(cell.best for cell in cells),
        has_cancelling=any(cell.cancels for cell in cells),
        has_worst_station=any(cell.of_worst_station for cell in cells),
    )
