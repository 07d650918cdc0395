"""The sums of many runs against one observed record, whose own sums are taken once."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators import blocks as terms
from hydroreport.indicators.blocks import Block, Floats, Values
from hydroreport.indicators.sums import Sums
from hydroreport.threads import one_blas_thread

# Temporaries of this size stay in the processor's cache, and their memory is used again.
_VALUES_AT_ONCE = 20_000


class _RunsBlock(Block):
    """Whole runs, one in each row, beside the one record."""

    def per_pair(self, values: Values) -> Values:
        return values[self.segments, None] if values.ndim else values

    def total(self, terms: NDArray[Any], factors: Floats | None = None) -> Values:
        return np.einsum("ij->i", terms) if factors is None else np.vecdot(terms, factors)


class RunSums(Sums):
    """Each of two or more rows of `runs` is a segment. The record is not empty, nor circular."""

    def __init__(self, record: NDArray[Any], runs: NDArray[Any]) -> None:
        super().__init__(record.astype(np.float64), runs, len(record) * np.arange(len(runs) + 1))
        self.size = runs.size
        self._record = Sums(self.observed, self.observed)
        # einsum adds up rows twice as fast as `sum`.
        mean_predicted = np.einsum("ij->i", runs, dtype=np.float64, casting="same_kind") / self.n
        self.centres = [np.full(len(runs), self._record.centres[0]), mean_predicted]

    @one_blas_thread()
    def sum_in_one_pass(self, wanted: Collection[str], *, ranking: bool = False) -> None:
        """Compute the commonest sums by whole runs, and the others as for any pairs."""
        centres = self._record.centres[0], self.centres[1]
        deviations = self.observed - centres[0]
        step = max(_VALUES_AT_ONCE // len(self.observed), 1)
        errors, moments = np.empty((2, 3, len(self.n)))
        for start in range(0, len(self.n), step):
            rows = slice(start, start + step)
            runs = np.ascontiguousarray(self.predicted[rows], np.float64)
            block = _RunsBlock(self.observed, runs, False, rows, None)
            block.deviations = deviations
            errors[:, rows] = terms.error_totals(block)
            moments[:, rows] = terms.predicted_moments(centres, block)
        self._errors, self._predicted = list(errors), list(moments)
        self._observed = [np.full(len(self.n), total) for total in self._record._observed]
        super().sum_in_one_pass(wanted, ranking=ranking)

    def blocks(self) -> Iterator[Block]:
        """The pairs, block by block, with the runs end to end."""
        return terms.blocks(*self._end_to_end, self.bounds, None, False)

    @cached_property
    def _end_to_end(self) -> tuple[Floats, NDArray[Any]]:
        return np.tile(self.observed, len(self.n)), self.predicted.ravel()
