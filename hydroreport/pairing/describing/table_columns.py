"""Asking a table about one column: its name, its unit, and whether it holds numbers or labels."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.pairing.describing.column_names import column_name, surely_names_stations
from hydroreport.pairing.values import no_labels
from hydroreport.readers import find_column, limit_column, numbers, reading_of, role, split_unit
from hydroreport.readers.labels import number_labels, sample_of
from hydroreport.readers.reading import END_TIME


def with_text_names(table: pd.DataFrame) -> pd.DataFrame:
    """The table with columns that can each be asked for by a name in text."""
    if table.empty:
        raise InputError(Message("no-rows", file=reading_of(table).name))
    if table.columns.is_unique and all(type(label) is str for label in table.columns.tolist()):
        return table
    texts = pd.Index([str(label) for label in table.columns])
    if texts.has_duplicates:
        repeated = list(texts[texts.duplicated()].unique())
        raise InputError(Message("repeated-columns", columns=repeated))
    return table.set_axis(texts, axis="columns")


def column_named(table: pd.DataFrame, name: str) -> str:
    """The exact name of the column that a user means."""
    return str(find_column(table, name))


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """The columns that could hold values, including those that only their name vouches for."""
    columns = table.columns.tolist()
    others = {END_TIME, *map(limit_column, columns), *reading_of(table).joined}
    return [
        column
        for column, dtype in zip(columns, table.dtypes.tolist(), strict=True)
        if column not in others
        and (dtype.kind in "iuf" or (dtype.kind == "O" and _holds_numbers(table, column)))
    ]


def _holds_numbers(table: pd.DataFrame, column: str) -> bool:
    doubtful = column in reading_of(table).unsettled and role(column) != "time"
    named = column_name(column).side or role(column) in ("value", "station")
    if not (named or doubtful) or (role(column) == "station" and surely_names_stations(column)):
        return False
    if doubtful or role(column) == "station":
        # Numbers that are in doubt still count: reading them will say what is wrong.
        sample = sample_of(table[column]).astype(str)
        return len(sample) > 0 and bool(sample.str.fullmatch(r"[-+]?[\d., ]+").mean() > 0.5)
    try:
        cells = numbers(table, column)
    except InputError as refusal:
        return bool(refusal.choices)
    return cells.limits is not None or bool(np.isfinite(cells.values).any())


def unit_of(table: pd.DataFrame, column: str) -> str:
    """The unit that is stated for a column. Its whole name may be one, as `cfs` is."""
    stated = reading_of(table).units.get(column) or split_unit(column)[1]
    if not stated and units.is_unit(column):
        return split_unit(f"value {column}")[1]
    return stated


def labels_in(table: pd.DataFrame, column: str | None) -> pd.Categorical:
    """A column's labels in order of appearance. Padding makes no second station."""
    if column is None:
        return no_labels(len(table))
    codes, distinct = number_labels(table[column])
    labels = pd.Index(np.asarray(distinct, dtype=object)).infer_objects()
    if labels.dtype.kind == "f" and (np.abs(labels) < 2**53).all() and (labels % 1 == 0).all():
        labels = labels.astype(np.int64)  # whole numbers that an empty cell made floats
    elif labels.dtype.kind == "O":
        written = labels.tolist()
        stripped = [str(label).strip() or None for label in written]
        if stripped != written:
            merged, labels = pd.factorize(pd.Index(stripped))
            codes = np.append(merged, -1)[codes]
    return pd.Categorical.from_codes(codes, labels, validate=False)


def could_be_labels(cells: pd.Series) -> bool:
    """Whether a column could hold labels: text could, and so could whole numbers that repeat."""
    if cells.dtype.kind != "f":
        return cells.dtype.kind != "M"
    if len(cells) and pd.notna(first := cells.iloc[0]) and float(first) % 1 > 0:
        return False  # one fraction settles it, and a table may have hundreds of runs
    sample = sample_of(cells)
    return bool((sample % 1 == 0).all()) and 0 < sample.nunique() <= len(sample) // 2


def column_choices(setting: str, columns: Iterable[str]) -> list[Choice]:
    """A choice for each column that a setting could name."""
    return [Choice(Message("the-column", column=column), setting, column) for column in columns]
