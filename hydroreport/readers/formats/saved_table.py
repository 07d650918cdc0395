"""The file in which a project keeps a table that was held in memory.

It is JSON that states each column's type and all that was known of the table. A CSV would have to
be interpreted again, and `007`, `NA` or a station called `Total` could come back as something else.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.readers.reading import Reading, SkippedRows, reading_of
from hydroreport.settings import ReadOptions

SAVED_TABLE = b'{"hydroreport table":'
_VERSION = 1
_RECORDS = (Reading, SkippedRows, ReadOptions, Choice)


def saved_table_bytes(table: pd.DataFrame) -> bytes:
    """The file for a table as `load` gives it, with its rows numbered from 0."""
    content = {
        "hydroreport table": _VERSION,
        "names": _stored(list(table.columns)),
        "columns": [_stored_column(column) for _, column in table.items()],
        # Whoever is sent the project need not learn the names of the sender's folders.
        "reading": _stored(replace(reading_of(table), path=None, index=None)),
    }
    return json.dumps(content).encode()


def read_saved_table(content: bytes) -> pd.DataFrame:
    """The table that was saved, with its record."""
    try:
        saved = json.loads(content)
        if saved["hydroreport table"] != _VERSION:
            raise ValueError(saved["hydroreport table"])
        table = pd.DataFrame(dict(enumerate(map(_restored_column, saved["columns"]))))
        table.columns = pd.Index(_restored(saved["names"]), tupleize_cols=False)
        table.attrs["reading"] = _restored(saved["reading"])
    except Exception as error:
        raise InputError(Message("saved-table-damaged")) from error
    return table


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
    return {"type": str(kind), "cells": _stored(column.tolist())}


def _restored_column(saved: Mapping[str, Any]) -> pd.Series:
    if saved["type"] == "category":
        kind = pd.CategoricalDtype(_restored_column(saved["categories"]), saved["ordered"])
        return pd.Series(pd.Categorical.from_codes(saved["values"], dtype=kind))
    if "cells" in saved:
        return pd.Series(_restored(saved["cells"]), dtype=saved["type"])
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


def _stored(value: Any) -> Any:
    """A value as JSON can hold it. What JSON has no type for becomes {its kind: its parts}."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Series([value])[0]
    elif isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_stored(item) for item in value]
    kind, parts = _kind_and_parts(value)
    return {kind: _stored(parts)}


def _kind_and_parts(value: Any) -> tuple[str, list[Any]]:
    if value is pd.NA or value is pd.NaT or value is ...:
        return str(value), []
    if isinstance(value, _RECORDS):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        return type(value).__name__, [parts]
    match value:
        case Message():
            return "message", [value.code, value.values]
        case InputError():
            return "refusal", [value.message, value.choices]
        case Mapping():
            return "mapping", [list(item) for item in value.items()]
        case tuple():
            return "tuple", list(value)
        case range():
            return "range", [value.start, value.stop, value.step]
        case np.ndarray() if value.dtype.kind in "biufmM":
            return "array", list(_stored_array(value).values())
        case pd.Series():
            return "series", [value.to_numpy(), value.index.to_numpy()]
        case datetime():
            return "datetime", [value.isoformat(), _stored_zone(value.tzinfo)]
        case date():
            return "date", [value.isoformat()]
        case time():
            return "time", [value.isoformat()]
        case timedelta():
            return "timedelta", [pd.Timedelta(value).isoformat()]
        case pd.Period():
            return "period", [value.ordinal, value.freqstr]
        case Decimal():
            return "decimal", [str(value)]
    # Such as a shape in a column of places, which can serve only as a label.
    return "text", [str(value)]


def _datetime(text: str, zone: str | float | None) -> pd.Timestamp:
    moment = pd.Timestamp(text)
    return moment if zone is None else moment.tz_convert(_restored_zone(zone))


def _message(code: str, values: Mapping[str, Any]) -> Message:
    message = Message(code, **values)
    str(message)  # fails now, and not in a report, if the catalogue lacks the code
    return message


# The only things that a file can have made.
_MAKERS: dict[str, Callable[..., Any]] = {
    "<NA>": lambda: pd.NA,
    "NaT": lambda: pd.NaT,
    "Ellipsis": lambda: ...,
    "Reading": lambda parts: Reading(**parts),
    "SkippedRows": lambda parts: SkippedRows(**parts),
    "ReadOptions": lambda parts: ReadOptions(**parts),
    "Choice": lambda parts: Choice(**parts),
    "message": _message,
    "refusal": InputError,
    "mapping": lambda *items: dict(items),
    "tuple": lambda *items: items,
    "range": range,
    "array": lambda kind, values: _restored_array({"type": kind, "values": values}),
    "series": pd.Series,
    "datetime": _datetime,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": pd.Timedelta,
    "period": lambda ordinal, step: pd.Period(ordinal=ordinal, freq=step),
    "decimal": Decimal,
    "text": str,
}


def _restored(saved: Any) -> Any:
    if isinstance(saved, list):
        return [_restored(item) for item in saved]
    if isinstance(saved, dict):
        [(kind, parts)] = saved.items()
        return _MAKERS[kind](*_restored(parts))
    return saved
