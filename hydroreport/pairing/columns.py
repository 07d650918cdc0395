"""A table's columns as pairs hold them: values with their reasons, labels, depths and rows."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport import units
from hydroreport.errors import InputError, listing
from hydroreport.pairing.names import folded
from hydroreport.pairing.pairs import Column, Floats, Ints
from hydroreport.readers import find_column, numbers, reading_of, role, split_unit
from hydroreport.settings import fold

_SHARE_OF_LIMIT = {
    "half": (0.5, "at half its limit"),
    "limit": (1, "at its limit"),
    "zero": (0, "as 0"),
}
_FROM_TIME = ("month", "season", "year", "water_year", "period")

# A label column as codes into its texts.
Texts = tuple[Ints, list[str]]


def with_text_names(table: pd.DataFrame) -> pd.DataFrame:
    """The table with columns that can each be asked for by a name in text."""
    called = pd.Index([str(label) for label in table.columns])
    if called.has_duplicates:
        twice = listing(called[called.duplicated()].unique())
        raise InputError(f"Several columns are called {twice}. Rename all but one.")
    return table if called.equals(table.columns) else table.set_axis(called, axis="columns")


def column_named(table: pd.DataFrame, name: str) -> str:
    return str(find_column(table, name))


def mark(
    phrases: pd.Categorical | None, where: NDArray[np.bool_], phrase: str | None
) -> pd.Categorical | None:
    """Give the rows in `where` this phrase, or take theirs away."""
    if not where.any() or (phrases is None and phrase is None):
        return phrases
    known = [] if phrases is None else list(phrases.categories)
    if phrase is not None and phrase not in known:
        known.append(phrase)
    code = np.int16(-1 if phrase is None else known.index(phrase))
    codes = np.where(where, code, np.int16(-1) if phrases is None else phrases.codes)
    return pd.Categorical.from_codes(codes, known, validate=False)


def leave_out(column: Column, where: NDArray[np.bool_], reason: str) -> Column:
    """Blank the values in `where`. Those that are blank already keep their own reason."""
    if not where.any():
        return column
    where = where & ~np.isnan(column.values)
    values = np.where(where, np.nan, column.values)
    return Column(values, mark(column.why, where, reason), mark(column.altered, where, None))


def take(column: Column, rows: Ints) -> Column:
    why, altered = (None if each is None else each[rows] for each in (column.why, column.altered))
    return Column(column.values[rows], why, altered)


def stack(columns: Sequence[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    sizes = [len(column.values) for column in columns]
    return Column(
        np.concatenate([column.values for column in columns]),
        _stack_phrases([column.why for column in columns], sizes),
        _stack_phrases([column.altered for column in columns], sizes),
    )


def _stack_phrases(
    parts: Sequence[pd.Categorical | None], sizes: Sequence[int]
) -> pd.Categorical | None:
    known = list(dict.fromkeys(c for part in parts if part is not None for c in part.categories))
    if not known:
        return None
    codes = [
        np.full(size, -1, np.int8) if part is None else part.set_categories(known).codes
        for part, size in zip(parts, sizes, strict=True)
    ]
    return pd.Categorical.from_codes(np.concatenate(codes), known, validate=False)


def values_of(table: pd.DataFrame, column: str, non_detects: str) -> Column:
    """A column's numbers, with something in place of each non-detect whose limit is known."""
    cells = numbers(table, column)
    if cells.limits is None:
        return Column(cells.values, cells.why)
    if non_detects == "omit":
        return Column(cells.values, mark(cells.why, ~np.isnan(cells.limits), "non-detect"))
    share, wording = _SHARE_OF_LIMIT[non_detects]
    known = np.isfinite(cells.limits)
    values = np.where(known, share * np.where(known, cells.limits, 0), cells.values)
    why = mark(cells.why, np.isinf(cells.limits), "non-detect with no known limit")
    altered = mark(None, known, f"non-detect taken {wording}")
    return Column(values, mark(why, known, None), altered)


def unit_of(table: pd.DataFrame, column: str) -> str:
    """A column's unit. Its whole name may be one, as `cfs` is."""
    bare = units.is_unit(column) and split_unit(f"value {column}")[1]
    return reading_of(table).units.get(column) or split_unit(column)[1] or bare or ""


def with_role(table: pd.DataFrame, wanted: str, taken: Iterable[str | None] = ()) -> str | None:
    """The column that plays a role: the one called just that, or else the first that could."""
    excluded = set(taken)
    found = [c for c in table.columns if role(c) == wanted and c not in excluded]
    return min(found, key=lambda column: fold(column) != wanted, default=None)


def label_of(cells: pd.Series) -> pd.Categorical:
    """A column of labels, in order of appearance. Padding makes no second station."""
    codes, found = pd.factorize(cells)
    found = pd.Index(np.asarray(found, dtype=object)).infer_objects()
    if found.dtype.kind == "f" and (np.abs(found) < 2**53).all() and (found % 1 == 0).all():
        found = found.astype(np.int64)  # whole numbers that an empty cell made floats
    elif found.dtype.kind == "O":
        stripped = [str(each).strip() or None for each in found.tolist()]
        merged, found = pd.factorize(pd.Index(stripped))
        if len(found) < len(merged):
            codes = np.append(merged, -1)[codes]
    return pd.Categorical.from_codes(codes, found, validate=False)


def label_in(table: pd.DataFrame, column: str | None) -> pd.Categorical:
    """The labels in a column; with no column, every row's is missing."""
    if column is None:
        return pd.Categorical.from_codes(np.full(len(table), -1, np.int8), [], validate=False)
    return label_of(table[column])


def as_texts(label: pd.Categorical) -> Texts:
    """A missing label is the empty text."""
    texts = [str(each) for each in label.categories]
    if not texts:
        return np.zeros(len(label), np.int64), [""]
    codes = label.codes.astype(np.int64)
    if (blank := label.codes < 0).any():
        return np.where(blank, len(texts), codes), [*texts, ""]
    return codes, texts


def texts_of(table: pd.DataFrame, column: str | None) -> Texts:
    return as_texts(label_in(table, column))


def grouping_columns(table: pd.DataFrame, by: Sequence[str], made: Sequence[str]) -> list[str]:
    """The table's own columns among `by`, leaving the labels that are `made` or come from time."""
    found = []
    for name in by:
        try:
            found.append(column_named(table, name))
        except InputError:
            if fold(name).replace(" ", "_") not in (*_FROM_TIME, *made):
                raise
    return found


def depths_of(table: pd.DataFrame, column: str | None) -> tuple[Floats | None, str]:
    """Depths, positive downwards though a column may count them as negative, and their unit."""
    if column is None:
        return None, ""
    depth, unit = numbers(table, column).values, unit_of(table, column)
    beside = next((c for c in table.columns if {"depth", "unit"} <= set(folded(c))), None)
    if beside:
        codes, stated = texts_of(table, beside)
        unit = max(stated, key=lambda each: (bool(each), np.mean(codes == stated.index(each))))
        depth = depth * np.array([units.conversion(e or unit, unit)[0] for e in stated])[codes]
    return depth if (depth > 0).any() else np.abs(depth), units.printed(unit)


def source_rows(table: pd.DataFrame) -> Ints | range | None:
    """The row of the source that each of the table's came from, if that is still known."""
    reading = reading_of(table)
    in_memory = reading.rows is None and reading.format in ("DataFrame", "example")
    return range(1, len(table) + 1) if in_memory else reading.rows


def row_numbers(rows: Ints | range) -> Ints:
    return np.arange(rows.start, rows.stop, rows.step) if isinstance(rows, range) else rows


def one_time_column(table: pd.DataFrame, found: Sequence[str], fix: str) -> str:
    if len(found) == 1:
        return found[0]
    cause = f"several columns of times ({listing(found)})" if found else "no column of times"
    name = reading_of(table).name
    raise InputError(f"{name} has {cause}; its columns are {listing(table.columns, 30)}. {fix}")
