"""Indicators over pairs that lie in partitions, with the same formulas as in memory.

Each partition runs the formulas and records every total that they ask for. They ask in the same
order everywhere, so the totals add up one by one. Running the formulas once more on the added
totals gives the value over all the pairs. A first pass finds the means, and a second pass sums
the deviations from them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hydroreport.indicators.blocks import Block, Floats, Term, Values
from hydroreport.indicators.indicator import Indicator, Score
from hydroreport.indicators.sums import Sums
from hydroreport.messages import Message


@dataclass
class RecordedTotals:
    """The totals of one partition, or of several added together."""

    n: int
    centre_totals: list[float] = field(default_factory=list)
    totals: list[tuple[np.ufunc, Floats]] = field(default_factory=list)

    def __add__(self, other: "RecordedTotals") -> "RecordedTotals":
        both = zip(self.totals, other.totals, strict=True)
        return RecordedTotals(
            self.n + other.n,
            np.add(self.centre_totals, other.centre_totals).tolist(),
            [(merge, merge(first, second)) for (merge, first), (_, second) in both],
        )

    @property
    def means(self) -> list[float]:
        """The means that the second pass takes deviations from."""
        return [total / self.n for total in self.centre_totals]


class _Recording(Sums):
    def __init__(self, partition: Sums, means: Sequence[float] | None) -> None:
        super().__init__(
            partition.observed,
            partition.predicted,
            circular=partition.circular,
            series_starts=partition.series_starts,
        )
        self.partition, self.means, self.record = partition, means, RecordedTotals(partition.size)
        self.n = np.atleast_1d(self.n)  # as an array, no formula stops early

    def _recorded(self, merge: np.ufunc, totals: Sequence[Values]) -> Sequence[Values]:
        self.record.totals.append((merge, np.reshape(totals, (-1, 1))))
        return list(self.record.totals[-1][1])

    def add_up(self, totals_of: Callable[[Block], Sequence[Values]]) -> Sequence[Values]:
        return self._recorded(np.add, self.partition.add_up(totals_of))

    def extreme(self, term: Term, function: np.ufunc = np.maximum) -> Values:
        return self._recorded(function, [self.partition.extreme(term, function)])[0]

    @cached_property
    def steps(self) -> Sequence[Values]:
        return self._recorded(np.add, self.partition.steps)

    def near_means(self, *wanted: Term) -> Sequence[Values]:
        means = self.partition.near_means(*wanted)
        start = len(self.record.centre_totals)
        self.record.centre_totals += [float(mean * self.size) for mean in means]
        if self.means is not None:
            means = self.means[start : start + len(means)]
        return [np.array([mean]) for mean in means]

    def about_mean(self, shift: Values) -> Sequence[Values]:
        # The centre is the mean of all partitions. The shift would move it to this one's mean.
        return super().about_mean(shift * 0)


class _Replaying(Sums):
    def __init__(self, record: RecordedTotals, means: Sequence[float], circular: bool) -> None:
        super().__init__(np.empty(0), np.empty(0), circular=circular)
        self.n = np.array([float(record.n)])
        self._means, self._totals = iter(means), (list(totals) for _, totals in record.totals)

    def add_up(self, totals_of: Callable[[Block], Sequence[Values]]) -> Sequence[Values]:
        return next(self._totals)

    def extreme(self, term: Term, function: np.ufunc = np.maximum) -> Values:
        return next(self._totals)[0]

    @cached_property
    def steps(self) -> Sequence[Values]:
        return next(self._totals)

    def near_means(self, *wanted: Term) -> Sequence[Values]:
        return [np.array([next(self._means)]) for _ in wanted]


def record_totals(
    partition: Sums, indicators: Sequence[Indicator], first: RecordedTotals | None = None
) -> RecordedTotals:
    """Record the totals of one partition. In the second pass, give the totals of the `first`."""
    sums = _Recording(partition, first.means if first else None)
    _scores(sums, indicators)
    return sums.record


def scores_from_totals(
    first: RecordedTotals, second: RecordedTotals, indicators: Sequence[Indicator], circular: bool
) -> list[Score]:
    """Each indicator over all the partitions, from the added totals of both passes."""
    return _scores(_Replaying(second, first.means, circular), indicators)


def _scores(sums: Sums, indicators: Sequence[Indicator]) -> list[Score]:
    scores = []
    for indicator in indicators:
        if indicator.kind in ("quantile", "whole", "time_order") or indicator.registered:
            scores.append(Score.undefined(1, Message("undefined-in-partitions")))
        else:
            scores.append(indicator.score(sums))
    return scores
