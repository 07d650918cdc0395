"""Sorting rows into groups by their labels."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Indices
from hydroreport.pairing.pairs import Pairs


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


def sort_into_groups(codes: Indices, bound: int) -> tuple[Indices | slice, Indices]:
    """The stable order that brings equal codes together, and the bounds of the groups."""
    order: Indices | slice = slice(None)
    if (codes[1:] < codes[:-1]).any():
        # NumPy sorts 16-bit integers by radix, in linear time.
        narrow = codes.astype(np.uint16) if bound <= 2**16 else codes
        order = narrow.argsort(kind="stable")
    counts = np.bincount(codes) if bound > 1 else np.array([len(codes)])
    return order, np.concatenate([[0], np.cumsum(counts[counts > 0])])


def label_keys(pairs: Pairs, columns: Iterable[str | None]) -> list[pd.Categorical]:
    """Keys for `group_codes` from those of the columns that the pairs have. Blank is a label."""
    keys = []
    for name in dict.fromkeys(columns):
        if name in pairs.labels:
            label = pd.Categorical(pairs.labels[name])
            codes = label.codes.astype(np.intp) + 1
            keys.append(pd.Categorical.from_codes(codes, range(len(label.categories) + 1)))
    return keys
