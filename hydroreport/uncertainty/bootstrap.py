"""The seeded, paired bootstrap of a study's samples, with what it has found so far."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from threadpoolctl import ThreadpoolController

from hydroreport.indicators import Indicator, find
from hydroreport.progress import track
from hydroreport.scoring import Sample
from hydroreport.settings import Settings
from hydroreport.uncertainty.bins import FEWEST_CELLS, MOST_CELLS, Cells, batches, cut, joined
from hydroreport.uncertainty.estimator import Estimator, Interval
from hydroreport.uncertainty.statistic import Estimate, point_estimate
from hydroreport.uncertainty.weights import draw_counts

_FEWEST_RESAMPLES = 20
# Groups times resamples in one batch: this bounds the memory.
_BATCH = 128_000
# Indicators that need whole arrays are computed afresh for each resample, so a large sample gets
# fewer resamples. The work is counted in pairs visited.
_WORK = 20_000_000
_WORK_OF_CALL = 500
_FEWEST_AFRESH = 200
# The most groups looked at to tell the typical block length.
_TYPICAL = 50
# On a busy machine, threads waiting for each other make these small products many times slower.
_THREADS = ThreadpoolController()

_NO_INTERVAL = {
    "extreme": "it rests on an extreme value, for which a bootstrap is not valid",
    "sequence": "it depends on the order of the pairs, which resampling breaks",
}
_TOO_LARGE = "it must be computed afresh for each resample, which takes too long for so many pairs"

Difference = Estimate


class Method(NamedTuple):
    """How a sample is resampled. Each indicator has its own block length; these are MAE's."""

    blocks: bool
    block_pairs: int  # the median over groups and models; 1 without blocks
    resamples: int
    confidence: float  # percent
    seed: int


class Bootstrap:
    """Confidence intervals. Results are kept for as long as their sample lives."""

    def __init__(self, settings: Settings) -> None:
        self.confidence, self.resamples = settings.confidence, settings.resamples
        self.seed = settings.seed
        self._found: WeakKeyDictionary[Sample, dict[Any, Estimate]] = WeakKeyDictionary()
        self._cut = lru_cache(16)(partial(cut, seed=self.seed))
        kept = max(_BATCH // max(self.resamples, 1), 4)
        self._counts = lru_cache(kept)(partial(draw_counts, self.seed, self.resamples))

    def interval(self, sample: Sample, indicator: Indicator, model: str) -> Interval:
        """The indicator's confidence interval in each of the sample's groups."""
        return self.intervals(sample, [indicator], model)[0]

    def intervals(
        self, sample: Sample, indicators: Sequence[Indicator], model: str
    ) -> list[Interval]:
        """`interval` for several indicators, which share their work."""
        found = self._estimates(sample, indicators, (model,), self.confidence)
        return [Interval(each.low, each.high, each.reasons) for each in found]

    def difference(
        self,
        sample: Sample,
        indicator: Indicator,
        first: str,
        second: str,
        confidence: float | None = None,
    ) -> Difference:
        """How much further from the ideal `first` is than `second`, on the pairs that both have.

        Negative means that `first` is better. `confidence` is in percent.
        """
        return self.differences(sample, [indicator], first, second, confidence)[0]

    def differences(
        self,
        sample: Sample,
        indicators: Sequence[Indicator],
        first: str,
        second: str,
        confidence: float | None = None,
    ) -> list[Difference]:
        """`difference` for several indicators, which share their work."""
        models = min(first, second), max(first, second)
        found = self._estimates(sample, indicators, models, confidence or self.confidence)
        if first == models[0]:
            return found
        return [Difference(0 - d.value, 0 - d.high, 0 - d.low, d.reasons) for d in found]

    def contrast(self, first: Sample, second: Sample, indicator: Indicator, model: str) -> Estimate:
        """The ratio of a positive indicator in two independent samples, group by group.

        Its limits combine those of the two values, on a logarithmic scale.
        """
        a, b = (
            self._estimates(sample, [indicator], (model,), self.confidence)[0]
            for sample in (first, second)
        )
        with np.errstate(all="ignore"):
            ratio = a.value / b.value
            low = ratio / np.exp(np.hypot(np.log(a.low / a.value), np.log(b.high / b.value)))
            high = ratio * np.exp(np.hypot(np.log(a.high / a.value), np.log(b.low / b.value)))
        reasons = np.where(a.reasons != "", a.reasons, b.reasons)
        reasons[(reasons == "") & ~((a.low > 0) & (b.low > 0))] = "a value may be zero or negative"
        low, high = np.where(reasons == "", [low, high], np.nan)
        return Estimate(np.where(np.isfinite(ratio), ratio, np.nan), low, high, reasons)

    def method(self, sample: Sample) -> Method:
        """The facts that a report states about the intervals."""
        mae = find("mae")
        pairs = []
        for model in sample.models if sample.is_time_series and self.resamples else ():
            series = [cells for cells in self._cut(sample, (model,)) if cells.in_time]
            for alike in batches(series[:: len(series) // _TYPICAL + 1], _TYPICAL):
                estimator = Estimator(sample, [model], joined(alike))
                with np.errstate(all="ignore"):
                    counts = estimator.blocks(mae, estimator.influence(mae)).number
                pairs += [len(cells.pairs) / n for cells, n in zip(alike, counts, strict=True)]
        return Method(
            bool(pairs),
            round(np.median(pairs or [1])),
            self.resamples,
            self.confidence,
            self.seed,
        )

    def _estimates(
        self,
        sample: Sample,
        indicators: Sequence[Indicator],
        models: tuple[str, ...],
        confidence: float,
    ) -> list[Estimate]:
        found = self._found.setdefault(sample, {})
        new = [each for each in indicators if (each, models, confidence) not in found]
        if new:
            with np.errstate(all="ignore"), _THREADS.limit(limits=1, user_api="blas"):
                made = self._resample(sample, new, models, confidence)
            found.update({(each, models, confidence): made[each] for each in new})
        return [found[each, models, confidence] for each in indicators]

    def _resample(
        self,
        sample: Sample,
        indicators: Sequence[Indicator],
        models: tuple[str, ...],
        confidence: float,
    ) -> dict[Indicator, Estimate]:
        made = {each: point_estimate(sample, each, models) for each in indicators}
        wanted = {}
        for indicator, estimate in made.items():
            if reason := self._refusal(sample, indicator):
                estimate.reasons[estimate.reasons == ""] = reason
            elif (estimate.reasons == "").any():
                wanted[indicator] = estimate
        groups = self._cut(sample, models) if wanted else []
        for cells in groups:
            if len(cells.starts) < FEWEST_CELLS:
                for estimate in wanted.values():
                    estimate.reasons[cells.group] = estimate.reasons[cells.group] or _too_few(cells)
        size = max(_BATCH // max(self.resamples, MOST_CELLS), 1)
        for alike in track(batches(groups, size), "Confidence intervals"):
            batch = joined(alike)
            estimator = Estimator(sample, models, batch)
            for indicator, estimate in wanted.items():
                resamples = self._resamples_for(sample, indicator)
                value = estimate.value[batch.groups]
                part = estimator.interval(indicator, value, confidence, resamples, self._counts)
                defined = ~np.isnan(value)
                for whole, values in zip(estimate[1:], part, strict=True):
                    whole[batch.groups[defined]] = values[defined]
        return made

    def _resamples_for(self, sample: Sample, indicator: Indicator) -> int:
        if indicator.kind != "whole":
            return self.resamples
        affordable = _WORK // (len(sample) + _WORK_OF_CALL * len(sample.groups)) - MOST_CELLS
        return min(self.resamples, affordable)

    def _refusal(self, sample: Sample, indicator: Indicator) -> str:
        if self.resamples < _FEWEST_RESAMPLES:
            few = f"an interval needs at least {_FEWEST_RESAMPLES} resamples"
            return few if self.resamples else "intervals are turned off: resamples is 0"
        if self._resamples_for(sample, indicator) < min(self.resamples, _FEWEST_AFRESH):
            return _TOO_LARGE
        return _NO_INTERVAL.get(indicator.kind, "")


def _too_few(cells: Cells) -> str:
    what = "pairs" if len(cells.pairs) < FEWEST_CELLS else "distinct times"
    return f"too few {what}, as it takes at least {FEWEST_CELLS}"
