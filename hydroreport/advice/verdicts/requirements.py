"""What the application needs of a model, and whether each model meets it."""

import math
import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.errors import InputError, listing, unknown
from hydroreport.indicators import Indicator, find
from hydroreport.indicators.blocks import Floats, Values
from hydroreport.pairing.pairs import Quantity
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.tables import Columns, labelled
from hydroreport.settings import Settings, fold
from hydroreport.uncertainty import Bootstrap

COLUMNS = ("model", "requirement", "indicator", "value", "low", "high", "verdict")
_RELATIONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
_SPELLINGS = {"≤": "<=", "≥": ">=", "=<": "<=", "=>": ">=", "−": "-"}
_RULE = re.compile(
    r"(?P<name>[^<>=]+?)\s*(?P<relation>[<>]=?)\s*"
    r"(?P<limit>[+-]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(?P<unit>[^\d\s<>=.,][^<>=]*)?"
)
_SIZE = re.compile(r"\|(.+)\||abs\s*\((.+)\)", re.IGNORECASE)
# The number in these keys is in the data's unit.
_WITH_AMOUNT = re.compile(r"(within_abs|above|below)[\d.]")
_MOST_CHARACTERS = 300


@dataclass(frozen=True)
class Limit:
    """A limit on an indicator's value or, if `absolute`, on its size."""

    indicator: Indicator
    relation: str
    limit: float
    absolute: bool = False

    def holds(self, values: Floats) -> Values:
        """False where the value is undefined."""
        values = np.abs(values) if self.absolute else values
        # An error of 5% is 5.000000000000004% in binary.
        values = np.where(np.isclose(values, self.limit, 1e-12, 0), self.limit, values)
        return _RELATIONS[self.relation](values, self.limit)

    def verdicts(self, values: Floats, low: Floats, high: Floats) -> Values:
        met = self.holds(values)
        nearest_zero = np.clip(0, low, high)
        differs = np.any([self.holds(end) != met for end in (low, high, nearest_zero)], axis=0)
        return np.select(
            [np.isnan(values), differs & ~np.isnan(nearest_zero), met],
            ["undefined", "too close to call", "met"],
            "not met",
        ).astype(object)


@dataclass(frozen=True, kw_only=True)
class Requirement(Limit):
    """A user's limit, for one parameter and in its unit."""

    text: str
    parameter: str


def addressed(typed: str, study: Study, settings: Settings) -> tuple[list[str] | None, str]:
    """Split `salinity: rest` into the scored parameters named (None if none is) and the rest."""
    name, colon, rest = (part.strip() for part in typed.rpartition(":"))
    if not colon:
        return None, rest
    names = {key: (str(key), each.name) for key, each in study.pairs.quantities.items()}
    found = [str(key) for key in names if name and fold(name) in map(fold, names[key])]
    if not found:
        known = [each for pair in names.values() for each in pair if each]
        raise unknown(
            "parameter", name, known, "" if known else "The data name none: leave it off."
        )
    scored = [key for key in found if key in study.scales]
    deselected = settings.parameters and fold(found[0]) not in map(fold, settings.parameters)
    if not scored and not deselected:
        raise InputError(f"The parameter {name!r} has no usable pairs to judge.")
    return scored, rest


def judged_quantities(study: Study) -> dict[str, Quantity]:
    """The parameters that are scored, and those for which every run failed to give a value."""
    failed = {shortfall.parameter for shortfall in study.shortfalls}
    known = {str(name): quantity for name, quantity in study.pairs.quantities.items()}
    return {name: known[name] for name in known if name in study.scales or name in failed}


def parse_requirements(study: Study, settings: Settings) -> tuple[Requirement, ...]:
    rules: list[Requirement] = []
    for typed in settings.require:
        try:
            rules += _parse(typed.strip(), study, settings)
        except InputError as error:
            raise InputError(f"Requirement {typed[:_MOST_CHARACTERS]!r}: {error}") from None
    floors = {(rule.parameter, rule.indicator) for rule in rules if rule.relation[0] == ">"}
    return tuple(
        dict.fromkeys(
            rule if (rule.parameter, rule.indicator) in floors else _on_size(rule) for rule in rules
        )
    )


def _on_size(rule: Requirement) -> Requirement:
    """A lone `me<=0.1` would pass a model that is far too low, so it limits the size."""
    signed = rule.indicator.range[0] < 0 and rule.indicator.ideal == 0
    if rule.absolute or not signed or rule.limit <= 0:
        return rule
    text = re.sub(r"([^:\s][^:]*?)(?=\s*(?:=?<|≤)[^:]*$)", r"|\1|", rule.text, count=1)
    return replace(rule, absolute=True, text=text)


def _parse(typed: str, study: Study, settings: Settings) -> Iterator[Requirement]:
    named, rest = addressed(typed, study, settings)
    for spelling, plain in _SPELLINGS.items():
        rest = rest.replace(spelling, plain)
    parts = _RULE.fullmatch(rest) if len(rest) <= _MOST_CHARACTERS else None
    if not parts:
        raise InputError(
            "Write one indicator, one of < <= > >= and one number, as in 'delta95<=5', "
            "'|me|<=0.1' or 'salinity: rmse<=1.5'."
        )
    size = _SIZE.fullmatch(parts["name"])
    indicator = find((size[1] or size[2]) if size else parts["name"])
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", parts["limit"]):
        raise InputError("The comma can mark decimals or thousands. Use a point, or no mark.")
    number, unit = float(parts["limit"].replace(",", ".")), (parts["unit"] or "").strip()
    data_units = {
        name: quantity.unit
        for name, quantity in judged_quantities(study).items()
        if named is None or name in named
    }
    _check_one_unit(indicator, number, data_units, rest)
    for parameter, data_unit in data_units.items():
        limit = _in_unit(number, unit, indicator, data_unit)
        yield Requirement(
            indicator, parts["relation"], limit, bool(size), text=typed, parameter=parameter
        )


def _check_one_unit(
    indicator: Indicator, limit: float, data_units: Mapping[str, str], rule: str
) -> None:
    dimensional = (indicator.unit.startswith("data") and limit) or _WITH_AMOUNT.match(indicator.key)
    if dimensional and len(set(data_units.values())) > 1:
        raise InputError(
            f"The parameters ({listing(data_units)}) have different units, so one limit cannot "
            f"serve them all. Name the one it is for, as in '{next(iter(data_units))}: {rule}'."
        )


def _in_unit(number: float, unit: str, indicator: Indicator, data_unit: str) -> float:
    """The limit in the indicator's own unit."""
    own, (low, high) = indicator.unit_for(data_unit), indicator.range
    if unit == "%" and not indicator.unit:
        number /= 100
    elif unit == "%" and own != "%":
        raise InputError(
            f"{indicator.symbol} is in the data's unit, not in percent. Leave off the %, or "
            "use a relative indicator such as rrmse, pmare or rme."
        )
    elif unit and unit != own:
        if indicator.unit != "data" or not own:
            raise InputError(
                f"{indicator.symbol} has no unit that {unit!r} converts to. Leave it off."
            )
        scale, shift = units.conversion(unit, own)
        number = number * scale + (shift if indicator.key.startswith("mean_") else 0)
    elif not unit and indicator.ideal == 100 and 0 < number <= 1:
        raise InputError(
            f"{indicator.symbol} is in percent. Write {100 * number:g}%, or {number:g}%."
        )
    if not (math.isfinite(number) and low <= number <= high):
        span = f"from {low:g} to {high:g}".replace("inf", "∞")
        raise InputError(f"{indicator.symbol} runs {span}. Give a limit in that range.")
    return number


def _checks(rules: Sequence[Requirement], sample: Sample) -> Iterator[tuple[str, Requirement]]:
    for model in sample.models:
        yield from ((model, rule) for rule in rules if rule.parameter == sample.parameter)


def all_met(study: Study, rules: Sequence[Requirement]) -> bool:
    """Each model is judged on all its own pairs, so another's gaps cannot change its verdict."""
    judged = {rule.parameter for rule in rules}
    if any(shortfall.parameter in judged for shortfall in study.shortfalls):
        return False
    return all(
        rule.holds(sample.score(rule.indicator, model).values).all()
        for sample in (study.own_samples if rules else ())
        for model, rule in _checks(rules, sample)
    )


def requirement_table(
    study: Study, rules: Sequence[Requirement], bootstrap: Bootstrap
) -> pd.DataFrame:
    def rows(sample: Sample) -> Iterable[Columns]:
        for model, rule in _checks(rules, sample):
            values = sample.score(rule.indicator, model).values
            low, high, _ = bootstrap.interval(sample, rule.indicator, model)
            verdicts = rule.verdicts(values, low, high)
            # Part of a run can show that it fails, but never that it passes.
            verdicts[study.incomplete(sample, model) & (verdicts != "not met")] = "undefined"
            cells = model, rule.text, rule.indicator.key, values, low, high, verdicts
            yield dict(zip(COLUMNS, cells, strict=True))

    table = with_columns(labelled(study, study.own_samples if rules else (), rows), study, COLUMNS)
    if unscored := list(_unscored(study, rules)):
        return pd.concat([table, pd.DataFrame(unscored, columns=table.columns)], ignore_index=True)
    return table


def _unscored(study: Study, rules: Sequence[Requirement]) -> Iterator[tuple[object, ...]]:
    """The rows for places that no model reaches, such as a period after the only run stopped."""
    if not (rules and study.shortfalls):
        return
    scored = {
        (sample.parameter, sample.period, station)
        for sample in study.own_samples
        for station in sample.stations
    }
    places = dict.fromkeys(
        (shortfall.parameter, shortfall.period, shortfall.group, shortfall.model)
        for shortfall in study.shortfalls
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


def with_columns(table: pd.DataFrame, study: Study, columns: Sequence[str]) -> pd.DataFrame:
    """The table, with its columns even if it has no rows."""
    return table if len(table) else pd.DataFrame(columns=[*study.by, *columns])
