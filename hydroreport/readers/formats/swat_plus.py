"""SWAT+'s `channel_sd_day`, `_mon` and `_yr`, as text or CSV, as sd_channel_output writes them."""

import re
from typing import BinaryIO

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.formats.signatures import CHANNEL_HEADER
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

_KEYS = {1: "month", 2: "day", 3: "year", 4: "unit"}
_UNIT, _GIS_ID, _FIRST_VALUE = 4, 5, 7
_WIDTH = 15
_STEP_IN_NAME = {"day": "daily", "mon": "monthly", "yr": "yearly"}


def read_channels(stream: BinaryIO, head: bytes, name: str, wanted: Wanted) -> pd.DataFrame:
    """Read the wanted channels. `head` is the start of the file, and `name` its name."""
    layout = _layout(head)
    rows, skipped = read_wanted_rows(stream, layout, wanted)
    dates = stated_dates(rows)
    step = _step(name, dates)
    # A row is dated by the last day that it covers.
    periods = dates.to_period(PERIODS[step])
    is_whole = dates == periods.end_time.normalize()
    skipped.append(SkippedRows("left out", Message("swat-part-of-step"), int((~is_whole).sum())))
    messages = []
    if (rows["unit"].str.strip() != rows["station"]).any():
        messages.append(Message("swat-stations-are-gis-ids"))
    start = periods.start_time[is_whole]
    return as_long_table(rows[is_whole], start, step, layout, messages, skipped)


def _layout(head: bytes) -> RowLayout:
    header = CHANNEL_HEADER.search(head)
    assert header
    separator = b"," if b"," in header[1] else None
    titles = [title.strip().decode("latin-1") for title in header[1].split(separator)]
    if separator:
        units = dict(enumerate(header[2].split(separator)))
    else:
        # Some columns have no unit, so each unit goes to the name that it stands under.
        ends = [title.end() for title in re.finditer(rb"\S+", header[1])]
        units = {}
        for unit in re.finditer(rb"\S+", header[2]):
            distances = [abs(end - unit.end()) for end in ends]
            units[distances.index(min(distances))] = unit[0]
    first_row = header[3].split(separator)
    variables = [
        output_variable(title, position, units.get(position, b"").strip().decode("latin-1"))
        for position, title in enumerate(titles[: len(first_row)])
        if position >= _FIRST_VALUE and title not in ("null", "")
    ]
    # The number on the map and in the channel's name. A model built without a map has none.
    has_gis_id = len(first_row) > _GIS_ID and first_row[_GIS_ID].strip() != b"0"
    station = _GIS_ID if has_gis_id else _UNIT

    def station_text(line: bytes) -> bytes:
        cells = line.split(separator, station + 1)
        return cells[station] if len(cells) > station else b""

    header_lines = head.count(b"\n", 0, header.start(3))
    pattern = "," if separator else r"\s+"
    return RowLayout(
        "SWAT+",
        header_lines,
        len(header[3].rstrip()),
        station_text,
        _KEYS,
        variables,
        _WIDTH,
        pattern,
    )


def _step(name: str, dates: pd.DatetimeIndex) -> str:
    """The step that the file's name states or, if it was renamed, that its dates show."""
    if stated := re.search(r"(?:sd|morph|cha|channel|reservoir)_(day|mon|yr|aa)(?![a-z])", name):
        if stated[1] == "aa":
            raise InputError(Message("swat-average-annual"))
        return _STEP_IN_NAME[stated[1]]
    days = dates.unique().sort_values()
    # The last row may be of the day on which the run ended.
    if len(days) > 1:
        if days[:-1].is_year_end.all() and (days[1] - days[0]).days > 31:
            return "yearly"
        if days[:-1].is_month_end.all() and (days[1] - days[0]).days > 27:
            return "monthly"
    if len(days) > 1 or not days[0].is_month_end:
        return "daily"
    raise InputError(Message("swat-step-unknown"))
