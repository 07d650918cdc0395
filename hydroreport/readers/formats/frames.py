"""Tables whose columns are typed already: DataFrames, Series and Parquet files."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.readers.cells import kind_of
from hydroreport.readers.headers import role
from hydroreport.readers.limits import MAX_VALUES, check_columns, check_limit
from hydroreport.readers.reading import Reading, reading_of, recorded
from hydroreport.readers.sources import needed
from hydroreport.settings import ReadOptions


def from_frame(source: pd.DataFrame | pd.Series, options: ReadOptions) -> pd.DataFrame:
    """A table with a plain index that shares the source's columns and leaves it untouched."""
    if isinstance(source, pd.Series):
        # A Series holds values, though it be called `gauge` or `data`.
        named = isinstance(source.name, str) and role(source.name) in (None, "value", "depth")
        table = source.to_frame(source.name if named else "value")
    else:
        table = source.copy(deep=False)
    reading = _renumbered(table)
    if given := options.given():
        reading = replace(reading, options=reading.options.replace(**given))
    if isinstance(table.columns, pd.MultiIndex):
        table.columns = [" ".join(map(str, parts)).strip() for parts in table.columns]
    index, table.index = table.index, pd.RangeIndex(len(table))
    for level in reversed(range(index.nlevels)):
        values = index.get_level_values(level)
        timely = values.dtype.kind == "m" or values.inferred_type == "period"
        timely = timely or (len(values) > 0 and kind_of(values[0]) == "time")
        name = "time" if values.name is None and timely else values.name
        if name is not None and name not in table.columns:
            table.insert(0, name, values)
    table.attrs = {"reading": reading}
    return table if index.equals(table.index) else witnessed(table)


def witnessed(table: pd.DataFrame) -> pd.DataFrame:
    """Record a few of the table's numbers, by which to tell later whether its rows have moved."""
    if reading_of(table).rows is None or not table.columns.is_unique:
        return table
    some = np.arange(0, len(table), len(table) // 500 + 1)
    numeric = [name for name, kind in table.dtypes.items() if kind == np.float64][:4]
    witness = {name: pd.Series(table[name].to_numpy()[some], some) for name in numeric}
    return recorded(table, witness=witness)


def read_parquet(content: bytes, options: ReadOptions) -> pd.DataFrame:
    parquet = needed("pyarrow.parquet", "parquet")
    try:
        file = parquet.ParquetFile(io.BytesIO(content))
        check_columns(file.metadata.num_columns)
        size = file.metadata.num_rows * file.metadata.num_columns
        check_limit(size, MAX_VALUES, "values", "Pass it as a Dask DataFrame.")
        table = file.read().to_pandas(date_as_object=False)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"It is damaged, or not Parquet ({type(error).__name__}).") from error
    return recorded(from_frame(table, options), format="Parquet", rows=range(1, len(table) + 1))


def _renumbered(table: pd.DataFrame) -> Reading:
    """The record for the same rows once they are numbered from 0."""
    reading, index = reading_of(table), table.index
    if (rows := reading.rows) is None:
        return reading
    plain = index.equals(pd.RangeIndex(len(index)))
    if plain:
        labelled = len(index) == len(rows)
    else:
        labelled = index.dtype.kind == "i" and index.min() >= 0 and index.max() < len(rows)
    if not labelled:
        # The index was replaced, so nothing tells any more which rows these were.
        return replace(reading, rows=None, blanked={})
    kept = reading if plain else for_rows(reading, index.to_numpy())
    return replace(kept, rows=None) if _has_moved(table, plain) else kept


def _has_moved(table: pd.DataFrame, plain: bool) -> bool:
    for name, before in reading_of(table).witness.items():
        if name in table.columns and table.columns.is_unique:
            at = before.index if plain else np.flatnonzero(table.index.isin(before.index))
            now = table[name].iloc[at]
            if not now.equals(before.reindex(now.index)):
                return True
    return False


def for_rows(reading: Reading, labels: NDArray[np.int64]) -> Reading:
    """The record of a table that keeps only the rows at `labels`, numbered anew."""
    rows = reading.rows
    kept = labels + rows.start if isinstance(rows, range) else np.asarray(rows)[labels]
    blanked = {
        column: {reason: np.flatnonzero(np.isin(labels, at)) for reason, at in found.items()}
        for column, found in reading.blanked.items()
    }
    return replace(reading, rows=kept, blanked=blanked)
