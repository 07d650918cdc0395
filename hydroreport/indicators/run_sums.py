"""The sums of many runs against one observed record, whose own sums are taken once."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators import blocks as terms
from hydroreport.indicators.blocks import Block, Floats, Values
from hydroreport.indicators.sums import Sums
from hydroreport.threads import one_blas_thread

# Temporaries of this size stay in the processor's cache, and their memory is used again.
_VALUES_AT_ONCE = 60_000


class _RunsBlock(Block):
    """Whole runs, one in each row, beside the one record."""

    ones: Floats  # as many as the record has values

    def per_pair(self, values: Values) -> Values:
        return values[self.segments, None] if values.ndim else values

    def total(self, terms: NDArray[Any], factors: Floats | None = None) -> Values:
        # Row by row, so that a run's sums round just as the record's do.
        return np.vecdot(terms, self.ones if factors is None else factors)


class RunSums(Sums):
    """Each of two or more rows of `runs` is a segment, less the gaps in the record.

    The record has some values, and is not circular. If a run has a gap of its own, its centre is
    not finite and its sums have no meaning.
    """

    def __init__(self, record: NDArray[Any], runs: NDArray[Any]) -> None:
        self._present = np.flatnonzero(np.isfinite(record))
        record = record[self._present].astype(np.float64)
        super().__init__(record, runs, len(record) * np.arange(len(runs) + 1))
        self.size = len(record) * len(runs)
        self._sum_whole_runs()

    def _runs(self, rows: slice) -> NDArray[Any]:
        """Some of the runs, less the gaps in the record."""
        runs = self.predicted[rows]
        return runs if runs.shape[1] == len(self._present) else runs.take(self._present, axis=1)

    def _whole_runs(self) -> Iterator[_RunsBlock]:
        step, ones = max(_VALUES_AT_ONCE // len(self.observed), 1), np.ones(len(self.observed))
        for start in range(0, len(self.n), step):
            rows = slice(start, start + step)
            runs = np.ascontiguousarray(self._runs(rows), np.float64)
            block = _RunsBlock(np.broadcast_to(self.observed, runs.shape), runs, False, rows, None)
            block.ones = ones
            yield block

    @one_blas_thread()
    def add_up(self, totals_of: Callable[[Block], Sequence[Values]]) -> Sequence[Values]:
        """Add up run by run, so that equal runs get equal sums to the last digit."""
        return list(np.hstack([totals_of(block) for block in self._whole_runs()]))

    def sum_in_one_pass(self, wanted: Collection[str], *, ranking: bool = False) -> None:
        """The same with no δ kept, since ranking takes the runs end to end."""
        super().sum_in_one_pass(wanted)

    @one_blas_thread()
    def _sum_whole_runs(self) -> None:
        """Compute the commonest sums, fetching each run from memory only once."""
        record = Sums(self.observed, self.observed)
        centre = record.centres[0]
        deviations = self.observed - centre
        means = np.empty(len(self.n))
        errors, moments = np.empty((2, 3, len(self.n)))
        for block in self._whole_runs():
            rows, block.deviations = block.segments, deviations
            means[rows] = block.total(block.predicted) / record.n
            moments[:, rows] = terms.predicted_moments((centre, means), block)
            errors[:, rows] = terms.error_totals(block)
        self.centres = [np.full(len(self.n), centre), means]
        self._errors, self._predicted = list(errors), list(moments)
        self._observed = [np.full(len(self.n), total) for total in record._observed]

    def blocks(self) -> Iterator[Block]:
        """The pairs, block by block, with the runs end to end."""
        return terms.blocks(*self._end_to_end, self.bounds, None, False)

    @cached_property
    def _end_to_end(self) -> tuple[Floats, NDArray[Any]]:
        return np.tile(self.observed, len(self.n)), self._runs(slice(None)).ravel()
