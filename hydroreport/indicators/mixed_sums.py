"""The sums of segments whose pairs lie mixed, as in a table that lists all stations day by day."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators.blocks import BLOCK, Block, Floats, Indices, Term, Values
from hydroreport.indicators.sums import Sums

# Each block gives a total for every segment, so it must have many more pairs than that.
_PAIRS_FOR_A_SEGMENT = 12


class _MixedBlock(Block):
    """Consecutive pairs, each of any segment."""

    segment_of_pair: Indices
    segment_count: int

    def per_pair(self, values: Values) -> Values:
        # None is out of range, and "wrap" is the quickest mode.
        return values.take(self.segment_of_pair, mode="wrap") if values.ndim else values

    def total(self, terms: NDArray[Any], factors: Floats | None = None) -> Values:
        totals = np.zeros(self.segment_count)
        terms = terms.astype(np.float64, copy=False) if factors is None else terms * factors
        np.add.at(totals, self.segment_of_pair, terms)
        return totals


class MixedSums(Sums):
    """Totals are taken with the pairs as they lie, which is quicker than sorting them.

    There are two or more segments. `bounds` are theirs once the pairs are sorted. `order` gives
    the order that sorts them, and is called only for what needs it, such as a quantile.
    """

    def __init__(
        self,
        observed: Floats,
        predicted: Floats,
        bounds: Indices,
        segment_of_pair: Indices,
        order: Callable[[], Indices],
        *,
        circular: bool,
    ) -> None:
        super().__init__(observed, predicted, bounds, circular=circular)
        self._segment_of_pair, self._order = segment_of_pair, order

    def blocks(self) -> Iterator[Block]:
        """The pairs, block by block, as they lie."""
        step = max(BLOCK, _PAIRS_FOR_A_SEGMENT * len(self.n))
        for start in range(0, self.size, step):
            rows, every = slice(start, start + step), slice(None)
            block = _MixedBlock(
                self.observed[rows], self.predicted[rows], self.circular, every, None
            )
            block.segment_of_pair, block.segment_count = self._segment_of_pair[rows], len(self.n)
            yield block

    def sum_in_one_pass(self, wanted: Collection[str], *, ranking: bool = False) -> None:
        """Compute the named groups of sums in one pass. A quantile needs its own, sorted."""
        super().sum_in_one_pass(wanted)

    def gather(self, term: Term) -> Floats:
        """A new array with the term of every pair, segment after segment."""
        return super().gather(term).take(self._order(), mode="wrap")
