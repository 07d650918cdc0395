"""A column as times, in one order of day and month from top to bottom."""

import datetime as dt
import re
from collections.abc import Hashable
from dataclasses import field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.readers import cells as spelling
from hydroreport.readers.arrays import Floats, Ints
from hydroreport.readers.cells import ISO_STAMP, UnclearCell, kind_of
from hydroreport.readers.headers import find_column, is_year, key, split_unit
from hydroreport.readers.numeric import parse_numbers
from hydroreport.readers.reading import reading_of, source_row
from hydroreport.records import frozen_record
from hydroreport.settings import ReadOptions
from hydroreport.vocabulary import meanings
from hydroreport.vocabulary.zones import hours_from_utc, region_of

# For each distinct date, the day that it means in each order that fits it.
Readings = list[dict[str, dt.date]]

_DAY_ZERO = pd.Timestamp("1899-12-30")
# Spreadsheet day numbers from 1941 to 2064. Elapsed days and seconds start far lower.
_SERIALS = (15_000, 60_000)
_ELAPSED = meanings("calendar", "elapsed")
_STEPS = {"%Y": "yearly", "%Y%m": "monthly", "Y": "yearly", "M": "monthly"}
_PER_DAY = {"": 1, "days": 1, "hours": 24, "minutes": 1440, "seconds": 86_400}
# For more, NumPy lets go of the interpreter's lock, and then a bad time crashes the process.
_STAMPS_AT_ONCE = 500
_NONE = np.empty(0, np.int64)
# The end of a stamp, with its space: ` 09:30`, ` 09:30:00`, ` 9:30` or ` 9:30:00`.
_PLAIN_CLOCK, _CLOCK_WIDTHS = r" [0-9]{1,2}(?::[0-9]{2}){1,2}", (6, 9, 5, 8)
_FEW_STAMPS = 1000


@frozen_record
class ParsedTimes:
    """A column's cells as times, and what was inferred about them."""

    times: pd.DatetimeIndex
    order: str = ""
    note: Message | None = None
    # The positions of cells that hold something other than a time.
    unreadable: Ints = field(default_factory=lambda: _NONE)
    # "monthly" or "yearly", if the cells name months or years and no days.
    step: str = ""


def times(table: pd.DataFrame, column: Hashable) -> pd.DatetimeIndex:
    """The times in a column of any table; NaT where a cell is blank or holds no time."""
    column = find_column(table, column)
    try:
        return parse_times(table[column], reading_of(table).options).times
    except UnclearCell as unclear:
        raise unclear.located(source_row(table, unclear.position), column) from None


def parse_times(cells: pd.Series, options: ReadOptions) -> ParsedTimes:
    """Convert cells of any type: dates, their text, or numbers that count time."""
    if isinstance(cells.dtype, pd.PeriodDtype):
        step = _STEPS.get(cells.array.freqstr.split("-")[0], "")
        return ParsedTimes(pd.DatetimeIndex(cells.dt.to_timestamp()), step=step)
    if cells.dtype.kind == "M":
        return ParsedTimes(pd.DatetimeIndex(cells))
    if cells.dtype.kind == "m":
        return _from_numbers(cells.dt.total_seconds().rename("seconds"), options)
    if (plain := iso_times(cells)) is not None:
        return ParsedTimes(plain)
    first = cells.dropna().head(50)
    if first.empty:
        return ParsedTimes(pd.DatetimeIndex(np.full(len(cells), "NaT", "M8[us]")))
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
        for place in (colon, *range(end, size + 1)):
            misfit |= letters[:, place] != letters[0, place]
        if letters[misfit, 0].any():
            return None
        clock = text.astype(f"S{end}") if zone else text
        stamps = pd.DatetimeIndex(_as_stamps(clock), copy=False)
    except ValueError:
        return None
    return stamps.tz_localize(fixed_zone(zone)) if zone else stamps


def _as_stamps(text: np.ndarray) -> np.ndarray:
    """Parse bytes as times, and raise ValueError for one such as 30 February or 24:00."""
    stamps = np.empty(len(text), "M8[us]")
    for start in range(0, len(text), _STAMPS_AT_ONCE):
        stamps[start : start + _STAMPS_AT_ONCE] = text[start : start + _STAMPS_AT_ONCE]
    return stamps


def _from_numbers(cells: pd.Series, options: ReadOptions) -> ParsedTimes:
    # Hour 0, hour 99 or day 999 is a time, whatever it means among the values.
    missing = (*(options.missing or ()), "not 0", "not 99", "not 999")
    parsed = parse_numbers(cells, options.replace(missing=missing), ".")
    values = np.where(np.isinf(parsed.values), np.nan, parsed.values)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    unreadable = np.concatenate([_NONE, *parsed.blanked.values()])
    whole = not (values % 1 > 0).any()
    unit = _elapsed_unit(cells.name)
    shapes = ["%Y"] if is_year(cells.name) else []
    if unit != "seconds":
        shapes += ["%Y%m", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S"]
    for shape in shapes:
        if whole and 1700 * 10 ** (len(shape) - 2) <= low <= high < 2300 * 10 ** (len(shape) - 2):
            text = pd.Series(values).astype("Int64").astype("string")
            stamps = pd.DatetimeIndex(pd.to_datetime(text, format=shape, errors="coerce"))
            if (stamps.isna() == np.isnan(values)).all():
                return ParsedTimes(
                    stamps.as_unit("us"), "", None, unreadable, _STEPS.get(shape, "")
                )
    other_unit, column = not unit and split_unit(cells.name)[1], str(cells.name)
    # A base date is shared by all of a study's files, some of which come from a spreadsheet.
    if options.base_date and not other_unit and (unit or not 36_000 < low < _SERIALS[1]):
        base, values = base_date(options.base_date, options.date_order), values / _PER_DAY[unit]
        note = Message("times-since-base", column=column, unit=unit, base=options.base_date)
    elif not (unit or other_unit) and _SERIALS[0] <= low <= high <= _SERIALS[1]:
        base, note = _DAY_ZERO, Message("spreadsheet-day-numbers", column=column)
    else:
        first = int(np.argmax(cells.notna()))
        code = "day-number-for-date" if _PER_DAY[unit] == 1 else "number-for-date"
        raise UnclearCell(first, Message(code, number=f"{values[first]:.15g}", unit=unit))
    return ParsedTimes(days_since(base, values, exact=_PER_DAY[unit] > 1), "", note, unreadable)


def counts_time(name: Hashable) -> bool:
    """Whether a column can stand in for one of times: `year`, `hours`, `t (s)`, `JDAY`."""
    bare = re.sub(r"^(t|time|elapsed)[ _]*", "", str(name).casefold())
    # A lone h or d is a head or a depth.
    return is_year(name) or (key(bare) in _ELAPSED and len(key(name)) > 1)


def _elapsed_unit(name: Hashable) -> str:
    """What a column of elapsed time counts, going by a name such as `time (h)` or `hours`."""
    words = re.findall(r"[^\W_]+", str(name).casefold())
    return _ELAPSED.get(words[-1], "") if words else ""


def days_since(base: pd.Timestamp, days: Floats, *, exact: bool = False) -> pd.DatetimeIndex:
    """The times that lie `days` after `base`, rounded to what was meant unless `exact`."""
    far = np.flatnonzero(np.abs(days) > 80_000)
    if len(far):
        raise UnclearCell(int(far[0]), Message("day-far-from-base", day=f"{days[far[0]]:g}"))
    seconds = days * 86_400 if exact else _seconds(days)
    return base.as_unit("us") + pd.to_timedelta(seconds, "s").round("ms").as_unit("us")


def _seconds(days: Floats) -> Floats:
    """Days as seconds: whole minutes if the decimals that were written can mean them all."""
    seconds = days * 86_400
    minutes = np.round(seconds / 60) * 60
    decimals = next((n for n in (3, 4) if not (np.abs(days.round(n) - days) > 1e-9).any()), 5)
    exact = not (np.abs(minutes - seconds) > 0.51 * 86_400 / 10**decimals).any()
    return minutes if exact else np.round(seconds)


def base_date(typed: str, order: str | None) -> pd.Timestamp:
    """The date of time 0, from its text."""
    try:
        return _from_text(pd.Series([typed]), order).times.dropna()[0]
    except (UnclearCell, IndexError):
        raise InputError(Message("unreadable-base-date", typed=typed)) from None


def _from_text(cells: pd.Series, order: str | None) -> ParsedTimes:
    codes, distinct = pd.factorize(cells)
    # A long series has few distinct days and few distinct times of day: read each once.
    (day_codes, day_texts), (clock_codes, clock_texts) = map(pd.factorize, _halves(distinct))
    day_codes, clock_codes = day_codes[codes], clock_codes[codes]
    readings = [spelling.readings_of_date(text) for text in day_texts]
    try:
        order = _order(readings, day_texts, order)
    except UnclearCell as unclear:
        raise unclear.moved_to(int(np.argmax(day_codes == unclear.position))) from None
    _check_not_swapped(distinct, codes, readings, order)
    dates = [reading.get("") or reading.get(order) for reading in readings]
    # NumPy takes day numbers far faster than dates.
    ordinals = np.array([date.toordinal() if date else np.nan for date in dates])
    days = np.datetime64("0000-12-31") + ordinals.astype("m8[D]")
    stamps = at_clock(days[day_codes], clock_texts, clock_codes)
    lost = np.flatnonzero(stamps.isna() & (codes >= 0))
    blank = [code for code in np.unique(codes[lost]) if kind_of(distinct[code]) == "blank"]
    unreadable = lost[~np.isin(codes[lost], blank)]
    if len(unreadable) and stamps.isna().all():
        cell = str(cells.iloc[unreadable[0]])[:60]
        raise UnclearCell(int(unreadable[0]), Message("column-without-dates", cell=cell))
    written = [text for text, date in zip(day_texts, dates, strict=True) if date]
    is_short = not all(map(re.compile(r"\d{4}").search, written))
    note = Message("two-digit-years", column=str(cells.name)) if is_short else None
    is_monthly = all(len(re.findall(r"\d+|[^\W\d_]{3,}", text)) == 2 for text in written)
    return ParsedTimes(stamps, order, note, unreadable, "monthly" if written and is_monthly else "")


def _halves(stamps: pd.Index) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
    """The date and the time of day of each stamp, and then a blank for missing cells.

    Stamps that end in a plain clock time are cut all at once, and the others one by one.
    """
    if not isinstance(stamps.dtype, pd.StringDtype):
        stamps = pd.Index([str(stamp) for stamp in stamps], dtype="string")
    days, clocks = np.full((2, len(stamps) + 1), "", object)
    uncut = np.ones(len(stamps), bool)
    if len(stamps) > _FEW_STAMPS:
        for width in _CLOCK_WIDTHS:
            rows = np.flatnonzero(uncut)
            tail_of, tails = pd.factorize(stamps[uncut].str[-width:])
            has_clock = np.asarray(tails.str.fullmatch(_PLAIN_CLOCK), bool)[tail_of]
            rows, tail_of = rows[has_clock], tail_of[has_clock]
            head_of, heads = pd.factorize(stamps[rows].str[:-width])
            trials = [
                spelling.split_stamp(spelling.tidy(f"{head} 00:00")) for head in heads.tolist()
            ]
            days[rows] = np.array([day for day, _ in trials], object)[head_of]
            clocks[rows] = tails.str.strip().to_numpy(object)[tail_of]
            uncut[rows] = np.array([clock != "00:00" for _, clock in trials], bool)[head_of]
    for row, stamp in zip(np.flatnonzero(uncut), stamps[uncut].tolist(), strict=True):
        days[row], clocks[row] = spelling.split_stamp(spelling.tidy(stamp))
    return days, clocks


def _order(readings: Readings, texts: NDArray[np.object_], given: str | None) -> str:
    """The order of day, month and year that is given, or else the one that fits every date."""
    unfixed = [row for row, reading in enumerate(readings) if reading and "" not in reading]
    if not unfixed:
        return ""
    misfit = {
        order: next((row for row in unfixed if order not in readings[row]), None)
        for order in ("dmy", "mdy", "ymd")
    }
    if given and (row := misfit[given]) is not None:
        raise UnclearCell(row, Message("date-against-order", cell=texts[row], order=given))
    fitting = [given] if given else [order for order in misfit if misfit[order] is None]
    # Only dates with dashes ever start with a two-digit year.
    if len(fitting) > 1 and "ymd" in fitting and "-" not in texts[unfixed[0]]:
        fitting.remove("ymd")
    if not fitting:
        rows = [misfit["dmy"] or 0, misfit["mdy"] or 0]
        raise UnclearCell(max(rows), Message("mixed-date-orders", cells=list(texts[rows])))
    if len(fitting) == 1:
        return fitting[0]
    for row in unfixed:
        if len({readings[row][order] for order in fitting}) > 1:
            choices = [
                Choice(Message("date-reading", day=readings[row][order]), "date_order", order)
                for order in fitting
            ]
            raise UnclearCell(row, Message("unclear-date-order", cell=texts[row]), choices)
    return fitting[0]


def _check_not_swapped(distinct: pd.Index, codes: Ints, readings: Readings, order: str) -> None:
    """A spreadsheet of another locale swaps the dates it can, and leaves the others as text."""
    if not order or pd.api.types.infer_dtype(distinct) == "string":
        return
    typed = [cell for cell in distinct if isinstance(cell, dt.date)]
    if any(day.day != day.month for day in typed) and all(day.day <= 12 for day in typed):
        left_as_text = [reading[order] for reading in readings if order in reading]
        if all(day.day > 12 for day in left_as_text):
            first = list(distinct).index(typed[0])
            raise UnclearCell(int(np.argmax(codes == first)), Message("swapped-dates"))


def at_clock(
    days: NDArray[np.datetime64], clocks: NDArray[np.object_], codes: Ints
) -> pd.DatetimeIndex:
    """Each day at the time of day `clocks[code]`: midnight if empty, NaT if unreadable."""
    read = [(spelling.clock_of(text) if text else (0.0, "")) or (np.nan, "") for text in clocks]
    seconds = np.array([seconds for seconds, _ in read])
    # HEC's programs stamp a daily value with the end of its day.
    if len(codes) > 1 and 86_400 in seconds and (seconds[codes][~np.isnat(days)] == 86_400).all():
        seconds[:] = 0
    offsets = pd.to_timedelta(seconds, "s").round("us")
    stamps = pd.DatetimeIndex(days.astype("M8[us]") + offsets.as_unit("us").to_numpy()[codes])
    zones = np.array([zone for _, zone in read], object)
    return in_zones(stamps, pd.Series(zones[codes])) if zones.any() else stamps


def fixed_zone(offset: str) -> dt.timezone:
    """The zone of an offset or an abbreviation, with no summer time."""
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
        unknown = hours.index(None)
        problem = Message("unknown-zone-in-cell", zone=str(names[unknown]))
        raise UnclearCell(int(np.argmax(codes == unknown)), problem)
    bare = np.flatnonzero((codes < 0) & clock.notna())
    timed = bare[clock[bare] != clock[bare].normalize()]
    if len(timed):
        raise UnclearCell(int(timed[0]), Message("time-without-zone"))
    standard = fixed_zone(str(names[np.argmin(np.array(hours, float))]))
    local = {region_of(str(name)) for name in names} - {None}
    zone = local.pop() if len(local) == 1 else standard
    utc = clock - pd.to_timedelta(np.array([*hours, 0.0]), "h").as_unit("us")[codes]
    instants = pd.Series(utc.tz_localize("UTC").tz_convert(zone))
    if len(bare):
        instants.iloc[bare] = clock[bare].tz_localize(zone)
    return pd.DatetimeIndex(instants)
