"""The flag on errors that grow from calibration to validation."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from hydroreport.advice.flags.cases import Case, flag_cases, group_case
from hydroreport.advice.flags.evidence import Evidence
from hydroreport.advice.flags.false_alarms import independent_pairs, widening
from hydroreport.advice.flags.flag import Flag
from hydroreport.advice.groups import only_groups, per_study, ranked, scores
from hydroreport.indicators import find
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample, Study
from hydroreport.uncertainty import Bootstrap

# RMSE must grow by at least this factor.
GROWTH = 1.5
# The bootstrap confirms only this many stations, those where it grows most.
MOST_STATIONS = 10


def validation_degrades(evidence: Evidence) -> Flag | None:
    """Warn if a model's errors are clearly larger in validation than in calibration."""
    cases = _all_cases(evidence.study, evidence.bootstrap)
    return flag_cases("validation-degrades", "warning", cases, ("klemes1986",))


@per_study
def _all_cases(study: Study, bootstrap: Bootstrap) -> list[Case | None]:
    roles = study.period_roles
    calibrations = [sample for sample in study.samples if roles.get(sample.period) == "calibration"]
    validations = [sample for sample in study.samples if roles.get(sample.period) == "validation"]
    splits = [
        (before, after)
        for before, after in product(calibrations, validations)
        if before.parameter == after.parameter
    ]
    tests = sum(len(after.stations) for _, after in splits) * len(study.models)
    cases: list[Case | None] = []
    for before, after in splits:
        cases += _split_cases(before, after, bootstrap, tests)
    return cases


def _split_cases(
    before: Sample, after: Sample, bootstrap: Bootstrap, tests: int
) -> Iterator[Case | None]:
    """Look station by station and, if none stands out, over the stations that both periods have."""
    names = set(before.stations) & set(after.stations)
    by_station = bool(names and before.station_columns)
    if by_station:
        before, after = _at_stations(before, names), _at_stations(after, names)
    pooled_tests = tests // len(names) if by_station else tests
    for model in before.models:
        case = _degraded(before, after, model, bootstrap, tests) if by_station else None
        yield case or _degraded(before.pooled, after.pooled, model, bootstrap, pooled_tests)


def _at_stations(sample: Sample, names: set[str]) -> Sample:
    groups = np.flatnonzero([station in names for station in sample.stations])
    return only_groups(sample.by_station, groups)


def _growth(before: Sample, after: Sample, key: str, model: str) -> Floats:
    return scores(after, key, model) / scores(before, key, model)


def _degraded(
    before: Sample, after: Sample, model: str, bootstrap: Bootstrap, tests: int
) -> Case | None:
    ratio = _growth(before, after, "rmse", model)
    # Larger flows bring larger errors, with no loss of skill.
    scaled = _growth(before, after, "rrmse", model) if before.scale.fitness.mean else ratio
    grown = np.isfinite(ratio) & (np.fmin(ratio, scaled) >= GROWTH)
    tested = np.sort(ranked(grown, ratio)[:MOST_STATIONS])
    if not len(tested):
        return None
    earlier, later = only_groups(before, tested), only_groups(after, tested)
    value, low, _, _ = bootstrap.contrast(later, earlier, find("rmse"), model)
    pairs = np.minimum(independent_pairs(later, model), independent_pairs(earlier, model))
    clear = np.zeros(len(ratio), bool)
    clear[tested] = value * (low / value) ** widening(bootstrap.confidence, tests, pairs) > 1
    groups = ranked(clear, ratio)
    if not len(groups):
        return None
    case = group_case(
        after,
        groups,
        ratio,
        model=model,
        ratio=ratio,
        before=scores(before, "rmse", model),
        after=scores(after, "rmse", model),
        calibration=before.period,
        validation=after.period,
    )
    case["place"].pop()  # the period, which the sentence names
    return case
