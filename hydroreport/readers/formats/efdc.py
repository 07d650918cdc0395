"""EFDC Explorer's time series: observation files (.dat, .wq) and exported series."""

import re
from pathlib import PurePath

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.readers.cells import kind_of
from hydroreport.readers.dates import base_date, days_since, parse_times
from hydroreport.readers.formats.long_table import Series, long_table
from hydroreport.readers.headers import looks_like_unit, split_unit
from hydroreport.readers.numeric import UnclearCell, parse_numbers
from hydroreport.readers.sources import File
from hydroreport.settings import ReadOptions

# `10993 USGS_Speedy, Salinity, PPT`: the number of rows that follow, and their label.
_COUNT = re.compile(r"\s*(\d+)(?:[ \t]+(.*?))?\s*")
_SETTING = re.compile(r"(BaseDate|Column2)\s*=(.*)")
_ROW = re.compile(r"\s*(\S.*?)(?:,? +|\s*\t\s*)(\S+)\s*")


def is_efdc(file: File) -> bool:
    head = file.content[:8192].decode(errors="ignore")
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
    if not (found := _COUNT.fullmatch(line)) or len(found[1]) > 9:
        return None
    label = found[2] or ""
    # In a row of data, the label's place holds a value, or the rest of a date and a value.
    if label and (kind_of(label) != "text" or kind_of(line.rsplit(None, 1)[0]) == "time"):
        return None
    return int(found[1]), label


def read_efdc(file: File, options: ReadOptions) -> pd.DataFrame:
    lines = file.content.decode().split("\n")
    exported = file.content.lstrip()[:1] in (b"$", b"*")
    settings: dict[str, str] = {}
    series, notes = [], []
    at = 0
    while at < len(lines):
        line, at = lines[at].strip(), at + 1
        if line[:1] in "$*":
            settings |= {name: value.strip() for name, value in _SETTING.findall(line)}
            continue
        if (count := _count_line(line)) is None:
            raise InputError(f"Row {at} should give the number of rows in a series: {line[:60]!r}.")
        end = _end_of_series(lines, at, count[0])
        rows = np.array([row for row in range(at, end) if lines[row].strip(" \t\r.…")], np.int64)
        if len(rows) != count[0]:
            notes.append(f"Row {at} announces {count[0]:,} values, but {len(rows):,} follow.")
        labels = _labels(count[1], settings.get("Column2", ""))
        base = settings.get("BaseDate", "")
        series.append(_series(lines, rows, labels, base, options))
        at = end
    return long_table(series, f"EFDC Explorer {'export' if exported else 'series'}", notes)


def _end_of_series(lines: list[str], start: int, count: int) -> int:
    """The count is not trusted: people edit these files and leave it as it was."""
    for at in range(start, len(lines)):
        line = lines[at].lstrip()
        if line[:1] in ("$", "*"):
            return at
        # Past the count, or with a label of several words, a whole number starts a series.
        if (found := _count_line(line)) and (at - start >= count or "," in found[1]):
            return at
    return len(lines)


def _labels(label: str, column: str) -> dict[str, str | pd.Series]:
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


def _series(
    lines: list[str],
    rows: np.ndarray,
    labels: dict[str, str | pd.Series],
    base: str,
    options: ReadOptions,
) -> Series:
    cells = [lines[row].rsplit(None, 1) for row in rows]
    # A row may end after its time, with no value.
    cells = [[" ".join(c), ""] if len(c) < 2 or ":" in c[1] else c for c in cells]
    stamps = pd.Series([stamp.strip(" \t,") for stamp, _ in cells], dtype=object)
    column = "time"
    try:
        if len(stamps) and kind_of(stamps[0]) == "number":
            if not (base or options.base_date):
                raise InputError(
                    "Its times are Julian days, and the file does not say from when. "
                    "Set base_date (--base-date) to the model's base date, which is day 0."
                )
            days = parse_numbers(stamps, ReadOptions(decimal=options.decimal or ".")).values
            time = days_since(_base(base, options), days)
        else:
            time = parse_times(stamps, options).times
        column = "value"
        values = pd.Series([value for _, value in cells], dtype=object)
        return Series(time, parse_numbers(values, options, "."), labels, rows=rows + 1)
    except UnclearCell as unclear:
        raise unclear.located(rows[unclear.position] + 1, column) from None


def _base(stated: str, options: ReadOptions) -> pd.Timestamp:
    """The file's own base date wins: the option is shared with files that state none."""
    if stated:
        try:
            return base_date(stated, options.date_order)
        except InputError:
            if not options.base_date:
                raise InputError(
                    f"Its BaseDate, {stated!r}, is unclear. Set date_order or base_date."
                ) from None
    return base_date(options.base_date or "", options.date_order)
