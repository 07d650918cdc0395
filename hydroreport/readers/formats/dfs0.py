"""Time series of DHI's MIKE programs."""

import os
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.arrays import Floats
from hydroreport.readers.dates import base_date
from hydroreport.readers.formats.frames import holds_pairs
from hydroreport.readers.formats.intervals import StatedTimes, over_intervals
from hydroreport.readers.formats.long_table import LabelledValues, long_table
from hydroreport.readers.headers import key, role
from hydroreport.readers.numeric import parse_numbers
from hydroreport.readers.reading import END_TIME, with_record
from hydroreport.readers.sources import File, needed, refusing_damage
from hydroreport.settings import ReadOptions
from hydroreport.units import printed
from hydroreport.vocabulary import topic


class _SystemPath(str):
    """A path that reaches the system unchanged. DHI's library would encode it as Windows-1252."""

    def encode(self, encoding: str = "", errors: str = "") -> bytes:
        return str(self).encode("mbcs") if os.name == "nt" else os.fsencode(str(self))


def read_dfs0(file: File, options: ReadOptions) -> pd.DataFrame:
    axis, items, matrix = _contents(file.content)
    if not (axis.IsCalendar() or options.base_date):
        raise InputError(Message("dfs0-relative-times"))
    start = axis.StartDateTime if axis.IsCalendar() else base_date(options.base_date or "", None)
    stamps = pd.Timestamp(start) + pd.to_timedelta(matrix[:, 0], "s").round("ms")
    columns = dict(zip(items, matrix[:, 1:].T, strict=True))
    # Profiles repeat each time, once for each level, with an item `z` that points up or down.
    levels = [item for item in items if key(item.Name) == "z" or role(item.Name) == "depth"]
    depth, depth_unit, unsettled = None, "", {}
    if levels and stamps.has_duplicates:
        z = columns[levels[0]]
        if not (z > 0).any() or (role(levels[0].Name) == "depth" and not (z < 0).any()):
            depth, depth_unit = np.abs(columns.pop(levels[0])), _unit(levels[0])
        else:
            # It may point either way, which is settled in pairing.
            unsettled[f"{levels[0].Name} ({_unit(levels[0]) or '-'})"] = columns.pop(levels[0])
    parts, messages, names = [], [], []
    copies: Counter[str] = Counter()
    for item, values in columns.items():
        # Items of one name are different series all the same.
        copies[item.Name] += 1
        name = item.Name if copies[item.Name] == 1 else f"{item.Name}_{copies[item.Name]}"
        names.append(name)
        timing, values = _over_steps(item.ValueType.name, stamps, values, options)
        if len(values) < len(stamps):
            messages.append(Message("dfs0-value-without-interval", item=name))
        # MIKE names the items of a point output `Station: Quantity`.
        station, _, parameter = map(str.strip, name.rpartition(": "))
        labels = {"station": station, "parameter": parameter, "unit": _unit(item)}
        labels["statistic"] = timing.statistic
        parsed = parse_numbers(pd.Series(values), options)
        parts.append(LabelledValues(timing.start, parsed, labels, None, depth, timing.end))
    is_one_place = depth is None and not any(part.labels["station"] for part in parts)
    same_times = all(part.time.equals(parts[0].time) for part in parts)
    if holds_pairs(names) and is_one_place and same_times:
        table = _side_by_side(parts, names, messages)
    else:
        table = long_table(parts, "dfs0", messages, depth_unit=depth_unit)
    for name, z in unsettled.items():
        table[name] = np.resize(z, len(table))
    return table


def _side_by_side(
    parts: list[LabelledValues], names: list[str], messages: list[Message]
) -> pd.DataFrame:
    """Observed and predicted items at the same times are pairs already: a column for each."""
    table = long_table(parts[:1], "dfs0").filter(["time", "statistic", END_TIME])
    units, blanked = {}, {}
    for name, part in zip(names, parts, strict=True):
        table[name], blanked[name] = part.parsed.values, part.parsed.blanked
        if part.labels["unit"]:
            units[name] = part.labels["unit"]
    return with_record(table, units=units, blanked=blanked, messages=tuple(messages))


def _contents(content: bytes) -> tuple[Any, list[Any], Floats]:
    """The time axis, the items, and a row for each step: its seconds, then the items' values."""
    library = needed("mikecore.DfsFileFactory", "dfs0").DfsFileFactory
    # The library reads only from a path.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "series.dfs0")
        path.write_bytes(content)
        with refusing_damage("dfs0"):
            dfs = library.DfsGenericOpen(_SystemPath(path))
            is_series = all(item.ElementCount == 1 for item in dfs.ItemInfo)
            matrix = dfs.ReadDfs0DataDouble() if is_series else None
            dfs.Close()
    if matrix is None:
        raise InputError(Message("dfs-not-series"))
    deleted = (dfs.FileInfo.DeleteValueDouble, dfs.FileInfo.DeleteValueFloat)
    return dfs.FileInfo.TimeAxis, dfs.ItemInfo, np.where(np.isin(matrix, deleted), np.nan, matrix)


def _over_steps(
    value_type: str, stamps: pd.DatetimeIndex, values: Floats, options: ReadOptions
) -> tuple[StatedTimes, Floats]:
    """Give each value the step between two stamps that its type says it stands for."""
    # Instantaneous is what MIKE writes unless told otherwise, so it states nothing.
    if value_type == "Instantaneous" or len(stamps) < 2 or stamps.has_duplicates:
        return StatedTimes(stamps), values
    # The outermost value has an interval only if the steps are regular.
    step = pd.DatetimeIndex(stamps, freq="infer").freq
    if value_type == "Accumulated":
        values = np.diff(parse_numbers(pd.Series(values), options).values)
    elif value_type == "MeanStepForward" and step:
        stamps = pd.date_range(stamps[0], periods=len(stamps) + 1, freq=step)
    elif value_type == "MeanStepForward":
        values = values[:-1]
    elif step and values[0] != 0:
        stamps = pd.date_range(end=stamps[-1], periods=len(stamps) + 1, freq=step)
    else:
        # A first 0 only marks the start of the first step.
        values = values[1:]
    method = "sum" if value_type.endswith("Accumulated") else "mean"
    return over_intervals(stamps[:-1], stamps[1:], method), values


def _unit(item: Any) -> str:
    """The unit of an item, from its name in DHI's list, such as `mu_g_per_meter_pow_3`."""
    name = needed("mikeio", "dfs0").EUMUnit(item.Quantity.Unit).name
    for pattern, spelling in topic("formats")["mike_units"].items():
        name = re.sub(pattern, spelling, name)
    return printed(name.strip())
