"""The long table that every self-describing format comes out as."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.arrays import Floats, Ints
from hydroreport.readers.labels import number_labels
from hydroreport.readers.number_text import ParsedNumbers
from hydroreport.readers.reading import END_TIME, Reading, SkippedRows, limit_column
from hydroreport.records import frozen_record

MEMBER = "member"  # the column that names an ensemble's members
# Column -> one text for all the values, or a text for each.
Labels = Mapping[str, str | pd.Series]


@frozen_record
class LabelledValues:
    """One part of a long table. If a value stands for an interval, `time` is its start."""

    time: pd.DatetimeIndex
    parsed: ParsedNumbers
    labels: Labels
    rows: Ints | None = None
    depth: Floats | None = None
    end_time: pd.DatetimeIndex | None = None
    thickness: Floats | None = None  # of the layer whose middle is at `depth`
    # Of an ensemble, a column for each member in place of `value`. `parsed` is the first.
    members: Mapping[str, ParsedNumbers] = field(default_factory=dict)

    @property
    def by_column(self) -> Mapping[str, ParsedNumbers]:
        return self.members or {"value": self.parsed}


def long_table(
    parts: Sequence[LabelledValues],
    format: str,
    messages: Iterable[Message] = (),
    skipped: Iterable[SkippedRows] = (),
    depth_unit: str = "",
) -> pd.DataFrame:
    """Stack the parts into `time`, `value` and whichever other columns any of them has."""
    parts = [part for part in parts if len(part.time)]
    if not parts:
        raise InputError(Message("format-without-values", format=format))
    if len({part.time.tz is None for part in parts}) > 1:
        raise InputError(Message("series-with-and-without-zone"))
    table = pd.concat([_columns(part, parts[0].time) for part in parts], ignore_index=True)
    table = _with_labels(table, parts)
    blanked = {name: _stacked_reasons(parts, name) for name in parts[0].by_column}
    counts = Counter[Message]()
    for reasons in blanked.values():
        counts.update({reason: len(positions) for reason, positions in reasons.items()})
    missing = [
        Message("values-taken-as-missing", count=count, reason=reason)
        for reason, count in counts.items()
    ]
    rows = [part.rows for part in parts if part.rows is not None]
    table.attrs["reading"] = Reading(
        format=format,
        messages=(*messages, *missing),
        skipped=tuple(entry for entry in skipped if entry.count),
        units={"depth": depth_unit} if depth_unit and "depth" in table else {},
        rows=np.concatenate(rows) if rows else None,
        blanked={name: reasons for name, reasons in blanked.items() if reasons},
        members=dict.fromkeys(parts[0].members, "value"),
    )
    return table


def positions_by_reason(reasons: ArrayLike) -> dict[Message, Ints]:
    """Turn a reason for each cell, or none, into the form of `ParsedNumbers.blanked`."""
    codes, distinct = pd.factorize(np.asarray(reasons, object))
    return {reason: np.flatnonzero(codes == code) for code, reason in enumerate(distinct)}


def _columns(part: LabelledValues, first_times: pd.DatetimeIndex) -> pd.DataFrame:
    columns = {"time": part.time.as_unit("us")}
    columns |= {name: parsed.values for name, parsed in part.by_column.items()}
    if first_times.tz is not None:
        columns["time"] = columns["time"].tz_convert(first_times.tz)
    if part.end_time is not None:
        columns[END_TIME] = part.end_time.as_unit("us")
        if first_times.tz is not None:
            columns[END_TIME] = columns[END_TIME].tz_convert(first_times.tz)
    optional = {
        "depth": part.depth,
        "thickness": part.thickness,
        limit_column("value"): part.parsed.limits,
    }
    for name, values in optional.items():
        if values is not None and not np.isnan(values).all():
            columns[name] = values
    return pd.DataFrame(columns, copy=False)


def _with_labels(table: pd.DataFrame, parts: Sequence[LabelledValues]) -> pd.DataFrame:
    """The table with the labels that any part has, after its time and its values."""
    labels = pd.DataFrame(index=table.index)
    for name in (MEMBER, "station", "parameter", "unit", "statistic"):
        if len((stacked := _stacked_labels(parts, name)).categories):
            labels[name] = stacked
    place = 1 + len(parts[0].by_column)
    return pd.concat([table.iloc[:, :place], labels, table.iloc[:, place:]], axis="columns")


def _stacked_labels(parts: Sequence[LabelledValues], name: str) -> pd.Categorical:
    code_of: dict[str, int] = {}
    stacked = []
    for part in parts:
        label = part.labels.get(name, "")
        if isinstance(label, str):
            positions, texts = np.zeros(1, np.intp), [label]
        else:
            positions, texts = number_labels(label)
        codes = [code_of.setdefault(text, len(code_of)) if text else -1 for text in map(str, texts)]
        own_codes = np.array([*codes, -1], np.min_scalar_type(-len(code_of) - 1))[positions]
        stacked.append(np.broadcast_to(own_codes, len(part.time)))
    return pd.Categorical.from_codes(np.concatenate(stacked), list(code_of), validate=False)


def _stacked_reasons(parts: Sequence[LabelledValues], column: str) -> dict[Message, Ints]:
    stacked: dict[Message, list[Ints]] = {}
    start = 0
    for part in parts:
        for reason, positions in part.by_column[column].blanked.items():
            stacked.setdefault(reason, []).append(positions + start)
        start += len(part.time)
    return {reason: np.concatenate(positions) for reason, positions in stacked.items()}
