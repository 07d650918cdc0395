"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError, listing, unknown
from hydroreport.readers.cells import BLANKS
from hydroreport.readers.limits import MAX_SHEET_CELLS, MAX_UNPACKED_WORKBOOK_BYTES, check_limit
from hydroreport.readers.numeric import marks_in
from hydroreport.readers.reading import reading_of, recorded
from hydroreport.readers.tables.conversion import is_label, typed_table
from hydroreport.readers.tables.header_rows import SAMPLE_ROWS, find_layout, text_of
from hydroreport.settings import ReadOptions, fold

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_AS_CSV = "Save the data as CSV."
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*[^/]>|<c r="([A-Z]+)(\d+)">')


def sheet_names(content: bytes) -> list[str]:
    with _opened(content) as book:
        return list(book.sheet_names)


def workbook_grid(content: bytes) -> list[list[str]]:
    with _opened(content) as book:
        return [list(map(text_of, row)) for row in _chosen(book, ReadOptions())[1]]


def read_workbook(content: bytes, options: ReadOptions) -> pd.DataFrame:
    with _opened(content) as book:
        names = list(book.sheet_names)
        name, grid = _chosen(book, options)
    layout = find_layout(grid[: SAMPLE_ROWS + (options.header_row or 0)], options.header_row)
    cells = np.array(grid[layout.start :], object).reshape(-1, len(grid[0]))
    cells[cells == ""] = None
    raw = pd.DataFrame(cells, dtype=object)
    marks: set[str] = set()
    for at, kind in enumerate(layout.kinds):
        if kind == "number" and not is_label(layout.names[at]):
            raw[at] = raw[at].mask(raw[at].isin(BLANKS)).infer_objects()
            marks |= marks_in(raw[at].head(SAMPLE_ROWS))
    table = typed_table(raw, layout, options, marks.pop() if len(marks) == 1 else None)
    reading = reading_of(table)
    notes = reading.notes
    if len(names) > 1 and options.sheet is None:
        others = listing(other for other in names if other != name)
        notes = (f"Read the sheet {name!r}. Set sheet to read another: {others}.", *notes)
    inferred = {"sheet": name, **reading.inferred}
    return recorded(table, format="workbook", inferred=inferred, messages=notes)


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
        raise InputError(
            f"The workbook is damaged or has a password ({error}). Open it and save it again."
        ) from error


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if not any(m.filename.startswith("xl/") or m.filename == "content.xml" for m in members):
            raise InputError("It is a zip archive, not a workbook. Unpack it and give one file.")
        size = sum(member.file_size for member in members)
        check_limit(size, MAX_UNPACKED_WORKBOOK_BYTES, "bytes when unpacked", _AS_CSV)
        for member in members:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                with archive.open(member) as stream:
                    _check_extent(stream)


def _check_extent(sheet: Any) -> None:
    """A sheet is held as a full rectangle, so one stray cell far away can exhaust the memory."""
    head = sheet.read(4096)
    stated = re.search(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', head)
    if stated and _column_number(stated[1]) * int(stated[2]) <= MAX_SHEET_CELLS:
        return
    # The stated extent includes cells that are only formatted.
    columns, rows = set(), 0
    for cell in _FILLED_CELL.finditer(head + sheet.read()):
        columns.add(cell[1] or cell[3])
        rows = max(rows, int(cell[2] or cell[4]))
    cells = rows * max(map(_column_number, columns), default=0)
    check_limit(cells, MAX_SHEET_CELLS, "cells in one sheet", "Clear stray cells. Or: " + _AS_CSV)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _chosen(book: Any, options: ReadOptions) -> tuple[str, list[list[Any]]]:
    """The sheet asked for, or else the first visible one that holds a table of values."""
    names = list(book.sheet_names)
    if (wanted := options.sheet) is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        found = (numbered | {fold(name): name for name in names}).get(fold(wanted))
        if found is None:
            raise unknown("sheet", wanted, names)
        return found, _grid(book, found)
    shown = [each.name for each in book.sheets_metadata if str(each.visible).endswith(".Visible")]
    best: tuple[int, str, list[list[Any]]] = (-1, "", [])
    for name in shown or names:
        grid = _grid(book, name)
        if (worth := _worth(grid)) > best[0]:
            best = (worth, name, grid)
        if worth == 3:
            break
    return best[1:]


def _worth(grid: list[list[Any]]) -> int:
    """0 for an empty sheet, 1 for text, 2 for a few values, 3 for a table of them."""
    try:
        layout = find_layout(grid[:SAMPLE_ROWS], None)
    except InputError:
        return int(bool(grid))
    values = layout.kinds.count("number") + layout.kinds.count("time")
    tabular = values > 1 and layout.header is not None and len(grid) > layout.start + 1
    return 3 if tabular else 2 if values else 1


def _grid(book: Any, name: str) -> list[list[Any]]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or ()
    except MergedCellsNotSupported:  # in ods
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), ()
    # Rows and columns count from A1, however far down the table starts.
    rows, columns = (last + 1 for last in sheet.end or (-1, -1))
    check_limit(rows * columns, MAX_SHEET_CELLS, "cells in one sheet", _AS_CSV)
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False) if rows else []
    # A station's name merged down its rows stands for each of them.
    for (top, left), (bottom, right) in merged:
        if left == right < columns and top < rows and _is_label_cell(grid, top, left):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return grid


def _is_label_cell(grid: list[list[Any]], row: int, column: int) -> bool:
    """Whether a merged cell is neither a heading nor a measurement, which must not be repeated."""
    above = [str(cells[column]) for cells in grid[: min(row, 20)] if cells[column] != ""]
    return bool(above) and (not isinstance(grid[row][column], float) or any(map(is_label, above)))
