"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError, unknown
from hydroreport.garbage import collecting_rarely
from hydroreport.messages import Message
from hydroreport.readers.cells import BLANKS
from hydroreport.readers.formats.signatures import ZIP
from hydroreport.readers.limits import (
    MAX_SHEET_CELLS,
    MAX_SPARSE_SHEET_CELLS,
    MAX_UNPACKED_WORKBOOK_BYTES,
)
from hydroreport.readers.number_text import marks_in
from hydroreport.readers.reading import reading_of, with_record
from hydroreport.readers.tables import workbook_formats
from hydroreport.readers.tables.conversion import is_label, typed_table
from hydroreport.readers.tables.header_rows import SAMPLE_ROWS, TableHead, find_head, text_of
from hydroreport.settings import ReadOptions, fold

# The rows that hold anything, by their number from 1. Each starts at column A.
FilledRows = dict[int, list[Any]]

_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"(?:[^>]*[^/])?>')
_DAYS_TO_1904 = pd.Timedelta(days=1462)


def sheet_names(content: bytes) -> list[str]:
    with _opened(content) as book:
        return list(book.sheet_names)


def workbook_grid(content: bytes, most: int, sheet: str | None = None) -> list[list[str]]:
    """Up to `most` rows of that sheet, or of the first with a table, as text."""
    with _opened(content) as book:
        rows = _choose_sheet(book, sheet)[1]
    return [list(map(text_of, row)) for row in _first_rows(rows, most)]


@collecting_rarely()
def read_workbook(content: bytes, options: ReadOptions) -> pd.DataFrame:
    with _opened(content) as book:
        name, rows = _choose_sheet(book, options.sheet)
        others = [other for other in book.sheet_names if other != name]
        percent_cells = workbook_formats.percent_cells(content, name)
        from_1904 = workbook_formats.counts_from_1904(content) and not options.base_date
    head = find_head(_first_rows(rows, SAMPLE_ROWS + (options.header_row or 0)), options.header_row)
    numbers = np.fromiter(rows, np.int64, len(rows))
    above = np.count_nonzero(numbers <= head.first_data_row)
    cells = np.fromiter(chain.from_iterable(rows.values()), object).reshape(len(rows), -1)[above:]
    cells[cells == ""] = None
    raw = pd.DataFrame(cells, numbers[above:], dtype=object, copy=False)
    if percent_cells:
        head = head._replace(units=workbook_formats.show_percentages(raw, head, percent_cells))
    marks: set[str] = set()
    for column, kind in enumerate(head.kinds):
        if kind == "time":
            raw[column] = _times(raw[column])
        elif kind == "number" and not is_label(head.names[column]):
            raw[column] = _numbers(raw[column])
            marks |= marks_in(raw[column].head(SAMPLE_ROWS))
    table = typed_table(
        raw, head, _last_row(rows), options, marks.pop() if len(marks) == 1 else None
    )
    reading = reading_of(table)
    notes = list(reading.messages)
    if others and options.sheet is None:
        notes.insert(0, Message("sheet-chosen", name=name, others=others))
    if from_1904:
        notes += _count_days_from_1904(table, raw, head)
    inferred = {"sheet": name, **reading.inferred}
    return with_record(table, format="workbook", inferred=inferred, messages=tuple(notes))


def _count_days_from_1904(table: pd.DataFrame, raw: pd.DataFrame, head: TableHead) -> list[Message]:
    """Move the times that were read from day numbers, and give a note on each such column."""
    notes = []
    for column, heading in enumerate(head.names):
        dated = heading in table and table[heading].dtype.kind == "M"
        # Numbers such as 20240131 are dates in any workbook.
        if dated and head.kinds[column] == "number" and _are_day_numbers(raw[column]):
            table[heading] += _DAYS_TO_1904
            notes.append(Message("days-from-1904", column=heading))
    return notes


def _are_day_numbers(cells: pd.Series) -> bool:
    return bool(10_000 < pd.to_numeric(cells, errors="coerce").median() < 100_000)


def _numbers(cells: pd.Series) -> pd.Series:
    """A column of the workbook's own numbers as such, though words such as `NA` mark its gaps."""
    cells = cells.infer_objects()
    return cells.mask(cells.isin(BLANKS)).infer_objects() if cells.dtype.kind == "O" else cells


def _times(cells: pd.Series) -> pd.Series:
    """A column of the workbook's own dates as such. Any other is left for the reader of text."""
    cell_type = pd.api.types.infer_dtype(cells)
    if cell_type == "timedelta":
        # Times of day shown as [h]:mm. pandas 2 would later write them as "0 days 12:00:00".
        return workbook_formats.whole_seconds(cells).map(str, na_action="ignore").astype(object)
    if cell_type in ("date", "datetime"):
        stamps = pd.to_datetime(cells, errors="coerce", cache=False).dt.as_unit("us")
        stamps = workbook_formats.whole_seconds(stamps)
        # A lone time of day is stored with the first date.
        if stamps.count() == cells.count() and stamps.max().year > 1904:
            return stamps
    return workbook_formats.whole_seconds(cells)


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    from python_calamine import CalamineWorkbook

    try:
        if content.startswith(ZIP):
            _check_archive(content)
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        raise InputError(Message("damaged-workbook", cause=str(error))) from error


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if "word/document.xml" in names:
            raise InputError(Message("word-file"))
        if not any(name.startswith("xl/") or name == "content.xml" for name in names):
            raise InputError(Message("zip-archive"))
        size, limit = sum(m.file_size for m in archive.infolist()), MAX_UNPACKED_WORKBOOK_BYTES
        if size > limit:
            raise InputError(Message("workbook-too-large", size=size, limit=limit))
        for member in archive.infolist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                # A sheet with more cells than bytes is nearly empty.
                limit = min(max(member.file_size, MAX_SPARSE_SHEET_CELLS), MAX_SHEET_CELLS)
                with archive.open(member) as stream:
                    _check_extent(stream, limit)


def _check_extent(sheet: Any, limit: int) -> None:
    """A sheet is held as a full rectangle, so one stray cell far away can exhaust the memory."""
    opening = sheet.read(4096)
    stated = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', opening)
    if stated and workbook_formats.column_number(stated[1]) * int(stated[2]) <= limit:
        return
    # The stated extent includes cells that are only formatted.
    columns, rows = set(), 0
    for cell in _FILLED_CELL.finditer(opening + sheet.read()):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    _check_cells(rows, max(map(workbook_formats.column_number, columns), default=0), limit)


def _check_cells(rows: int, columns: int, limit: int) -> None:
    if rows * columns > limit:
        raise InputError(Message("sheet-too-large", count=rows * columns, row=rows, limit=limit))


def _choose_sheet(book: Any, wanted: str | None) -> tuple[str, FilledRows]:
    """The sheet asked for, or else the first visible one that holds a table of values."""
    names = list(book.sheet_names)
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        chosen = (numbered | {fold(name): name for name in names}).get(fold(wanted))
        if chosen is None:
            raise unknown(Message("noun-sheet"), wanted, names)
        return chosen, _filled_rows(book, chosen)
    visible = [s.name for s in book.sheets_metadata if str(s.visible).endswith(".Visible")]
    best: tuple[int, str, FilledRows] = (-1, "", {})
    for name in visible or names:
        rows = _filled_rows(book, name)
        if (rank := _rank(rows)) > best[0]:
            best = (rank, name, rows)
        if rank == 3:
            break
    return best[1:]


def _rank(rows: FilledRows) -> int:
    """0 for an empty sheet, 1 for text, 2 for a few values, 3 for a table of them."""
    try:
        head = find_head(_first_rows(rows, SAMPLE_ROWS), None)
    except InputError as error:
        # A table that raises a question must not be passed over.
        return 3 if error.choices else int(bool(rows))
    values = head.kinds.count("number") + head.kinds.count("time")
    if values > 1 and head.header_row is not None and _last_row(rows) > head.first_data_row + 1:
        return 3
    return 2 if values else 1


def _first_rows(rows: FilledRows, count: int) -> list[list[Any]]:
    blank = [""] * len(next(iter(rows.values()), []))
    return [rows.get(number, blank) for number in range(1, min(count, _last_row(rows)) + 1)]


def _last_row(rows: FilledRows) -> int:
    return next(reversed(rows), 0)


def _filled_rows(book: Any, name: str) -> FilledRows:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or ()
    except MergedCellsNotSupported:  # in ods
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), ()
    if sheet.end is None:
        return {}
    _check_cells(sheet.end[0] + 1, sheet.end[1] + 1, MAX_SHEET_CELLS)
    margin = [""] * sheet.start[1]
    rows = {
        number: margin + cells
        for number, cells in enumerate(sheet.iter_rows(), 1)
        if cells.count("") + cells.count(" ") < len(cells)
    }
    # A station's name merged down its rows stands for each of them.
    for (top, left), (bottom, right) in merged:
        if (
            left == right <= sheet.end[1]
            and top + 1 in rows
            and _is_label_cell(rows, top + 1, left)
        ):
            for number in rows.keys() & range(top + 2, bottom + 2):
                rows[number][left] = rows[top + 1][left]
    return rows


def _is_label_cell(rows: FilledRows, number: int, column: int) -> bool:
    """Whether a merged cell is neither a heading nor a measurement, which must not be repeated."""
    above = [str(rows[row][column]) for row in range(1, min(number, 21)) if row in rows]
    measured = isinstance(rows[number][column], float) and not any(map(is_label, above))
    return any(above) and not measured
