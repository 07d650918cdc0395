"""The flags on the pairs themselves, whatever is selected: their number, pattern and outliers."""

from typing import Any

import numpy as np
import pandas as pd

from hydroreport.advice.flags.cases import Case, flag_cases, group_case
from hydroreport.advice.flags.evidence import Evidence
from hydroreport.advice.flags.false_alarms import FALSE_ALARMS, independent_pairs
from hydroreport.advice.flags.flag import Flag
from hydroreport.advice.groups import model_samples, only_groups, per_study, ranked, scores
from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.scoring import Sample, Study
from hydroreport.uncertainty import student_t

# Below this, 5% of the pairs is less than one.
FEW_PAIRS = 20
# "Much" or "most" of the squared error.
MOST = 0.5
# A bias or a trend matters from this share of the tolerance, or of the observed SD.
MATTERS = 0.25
# "A few" pairs: at most this many or 1% of a long record, and at most a fifth of a short one.
A_FEW = 10
# Their relative error must be this many times the others', or they are just the peaks.
OUT_OF_SCALE = 5
# Errors below this share of the values are the rounding of a perfect model.
_ROUNDING = 1e-12
# Student's t hardly changes beyond this many degrees of freedom.
_MOST_FREEDOM = 1000


def few_pairs(evidence: Evidence) -> Flag | None:
    """Note the groups that have too few pairs for firm conclusions."""
    cases = []
    for sample in evidence.study.samples:
        n = np.diff(sample.bounds)
        groups = ranked(n < FEW_PAIRS, -n)
        if len(groups):
            cases.append(group_case(sample, groups, -n, count=n, least=FEW_PAIRS))
    return flag_cases("few-pairs", "note", cases)


def systematic_error(evidence: Evidence) -> Flag | None:
    """Note where a bias, or a trend of the errors with O, makes most of the squared error."""
    study = evidence.study
    cases = [_systematic_case(study, sample, model) for sample, model in model_samples(study)]
    return flag_cases("systematic-error", "note", cases, ("willmott1982",))


def outlier_driven(evidence: Evidence) -> Flag | None:
    """Note where a few pairs hold most of the squared error."""
    study = evidence.study
    cases = [_outlier_case(study, sample, model) for sample, model in model_samples(study)]
    return flag_cases("outlier-driven", "note", cases, ("legates1999",))


@per_study
def _significance_level(study: Study) -> float:
    """The probability of a false alarm that each model is allowed in each group."""
    return FALSE_ALARMS / sum(len(sample.groups) for sample, _ in model_samples(study))


def _rmse(sample: Sample, model: str) -> Floats:
    """The RMSE of each group, or NaN where there is no error to explain."""
    rmse = scores(sample, "rmse", model)
    return np.where(rmse <= _ROUNDING * abs(scores(sample, "mean_observed", model)), np.nan, rmse)


@per_study
def _systematic_case(study: Study, sample: Sample, model: str) -> Case | None:
    """Willmott's split: the MSE of the line of P on O is ME² + (slope − 1)²·var(O)."""
    rmse, me = _rmse(sample, model), scores(sample, "me", model)
    slope = scores(sample, "slope", model)
    slope = np.where(np.isnan(slope), 1, slope)
    bias = (me / rmse) ** 2
    trend = np.nan_to_num((slope - 1) * scores(sample, "sd_observed", model) / rmse) ** 2
    share = np.minimum(bias + trend, 1)
    matters = rmse * np.sqrt(np.maximum(bias, trend)) >= _least_error(sample, model)
    tested = np.flatnonzero((share >= MOST) & matters)
    if not len(tested):
        return None
    pairs = independent_pairs(only_groups(sample, tested), model, slope[tested] - 1)
    # The probability that a line explains this share of pure noise: an F test, in closed form.
    p_values = np.ones(len(share))
    p_values[tested] = (1 - share[tested]) ** (np.maximum(pairs - 2, 0) / 2)
    groups = ranked(p_values < _significance_level(study), share)
    if not len(groups):
        return None
    numbers = {"me": me, "slope": slope, "bias": 100 * bias, "trend": 100 * trend}
    return group_case(sample, groups, share, model=model, **numbers)


def _least_error(sample: Sample, model: str) -> Floats:
    """The smallest bias or trend that matters in each group, in the data's unit."""
    scale, yardstick = sample.scale, scores(sample, "sd_observed", model)
    if scale.bearable_error is not None:
        # The application says what matters, however little the observations vary.
        return np.full(len(yardstick), MATTERS * scale.bearable_error)
    if scale.relative:
        bearable = scale.tolerance / 100 * abs(scores(sample, "mean_observed", model))
        yardstick = np.fmin(yardstick, bearable)
    return MATTERS * yardstick


@per_study
def _outlier_case(study: Study, sample: Sample, model: str) -> Case | None:
    n, rmse = sample.n(model), _rmse(sample, model)
    most_outliers = np.clip(n // 5, 1, np.maximum(A_FEW, n // 100))
    total = n * rmse**2
    possible = (most_outliers * scores(sample, "max_error", model) ** 2 > MOST * total) & (n > 4)
    if not possible.any():
        return None
    errors = abs(sample.errors(model))
    sizes = np.minimum(abs(sample.observed), abs(sample.predicted[model]))
    # Any pair could be the largest, so the test allows for the number of pairs too.
    most_freedom = min(n.max(), _MOST_FREEDOM)
    t_by_freedom = student_t(_significance_level(study) / n.max(), np.arange(most_freedom + 1))
    share, outliers = np.zeros(len(n)), {}
    for group in np.flatnonzero(possible):
        rows = slice(sample.bounds[group], sample.bounds[group + 1])
        freedom = np.minimum(n[group] - np.arange(1, most_outliers[group] + 1), most_freedom)
        outliers[group] = rows.start + _outliers(errors[rows], sizes[rows], t_by_freedom[freedom])
        share[group] = np.sum(errors[outliers[group]] ** 2) / total[group]
    groups = ranked(share > MOST, share)
    if not len(groups):
        return None
    count = np.zeros(len(n), int)
    count[groups] = [len(outliers[group]) for group in groups]
    return group_case(
        sample,
        groups,
        share,
        model=model,
        n=n,
        share=100 * share,
        rmse=rmse,
        without=np.sqrt(total * np.maximum(1 - share, 0) / (n - count)),
        count=count,
        pairs=[_describe_pair(sample, model, pair) for pair in outliers[groups[0]][:A_FEW]],
    )


def _outliers(errors: Floats, sizes: Floats, least_t: Floats) -> Indices:
    """The largest errors, down to the last that is `least_t` times the RMSE of those below it."""
    most = len(least_t)
    largest = np.argpartition(errors, -most)[-most:]
    largest = largest[np.argsort(-errors[largest], kind="stable")]
    squares, total = errors[largest] ** 2, errors @ errors
    mse_below = (total - squares.cumsum()) / (len(errors) - np.arange(1, most + 1))
    extreme = np.flatnonzero(squares > np.maximum(least_t**2 * mse_below, _ROUNDING * total))
    largest = largest[: extreme.max(initial=-1) + 1]
    error, size = errors[largest].sum(), sizes[largest].sum()
    out_of_scale = error * (sizes.sum() - size) >= OUT_OF_SCALE * (errors.sum() - error) * size
    return largest if out_of_scale else largest[:0]


def _describe_pair(sample: Sample, model: str, pair: int) -> dict[str, Any]:
    time = None
    if sample.time is not None and not np.isnat(sample.time[pair]):
        time = f"{pd.Timestamp(sample.time[pair]):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return {
        "row": None if sample.rows is None else int(sample.rows[pair]),
        "time": time,
        "observed": float(sample.observed[pair]),
        "predicted": float(sample.predicted[model][pair]),
        "error": float(sample.errors(model)[pair]),
    }
