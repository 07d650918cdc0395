"""The flags on what is reported: they follow from the choice of indicators and plots."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from hydroreport.advice.flags.cases import Case, case, ranked, scores
from hydroreport.advice.flags.flag import Flag, worded
from hydroreport.indicators import DISCOURAGED_ALONE, Indicator, resolve
from hydroreport.scoring import Selection, Study
from hydroreport.settings import Settings, fold

# The six that Sobenko et al. (2023) advise against.
DISCOURAGED = ("nse", "lme", "r", "r2", "d", "c")
GRAPHICAL = ("one_to_one", "rec")
# They are in the errors' unit or scale, and so are taken for difference-based.
_LOOKALIKES = ("me", "rme", "crmse")

ByParameter = Mapping[str, Sequence[Indicator]]


def support_flag(
    indicators: Iterable[Indicator],
    label: Callable[[Indicator], str],
    *,
    add: Mapping[str, Any] | None = None,
    drop: Mapping[str, Any] | None = None,
    unknown: Sequence[str] = (),
    example: Callable[[Indicator], Case | None] = lambda score: None,
) -> Flag | None:
    """`no-difference-indicator` or `discouraged-indicator`, whose fixes are `add` and `drop`."""
    reported = dict.fromkeys(indicators)
    alone = [each for each in reported if each.family in DISCOURAGED_ALONE]
    support = [label(each) for each in reported if each.family == "difference"]
    if alone and not support:
        return worded(
            "no-difference-indicator",
            "warning",
            add,
            indicators=list(map(label, alone)),
            example=example(alone[0]),
            no_substitute=[label(each) for each in reported if each.key in _LOOKALIKES],
            unknown=list(unknown),
            unplotted="plots" in (add or {}),
        )
    if named := [label(each) for each in reported if each.key in DISCOURAGED]:
        return worded("discouraged-indicator", "note", drop, indicators=named, support=support)
    return None


def choice_flags(
    study: Study,
    selection: Selection,
    settings: Settings,
    rated: ByParameter,
    required: ByParameter,
) -> Iterator[Flag | None]:
    """`rated` and `required` are the indicators that rating schemes and requirements use."""
    add: dict[str, Any] = {"indicators": (*settings.indicators, "mae", "rmse")}
    if not set(GRAPHICAL) & set(selection.plots):
        add["plots"] = (GRAPHICAL[0], *selection.plots)
        yield worded("no-graphical-analysis", "warning", {"plots": (*GRAPHICAL, *selection.plots)})
    in_ratings = [each for used in rated.values() for each in used]
    kept = _without(settings.indicators, DISCOURAGED)
    can_drop = kept and not any(each.key in DISCOURAGED for each in in_ratings)
    drop = {"indicators": kept} if can_drop else None
    yield support_flag(
        [*selection.indicators, *in_ratings],
        selection.label,
        add=add,
        drop=drop,
        example=partial(_example, study),
    )
    bound = {name: (*rated[name], *required[name]) for name in study.scales}
    yield _unfit_flag(study, selection, settings, bound)


def _example(study: Study, score: Indicator) -> Case | None:
    """The largest MAE that the score leaves unsaid, in the first parameter and period."""
    sample, found = study.samples[0], []
    for model in sample.models:
        values, mae = sample.score(score, model).values, scores(sample, "mae", model)
        for at in ranked(~np.isnan(values), mae)[:1]:
            found.append(case(sample, [at], mae[at], model=model, value=values[at], mae=mae[at]))
    return max(found, key=lambda each: each["mae"], default=None)


def _unfit_flag(
    study: Study, selection: Selection, settings: Settings, bound: ByParameter
) -> Flag | None:
    """`bound` are the indicators that no change of the selection can remove."""
    unfit: dict[str, str] = {}
    cases, fixable = [], True
    for parameter, scale in study.scales.items():
        used = dict.fromkeys((*selection.by_parameter[parameter], *bound[parameter]))
        if found := {each.key: selection.label(each) for each in used if not scale.suits(each)}:
            unfit |= found
            fixable &= all(map(scale.suits, bound[parameter]))
            cases.append(
                {
                    "place": [parameter] if len(study.pairs.quantities) > 1 else [],
                    "indicators": list(found.values()),
                    "cause": scale.fitness.cause,
                    "reason": scale.fitness.reason,
                    "also": [],
                    "count": 1,
                }
            )
    if not cases:
        return None
    kept = _without(settings.indicators, unfit)
    replaced = not any(each.family == "difference" for each in resolve(kept))
    fix = {"indicators": (*kept, "recommended") if replaced else kept}
    return worded(
        "unfit-relative-error",
        "warning",
        fix if fixable else None,
        cases=cases,
        dropped=list(unfit.values()),
        replaced=replaced,
        bound=not fixable and len(study.scales) > 1,
    )


def _without(names: Iterable[str], unwanted: Collection[str]) -> tuple[str, ...]:
    """The names less these keys. A preset is spelled out only if it loses one."""
    kept: list[str] = []
    for name in names:
        keys = [each.key for each in resolve([name])]
        # `recommended` already leaves out what is unfit, parameter by parameter.
        whole = fold(name) == "recommended" or not any(key in unwanted for key in keys)
        kept += [name] if whole else [key for key in keys if key not in unwanted]
    return tuple(dict.fromkeys(kept))
