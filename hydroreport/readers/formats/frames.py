"""Tables whose columns are typed already: DataFrames, Series and Parquet files."""

import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.cells import kind_of
from hydroreport.readers.date_parts import is_clock, join_times, names_clock, names_zone
from hydroreport.readers.headers import role
from hydroreport.readers.limits import MAX_VALUES, check_columns
from hydroreport.readers.reading import Reading, cells_by_column, reading_of, with_record
from hydroreport.readers.sources import needed, refusing_damage
from hydroreport.readers.tables.conversion import as_times, is_label
from hydroreport.readers.tables.header_rows import bare_unit
from hydroreport.readers.tables.typed_columns import TypedColumns
from hydroreport.settings import ReadOptions
from hydroreport.units import is_unit
from hydroreport.vocabulary import topic


def from_columns(columns: Mapping[Any, Any]) -> pd.DataFrame:
    """A DataFrame of arrays that keeps their units, which pandas would drop."""
    parts = {name: values_and_unit(values) for name, values in columns.items()}
    table = pd.DataFrame({name: values for name, (values, _) in parts.items()})
    table.attrs["units"] = {name: unit for name, (_, unit) in parts.items() if unit}
    return table


def values_and_unit(values: Any) -> tuple[Any, str]:
    """The plain values of a pint quantity or a labelled array, and its unit if it states one."""
    if hasattr(values, "magnitude") and hasattr(values, "m_as"):
        return values.magnitude, f"{values.units:D}"
    if hasattr(values, "dims") and hasattr(values.data, "m_as"):
        plain, unit = values_and_unit(values.data)
        return values.copy(data=plain), unit
    return values, str(getattr(values, "attrs", {}).get("units", ""))


def read_frame(source: pd.DataFrame | pd.Series, options: ReadOptions) -> pd.DataFrame:
    """A user's table with the units and times that the same table would have as a file."""
    table = from_frame(source, options)
    reading = reading_of(table)
    # A table that a reader made has been through this already.
    if reading.index is not None or table.empty or not table.columns.is_unique:
        return table
    typed = TypedColumns(range(1, len(table) + 1), reading.options, list(reading.messages))
    original = cells_by_column(table, table.columns.tolist())
    typed.columns = {name: cells for name, cells in original.items() if isinstance(name, str)}
    typed.units = _stated_units(table, source.attrs.get("units")) | dict(reading.units)
    for name, cells in typed.columns.items():
        typed.columns[name] = _without_units(typed, name, cells)
    _join_times(typed)
    # A time of day that was joined to its date stays, since the user may score by it.
    added = {name: cells for name, cells in typed.columns.items() if name not in original}
    if any(cells is not original.get(name) for name, cells in typed.columns.items()):
        table = pd.DataFrame(added | original | typed.columns, copy=False)
    table.attrs["reading"] = reading
    return with_record(
        table,
        messages=tuple(typed.notes),
        units=typed.units,
        blanked={**reading.blanked, **typed.blanked},
        joined={**reading.joined, **typed.joined},
        time_steps={**reading.time_steps, **typed.time_steps},
    )


def _stated_units(table: pd.DataFrame, stated: Any) -> dict[str, str]:
    """The units in `attrs["units"]`: one for each column, or one for a lone column of values."""
    if isinstance(stated, Mapping):
        return {str(name): str(unit) for name, unit in stated.items() if unit and name in table}
    if not isinstance(stated, str):
        return {}
    names = [name for name in table.select_dtypes("number") if role(name) in (None, "value")]
    return {str(names[0]): stated} if len(names) == 1 else {}


def _without_units(typed: TypedColumns, name: str, cells: pd.Series) -> pd.Series:
    """Record the unit of a column of pint quantities, or of one that starts with its unit."""
    first = cells.head(50).dropna().tolist() if cells.dtype.kind == "O" else []
    if first and hasattr(first[0], "m_as"):
        typed.units[name] = values_and_unit(first[0])[1]
        unit = first[0].units
        try:
            return pd.Series([cell.m_as(unit) if hasattr(cell, "m_as") else cell for cell in cells])
        except TypeError as error:
            raise InputError(Message("quantities-of-several-kinds", column=name)) from error
    heads_numbers = len(first) > 1 and kind_of(first[1]) == "number" and not is_label(name)
    if heads_numbers and isinstance(first[0], str) and is_unit(unit := bare_unit(first[0])):
        typed.units.setdefault(name, unit)
    return cells


def _join_times(typed: TypedColumns) -> None:
    """Join times that are spread over columns. Any other times are read when they are used."""
    columns = typed.columns
    clocks = [name for name, cells in columns.items() if is_clock(cells)]
    written = [
        name
        for name, cells in columns.items()
        if cells.dtype.kind == "O" and name not in clocks
        if isinstance(cells.dtype, pd.PeriodDtype) or "time" in map(kind_of, cells.head())
    ]
    hours = [name for name in columns if names_clock(name) and name not in written]
    if written and not (clocks or hours) and not names_zone(columns):
        return
    for name in written:
        as_times(typed, name, columns[name], has_times=True)
    join_times(typed)


def from_frame(source: pd.DataFrame | pd.Series, options: ReadOptions) -> pd.DataFrame:
    """A table with a plain index that shares the source's columns and leaves it untouched."""
    if isinstance(source, pd.Series):
        # A Series holds values, though it be called `gauge` or `data`.
        named = isinstance(source.name, str) and role(source.name) in (None, "value", "depth")
        table = source.to_frame(source.name if named else "value")
    else:
        table = source.copy(deep=False)
    reading = reading_of(table)
    # Sorting, filtering or joining a table gives it another index, even if that looks the same.
    if reading.index is None or not source.index.is_(reading.index):
        reading = _as_own_source(reading, table.index)
    if given := options.given():
        reading = replace(reading, options=reading.options.replace(**given))
    if isinstance(table.columns, pd.MultiIndex):
        table.columns = [" ".join(map(str, parts)).strip() for parts in table.columns]
    index, table.index = table.index, pd.RangeIndex(len(table))
    for level in reversed(range(index.nlevels)):
        values = index.get_level_values(level)
        is_time = values.dtype.kind == "m" or values.inferred_type == "period"
        is_time = is_time or (len(values) > 0 and kind_of(values[0]) == "time")
        name = "time" if values.name is None and is_time else values.name
        if name is not None and name not in table.columns:
            table.insert(0, name, values)
    table.attrs = {"reading": reading}
    return table


def _as_own_source(reading: Reading, index: pd.Index) -> Reading:
    """The record of a table that is no longer a file's: its rows count from 1, in its order."""
    blanked = reading.blanked_among(index) if index.dtype.kind == "i" else {}
    if reading.format != "example":
        reading = replace(reading, name="table", format="DataFrame", messages=())
    rows = range(1, len(index) + 1)
    return replace(reading, path=None, sha256=None, rows=rows, skipped=(), blanked=blanked)


def holds_pairs(names: Iterable[object]) -> bool:
    """Whether there are names of both observed and predicted values."""
    lines = "\n".join(map(str, names)).lower()
    patterns = (topic("formats")[side] for side in ("observed", "predicted"))
    return all(re.search(pattern, lines, re.MULTILINE) for pattern in patterns)


def read_parquet(content: bytes, options: ReadOptions) -> pd.DataFrame:
    parquet = needed("pyarrow.parquet", "parquet")
    with refusing_damage("Parquet"):
        file = parquet.ParquetFile(io.BytesIO(content))
        check_columns(file.metadata.num_columns)
        if (count := file.metadata.num_rows * file.metadata.num_columns) > MAX_VALUES:
            raise InputError(Message("parquet-too-large", count=count, limit=MAX_VALUES))
        table = file.read().to_pandas(date_as_object=False)
    return with_record(read_frame(table, options), format="Parquet")
