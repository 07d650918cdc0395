"""What the evidence flags share: cases, and the cache of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from hydroreport.advice.flags.flag import NAMED, Flag, Level, worded
from hydroreport.indicators import Indicator, find
from hydroreport.indicators.blocks import Floats, Indices, Values
from hydroreport.scoring import Sample, Study

# The worst group of one sample and model, as plain data. Its "weight" orders it among the others.
Case = dict[str, Any]
# Parameter -> the indicators that are reported for it -> their headings.
Reported = Mapping[str, Mapping[Indicator, str]]
Result = TypeVar("Result")
Rest = ParamSpec("Rest")


def per_study(
    function: Callable[Concatenate[Study, Rest], Result],
) -> Callable[Concatenate[Study, Rest], Result]:
    """Keep the results for as long as the study lives, so that a new selection costs little."""
    kept: WeakKeyDictionary[Study, dict[Any, Result]] = WeakKeyDictionary()

    @wraps(function)
    def cached(study: Study, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        results, key = kept.setdefault(study, {}), (*args, *kwargs.items())
        if key not in results:
            with np.errstate(all="ignore"):
                results[key] = function(study, *args, **kwargs)
        return results[key]

    return cached


def scores(sample: Sample, key: str, model: str) -> Floats:
    return sample.score(find(key), model).values


def group_name(sample: Sample, group: int) -> str:
    """A bare number gets its column's name: `Weir · month 3`."""
    labels = {column: str(sample.groups[column].iloc[group]) for column in sample.groups}
    return " · ".join(
        f"{column} {name}" if name.isdigit() else name for column, name in labels.items()
    )


def ranked(hits: Values, weights: Floats) -> Indices:
    """The groups where `hits` is true, the weightiest first."""
    groups = np.flatnonzero(hits)
    return groups[np.argsort(-weights[groups], kind="stable")]


def case(sample: Sample, groups: Indices | list[int], weight: float, **numbers: Any) -> Case:
    """The case of `groups[0]`, which names the next few. With no groups, that of the whole."""
    names = [group_name(sample, group) for group in groups[: NAMED + 1]]
    parameter = sample.parameter if len(sample.pairs.quantities) > 1 else ""
    return {
        "place": list(filter(None, (parameter, *names[:1], sample.period))),
        "also": names[1:],
        "count": max(len(groups), 1),
        "unit": sample.quantity.unit,
        "weight": float(weight),
    } | {
        key: each.item() if isinstance(each, np.generic) else each for key, each in numbers.items()
    }


def merged(code: str, level: Level, cases: Iterable[Case], **numbers: Any) -> Flag | None:
    """One flag for all the cases, the weightiest first."""
    found = sorted(cases, key=lambda each: -each["weight"])
    return worded(code, level, None, cases=found, **numbers) if found else None


def part(sample: Sample, groups: Indices) -> Sample:
    """The pairs of some groups, given in rising order."""
    if len(groups) == len(sample.groups):
        return sample
    sizes = np.diff(sample.bounds)[groups]
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    rows = np.arange(bounds[-1]) + (sample.bounds[groups] - bounds[:-1]).repeat(sizes)
    labels = sample.groups.iloc[groups].reset_index(drop=True)
    return replace(sample, index=sample.index[rows], bounds=bounds, groups=labels)
