"""Tables whose columns are typed already: DataFrames, Series and Parquet files."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.cells import kind_of
from hydroreport.readers.headers import role
from hydroreport.readers.limits import MAX_VALUES, check_columns
from hydroreport.readers.reading import Reading, reading_of, recorded
from hydroreport.readers.sources import needed
from hydroreport.settings import ReadOptions
from hydroreport.vocabulary import topic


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
        reading = own_source(reading, table.index)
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


def own_source(reading: Reading, index: pd.Index) -> Reading:
    """The record of a table that is no longer a file's: its rows count from 1, in its order."""
    blanked = {
        column: {reason: np.flatnonzero(index.isin(labels)) for reason, labels in reasons.items()}
        for column, reasons in reading.blanked.items()
        if index.dtype.kind == "i"
    }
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
    try:
        file = parquet.ParquetFile(io.BytesIO(content))
        check_columns(file.metadata.num_columns)
        if (count := file.metadata.num_rows * file.metadata.num_columns) > MAX_VALUES:
            raise InputError(Message("parquet-too-large", count=count, limit=MAX_VALUES))
        table = file.read().to_pandas(date_as_object=False)
    except InputError:
        raise
    except Exception as error:
        raise InputError(Message("damaged-format", format="Parquet")) from error
    return recorded(from_frame(table, options), format="Parquet")
