"""Cutting each group's pairs into a few hundred bins, the smallest units that are resampled."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.scoring import Sample

# This limit makes the cost of resampling independent of the number of pairs.
MOST_BINS = 256
FEWEST_BINS = 6
# Sorting makes the bins independent of the order of the rows, but is too slow past this size.
_MOST_SORTED = 500_000
# Every model of a sample needs the same order.
_time_orders: WeakKeyDictionary[Sample, Indices] = WeakKeyDictionary()


class BinnedPairs(NamedTuple):
    """One group's pairs. Bin i starts at `pairs[starts[i]]`, and ends where the next starts."""

    group: int
    pairs: Indices  # into the sample's arrays
    starts: Indices
    in_time: bool  # whether the bins are stretches of time, and not drawn at random


class Batch(NamedTuple):
    """Groups that have the same number of bins, with their bins end to end."""

    groups: Indices
    pairs: Indices
    bounds: Indices
    in_time: bool

    @property
    def shape(self) -> tuple[int, int]:
        """The number of groups, and of bins in each."""
        return len(self.groups), (len(self.bounds) - 1) // len(self.groups)


def rounded_down(counts: Any, bits: int) -> Any:
    """Keep the leading `bits` binary digits, so that groups of like size can share their work."""
    dropped = np.maximum(np.frexp(counts)[1] - bits, 0)
    return counts >> dropped << dropped


@lru_cache(1024)
def even_starts(size: int, parts: int) -> Indices:
    """Where each part starts, if `size` items are cut into parts of about one size."""
    return np.arange(parts) * size // parts


_BINS_FOR = rounded_down(np.arange(MOST_BINS + 1), 5).tolist()


def bin_pairs(sample: Sample, models: Sequence[str], seed: int) -> list[BinnedPairs]:
    """For each group, put the pairs that all the models have into bins."""
    predicted = [sample.predicted[model] for model in models]
    has_all_models = sample.has_all(models)
    clock = _clock(sample)
    in_order = np.arange(len(sample)) if clock is None else _time_order(sample, clock)
    shuffles: dict[int, Indices] = {}
    groups = []
    for group, (start, stop) in enumerate(pairwise(sample.bounds.tolist())):
        index = in_order[start:stop]
        index = index[has_all_models[index]]
        if not len(index):
            continue
        if clock is not None:
            steps = _starts_of_moments(clock[index])
            # Pairs of one moment count as independent, unless they are the depths of one cast.
            if len(steps) > 1 or sample.depth is not None:
                groups.append(BinnedPairs(group, index, steps[_starts(len(steps))], True))
                continue
        if len(index) > _MOST_SORTED:
            bins = np.random.default_rng(seed).integers(MOST_BINS, size=len(index), dtype=np.uint8)
            sizes = np.bincount(bins)
            index = index[bins.argsort(kind="stable")]
            groups.append(BinnedPairs(group, index, sizes.cumsum() - sizes, False))
            continue
        if len(index) not in shuffles:
            shuffles[len(index)] = np.random.default_rng(seed).permutation(len(index))
        order = _by_value([values[index] for values in (sample.observed, *predicted)])
        groups.append(
            BinnedPairs(group, index[order[shuffles[len(index)]]], _starts(len(index)), False)
        )
    return groups


def _starts(size: int) -> Indices:
    return even_starts(size, _BINS_FOR[min(size, MOST_BINS)])


def _clock(sample: Sample) -> NDArray[np.int64] | None:
    """A number for each pair that rises with time, the same for all stations at one moment."""
    if not sample.is_time_series:
        return None
    if sample.pairs.instants is not None:
        return sample.pairs.instants.take(sample.index).view(np.int64)
    if sample.time is not None:
        return sample.time.view(np.int64)
    return pd.Series(sample.series).groupby(sample.series).cumcount().to_numpy()


def _time_order(sample: Sample, clock: NDArray[np.int64]) -> Indices:
    """The positions of the sample's pairs, with each group in order of time."""
    if sample not in _time_orders:
        order = np.arange(len(sample))
        for start, stop in pairwise(sample.bounds.tolist()):
            times = clock[start:stop]
            if (times[1:] < times[:-1]).any():
                order[start:stop] = start + times.argsort()
        _time_orders[sample] = order
    return _time_orders[sample]


def _starts_of_moments(times: NDArray[np.int64]) -> Indices:
    return np.concatenate([[True], times[1:] != times[:-1]]).nonzero()[0]


def _by_value(columns: Sequence[Floats]) -> Indices:
    # With irrational weights only equal rows tie, and one key sorts far faster than several.
    return np.argsort(sum(values * np.pi**-i for i, values in enumerate(columns)))


def sort_into_batches(groups: Sequence[BinnedPairs], size: int) -> list[list[BinnedPairs]]:
    """Sort the groups that have enough bins into lists of at most `size` that are alike."""
    alike = defaultdict(list)
    for bins in groups:
        if len(bins.starts) >= FEWEST_BINS:
            alike[len(bins.starts), bins.in_time].append(bins)
    batches = []
    for members in alike.values():
        batches += [members[start : start + size] for start in range(0, len(members), size)]
    return batches


def join_batch(alike: Sequence[BinnedPairs]) -> Batch:
    """Join groups that have the same number of bins, to resample them in one step."""
    ends = np.cumsum([0, *(len(bins.pairs) for bins in alike)])
    starts = np.stack([bins.starts for bins in alike]) + ends[:-1, None]
    return Batch(
        np.array([bins.group for bins in alike]),
        np.concatenate([bins.pairs for bins in alike]),
        np.append(starts, ends[-1]),
        alike[0].in_time,
    )
