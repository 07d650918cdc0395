"""The flags on scores that mislead: they hide errors, follow the range, or gain from pooling."""

from collections.abc import Iterator, Sequence

import numpy as np

from hydroreport.advice.flags.cases import (
    Case,
    Reported,
    case,
    group_name,
    merged,
    per_study,
    ranked,
    scores,
)
from hydroreport.advice.flags.flag import Flag
from hydroreport.indicators import Indicator, Sums, find
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample, Study

HIGH, LOW = 0.9, 0.5
# The first of these that is reported and high is the one that masked-error quotes.
MASKING = ("c", "nse", "kge", "r2", "d", "r")
# Likewise for range-dependence, and for pooling-inflates.
EFFICIENCIES = ("nse", "kge", "lme")
POOLED = (*EFFICIENCIES, "kge2012", "kge_np", "log_nse", "r2", "r", "c", "d", "d1", "dr", "ccc")
# Two stations have "the same errors" if one's RMSE is at most this many times the other's,
SAME_ERRORS = 1.25
# and one score is "far above" another if by this much.
FAR_ABOVE = 0.3
# Pooling is to blame if at least this share of the observed variance lies between stations.
BETWEEN_STATIONS = 0.5
# A score on fewer pairs is too unsteady to draw a lesson from.
LEAST_PAIRS = 10


def score_flags(study: Study, reported: Reported) -> Iterator[Flag | None]:
    masked, ranges, pooling = [], [], []
    for whole in study.samples:
        labels = reported[whole.parameter]
        masking = {each: labels[each] for each in map(find, MASKING) if each in labels}
        efficiency = next((each for each in map(find, EFFICIENCIES) if each in labels), None)
        flattered = tuple((each, labels[each]) for each in map(find, POOLED) if each in labels)
        for model in whole.models:
            sample = whole.shared_by([model])
            if not len(sample):
                continue
            if masking:
                masked += _masked(study, sample, model, tuple(masking.items()))
            if efficiency:
                ranges += _range_cases(study, sample, model, efficiency, labels[efficiency])
            for stations in dict.fromkeys([sample.by_gauge, sample.by_station]):
                if flattered and (cases := _inflated(study, sample, stations, model, flattered)):
                    pooling += cases
                    break
    grave = [each for each in masked if each["grave"]]
    yield merged("masked-error", "warning" if grave else "note", grave or masked)
    yield merged("range-dependence", "note", ranges)
    yield merged("pooling-inflates", "warning", pooling)


def _tail(sample: Sample, model: str) -> tuple[Floats, float, bool] | None:
    """The error that 95% of pairs keep within, its tolerance, and whether both are relative."""
    scale = sample.scale
    if scale.relative:
        return scores(sample, "delta95", model), scale.tolerance, True
    if scale.absolute_tolerance is not None:
        return scores(sample, "ae95", model), scale.absolute_tolerance, False
    return None


def _beyond(error: Floats, tolerance: float) -> Floats:
    """How far each error exceeds the tolerance, but for binary rounding."""
    return error - tolerance * (1 + 1e-9)


@per_study
def _masked(
    study: Study, sample: Sample, model: str, masking: Sequence[tuple[Indicator, str]]
) -> list[Case]:
    for view in sample, sample.pooled:
        values = np.array([view.score(each, model).values for each, _ in masking])
        high = values >= HIGH
        if not high.any() or not (tail := _tail(view, model)):
            continue
        error, tolerance, relative = tail
        groups = ranked(high.any(axis=0) & (_beyond(error, tolerance) > 0), error)
        if len(groups):
            worst, stated = groups[0], not relative or sample.scale.given_tolerance is not None
            first = int(high[:, worst].argmax())
            numbers = {
                "model": model,
                "indicator": masking[first][1],
                "value": values[first, worst],
                "error": error[worst],
                "relative": relative,
                "tolerance": tolerance,
                "stated": stated,
                # Good models of field records are often more than 10% off.
                "grave": stated or not sample.is_time_series,
            }
            return [case(view, groups, error[worst] / (tolerance or 1), **numbers)]
    return []


@per_study
def _range_cases(
    study: Study, sample: Sample, model: str, indicator: Indicator, label: str
) -> list[Case]:
    values = np.where(sample.n(model) >= LEAST_PAIRS, sample.score(indicator, model).values, np.nan)
    for finder in _narrow, _unlike, _wide:
        if found := finder(sample, model, indicator, values):
            return [found | {"model": model, "indicator": label}]
    return []


def _narrow(sample: Sample, model: str, indicator: Indicator, values: Floats) -> Case | None:
    """A low score although the errors are within the tolerance."""
    if not (values < LOW).any() or not (tail := _tail(sample, model)):
        return None
    error, tolerance, relative = tail
    groups = ranked((values < LOW) & (_beyond(error, tolerance) <= 0), -values)
    if not len(groups):
        return None
    at, sd = groups[0], scores(sample, "sd_observed", model)
    numbers = {"value": values[at], "error": error[at], "relative": relative, "sd": sd[at]}
    return case(sample, groups, 1 - values[at], kind="narrow", **numbers)


def _unlike(sample: Sample, model: str, indicator: Indicator, values: Floats) -> Case | None:
    """A low score in one group and a far higher one in another, for much the same errors."""
    if not (values < LOW).any():
        return None
    rmse, sd = scores(sample, "rmse", model), scores(sample, "sd_observed", model)
    best = np.nanargmax(values)
    low = (values < min(LOW, values[best] - FAR_ABOVE)) & (2 * sd <= sd[best])
    groups = ranked(low & (rmse <= SAME_ERRORS * rmse[best]), -values)
    if not len(groups) or values[best] < LOW:
        return None
    own, other = ({"value": values[g], "rmse": rmse[g], "sd": sd[g]} for g in (groups[0], best))
    beside = {f"other_{name}": value for name, value in other.items()}
    weight = values[best] - own["value"]
    return case(
        sample, groups, weight, kind="unlike", other=group_name(sample, int(best)), **own, **beside
    )


def _wide(sample: Sample, model: str, indicator: Indicator, values: Floats) -> Case | None:
    """A high score that falls below 0 on the observations under their mean."""
    high = values >= HIGH
    if not high.any():
        return None
    means = np.where(high, scores(sample, "mean_observed", model), -np.inf)
    under = sample.observed < means.repeat(np.diff(sample.bounds))
    counts = np.add.reduceat(under, sample.bounds[:-1], dtype=np.intp)
    bounds = np.concatenate([[0], np.cumsum(counts[counts > 0])])
    lower = np.full(len(values), np.nan)
    sums = Sums(sample.observed[under], sample.predicted[model][under], bounds)
    lower[counts > 0] = indicator.score(sums).values
    groups = ranked((lower < 0) & (counts >= 2 * LEAST_PAIRS), -lower)
    if not len(groups):
        return None
    at = groups[0]
    numbers = {
        "value": values[at],
        "lower": lower[at],
        "share": 100 * counts[at] / sample.n(model)[at],
    }
    return case(sample, groups, values[at] - lower[at], kind="wide", **numbers)


@per_study
def _inflated(
    study: Study,
    sample: Sample,
    stations: Sample,
    model: str,
    shown: Sequence[tuple[Indicator, str]],
) -> list[Case]:
    """Judged by NSE, as each score has its own scale, and told by the first that shows it."""
    if len(stations.groups) < 2:
        return []

    def gap(indicator: Indicator) -> tuple[float, float]:
        own = stations.score(indicator, model).values
        own = own[~np.isnan(own)]
        return sample.value(indicator, model), np.median(own) if len(own) > 1 else np.nan

    pooled, median = gap(find("nse"))
    if not pooled >= max(LOW, median + FAR_ABOVE) or np.isnan(median):
        return []
    between = 1 - np.sum(stations.sums(model).sso) / sample.pooled.sums(model).sso
    for indicator, label in shown if between >= BETWEEN_STATIONS else ():
        pooled, median = gap(indicator)
        if pooled >= median + FAR_ABOVE / 2:
            numbers = {"pooled": pooled, "median": median, "between": 100 * between}
            count = np.count_nonzero(stations.n(model))
            return [
                case(
                    sample,
                    [],
                    pooled - median,
                    model=model,
                    indicator=label,
                    stations=count,
                    **numbers,
                )
            ]
    return []
