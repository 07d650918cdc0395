"""Times that a file spreads over several columns: date and time of day, or year, month and day."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.messages import Message
from hydroreport.readers.arrays import Ints
from hydroreport.readers.cells import (
    MONTHS,
    UnclearCell,
    clock_of,
    full_year,
    kind_of,
    locating,
    tidy,
)
from hydroreport.readers.dates import at_clock, in_zones, parse_times
from hydroreport.readers.headers import key, role, split_unit
from hydroreport.readers.tables.typed_columns import TypedColumns
from hydroreport.vocabulary import topic, word_set
from hydroreport.vocabulary.zones import hours_from_utc

_PART_NAMES = {part: names.split() for part, names in topic("calendar")["parts"].items()}
CALENDAR = tuple(_PART_NAMES.values())
_LARGEST = {"year": 2999, "month": 12, "day": 31, "hour": 24, "minute": 59, "day_of_year": 367}


def join_times(typed: TypedColumns) -> None:
    """Put each time that is spread over several columns into one, and apply its zone."""
    if not _date_columns(typed) and "date" not in typed.columns:
        _add_dates(typed)
    _join_clocks(typed)
    _take_zones(typed)


def is_clock(cells: pd.Series) -> bool:
    """Whether a column holds times of day."""
    if cells.dtype.kind != "O":
        return False
    first = cells.array[:1000].dropna()[:20].tolist()
    return 2 * sum(clock_of(str(cell)) is not None for cell in first) > len(first)


def names_zone(names: Iterable[str]) -> bool:
    """Whether any column holds zones, or has one in its name."""
    return any(
        key(name) in word_set("calendar", "zone_columns") or _zone_in(name) for name in names
    )


def _date_columns(typed: TypedColumns) -> list[str]:
    """The columns of dates, with those that are still text because their order is open."""
    return [
        name
        for name, cells in typed.columns.items()
        if (cells.dtype.kind == "M" and not cells.array.isna().all())
        or (name in typed.unsettled and "time" in map(kind_of, cells.dropna().head()))
    ]


def _add_dates(typed: TypedColumns) -> None:
    """Add the column `date` to a table that has only the parts of dates, or Julian days."""
    parts = _named_parts(typed) or _unnamed_parts(typed)
    names = list(parts.values())
    julian = [name for name in typed.columns if key(name) in word_set("calendar", "julian_day")]
    if parts:
        dates = _dates_from(typed, parts)
        if "day" not in parts and "day_of_year" not in parts:
            typed.time_steps["date"] = "monthly" if "month" in parts else "yearly"
    elif julian and typed.options.base_date:
        names = julian[:1]
        with locating(typed.rows, names[0]):
            dates = pd.Series(
                parse_times(typed.columns[names[0]].rename("days"), typed.options).times
            )
    else:
        return
    typed.columns = {"date": dates} | typed.columns
    typed.joined |= dict.fromkeys(names + julian, "date")
    typed.blank("date", {Message("cell-not-date"): np.flatnonzero(dates.isna())})
    typed.notes.append(Message("date-from-parts", column="date", parts=names))


def _figures(cells: pd.Series, part: str) -> pd.Series:
    """A part of dates as numbers. It may have been kept as text for a zero, as in `08`."""
    if cells.dtype.kind in "iuf":
        return cells.astype(np.float64)
    codes, distinct = pd.factorize(cells)
    texts = [MONTHS.get(key(cell), cell) if part == "month" else cell for cell in distinct]
    figures = pd.to_numeric(pd.Series([*texts, None], dtype=object), errors="coerce")
    return pd.Series(figures.to_numpy(np.float64)[codes])


def _fits(cells: pd.Series, part: str) -> bool:
    figures = _figures(cells, part).dropna()
    is_whole = part in ("hour", "day_of_year") or (figures % 1 == 0).all()
    return bool(is_whole and figures.between(0, _LARGEST[part]).mean() > 0.5)


def _named_parts(typed: TypedColumns) -> dict[str, str]:
    """The column of the year and of each finer part, as far as names and values show them."""
    parts: dict[str, str] = {}
    keys = {name: key(name) for name in typed.columns}
    # A single letter is a part of a date only beside the other two. H may still be a level.
    initials = {"y": "year", "m": "month", "d": "day"}
    lettered = [name for name in keys if keys[name] in initials]
    if sorted(keys[name] for name in lettered) == sorted(initials):
        if pd.DataFrame({name: typed.columns[name] for name in lettered}).duplicated().any():
            initials["h"] = "hour"
        keys = {name: initials.get(spelling, spelling) for name, spelling in keys.items()}

    def take(part: str, spellings: list[str]) -> bool:
        for spelling in spellings:
            for name in keys:
                is_free = keys[name] == spelling and name not in parts.values()
                # `mm` is rain, unless it stands among the likes of YY and DD.
                is_rain = spelling == "mm" and not {"yy", "yyyy", "dd"} & set(keys.values())
                if is_free and not is_rain and _fits(typed.columns[name], part):
                    parts[part] = name
                    return True
        return False

    if not take("year", _PART_NAMES["year"]):
        return {}
    has_day = take("month", _PART_NAMES["month"]) and take("day", _PART_NAMES["day"])
    if "month" not in parts:
        has_day = take("day_of_year", topic("calendar")["day_of_year"].split())
    if has_day and take("hour", _PART_NAMES["hour"]):
        # Beside `max`, `min` is a minimum.
        minutes = [
            name for name in _PART_NAMES["minute"] if name != "min" or "max" not in keys.values()
        ]
        take("minute", minutes)
    finer = {*_PART_NAMES["month"], *_PART_NAMES["day"], *word_set("calendar", "within_year")}
    unused = [name for name in keys if name not in parts.values() and keys[name] != "mm"]
    if not has_day and any(keys[name] in finer or role(name) == "time" for name in unused):
        return {}
    years = _figures(typed.columns[parts["year"]], "year")
    # Years 1, 2, 3 are those of a simulation, not 2001 to 2003.
    has_two_digits = keys[parts["year"]] == "yy" or (has_day and years.min() >= 40)
    return parts if years.min() >= 1000 or (has_two_digits and years.max() < 100) else {}


def _unnamed_parts(typed: TypedColumns) -> dict[str, str]:
    """In a table with no header, three columns whose values prove to be year, month and day."""
    names = [name for name in typed.columns if re.fullmatch(r"column \d+", name)]
    for start in range(len(names) - 3):
        parts = dict(zip(("year", "month", "day"), names[start:], strict=False))
        if _figures(typed.columns[parts["year"]], "year").between(1700, 2300).all():
            dates = _dates_from(typed, parts)
            is_daily = (dates.diff() == pd.Timedelta(days=1)).mean() >= 0.5
            if dates.notna().all() and (is_daily or dates.dt.day.max() > 12):
                return parts
    return {}


def _dates_from(typed: TypedColumns, parts: dict[str, str]) -> pd.Series:
    given = {part: _figures(typed.columns[name], part) for part, name in parts.items()}
    for part, figures in given.items():
        is_whole = (figures % 1 == 0) | (part in ("hour", "day_of_year"))
        given[part] = figures.where(figures.between(0, _LARGEST[part]) & is_whole)
    figures = pd.DataFrame({"month": 1, "day": 1, "day_of_year": 1, "hour": 0, "minute": 0} | given)
    figures["year"] = figures.year.map({year: full_year(year) for year in figures.year.unique()})
    days = pd.to_datetime(figures[["year", "month", "day"]], errors="coerce")
    seconds = (figures.day_of_year - 1) * 86_400 + figures.hour * 3600 + figures.minute * 60
    return (days + pd.to_timedelta(seconds.round(), "s")).dt.as_unit("us")


def _clock_text(cell: object) -> str:
    # A spreadsheet holds 24:00 as one whole day, which is also its first date.
    if cell in ("1 day, 0:00:00", "1900-01-01", "1904-01-02"):
        return "24:00"
    return "" if kind_of(cell) == "blank" else tidy(str(cell))


def _clocks(name: str, cells: pd.Series) -> tuple[Ints, NDArray[np.object_]] | None:
    """The codes and distinct texts of a column of times of day; None for any other column."""
    if re.search(topic("calendar")["other_clocks"], key(name)):
        return None
    if is_clock(cells):
        codes, distinct = pd.factorize(cells)
        return codes, np.array([*map(_clock_text, distinct), ""], object)
    if not names_clock(name) or cells.isna().all() or cells.dtype.kind in "bM":
        return None
    codes, distinct = pd.factorize(cells)
    values = pd.to_numeric(np.asarray(distinct), errors="coerce").astype(np.float64)
    if not ((values >= 0) & (values <= 2400)).all():
        return None
    whole = (values % 1 == 0).all()
    if whole and values.max() <= 24 and key(name) != "time":
        seconds = values * 3600
    elif whole and values.max() >= 100 and (values % 100 < 60).all():
        seconds = values // 100 * 3600 + values % 100 * 60
    elif not whole and values.max() <= 1:
        seconds = np.round(values * 86_400)
    else:
        return None
    texts = [f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds.astype(int)]
    return codes, np.array([*texts, ""], object)


def names_clock(name: str) -> bool:
    """Whether a column of this name can hold times of day."""
    bare = key(split_unit(name)[0])
    return bare in word_set("calendar", "clock_columns") or bare.endswith("starttime")


def _join_clocks(typed: TypedColumns) -> None:
    """Join each column of dates with its column of times of day."""
    names, dated = list(typed.columns), _date_columns(typed)
    twins = {
        name: [other for other in names if key(other).startswith(key(name).replace("date", "time"))]
        for name in dated
    }
    for name in sorted(dated, key=lambda name: not set(twins[name]) - {name}):
        others = (
            twins[name] + names[names.index(name) + 1 :][:1] + (names if len(dated) == 1 else [])
        )
        others = [other for other in others if other not in dated and other not in typed.joined]
        for other in sorted(others, key=lambda other: not is_clock(typed.columns[other])):
            if clocks := _clocks(other, typed.columns[other]):
                if _join(typed, name, *clocks):
                    del typed.columns[other]
                    typed.joined[other] = name
                    typed.notes.append(Message("clock-joined", clock=other, column=name))
                break
        # Neither GRDC's clock of `--:--` nor Raven's count of days is a second time.
        for other in filter(names_clock, set(others) - set(typed.joined)):
            cells, dates = typed.columns[other], typed.columns[name]
            if cells.isna().all() or _counts_days_of(cells, dates):
                typed.joined[other] = name


def _counts_days_of(cells: pd.Series, dates: pd.Series) -> bool:
    if cells.dtype.kind not in "if" or dates.dtype.kind != "M":
        return False
    return np.allclose(cells.diff()[1:], dates.diff()[1:] / pd.Timedelta(days=1), atol=1e-3)


def _join(typed: TypedColumns, name: str, codes: Ints, clocks: NDArray[np.object_]) -> bool:
    days = typed.columns[name]
    if name in typed.unsettled:
        typed.columns[name] = (days.astype("string") + " " + clocks[codes]).str.strip()
        return True
    if days.dt.tz is not None or (days.dt.normalize() < days).any():
        return False
    with locating(typed.rows, name):
        stamps = at_clock(days.to_numpy(), clocks, codes)
    typed.columns[name] = pd.Series(stamps)
    typed.blank(name, {Message("cell-not-clock"): np.flatnonzero(stamps.isna() & days.notna())})
    if untimed := int(((clocks == "")[codes] & days.notna()).sum()):
        typed.notes.append(Message("midnight-for-no-time", count=untimed))
    return True


def _take_zones(typed: TypedColumns) -> None:
    """Apply a zone that has a column, or that a header names, as `time (UTC)` does."""
    zoned = [name for name in typed.columns if key(name) in word_set("calendar", "zone_columns")]
    for header, name in [*((name, name) for name in typed.columns), *typed.joined.items()]:
        cells = typed.columns[name]
        if cells.dtype.kind != "M" or cells.dt.tz is not None:
            continue
        sources = [typed.columns[column] for column in zoned[:1]]
        if zone := _zone_in(f"{header} ({typed.units.get(header)})"):
            sources.append(pd.Series(zone, cells.index))
        for zones in sources:
            # A column of zones that cannot be understood stays what it is: a label.
            with suppress(UnclearCell):
                typed.columns[name] = pd.Series(in_zones(pd.DatetimeIndex(cells), zones))
                break


def _zone_in(header: str) -> str | None:
    offsets = re.findall(r"(?<![A-Z])(?:UTC|GMT) ?(?:[+−-][\d:]+)?", header.upper())
    bracketed = re.findall(r"[(\[]([A-Z]{3,4})[)\]]", header)
    return next((zone for zone in offsets + bracketed if hours_from_utc(zone) is not None), None)
