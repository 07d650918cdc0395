"""The sums that indicators are computed from, for many segments (such as stations) at once."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators import blocks as terms
from hydroreport.indicators.blocks import Block, Floats, Indices, Term, Values

# An error that equals a limit but for binary rounding (1.05 against 1, at 5%) is within it.
ROUNDING = 1 + 1e-10


class Sums:
    """The sums over finite pairs, each computed when it is first needed.

    Segment i is the pairs `bounds[i]:bounds[i + 1]`, and is not empty. Every value here is an
    array with one number for each segment, or one number if there is one segment.

    Only `add_up`, `ranked`, `extreme`, `apply` and `steps` read the pairs. The bootstrap and the
    cluster override these, and so use the same formulas. Deviations are taken from a centre near
    the mean and then corrected by their own sum, which keeps full accuracy for values near 1e9.
    """

    def __init__(
        self,
        observed: NDArray[Any],
        predicted: NDArray[Any],
        bounds: Indices | None = None,
        *,
        circular: bool = False,
        keep: NDArray[np.bool_] | None = None,
        series_starts: Indices | None = None,
    ) -> None:
        """`keep` picks the pairs of a single segment. `series_starts` are where gauges start."""
        self.observed = observed
        self.predicted = predicted
        self.circular = circular
        self.keep = keep
        self.size = len(observed) if keep is None else int(np.count_nonzero(keep))
        self.bounds = bounds if bounds is not None and len(bounds) > 2 else None
        self.series_starts = series_starts
        self._gathered: dict[Term, Floats] = {}
        self.n: Values = np.float64(self.size)
        if self.bounds is not None:
            self.n = np.diff(self.bounds).astype(np.float64)

    def blocks(self) -> Iterator[Block]:
        """The pairs, block by block."""
        return terms.blocks(self.observed, self.predicted, self.bounds, self.keep, self.circular)

    def add_up(self, totals_of: Callable[[Block], Sequence[Values]]) -> Sequence[Values]:
        """Add up, by segment, the `block.total(...)` values that `totals_of` gives."""
        if self.bounds is None:
            parts = [totals_of(block) for block in self.blocks()]
            return parts[0] if len(parts) == 1 else list(np.sum(parts, axis=0))
        sums = None
        for block in self.blocks():
            part = totals_of(block)
            if sums is None:
                sums = np.zeros((len(part), len(self.n)))
            sums[:, block.segments] += part
        return list(np.asarray(sums))

    def sum_in_one_pass(self, wanted: Collection[str], *, ranking: bool = False) -> None:
        """Compute the named groups of sums in one pass, which saves a third of the time.

        With `ranking`, also keep every δ, for the next quantile of δ.
        """
        centres = self.centres
        shared: dict[str, Callable[[Block], Sequence[Values]]] = {
            "_errors": terms.error_totals,
            "_relative": terms.relative_totals,
            "_observed": partial(terms.observed_moments, centres),
            "_predicted": partial(terms.predicted_moments, centres),
            "_agreement": partial(terms.agreement_totals, centres, None),
        }
        names = [name for name in shared if name in wanted and name not in vars(self)]
        if len(names) < 2:
            return
        groups, ends = [shared[name] for name in names], [0] * len(names)
        deltas, filled = np.empty(self.size if ranking else 0), 0

        def totals_of(block: Block) -> Sequence[Values]:
            nonlocal filled
            results: list[Values] = []
            for i, group in enumerate(groups):
                results += group(block)
                ends[i] = len(results)
            if ranking:
                deltas[filled : filled + len(block.observed)] = terms.ratios(block)
                filled += len(block.observed)
            return results

        results = self.add_up(totals_of)
        for name, (start, end) in zip(names, pairwise([0, *ends]), strict=True):
            vars(self)[name] = results[start:end]
        if ranking:
            # NaN, from 0/0, sorts last as infinity does.
            self._gathered[terms.relative_errors] = deltas
        # If the mean is far larger than the spread, the centre is not exact enough for these.
        if "_agreement" in names and (abs(centres[0]) > 1e4 * self.sd_observed).any():
            del self._agreement

    def gather(self, term: Term) -> Floats:
        """A new array with the term of every pair."""
        values, start = np.empty(self.size), 0
        for block in self.blocks():
            values[start : start + len(block.observed)] = term(block)
            start += len(block.observed)
        return values

    def ranked(self, term: Term, rank: Values) -> Values:
        """The rank-th smallest term of each segment, from 1."""
        values = self._gathered.pop(term) if term in self._gathered else self.gather(term)

        def pick(segment: Floats, rank: int) -> float:
            segment.partition(rank - 1)
            return segment[rank - 1]

        if self.bounds is None:
            return pick(values, int(rank))
        segments = np.split(values, self.bounds[1:-1])
        return np.array(list(map(pick, segments, rank.astype(int).tolist())))

    def extreme(self, term: Term, function: np.ufunc = np.maximum) -> Values:
        """The largest (or, with `np.minimum`, smallest) term of each segment."""
        if self.bounds is None:
            terms_by_block = (term(block) for block in self.blocks() if len(block.observed))
            return function.reduce(list(map(function.reduce, terms_by_block)))
        return function.reduceat(self.gather(term), self.bounds[:-1])

    def apply(self, function: Callable[[Floats, Floats], float]) -> Values:
        """Call `function(observed, predicted)` on copies of each segment's pairs."""
        observed, predicted = (
            self.gather(terms.observed_values),
            self.gather(terms.predicted_values),
        )
        if self.bounds is None:
            return np.float64(function(observed, predicted))
        spans = pairwise(self.bounds.tolist())
        return np.array(
            [function(observed[start:stop], predicted[start:stop]) for start, stop in spans],
            dtype=np.float64,
        )

    def count(self, test: Callable[[Block], NDArray[np.bool_]]) -> Values:
        """How many pairs pass the test."""
        return self.add_up(lambda block: [block.total(test(block))])[0]

    def quantile(self, term: Term, percent: float, among: Values) -> Values:
        """The least term that `percent` of the `among` smallest do not exceed."""
        return self.ranked(term, np.maximum(np.ceil(among * percent / 100 - 1e-7), 1))

    def within(self, term: Term, limit: float) -> Values:
        """How many terms do not exceed `limit`."""
        return self.count(lambda block: term(block) <= limit * ROUNDING)

    def squares(self, term: Term) -> Values:
        """A term's sum of squares about its mean."""
        (centre,) = self.near_means(term)

        def totals_of(block: Block) -> Sequence[Values]:
            deviation = term(block) - block.per_pair(centre)
            return block.total(deviation), block.total(deviation, deviation)

        first, second = self.add_up(totals_of)
        return _squares_about_mean(second, first, self.n)

    def near_means(self, *wanted: Term) -> Sequence[Values]:
        """For each term, a number near each segment's mean of it."""
        sums = self.add_up(lambda block: [block.total(term(block)) for term in wanted])
        return [total / self.n for total in sums]

    @cached_property
    def centres(self) -> Sequence[Values]:
        """Numbers near the means of O and of P."""
        return self.near_means(terms.observed_values, terms.predicted_values)

    @cached_property
    def _errors(self) -> Sequence[Values]:
        return self.add_up(terms.error_totals)

    @property
    def me(self) -> Values:
        """The mean error. It is 0 where the errors cancel but for binary rounding."""
        total = self._errors[0]
        return np.where(abs(total) < 1e-13 * self.sae, 0, total) / self.n

    @property
    def sse(self) -> Values:
        """Σe²"""
        return self._errors[1]

    @property
    def sae(self) -> Values:
        """Σ|e|"""
        return self._errors[2]

    @cached_property
    def rmse(self) -> Values:
        """The root mean square error"""
        return np.sqrt(self.sse / self.n)

    @cached_property
    def crmse(self) -> Values:
        """The standard deviation of the errors"""
        # Not from RMSE² − ME², which cancels when the bias is large.
        return np.sqrt(self.squares(terms.signed_errors) / self.n)

    @cached_property
    def _observed(self) -> Sequence[Values]:
        return self.add_up(partial(terms.observed_moments, self.centres))

    @cached_property
    def _predicted(self) -> Sequence[Values]:
        return self.add_up(partial(terms.predicted_moments, self.centres))

    @cached_property
    def mean_observed(self) -> Values:
        """Ō"""
        return self.centres[0] + self._observed[0] / self.n

    @cached_property
    def mean_predicted(self) -> Values:
        """P̄"""
        return self.centres[1] + self._predicted[0] / self.n

    @cached_property
    def sso(self) -> Values:
        """Σ(O − Ō)²"""
        first, second = self._observed
        return _squares_about_mean(second, first, self.n)

    @cached_property
    def ssp(self) -> Values:
        """Σ(P − P̄)²"""
        first, second, _ = self._predicted
        return _squares_about_mean(second, first, self.n)

    @cached_property
    def sop(self) -> Values:
        """Σ(O − Ō)(P − P̄)"""
        return self._predicted[2] - self._observed[0] * self._predicted[0] / self.n

    @cached_property
    def sd_observed(self) -> Values:
        """The standard deviation of O, divided by n"""
        return np.sqrt(self.sso / self.n)

    @cached_property
    def sd_predicted(self) -> Values:
        """The standard deviation of P, divided by n"""
        return np.sqrt(self.ssp / self.n)

    @cached_property
    def r(self) -> Values:
        """Pearson's correlation coefficient"""
        return np.minimum(
            np.maximum(self.sop / self.n / (self.sd_observed * self.sd_predicted), -1.0), 1.0
        )

    def about_mean(self, shift: Values) -> Sequence[Values]:
        """Σ|O−m|, Σ|P−m| and Σ(|O−m| + |P−m|)², for m = the observed centre + `shift`."""
        return self.add_up(partial(terms.agreement_totals, self.centres, shift))

    @cached_property
    def _agreement(self) -> Sequence[Values]:
        return self.about_mean(self._observed[0] / self.n)

    @property
    def sao(self) -> Values:
        """Σ|O − Ō|"""
        return self._agreement[0]

    @property
    def potential(self) -> Values:
        """Σ(|P − Ō| + |O − Ō|)"""
        return self._agreement[0] + self._agreement[1]

    @property
    def potential_squared(self) -> Values:
        """Σ(|P − Ō| + |O − Ō|)²"""
        return self._agreement[2]

    @cached_property
    def _relative(self) -> Sequence[Values]:
        return self.add_up(terms.relative_totals)

    @property
    def sum_relative(self) -> Values:
        """Σ|e/O| over the pairs with O ≠ 0"""
        return self._relative[0]

    @property
    def n_relative(self) -> Values:
        """The number of pairs with O ≠ 0"""
        return self.n - self._relative[1]

    @cached_property
    def steps(self) -> Sequence[Values]:
        """Σe² and Σ(O − the O before)², over the pairs that follow another in their series."""
        observed, predicted = (
            self.gather(terms.observed_values),
            self.gather(terms.predicted_values),
        )
        change, error = np.diff(observed, prepend=observed[0]), predicted - observed
        firsts = [0] if self.bounds is None else self.bounds[:-1]
        change[firsts] = error[firsts] = 0
        if self.series_starts is not None:
            change[self.series_starts] = error[self.series_starts] = 0
        by_segment = np.add.reduceat([error**2, change**2], firsts, axis=1)
        return list(by_segment[:, 0] if self.bounds is None else by_segment)


def _squares_about_mean(squares: Values, total: Values, n: Values) -> Values:
    # abs: for constant values, rounding can leave a trace below zero.
    return abs(squares - total * total / n)
