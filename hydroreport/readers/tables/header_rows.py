"""Where the table is among the first rows of a file or sheet, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.readers.cells import Kind, kind_of
from hydroreport.readers.headers import key, looks_like_unit, role, split_unit
from hydroreport.readers.limits import check_columns
from hydroreport.units import is_unit

Grid = Sequence[Sequence[Any]]

SAMPLE_ROWS = 200
_DATE_PATTERN = re.compile(r"[(\[]?([ymdahs]{2,4}\W*){2,}|\d+[sdn]|[-:= ]+", re.IGNORECASE)
_USUAL_NAME = re.compile(r"obs|sim|pred|meas|model|medid")
# The first columns of a very wide table say enough about its rows.
_SAMPLE_COLUMNS = 40


class TableHead(NamedTuple):
    """What the first rows show of a table. Rows count from 0 here."""

    names: list[str]  # empty where the header's cell is
    units: list[str]  # from a row of units
    kinds: list[Kind]  # what most of the first cells of each column are
    header_row: int | None
    first_data_row: int
    preamble: list[str]  # the lines above the header


def text_of(cell: Any) -> str:
    """A cell as a label: 7 in a workbook is `7`, not `7.0`."""
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell:.15g}"
    return "" if cell is None else " ".join(str(cell).split())


def names_values(name: str) -> bool:
    """Whether a column's name says that it holds observed or predicted values."""
    return role(name) == "value" or bool(_USUAL_NAME.match(key(name)))


def find_head(grid: Grid, header_row: int | None) -> TableHead:
    """Find the names, the units and the first data. `header_row` is the user's, from 1."""
    width = max(map(len, grid), default=0)
    check_columns(width)
    if not any(text_of(cell) for row in grid for cell in row):
        raise InputError(Message("empty-file"))
    rows = _FirstRows(grid)
    if header_row is None:
        header = rows.find_header()
    elif header_row > len(grid):
        raise InputError(Message("header-row-past-end", row=header_row, last=len(grid)))
    else:
        header = header_row - 1 if header_row else None
    if header is None:
        start = 0 if header_row == 0 else rows.first_with_value()
        width = max(map(len, grid[start:]))
        blank, kinds = [""] * width, _column_kinds(grid[start:], width)
        return TableHead(blank, blank, kinds, None, start, _lines(grid[:start]))
    if header_row is None:
        rows.check_nothing_lost(header)
    names = _uncommented(grid[header])
    if header and len(set(names) - {""}) < sum(map(bool, names)):
        names = _under_groups(names, grid[header - 1])
    start, units = header + 1, [""] * len(names)
    if start < len(grid) and _is_units_row(grid[start]):
        units = [bare_unit(cell) for cell in _uncommented(grid[start]) + units][: len(names)]
        start += 1
    elif header and _is_units_row_above(grid[header - 1]):
        units = [bare_unit(cell) for cell in _uncommented(grid[header - 1]) + units][: len(names)]
    # Loggers add further rows of words above the first time, and MIKE one of codes for units.
    dated = next((row for row in range(start, len(grid)) if rows.kinds[row][:1] == ["time"]), start)
    if all(
        role(grid[row][0]) == "unit"
        or text_of(grid[row][0]).startswith("#")
        or not {"number", "time"} & set(rows.kinds[row])
        for row in range(start, dated)
        if grid[row]
    ):
        start = dated
    kinds = _column_kinds(grid[start:], width)
    # Some services write their details beside the names, over no values.
    details = [name for name, kind in zip(names, kinds, strict=False) if kind == "blank"]
    details = details if sum(": " in name for name in details) > 1 else []
    names = ["" if name in details else name for name in names]
    return TableHead(names, units, kinds, header, start, _lines(grid[:header]) + details)


def _lines(rows: Grid) -> list[str]:
    return [" ".join(filter(None, map(text_of, row))) for row in rows]


def bare_unit(cell: str) -> str:
    """The unit in a cell of a row of units. A pattern such as `dd/mm/yyyy` is none."""
    unit = cell.strip("()[]")
    return "" if _DATE_PATTERN.fullmatch(unit) else unit


class _FirstRows:
    """The first rows of a file, each compared with what the body of the table holds."""

    def __init__(self, grid: Grid) -> None:
        self.texts = [[text_of(cell) for cell in row[:_SAMPLE_COLUMNS]] for row in grid]
        self.kinds = [[kind_of(cell) for cell in row[:_SAMPLE_COLUMNS]] for row in grid]
        body = [row for row in self.kinds if "number" in row or "time" in row]
        body = body[len(body) // 2 :] if len(body) > 3 else body
        # The columns in which the body holds numbers or times.
        self.expected: dict[int, Kind] = {}
        for column in range(max(map(len, body), default=0)):
            kind = _commonest([row[column] for row in body if column < len(row)])
            if kind in ("number", "time"):
                self.expected[column] = kind
        # For each row: its filled cells, and its values and words in those columns.
        self.filled = [sum(map(bool, row)) for row in self.texts]
        # Most rows have the same kinds of cells, which are counted once.
        values, words = {}, {}
        for kinds in set(map(tuple, self.kinds)):
            cells = [(kind, self.expected.get(column)) for column, kind in enumerate(kinds)]
            values[kinds] = sum(kind == expected for kind, expected in cells)
            words[kinds] = sum(kind == "text" for kind, expected in cells if expected)
        self.values = [values[tuple(row)] for row in self.kinds]
        self.words = [words[tuple(row)] for row in self.kinds]
        self.data = [row for row in range(len(grid)) if self.values[row] and not self.words[row]]
        widths = Counter(self.filled[row] for row in self.data)
        self.usual_width = widths.most_common(1)[0][0] if widths else max(self.filled)
        self.headings = [row for row in range(len(grid)) if self._could_be_header(row)]
        self.start = self._end_of_details()
        self.data = [row for row in self.data if row >= self.start]
        self.headings = [row for row in self.headings if row >= self.start]

    def _end_of_details(self) -> int:
        """The row after an opening block of captions, which may have small tables of its own."""
        captions = [row for row, cells in enumerate(self.texts) if cells and cells[0][-1:] == ":"]
        if not self.data or captions[:1] != [0]:
            return 0
        end = 1 + max(row for row in captions if row <= self.data[len(self.data) // 2])
        inside = [row for row in self.headings if row < end]
        if inside and all(row in captions and not self._suitable_names(row) for row in inside):
            return end if end - 1 not in (*inside, *self.data) else 0
        return 0

    def first_with_value(self) -> int:
        rows = [row for row in range(self.start, len(self.values)) if self.values[row]]
        return next((row for row in rows if not self.texts[row][0].startswith("#")), 0)

    def find_header(self) -> int | None:
        """The likeliest row of names above the main run of data."""
        if not self.expected:
            return self.filled.index(max(self.filled))
        if not self.headings:
            return self._header_beside_index()
        # Details above the header can look like data. Runs are numbered by the headings above.
        runs = Counter(sum(heading < row for heading in self.headings) for row in self.data)
        if len(runs) > 1 and len(set(self.texts[self.headings[0]])) > 1:
            del runs[0]

        def rank_of_run(run: int) -> tuple[int, ...]:
            enough = min(2, len(self.expected))
            well_named = run > 0 and self._suitable_names(self.headings[run - 1]) >= enough
            return well_named, runs[run], -run

        above = self.headings[: max(runs, key=rank_of_run, default=len(self.headings))]
        if not above:
            return None
        first_of_each = {tuple(self.texts[row]): row for row in reversed(above)}
        first, *others = sorted(first_of_each.values())

        def rank_of_heading(row: int) -> tuple[int, ...]:
            above_all_data = not self.data or row < self.data[0]
            return (
                not self.values[row] or self._suitable_names(row) > 0,
                min(self.filled[row], self.usual_width),
                self._suitable_names(row),
                len(set(self.texts[row])) > 1,
                above_all_data or self.texts[first][0].startswith("#"),
                row,
            )

        # Names such as `YYYY-MM-DD;hh:mm;Value` look like units, but have only comments above.
        only_comments = self.texts[first][0].startswith("#") and not self._suitable_names(first)
        others = [
            row
            for row in others
            if not _is_units_row(self.texts[row]) or (only_comments and row - 1 not in above)
        ]
        return max([first, *others], key=rank_of_heading)

    def check_nothing_lost(self, header: int) -> None:
        """Ask about rows above the header that are just like the rows below it."""
        enough = min(2, self.usual_width)
        alike = [row for row in self.data if row < header and self.values[row] >= enough]
        alike = [row for row in alike if not self.texts[row][0].startswith("#")]
        if not alike:
            return
        earlier = max((row for row in self.headings if row < alike[0]), default=None)
        # One row under other names, such as `Latitude,Longitude`, describes the table.
        if earlier is not None and len(alike) == 1 and not self._suitable_names(earlier):
            return
        choices = [
            Choice(Message("table-starts-at-header", row=header + 1), "header_row", header + 1)
        ]
        if earlier is None and len(set(self.texts[header])) == 1:
            choices.append(Choice(Message("table-has-no-header"), "header_row", 0))
        raise InputError(Message("data-above-header", row=alike[0] + 1, header=header + 1), choices)

    def _could_be_header(self, row: int) -> bool:
        least = min(self.usual_width, max(2, self.usual_width / 2))
        if not self.words[row] or self.filled[row] < least or self._is_caption(row):
            return False
        # Names can be numbers (stations, depths, years), but then the time column has a word.
        kinds = dict(enumerate(self.kinds[row]))
        over_times = {kinds.get(column) for column, kind in self.expected.items() if kind == "time"}
        return not self.values[row] or self._suitable_names(row) > 0 or over_times == {"text"}

    def _is_caption(self, row: int) -> bool:
        """Whether a row is like `Units: ft`, or is a comment far wider than the table."""
        if self.texts[row][0].startswith("#") and self.filled[row] > 3 * self.usual_width:
            return True
        # Names that all end in a colon are still names.
        return self.texts[row][0].endswith(":") and not self.texts[row][-1].endswith(":")

    def _suitable_names(self, row: int) -> int:
        """How many columns of values or times this row gives a name that suits them."""
        return sum(
            role(name) == "time" if self.expected[column] == "time" else names_values(name)
            for column, name in enumerate(self.texts[row])
            if column in self.expected and len(name) < 40
        )

    def _header_beside_index(self) -> int | None:
        """pandas and R leave the first column unnamed, and pandas numbers unnamed columns."""
        if self.texts[0][1:] and self.texts[0] == ["", *map(str, range(len(self.texts[0]) - 1))]:
            return 0
        for row in reversed(range(self.start, self.data[0] if self.data else 0)):
            unnamed_first = self.texts[row][:1] == [""]
            full = self.filled[row] + unnamed_first >= self.usual_width
            if self.words[row] and full and not self._is_caption(row):
                return row
        return None


def _uncommented(row: Sequence[Any]) -> list[str]:
    cells = [text_of(cell) for cell in row]
    return [re.sub(r"^#[#%]* *(?=\w)", "", cell) for cell in cells[:1]] + cells[1:]


def _column_kinds(rows: Grid, width: int) -> list[Kind]:
    kinds: list[Kind] = []
    for column in zip_longest([""] * width, *rows, fillvalue=""):
        cells = [cell for cell in column if cell != ""]
        kinds.append(_commonest([kind_of(cell) for cell in cells[:: len(cells) // 16 + 1]]))
    return kinds[:width]


def _commonest(kinds: Sequence[Kind]) -> Kind:
    # Captions below a short column of dates do not make it text.
    if kinds and kinds[0] == "time" and 3 * kinds.count("time") >= len(kinds):
        return "time"
    order: tuple[Kind, ...] = ("time", "number", "text")
    best = max(order, key=kinds.count)
    return best if best in kinds else "blank"


def _is_units_row(row: Sequence[Any]) -> bool:
    cells = [text for text in _uncommented(row) if text]
    kinds = set(map(kind_of, cells))
    if not cells or kinds & {"number", "time"}:
        return False
    if kinds == {"blank"}:
        return all(set(cell) <= set("-:= ") for cell in cells)
    if any(names_values(cell) or split_unit(cell)[1] for cell in cells):
        return False
    units = [
        cell
        for cell in cells
        if _DATE_PATTERN.fullmatch(cell)
        or cell[0] + cell[-1] in ("()", "[]")
        or looks_like_unit(cell)
    ]
    named = any(role(cell) in ("time", "station") for cell in cells if cell not in units)
    return 2 * len(units) >= len(cells) or (not named and 3 * len(units) >= len(cells))


def _is_units_row_above(row: Sequence[Any]) -> bool:
    first, *others = [bare_unit(text_of(cell)) for cell in row] or [""]
    return not first and all(is_unit(cell) for cell in others if cell)


def _under_groups(names: list[str], above: Sequence[Any]) -> list[str]:
    """Tell repeated names apart by the row of group names above them."""
    counts = Counter(names)
    longer, group = [], ""
    for column, name in enumerate(names):
        if column < len(above):
            group = text_of(above[column]) or group
        longer.append(f"{group} {name}".strip() if name and counts[name] > 1 else name)
    return longer if len(set(longer)) > len(counts) else names
