"""The flags on the choice of indicators and plots."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hydroreport.advice.flags.cases import Case, group_case, new_case, parameter_label
from hydroreport.advice.flags.evidence import Evidence
from hydroreport.advice.flags.flag import Flag
from hydroreport.advice.groups import ranked, scores
from hydroreport.indicators import DISCOURAGED_ALONE, PRESETS, Indicator, find, resolve
from hydroreport.scoring import Sample
from hydroreport.settings import fold

# The six that Sobenko et al. (2023) advise against.
DISCOURAGED = ("nse", "lme", "r", "r2", "d", "c")
ERROR_PLOTS = ("one_to_one", "rec")
# These are in the errors' unit or scale, and so are mistaken for difference-based indicators.
_NO_SUBSTITUTES = ("me", "rme", "crmse")
_REFERENCES = ("sobenko2023",)

# The indicators that are reported, with their labels.
Labels = Mapping[Indicator, str]


def no_difference_indicator(evidence: Evidence) -> Flag | None:
    """Warn if scores such as NSE are reported with nothing that gives the size of the errors."""
    labels = _all_reported(evidence)
    flag = scores_without_errors(labels)
    if flag is None:
        return None
    fix: dict[str, Any] = {"indicators": (*evidence.settings.indicators, "mae", "rmse")}
    if not _has_error_plot(evidence):
        fix["plots"] = (ERROR_PLOTS[0], *evidence.selection.plots)
    score = next(indicator for indicator in labels if indicator.family in DISCOURAGED_ALONE)
    example = _largest_mae(evidence.study.samples[0], score)
    numbers = {**flag.numbers, "example": example, "unplotted": "plots" in fix}
    return replace(flag, numbers=numbers, fix=fix)


def discouraged_indicator(evidence: Evidence) -> Flag | None:
    """Note the scores that are advised against, where errors are reported beside them."""
    kinds = {scale.kind.key for scale in evidence.study.scales.values()}
    field = kinds.pop() if len(kinds) == 1 else "general"
    # What the kind of study brings by itself was not the user's choice.
    brought = set(evidence.selection.indicators) - set(resolve(evidence.settings.indicators))
    brought -= {
        own for used in (*evidence.rated.values(), *evidence.required.values()) for own in used
    }
    chosen = {
        indicator: label
        for indicator, label in _all_reported(evidence).items()
        if indicator not in brought or indicator.family == "difference"
    }
    flag = scores_beside_errors(chosen, field)
    # A preset that is spelled out no longer leaves out what is unfit.
    selection = evidence.selection
    withheld = [
        indicator.key
        for indicator in selection.indicators
        if any(selection.withheld(sample, indicator) for sample in evidence.study.samples)
    ]
    kept = _without(evidence.settings.indicators, (*DISCOURAGED, *withheld))
    rated = {indicator.key for indicators in evidence.rated.values() for indicator in indicators}
    if flag and kept and rated.isdisjoint(DISCOURAGED):
        return replace(flag, fix={"indicators": kept})
    return flag


def scores_without_errors(labels: Labels, unknown: Sequence[str] = ()) -> Flag | None:
    """The flag `no-difference-indicator` from the names alone, as for a published table."""
    alone = _labels_of(labels, DISCOURAGED_ALONE)
    if not alone or _labels_of(labels, ["difference"]):
        return None
    numbers = {
        "indicators": alone,
        "count": len(alone),
        "example": None,
        "no_substitute": [labels[error] for error in labels if error.key in _NO_SUBSTITUTES],
        "unknown": list(unknown),
    }
    return Flag("no-difference-indicator", "warning", numbers, _REFERENCES)


def scores_beside_errors(labels: Labels, field: str = "general") -> Flag | None:
    """The flag `discouraged-indicator` from the names alone, worded for a kind of study."""
    discouraged = [labels[score] for score in labels if score.key in DISCOURAGED]
    errors = _labels_of(labels, ["difference"])
    if not (discouraged and errors):
        return None
    numbers = {
        "indicators": discouraged,
        "count": len(discouraged),
        "support": errors,
        "field": field,
    }
    return Flag("discouraged-indicator", "note", numbers, _REFERENCES)


def no_graphical_analysis(evidence: Evidence) -> Flag | None:
    """Warn if neither the 1:1 plot nor the REC curve is selected."""
    if _has_error_plot(evidence):
        return None
    fix = {"plots": (*ERROR_PLOTS, *evidence.selection.plots)}
    return Flag("no-graphical-analysis", "warning", references=_REFERENCES, fix=fix)


def unfit_relative_error(evidence: Evidence) -> Flag | None:
    """Warn of an indicator that divides by observations which do not keep clear of a true zero."""
    study, selection = evidence.study, evidence.selection
    dropped: dict[str, str] = {}
    cases, fixable = [], True
    for parameter, scale in study.scales.items():
        # No change of the selection can remove these.
        in_verdicts = (*evidence.rated[parameter], *evidence.required[parameter])
        unfit = {
            indicator.key: selection.label(indicator)
            for indicator in (*selection.by_parameter[parameter], *in_verdicts)
            if not scale.suits(indicator)
        }
        if not unfit:
            continue
        dropped |= unfit
        fixable &= all(map(scale.suits, in_verdicts))
        case = new_case(
            [parameter_label(study, parameter)],
            indicators=list(unfit.values()),
            count=len(unfit),
            cause=scale.fitness.cause,
            reason=str(scale.fitness.reason),
        )
        cases.append(case)
    if not cases:
        return None
    # A preset stays, since it leaves out what is unfit, parameter by parameter.
    names = evidence.settings.indicators
    kept = tuple(
        name
        for name in names
        if fold(name) in PRESETS or name.startswith("-") or find(name).key not in dropped
    )
    replaced = not any(indicator.family == "difference" for indicator in resolve(kept))
    if replaced:
        kept = (*kept, "recommended")
    numbers = {
        "cases": cases,
        "dropped": list(dropped.values()),
        "replaced": replaced,
        "needs_parameter": not fixable and len(study.scales) > 1,
    }
    fix = {"indicators": kept} if fixable else {}
    return Flag("unfit-relative-error", "warning", numbers, ("efdc",), fix)


def _all_reported(evidence: Evidence) -> Labels:
    selection = evidence.selection
    # An indicator that a preset names, but that means nothing for any parameter, has no values.
    chosen = set().union(*selection.by_parameter.values())
    indicators = [indicator for indicator in selection.indicators if indicator in chosen]
    for rated in evidence.rated.values():
        indicators += rated
    return {indicator: selection.label(indicator) for indicator in indicators}


def _labels_of(labels: Labels, families: Collection[str]) -> list[str]:
    return [label for indicator, label in labels.items() if indicator.family in families]


def _has_error_plot(evidence: Evidence) -> bool:
    return any(plot in evidence.selection.plots for plot in ERROR_PLOTS)


def _largest_mae(sample: Sample, score: Indicator) -> Case | None:
    """The model and group with the largest MAE, as an example of what the score does not show."""
    cases = []
    for model in sample.models:
        values, mae = sample.score(score, model).values, scores(sample, "mae", model)
        groups = ranked(~np.isnan(values), mae)
        if len(groups):
            worst = groups[0]
            numbers = {"model": model, "value": values[worst], "mae": mae[worst]}
            cases.append(group_case(sample, [worst], mae[worst], **numbers))
    return max(cases, key=lambda case: case["mae"], default=None)


def _without(names: Iterable[str], unwanted: Collection[str]) -> tuple[str, ...]:
    """The names of indicators, less these keys. A preset is spelled out only if it loses one."""
    kept: list[str] = []
    for name in names:
        keys = [indicator.key for indicator in resolve([name])]
        # `recommended` already leaves out what is unfit, parameter by parameter.
        if fold(name) == "recommended" or not any(key in unwanted for key in keys):
            kept.append(name)
        else:
            kept += [key for key in keys if key not in unwanted]
    return tuple(dict.fromkeys(kept))
