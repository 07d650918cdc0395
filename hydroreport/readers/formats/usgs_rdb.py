"""USGS RDB: daily and instantaneous values, for any number of sites and parameters."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.formatting import counted
from hydroreport.readers.dates import in_zones, parse_times
from hydroreport.readers.formats.long_table import Series, long_table
from hydroreport.readers.numeric import UnclearCell, parse_numbers
from hydroreport.settings import ReadOptions

# A line of names, and under it each column's width and type.
_HEADER = re.compile(rb"^agency_cd\t.*\n(?:\d*[sdn]\t)+\d*[sdn][ \t\r]*(?:\n|\Z)", re.M | re.I)
# Series number, a description at times, parameter code, and for daily values a statistic code.
_SERIES = re.compile(r"(\d+)_(?:.+?_)??(\d{5})(?:_(\d{5}))?")
_LEGEND = re.compile(r"^#\s+(\d+)\s+(\d{5})\s+(?:[\d-]+\s+)*(\S.*?)\s*$", re.MULTILINE)
_STATISTICS = {"00001": "max", "00002": "min", "00003": "mean", "00006": "sum"}
# For files whose comments were cut off, and where the description starts with too little.
_PARAMETERS = {
    "00010": ("Water temperature", "°C"),
    "00011": ("Water temperature", "°F"),
    "00020": ("Air temperature", "°C"),
    "00045": ("Precipitation", "in"),
    "00060": ("Discharge", "ft³/s"),
    "00065": ("Gage height", "ft"),
    "00095": ("Specific conductance", "µS/cm"),
    "00300": ("Dissolved oxygen", "mg/L"),
    "00301": ("Dissolved oxygen saturation", "%"),
    "00400": ("pH", "pH units"),
    "00480": ("Salinity", "ppt"),
    "63680": ("Turbidity", "FNU"),
    "72137": ("Tidally filtered discharge", "ft³/s"),
}
_UNIT = re.compile(
    r"(?:cubic )?(?:feet|meters)(?: per second)?|(?:milli|micro)grams per liter(?: as \w+)?"
    r"|degrees (?:Celsius|Fahrenheit)|parts per thousand|practical salinity units|percent|inches"
    r"|miles per hour|(?:short )?tons per day|acre.feet|millibars|NTU|FNU|degrees"
)
_BASES = {"as nitrogen": "as N", "as phosphorus": "as P"}


@dataclass(frozen=True)
class _Meaning:
    site: str
    number: str
    code: str
    statistic: str
    name: str
    unit: str


def is_rdb(content: bytes) -> bool:
    header = _HEADER.search(content, 0, 2**20) if b"agency_cd\t" in content[: 2**20] else None
    names = header[0].decode().split() if header else []
    return "datetime" in names and "site_no" in names


def read_rdb(content: bytes, options: ReadOptions) -> pd.DataFrame:
    headers = list(_HEADER.finditer(content))
    ends = [header.start() for header in headers[1:]] + [len(content)]
    legend: dict[tuple[str, str], str] = {}
    found: list[tuple[_Meaning, Series]] = []
    line, done, empty = 1, 0, 0
    for header, end in zip(headers, ends, strict=True):
        comments = content[content.find(b"#", done, header.start()) : header.start()]
        legend |= {(n, code): text for n, code, text in _LEGEND.findall(comments.decode())}
        line += content.count(b"\n", done, header.end())
        done = header.end()
        block = _block(header[0].decode().splitlines()[0].split(), content[done:end], line)
        for site, rows in block.groupby("site_no", sort=False):
            time = _times(rows, options)
            for column in filter(_SERIES.fullmatch, rows.columns):
                meaning = _meaning(str(site), column, legend)
                series = _series(rows, column, time, options)
                empty += len(rows) - len(series.time)
                found.append((meaning, series))
    notes = [f"Skipped {counted(empty, 'empty cell')}."] if empty else []
    names = _names([meaning for meaning, series in found if len(series.time)])
    labelled = [
        replace(series, labels=_labels(meaning, names[meaning]))
        for meaning, series in found
        if len(series.time)
    ]
    return long_table(labelled, "USGS RDB", notes)


def _block(names: list[str], body: bytes, first_line: int) -> pd.DataFrame:
    """One header's rows, indexed by their line in the file."""
    if len(set(names)) < len(names) or not {"site_no", "datetime"} <= set(names):
        raise InputError(f"The header in row {first_line - 2} is damaged. Download it again.")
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
        block = None
    if block is None or block.pop("").notna().any() or not isinstance(block.index, pd.RangeIndex):
        raise InputError(f"A row below row {first_line - 2} has more cells than that header.")
    block.index += first_line
    return block


def _times(rows: pd.DataFrame, options: ReadOptions) -> pd.DatetimeIndex:
    try:
        time = parse_times(rows["datetime"], options).times
        return in_zones(time, rows["tz_cd"]) if "tz_cd" in rows else time
    except UnclearCell as unclear:
        raise unclear.located(rows.index[unclear.position], "datetime") from None


def _series(
    rows: pd.DataFrame, column: str, time: pd.DatetimeIndex, options: ReadOptions
) -> Series:
    cells = rows[column]
    if (qualifiers := rows.get(f"{column}_cd")) is not None:
        for sign in "<>":
            cells = cells.mask(qualifiers.str.contains(sign, na=False), sign + cells)
        # Some services leave the value empty and give the reason as its qualifier.
        cells = cells.fillna(qualifiers[qualifiers.str.contains("[A-Z][a-z]{2}", na=False)])
    given = cells.notna().to_numpy()
    try:
        parsed = parse_numbers(cells[given], options, ".")
    except UnclearCell as unclear:
        raise unclear.located(rows.index[given][unclear.position], column) from None
    return Series(time[given], parsed, rows=rows.index.to_numpy(np.int64)[given])


def _meaning(site: str, column: str, legend: dict[tuple[str, str], str]) -> _Meaning:
    parts = _SERIES.fullmatch(column)
    number, code, how = parts.groups("") if parts else ("", "", "")
    text = legend.get((number, code), "")
    # Qualifiers follow the name; the last unit named is the value's.
    units = _UNIT.findall(re.split(r" at \d| \[", text.partition(",")[2])[0])
    unit = units[-1] if units else ""
    for words, symbol in _BASES.items():
        unit = unit.replace(words, symbol)
    name, unit = _PARAMETERS.get(code, (text.partition(",")[0] or f"Parameter {code}", unit))
    if how and how not in _STATISTICS:
        stated = re.search(r"\(([^()]*)\)$", text)
        name = f"{name}, daily {stated[1].lower() if stated else 'statistic ' + how}"
    statistic = f"daily {_STATISTICS[how]}" if how in _STATISTICS else "" if how else "instant"
    return _Meaning(site.strip(), number, code, statistic, name, unit)


def _names(meanings: list[_Meaning]) -> dict[_Meaning, str]:
    """Short names, made longer only where two series would otherwise share one."""
    statistics, codes, numbers = defaultdict(set), defaultdict(set), defaultdict(set)
    for each in meanings:
        statistics[each.name].add(each.statistic)
        codes[each.name].add(each.code)
        numbers[each.site, each.code, each.name, each.statistic].add(each.number)
    names = {}
    for each in meanings:
        parts = [each.name + (f" {each.code}" if len(codes[each.name]) > 1 else "")]
        plain = "instant" if "instant" in statistics[each.name] else "daily mean"
        if len(statistics[each.name]) > 1 and each.statistic != plain:
            parts.append(each.statistic)
        if len(numbers[each.site, each.code, each.name, each.statistic]) > 1:
            parts.append(f"series {each.number}")
        names[each] = ", ".join(parts)
    return names


def _labels(meaning: _Meaning, name: str) -> dict[str, str | pd.Series]:
    return {
        "station": meaning.site,
        "parameter": name,
        "unit": meaning.unit,
        "statistic": meaning.statistic,
    }
