"""Working with the groups of a sample, which are usually its stations."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from hydroreport.indicators import find
from hydroreport.indicators.blocks import Floats, Indices, Values
from hydroreport.scoring import Sample, Study

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


def per_study(
    function: Callable[Concatenate[Study, Arguments], Result],
) -> Callable[Concatenate[Study, Arguments], Result]:
    """Cache a function's results while its study lives, so that a new selection costs little."""
    caches: WeakKeyDictionary[Study, dict[Any, Result]] = WeakKeyDictionary()

    @wraps(function)
    def cached(study: Study, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        results = caches.setdefault(study, {})
        key = (*args, *kwargs.items())
        if key not in results:
            # A group with no pairs or no variance gives NaN, which the callers allow for.
            with np.errstate(all="ignore"):
                results[key] = function(study, *args, **kwargs)
        return results[key]

    return cached


@per_study
def model_samples(study: Study) -> list[tuple[Sample, str]]:
    """Each model with the pairs that it has, for every parameter and period."""
    return [
        (sample.shared_by([model]), model)
        for sample in study.samples
        for model in sample.models
        if sample.n(model).any()
    ]


def scores(sample: Sample, key: str, model: str) -> Floats:
    """The value of the indicator `key` in each group."""
    return sample.score(find(key), model).values


def ranked(chosen: Values, weights: Floats) -> Indices:
    """The groups where `chosen` is true, the largest weight first."""
    groups = np.flatnonzero(chosen)
    return groups[np.argsort(-weights[groups], kind="stable")]


def group_name(sample: Sample, group: int) -> str:
    """The labels of a group. A bare number gets its column's name: `Weir · month 3`."""
    labels = {column: str(sample.groups[column].iloc[group]) for column in sample.groups}
    return " · ".join(
        f"{column} {name}" if name.isdigit() else name for column, name in labels.items()
    )


def only_groups(sample: Sample, groups: Indices) -> Sample:
    """The sample with only these groups, which are given in rising order."""
    if len(groups) == len(sample.groups):
        return sample
    sizes = np.diff(sample.bounds)[groups]
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    rows = np.arange(bounds[-1]) + (sample.bounds[groups] - bounds[:-1]).repeat(sizes)
    labels = sample.groups.iloc[groups].reset_index(drop=True)
    return replace(sample, picked=sample.index[rows], bounds=bounds, groups=labels)
