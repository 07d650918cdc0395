"""The flag on errors that grow from calibration to validation."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from hydroreport.advice.flags.cases import Case, case, merged, part, per_study, ranked, scores
from hydroreport.advice.flags.false_alarms import independent_pairs, widening
from hydroreport.advice.flags.flag import Flag
from hydroreport.indicators import find
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample, Study
from hydroreport.settings import fold
from hydroreport.uncertainty import Bootstrap

# RMSE must grow by at least this factor.
GROWTH = 1.5
# The bootstrap confirms only this many stations, those where it grows most.
MOST_STATIONS = 10
_CALIBRATION = re.compile(r"calib|\bcal(?![a-z])|train|trein|\bfit")
_VALIDATION = re.compile(r"valid|\bval(?![a-z])|verif|\btest|evaluat")


@per_study
def validation_flag(study: Study, bootstrap: Bootstrap) -> Flag | None:
    splits = [
        (before, after)
        for before, after in product(study.samples, repeat=2)
        if before.parameter == after.parameter and (_role(before), _role(after)) == (1, -1)
    ]
    tests = sum(len(after.stations) for _, after in splits) * len(study.models)
    cases = (each for split in splits for each in _cases(*split, bootstrap, tests))
    return merged("validation-degrades", "warning", cases)


def _role(sample: Sample) -> int:
    """1 for calibration and −1 for validation, by the period's name."""
    name = fold(sample.period)
    return bool(_CALIBRATION.search(name)) - bool(_VALIDATION.search(name))


def _cases(before: Sample, after: Sample, bootstrap: Bootstrap, tests: int) -> Iterator[Case]:
    """Station by station and, if none stands out, over the stations that both periods have."""
    names = set(before.stations) & set(after.stations)
    views = [(before.pooled, after.pooled)]
    if names and before.station_columns:
        first, second = (
            part(each.by_station, np.flatnonzero([name in names for name in each.stations]))
            for each in (before, after)
        )
        views = [(first, second), (first.pooled, second.pooled)]
    for model in before.models:
        for (first, second), count in zip(
            views, (tests, tests // max(len(names), 1)), strict=False
        ):
            if found := _degraded(first, second, model, bootstrap, count):
                yield found
                break


def _growth(before: Sample, after: Sample, key: str, model: str) -> Floats:
    return scores(after, key, model) / scores(before, key, model)


def _degraded(
    before: Sample, after: Sample, model: str, bootstrap: Bootstrap, tests: int
) -> Case | None:
    ratio = _growth(before, after, "rmse", model)
    # Larger flows bring larger errors, with no loss of skill.
    scaled = _growth(before, after, "rrmse", model) if before.scale.fitness.mean else ratio
    tested = np.sort(
        ranked(np.isfinite(ratio) & (np.fmin(ratio, scaled) >= GROWTH), ratio)[:MOST_STATIONS]
    )
    if not len(tested):
        return None
    parts = part(after, tested), part(before, tested)
    value, low, _, _ = bootstrap.contrast(*parts, find("rmse"), model)
    n = np.minimum(*(independent_pairs(each, model) for each in parts))
    hits = np.zeros(len(ratio), bool)
    hits[tested] = value * (low / value) ** widening(bootstrap.confidence, tests, n) > 1
    if not len(groups := ranked(hits, ratio)):
        return None
    at = groups[0]
    found = case(
        after,
        groups,
        ratio[at],
        model=model,
        ratio=ratio[at],
        before=scores(before, "rmse", model)[at],
        after=scores(after, "rmse", model)[at],
        calibration=before.period,
        validation=after.period,
    )
    return found | {"place": found["place"][:-1]}  # the sentence names the periods
