"""Exports of ANA's HidroWeb: one row a month, one column a day."""

import re

import numpy as np
import pandas as pd

from hydroreport.formatting import counted
from hydroreport.readers.dates import times
from hydroreport.readers.formats.long_table import Series, long_table
from hydroreport.readers.headers import key
from hydroreport.readers.numeric import Parsed, numbers
from hydroreport.readers.reading import reading_of, recorded
from hydroreport.settings import ReadOptions

_KINDS = {
    "vazao": ("Discharge", "m³/s", "daily mean"),
    "cota": ("Stage", "cm", "daily mean"),
    "chuva": ("Rainfall", "mm", "daily sum"),
}
_DAYS = np.arange(31)


def hidroweb_kind(table: pd.DataFrame) -> str | None:
    keys = set(map(key, table.columns))
    for kind in _KINDS:
        if {"estacaocodigo", "nivelconsistencia", "data"} | {
            f"{kind}{d + 1:02}" for d in _DAYS
        } <= keys:
            return kind
    return None


def _code(cell: object) -> str:
    """A station's code, which a spreadsheet may have dressed as 37.340.000 or 3,734E+07."""
    text = str(cell)
    if re.fullmatch(r"\d[.,]\d+[eE]\+?\d+", text):
        return f"{float(text.replace(',', '.')):.0f}"
    return re.sub(r"[.,]0$|[., ]", "", text)


def from_hidroweb(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    # The format settles what the cells may not: every date is the first of a month.
    usual = ReadOptions(date_order="dmy", decimal=",")
    recorded(table, options=usual.replace(**reading_of(table).options.given()))
    column = {key(name): name for name in table.columns}
    name, unit, statistic = _KINDS[kind]
    stations = table[column["estacaocodigo"]].map(_code, na_action="ignore")
    months = pd.DataFrame(
        {
            "station": stations,
            "time": times(table, column["data"]),
            "level": numbers(table, column["nivelconsistencia"]).values,
            "reading": False,
        }
    ).dropna(subset=["time"])
    if kind == "cota" and "mediadiaria" in column:
        months["reading"] = pd.Series(numbers(table, column["mediadiaria"]).values == 0)
    notes = []
    # Stages come as the day's mean and as the readings it was made from.
    if months.reading.any() and not months.reading.all():
        notes.append(
            f"Skipped {counted(months.reading.sum(), 'row')} of single readings, "
            "since the file has daily means."
        )
        months = months[~months.reading]
    statistic = "instant" if months.reading.any() else statistic
    clock = months.time - months.time.dt.normalize() if months.reading.any() else pd.Timedelta(0)
    months["first"] = months.time.dt.to_period("M").dt.start_time
    months["time"] = months["first"] + clock
    best = months.sort_values("level", na_position="first", kind="stable")
    best = best.drop_duplicates(["station", "time"], keep="last").sort_values(["station", "time"])
    if dropped := len(months) - len(best):
        notes.append(f"Skipped {counted(dropped, 'raw row')} of months that have a checked row.")

    days = [numbers(table, column[f"{kind}{day + 1:02}"]) for day in _DAYS]
    at = best.index.to_numpy()
    row, day = np.nonzero(best.time.dt.days_in_month.to_numpy()[:, None] > _DAYS)
    time = pd.DatetimeIndex(best.time.to_numpy()[row] + day.astype("m8[D]"))
    order = np.lexsort((time, pd.factorize(best.station)[0][row]))
    row, day, time = at[row[order]], day[order], time[order]
    values = np.column_stack([each.values for each in days])[row, day]
    plain = np.full(len(table), None)
    why = np.column_stack([plain if d.why is None else d.why.astype(object) for d in days])
    why = pd.Series(why[row, day])
    blanked = {reason: np.flatnonzero(why == reason) for reason in why.dropna().unique()}
    station = stations.iloc[row]
    labels = {"station": station, "parameter": name, "unit": unit, "statistic": statistic}
    rows = np.asarray(reading_of(table).rows)[row]
    return long_table([Series(time, Parsed(values, blanked), labels, rows=rows)], "HidroWeb", notes)
