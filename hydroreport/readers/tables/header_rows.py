"""Where the table is among the first rows of a file or sheet, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hydroreport.errors import InputError
from hydroreport.readers.cells import Kind, kind_of
from hydroreport.readers.headers import key, looks_like_unit, role, split_unit
from hydroreport.readers.limits import check_columns

Grid = Sequence[Sequence[Any]]

SAMPLE_ROWS = 200
_USUAL_NAME = re.compile(r"obs|sim|pred|meas|model|medid")
_DATE_PATTERN = re.compile(r"[(\[]?([ymdahs]{2,4}\W*){2,}|\d+[sdn]|[-:= ]+", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    names: list[str]  # empty where the header's cell is
    units: list[str]  # from a units row
    kinds: list[Kind]  # what most of the first cells of each column are
    header: int | None  # rows count from 0 here
    start: int  # the first row of data


def text_of(cell: Any) -> str:
    """A cell as a label: 7 in a workbook is `7`, not `7.0`."""
    if isinstance(cell, float):
        return "" if cell != cell else f"{cell:.15g}"
    return "" if cell is None else " ".join(str(cell).split())


def names_values(name: str) -> bool:
    """Whether a column's name says that it holds observed or predicted values."""
    return role(name) == "value" or bool(_USUAL_NAME.match(key(name)))


def find_layout(grid: Grid, header_row: int | None) -> Layout:
    width = max(map(len, grid), default=0)
    check_columns(width)
    # The outer columns of a very wide table say enough about its rows.
    kinds = [[kind_of(cell) for cell in row[:40]] for row in grid]
    if not any(text_of(cell) for row in grid for cell in row):
        raise InputError("It is empty.")
    if header_row is None:
        header = _find_header(grid, kinds)
    elif header_row > len(grid):
        raise InputError(f"header_row is {header_row}, but the last row is {len(grid)}.")
    else:
        header = header_row - 1 if header_row else None
    if header is None:
        start = 0 if header_row == 0 else _first_data_row(kinds, _profile(kinds)) or 0
        return Layout([""] * width, [""] * width, _kinds(grid[start:], width), None, start)
    names = [text_of(cell) for cell in grid[header]]
    if names:
        names[0] = re.sub(r"^[#%]+ *(?=\w)", "", names[0]) if _is_comment(names[0]) else names[0]
    if header and len(set(names) - {""}) < sum(map(bool, names)):
        names = _under_groups(names, grid[header - 1])
    start, units = header + 1, [""] * len(names)
    if start < len(grid) and _is_units_row(grid[start], kinds[start]):
        given = [text_of(cell).strip("()[]") for cell in grid[start]] + units
        units = ["" if _DATE_PATTERN.fullmatch(unit) else unit for unit in given[: len(names)]]
        start += 1
    # Loggers add further rows of words above the first time, and MIKE one of codes for units.
    dated = next((at for at in range(start, len(grid)) if "time" in kinds[at]), start)
    above = (at for at in range(start, dated) if "number" in kinds[at])
    if all(role(grid[at][0]) == "unit" for at in above):
        start = dated
    return Layout(names, units, _kinds(grid[start:], width), header, start)


def _is_comment(cell: Any) -> bool:
    return isinstance(cell, str) and cell.startswith("#")


def _kinds(rows: Grid, width: int) -> list[Kind]:
    kinds: list[Kind] = []
    for at in range(width):
        cells = [row[at] for row in rows if at < len(row) and row[at] != ""]
        kinds.append(_commonest([kind_of(cell) for cell in cells[:: len(cells) // 16 + 1]]))
    return kinds


def _commonest(kinds: Sequence[Kind]) -> Kind:
    # Captions below a short column of dates do not make it text.
    if kinds and kinds[0] == "time" and 3 * kinds.count("time") >= len(kinds):
        return "time"
    order: tuple[Kind, ...] = ("time", "number", "text")
    best = max(order, key=kinds.count)
    return best if best in kinds else "blank"


def _profile(kinds: list[list[Kind]]) -> dict[int, Kind]:
    """The columns in which the body of the table holds numbers or times."""
    body = [row for row in kinds if "number" in row or "time" in row]
    body = body[len(body) // 2 :] if len(body) > 3 else body
    columns = range(max(map(len, body), default=0))
    profile = {at: _commonest([row[at] for row in body if at < len(row)]) for at in columns}
    return {at: kind for at, kind in profile.items() if kind in ("number", "time")}


def _fit(row: list[Kind], profile: dict[int, Kind]) -> tuple[int, int]:
    """How many of a row's cells in the columns of values are values, and how many are text."""
    cells = [(row[at], kind) for at, kind in profile.items() if at < len(row)]
    return sum(cell == kind for cell, kind in cells), sum(cell == "text" for cell, _ in cells)


def _first_data_row(kinds: list[list[Kind]], profile: dict[int, Kind]) -> int | None:
    return next((at for at, row in enumerate(kinds) if _fit(row, profile)[0]), None)


def _find_header(grid: Grid, kinds: list[list[Kind]]) -> int | None:
    profile = _profile(kinds)
    filled = [sum(text_of(cell) != "" for cell in row[:40]) for row in grid]
    if not profile:
        return filled.index(max(filled))
    fits = [_fit(row, profile) for row in kinds]
    data = [at for at, (values, words) in enumerate(fits) if values and not words]
    usual = Counter(filled[at] for at in data).most_common(1)[0][0] if data else max(filled)

    def evidence(at: int) -> int:
        """How many columns of values this row gives a name that suits them."""
        names = ((text_of(grid[at][c]), kind) for c, kind in profile.items() if c < len(grid[at]))
        return sum(
            role(name) == "time" if kind == "time" else names_values(name)
            for name, kind in names
            if len(name) < 40
        )

    # Names can be numbers (stations, depths, years), but then the time column still has a word.
    headings = [
        at
        for at, (values, words) in enumerate(fits)
        if words
        and filled[at] >= min(usual, max(2, usual / 2))
        and (not values or evidence(at) or _names_every_label(kinds[at], profile))
    ]
    if not headings:
        above = [at for at in range(data[0] if data else 0) if filled[at] >= usual and fits[at][1]]
        return above[-1] if above else None
    # Details above the header can look like data; what follows the longest run of data cannot
    # be its header.
    runs = Counter(sum(heading < at for heading in headings) for at in data)
    if len(runs) > 1 and len(set(grid[headings[0]])) > 1:
        del runs[0]
    plain = min(2, len(profile))
    body = max(
        runs,
        key=lambda run: (run > 0 and evidence(headings[run - 1]) >= plain, runs[run], -run),
        default=len(headings),
    )
    if body == 0:
        return None
    first = {tuple(map(text_of, grid[at])): at for at in reversed(headings[:body])}
    candidates = sorted(first.values())
    named = [at for at in candidates[1:] if not _is_units_row(grid[at], kinds[at])]
    return max(
        candidates[:1] + named,
        key=lambda at: (
            not fits[at][0] or evidence(at) > 0,
            min(filled[at], usual),
            evidence(at),
            len(set(grid[at])) > 1,
            # Of two rows alike, the one above the first data.
            not any(row < at for row in data) or _is_comment(grid[candidates[0]][0]),
            at,
        ),
    )


def _names_every_label(row: list[Kind], profile: dict[int, Kind]) -> bool:
    """Whether a row has a word over each column of times, as a header of numbers has."""
    timed = [at for at, kind in profile.items() if kind == "time"]
    return bool(timed) and all(at < len(row) and row[at] == "text" for at in timed)


def _is_units_row(row: Sequence[Any], kinds: list[Kind]) -> bool:
    cells = [text for cell in row if (text := text_of(cell))]
    if not cells or "number" in kinds or "time" in kinds:
        return False
    if all(kind == "blank" for kind in kinds):
        return all(set(cell) <= set("-:= ") for cell in cells)
    if any(names_values(cell) or split_unit(cell)[1] for cell in cells):
        return False
    alike = [
        cell
        for cell in cells
        if _DATE_PATTERN.fullmatch(cell)
        or cell[0] + cell[-1] in ("()", "[]")
        or looks_like_unit(cell)
    ]
    named = any(role(cell) in ("time", "station") for cell in cells if cell not in alike)
    return 2 * len(alike) >= len(cells) or (not named and 3 * len(alike) >= len(cells))


def _under_groups(names: list[str], above: Sequence[Any]) -> list[str]:
    """Tell repeated names apart by the row of group names above them."""
    groups, group = [], ""
    for at in range(len(names)):
        group = (text_of(above[at]) if at < len(above) else "") or group
        groups.append(group)
    counts = Counter(names)
    longer = [
        f"{group} {name}".strip() if name and counts[name] > 1 else name
        for group, name in zip(groups, names, strict=True)
    ]
    return longer if len(set(longer)) > len(counts) else names
