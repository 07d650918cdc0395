"""Round numbers that cut a span of values into a few classes."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from hydroreport.indicators.blocks import Floats


def round_edges(low: float, high: float, most: int, *, log: bool = False) -> Floats:
    """The finest round edges that hold `low` and `high` in at most `most` classes, or in two.

    >>> round_edges(0.7, 9.2, 5).tolist(), round_edges(4e3, 4e5, 3, log=True).tolist()
    ([0.0, 2.0, 4.0, 6.0, 8.0, 10.0], [1000.0, 10000.0, 100000.0, 1000000.0])
    """
    if math.isclose(low, high, rel_tol=1e-9):
        return np.array([low, high])
    for marks in _log_marks(low, high) if log else _linear_marks(low, high):
        # Without this, 3 × 0.1 would lie just above a value of 0.3.
        edges = np.array([float(f"{mark:.12g}") for mark in marks])
        edges = edges[(edges >= edges[edges <= low].max()) & (edges <= edges[edges >= high].min())]
        if len(edges) - 1 <= max(most, 2):
            break
    return edges


def _linear_marks(low: float, high: float) -> Iterator[Floats]:
    for power in count(math.floor(math.log10(high - low)) - 1):
        for step in np.array([1, 2, 5]) * 10.0**power:
            yield step * np.arange(math.floor(low / step) - 1, math.ceil(high / step) + 2)


def _log_marks(low: float, high: float) -> Iterator[Floats]:
    first, last = math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 1
    for multiples in [1, 2, 5], [1, 3]:
        yield np.outer(10.0 ** np.arange(first, last + 1), multiples).ravel()
    for decades in count(1):
        yield np.power(10.0, np.arange(first, last + decades, decades))
