"""Quick ways to see what a long column holds: its distinct labels, or a sample of its cells."""

import numpy as np
import pandas as pd

from hydroreport.readers.arrays import Ints

_SAMPLE = 20_000


def number_labels(cells: pd.Series) -> tuple[Ints, pd.Index]:
    """`pd.factorize`, but quicker for a long column."""
    are_objects = cells.dtype == object or getattr(cells.dtype, "storage", None) == "python"
    if len(cells) <= 2 * _SAMPLE or not are_objects:
        return pd.factorize(cells)
    labels = np.asarray(cells)
    sample = labels[:_SAMPLE]
    # Most tables repeat a few objects, whose addresses are far quicker to look up than text.
    if len(pd.unique(_addresses(sample))) < 0.9 * _SAMPLE:
        # No two objects lie closer than this. The bits below it would crowd the hash table.
        addresses = _addresses(labels) // object.__basicsize__
        object_of_row, objects = pd.factorize(addresses, size_hint=10 * _SAMPLE)
        codes, distinct = pd.factorize(cells.iloc[row_of_each(object_of_row, len(objects))])
        return codes[object_of_row], distinct
    # Rows often come station by station, and comparing text is also quicker than looking it up.
    if _is_text(sample) and len(_changes(sample)) < _SAMPLE / 4 and _is_text(labels):
        starts = _changes(labels)
        codes, distinct = pd.factorize(cells.iloc[starts])
        return codes.repeat(np.diff(starts, append=len(cells))), distinct
    return pd.factorize(cells)


def _addresses(labels: np.ndarray) -> Ints:
    return np.frombuffer(labels.tobytes(), np.intp)


def _is_text(labels: np.ndarray) -> bool:
    return bool(pd.api.types.infer_dtype(labels, skipna=False) == "string")


def _changes(labels: np.ndarray) -> Ints:
    """The first row, and each whose label differs from the one above."""
    return np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))


def row_of_each(codes: Ints, count: int) -> Ints:
    """For each code below `count`, one of the rows that have it. The first rows often have all."""
    rows, step = np.full(count, -1), _SAMPLE + count
    for start in range(0, len(codes), step):
        part = codes[start : start + step]
        rows[part] = np.arange(start, start + len(part))
        if rows.min() >= 0:
            break
    return rows


def sample_of(cells: pd.Series, size: int = 2000) -> pd.Series:
    """Up to `size` cells from all along a column, less the missing ones."""
    return cells.iloc[:: len(cells) // size + 1].dropna()
