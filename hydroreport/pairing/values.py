"""Working with a column of values, in which every missing value keeps its reason."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from hydroreport.messages import Message
from hydroreport.pairing.pairs import Column, Floats, Ints, Mask, Rows
from hydroreport.readers import Numbers
from hydroreport.readers.reading import INFINITE

Entries = TypeVar("Entries", np.ndarray, pd.Categorical)

_SHARE_OF_LIMIT = {"half": 0.5, "limit": 1.0, "zero": 0.0}
_NO_LABELS = pd.CategoricalDtype([])


def with_non_detects(cells: Numbers, non_detects: str) -> Column:
    """A column's numbers, with something in place of each non-detect whose limit is known."""
    if cells.limits is None:
        return Column(cells.values, cells.why)
    if non_detects == "omit":
        return Column(cells.values, mark(cells.why, ~np.isnan(cells.limits), Message("non-detect")))
    known = np.isfinite(cells.limits)
    values = cells.values.copy()
    values[known] = _SHARE_OF_LIMIT[non_detects] * cells.limits[known]
    why = mark(cells.why, np.isinf(cells.limits), Message("non-detect-without-limit"))
    altered = mark(None, known, Message(f"non-detect-at-{non_detects}"))
    return Column(values, mark(why, known, None), altered)


def mark(
    messages: pd.Categorical | None, where: Mask, message: Message | None
) -> pd.Categorical | None:
    """Give the rows in `where` this message, or take theirs away if it is None."""
    if not where.any() or (messages is None and message is None):
        return messages
    known = [] if messages is None else list(messages.categories)
    if message is not None and message not in known:
        known.append(message)
    code = np.int16(-1 if message is None else known.index(message))
    codes = np.where(where, code, np.int16(-1) if messages is None else messages.codes)
    return pd.Categorical.from_codes(codes, known, validate=False)


def without_values(size: int, reason: Message) -> Column:
    """A column in which every value is missing for one reason."""
    return Column(np.full(size, np.nan), mark(None, np.ones(size, bool), reason))


def leave_out(column: Column, where: Mask, reason: Message) -> Column:
    """Blank the values in `where`. Those that are blank already keep their own reason."""
    if not where.any():
        return column
    where = where & ~np.isnan(column.values)
    values = np.where(where, np.nan, column.values)
    return Column(values, mark(column.why, where, reason), mark(column.altered, where, None))


def rescaled(column: Column, scale: Floats | float, shift: Floats | float = 0.0) -> Column:
    """The column as scale × value + shift."""
    if not np.count_nonzero((scale != 1) | (shift != 0)):
        return column
    return replace(column, values=column.values * scale + shift)


def optional_rows(entries: Entries | None, rows: Rows) -> Entries | None:
    """The given rows of an array that may be absent, as depths are."""
    return None if entries is None else entries[rows]


def take(column: Column, rows: Rows) -> Column:
    """The given rows of a column."""
    why = optional_rows(column.why, rows)
    altered = optional_rows(column.altered, rows)
    return Column(column.values[rows], why, altered)


def stack(columns: Sequence[Column]) -> Column:
    """The columns one after another."""
    if len(columns) == 1:
        return columns[0]
    sizes = [len(column.values) for column in columns]
    return Column(
        np.concatenate([column.values for column in columns]),
        _stack_messages([column.why for column in columns], sizes),
        _stack_messages([column.altered for column in columns], sizes),
    )


def _stack_messages(
    parts: Sequence[pd.Categorical | None], sizes: Sequence[int]
) -> pd.Categorical | None:
    if all(part is None for part in parts):
        return None
    filled = [
        no_labels(size) if part is None else part for part, size in zip(parts, sizes, strict=True)
    ]
    return stack_labels(filled)


def no_labels(size: int) -> pd.Categorical:
    """A column of labels in which every one is missing."""
    return pd.Categorical.from_codes(np.full(size, -1, np.int8), dtype=_NO_LABELS, validate=False)


def repeated_label(label: str, size: int) -> pd.Categorical:
    """A column with one label throughout. The empty label is a missing one."""
    if not label:
        return no_labels(size)
    return pd.Categorical.from_codes(np.zeros(size, np.int8), [label], validate=False)


def stack_labels(parts: Sequence[pd.Categorical]) -> pd.Categorical:
    """Columns of labels one after another, with their categories in order of appearance."""
    if len(parts) == 1:
        return parts[0]
    known: dict[object, int] = {}
    codes = []
    for part in parts:
        places = [known.setdefault(label, len(known)) for label in part.categories]
        codes.append(np.array([*places, -1], np.int32)[part.codes])
    return pd.Categorical.from_codes(np.concatenate(codes), list(known), validate=False)


def count_messages(messages: pd.Categorical | None) -> dict[Message, int]:
    """How many rows have each message."""
    if messages is None:
        return {}
    counts = np.bincount(messages.codes + 1, minlength=len(messages.categories) + 1)[1:]
    return {message: int(n) for message, n in zip(messages.categories, counts, strict=True) if n}


def infinite_among(column: Column, rows: Ints) -> Ints:
    """Those of the rows that are blank because they held an infinity."""
    return rows[:0] if column.why is None else rows[column.why[rows].isin([INFINITE])]


def as_slice(rows: Ints) -> Rows:
    """Rows that follow one another as a slice, which takes them without a copy."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all():
        return slice(rows[0], rows[-1] + 1)
    return rows


class ColumnBuilder:
    """Columns that lack the same values for the same reasons, filled in part by part."""

    def __init__(self, count: int, size: int) -> None:
        self.values = np.full((count, size), np.nan)
        self._codes = np.full(size, -1, np.int16)
        self._reasons: dict[Message, int] = {}

    def fill(self, rows: Ints, parts: Iterable[Floats]) -> None:
        """Set these rows of each column to its part."""
        place = as_slice(rows)
        for column, part in zip(self.values, parts, strict=True):
            column[place] = part

    def leave_out(self, rows: Ints, reason: Message) -> None:
        if len(rows):
            self.values[:, rows] = np.nan
            self._codes[rows] = self._reasons.setdefault(reason, len(self._reasons))

    def columns(self, otherwise: Message) -> list[Column]:
        unexplained = np.isnan(self.values).all(axis=0) & (self._codes < 0)
        self.leave_out(np.flatnonzero(unexplained), otherwise)
        why = pd.Categorical.from_codes(self._codes, list(self._reasons), validate=False)
        return [Column(values, why if self._reasons else None) for values in self.values]
