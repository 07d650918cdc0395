"""Text whose columns are parted by spaces, which also stand inside names and for empty cells."""

import re
from collections import Counter

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.cells import clock_of, kind_of
from hydroreport.readers.sources import File
from hydroreport.readers.tables.header_rows import TableHead, bare_unit

_FIGURES = {"number", "time"}


def mixes_tabs_and_spaces(lines: list[str]) -> bool:
    """Whether spaces part the names, or some of the numbers, in a file that has tabs."""
    rows = [line.strip().split("\t") for line in lines if "\t" in line.strip()]
    for cell in (cell for row in rows for cell in row[:20] if " " in cell.strip()):
        if kind_of(cell) == "text" and set(map(kind_of, cell.split())) <= _FIGURES:
            return True
    if not rows or any(not _FIGURES & set(map(kind_of, row)) for row in rows[:3]):
        return False
    without_tabs = {len(line.split()) for line in lines if "\t" not in line.strip()}
    with_tabs = {len(" ".join(row).split()) for row in rows}
    return with_tabs == {len(rows[0])} and len(rows[0]) in without_tabs


def is_aligned(lines: list[str]) -> bool:
    """Whether only runs of spaces part the cells evenly, as where labels hold single spaces."""
    last = [line.strip() for line in lines[len(lines) // 3 :] if line.strip()]
    widths = {len(re.split(" {2,}", line)) for line in last}
    if len(widths) != 1 or 1 in widths or not any(re.search(r"[^\W\d] \w", line) for line in last):
        return False
    return any(len(re.split(" {2,}", line.strip())) in widths for line in lines[: -len(last)])


def with_tabs(content: bytes) -> bytes:
    """Aligned text with a tab for each run of spaces."""
    return re.sub(rb" {2,}", b"\t", re.sub(rb"(?m)^ +(?=\S)", b"", content))


def with_whole_names(grid: list[list[str]], lines: list[str]) -> list[list[str]]:
    """Split the lines above the data again, so that `Q obs (m3/s)` is one name if that fits."""
    data = [row for row in grid if _FIGURES & set(map(kind_of, row[:3]))]
    if not data or len(grid) != len(lines):
        return grid
    width = Counter(map(len, data)).most_common(1)[0][0]
    sample = next(row for row in reversed(data) if len(row) == width)
    clocks = [column for column in range(1, width) if clock_of(sample[column])]
    kinds = list(map(kind_of, sample[:9]))
    first = next(row for row, cells in enumerate(grid) if list(map(kind_of, cells[:9])) == kinds)
    numbered = [cells[:1] for cells in grid[first : first + 2]] == [["1"], ["2"]]
    mended = list(grid)
    for row in range(first):
        line = lines[row].strip().lstrip("#% ")
        with_units = grid[row] if '"' in line else re.findall(r"\S+(?: [(\[].*?[)\]])?", line)
        for names in (with_units, re.split(r" {2,}|\t", line), line.split()):
            if clocks and len(names) == width - 1:
                names.insert(clocks[0], "" if line[:1] in "([" else "time of day")
            elif numbered and len(names) == width - 1:
                names.insert(0, "row")  # R leaves its row numbers unnamed
            if len(names) == width:
                mended[row] = names
                break
    return mended


def units_by_position(head: TableHead, lines: list[str]) -> list[str]:
    """The units of each column, where the row of units is blank under some of them."""
    if head.header_row is None or not any(head.units):
        return head.units
    row, width = head.header_row + 1, len(head.names)
    written = _words(lines[row])
    if len(written) >= width:
        return head.units
    units = [bare_unit(word[0]) for word in written]
    numeric = [column for column, kind in enumerate(head.kinds[:width]) if kind == "number"]
    # The header and the first full row of data show where the columns are.
    guides = [_words(line) for line in [lines[head.header_row], *lines[head.first_data_row :]]]
    guides = [words for words in guides if len(words) == width][:2]
    columns = []
    for word in written:
        under = [
            column
            for words in guides
            for column, guide in enumerate(words)
            if guide.start() < word.end() and word.start() < guide.end()
        ]
        columns.append(under[0] if len(set(under)) == 1 else -1)
    placed = {column: unit for column, unit in zip(columns, units, strict=True) if unit}
    if len(placed) < sum(map(bool, units)) or not set(placed) <= set(numeric):
        if sum(map(bool, units)) != len(numeric):
            raise InputError(Message("units-not-aligned", row=row + 1))
        placed = dict(zip(numeric, filter(None, units), strict=True))
    return [placed.get(column, "") for column in range(width)]


def _words(line: str) -> list[re.Match[str]]:
    return list(re.finditer(r"[(\[].*?[)\]](?!\S)|[^\s#]+(?: [(\[].*?[)\]])?", line.expandtabs()))


def check_full_rows(raw: pd.DataFrame, head: TableHead, file: File, separator: str) -> None:
    """Refuse a row with too few cells, whose values may have slipped into other columns."""
    width = len(head.names)
    if head.kinds[width - 1] == "text" or head.kinds[:width].count("number") < 2:
        return
    rows = raw.index[raw[width - 1].isna()]
    lines = file.content.splitlines() if len(rows) else []
    for row in rows:
        cells = lines[row - 1].decode().split(None if separator == " " else separator)
        if len(cells) < width and "number" in map(kind_of, cells):
            raise InputError(Message("row-too-short", row=row, count=width))
