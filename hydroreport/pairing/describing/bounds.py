"""Columns such as `sim_p05` and `sim_max`, which give a model's spread and are no other models."""

import re
from collections.abc import Collection
from functools import lru_cache

from hydroreport.pairing.describing.column_names import column_name
from hydroreport.readers import split_unit
from hydroreport.vocabulary import names, topic, word_set

# Beside the multiples of 5. The 9 is that of q0.9.
_OTHER_PERCENTILES = (1, 2.5, 9, 16, 84, 97.5, 99)
_WORD_START = r"(?:(?<![^\W_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_MIDDLE, _BOUND = (
    re.compile(rf"{_WORD_START}{topic('sides')[key]}(?![^\W_])", re.IGNORECASE)
    for key in ("middle", "bound")
)


def is_percentile(number: float) -> bool:
    """Whether quantiles are often named by this number, in percent or as a fraction."""
    return number < 1 or number % 5 == 0 or number in _OTHER_PERCENTILES


def without_unit(column: str) -> str:
    """A name without its unit. The bracket of `sim (95%)` only looks like one."""
    name, unit = split_unit(column)
    return column if _BOUND.fullmatch(unit) else name


def without_spread_words(name: str) -> str:
    """A name without words such as `mean` and `p95`. `low` and `high` may name scenarios."""
    if not word_set("sides", "scenario_bounds").isdisjoint(names.plain_words(name)):
        return name
    return _BOUND.sub(" ", _MIDDLE.sub(" ", name))


@lru_cache(maxsize=16384)
def _model_and_bound(column: str) -> tuple[tuple[str, ...], str]:
    """The words of a name that stand for its model, and its word for a bound if it has one."""
    name = _MIDDLE.sub(" ", without_unit(column))
    bound = _BOUND.search(name)
    return names.plain_words(_BOUND.sub(" ", name)), bound[0].casefold() if bound else ""


def bounds_among(columns: Collection[str], observed: str) -> set[str]:
    """Those of the columns that are bounds: beside their own model, or beside one another."""
    # Beside `obs_max`, it is `sim_max` that predicts.
    if _BOUND.search(column_name(observed).name):
        return set()
    models = set()
    words_by_model: dict[tuple[str, ...], dict[str, str]] = {}
    for column in columns:
        model, bound = _model_and_bound(column)
        if bound:
            words_by_model.setdefault(model, {})[column] = bound
        else:
            models.add(model)
    bounds: set[str] = set()
    for model, words in words_by_model.items():
        numbers = {int(number) for word in words.values() for number in re.findall(r"\d+$", word)}
        if not all(map(is_percentile, numbers)):
            continue  # p2 and p3 number the runs
        are_scenarios = set(words.values()) <= word_set("sides", "scenario_bounds")
        if model in models or (len(words) > 1 and not are_scenarios):
            bounds.update(words)
    return bounds
