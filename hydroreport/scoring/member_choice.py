"""Telling an ensemble's members from its mean and its quantiles, which often stand beside them."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from hydroreport.errors import Choice, InputError
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.pairing import Pairs
from hydroreport.pairing.describing.bounds import is_percentile, without_spread_words, without_unit
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary import names, word_set

_LAST_NUMBER = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)(?=[^0-9]*$)")
# Quantiles that were fitted one by one cross now and then. Members cross half of the time.
_MOSTLY = 0.9

# Names that differ only in their last number, by that number as it is written.
Family = dict[str, str]


def members_among(pairs: Pairs, models: Sequence[str], settings: Settings) -> tuple[str, ...]:
    """The models that are members: those that the user names, and those that sum up no others."""
    if len(models) < 2:
        return tuple(models)
    stated = {fold(name) for name in settings.models}
    summaries = summaries_among(models)
    if pairs.roster:  # they are the columns of one table
        summaries += _unnumbered(models)
    summaries = [name for name in summaries if fold(name) not in stated]
    members = [name for name in models if name not in summaries]
    if len(members) < 2:
        raise _members_or_quantiles(summaries, models)
    for (before_number, _), family in _families(members).items():
        if _says_what_it_counts(before_number):
            continue
        doubtful = _named_like_quantiles(family)
        if len(doubtful) < 2 or not _keep_their_order(pairs, doubtful):
            doubtful = _quantiles_of_others(pairs, family, members)
        if any(fold(name) not in stated for name in doubtful):
            raise _members_or_quantiles(doubtful, members)
    return tuple(members)


def summaries_among(models: Collection[str]) -> list[str]:
    """The names that call a model the others' mean or a bound, as `sim_mean` and `p95` do."""
    counted = set()
    for family in _families(models).values():
        counted |= set(family.values()) - {family[label] for label in _uncounted(family)}
    if counted.issuperset(models):
        return []
    known = {*names.side_words(), *word_set("sides", "member_columns")}
    other_words = {}
    for name in models:
        rest = without_spread_words(without_unit(name))
        words = _words(rest)
        if name in counted or rest == without_unit(name):
            known |= words
        else:
            other_words[name] = words
    # A word that no member has makes it a run of its own, as in `mean_rain`.
    return [name for name, words in other_words.items() if words <= known]


def central_quantiles(models: Collection[str]) -> list[str]:
    """The names, if all are those of quantiles about a median, or with it, as 10, 50, 95 are."""
    families = _families(models)
    if len(families) != 1:
        return []
    [((before_number, _), family)] = families.items()
    quantiles = _named_like_quantiles(family)
    numbers = np.sort([float(label) for label in family])
    if len(quantiles) < max(len(models), 2) or _says_what_it_counts(before_number):
        return []
    # `sim_q1` is a quartile, but `q1` and `sim_Q1` are as often the flow at a first station.
    wholes = (1, 100, 1000, 4) if before_number.endswith("_q") else (1, 100, 1000)
    is_symmetric = any(np.allclose(numbers + numbers[::-1], whole) for whole in wholes)
    return quantiles if is_symmetric or 50 in numbers or 0.5 in numbers else []


def _unnumbered(models: Collection[str]) -> list[str]:
    """The names such as `sim` beside `sim_1` and `sim_2`. Without `sim_1`, it is the first."""
    stems = {
        fold((before + after).strip(" _-"))
        for (before, after), family in _families(models).items()
        if {1, 2} <= set(map(float, family))
    }
    return [name for name in models if fold(without_unit(name)) in stems]


def _says_what_it_counts(before_number: str) -> bool:
    """Whether the text before a number shows that it is no quantile, as `run` and `n=` do."""
    words = names.plain_words(before_number)
    if words and words[-1] in word_set("sides", "numbered_members"):
        return True
    is_setting = before_number.rstrip().endswith("=")
    return is_setting and word_set("sides", "quantile_levels").isdisjoint(words)


def _families(models: Collection[str]) -> dict[tuple[str, str], Family]:
    """The families, by the text before their number and the text after it."""
    families: dict[tuple[str, str], Family] = defaultdict(dict)
    for name in models:
        parts = _LAST_NUMBER.split(without_unit(name), maxsplit=1)
        if len(parts) == 3:
            families[parts[0], parts[2]][parts[1]] = name
    return families


def _uncounted(family: Family) -> list[str]:
    """The numbers that have no neighbour, as 05 and 95 have none beside 1, 2, 3 and 4."""
    counted = set()
    for label in filter(str.isdigit, family):
        following = str(int(label) + 1).zfill(len(label))
        if following in family:
            counted |= {label, following}
    return [label for label in family if label not in counted]


def _named_like_quantiles(family: Family) -> list[str]:
    """The names such as `sim_05` and `sim_95`, or `q1` and `q3`, in the order of their numbers."""
    labels = list(family)
    if any(without_spread_words(name) == name for name in family.values()):
        labels = _uncounted(family)
        if not _may_be_levels([float(label) for label in labels]):
            return []
    return [family[label] for label in sorted(labels, key=float)]


def _may_be_levels(numbers: Sequence[float]) -> bool:
    """Whether quantiles may be named so. Above 100 they can only be thousandths, as 025 and 975."""
    if max(numbers, default=0) > 100 and min(numbers) + max(numbers) != 1000:
        return False
    return all(map(is_percentile, numbers))


def _keep_their_order(pairs: Pairs, models: Sequence[str]) -> bool:
    """Whether the models rise from first to last at most pairs. Flows of exceedance fall."""
    steps = np.diff([pairs.predicted[name].values for name in models], axis=0)
    rising, falling = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(max(rising, falling) >= _MOSTLY * (rising + falling))


def _quantiles_of_others(pairs: Pairs, family: Family, members: Sequence[str]) -> list[str]:
    """The names such as `sim_50` beside `sim_1` to `sim_12`, if one lies as its quantile does."""
    levels = {label: _level(label) for label in _uncounted(family) if _may_be_lone_level(label)}
    doubtful = [family[label] for label in levels]
    others = [name for name in members if name not in doubtful]
    # Among runs that were picked from many, as 12, 50 and 83 are, 50 is only another number.
    last = max((float(label) for label in family if label not in levels), default=0)
    apart = [
        label
        for label in levels
        if float(label) > last or not label.isdigit() or str(int(label)) in family.keys() - {label}
    ]
    if not apart or len(others) < 2:
        return []
    # In `ECHAM50` or `HBV 95`, the number is part of a model's own name.
    known = {*names.side_words(), *word_set("sides", "member_columns"), *_words(" ".join(others))}
    if not _words(doubtful[0]) <= known | word_set("sides", "quantile_levels"):
        return []
    values = np.array([pairs.predicted[name].values for name in others])
    if any(_lies_at(levels[own], pairs.predicted[family[own]].values, values) for own in apart):
        return doubtful
    return []


def _words(name: str) -> set[str]:
    return set(names.plain_words(re.sub("[0-9]", " ", name)))


def _may_be_lone_level(label: str) -> bool:
    """Whether a number may name a quantile with no other beside it, as 50 may and 1 may not."""
    number = float(label)
    is_level = is_percentile(number) and number < 100 and number not in (0, 1, 9)
    return is_level and len(label) > 1


def _level(label: str) -> float:
    return float(label) if float(label) < 1 else float(label) / 100


def _lies_at(level: float, values: Floats, members: Floats) -> bool:
    """Whether about this share of the members is below the values at most pairs, or above them."""
    below, above = (members < values).sum(axis=0), (members > values).sum(axis=0)
    differ = below + above > 0
    if not differ.any():
        return True
    count = (below + above)[differ]
    share = below[differ] / count
    # Two standard errors, as the quantile may be that of more members than are given.
    leeway = np.maximum(0.25, 1 / np.sqrt(count))
    return any(np.mean(np.abs(share - own) <= leeway) >= _MOSTLY for own in (level, 1 - level))


def _members_or_quantiles(doubtful: Sequence[str], models: Sequence[str]) -> InputError:
    others = [name for name in models if name not in doubtful]
    if len(others) > 1:
        as_quantiles = Choice(Message("quantiles-left-out"), "models", others)
    else:
        as_quantiles = Choice(Message("quantiles-scored-apart"), "ensemble", False)
    as_members = Choice(Message("quantiles-are-members"), "models", list(models))
    question = Message("members-or-quantiles", names=list(doubtful), count=len(doubtful))
    return InputError(question, [as_quantiles, as_members])
