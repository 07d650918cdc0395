"""The flags on the pairs themselves, whatever is selected: their number, pattern and outliers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.advice.flags.cases import (
    Case,
    case,
    merged,
    part,
    per_study,
    ranked,
    scores,
)
from hydroreport.advice.flags.false_alarms import FALSE_ALARMS, critical, independent_pairs
from hydroreport.advice.flags.flag import Flag
from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.scoring import Sample, Study

# Below this, 5% of the pairs is less than one.
FEW_PAIRS = 20
# "Much" or "most" of the squared error.
MOST = 0.5
# "A few" pairs: at most this many or 1% of a long record, and at most a fifth of a short one.
A_FEW = 10
# Their relative error must be this many times the others', or they are just the peaks.
OUT_OF_SCALE = 5
# Errors below this share of the values are the rounding of a perfect model.
_ROUNDING = 1e-12


@per_study
def residual_flags(study: Study) -> list[Flag | None]:
    runs = [
        (sample.shared_by([model]), model)
        for sample in study.samples
        for model in sample.models
        if sample.n(model).any()
    ]
    chance = FALSE_ALARMS / sum(len(sample.groups) for sample, _ in runs)
    return [
        merged("systematic-error", "note", (c for run in runs for c in _systematic(*run, chance))),
        merged("outlier-driven", "note", (c for run in runs for c in _outliers(*run, chance))),
        merged("few-pairs", "note", _few(study), least=FEW_PAIRS),
    ]


def _few(study: Study) -> Iterator[Case]:
    for sample in study.samples:
        n = np.diff(sample.bounds)
        if len(groups := ranked(n < FEW_PAIRS, -n)):
            yield case(sample, groups, -n[groups[0]], n=n[groups[0]])


def _rmse(sample: Sample, model: str) -> Floats:
    """NaN where there is no error to explain."""
    rmse = scores(sample, "rmse", model)
    return np.where(rmse <= _ROUNDING * abs(scores(sample, "mean_observed", model)), np.nan, rmse)


def _systematic(sample: Sample, model: str, chance: float) -> Iterator[Case]:
    """Willmott's split: the MSE of the line of P on O is ME² + (slope − 1)²·var(O)."""
    rmse, me, slope = (
        _rmse(sample, model),
        scores(sample, "me", model),
        scores(sample, "slope", model),
    )
    slope = np.where(np.isnan(slope), 1, slope)
    bias = (me / rmse) ** 2
    trend = np.nan_to_num((slope - 1) * scores(sample, "sd_observed", model) / rmse) ** 2
    share = np.minimum(bias + trend, 1)
    suspects = np.flatnonzero(share >= MOST)
    if not len(suspects):
        return
    pairs = independent_pairs(part(sample, suspects), model, slope[suspects] - 1)
    hits = np.zeros(len(share), bool)
    # The chance that a line explains this share of pure noise: an F test, in closed form.
    hits[suspects] = (1 - share[suspects]) ** (np.maximum(pairs - 2, 0) / 2) < chance
    if len(groups := ranked(hits, share)):
        at = groups[0]
        numbers = {
            "me": me[at],
            "slope": slope[at],
            "bias": 100 * bias[at],
            "trend": 100 * trend[at],
        }
        yield case(sample, groups, share[at], model=model, **numbers)


def _outliers(sample: Sample, model: str, chance: float) -> Iterator[Case]:
    n, rmse = sample.n(model), _rmse(sample, model)
    allowed, total = np.clip(n // 5, 1, np.maximum(A_FEW, n // 100)), n * rmse**2
    suspects = (allowed * scores(sample, "max_error", model) ** 2 > MOST * total) & (n > 4)
    if not suspects.any():
        return
    errors = abs(sample.errors(model))
    sizes = np.minimum(abs(sample.observed), abs(sample.predicted[model]))
    share, found = np.zeros(len(n)), {}
    for group in np.flatnonzero(suspects):
        here = slice(*sample.bounds[group : group + 2])
        far = critical(chance / n.max(), n[group] - np.arange(1, allowed[group] + 1))
        pairs = _standing_out(errors[here], sizes[here], far)
        if len(pairs):
            found[group] = here.start + pairs
            share[group] = np.sum(errors[found[group]] ** 2) / total[group]
    if len(groups := ranked(share > MOST, share)):
        at = groups[0]
        pairs = found[at]
        without = np.sqrt(total[at] * max(1 - share[at], 0) / (n[at] - len(pairs)))
        numbers = {"n": n[at], "share": 100 * share[at], "rmse": rmse[at], "without": without}
        numbers |= {"outliers": len(pairs), "pairs": _named(sample, model, pairs[:A_FEW])}
        yield case(sample, groups, share[at], model=model, **numbers)


def _standing_out(errors: Floats, sizes: Floats, far: Floats) -> Indices:
    """The largest errors, down to the last that is `far` times the RMSE of those below it."""
    largest = np.argpartition(errors, -len(far))[-len(far) :]
    largest = largest[np.argsort(-errors[largest], kind="stable")]
    squares, total = errors[largest] ** 2, errors @ errors
    rest = (total - squares.cumsum()) / (len(errors) - np.arange(1, len(far) + 1))
    out = np.flatnonzero(squares > np.maximum(far**2 * rest, _ROUNDING * total))
    largest = largest[: out.max(initial=-1) + 1]
    error, size = errors[largest].sum(), sizes[largest].sum()
    stands_out = error * (sizes.sum() - size) >= OUT_OF_SCALE * (errors.sum() - error) * size
    return largest if stands_out else largest[:0]


def _named(sample: Sample, model: str, pairs: Indices) -> list[dict[str, Any]]:
    def when(at: int) -> str | None:
        if sample.time is None or np.isnat(sample.time[at]):
            return None
        return f"{pd.Timestamp(sample.time[at]):%Y-%m-%d %H:%M}".removesuffix(" 00:00")

    return [
        {
            "row": None if sample.rows is None else int(sample.rows[at]),
            "time": when(at),
            "observed": float(sample.observed[at]),
            "predicted": float(sample.predicted[model][at]),
            "error": float(error),
        }
        for at, error in zip(pairs, sample.errors(model)[pairs], strict=True)
    ]
