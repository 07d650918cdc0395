"""The long table that every self-describing format comes out as."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.formatting import counted
from hydroreport.messages import Message
from hydroreport.readers.numeric import Parsed
from hydroreport.readers.reading import Reading, limit_column

LABELS = ("station", "parameter", "unit", "statistic")


@dataclass(frozen=True, eq=False)
class Series:
    """A run of values. A label is one text for them all, or one for each."""

    time: pd.DatetimeIndex
    parsed: Parsed
    labels: dict[str, str | pd.Series] = field(default_factory=dict)
    depth: NDArray[np.float64] | None = None
    rows: NDArray[np.int64] | None = None


def long_table(
    series: Sequence[Series], format: str, notes: Sequence[str] = (), depth_unit: str = ""
) -> pd.DataFrame:
    """Stack series into `time`, `value` and whichever labels any of them has."""
    series = [each for each in series if len(each.time)]
    if not series:
        raise InputError(f"It is in the format {format}, but holds no values.")
    zones = {each.time.tz for each in series}
    if len(zones) > 1 and None in zones:
        raise InputError("Some of its series name a time zone and some do not. Split the file.")
    clocks = [each.time.as_unit("us") for each in series]
    clocks = [clock.tz_convert(clocks[0].tz) for clock in clocks] if len(zones) > 1 else clocks
    columns = {
        "time": clocks[0].append(clocks[1:]),
        "value": np.concatenate([each.parsed.values for each in series]),
    }
    for name in LABELS:
        if len((labels := _stacked_labels(series, name)).categories):
            columns[name] = labels
    for name, parts in (
        ("depth", [each.depth for each in series]),
        (limit_column("value"), [each.parsed.limits for each in series]),
    ):
        if any(part is not None and not np.isnan(part).all() for part in parts):
            sized = zip(parts, clocks, strict=True)
            columns[name] = np.concatenate(
                [np.full(len(clock), np.nan) if part is None else part for part, clock in sized]
            )
    blanked = _stacked_reasons(series)
    missing = (f"{counted(len(at), 'value')} taken as missing ({r})." for r, at in blanked.items())
    rows = [each.rows for each in series if each.rows is not None]
    table = pd.DataFrame(columns, copy=False)
    table.attrs["reading"] = Reading(
        format=format,
        messages=(*notes, *missing),
        units={"depth": depth_unit} if depth_unit and "depth" in columns else {},
        rows=np.concatenate(rows) if rows else None,
        blanked={"value": blanked} if blanked else {},
    )
    return table


def _stacked_labels(series: Sequence[Series], name: str) -> pd.Categorical:
    known: dict[str, int] = {}
    codes = []
    for each in series:
        label = each.labels.get(name, "")
        own, texts = (
            (np.zeros(len(each.time), np.int8), [label])
            if isinstance(label, str)
            else pd.factorize(label)
        )
        merged = [known.setdefault(text, len(known)) if text else -1 for text in map(str, texts)]
        codes.append(np.array([*merged, -1], np.int32)[own])
    return pd.Categorical.from_codes(np.concatenate(codes), list(known))


def _stacked_reasons(series: Sequence[Series]) -> dict[Message, NDArray[np.int64]]:
    parts: dict[Message, list[NDArray[np.int64]]] = {}
    start = 0
    for each in series:
        for reason, at in each.parsed.blanked.items():
            parts.setdefault(reason, []).append(at + start)
        start += len(each.time)
    return {reason: np.concatenate(found) for reason, found in parts.items()}
