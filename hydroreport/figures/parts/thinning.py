"""Choosing fewer points that make the same picture: no outlier, peak or gap is lost."""

import numpy as np

from hydroreport.figures.layout.subplots import Subplot
from hydroreport.indicators.blocks import BLOCK, Floats, Indices

MOST_POINTS = 5000  # more are thinned
_WINDOW = 7  # cells, over which the density is averaged


def thin_points(
    x: Floats, y: Floats, subplot: Subplot, side: int, *, keep_all: bool = False
) -> tuple[Indices, Floats]:
    """Keep one point in each cell of a `side` × `side` grid over the subplot.

    Returns the rows to draw, and for each about how many points lie near it (at least 1).
    """
    nan_cell = side * side

    def cells_of(rows: slice | Indices) -> Indices:
        across = np.floor(subplot.x.position(x[rows]) * side)
        up = np.floor(subplot.y.position(y[rows]) * side)
        return np.fmin(across * side + up, nan_cell).astype(np.intp)

    counts, last_row = np.zeros(nan_cell + 1, np.intp), np.zeros(nan_cell + 1, np.intp)
    for start in range(0, len(x), BLOCK):
        cells = cells_of(slice(start, start + BLOCK))
        np.add.at(counts, cells, 1)
        last_row[cells] = np.arange(start, start + len(cells))
    rows = np.flatnonzero(~np.isnan(y)) if keep_all else last_row[:-1][counts[:-1] > 0]
    nearby = counts[:-1].reshape(side, side).astype(np.float32)
    for _ in range(4):  # a moving sum, twice along each axis, which rounds the window
        total = nearby.copy(order="K")
        for step in range(1, _WINDOW // 2 + 1):
            total[step:] += nearby[:-step]
            total[:-step] += nearby[step:]
        nearby = total.T
    return rows, nearby.ravel()[cells_of(rows)].astype(float) / _WINDOW**2


def thin_line(x: Floats, y: Floats, columns: int) -> Indices:
    """The rows that keep a line's shape: in each column, the extremes and one gap with its ends.

    `x` is sorted, and `y` is NaN at gaps.
    """
    if len(x) <= 3 * columns:
        return np.arange(len(x))
    starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], columns, endpoint=False)))
    counts = np.diff(starts, append=len(x))
    lowest = y == np.fmin.reduceat(y, starts).repeat(counts)
    highest = y == np.fmax.reduceat(y, starts).repeat(counts)
    gaps = np.isnan(y)
    kept = np.zeros(len(x), bool)
    kept[[0, -1]] = True
    features = [lowest, highest]
    if gaps.any():
        features += [gaps, ~gaps & np.roll(gaps, 1), ~gaps & np.roll(gaps, -1)]
    for wanted in features:
        rows = np.append(np.flatnonzero(wanted), 0)
        kept[rows[np.searchsorted(rows[:-1], starts)]] = True
    return np.flatnonzero(kept)


def thin_ranks(count: int, most: int = 600) -> Indices:
    """The positions in sorted values that trace their distribution, closest in both tails."""
    if count <= most:
        return np.arange(count)
    tail = np.geomspace(1, count / 20, most // 6).astype(np.intp) - 1
    even = np.linspace(0, count - 1, most).astype(np.intp)
    return np.unique(np.concatenate([tail, even, count - 1 - tail]))
