"""The interval of one indicator, or of the difference between two models, for a batch of groups."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators import Indicator, Sums, find
from hydroreport.indicators.blocks import Floats, errors
from hydroreport.scoring import Sample
from hydroreport.uncertainty import limits
from hydroreport.uncertainty.bins import Batch
from hydroreport.uncertainty.block_length import Blocking, blocking
from hydroreport.uncertainty.resampled import Quantiles, Resampled, Tally
from hydroreport.uncertainty.statistic import statistic
from hydroreport.uncertainty.student import student_t
from hydroreport.uncertainty.weights import Draws, Jackknife

DRIFTS = "too few independent blocks: the errors persist over much of the record"
UNBOUNDED = "too few pairs, or independent stretches of them, lie beyond this quantile to bound it"
OFTEN_UNDEFINED = "it is undefined in many resamples"
ONE_SIDED = "every pair falls on the same side, so resampling shows no spread"
SCATTERED = "the directions are too scattered to bound their mean"


class Interval(NamedTuple):
    """Confidence limits for each group: NaN where there are none, and then a reason."""

    low: Floats
    high: Floats
    reasons: NDArray[np.object_]


class Estimator:
    """With one model, it estimates indicators; with two, how much worse the first is."""

    def __init__(self, sample: Sample, models: Sequence[str], batch: Batch) -> None:
        self.batch, self.circular = batch, sample.quantity.circular
        self.tallies = [
            Tally(batch, sample.observed, sample.predicted[model], self.circular)
            for model in models
        ]
        self.jackknives = [Resampled(tally, Jackknife()) for tally in self.tallies]
        self._last: tuple[Draws, list[Resampled]] | None = None

    def _is_direction(self, indicator: Indicator) -> bool:
        return self.circular and indicator.family == "summary"

    def _statistic(self, indicator: Indicator, sums: Sequence[Sums]) -> Floats:
        values = statistic(indicator, [indicator.values(each) for each in sums])
        if self._is_direction(indicator):
            return values[:, :1] + errors(values[:, :1], values, circular=True)
        return values

    def influence(self, indicator: Indicator) -> Floats:
        """How much each cell raises the statistic, on a scale that powers of it cannot overflow."""
        if indicator.kind == "order":
            without = np.sum([indicator.values(each) for each in self.jackknives], axis=0)
        else:
            without = self._statistic(indicator, self.jackknives)
        change = without[:, :1] - without[:, 1:]
        change[~(np.abs(change) > 1e-14 * np.abs(without[:, :1]))] = 0
        change /= np.maximum(np.abs(change).max(axis=1, keepdims=True), np.finfo(float).tiny)
        return change - change.mean(axis=1, keepdims=True)

    def blocks(self, indicator: Indicator, influence: Floats) -> Blocking:
        groups, cells = influence.shape
        if not self.batch.in_time:
            return Blocking(np.full(groups, cells), np.ones(groups), np.zeros(groups, bool))
        if indicator.kind != "order":
            return blocking(influence)
        # The few pairs beyond a high quantile show little of how long the errors persist.
        median = find("delta50" if indicator.scaled_by else "ae50")
        return blocking(influence, self.influence(median))

    def _resampled(self, draws: Draws) -> list[Resampled]:
        """Indicators that draw alike share their sums."""
        if self._last is None or not self._last[0].same_as(draws):
            self._last = draws, [Resampled(tally, draws) for tally in self.tallies]
        return self._last[1]

    def interval(
        self,
        indicator: Indicator,
        value: Floats,
        confidence: float,
        resamples: int,
        counts: Callable[[int], Floats],
    ) -> Interval:
        influence = self.influence(indicator)
        blocks = self.blocks(indicator, influence)
        draws = Draws(blocks.number, resamples, counts)
        acceleration, freedom = limits.shape(influence, blocks.number)
        if indicator.kind == "order":
            freedom = blocks.number.astype(np.float64) - 1
        z = limits.readable_limit(confidence, resamples)
        factor = student_t(1 - confidence / 100, freedom) / z
        factor *= np.sqrt(blocks.inflation * blocks.number / (blocks.number - 1))
        single = len(self.tallies) == 1

        if indicator.kind == "order":
            sums = [Quantiles(tally, draws, factor) for tally in self.tallies]
            replicates = self._statistic(indicator, sums)[:, 1:]
            low, high = limits.open_percentiles(replicates, z)
            refusals = {UNBOUNDED: ~np.isfinite(high - low)}
        else:
            replicates = self._statistic(indicator, self._resampled(draws))[:, 1:]
            if single:
                read, side = limits.percentiles(replicates, value, z, acceleration)
                read = limits.balanced(read, value, side, indicator.range)
                low, high = limits.stretched(read, value, factor, indicator.range)
            else:
                # Between equally good models any skew is chance, and following it names winners.
                read, _ = limits.percentiles(replicates, value, z)
                low, high = value + (read - value) * factor
            refusals = {OFTEN_UNDEFINED: np.isnan(replicates).mean(axis=1) > 0.05}
        if single and indicator.range == (0, 100):
            refusals[ONE_SIDED] = (value == 0) | (value == 100)
        if self._is_direction(indicator):
            refusals[SCATTERED] = high - low > 180
        refusals[DRIFTS] = blocks.drifts

        reasons = np.full(len(value), "", object)
        for reason, applies in refusals.items():
            reasons[applies] = reason
        low, high = np.where(
            reasons == "", [np.minimum(low, value), np.maximum(high, value)], np.nan
        )
        return Interval(low, high, reasons)
