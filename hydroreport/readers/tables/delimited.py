"""Delimited text, as any spreadsheet, logger or locale writes it."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.readers.cells import clock_of, kind_of
from hydroreport.readers.numeric import marks_in
from hydroreport.readers.reading import reading_of, recorded
from hydroreport.readers.sources import File
from hydroreport.readers.tables.conversion import typed_table
from hydroreport.readers.tables.header_rows import SAMPLE_ROWS, Layout, find_layout
from hydroreport.readers.tables.rows import read_rows
from hydroreport.settings import ReadOptions

_NAMES = {"\t": "tab", " ": "space"}
_SPELLINGS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_delimited(file: File, options: ReadOptions) -> pd.DataFrame:
    lines = _first_lines(file.content, SAMPLE_ROWS + (options.header_row or 0))
    separator = _given_separator(options.separator, lines) or _find_separator(lines)
    if separator == " " and _is_aligned(lines):
        tabbed = re.sub(rb" {2,}", b"\t", re.sub(rb"(?m)^ +", b"", file.content))
        table = read_delimited(File(file.name, tabbed), options.replace(separator="tab"))
        return recorded(table, inferred={**reading_of(table).inferred, "separator": "space"})
    grid = _split(lines, separator)
    if separator == " ":
        grid = _mend_spaced_headings(grid, lines)
    layout = find_layout(grid, options.header_row)
    body = grid[layout.start :]
    mark = options.decimal or _find_mark(body, layout, separator)
    if mark == "," and any(re.search(r"\d\.\d{3},\d", cell) for row in body for cell in row):
        # The file shows that its points group thousands, so 1.234 is settled too.
        options = options.replace(decimal=mark)
    raw = read_rows(file, separator, mark, layout, body)
    table = typed_table(raw, layout, options, mark, spaced=separator == " ")
    inferred = {"separator": _NAMES.get(separator, separator), "decimal": mark}
    inferred = {name: value for name, value in inferred.items() if value}
    inferred |= reading_of(table).inferred
    return recorded(table, format="delimited text", inferred=inferred)


def delimited_grid(file: File, most: int) -> list[list[str]]:
    """Up to `most` rows, split and otherwise untouched."""
    lines = list(islice(io.StringIO(file.content.decode(), newline=None), most))
    return _split(lines, _given_separator(None, lines) or _find_separator(lines))


def _first_lines(content: bytes, count: int) -> list[str]:
    """The opening comments and `count` lines more."""
    lines: list[str] = []
    stream = io.BytesIO(content)
    while count and stream.tell() < 2**21 and (line := stream.readline(2**20)):
        lines += io.StringIO(line.decode(errors="ignore"), newline=None)
        count -= not line.startswith(b"#")
    if lines and re.match(r"\s*(<[?!h]|<table|%PDF|\{\s*\"|\[\s*\{)", "".join(lines[:3]), re.I):
        raise InputError("It holds HTML, XML, JSON or PDF, not a table. Save it as CSV or xlsx.")
    return lines


def _given_separator(given: str | None, lines: list[str]) -> str | None:
    if given is None:
        told = re.match(r'"?sep=([ -~\t])', lines[0], re.IGNORECASE) if lines else None
        return told[1] if told else None
    separator = _SPELLINGS.get(given.casefold(), given)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise InputError(f"Set separator to one character, 'tab' or 'space', not {given!r}.")
    return separator


def _split(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"Its first rows do not form a table: {error}.") from None
    return [[] if row[:1] and row[0].lower().startswith("sep=") else row for row in rows]


def _find_separator(lines: list[str]) -> str:
    """The separator that leaves the most of the rows' text in whole numbers and times."""
    lines = [line for line in lines if line.strip() and not line.startswith("#")]
    some = lines[:: len(lines) // 12 + 1]
    scores: dict[str, int] = {}
    for separator in "\t;|, ":
        # Spaces are everywhere, so they get their turn only against commas.
        taken = any(score for each, score in scores.items() if each != ",")
        if separator == " " and (taken or _has_comma_header(lines)):
            break
        rows = [_split([line], separator)[0] for line in some if separator in line]
        cells = [cell.strip() for row in rows if len(row) > 1 for cell in row[:20]]
        if cells:
            scores[separator] = sum(len(c) for c in cells if kind_of(c) in ("number", "time"))
    best = max(scores, key=scores.__getitem__, default=",")
    # One named column, of numbers with decimal commas or of times.
    named = len(lines) > 1 and best not in lines[0].strip() and kind_of(lines[0]) == "text"
    if named and best in ", " and all(kind_of(line) != "text" for line in lines[1:]):
        return ";"
    return best


def _has_comma_header(lines: list[str]) -> bool:
    commas = Counter(line.count(",") for line in lines).most_common(1)[0][0] if lines else 0
    return commas > 0 and any(
        line.count(",") == commas and not re.search(r"(?<![\w/^-])\d", line) for line in lines[:20]
    )


def _is_aligned(lines: list[str]) -> bool:
    """Whether only runs of spaces part the cells evenly, as where labels hold single spaces."""
    last = [line.strip() for line in lines[len(lines) // 3 :] if line.strip()]
    wide = {len(re.split(" {2,}", line)) for line in last}
    header = any(len(re.split(" {2,}", line.strip())) in wide for line in lines[: -len(last)])
    return (
        header
        and len(wide) == 1
        and 1 not in wide
        and any(re.search(r"[^\W\d] \w", line) for line in last)
    )


def _mend_spaced_headings(grid: list[list[str]], lines: list[str]) -> list[list[str]]:
    """Spaces also stand inside names, as in `Q obs (m3/s)`, and between a date and its time."""
    data = [row for row in grid if {"number", "time"} & {kind_of(cell) for cell in row[:3]}]
    if not data or len(grid) != len(lines):
        return grid
    width = Counter(map(len, data)).most_common(1)[0][0]
    sample = next(row for row in reversed(data) if len(row) == width)
    clocks = [at for at in range(1, width) if clock_of(sample[at])]
    first = next(
        (
            at
            for at, row in enumerate(grid)
            if list(map(kind_of, row[:9])) == list(map(kind_of, sample[:9]))
        ),
        0,
    )
    mended = list(grid)
    for at in range(first):
        line = lines[at].strip().lstrip("#% ")
        choices = [
            re.findall(r"\S+(?: [(\[].*?[)\]])?", line) if '"' not in line else grid[at],
            re.split(r" {2,}|\t", line),
            line.split(),
        ]
        for names in choices:
            if clocks and len(names) == width - 1:
                names.insert(clocks[0], "" if line[:1] in "([" else "time of day")
            elif len(names) == width - 1 and [row[0] for row in grid[first:][:2]] == ["1", "2"]:
                names.insert(0, "row")  # R leaves its row numbers unnamed
            if len(names) == width:
                mended[at] = names
                break
    return mended


def _find_mark(body: list[list[str]], layout: Layout, separator: str) -> str | None:
    """The decimal mark of the first rows, or None if each column must settle its own."""
    columns = [at for at, kind in enumerate(layout.kinds) if kind == "number"]
    cells = [row[at] for at in columns for row in body if at < len(row)]
    text = "\n".join(cells)
    if "," not in text and (separator != ";" or "." not in text):
        return "."
    marks = marks_in(cells)
    if marks:
        return marks.pop() if len(marks) == 1 else None
    hundreds = re.search(r"^\d{3}$", text, re.MULTILINE)
    if separator == ";" and not hundreds and "." not in text:
        return ","
    return None
