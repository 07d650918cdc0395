"""The flags on how models rank: no clear winner, and a score that prefers the worse model."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from math import comb
from typing import NamedTuple

import numpy as np

from hydroreport.advice.flags.cases import Case, flag_cases, group_case
from hydroreport.advice.flags.evidence import Evidence
from hydroreport.advice.flags.false_alarms import independent_pairs, widening
from hydroreport.advice.flags.flag import Flag
from hydroreport.advice.flags.tolerance import within_tolerance
from hydroreport.advice.groups import only_groups, per_study, ranked, scores
from hydroreport.advice.verdicts.comparison import TIE, common_pairs, comparisons
from hydroreport.indicators import DISCOURAGED_ALONE, Indicator, find
from hydroreport.indicators.blocks import Floats, Indices, Values
from hydroreport.scoring import Sample, Study
from hydroreport.uncertainty import Bootstrap, student_t

RANK_CONFLICT_REFERENCES = ("sobenko2023", "legates1999")
# A conflict matters if the worse model's RMSE is at least this many times the better one's.
LARGER_ERRORS = 1.1
# If even the worse model is within the tolerance, it takes this ratio, and this lead in the score.
MUCH_LARGER_ERRORS, CLEAR_LEAD = 1.5, 0.01
# The bootstrap confirms only the strongest conflicts: this many pairs of models,
MOST_CONFLICTS = 8
# each in as many groups as hold this many pairs.
MOST_PAIRS = 100_000


class _Conflict(NamedTuple):
    """Two models that a score seems to rank against their errors."""

    sample: Sample
    better: str  # by MAE and RMSE
    worse: str
    groups: Indices  # the strongest first
    prefers_worse: Mapping[str, Values]  # for each score's label, whether it does in each group
    strength: float


def no_clear_winner(evidence: Evidence) -> Flag | None:
    """Note where the data cannot tell the two best models apart."""
    samples = {(sample.parameter, sample.period): sample for sample in evidence.study.samples}
    cases = []
    for comparison in comparisons(evidence.study, evidence.bootstrap):
        if comparison.verdict == "cannot tell":
            equal = -comparison.difference <= TIE * comparison.rmse[comparison.best]
            case = group_case(
                samples[comparison.parameter, comparison.period],
                groups=[],
                weight=0,
                kind="equal" if equal else "close",
                comparison=comparison._asdict(),
                sentence=comparison.sentence,
            )
            cases.append(case)
    return flag_cases("no-clear-winner", "note", cases, ("efron1993",))


def rank_conflict(evidence: Evidence) -> Flag | None:
    """Warn of a score that prefers the model whose MAE and RMSE are both clearly larger."""
    study, bootstrap = evidence.study, evidence.bootstrap
    samples: list[Sample] = []
    for sample in study.samples:
        common, models = common_pairs(study, sample)
        if len(models) > 1:
            samples += dict.fromkeys([sample, common.pooled])
    if not samples:
        return None
    tests = sum(len(sample.groups) for sample in samples) * comb(len(study.models), 2)
    # A quick test finds the candidates. Pairs that depend on each other only weaken its finding.
    least_t = float(student_t((1 - bootstrap.confidence / 100) / tests, np.inf))
    conflicts: list[_Conflict] = []
    for sample in samples:
        # A rating scheme classes each model by itself, so its indicators rank nothing.
        conflicts += _candidates(study, sample, evidence.selected(sample.parameter), least_t)
    conflicts.sort(key=lambda conflict: -conflict.strength)
    cases: dict[tuple[str, ...], Case] = {}
    for conflict in conflicts[:MOST_CONFLICTS]:
        run = conflict.sample.parameter, conflict.sample.period, conflict.worse
        if run not in cases and (case := _confirmed(study, conflict, bootstrap, tests)):
            cases[run] = case
    return flag_cases("rank-conflict", "warning", cases.values(), RANK_CONFLICT_REFERENCES)


def _candidates(
    study: Study, whole: Sample, labels: Mapping[Indicator, str], least_t: float
) -> Iterator[_Conflict]:
    discouraged = {
        label: indicator
        for indicator, label in labels.items()
        if indicator.family in DISCOURAGED_ALONE and indicator.ideal is not None
    }
    if not discouraged:
        return
    for better, worse in permutations(whole.models, 2):
        sample = whole.shared_by([better, worse])
        if not len(sample):
            continue
        larger = scores(sample, "mae", worse) > scores(sample, "mae", better)
        if not larger.any():
            continue
        bearable = within_tolerance(sample, worse)
        least_ratio = np.where(bearable, MUCH_LARGER_ERRORS, LARGER_ERRORS)
        larger &= scores(sample, "rmse", worse) >= least_ratio * scores(sample, "rmse", better)
        least_lead = np.where(bearable, CLEAR_LEAD, TIE)
        prefers_worse = {
            label: _from_ideal(sample, score, better) - _from_ideal(sample, score, worse)
            > least_lead
            for label, score in discouraged.items()
        }
        conflicting = larger & np.any(list(prefers_worse.values()), axis=0)
        if conflicting.any():
            t = _paired_t(study, sample, better, worse)
            groups = ranked(conflicting & (t > least_t), t)
            if len(groups):
                yield _Conflict(sample, better, worse, groups, prefers_worse, t[groups[0]])


def _from_ideal(sample: Sample, indicator: Indicator, model: str) -> Floats:
    return abs(sample.score(indicator, model).values - indicator.ideal)


@per_study
def _paired_t(study: Study, sample: Sample, better: str, worse: str) -> Floats:
    """The lesser t of the differences in |e| and in e², taking the pairs as independent."""
    n, starts = np.diff(sample.bounds), sample.bounds[:-1]
    small, large = abs(sample.errors(better)), abs(sample.errors(worse))

    def t(differences: Floats) -> Floats:
        mean = np.add.reduceat(differences, starts) / n
        variance = np.add.reduceat(differences**2, starts) / n - mean**2
        return mean * np.sqrt(n / np.maximum(variance, 0))

    return np.minimum(t(large - small), t(large**2 - small**2))


def _confirmed(study: Study, conflict: _Conflict, bootstrap: Bootstrap, tests: int) -> Case | None:
    sample, better, worse = conflict.sample, conflict.better, conflict.worse
    sizes = np.diff(sample.bounds)[conflict.groups]
    tested = sorted(conflict.groups[np.cumsum(sizes) - sizes < MOST_PAIRS].tolist())
    clear = np.zeros(len(sample.groups), bool)
    clear[tested] = _clearly_better(study, sample, tuple(tested), better, worse, bootstrap, tests)
    smaller, larger = scores(sample, "rmse", better), scores(sample, "rmse", worse)
    ratio = np.divide(larger, smaller, out=np.zeros(len(clear)), where=smaller > 0)
    groups = ranked(clear, ratio)
    if not len(groups):
        return None
    worst = groups[0]
    indicators = [label for label, prefers in conflict.prefers_worse.items() if prefers[worst]]
    return group_case(
        sample,
        groups,
        ratio,
        indicators=indicators,
        count=len(indicators),
        model=worse,
        better=better,
        error="RMSE",
        larger=larger,
        smaller=smaller,
        ratio=ratio,
    )


@per_study
def _clearly_better(
    study: Study,
    sample: Sample,
    groups: tuple[int, ...],
    better: str,
    worse: str,
    bootstrap: Bootstrap,
    tests: int,
) -> Values:
    """Whether both MAE and RMSE prefer `better` beyond the paired interval, in each group."""
    tested = only_groups(sample, np.array(groups))
    wider = widening(bootstrap.confidence, tests, independent_pairs(tested, worse))
    gaps = bootstrap.differences(tested, [find("rmse"), find("mae")], better, worse)
    return np.all([gap.value + (gap.high - gap.value) * wider < 0 for gap in gaps], axis=0)
