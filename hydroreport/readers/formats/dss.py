"""Time series in HEC-DSS 7 files, read through hecdss.

A record's path is /A/B/C/D/E/F/: group, location, parameter, dates, step and version.
"""

import re
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.formats.intervals import StatedTimes, over_intervals
from hydroreport.readers.formats.long_table import LabelledValues, long_table
from hydroreport.readers.formats.own_process import read_in_own_process
from hydroreport.readers.limits import check_output_values
from hydroreport.readers.number_text import ParsedNumbers
from hydroreport.readers.sources import File, needed
from hydroreport.readers.wanted import Wanted
from hydroreport.units import printed
from hydroreport.vocabulary import topic
from hydroreport.vocabulary.zones import zone_named

# The library's own mark, and the two that older programs wrote.
_MISSING = (float(np.finfo(np.float32).min), -901.0, -902.0)


def read_dss(file: File, wanted: Wanted) -> pd.DataFrame:
    # The header gives the file's length in words of 8 bytes. The library does not check it.
    if len(file.content) < 8 * (int.from_bytes(file.content[40:48], "little") - 1):
        raise InputError(Message("damaged-format", format="HEC-DSS"))
    parts, messages = read_in_own_process(_wanted_series, "HEC-DSS", file.content, wanted)
    return long_table(parts, "HEC-DSS", messages)


def _wanted_series(path: str, wanted: Wanted) -> tuple[list[LabelledValues], list[Message]]:
    library = needed("hecdss.hecdss", "dss")
    # Left alone, the library drops the missing values of an irregular series, which stretches the
    # next value's period over the gap. It drops a zone such as `PST`. It also replaces the times
    # that it has read with its own, and fails on some steps. This process has no other user of it.
    library.DSS_UNDEFINED_VALUE = np.nan
    library.ZoneInfo = lambda name: None
    library.RegularTimeSeries._generate_times = lambda series: None
    parts, messages = [], []
    with library.HecDss(path) as dss:
        records = list(dss.get_catalog())
        kinds = ("RegularTimeSeries", "IrregularTimeSeries")
        paths = sorted((record for record in records if record.recType.name in kinds), key=str)
        if not paths:
            raise InputError(Message("dss-without-series"))
        if others := len(records) - len(paths):
            messages.append(Message("dss-other-records", count=others))
        labels = _labels(paths)
        chosen = wanted.series_among([(label["station"], label["parameter"]) for label in labels])
        if unread := len(paths) - len(chosen):
            messages.append(Message("series-not-wanted", count=unread))
        value_count = 0
        for position in chosen:
            series = dss.get(str(paths[position]))
            parts.append(_values(series, paths[position].E, labels[position], messages))
            value_count += len(parts[-1].time)
            check_output_values(value_count)
    return parts, messages


def _labels(paths: list[Any]) -> list[dict[str, str]]:
    """The station and parameter of each series, with the other parts that tell two apart."""
    parts = pd.DataFrame([{part: getattr(path, part) for part in "ABCEF"} for path in paths])
    upper = parts.map(str.upper)
    station, parameter = parts.B.mask(parts.B == "", parts.A), parts.C
    in_several_groups = upper.groupby("B").A.transform("nunique") > 1
    station = station.mask(in_several_groups & (parts.B != ""), parts.A + "/" + parts.B)
    for part, glue in (("E", ", "), ("F", ", version ")):
        differs = upper.groupby([station.str.upper(), parameter.str.upper()])[part]
        # At every station, so that a plain `FLOW` never means only some of the flows.
        is_shared = upper.C.isin(upper.C[differs.transform("nunique") > 1])
        parameter = parameter.mask(is_shared, (parameter + glue + parts[part]).str.strip())
    return pd.DataFrame({"station": station, "parameter": parameter}).to_dict("records")


def _values(
    series: Any, step: str, labels: dict[str, str], messages: list[Message]
) -> LabelledValues:
    words = topic("model_output")["dss"]
    stamps = pd.DatetimeIndex(list(series.times))
    values = np.where(np.isin(series.values, _MISSING), np.nan, series.values)
    value_type = series.data_type.strip().upper()
    method = words["methods"].get(value_type)
    if method and len(stamps):
        # A period's value is stamped at its end. The library gives 24:00 as the next midnight.
        starts = _period_starts(stamps, step)
        if starts is None:
            starts, stamps, values = stamps[:-1], stamps[1:], values[1:]
            messages.append(Message("dss-value-without-period", path=series.id))
    # DSS stores whole blocks of time, which are padded with missing values.
    filled = np.flatnonzero(~np.isnan(values))
    if not len(filled):
        messages.append(Message("dss-empty-series", path=series.id))
        return LabelledValues(stamps[:0], ParsedNumbers(values[:0]), labels)
    kept = slice(filled[0], filled[-1] + 1)
    timing = StatedTimes(stamps[kept], "instant" if value_type.startswith("INST") else "")
    if method and starts is not None:
        timing = over_intervals(starts[kept], stamps[kept], method)
    start, end = timing.start, timing.end
    if name := series.time_zone_name:
        if (zone := zone_named(name)) is None:
            messages.append(Message("dss-unknown-zone", path=series.id, zone=name))
        start = start.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
        if end is not None:
            end = end.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
    unit = series.units.strip()
    unit = printed(words["units"].get(unit.upper(), unit))
    labels = labels | {"unit": unit, "statistic": timing.statistic}
    return LabelledValues(start, ParsedNumbers(values[kept]), labels, end_time=end)


def _period_starts(ends: pd.DatetimeIndex, step: str) -> pd.DatetimeIndex | None:
    """The start of each period, or None if the step is irregular."""
    if parts := re.fullmatch(r"~?(\d+)(second|minute|hour|day|week|month|year)s?", step.lower()):
        return ends - pd.DateOffset(**{f"{parts[2]}s": int(parts[1])})
    if first_days := topic("model_output")["dss"]["parts_of_month"].get(step.lower()):
        last_days = ends - pd.Timedelta(days=1)
        first_day = np.array(first_days)[np.searchsorted(first_days, last_days.day, "right") - 1]
        return last_days - pd.to_timedelta(last_days.day - first_day, "D")
    return None
