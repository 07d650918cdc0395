"""The seeded, paired bootstrap: confidence intervals for the samples of a study."""

from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hydroreport.indicators import Indicator, find
from hydroreport.messages import Message
from hydroreport.progress import track
from hydroreport.scoring import Sample
from hydroreport.settings import Settings
from hydroreport.threads import one_blas_thread
from hydroreport.uncertainty.bins import (
    FEWEST_BINS,
    MOST_BINS,
    BinnedPairs,
    bin_pairs,
    join_batch,
    sort_into_batches,
)
from hydroreport.uncertainty.estimator import Estimator, Interval
from hydroreport.uncertainty.stacking import stacked_sample
from hydroreport.uncertainty.statistic import Estimate, point_estimate
from hydroreport.uncertainty.weights import draw_counts

_FEWEST_RESAMPLES = 20
# Groups times resamples in one batch, which should fit in the processor's cache.
_BATCH = 50_000
_KEPT_DRAWS = 128_000  # the resamples, over all numbers of blocks, whose draws are kept
# Indicators that need whole arrays are computed afresh for each resample, so a large sample gets
# fewer resamples. The work is counted in pairs visited.
_WORK = 20_000_000
_WORK_OF_CALL = 500
_FEWEST_AFRESH = 200
# The most groups looked at to tell the typical block length.
_TYPICAL = 50
# Comparisons of many runs are stacked up to this many pairs, for these kinds of indicator.
_STACKED_PAIRS = 130_000
_STACKABLE = ("sums", "two_pass", "quantile")


class BootstrapMethod(NamedTuple):
    """How a sample is resampled. Each indicator has its own block length; these are MAE's."""

    blocks: bool
    block_pairs: int  # the median over groups and models; 1 without blocks
    resamples: int
    confidence: float  # percent
    seed: int


class Bootstrap:
    """Computes confidence intervals, and keeps them for as long as their sample exists."""

    def __init__(self, settings: Settings) -> None:
        self.confidence, self.resamples = settings.confidence, settings.resamples
        self.seed = settings.seed
        # By sample, then by models, confidence and the groups wanted.
        self._known: WeakKeyDictionary[Sample, dict[Any, dict[Indicator, Estimate]]] = (
            WeakKeyDictionary()
        )
        self._bins = lru_cache(16)(partial(bin_pairs, seed=self.seed))
        kept = max(_KEPT_DRAWS // max(self.resamples, 1), 4)
        self._counts = lru_cache(kept)(partial(draw_counts, self.seed, self.resamples))

    def interval(self, sample: Sample, indicator: Indicator, model: str) -> Interval:
        """The indicator's confidence interval in each of the sample's groups."""
        return self.intervals(sample, [indicator], model)[0]

    def intervals(
        self,
        sample: Sample,
        indicators: Sequence[Indicator],
        model: str,
        groups: Collection[int] | None = None,
    ) -> list[Interval]:
        """`interval` for several indicators, which share their work.

        If only some `groups` are wanted, the others are not resampled and get no limits.
        """
        only = None if groups is None or len(groups) == len(sample.groups) else frozenset(groups)
        estimates = self._estimates(sample, indicators, (model,), self.confidence, only)
        return [Interval(low, high, reasons) for _, low, high, reasons in estimates]

    def difference(
        self,
        sample: Sample,
        indicator: Indicator,
        first: str,
        second: str,
        confidence: float | None = None,
    ) -> Estimate:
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
    ) -> list[Estimate]:
        """`difference` for several indicators, which share their work."""
        models = min(first, second), max(first, second)
        estimates = self._estimates(sample, indicators, models, confidence or self.confidence)
        if first == models[0]:
            return estimates
        return [
            Estimate(0 - value, 0 - high, 0 - low, reasons)
            for value, low, high, reasons in estimates
        ]

    def prepare(
        self,
        sample: Sample,
        indicators: Sequence[Indicator],
        models: Sequence[str],
        other: str | None = None,
    ) -> None:
        """Find many models' intervals, or compare them with `other`, in a few large steps.

        This only saves time.
        """
        known = self._known.setdefault(sample, {})
        wanted = [own for own in indicators if own.kind in _STACKABLE and not own.follows_time]
        compared = []
        for model in models:
            names = (model,) if other is None else (min(model, other), max(model, other))
            is_new = not known.get((names, self.confidence, None), {}).keys() >= set(wanted)
            if is_new and all(sample.n(name).sum() == len(sample) for name in names):
                compared.append(names)
        size, groups = _STACKED_PAIRS // len(sample), len(sample.groups)
        if size < 2 or sample.pairs.sequential:
            return
        for start in range(0, len(compared), size):
            part = compared[start : start + size]
            stacked = stacked_sample(sample, part)
            estimates = self._estimates(stacked, wanted, stacked.models, self.confidence)
            for i, names in enumerate(part):
                own = known.setdefault((names, self.confidence, None), {})
                rows = slice(i * groups, (i + 1) * groups)
                for indicator, estimate in zip(wanted, estimates, strict=True):
                    own[indicator] = Estimate._make(values[rows] for values in estimate)

    def contrast(self, first: Sample, second: Sample, indicator: Indicator, model: str) -> Estimate:
        """The ratio of a positive indicator in two independent samples, group by group.

        Its limits combine those of the two values, on a logarithmic scale.
        """
        (top,) = self._estimates(first, [indicator], (model,), self.confidence)
        (bottom,) = self._estimates(second, [indicator], (model,), self.confidence)
        with np.errstate(all="ignore"):
            ratio = top.value / bottom.value
            below = np.hypot(np.log(top.low / top.value), np.log(bottom.high / bottom.value))
            above = np.hypot(np.log(top.high / top.value), np.log(bottom.low / bottom.value))
            low, high = ratio / np.exp(below), ratio * np.exp(above)
        reasons = np.where(top.reasons != "", top.reasons, bottom.reasons)
        positive = (top.low > 0) & (bottom.low > 0)
        reasons[(reasons == "") & ~positive] = str(Message("interval-not-positive"))
        low, high = np.where(reasons == "", [low, high], np.nan)
        return Estimate(np.where(np.isfinite(ratio), ratio, np.nan), low, high, reasons)

    def method(self, sample: Sample) -> BootstrapMethod:
        """The facts that a report states about the intervals."""
        mae = find("mae")
        pairs = []
        if not (sample.is_time_series and self.resamples):
            return BootstrapMethod(False, 1, self.resamples, self.confidence, self.seed)
        for model in sample.models:
            series = [bins for bins in self._bin_pairs(sample, (model,)) if bins.in_time]
            for alike in sort_into_batches(series[:: len(series) // _TYPICAL + 1], _TYPICAL):
                estimator = Estimator(sample, [model], join_batch(alike))
                with np.errstate(all="ignore"):
                    counts = estimator.blocks(mae, estimator.influence(mae)).number
                pairs += [len(bins.pairs) / n for bins, n in zip(alike, counts, strict=True)]
        return BootstrapMethod(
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
        only: frozenset[int] | None = None,
    ) -> list[Estimate]:
        known = self._known.setdefault(sample, {}).setdefault((models, confidence, only), {})
        new = [indicator for indicator in indicators if indicator not in known]
        if new:
            with np.errstate(all="ignore"), one_blas_thread():
                known.update(self._resample(sample, new, models, confidence, only))
        return [known[indicator] for indicator in indicators]

    def _resample(
        self,
        sample: Sample,
        indicators: Sequence[Indicator],
        models: tuple[str, ...],
        confidence: float,
        only: frozenset[int] | None,
    ) -> dict[Indicator, Estimate]:
        estimates = {
            indicator: point_estimate(sample, indicator, models) for indicator in indicators
        }
        wanted = {}
        for indicator, estimate in estimates.items():
            if reason := self._refusal(sample, indicator):
                estimate.reasons[estimate.reasons == ""] = str(reason)
            elif (estimate.reasons == "").any():
                wanted[indicator] = estimate
        groups = self._bin_pairs(sample, models) if wanted else []
        if only is not None:
            groups = [bins for bins in groups if bins.group in only]
        for bins in groups:
            if len(bins.starts) < FEWEST_BINS:
                too_few = _too_few(bins)
                for estimate in wanted.values():
                    estimate.reasons[bins.group] = estimate.reasons[bins.group] or too_few
        size = max(_BATCH // max(self.resamples, MOST_BINS), 1)
        for alike in track(sort_into_batches(groups, size), str(Message("interval-progress"))):
            batch = join_batch(alike)
            estimator = Estimator(sample, models, batch)
            for indicator, estimate in wanted.items():
                resamples = self._resamples_for(sample, indicator)
                value = estimate.value[batch.groups]
                part = estimator.interval(indicator, value, confidence, resamples, self._counts)
                defined = ~np.isnan(value)
                for whole, values in zip(estimate[1:], part, strict=True):
                    whole[batch.groups[defined]] = values[defined]
        return estimates

    def _bin_pairs(self, sample: Sample, models: tuple[str, ...]) -> list[BinnedPairs]:
        """Bins that are stretches of time are the same for all the models that have every pair."""
        first = sample.models[:1]
        if all(sample.n(model).sum() == len(sample) for model in (*first, *models)):
            groups = self._bins(sample, first) if sample.is_time_series else []
            if groups and all(bins.in_time for bins in groups):
                return groups
        return self._bins(sample, models)

    def _resamples_for(self, sample: Sample, indicator: Indicator) -> int:
        if indicator.kind != "whole":
            return self.resamples
        affordable = _WORK // (len(sample) + _WORK_OF_CALL * len(sample.groups)) - MOST_BINS
        return min(self.resamples, affordable)

    def _refusal(self, sample: Sample, indicator: Indicator) -> Message | None:
        """Why the indicator gets no interval in any group, if that is so."""
        if not self.resamples:
            return Message("interval-turned-off")
        if self.resamples < _FEWEST_RESAMPLES:
            return Message("interval-few-resamples", fewest=_FEWEST_RESAMPLES)
        if self._resamples_for(sample, indicator) < min(self.resamples, _FEWEST_AFRESH):
            return Message("interval-too-slow")
        if indicator.kind == "extreme":
            return Message("interval-extreme")
        if indicator.kind == "ensemble":
            return Message("interval-ensemble")
        if indicator.kind in ("sequence", "time_order"):
            return Message("interval-time-order")
        return None


def _too_few(bins: BinnedPairs) -> str:
    code = "interval-few-pairs" if len(bins.pairs) < FEWEST_BINS else "interval-few-times"
    return str(Message(code, fewest=FEWEST_BINS))
