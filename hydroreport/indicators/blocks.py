"""Cutting the pairs into blocks, and the terms that are summed over a block.

A block is small enough for the processor's cache, which makes long sums several times faster.
A segment is a run of pairs that gets one value of an indicator, such as the pairs of a station.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
# One number a segment: an array, or a NumPy scalar when there is a single segment.
Values = Any

# A block's few temporaries stay in the processor's cache, and BLAS keeps to one thread.
BLOCK = 10_000
_ONES = np.ones(BLOCK)


class Block:
    """A run of consecutive pairs, which may start or end inside a segment."""

    def __init__(
        self,
        observed: Floats,
        predicted: Floats,
        circular: bool,
        segments: int | slice,
        cuts: Indices | None,
    ) -> None:
        self.observed = observed
        self.predicted = predicted
        self.circular = circular
        self.segments = segments
        # Where each segment starts in the block, then the end. None if it lies inside one segment.
        self.cuts = cuts
        # Terms that several sums share, computed once. Do not change them in place.
        self.absolute: Floats | None = None
        self.relative: Floats | None = None
        self.deviations: Floats | None = None

    def errors(self) -> Floats:
        """A new array of P − O."""
        return errors(self.observed, self.predicted, self.circular)

    def per_pair(self, values: Values) -> Values:
        """Give each pair its segment's value."""
        if not values.ndim:
            return values
        if self.cuts is None:
            return values[self.segments]
        return values[self.segments].repeat(self.cuts[1:] - self.cuts[:-1])

    def total(self, terms: NDArray[Any], factors: Floats | None = None) -> Values:
        """The sum of the terms, or of terms × factors, for each segment in the block."""
        if self.cuts is None:
            # A product with ones is faster than `sum`.
            return terms.dot(_ONES[: len(terms)] if factors is None else factors)
        if factors is not None:
            terms = terms * factors
        return np.add.reduceat(terms, self.cuts[:-1], dtype=np.float64)


# One number a pair.
Term = Callable[[Block], Floats]


def errors(observed: Floats, predicted: Floats, circular: bool = False) -> Floats:
    """P − O; for directions, the shorter way round, in (−180, 180]."""
    difference = predicted - observed
    if circular:
        difference -= 360 * np.ceil(difference / 360 - 0.5)
    return difference


def blocks(
    observed: NDArray[Any],
    predicted: NDArray[Any],
    bounds: Indices | None,
    keep: NDArray[np.bool_] | None,
    circular: bool,
) -> Iterator[Block]:
    """Yield the pairs block by block. Each is converted to float64 alone, to save memory."""
    is_float64 = observed.dtype == predicted.dtype == np.float64
    for start in range(0, len(observed), BLOCK):
        rows = slice(start, start + BLOCK)
        block_observed, block_predicted = observed[rows], predicted[rows]
        if keep is not None:
            kept = keep[rows].nonzero()[0]
            block_observed, block_predicted = block_observed.take(kept), block_predicted.take(kept)
        if not is_float64:
            block_observed = block_observed.astype(np.float64)
            block_predicted = block_predicted.astype(np.float64)
        segments: int | slice = 0
        cuts = None
        if bounds is not None:
            segments = first = int(bounds.searchsorted(start, "right")) - 1
            last = int(bounds.searchsorted(start + len(block_observed)))
            if last - first > 1:
                segments, cuts = slice(first, last), bounds[first : last + 1] - start
                cuts[0], cuts[-1] = 0, len(block_observed)
        yield Block(block_observed, block_predicted, circular, segments, cuts)


def observed_values(block: Block) -> Floats:
    """O"""
    return block.observed


def predicted_values(block: Block) -> Floats:
    """P"""
    return block.predicted


def signed_errors(block: Block) -> Floats:
    """e = P − O"""
    return block.errors()


def absolute_errors(block: Block) -> Floats:
    """|e|"""
    if block.absolute is None:
        error = block.errors()
        block.absolute = np.abs(error, out=error)
    return block.absolute


def ratios(block: Block) -> Floats:
    """|e/O|, which is not finite where O = 0."""
    if block.relative is None:
        ratio = absolute_errors(block) / block.observed
        block.relative = np.abs(ratio, out=ratio)
    return block.relative


def relative_errors(block: Block) -> Floats:
    """δ = |e/O|. Infinite where O = 0, so that those pairs sort last and meet no tolerance."""
    relative = ratios(block)
    return relative if block.observed.all() else np.where(block.observed == 0, np.inf, relative)


# What one block adds to each group of sums in `Sums`. `centres` are near the means of O and of P.


def error_totals(block: Block) -> Sequence[Values]:
    """Σe, Σe² and Σ|e|"""
    error = block.errors()
    signed, squared = block.total(error), block.total(error, error)
    block.absolute = np.abs(error, out=error)
    return signed, squared, block.total(block.absolute)


def relative_totals(block: Block) -> Sequence[Values]:
    """Σδ over the pairs with O ≠ 0, and the number of the others"""
    total = block.total(ratios(block))
    if math.isfinite(total.sum() if total.ndim else total):
        return total, total * 0
    zero = block.observed == 0
    return block.total(np.where(zero, 0, ratios(block))), block.total(zero)


def observed_moments(centres: Sequence[Values], block: Block) -> Sequence[Values]:
    """Σo and Σo², where o is O minus its centre"""
    observed = _deviations(centres, block)
    return block.total(observed), block.total(observed, observed)


def predicted_moments(centres: Sequence[Values], block: Block) -> Sequence[Values]:
    """Σp, Σp² and Σop, where p is P minus its centre"""
    predicted = block.predicted - block.per_pair(centres[1])
    observed = _deviations(centres, block)
    total = block.total
    return total(predicted), total(predicted, predicted), total(predicted, observed)


def agreement_totals(
    centres: Sequence[Values], shift: Values | None, block: Block
) -> Sequence[Values]:
    """Σ|O−m|, Σ|P−m| and Σ(|O−m| + |P−m|)², for m = the observed centre + `shift`"""
    observed, predicted = _deviations(centres, block), block.predicted - block.per_pair(centres[0])
    block.deviations = None  # they are about to be changed
    if shift is not None:
        observed -= block.per_pair(shift)
        predicted -= block.per_pair(shift)
    absolute_totals = (
        block.total(np.abs(observed, out=observed)),
        block.total(np.abs(predicted, out=predicted)),
    )
    predicted += observed
    return *absolute_totals, block.total(predicted, predicted)


def _deviations(centres: Sequence[Values], block: Block) -> Floats:
    if block.deviations is None:
        block.deviations = block.observed - block.per_pair(centres[0])
    return block.deviations
