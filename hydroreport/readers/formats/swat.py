"""SWAT's `output.rch`, as the routines rchday, rchmon, rchyr and rchaa write it."""

import re
from calendar import isleap
from operator import itemgetter
from typing import BinaryIO

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.dates import base_date
from hydroreport.readers.formats.signatures import RCH_HEADER
from hydroreport.readers.formats.swat_folder import RunControl
from hydroreport.readers.formats.swat_rows import (
    PERIODS,
    RowLayout,
    as_long_table,
    output_variable,
    read_wanted_rows,
    stated_dates,
)
from hydroreport.readers.reading import SkippedRows
from hydroreport.readers.wanted import Wanted
from hydroreport.settings import ReadOptions
from hydroreport.vocabulary import topic

_WIDTH = 12
_LAST_DAY = 366


def read_rch(
    stream: BinaryIO, head: bytes, options: ReadOptions, wanted: Wanted, control: RunControl | None
) -> pd.DataFrame:
    """Read the wanted reaches. `head` is the start of the file, and `control` its file.cio."""
    layout = _layout(head)
    if control and control.prints_logarithms:
        raise InputError(Message("swat-logarithms"))
    rows, skipped = read_wanted_rows(stream, layout, wanted)
    if "year" in rows:
        return as_long_table(rows, stated_dates(rows), "daily", layout, [], skipped)

    # MON holds a day of the year, a month, a year, or the number of years in the overall mean.
    numbers = pd.to_numeric(rows["MON"], errors="coerce")
    if not (is_valid := numbers.between(0, 9999)).all():
        raise InputError(Message("swat-row-unclear", row=int(is_valid.idxmin())))
    is_mean = rows["MON"].str.contains(".", regex=False)
    is_year = numbers > _LAST_DAY
    is_step = ~is_mean & ~is_year
    step = _step(numbers[is_step], rows["station"][is_step], is_year.any(), control)
    messages: list[Message] = []
    if step == "yearly":
        is_step, years = is_year, numbers[is_year]
        first_year = int(years.min())
    else:
        # Each reach begins a new year where its day or month starts again.
        in_year, stations = numbers[is_step], rows["station"][is_step]
        years = (in_year.groupby(stations).diff() <= 0).groupby(stations).cumsum()
        printed = numbers[is_year].min() if is_year.any() else None
        first_year, messages = _first_year(step, in_year, years, printed, options, control)
        years = years + first_year
    if control and control.first_year != first_year:
        messages.append(Message("swat-other-control", year=first_year, stated=control.first_year))
        control = None
    start = _starts(step, years, numbers[is_step], rows["station"][is_step])
    is_whole = np.full(len(start), True)
    if control and step != "daily":
        is_whole = control.covers(start.to_period(PERIODS[step]))
    skipped += [
        SkippedRows("not data", Message("swat-year-row"), int((is_year & ~is_step).sum())),
        SkippedRows("not data", Message("swat-mean-row"), int(is_mean.sum())),
        SkippedRows("left out", Message("swat-part-of-step"), int((~is_whole).sum())),
    ]
    return as_long_table(rows[is_step][is_whole], start[is_whole], step, layout, messages, skipped)


def _layout(head: bytes) -> RowLayout:
    header = RCH_HEADER.search(head)
    assert header
    if b"DET" in header[1]:
        raise InputError(Message("swat-subdaily"))
    # A row tells its own layout: with ICALEN, the header says MO DA YR over monthly rows too.
    whole_numbers = re.match(rb"REACH((?: *\d+(?= ))*)", header[3])
    if not whole_numbers or len(whole_numbers[1].split()) not in (3, 5):
        raise InputError(Message("format-without-values", format="SWAT"))
    keys = {3: "MON"} if len(whole_numbers[1].split()) == 3 else {3: "month", 4: "day", 5: "year"}
    # Some versions name more columns than they print.
    row_length = len(header[3].rstrip())
    count = (row_length - whole_numbers.end()) // _WIDTH - 1
    # The names run together, but each takes twelve characters.
    titles = re.findall(rf".{{1,{_WIDTH}}}", header[2].decode("latin-1").rstrip())[:count]
    printed_units = "|".join(map(re.escape, topic("swat")["units"]))
    name_and_unit = re.compile(rf"(.*?) *({printed_units})?", re.IGNORECASE)
    variables = []
    for position, title in enumerate(titles, max(keys) + 2):
        parts = name_and_unit.fullmatch(title.strip())
        assert parts
        variables.append(output_variable(parts[1], position, parts[2] or ""))
    # The width of the reach's number differs between versions.
    reach_end = header[3].index(b" ", header[3].index(whole_numbers[1].split()[0]))
    station_text = itemgetter(slice(len("REACH"), reach_end + 1))
    header_lines = head.count(b"\n", 0, header.start(3))
    return RowLayout("SWAT", header_lines, row_length, station_text, keys, variables, _WIDTH)


def _step(
    numbers: pd.Series, stations: pd.Series, has_years: bool, control: RunControl | None
) -> str:
    """Whether the rows are days, months or years. Only a very short output does not show it."""
    if control and control.first_year <= _LAST_DAY:
        raise InputError(Message("swat-no-calendar-years", year=control.first_year))
    if numbers.empty and not has_years:
        raise InputError(Message("format-without-values", format="SWAT"))
    if numbers.empty:
        return "yearly"
    if numbers.max() > 12:
        return "daily"
    if has_years or (numbers.groupby(stations).diff() < 0).any():
        return "monthly"
    if control and control.step in ("daily", "monthly"):
        return control.step
    raise InputError(Message("swat-days-or-months"))


def _first_year(
    step: str,
    in_year: pd.Series,
    years_passed: pd.Series,
    printed_year: float | None,
    options: ReadOptions,
    control: RunControl | None,
) -> tuple[int, list[Message]]:
    """The year of the first row: from the rows for years, from file.cio, or from `base_date`.

    The files come first, because the option is shared with the observations.
    """
    given = None
    if options.base_date:
        base = base_date(options.base_date, options.date_order)
        # Elsewhere the base date is day 0, which is the last day of the year before.
        given = base.year + 1 if base.is_year_end and in_year.iloc[0] == 1 else base.year
    if printed_year:
        year = int(printed_year)
    elif control and control.fits(step, in_year.iloc[0], years_passed.max() + 1):
        year = control.first_year
    elif given:
        year = given
    else:
        raise InputError(Message("swat-control-does-not-fit" if control else "swat-needs-year"))
    if given and given != year:
        return year, [Message("swat-base-date-not-used", year=year)]
    return year, []


def _starts(
    step: str, years: pd.Series, in_year: pd.Series, stations: pd.Series
) -> pd.DatetimeIndex:
    start = (years.to_numpy(np.int64) - 1970).astype("datetime64[Y]")
    if step == "daily":
        # The leap years in the rows show a wrong first year, three times out of four.
        last_year = years.max()
        for (_, year), last_day in in_year.groupby([stations, years]).max().items():
            is_complete = last_day == _LAST_DAY or (last_day == 365 and year < last_year)
            if is_complete and isleap(year) != (last_day == _LAST_DAY):
                raise InputError(Message("swat-leap-year", year=int(year), days=int(last_day)))
    if step != "yearly":
        start = start + (in_year.to_numpy(np.int64) - 1).astype(f"timedelta64[{PERIODS[step]}]")
    return pd.DatetimeIndex(start.astype("datetime64[us]"))
