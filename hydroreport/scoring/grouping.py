"""Sorting rows into groups by their labels."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Indices
from hydroreport.pairing.pairs import Pairs, Rows
from hydroreport.readers.labels import row_of_each
from hydroreport.records import frozen_record


def group_codes(keys: Sequence[pd.Categorical], size: int) -> tuple[Indices, int]:
    """A number for each row that sorts as its labels do, and a bound that they are all below."""
    codes: NDArray[Any] = np.zeros(size, np.int8)
    bound = 1
    for key in keys:
        width = len(key.categories)
        if width > 1:
            codes = key.codes if bound == 1 else codes.astype(np.intp) * width + key.codes
            bound *= width
        if bound > max(size, 2**16):
            codes, distinct = pd.factorize(codes, sort=True)
            bound = len(distinct)
    return codes, bound


@frozen_record
class MixedRows:
    """Rows whose groups lie mixed. They are sorted only when needed, which a table seldom does."""

    rows: Rows
    group_of_row: Indices
    bounds: Indices  # of the groups, once they are sorted

    @cached_property
    def order(self) -> Indices:
        """The stable order that brings each group's rows together."""
        # NumPy sorts 16-bit integers by radix, in linear time.
        narrow = np.uint16 if len(self.bounds) <= 2**16 else np.intp
        return self.group_of_row.astype(narrow).argsort(kind="stable")

    @cached_property
    def index(self) -> Indices:
        """The rows, group after group."""
        return index_of(rows_at(self.rows, self.order))


def find_groups(
    rows: Rows, codes: Indices, bound: int
) -> tuple[Rows | MixedRows, Indices, Indices]:
    """Group rows by their codes.

    Return the rows, the bounds of the groups, and the position in `codes` of a row of each group.
    """
    if not (codes[1:] < codes[:-1]).any():
        starts = np.append(0, np.flatnonzero(codes[1:] != codes[:-1]) + 1)
        return rows, np.append(starts, len(codes)), starts
    group_of_row = codes.astype(np.intp, copy=False)
    counts = np.bincount(group_of_row, minlength=bound)
    if not counts.all():
        group_of_row = (np.cumsum(counts > 0) - 1)[group_of_row]
    bounds = np.append(0, np.cumsum(counts[counts > 0]))
    return MixedRows(rows, group_of_row, bounds), bounds, row_of_each(group_of_row, len(bounds) - 1)


def index_of(rows: Rows | MixedRows) -> Indices:
    """The number of each row, group after group."""
    if isinstance(rows, MixedRows):
        return rows.index
    return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows


def rows_at(rows: Rows, positions: Rows) -> Rows:
    """`rows[positions]`, where either may be a slice with a start and a stop."""
    if not isinstance(rows, slice):
        return rows[positions]
    if isinstance(positions, slice):
        return slice(rows.start + positions.start, rows.start + positions.stop)
    return rows.start + positions if rows.start else positions


def values_at(values: NDArray[Any], rows: Rows | MixedRows) -> NDArray[Any]:
    """The values of the rows, group after group. They may be the pairs' own: never write."""
    if isinstance(rows, slice):
        return np.ascontiguousarray(values[rows])
    # None is out of range, and "wrap" is the quickest mode.
    return values.take(index_of(rows), mode="wrap")


def label_keys(pairs: Pairs, columns: Iterable[str | None]) -> list[pd.Categorical]:
    """Keys for `group_codes` from those of the columns that the pairs have. Blank is a label."""
    keys = []
    for name in dict.fromkeys(columns):
        if name in pairs.labels:
            label = pairs.labels[name].array
            codes = label.codes.astype(np.intp) + 1
            keys.append(pd.Categorical.from_codes(codes, range(len(label.categories) + 1)))
    return keys
