"""Each group's pairs cut into a few hundred cells, the smallest units that are resampled."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.scoring import Sample

# The cap makes the cost of resampling independent of the number of pairs.
MOST_CELLS = 256
FEWEST_CELLS = 6
# Sorting makes the cells independent of the order of the rows, but is too slow past this size.
_MOST_SORTED = 500_000


class Cells(NamedTuple):
    """One group's pairs. Cell i is `pairs[starts[i]:starts[i + 1]]`, and the last runs on."""

    group: int
    pairs: Indices  # into the sample's arrays
    starts: Indices
    in_time: bool  # whether the cells are stretches of time, and not random bins


class Batch(NamedTuple):
    """Groups that have the same number of cells, with their cells end to end."""

    groups: Indices
    pairs: Indices
    bounds: Indices
    in_time: bool

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.groups), (len(self.bounds) - 1) // len(self.groups)


def rounded_down(counts: Any, bits: int) -> Any:
    """Keep the leading `bits` binary digits, so that groups of like size can share their work."""
    dropped = np.maximum(np.frexp(counts)[1] - bits, 0)
    return counts >> dropped << dropped


@lru_cache(1024)
def even_starts(size: int, parts: int) -> Indices:
    return np.arange(parts) * size // parts


_CELLS_FOR = rounded_down(np.arange(MOST_CELLS + 1), 5).tolist()


def cut(sample: Sample, models: Sequence[str], seed: int) -> list[Cells]:
    """Cut up the pairs that all the models have."""
    predicted = [sample.predicted[model] for model in models]
    shared = np.all([~np.isnan(values) for values in predicted], axis=0)
    clock = _clock(sample)
    shuffles: dict[int, Indices] = {}
    found = []
    for group, (start, stop) in enumerate(pairwise(sample.bounds.tolist())):
        index = start + shared[start:stop].nonzero()[0]
        if not len(index):
            continue
        if clock is not None:
            index, steps = _in_time_order(index, clock[index])
            # A survey of one moment is no series, but nor are a cast's depths independent.
            if len(steps) > 1 or sample.depth is not None:
                found.append(Cells(group, index, steps[_starts(len(steps))], True))
                continue
        if len(index) > _MOST_SORTED:
            bins = np.random.default_rng(seed).integers(MOST_CELLS, size=len(index), dtype=np.uint8)
            sizes = np.bincount(bins)
            index = index[bins.argsort(kind="stable")]
            found.append(Cells(group, index, sizes.cumsum() - sizes, False))
            continue
        if len(index) not in shuffles:
            shuffles[len(index)] = np.random.default_rng(seed).permutation(len(index))
        order = _by_value([values[index] for values in (sample.observed, *predicted)])
        found.append(Cells(group, index[order[shuffles[len(index)]]], _starts(len(index)), False))
    return found


def _starts(size: int) -> Indices:
    return even_starts(size, _CELLS_FOR[min(size, MOST_CELLS)])


def _clock(sample: Sample) -> NDArray[np.int64] | None:
    """A number for each pair that rises with time, the same for all stations at one moment."""
    if not sample.is_time_series:
        return None
    if sample.pairs.instants is not None:
        return sample.pairs.instants.take(sample.index).view(np.int64)
    if sample.time is not None:
        return sample.time.view(np.int64)
    return pd.Series(sample.series).groupby(sample.series).cumcount().to_numpy()


def _in_time_order(index: Indices, clock: NDArray[np.int64]) -> tuple[Indices, Indices]:
    """The sorted index, and where in it each moment starts."""
    if (clock[1:] < clock[:-1]).any():
        order = clock.argsort()
        index, clock = index[order], clock[order]
    return index, np.concatenate([[True], clock[1:] != clock[:-1]]).nonzero()[0]


def _by_value(columns: Sequence[Floats]) -> Indices:
    # With irrational weights only equal rows tie, and one key sorts far faster than several.
    return np.argsort(sum(values * np.pi**-i for i, values in enumerate(columns)))


def batches(groups: Sequence[Cells], size: int) -> list[list[Cells]]:
    """Sort the groups that have enough cells into lists of at most `size` that are alike."""
    alike = defaultdict(list)
    for cells in groups:
        if len(cells.starts) >= FEWEST_CELLS:
            alike[len(cells.starts), cells.in_time].append(cells)
    return [each[i : i + size] for each in alike.values() for i in range(0, len(each), size)]


def joined(alike: Sequence[Cells]) -> Batch:
    ends = np.cumsum([0, *(len(cells.pairs) for cells in alike)])
    starts = np.stack([cells.starts for cells in alike]) + ends[:-1, None]
    return Batch(
        np.array([cells.group for cells in alike]),
        np.concatenate([cells.pairs for cells in alike]),
        np.append(starts, ends[-1]),
        alike[0].in_time,
    )
