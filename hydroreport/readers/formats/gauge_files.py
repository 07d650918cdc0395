"""Gauge files that are plain tables, but whose columns do not say what their publishers do.

Each keeps its columns, and gains `station`, `parameter` and `unit`.
"""

import re

import numpy as np
import pandas as pd

from hydroreport.messages import Message
from hydroreport.readers.headers import columns_by_key, key
from hydroreport.readers.numeric import numbers
from hydroreport.readers.reading import reading_of, with_record
from hydroreport.readers.sources import File
from hydroreport.vocabulary import topic

_GRDC_NUMBER = re.compile(rb"(?m)^# *GRDC-No\.: *(\d+)")
_GRDC_NOT_RECOMMENDED = re.compile(rb"(?m)^(\d{4}-\d\d-\d\d);.*;.*;.*; *99(?:\.0*)?[ \r]*$")
_CAMELS_COLUMNS = ["date", *(f"column {number}" for number in range(1, 7))]
_DISCHARGE = "Discharge"


def with_published_facts(table: pd.DataFrame, file: File | None = None) -> pd.DataFrame:
    """The table with what its publisher states about it. Any other table is left as it is."""
    names = list(map(key, table))
    if {"id", "param", "date", "sym"} <= set(names) and "station" not in names:
        return _environment_canada(table, columns_by_key(table))
    if list(table) == _CAMELS_COLUMNS:
        return _camels(table)
    number = _GRDC_NUMBER.search(file.opening, 0, 2000) if file else None
    if file and number and names[:2] == ["yyyymmdd", "hhmm"]:
        return _grdc(table, number[1].decode(), file.content)
    return table


def _environment_canada(table: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    station, code = columns["id"], columns["param"]
    value = table.columns[table.columns.get_loc(columns["sym"]) - 1]
    codes = table[code].astype(str).str.removesuffix(".0")
    known = pd.DataFrame(topic("model_output")["environment_canada"]).T
    if not codes.isin(known.index).all():
        return table
    # A title may give the unit of flows alone, and a user may have converted the values.
    own_unit = reading_of(table).units.get(value) if re.search(r"[(\[]", value) else None
    unit = own_unit or codes.map(known.unit)
    table = table.assign(station=table[station], parameter=codes.map(known.parameter), unit=unit)
    joined = {**reading_of(table).joined, station: "station", code: "parameter"}
    return with_record(table, units={}, joined=joined, format="Environment Canada")


def _camels(table: pd.DataFrame) -> pd.DataFrame:
    """A USGS site number, a date, a flow and a USGS quality code are CAMELS-US's streamflow."""
    sites = table["column 1"].astype(str).str.removesuffix(".0")
    has_quality_codes = table["column 6"].astype(str).str.fullmatch(r"[APM](:\S+)?").all()
    if not (sites.str.fullmatch(r"\d{8}").all() and has_quality_codes):
        return table
    table = table.assign(station=sites, parameter=_DISCHARGE, unit="ft³/s")
    joined = {**reading_of(table).joined, "column 1": "station"}
    return with_record(table, joined=joined, format="CAMELS")


def _grdc(table: pd.DataFrame, station: str, text: bytes) -> pd.DataFrame:
    is_monthly = b"MEAN MONTHLY" in text[:4000]
    if {"Original", "Calculated"} <= set(table):
        # A calculated day is a correction. A calculated month only comes from the days.
        best, other = ("Original", "Calculated") if is_monthly else ("Calculated", "Original")
        values = pd.Series(numbers(table, best).values)
        table["value"] = values.fillna(pd.Series(numbers(table, other).values))
        parts = dict.fromkeys(("Original", "Calculated"), "value")
        with_record(table, joined={**reading_of(table).joined, **parts})
        if not is_monthly:
            _blank_not_recommended(table, text)
    statistic = "monthly mean" if is_monthly else "daily mean"
    table = table.assign(station=station, parameter=_DISCHARGE, unit="m³/s", statistic=statistic)
    return with_record(table, format="GRDC")


def _blank_not_recommended(table: pd.DataFrame, text: bytes) -> None:
    # In the table, the flag 99 may have been taken as a code for a missing value.
    days = pd.to_datetime([day.decode() for day in _GRDC_NOT_RECOMMENDED.findall(text)])
    rows = np.flatnonzero(table.iloc[:, 0].isin(days))
    if len(rows):
        table.loc[rows, "value"] = np.nan
        blanked = {**reading_of(table).blanked, "value": {Message("grdc-not-recommended"): rows}}
        with_record(table, blanked=blanked)
