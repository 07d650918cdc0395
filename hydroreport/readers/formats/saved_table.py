"""The file in which a project keeps a table that was held in memory.

It is JSON that states each column's type and all that was known of the table. A CSV would have to
be interpreted again, and `007`, `NA` or a station called `Total` could come back as something else.

Every later release must open it, so each key is spelled out here and none comes from a name in
the code. Notes are kept as sentences, since their codes may change. docs/inputs.md has the format.
"""

import json
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.readers.numeric import codes_among
from hydroreport.readers.reading import Reading, SkippedRows, reading_of
from hydroreport.settings import ReadOptions

SAVED_TABLE = b'{"hydroreport table":'
_VERSION = 1
# A key in the file -> the field of `Reading` that holds the same text, flag or mapping of texts.
_PLAIN_FIELDS = {
    "name": "name",
    "sha256": "sha256",
    "format": "format",
    "simulated": "simulated",
    "inferred": "inferred",
    "units": "units",
    "time steps": "time_steps",
    "joined": "joined",
}
# These are written only if the table has them.
_STATED_FIELDS = ("sides", "members", "variables", "station_coordinates")
# The options that still bear on a table's cells. A project file has the same names for them.
_OPTIONS = ("decimal", "date_order", "missing", "base_date")


def saved_table_bytes(table: pd.DataFrame) -> bytes:
    """The file for a table as `load` gives it, with its rows numbered from 0."""
    content = {
        "hydroreport table": _VERSION,
        "names": list(map(_stored_cell, table.columns)),
        "columns": [_stored_column(column) for _, column in table.items()],
        "reading": _stored_reading(reading_of(table)),
    }
    return json.dumps(content).encode()


def read_saved_table(content: bytes) -> pd.DataFrame:
    """The table that was saved, with its record."""
    try:
        saved = json.loads(content)
        if saved["hydroreport table"] != _VERSION:
            raise ValueError(saved["hydroreport table"])
        table = pd.DataFrame(dict(enumerate(map(_restored_column, saved["columns"]))))
        table.columns = pd.Index(list(map(_restored_cell, saved["names"])))
        table.attrs["reading"] = _restored_reading(saved["reading"])
    except Exception as error:
        raise InputError(Message("saved-table-damaged")) from error
    return table


def _stored_reading(reading: Reading) -> dict[str, Any]:
    """All but the path: whoever is sent the project need not learn the sender's folders."""
    rows = reading.rows
    stated = {field: field for field in _STATED_FIELDS if getattr(reading, field)}
    return {key: getattr(reading, field) for key, field in (_PLAIN_FIELDS | stated).items()} | {
        "options": {name: getattr(reading.options, name) for name in _OPTIONS},
        "notes": list(reading.notes),
        "rows": {"first": rows.start, "last": rows.stop - 1}
        if isinstance(rows, range)
        else _listed(rows),
        "skipped": [
            {"outcome": entry.outcome, "reason": str(entry.reason), "count": int(entry.count)}
            for entry in reading.skipped
        ],
        "made missing": [
            {
                "column": column,
                "reason": str(reason),
                "codes": codes_among([reason]),
                "rows": _listed(positions),
            }
            for column, reasons in reading.blanked.items()
            for reason, positions in reasons.items()
        ],
        "questions": [
            {
                "column": column,
                "question": str(error.message),
                "answers": [
                    {
                        "meaning": str(choice.meaning),
                        "option": choice.setting,
                        "value": choice.value,
                    }
                    for choice in error.choices
                ],
            }
            for column, error in reading.unsettled.items()
        ],
    }


def _restored_reading(saved: Mapping[str, Any]) -> Reading:
    rows = saved["rows"]
    if isinstance(rows, dict):
        rows = range(rows["first"], rows["last"] + 1)
    elif rows is not None:
        rows = np.array(rows, np.int64)
    blanked: dict[str, dict[Message, Any]] = {}
    for entry in saved["made missing"]:
        reason = _sentence(entry["reason"])
        if entry["codes"]:
            reason = Message("missing-code", number=entry["codes"][0])
        blanked.setdefault(entry["column"], {})[reason] = np.array(entry["rows"], np.int64)
    unsettled = {}
    for entry in saved["questions"]:
        choices = [
            Choice(_sentence(answer["meaning"]), answer["option"], answer["value"])
            for answer in entry["answers"]
        ]
        unsettled[entry["column"]] = InputError(_sentence(entry["question"]), choices)
    return Reading(
        **{field: saved[key] for key, field in _PLAIN_FIELDS.items()},
        **{field: saved.get(field, {}) for field in _STATED_FIELDS},
        options=ReadOptions(**{name: saved["options"][name] for name in _OPTIONS}),
        messages=tuple(map(_sentence, saved["notes"])),
        rows=rows,
        skipped=tuple(
            SkippedRows(entry["outcome"], _sentence(entry["reason"]), entry["count"])
            for entry in saved["skipped"]
        ),
        blanked=blanked,
        unsettled=unsettled,
    )


def _listed(numbers: Any) -> list[int] | None:
    return None if numbers is None else np.asarray(numbers).tolist()


def _sentence(text: str) -> Message:
    return Message("saved-sentence", text=text)


def _stored_column(column: pd.Series) -> dict[str, Any]:
    kind = column.dtype
    if isinstance(kind, pd.CategoricalDtype):
        return {
            "type": "category",
            "categories": _stored_column(pd.Series(kind.categories)),
            "ordered": kind.ordered,
            "values": column.cat.codes.tolist(),
        }
    if isinstance(kind, pd.DatetimeTZDtype):
        return _stored_column(column.dt.tz_convert(None)) | {"zone": _stored_zone(kind.tz)}
    if isinstance(kind, np.dtype) and kind.kind in "biufmM":
        return _stored_array(column.to_numpy())
    if kind.kind == "M":  # Arrow's times, whose type cannot always be read back from its name
        return _stored_column(pd.Series(column.tolist()))
    return {"type": str(kind), "cells": list(map(_stored_cell, column.tolist()))}


def _restored_column(saved: Mapping[str, Any]) -> pd.Series:
    if saved["type"] == "category":
        kind = pd.CategoricalDtype(_restored_column(saved["categories"]), saved["ordered"])
        return pd.Series(pd.Categorical.from_codes(saved["values"], dtype=kind))
    if "cells" in saved:
        return pd.Series(list(map(_restored_cell, saved["cells"])), dtype=saved["type"])
    column = pd.Series(_restored_array(saved))
    if "zone" in saved:
        return column.dt.tz_localize("UTC").dt.tz_convert(_restored_zone(saved["zone"]))
    return column


def _stored_array(array: np.ndarray) -> dict[str, Any]:
    if array.dtype.kind == "M":
        values = array.astype(str)
    elif array.dtype.kind == "m":
        values = array.astype(np.int64)
    else:
        values = array
    return {"type": str(array.dtype), "values": values.tolist()}


def _restored_array(saved: Mapping[str, Any]) -> np.ndarray:
    # The type's size is in the file's hands, so a type of text could fill the memory.
    if np.dtype(saved["type"]).kind not in "biufmM":
        raise ValueError(saved["type"])
    return np.array(saved["values"], saved["type"])


def _stored_zone(zone: tzinfo | None) -> str | float | None:
    """A zone's name, or its seconds ahead of UTC. Offsets alone would lose its summer time."""
    if zone is None:
        return None
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):  # zoneinfo's or pytz's
        return name
    offset = zone.utcoffset(None)
    if offset is None:
        raise InputError(Message("saved-table-unnamed-zone"))
    return offset.total_seconds()


def _restored_zone(zone: str | float) -> tzinfo:
    return ZoneInfo(zone) if isinstance(zone, str) else timezone(timedelta(seconds=zone))


def _stored_cell(cell: Any) -> Any:
    """A cell as JSON can hold it. What JSON has no type for becomes {its kind: its parts}."""
    if isinstance(cell, np.datetime64 | np.timedelta64):
        cell = pd.Series([cell])[0]
    elif isinstance(cell, np.generic):
        cell = cell.item()
    if cell is pd.NA or cell is pd.NaT:
        return {"no value" if cell is pd.NA else "no time": []}
    match cell:
        case None | str() | int() | float():
            return cell
        case datetime():
            return {"datetime": [cell.isoformat(), _stored_zone(cell.tzinfo)]}
        case date():
            return {"date": [cell.isoformat()]}
        case time():
            return {"time": [cell.isoformat()]}
        case timedelta():
            return {"timedelta": [pd.Timedelta(cell).isoformat()]}
        case pd.Period():
            return {"period": [cell.ordinal, cell.freqstr]}
        case Decimal():
            return {"decimal": [str(cell)]}
    # Such as a shape in a column of places, which can serve only as a label.
    return str(cell)


def _datetime(text: str, zone: str | float | None) -> pd.Timestamp:
    moment = pd.Timestamp(text)
    return moment if zone is None else moment.tz_convert(_restored_zone(zone))


# The only things that a file can have made.
_MAKERS: dict[str, Callable[..., Any]] = {
    "no value": lambda: pd.NA,
    "no time": lambda: pd.NaT,
    "datetime": _datetime,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": pd.Timedelta,
    "period": lambda ordinal, step: pd.Period(ordinal=ordinal, freq=step),
    "decimal": Decimal,
}


def _restored_cell(saved: Any) -> Any:
    if not isinstance(saved, dict):
        return saved
    [(kind, parts)] = saved.items()
    return _MAKERS[kind](*parts)
