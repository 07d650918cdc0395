"""A column as times, in one order of day and month from top to bottom."""

import datetime as dt
import re
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.readers.cells import (
    CENTURY_PIVOT,
    ISO_STAMP,
    ZONES,
    UnclearCell,
    clock_of,
    hours_from_utc,
    kind_of,
    readings_of_date,
    split_stamp,
    tidy,
)
from hydroreport.readers.headers import find_column, key, split_unit
from hydroreport.readers.numeric import parse_numbers
from hydroreport.readers.reading import reading_of, source_row
from hydroreport.settings import ReadOptions

_DAY_ZERO = pd.Timestamp("1899-12-30")
# Spreadsheet day numbers from 1941 to 2064. Elapsed days and seconds start far lower.
_SERIALS = (15_000, 60_000)
_ELAPSED = {
    "days": "d day days dias",
    "hours": "h hr hrs hour hours horas",
    "minutes": "min minute minutes minutos",
    "seconds": "s sec second seconds segundos",
}
_PER_DAY = {"": 1, "days": 1, "hours": 24, "minutes": 1440, "seconds": 86_400}
_NONE = np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Stamps:
    """What a column's cells came to."""

    times: pd.DatetimeIndex
    order: str = ""
    note: str = ""
    # The positions of cells that hold something other than a time.
    unreadable: NDArray[np.int64] = field(default_factory=lambda: _NONE)


def times(table: pd.DataFrame, column: Hashable) -> pd.DatetimeIndex:
    """The times in a column of any table; NaT where a cell is blank or holds no time."""
    column = find_column(table, column)
    try:
        return parse_times(table[column], reading_of(table).options).times
    except UnclearCell as unclear:
        row = source_row(table, unclear.position)
        raise unclear.located(row, column) from None


def parse_times(cells: pd.Series, options: ReadOptions) -> Stamps:
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    if cells.dtype.kind == "M":
        return Stamps(pd.DatetimeIndex(cells))
    if cells.dtype.kind == "m":
        return _from_numbers(cells.dt.total_seconds().rename("seconds"), options)
    if (plain := iso_times(cells)) is not None:
        return Stamps(plain)
    first = cells.dropna().head(50)
    if first.empty:
        return Stamps(pd.DatetimeIndex(np.full(len(cells), "NaT", "M8[us]")))
    kinds = [kind_of(cell) for cell in first]
    if "time" not in kinds and "number" in kinds:
        return _from_numbers(cells, options)
    return _from_text(cells, options.date_order)


def iso_times(cells: pd.Series) -> pd.DatetimeIndex | None:
    """The times of a column written throughout as its first cell is, like 2024-01-31 12:00.

    None for any other column. The cells may be bytes, which spares making a string of each.
    """
    first = cells.iloc[0] if len(cells) else None
    first = first.decode(errors="replace") if isinstance(first, bytes) else first
    if not (shape := isinstance(first, str) and ISO_STAMP.fullmatch(first)):
        return None
    size, end, zone = shape.end(), shape.end(1), shape[2]
    try:
        filled = cells if cells.dtype.kind == "S" else cells.astype(object).fillna("")
        text = np.ascontiguousarray(filled.to_numpy(), f"S{size + 1}")
        letters = text.view(np.uint8).reshape(len(text), size + 1)
        # NumPy takes more than this one shape, so hold each cell to its length and last colon.
        colon = max(first.rfind(":", 0, end), 7)
        misfit = letters[:, end - 1] < ord("0")
        for at in (colon, *range(end, size + 1)):
            misfit |= letters[:, at] != letters[0, at]
        if letters[misfit, 0].any():
            return None
        found = pd.DatetimeIndex((text.astype(f"S{end}") if zone else text).astype("M8[us]"))
    except ValueError:
        return None
    return found.tz_localize(fixed_zone(zone)) if zone else found


def _from_numbers(cells: pd.Series, options: ReadOptions) -> Stamps:
    parsed = parse_numbers(cells, options, ".")
    values = np.where(np.isinf(parsed.values), np.nan, parsed.values)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    unreadable = np.concatenate([_NONE, *parsed.blanked.values()])
    whole = not (values % 1 > 0).any()
    step = _elapsed_unit(cells.name)
    shapes = ("%Y%m", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S")
    for shape in ("%Y",) * is_year(cells.name) + shapes * (step != "seconds"):
        if whole and 1700 * 10 ** (len(shape) - 2) <= low <= high < 2300 * 10 ** (len(shape) - 2):
            text = pd.Series(values).astype("Int64").astype("string")
            found = pd.DatetimeIndex(pd.to_datetime(text, format=shape, errors="coerce"))
            if (found.isna() == np.isnan(values)).all():
                return Stamps(found.as_unit("us"), unreadable=unreadable)
    other_unit = not step and split_unit(cells.name)[1]
    # A base date is shared by all of a study's files, some of which come from a spreadsheet.
    if options.base_date and not other_unit and (step or not 36_000 < low < _SERIALS[1]):
        base = base_date(options.base_date, options.date_order)
        note, values = f"{step or 'days'} since {options.base_date}", values / _PER_DAY[step]
    elif not (step or other_unit) and _SERIALS[0] <= low <= high <= _SERIALS[1]:
        base, note = _DAY_ZERO, "spreadsheet day numbers (days since 1899-12-30)"
    else:
        first = int(np.argmax(cells.notna()))
        raise UnclearCell(
            first,
            f"{values[first]:.15g} is a number, not a date. If it counts {step or 'days'}, set "
            "base_date (--base-date) to the date at which it is 0."
            + " For hours, minutes or seconds, also name the column like 'time (h)'."
            * (not step),
        )
    stamps = days_since(base, values, exact=_PER_DAY[step] > 1)
    return Stamps(stamps, note=f"was read as {note}", unreadable=unreadable)


def is_year(name: Hashable) -> bool:
    return key(name) in ("year", "ano", "yr")


def counts_time(name: Hashable) -> bool:
    """Whether a column can stand in for one of times: `year`, `hours`, `t (s)`."""
    bare = re.sub(r"^(t|time|elapsed)[ _]*", "", str(name).casefold())
    said = key(bare) in " ".join(_ELAPSED.values()).split()
    # A lone h or d is a head or a depth.
    return is_year(name) or (said and len(key(name)) > 1)


def _elapsed_unit(name: Hashable) -> str:
    """What a column of elapsed time counts, going by a name such as `time (h)` or `hours`."""
    last = re.findall(r"[^\W_]+", str(name).casefold())[-1:]
    return next((unit for unit, said in _ELAPSED.items() if set(last) & set(said.split())), "")


def days_since(
    base: pd.Timestamp, days: NDArray[np.float64], *, exact: bool = False
) -> pd.DatetimeIndex:
    far = np.flatnonzero(np.abs(days) > 80_000)
    if len(far):
        raise UnclearCell(int(far[0]), f"day {days[far[0]]:g} is centuries from the base date.")
    seconds = days * 86_400 if exact else _seconds(days)
    return base.as_unit("us") + pd.to_timedelta(seconds, "s").round("ms").as_unit("us")


def _seconds(days: NDArray[np.float64]) -> NDArray[np.float64]:
    """Days as seconds: whole minutes if the decimals that were written can mean them all."""
    seconds = days * 86_400
    minutes = np.round(seconds / 60) * 60
    decimals = next((n for n in (3, 4) if not (np.abs(days.round(n) - days) > 1e-9).any()), 5)
    exact = not (np.abs(minutes - seconds) > 0.51 * 86_400 / 10**decimals).any()
    return minutes if exact else np.round(seconds)


def base_date(typed: str, order: str | None) -> pd.Timestamp:
    try:
        return _from_text(pd.Series([typed]), order).times.dropna()[0]
    except (UnclearCell, IndexError):
        raise InputError(f"Write base_date like 1999-01-31, not {typed!r}.") from None


def _from_text(cells: pd.Series, order: str | None) -> Stamps:
    codes, distinct = pd.factorize(cells)
    found = np.asarray(distinct, object)
    # A long series has few distinct days and few distinct times of day: read each once.
    halves = _halves([*map(str, found), ""])
    (day_codes, day_texts), (clock_codes, clock_texts) = map(pd.factorize, halves)
    day_codes, clock_codes = day_codes[codes], clock_codes[codes]
    readings = [readings_of_date(text) for text in day_texts]
    try:
        order = _order(readings, day_texts, order)
    except UnclearCell as unclear:
        raise unclear.moved_to(int(np.argmax(day_codes == unclear.position))) from None
    _check_not_swapped(found, codes, readings, order)
    days = np.array([each.get("") or each.get(order) for each in readings], "M8[D]")[day_codes]
    stamps = at_clock(days, clock_texts, clock_codes)
    lost = np.flatnonzero(stamps.isna() & (codes >= 0))
    blank = [code for code in np.unique(codes[lost]) if kind_of(found[code]) == "blank"]
    unreadable = lost[~np.isin(codes[lost], blank)]
    if len(unreadable) and stamps.isna().all():
        cell = str(cells.iloc[unreadable[0]])[:60]
        raise UnclearCell(int(unreadable[0]), f"{cell!r} is not a date. Write it like 2024-01-31.")
    short = any(
        each and not re.search(r"\d{4}", t) for each, t in zip(readings, day_texts, strict=True)
    )
    note = f"has two-digit years, taken as 19{CENTURY_PIVOT} to 20{CENTURY_PIVOT - 1}"
    return Stamps(stamps, order, note if short else "", unreadable)


def _halves(texts: list[str]) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
    """Each text's date and time of day. Those that end in a plain clock time share the work."""
    parts = [text.rpartition(" ") for text in texts]
    (head_of, heads), (tail_of, tails) = (
        pd.factorize(np.array([part[side] for part in parts], object)) for side in (0, 2)
    )
    trials = np.array([split_stamp(tidy(f"{head} 00:00")) for head in heads], object)
    plain = np.array([bool(re.fullmatch(r"[0-9]{1,2}(:[0-9]{2}){1,2}", tail)) for tail in tails])
    days, clocks = trials[head_of, 0], tails[tail_of]
    for at in np.flatnonzero(~(plain[tail_of] & (trials[:, 1] == "00:00")[head_of])):
        days[at], clocks[at] = split_stamp(tidy(texts[at]))
    return days, clocks


def _order(
    readings: list[dict[str, dt.date]], texts: NDArray[np.object_], given: str | None
) -> str:
    open_ = [at for at, each in enumerate(readings) if each and "" not in each]
    if not open_:
        return ""
    misfits = {
        order: [at for at in open_ if order not in readings[at]] for order in ("dmy", "mdy", "ymd")
    }
    if given and misfits[given]:
        at = misfits[given][0]
        raise UnclearCell(at, f"{texts[at]!r} does not fit date_order {given!r}. Correct either.")
    fitting = [given] if given else [order for order in misfits if not misfits[order]]
    # Only dates with dashes ever start with a two-digit year.
    if len(fitting) > 1 and "ymd" in fitting and "-" not in texts[open_[0]]:
        fitting.remove("ymd")
    if not fitting:
        one, other = misfits["dmy"][0], misfits["mdy"][0]
        raise UnclearCell(
            max(one, other),
            f"{texts[one]!r} and {texts[other]!r} order day and month differently, so no "
            "date_order fits the column. Write all its dates in one order.",
        )
    for at in open_:
        days = sorted({readings[at][order] for order in fitting})
        if len(days) > 1:
            meanings = " or ".join(f"{day.day} {day:%B %Y}" for day in days)
            raise UnclearCell(
                at,
                f"{texts[at]!r} can be {meanings}, and no other date settles it. "
                f"Set date_order (--date-order) to {' or '.join(fitting)}.",
            )
    return fitting[0]


def _check_not_swapped(
    found: NDArray[np.object_],
    codes: NDArray[np.intp],
    readings: list[dict[str, dt.date]],
    order: str,
) -> None:
    """A spreadsheet of another locale swaps the dates it can, and leaves the others as text."""
    typed = [cell for cell in found if isinstance(cell, dt.date)] if order else []
    left = [each[order] for each in readings if order in each]
    swappable = typed and all(day.day <= 12 for day in typed) and all(d.day > 12 for d in left)
    if swappable and any(day.day != day.month for day in typed):
        first = next(at for at, cell in enumerate(found) if isinstance(cell, dt.date))
        raise UnclearCell(
            int(np.argmax(codes == first)),
            "days up to the 12th are dates and later ones are text, so the spreadsheet has "
            "probably swapped day and month. Read the original text file instead.",
        )


def at_clock(
    days: NDArray[np.datetime64], clocks: NDArray[np.object_], codes: NDArray[np.intp]
) -> pd.DatetimeIndex:
    """Each day at the time of day `clocks[code]`: midnight if empty, NaT if unreadable."""
    read = [(clock_of(text) if text else (0.0, "")) or (np.nan, "") for text in clocks]
    seconds = np.array([seconds for seconds, _ in read])
    # HEC's programs stamp a daily value with the end of its day.
    if len(codes) > 1 and 86_400 in seconds and (seconds[codes][~np.isnat(days)] == 86_400).all():
        seconds[:] = 0
    offsets = pd.to_timedelta(seconds, "s").round("us")
    stamps = pd.DatetimeIndex(days.astype("M8[us]") + offsets.as_unit("us").to_numpy()[codes])
    zones = np.array([zone for _, zone in read], object)
    return in_zones(stamps, pd.Series(zones[codes])) if zones.any() else stamps


def fixed_zone(offset: str) -> dt.timezone:
    return dt.timezone(dt.timedelta(hours=hours_from_utc(offset) or 0))


def in_zones(clock: pd.DatetimeIndex, zones: pd.Series) -> pd.DatetimeIndex:
    """Clock times as instants, given each one's zone as an abbreviation or an offset.

    They come out in the local zone, or else at the standard offset, so that days stay local days.
    """
    codes, names = pd.factorize(zones.where(clock.notna() & (zones != "")))
    if not len(names):
        return clock
    hours = [hours_from_utc(str(name)) for name in names]
    if None in hours:
        at = hours.index(None)
        problem = f"the time zone {names[at]!r} is unknown. Write it as an offset, like -03:00."
        raise UnclearCell(int(np.argmax(codes == at)), problem)
    bare = np.flatnonzero((codes < 0) & clock.notna())
    timed = bare[clock[bare] != clock[bare].normalize()]
    if len(timed):
        raise UnclearCell(int(timed[0]), "this time names no zone, though others do. Add it.")
    standard = fixed_zone(str(names[np.argmin(np.array(hours, float))]))
    local = {ZONES.get(str(name).upper(), (0, ""))[1] for name in names} - {"", "UTC"}
    zone = local.pop() if len(local) == 1 else standard
    utc = clock - pd.to_timedelta(np.array([*hours, 0.0]), "h").as_unit("us")[codes]
    instants = pd.Series(utc.tz_localize("UTC").tz_convert(zone))
    if len(bare):
        instants.iloc[bare] = clock[bare].tz_localize(zone)
    return pd.DatetimeIndex(instants)
