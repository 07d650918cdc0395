"""What the application needs of a model, and whether each model meets it."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.advice.verdicts.limits import Limit, split_parameter, with_columns
from hydroreport.errors import InputError
from hydroreport.fields.required import FieldError, find_required
from hydroreport.indicators import Indicator
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Quantity
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.tables import Columns, labelled
from hydroreport.settings import Settings
from hydroreport.uncertainty import Bootstrap
from hydroreport.unit_labels import hours_in

COLUMNS = ("model", "requirement", "indicator", "value", "low", "high", "verdict")
_SPELLINGS = {"≤": "<=", "≥": ">=", "=<": "<=", "=>": ">=", "−": "-"}
_RULE = re.compile(
    r"(?P<name>[^<>=]+?)\s*(?P<relation>[<>]=?)\s*"
    r"(?P<limit>[+-]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(?P<unit>[^\d\s<>=.,][^<>=]*)?"
)
_ABSOLUTE = re.compile(r"\|(.+)\||abs\s*\((.+)\)", re.IGNORECASE)
# The number in these keys is in the data's unit.
_KEY_WITH_AMOUNT = re.compile(r"(within_abs|above|below)[\d.]")
_MOST_CHARACTERS = 300


@dataclass(frozen=True, kw_only=True)
class Requirement(Limit):
    """A user's limit, for one parameter and in its unit."""

    text: str
    parameter: str

    def values(self, study: Study, sample: Sample, model: str) -> Floats:
        """The model's value in each of the sample's groups."""
        if isinstance(self.indicator, FieldError):
            return self.indicator.worst(study, sample, model)
        return sample.score(self.indicator, model).values


def judged_quantities(study: Study) -> dict[str, Quantity]:
    """The parameters that are scored, and those for which every run failed to give a value."""
    failed = {shortfall.parameter for shortfall in study.shortfalls}
    known = {str(name): quantity for name, quantity in study.pairs.quantities.items()}
    return {name: known[name] for name in known if name in study.scales or name in failed}


def parse_requirements(study: Study, settings: Settings) -> tuple[Requirement, ...]:
    """Read the requirements in the settings, giving one for each parameter that they apply to."""
    rules: list[Requirement] = []
    for typed in settings.require:
        try:
            rules += _parse(typed.strip(), study, settings)
        except InputError as error:
            raise error.within("requirement-problem", typed=typed[:_MOST_CHARACTERS]) from None
    lower_limits = {(rule.parameter, rule.indicator) for rule in rules if rule.relation[0] == ">"}
    for position, rule in enumerate(rules):
        if (rule.parameter, rule.indicator) not in lower_limits:
            rules[position] = _limit_size_of_bias(rule)
    return tuple(dict.fromkeys(rules))


def _limit_size_of_bias(rule: Requirement) -> Requirement:
    """Read a lone `me<=0.1` as `|me|<=0.1`, since it would pass a model that is far too low."""
    signed = rule.indicator.range[0] < 0 and rule.indicator.ideal == 0
    if rule.absolute or not signed or rule.limit <= 0:
        return rule
    text = re.sub(r"([^:\s][^:]*?)(?=\s*(?:=?<|≤)[^:]*$)", r"|\1|", rule.text, count=1)
    return replace(rule, absolute=True, text=text)


def _parse(typed: str, study: Study, settings: Settings) -> Iterator[Requirement]:
    named, rule = split_parameter(typed, study, settings)
    for spelling, plain in _SPELLINGS.items():
        rule = rule.replace(spelling, plain)
    parts = _RULE.fullmatch(rule) if len(rule) <= _MOST_CHARACTERS else None
    if not parts:
        raise InputError(Message("requirement-unreadable"))
    absolute = _ABSOLUTE.fullmatch(parts["name"])
    indicator = find_required((absolute[1] or absolute[2]) if absolute else parts["name"])
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", parts["limit"]):
        raise InputError(Message("requirement-unclear-comma"))
    number, unit = float(parts["limit"].replace(",", ".")), (parts["unit"] or "").strip()
    data_units = {
        name: quantity.unit
        for name, quantity in judged_quantities(study).items()
        if named is None or name in named
    }
    if isinstance(indicator, FieldError) and data_units:
        able = indicator.parameters(study)
        data_units = {name: data_units[name] for name in data_units if name in able}
        if not data_units:
            raise InputError(Message(f"required-{indicator.topic}-absent"))
    _check_one_unit(indicator, number, data_units, rule)
    for parameter, data_unit in data_units.items():
        limit = _in_indicator_unit(number, unit, indicator, data_unit)
        yield Requirement(
            indicator, parts["relation"], limit, bool(absolute), text=typed, parameter=parameter
        )


def _check_one_unit(
    indicator: Indicator, limit: float, data_units: Mapping[str, str], rule: str
) -> None:
    limit_has_unit = indicator.unit.startswith("data") and limit != 0
    has_unit = limit_has_unit or _KEY_WITH_AMOUNT.match(indicator.key)
    if has_unit and len(set(data_units.values())) > 1:
        raise InputError(
            Message("requirement-several-units", parameters=list(data_units), rule=rule)
        )


def _in_indicator_unit(number: float, unit: str, indicator: Indicator, data_unit: str) -> float:
    """Convert a limit to the indicator's unit, refusing one that the indicator cannot have."""
    own_unit, symbol = indicator.unit_for(data_unit), indicator.symbol
    if unit == "%" and not indicator.unit:
        number /= 100
    elif unit == "%" and own_unit != "%":
        raise InputError(Message("requirement-not-percent", symbol=symbol))
    elif indicator.unit == "hours" and (hours := hours_in(unit)):
        number *= hours
    elif unit and unit != own_unit:
        if indicator.unit != "data" or not own_unit:
            raise InputError(Message("requirement-has-no-unit", symbol=symbol, unit=unit))
        scale, shift = units.conversion(unit, own_unit)
        number *= scale
        # An error is a difference, so the zeros of two temperature scales cancel in it.
        if indicator.key.startswith("mean_"):
            number += shift
    elif not unit and indicator.ideal == 100 and 0 < number <= 1:
        raise InputError(Message("requirement-is-percent", symbol=symbol, number=number))
    low, high = indicator.range
    if not (math.isfinite(number) and low <= number <= high):
        raise InputError(Message("requirement-out-of-range", symbol=symbol, low=low, high=high))
    return number


def _models_and_rules(
    sample: Sample, rules: Sequence[Requirement]
) -> Iterable[tuple[str, Requirement]]:
    return product(sample.models, [rule for rule in rules if rule.parameter == sample.parameter])


def all_met(study: Study, rules: Sequence[Requirement]) -> bool:
    """Whether every model meets every requirement, at every station and in every period.

    Each model is judged on all its own pairs, so another's gaps cannot change its verdict.
    """
    if not rules:
        return True
    judged = {rule.parameter for rule in rules}
    if any(own.parameter in judged and own.model in study.models for own in study.shortfalls):
        return False
    return all(
        rule.holds(rule.values(study, sample, model)).all()
        for sample in study.own_samples
        for model, rule in _models_and_rules(sample, rules)
    )


def requirement_table(
    study: Study, rules: Sequence[Requirement], bootstrap: Bootstrap
) -> pd.DataFrame:
    """The verdict on each requirement, for each model and group."""
    if not rules:
        return with_columns(pd.DataFrame(), study, COLUMNS)

    def rows(sample: Sample) -> Iterable[Columns]:
        for model, rule in _models_and_rules(sample, rules):
            values = rule.values(study, sample, model)
            low, high, _ = bootstrap.interval(sample, rule.indicator, model)
            verdicts = rule.verdicts(values, low, high)
            # Part of a run can show that it fails, but never that it passes.
            verdicts[study.incomplete(sample, model) & (verdicts != "not met")] = "undefined"
            cells = model, rule.text, rule.indicator.key, values, low, high, verdicts
            yield dict(zip(COLUMNS, cells, strict=True))

    table = with_columns(labelled(study, study.own_samples, rows), study, COLUMNS)
    if unscored := list(_unscored_rows(study, rules)):
        return pd.concat([table, pd.DataFrame(unscored, columns=table.columns)], ignore_index=True)
    return table


def _unscored_rows(study: Study, rules: Sequence[Requirement]) -> Iterator[tuple[object, ...]]:
    """The rows for places that no model reaches, such as a period after the only run stopped."""
    if not study.shortfalls:
        return
    scored = {
        (sample.parameter, sample.period, station)
        for sample in study.own_samples
        for station in sample.stations
    }
    places = dict.fromkeys(
        (shortfall.parameter, shortfall.period, shortfall.group, shortfall.model)
        for shortfall in study.shortfalls
        if shortfall.model in study.models
    )
    for parameter, period, group, model in places:
        if (parameter, period, " · ".join(map(str, group))) in scored:
            continue
        labels: dict[str | None, object] = dict(zip(study.station_columns, group, strict=True))
        labels |= {study.parameter_column: parameter, study.period_column: period}
        for rule in rules:
            if rule.parameter == parameter:
                cells = model, rule.text, rule.indicator.key, np.nan, np.nan, np.nan, "undefined"
                yield *(labels.get(name, "") for name in study.by), *cells
