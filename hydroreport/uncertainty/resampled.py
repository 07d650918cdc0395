"""The sums of every resample at once, so that resamples go through the indicators' own formulas."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any, cast

import numpy as np

from hydroreport.indicators import Sums
from hydroreport.indicators.blocks import Block, Floats, Term, Values
from hydroreport.uncertainty.bins import Batch
from hydroreport.uncertainty.weights import Draws, Jackknife

# Sums about a resample's own mean are interpolated between this many means.
_GRID = 9
# A sum of squares below this share of the data's is what rounding leaves of zero.
_ROUNDING = 1e-11


class BinnedSums:
    """One model's pairs in a batch of groups, with sums by bin and by group."""

    def __init__(self, batch: Batch, observed: Floats, predicted: Floats, circular: bool) -> None:
        self.shape = batch.shape
        self.observed, self.predicted = observed[batch.pairs], predicted[batch.pairs]
        self.circular = circular
        self.bounds, self.group_bounds = batch.bounds, batch.bounds[:: self.shape[1]]
        self.sizes = np.diff(batch.bounds).reshape(self.shape)
        self.bins = Sums(self.observed, self.predicted, self.bounds, circular=circular)
        self.groups = Sums(self.observed, self.predicted, self.group_bounds, circular=circular)
        self._orders: dict[Term, tuple[Floats, Floats]] = {}

    def count(self, chosen: np.ndarray) -> Floats:
        """How many of each bin's pairs are chosen."""
        return np.add.reduceat(chosen, self.bounds[:-1], dtype=np.float64).reshape(self.shape)

    def ordered(self, term: Term) -> tuple[Floats, Floats]:
        """Each pair's term, and the same sorted within each group."""
        if term not in self._orders:
            values = self.bins.gather(term)
            ordered = values.copy()
            for start, stop in pairwise(self.group_bounds.tolist()):
                ordered[start:stop].sort()
            self._orders[term] = values, ordered
        return self._orders[term]

    def smallest(self, term: Term, rank: np.ndarray) -> Floats:
        """How many of its group's `rank` smallest terms each bin holds."""
        values, ordered = self.ordered(term)
        limit = ordered[self.group_bounds[:-1] + rank - 1].repeat(np.diff(self.group_bounds))
        counts = self.count(values <= limit)
        excess = (counts.sum(axis=1) - rank).astype(int)
        if excess.any():
            # Ties are broken at random, as noise too fine to be recorded would break them.
            tied = self.count(values == limit).astype(int)
            for group in np.flatnonzero(excess):
                random = np.random.default_rng(rank[group])
                counts[group] -= random.multivariate_hypergeometric(tied[group], excess[group])
        return counts


class _BinBlock:
    """A block that totals by bin, but spreads values that are given by group."""

    def __init__(self, block: Block, bins: int) -> None:
        self._block, self._bins = block, bins

    def __getattr__(self, name: str) -> Any:
        return getattr(self._block, name)

    def per_pair(self, values: Values) -> Values:
        return self._block.per_pair(values.repeat(self._bins))


class Resampled(Sums):
    """The sums of every resample, as arrays by (group, resample).

    It overrides the methods of `Sums` that read the pairs, except for extremes and steps.
    """

    def __init__(self, binned: BinnedSums, weights: Jackknife | Draws) -> None:
        super().__init__(binned.observed, binned.predicted, binned.bounds, circular=binned.circular)
        self.binned, self.weights = binned, weights
        self.n = weights.add_up(binned.sizes.astype(np.float64))

    def _resampled(self, by_bin: Sequence[Values]) -> Floats:
        return self.weights.add_up(np.reshape(by_bin, (-1, *self.binned.shape)))

    def add_up(self, totals: Callable[[Block], Sequence[Values]]) -> Sequence[Values]:
        bins = self.binned.shape[1]
        by_bin = self.binned.bins.add_up(lambda block: totals(cast(Block, _BinBlock(block, bins))))
        return list(self._resampled(by_bin))

    def near_means(self, *wanted: Term) -> Sequence[Values]:
        return [np.reshape(mean, (-1, 1)) for mean in self.binned.groups.near_means(*wanted)]

    @cached_property
    def sso(self) -> Values:
        return _without_rounding(super().sso)

    @cached_property
    def ssp(self) -> Values:
        return _without_rounding(super().ssp)

    def about_mean(self, shift: Values) -> Sequence[Values]:
        bins = self.binned.bins
        offset = self.centres[0] - bins.centres[0].reshape(self.binned.shape)
        least = shift.min(axis=1, keepdims=True)
        step = np.ptp(shift, axis=1, keepdims=True) / (_GRID - 1)
        position = (shift - least) / np.where(step > 0, step, 1)
        sums = np.zeros((3, *shift.shape))
        for point in range(_GRID):
            at_point = self._resampled(bins.about_mean((offset + least + point * step).ravel()))
            sums += at_point * np.maximum(1 - np.abs(position - point), 0)
        return list(sums)

    def apply(self, function: Callable[[Floats, Floats], float]) -> Values:
        binned, values = self.binned, np.full(self.n.shape, np.nan)
        for group, (start, stop) in enumerate(pairwise(binned.group_bounds.tolist())):
            observed, predicted = binned.observed[start:stop], binned.predicted[start:stop]
            weights = self.weights.of_group(group, binned.shape[1]).astype(np.intp)
            for resample, by_bin in enumerate(weights):
                by_pair = by_bin.repeat(binned.sizes[group])
                # A user's formula may fail on a resample, such as one of equal values.
                with suppress(ArithmeticError, ValueError):
                    values[group, resample] = function(
                        observed.repeat(by_pair), predicted.repeat(by_pair)
                    )
        return values

    def ranked(self, term: Term, rank: Values) -> Values:
        """The share of each resample that lies at or below the data's own quantile.

        A share varies smoothly, and a quantile does not. `Quantiles` turns it back into a value.
        """
        usable = self.binned.count(np.isfinite(self.binned.ordered(term)[0]))
        below, among = self._resampled([self.binned.smallest(term, rank[:, 0].astype(int)), usable])
        return np.where(among > 0, below / among, 0)


class Quantiles(Resampled):
    """Order statistics, read off the sorted data at each resample's share (Woodruff's method).

    `stretch` widens the spread of the shares. A quantile beyond the data is infinite.
    """

    def __init__(self, binned: BinnedSums, weights: Draws, stretch: Floats) -> None:
        super().__init__(binned, weights)
        self.stretch = stretch[:, None]

    def ranked(self, term: Term, rank: Values) -> Values:
        # On this scale a share's spread does not depend on the share.
        angle = np.arcsin(np.sqrt(super().ranked(term, rank)))
        angle = angle[:, :1] + (angle - angle[:, :1]) * self.stretch
        share = np.sin(np.clip(angle, 0, np.pi / 2)) ** 2
        ordered, first = self.binned.ordered(term)[1], self.binned.group_bounds[:-1]
        size = np.add.reduceat(np.isfinite(ordered), first, dtype=np.intp)[:, None]
        # With k terms below it, the true quantile lies between the kth and the next.
        position = share * size - 0.5
        lower = np.clip(position, 0, np.maximum(size - 2, 0)).astype(np.intp)
        below, above = (ordered.take(first[:, None] + lower + i) for i in (0, 1))
        values = below + (above - below) * np.clip(position - lower, 0, 1)
        return np.where((position < -0.49) | (position > size - 0.51), np.inf, values)


def _without_rounding(squares: Floats) -> Floats:
    return np.where(squares > _ROUNDING * squares[:, :1], squares, 0)
