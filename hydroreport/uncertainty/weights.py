"""How often each bin counts in each resample. Resample 0 is always the data themselves."""

from collections.abc import Callable

import numpy as np

from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.records import frozen_record
from hydroreport.uncertainty.bins import even_starts


def draw_counts(seed: int, resamples: int, blocks: int) -> Floats:
    """How often each block (columns) is drawn in each resample (rows)."""
    drawn = np.random.default_rng([seed, blocks]).integers(blocks, size=(resamples + 1, blocks))
    drawn[0] = np.arange(blocks)
    drawn += blocks * np.arange(resamples + 1)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=drawn.size)
    return counts.reshape(drawn.shape).astype(np.float64)


def block_totals(totals: Floats, blocks: int) -> Floats:
    """Merge neighbouring bins, along the last axis."""
    bins = totals.shape[-1]
    return totals if blocks == bins else np.add.reduceat(totals, even_starts(bins, blocks), -1)


class Jackknife:
    """Weights that leave out one bin at a time."""

    def add_up(self, totals: Floats) -> Floats:
        """From totals by (..., group, bin) to totals by (..., group, resample)."""
        whole = totals.sum(axis=-1, keepdims=True)
        return np.concatenate([whole, whole - totals], axis=-1)

    def of_group(self, group: int, bins: int) -> Floats:
        """The weights by (resample, bin)."""
        return 1 - np.eye(bins + 1, bins, -1)


@frozen_record
class Draws:
    """Weights from drawing blocks of bins with replacement."""

    blocks: Indices  # how many in each group
    resamples: int
    counts: Callable[[int], Floats]  # `draw_counts`, for a number of blocks

    def same_as(self, other: "Draws") -> bool:
        """Whether the two draw the same blocks, and so can share their sums."""
        return self.resamples == other.resamples and np.array_equal(self.blocks, other.blocks)

    def add_up(self, totals: Floats) -> Floats:
        """From totals by (..., group, bin) to totals by (..., group, resample)."""
        sums = np.empty((*totals.shape[:-1], self.resamples + 1))
        for blocks in set(self.blocks.tolist()):
            alike = self.blocks == blocks
            merged = block_totals(totals[..., alike, :], blocks)
            drawn = merged.reshape(-1, blocks) @ self.counts(blocks)[: self.resamples + 1].T
            sums[..., alike, :] = drawn.reshape(*merged.shape[:-1], -1)
        return sums

    def of_group(self, group: int, bins: int) -> Floats:
        """The weights by (resample, bin)."""
        blocks = int(self.blocks[group])
        lengths = np.diff(even_starts(bins, blocks), append=bins)
        return self.counts(blocks)[: self.resamples + 1].repeat(lengths, axis=1)
