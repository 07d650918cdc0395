"""Times that a file spreads over several columns: date and time of day, or year, month and day."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.formatting import counted
from hydroreport.messages import Message
from hydroreport.readers.cells import MONTHS, clock_of, hours_from_utc, kind_of, tidy
from hydroreport.readers.dates import at_clock, in_zones
from hydroreport.readers.headers import key, role, split_unit
from hydroreport.readers.numeric import UnclearCell
from hydroreport.readers.tables.draft import Draft

CALENDAR = (
    ("year", "yr", "yyyy", "ano"),
    ("month", "mon", "mo", "mm", "mes"),
    ("day", "dy", "dd", "dia"),
    ("hour", "hr", "hh", "hora"),
    ("minute", "min", "minuto"),
)
# Beside a year and no month, a day is the day of the year, as in SWAT's output.
_DAY_OF_YEAR = ("day", "dia", "jday", "julianday", "dayofyear", "doy")
_CLOCK_NAMES = ("time", "hour", "hora", "horario", "hr", "hhmm", "timeofday")


def join_times(draft: Draft) -> None:
    _join_clocks(draft)
    _join_calendar(draft)
    _take_zones(draft)


def is_clock(cells: pd.Series) -> bool:
    first = cells.dropna().head(20) if cells.dtype.kind == "O" else ()
    return 2 * sum(clock_of(str(cell)) is not None for cell in first) > len(first)


def _clock_text(cell: object) -> str:
    # A spreadsheet holds 24:00 as one whole day, which is also its first date.
    if cell in ("1 day, 0:00:00", "1900-01-01", "1904-01-02"):
        return "24:00"
    return "" if kind_of(cell) == "blank" else tidy(str(cell))


def _clocks(name: str, cells: pd.Series) -> tuple[NDArray[np.intp], NDArray[np.object_]] | None:
    """The codes and distinct texts of a column of times of day; None for any other column."""
    named = key(split_unit(name)[0]) in _CLOCK_NAMES or key(name).endswith("starttime")
    if re.search("travel|duration|duracao|elapsed|sunrise|sunset", key(name)):
        return None
    if not (is_clock(cells) or (named and cells.notna().any())) or cells.dtype.kind in "bM":
        return None
    codes, distinct = pd.factorize(cells)
    if is_clock(cells):
        return codes, np.array([*map(_clock_text, distinct), ""], object)
    values = pd.to_numeric(np.asarray(distinct), errors="coerce").astype(np.float64)
    whole = (values % 1 == 0).all()
    if not (values >= 0).all():
        return None
    if whole and values.max() <= 24 and key(name) != "time":
        seconds = values * 3600
    elif whole and 100 <= values.max() <= 2400 and (values % 100 < 60).all():
        seconds = values // 100 * 3600 + values % 100 * 60
    elif not whole and values.max() <= 1:
        seconds = np.round(values * 86_400)
    else:
        return None
    texts = [f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds.astype(int)]
    return codes, np.array([*texts, ""], object)


def _join_clocks(draft: Draft) -> None:
    """Join each column of dates with the column of times of day beside it."""
    names = list(draft.columns)
    dated = [n for n in names if draft.columns[n].dtype.kind == "M" or n in draft.unsettled]
    twins = {
        name: [other for other in names if key(other).startswith(key(name).replace("date", "time"))]
        for name in dated
    }
    for name in sorted(dated, key=lambda name: not set(twins[name]) - {name}):
        at = names.index(name)
        others = twins[name] + names[at + 1 : at + 2] + (names if len(dated) == 1 else [])
        for other in others:
            free = other in draft.columns and other not in dated
            if free and (clocks := _clocks(other, draft.columns[other])):
                if _join(draft, name, *clocks):
                    del draft.columns[other]
                    draft.joined[other] = name
                    draft.notes.append(f"The time of day in {other!r} was joined to {name!r}.")
                break


def _join(draft: Draft, name: str, codes: NDArray[np.intp], clocks: NDArray[np.object_]) -> bool:
    days = draft.columns[name]
    if name in draft.unsettled:
        draft.columns[name] = (days.astype("string") + " " + clocks[codes]).str.strip()
        return True
    if days.dt.tz is not None or (days.dt.normalize() < days).any():
        return False
    try:
        stamps = at_clock(days.to_numpy(), clocks, codes)
    except UnclearCell as unclear:
        raise unclear.located(draft.rows[unclear.position], name) from None
    draft.columns[name] = pd.Series(stamps)
    draft.blank(name, {Message("cell-not-clock"): np.flatnonzero(stamps.isna() & days.notna())})
    if untimed := int(((clocks == "")[codes] & days.notna()).sum()):
        draft.notes.append(f"Midnight stands for the missing time in {counted(untimed, 'row')}.")
    return True


def _join_calendar(draft: Draft) -> None:
    """Add a column of dates to a table that has only their parts."""
    if any(c.dtype.kind == "M" or role(name) == "time" for name, c in draft.columns.items()):
        return
    if not any(key(name) in CALENDAR[0] for name in draft.columns):
        return
    figures = {name: c for name, c in draft.columns.items() if c.dtype.kind in "if"}
    for name, cells in draft.columns.items():
        if key(name) in CALENDAR[1] and name not in figures:
            figures[name] = cells.map({c: MONTHS.get(key(c), np.nan) for c in cells.unique()})
    numeric = {key(name): name for name, cells in figures.items() if cells.notna().any()}
    parts = {}
    for spellings in CALENDAR:
        if (found := next((numeric[s] for s in spellings if s in numeric), None)) is None:
            break
        parts[spellings[0]] = found
    if list(parts) == ["year"] and (days := [numeric[s] for s in _DAY_OF_YEAR if s in numeric]):
        parts["doy"] = days[0]
    if len(parts) < 2:
        return
    given = {part: figures[name] for part, name in parts.items()}
    values = pd.DataFrame({"month": 1, "day": 1, "doy": 1} | given)
    if values.year.between(1000, 3000).all() and (values.abs().max() < 3000).all():
        later = pd.to_timedelta(values.pop("doy") - 1, "D")
        dates = (pd.to_datetime(values, errors="coerce") + later).dt.as_unit("us")
        draft.columns = {"date": dates} | draft.columns
        draft.blank("date", {Message("cell-not-date"): np.flatnonzero(dates.isna())})
        draft.notes.append(f"Column 'date' was made from {', '.join(parts.values())}.")


def _take_zones(draft: Draft) -> None:
    """Apply a zone that a header names, as `time (UTC)` does, or that has a column."""
    zoned = [name for name in draft.columns if key(name) in ("tz", "tzcd", "timezone")]
    for name, cells in draft.columns.items() if zoned else ():
        if cells.dtype.kind == "M" and cells.dt.tz is None:
            # A column that cannot be understood stays what it is: a label.
            with suppress(UnclearCell):
                zones = draft.columns[zoned[0]]
                draft.columns[name] = pd.Series(in_zones(pd.DatetimeIndex(cells), zones))
    for gone, name in [*((name, name) for name in draft.columns), *draft.joined.items()]:
        cells = draft.columns[name]
        if cells.dtype.kind == "M" and cells.dt.tz is None:
            named = re.search(
                r"(?<![A-Z])(UTC|GMT) ?([+−-][\d:]+)?", f"{gone} {draft.units.get(gone)}".upper()
            )
            if named and hours_from_utc(named[0].strip()) is not None:
                zones = pd.Series(named[0].strip(), cells.index)
                draft.columns[name] = pd.Series(in_zones(pd.DatetimeIndex(cells), zones))
