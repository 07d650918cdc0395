"""EFDC Explorer's time series: observation files (.dat, .wq) and exported series."""

import re
from pathlib import PurePath

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.garbage import collecting_rarely
from hydroreport.messages import Message
from hydroreport.readers.cells import kind_of, locating
from hydroreport.readers.dates import base_date, days_since, parse_times
from hydroreport.readers.formats.long_table import LabelledValues, Labels, long_table
from hydroreport.readers.headers import looks_like_unit, split_unit
from hydroreport.readers.numeric import parse_numbers
from hydroreport.readers.reading import SkippedRows
from hydroreport.readers.sources import File
from hydroreport.settings import ReadOptions

# `10993 USGS_Speedy, Salinity, PPT`: the number of rows that follow, and their label.
_COUNT = re.compile(r"\s*(\d+)(?:[ \t]+(.*?))?\s*")
_SETTING = re.compile(r"(BaseDate|Column2)\s*=(.*)")
_ROW = re.compile(r"\s*(\S.*?)(?:,? +|\s*\t\s*)(\S+)\s*")


def is_efdc(file: File) -> bool:
    head = file.opening[:8192].decode(errors="ignore")
    lines = [line for line in head.splitlines() if line.strip()]
    if len(lines) < 2:
        return False
    if lines[0].lstrip()[0] in "$*" and "NumberOfSeries" in head:
        return True
    count, row = _count_line(lines[0]), _ROW.fullmatch(lines[1])
    if not (count and row and kind_of(row[2]) in ("number", "blank")):
        return False
    named = PurePath(file.name).suffix.lower() in (".dat", ".wq")
    # A title such as `2019 survey` over two bare columns of numbers is no series.
    likely = named or "," in count[1] or count[0] == file.content.strip().count(b"\n")
    stamp = kind_of(row[1])
    return (stamp == "time" and (bool(count[1]) or likely)) or (stamp == "number" and likely)


def _count_line(line: str) -> tuple[int, str] | None:
    if not (match := _COUNT.fullmatch(line)) or len(match[1]) > 9:
        return None
    label = match[2] or ""
    # In a row of data, the label's place holds a value, or the rest of a date and a value.
    if label and (kind_of(label) != "text" or kind_of(line.rsplit(None, 1)[0]) == "time"):
        return None
    return int(match[1]), label


@collecting_rarely()
def read_efdc(file: File, options: ReadOptions) -> pd.DataFrame:
    lines = file.content.decode().removesuffix("\n").split("\n")
    settings: dict[str, str] = {}
    parts, messages = [], []
    start = 0
    while start < len(lines):
        line, start = lines[start].strip(), start + 1
        if line[:1] in "$*":
            settings |= {name: value.strip() for name, value in _SETTING.findall(line)}
            continue
        if (heading := _count_line(line)) is None:
            raise InputError(Message("efdc-count-expected", row=start, text=line[:60]))
        count, label = heading
        end = _end_of_series(lines, start, count)
        rows = [row for row in range(start, end) if lines[row].strip(" \t\r.…")]
        if len(rows) != count:
            messages.append(Message("efdc-count-wrong", row=start, stated=count, count=len(rows)))
        labels = _labels(label, settings.get("Column2", ""))
        parts.append(_values(lines, rows, labels, settings.get("BaseDate", ""), options))
        start = end
    other_lines = len(lines) - len(parts) - sum(len(part.time) for part in parts)
    skipped = [
        SkippedRows("not data", Message("comment-or-blank-row"), other_lines),
        SkippedRows("not data", Message("efdc-heading"), len(parts)),
    ]
    kind = "export" if file.content.lstrip()[:1] in (b"$", b"*") else "series"
    return long_table(parts, f"EFDC Explorer {kind}", messages, skipped)


def _end_of_series(lines: list[str], start: int, count: int) -> int:
    """The count is not trusted: people edit these files and leave it as it was."""
    for row in range(start, len(lines)):
        line = lines[row].lstrip()
        if line[:1] in ("$", "*"):
            return row
        # Past the count, or with a label of several words, a whole number starts a series.
        if (row - start >= count or "," in line) and _count_line(line):
            return row
    return len(lines)


def _labels(label: str, column: str) -> Labels:
    """Station, parameter and unit, from `USGS_Speedy, Salinity, PPT` and `Salinity (ppt)`."""
    parts = [part.strip() for part in re.split(r"[,\t]", label) if part.strip()]
    unit = ""
    if len(parts) > 1 and (len(parts) == 3 or looks_like_unit(parts[-1])):
        unit = parts.pop()
    parameter, own_unit = split_unit(parts.pop() if len(parts) > 1 else "")
    exported, exported_unit = split_unit(column)
    return {
        "station": ", ".join(parts),
        "parameter": parameter or exported,
        "unit": unit or own_unit or exported_unit,
    }


def _values(
    lines: list[str], rows: list[int], labels: Labels, base: str, options: ReadOptions
) -> LabelledValues:
    stamp_texts, value_texts = [], []
    for row in rows:
        cells = lines[row].rsplit(None, 1)
        if len(cells) < 2 or ":" in cells[1]:  # a row may end after its time, with no value
            cells = [" ".join(cells), ""]
        stamp_texts.append(cells[0].strip(" \t,"))
        value_texts.append(cells[1])
    stamps = pd.Series(stamp_texts, dtype=object)
    file_rows = np.array(rows, np.int64) + 1
    with locating(file_rows, "time"):
        if len(stamps) and kind_of(stamps[0]) == "number":
            if not (base or options.base_date):
                raise InputError(Message("efdc-julian-days"))
            days = parse_numbers(stamps, ReadOptions(decimal=options.decimal or ".")).values
            time = days_since(_base(base, options), days)
        else:
            time = parse_times(stamps, options).times
    with locating(file_rows, "value"):
        parsed = parse_numbers(pd.Series(value_texts, dtype=object), options, ".")
    return LabelledValues(time, parsed, labels, file_rows)


def _base(stated: str, options: ReadOptions) -> pd.Timestamp:
    """The file's own base date wins: the option is shared with files that state none."""
    if stated:
        try:
            return base_date(stated, options.date_order)
        except InputError:
            if not options.base_date:
                raise InputError(Message("efdc-base-date-unclear", text=stated)) from None
    return base_date(options.base_date or "", options.date_order)
