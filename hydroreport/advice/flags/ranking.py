"""The flag on scores that prefer the model with the clearly larger errors."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from math import comb
from typing import NamedTuple

import numpy as np

from hydroreport.advice.flags.cases import (
    Case,
    Reported,
    case,
    merged,
    part,
    per_study,
    ranked,
    scores,
)
from hydroreport.advice.flags.false_alarms import critical, independent_pairs, widening
from hydroreport.advice.flags.flag import Flag
from hydroreport.advice.verdicts.comparison import shared
from hydroreport.indicators import DISCOURAGED_ALONE, Indicator, find
from hydroreport.indicators.blocks import Floats, Indices, Values
from hydroreport.scoring import Sample, Study
from hydroreport.uncertainty import Bootstrap

# The bootstrap confirms only the strongest suspects: this many pairs of models,
MOST_CONTESTS = 8
# each in as many groups as hold this many pairs.
MOST_PAIRS = 100_000
# Scores that differ by less are equal but for rounding, as r is for P and 2P.
_TIE = 1e-9


class _Contest(NamedTuple):
    sample: Sample
    better: str  # by MAE and RMSE
    worse: str
    suspects: Indices  # groups, the strongest first
    opposed: Mapping[str, Values]  # heading -> the groups in which that score prefers `worse`
    strength: float


def conflict_flag(study: Study, reported: Reported, bootstrap: Bootstrap) -> Flag | None:
    views: list[Sample] = []
    for sample in study.samples:
        common, models = shared(study, sample)
        views += dict.fromkeys([sample, common.pooled] if len(models) > 1 else [])
    tests = sum(len(view.groups) for view in views) * comb(len(study.models), 2)
    chance = (1 - bootstrap.confidence / 100) / max(tests, 1)
    contests = [
        each for view in views for each in _contests(study, view, reported[view.parameter], chance)
    ]
    contests.sort(key=lambda each: -each.strength)
    cases: dict[tuple[str, ...], Case] = {}
    for contest in contests[:MOST_CONTESTS]:
        about = contest.sample.parameter, contest.sample.period, contest.worse
        if about not in cases and (found := _confirmed(study, contest, bootstrap, tests)):
            cases[about] = found
    return merged("rank-conflict", "warning", cases.values())


def _contests(
    study: Study, whole: Sample, labels: Mapping[Indicator, str], chance: float
) -> Iterator[_Contest]:
    discouraged = {
        label: indicator
        for indicator, label in labels.items()
        if indicator.family in DISCOURAGED_ALONE and indicator.ideal is not None
    }
    for better, worse in permutations(whole.models, 2) if discouraged else ():
        sample = whole.shared_by([better, worse])
        if not len(sample):
            continue
        opposed = {
            label: _miss(sample, indicator, worse) < _miss(sample, indicator, better) - _TIE
            for label, indicator in discouraged.items()
        }
        hits = np.any(list(opposed.values()), axis=0)
        for key in "mae", "rmse":
            hits &= scores(sample, key, better) < scores(sample, key, worse)
        if hits.any():
            t = _paired_t(study, sample, better, worse)
            # Pairs that depend on each other only weaken what this test finds.
            suspects = ranked(hits & (t > critical(chance, 1e6)), t)
            if len(suspects):
                yield _Contest(sample, better, worse, suspects, opposed, t[suspects[0]])


def _miss(sample: Sample, indicator: Indicator, model: str) -> Floats:
    return abs(sample.score(indicator, model).values - indicator.ideal)


@per_study
def _paired_t(study: Study, sample: Sample, better: str, worse: str) -> Floats:
    """The lesser t of the differences in |e| and in e², taking the pairs as independent."""
    n, starts = np.diff(sample.bounds), sample.bounds[:-1]
    small, large = abs(sample.errors(better)), abs(sample.errors(worse))

    def t(gap: Floats) -> Floats:
        mean = np.add.reduceat(gap, starts) / n
        return mean * np.sqrt(n / np.maximum(np.add.reduceat(gap * gap, starts) / n - mean**2, 0))

    return np.minimum(t(large - small), t(large**2 - small**2))


def _confirmed(study: Study, contest: _Contest, bootstrap: Bootstrap, tests: int) -> Case | None:
    sample, better, worse, suspects, opposed, _ = contest
    sizes = np.diff(sample.bounds)[suspects]
    tested = np.sort(suspects[np.cumsum(sizes) - sizes < MOST_PAIRS])
    hits = np.zeros(len(sample.groups), bool)
    hits[tested] = _clear(study, sample, tuple(tested.tolist()), better, worse, bootstrap, tests)
    smaller, larger = scores(sample, "rmse", better), scores(sample, "rmse", worse)
    ratio = np.divide(larger, smaller, out=np.zeros(len(hits)), where=smaller > 0)
    if not len(groups := ranked(hits, ratio)):
        return None
    at = groups[0]
    return case(
        sample,
        groups,
        ratio[at],
        indicators=[label for label in opposed if opposed[label][at]],
        model=worse,
        better=better,
        error="RMSE",
        larger=larger[at],
        smaller=smaller[at],
        ratio=ratio[at],
    )


@per_study
def _clear(
    study: Study,
    sample: Sample,
    groups: tuple[int, ...],
    better: str,
    worse: str,
    bootstrap: Bootstrap,
    tests: int,
) -> Values:
    """Whether both MAE and RMSE prefer `better` beyond the paired interval, in each group."""
    tested = part(sample, np.array(groups))
    wider = widening(bootstrap.confidence, tests, independent_pairs(tested, worse))
    gaps = bootstrap.differences(tested, [find("rmse"), find("mae")], better, worse)
    return np.all([gap.value + (gap.high - gap.value) * wider < 0 for gap in gaps], axis=0)
