"""Delimited text, as any spreadsheet, logger or locale writes it."""

import csv
import io
import re
from collections import Counter
from itertools import chain, compress, islice

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.garbage import collecting_rarely
from hydroreport.messages import Message
from hydroreport.readers.cells import kind_of
from hydroreport.readers.number_text import marks_in
from hydroreport.readers.reading import reading_of, with_record
from hydroreport.readers.sources import File
from hydroreport.readers.tables import spaced
from hydroreport.readers.tables.conversion import typed_table
from hydroreport.readers.tables.header_rows import SAMPLE_ROWS, TableHead, find_head
from hydroreport.readers.tables.rows import read_rows, without_blank_rows
from hydroreport.settings import ReadOptions

_NAMES = {"\t": "tab", " ": "space"}
_SPELLINGS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_SAMPLE_BYTES = 2**21


@collecting_rarely()
def read_delimited(file: File, options: ReadOptions) -> pd.DataFrame:
    """Read text in UTF-8 as a table."""
    sample_size = SAMPLE_ROWS + (options.header_row or 0)
    lines = _first_lines(file.opening, sample_size)
    separator = _given_separator(options.separator, lines) or _find_separator(lines)
    inferred = {"separator": _NAMES.get(separator, separator)}
    has_spaces = separator == " "
    if has_spaces and spaced.is_aligned(lines):
        file, separator = File(file.name, spaced.with_tabs(file.content)), "\t"
        grid = split_lines(_first_lines(file.opening, sample_size), separator)
    else:
        grid = split_lines(lines, separator)
    if separator == " ":
        grid = spaced.with_whole_names(grid, lines)
    head = find_head(grid, options.header_row)
    if has_spaces and len(grid) == len(lines):
        head = head._replace(units=spaced.units_by_position(head, lines))
    sample = grid[head.first_data_row :]
    if mark := options.decimal or _find_mark(grid, head, separator):
        inferred["decimal"] = mark
    if mark == "," and any(re.search(r"\d\.\d{3},\d", cell) for row in sample for cell in row):
        # The file shows that its points group thousands, so 1.234 is settled too.
        options = options.replace(decimal=mark)
    raw = read_rows(file, separator, mark, head, sample)
    row_count = head.first_data_row + len(raw)
    raw = without_blank_rows(raw, file, separator)
    table = typed_table(raw, head, row_count, options, mark)
    if has_spaces:
        spaced.check_full_rows(raw.loc[reading_of(table).rows], head, file, separator)
    return with_record(
        table, format="delimited text", inferred={**inferred, **reading_of(table).inferred}
    )


def delimited_grid(file: File, most: int) -> list[list[str]]:
    """Up to `most` rows, split and otherwise untouched."""
    lines = list(islice(io.StringIO(file.content.decode()), most))
    return split_lines(lines, _given_separator(None, lines) or _find_separator(lines))


def _first_lines(content: bytes, count: int) -> list[str]:
    """The opening comments and `count` lines more."""
    lines: list[str] = []
    stream = io.BytesIO(content)
    while count and stream.tell() < _SAMPLE_BYTES and (line := stream.readline(_SAMPLE_BYTES)):
        lines.append(line.decode(errors="ignore").replace("\r\n", "\n"))
        if not line.startswith(b"#"):
            count -= 1
    if re.match(r"\s*(<[?!h]|<table|<svg|\{\s*\"|\[\s*\{)", "".join(lines[:3]), re.IGNORECASE):
        raise InputError(Message("markup-file"))
    return lines


def _given_separator(given: str | None, lines: list[str]) -> str | None:
    """The user's separator, or the one in Excel's first line `sep=;`."""
    if given is None:
        stated = re.match(r'"?sep=([ !#-~\t])', lines[0], re.IGNORECASE) if lines else None
        return stated[1] if stated else None
    separator = _SPELLINGS.get(given.casefold(), given)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise InputError(Message("unusable-separator", given=given))
    return separator


def split_lines(lines: list[str], separator: str) -> list[list[str]]:
    """The cells of each line."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(Message("rows-form-no-table", cause=str(error))) from None
    return [[] if row and row[0].lower().startswith("sep=") else row for row in rows]


def _find_separator(lines: list[str]) -> str:
    """The separator that leaves the most of the rows' text in whole numbers and times."""
    lines = [line for line in lines if line.strip() and not line.startswith("#")]
    some = lines[:: len(lines) // 12 + 1]
    scores: dict[str, int] = {}
    for separator in "\t;|, ":
        # Spaces are everywhere, so they get their turn only against commas.
        taken = any(score for other, score in scores.items() if other != ",")
        if separator == " " and (taken or _has_comma_header(lines)):
            break
        rows = [split_lines([line], separator)[0] for line in some if separator in line]
        cells = [cell.strip() for row in rows if len(row) > 1 for cell in row[:20]]
        if cells:
            scores[separator] = sum(len(c) for c in cells if kind_of(c) in ("number", "time"))
    best = max(scores, key=scores.__getitem__, default=",")
    if best == "\t" and spaced.mixes_tabs_and_spaces(lines):
        return " "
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


def _find_mark(grid: list[list[str]], head: TableHead, separator: str) -> str | None:
    """The decimal mark of the first rows, or None if each column must settle its own."""
    sample = grid[head.first_data_row :]
    are_numbers = [kind == "number" for kind in head.kinds]
    cells = list(chain.from_iterable(compress(row, are_numbers) for row in sample))
    text = "\n".join(cells)
    if "," not in text and (separator != ";" or "." not in text):
        return "."
    # Details such as `# Latitude: 48.1234` show the mark too.
    comments = [row[0] for row in grid[: head.first_data_row] if row and row[0].startswith("#")]
    details = [line.rpartition(":")[2] for line in comments if "version" not in line.casefold()]
    marks = marks_in(cells) or marks_in(details)
    if marks:
        return marks.pop() if len(marks) == 1 else None
    hundreds = re.search(r"^\d{3}$", text, re.MULTILINE)
    if separator == ";" and not hundreds and "." not in text:
        return ","
    return None
