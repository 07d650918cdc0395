"""USGS RDB: daily and instantaneous values, for any number of sites and parameters."""

import csv
import io
import re

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.cells import locating
from hydroreport.readers.dates import in_zones, parse_times
from hydroreport.readers.formats.long_table import LabelledValues, long_table
from hydroreport.readers.formats.usgs import usgs_series, with_qualifiers, with_series_labels
from hydroreport.readers.numeric import parse_numbers
from hydroreport.readers.reading import SkippedRows
from hydroreport.readers.sources import File
from hydroreport.readers.tables.delimited import split_lines
from hydroreport.settings import ReadOptions

# A line of names, and under it each column's width and type, unless a user has deleted those.
_HEADER = re.compile(
    rb"^agency_cd\t(?:.*\n(?:\d*[sdn]\t)+\d*[sdn][ \t\r]*(?:\n|\Z)"
    rb"|site_no\tdatetime(?:\ttz_cd)?(?:\t\d+_\d{5}\w*)+\n)",
    re.M | re.I,
)
# The names after a spreadsheet has saved them, with no column added.
_SAVED_AGAIN = re.compile(
    rb"^agency_cd([,;])site_no\1datetime(?:\1tz_cd)?(?:\1\d+_\d{5}\w*)+\1*\n", re.M
)
# Series number, a description at times, parameter code, and for daily values a statistic code.
_SERIES = re.compile(r"(\d+)_(?:.+?_)??(\d{5})(?:_(\d{5}))?")
_LEGEND = re.compile(r"^#\s+(\d+)\s+(\d{5})\s+(?:[\d-]+\s+)*(\S.*?)\s*$", re.MULTILINE)
_INSTANT = "00011"


def as_rdb(file: File) -> bytes | None:
    """The text of an RDB file, as the service wrote it; None for any other file."""
    # A search for plain text is many times quicker, and rules out nearly every file.
    if file.opening.find(b"agency_cd", 0, 2**20) < 0:
        return None
    content = _with_tabs(file.with_line_feeds().content)
    header = _HEADER.search(content, 0, 2**20)
    names = header[0].decode().split() if header else []
    return content if "datetime" in names and "site_no" in names else None


def _with_tabs(content: bytes) -> bytes:
    """An RDB file that was saved with commas or semicolons as it first was; other text as it is."""
    header = _SAVED_AGAIN.search(content, 0, 2**16)
    if not header:
        return content
    lines = []
    for cells in split_lines(content.decode().split("\n"), header[1].decode()):
        if cells and cells[0].startswith("#"):
            lines.append(", ".join(filter(None, cells)))
        else:
            # Its numbers never group thousands, so a comma in one is decimal.
            lines.append("\t".join(cells).rstrip("\t").replace(",", "."))
    return "\n".join(lines).encode()


def read_rdb(content: bytes, options: ReadOptions) -> pd.DataFrame:
    headers = list(_HEADER.finditer(content))
    ends = [header.start() for header in headers[1:]] + [len(content)]
    legend: dict[tuple[str, str], str] = {}
    parts = []
    line, offset, data_rows = 1, 0, 0
    for header, end in zip(headers, ends, strict=True):
        comments = content[content.find(b"#", offset, header.start()) : header.start()]
        legend |= {(n, code): text for n, code, text in _LEGEND.findall(comments.decode())}
        line += content.count(b"\n", offset, header.end())
        offset = header.end()
        block = _block(header[0].decode().split("\n")[0].split(), content[offset:end], line)
        data_rows += len(block)
        for site, rows in block.groupby(block.site_no.fillna(""), sort=False):
            time = _times(rows, options)
            for column in filter(None, map(_SERIES.fullmatch, rows.columns)):
                number, code, statistic = column.groups(_INSTANT)
                description = legend.get((number, code), "")
                series = usgs_series(str(site), number, code, statistic, description)
                parts.append((series, _values(rows, column[0], time, options)))
    rows_read = len(pd.unique(np.concatenate([[], *(part.rows for _, part in parts)])))
    lines = content.removesuffix(b"\n").count(b"\n") + 1
    header_lines = sum(len(header[0].splitlines()) for header in headers)
    skipped = [
        SkippedRows("not data", Message("comment-or-blank-row"), lines - data_rows - header_lines),
        SkippedRows("not data", Message("rdb-header-row"), header_lines - 1),
        SkippedRows("left out", Message("row-without-value"), data_rows - rows_read),
    ]
    return long_table(with_series_labels(parts), "USGS RDB", skipped=skipped)


def _block(names: list[str], body: bytes, first_line: int) -> pd.DataFrame:
    """One header's rows of data, indexed by their line in the file."""
    damaged = InputError(Message("rdb-rows-misfit", row=first_line - 2))
    if len(set(names)) < len(names) or not {"site_no", "datetime"} <= set(names):
        raise damaged
    try:
        block = pd.read_csv(
            io.BytesIO(re.sub(rb"\n#.*", b"\n", b"\n" + body)[1:]),
            sep="\t",
            names=[*names, ""],
            dtype=str,
            quoting=csv.QUOTE_NONE,
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
        )
    except pd.errors.EmptyDataError:
        return pd.DataFrame(columns=names)
    except pd.errors.ParserError:
        raise damaged from None
    if block.pop("").notna().any() or not isinstance(block.index, pd.RangeIndex):
        raise damaged
    block.index += first_line
    # A row whose tabs were lost has everything in its first cell.
    if block[names[0]].str.match(r"USGS +\d", na=False).any():
        raise damaged
    return block.dropna(how="all", subset=names[1:])


def _times(rows: pd.DataFrame, options: ReadOptions) -> pd.DatetimeIndex:
    with locating(rows.index, "datetime"):
        time = parse_times(rows["datetime"], options).times
        return in_zones(time, rows["tz_cd"]) if "tz_cd" in rows else time


def _values(
    rows: pd.DataFrame, column: str, time: pd.DatetimeIndex, options: ReadOptions
) -> LabelledValues:
    cells = rows[column]
    if f"{column}_cd" in rows:
        cells = with_qualifiers(cells, rows[f"{column}_cd"])
    filled = cells.notna().to_numpy()
    with locating(rows.index[filled], column):
        parsed = parse_numbers(cells[filled], options, ".")
    return LabelledValues(time[filled], parsed, {}, rows.index.to_numpy(np.int64)[filled])
