"""Asking about a heading that may hold a unit or a multiplier which the other side lacks."""

import re
from collections.abc import Sequence
from itertools import permutations

from hydroreport import units
from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.pairing.describing.column_names import column_name, unit_at_end
from hydroreport.pairing.named_settings import given_name, setting_at
from hydroreport.pairing.pairs import Quantity
from hydroreport.pairing.series import Parameter, Series
from hydroreport.settings import Settings
from hydroreport.vocabulary import topic

# As `model_unit`, this says that a model's values are in the observed unit, whatever it is.
SAME_UNIT = "same"
_FACTOR = re.compile(topic("cells")["units_in_names"]["factor"])


def check_unit_labels(
    model: str, predicted: Parameter, observed: Parameter, quantity: Quantity
) -> None:
    """Refuse to take two sides as being in one unit where a heading casts doubt on it."""
    _check_unknown_labels(model, predicted, observed, quantity)
    _check_last_words(model, predicted, observed)
    _check_multipliers(model, predicted, observed)


def _check_unknown_labels(
    model: str, predicted: Parameter, observed: Parameter, quantity: Quantity
) -> None:
    """Ask about a bracket that may hold a unit, unless the other side has the same or none."""
    observed_label, other = _unknown_label(observed), _unknown_label(predicted)
    if other and other not in (observed_label, quantity.unit) and (observed_label or quantity.unit):
        same = Choice(Message("same-unit"), "model_unit", {model: SAME_UNIT})
        question = Message("unknown-model-unit", label=other, column=predicted.column, model=model)
        raise InputError(question, [same])
    if observed_label and predicted.unit not in ("", observed_label):
        same = Choice(Message("same-unit"), "observed_unit", predicted.unit)
        question = Message("unknown-observed-unit", label=observed_label, column=observed.column)
        raise InputError(question, [same])


def _unknown_label(parameter: Parameter) -> str:
    """What stands in brackets in the header of a parameter that has no known unit."""
    return "" if parameter.unit else column_name(parameter.column).unknown_label


def _check_last_words(model: str, predicted: Parameter, observed: Parameter) -> None:
    """Ask if a name ends in what may be a unit, as "obs_m" does, and the other side's differs."""
    observed_unit = observed.unit or unit_at_end(observed.column)
    model_unit = predicted.unit or unit_at_end(predicted.column)
    if (observed.unit and predicted.unit) or not observed_unit or not model_unit:
        return
    if not units.convertible(model_unit, observed_unit) or are_equal_units(
        model_unit, observed_unit
    ):
        return
    if observed.unit:
        column, setting, name = predicted.column, "model_unit", model
    else:
        column, setting, name = observed.column, "observed_unit", observed.column
    choices = [
        Choice(Message("in-unit", unit=unit), setting, {name: unit})
        for unit in (observed_unit, model_unit)
    ]
    raise InputError(Message("name-may-end-in-unit", column=column), choices)


def _check_multipliers(model: str, predicted: Parameter, observed: Parameter) -> None:
    """Ask if one side states only a multiplier, as "obs (x1000)" does, and the other does not."""
    sides = [(observed, "observed_unit", observed.column), (predicted, "model_unit", model)]
    for (scaled, setting, name), (other, other_setting, other_name) in permutations(sides):
        if not scaled.unit.startswith("×") or other.unit.startswith("×") or other.unit == "1":
            continue
        if other.unit:
            multiple = units.printed(f"{scaled.unit} {other.unit}")
            choices = [
                Choice(Message("in-unit", unit=unit), setting, {name: unit})
                for unit in (multiple, other.unit)
                if units.is_unit(unit) or unit == other.unit
            ]
        else:
            choices = [
                Choice(Message("plain-numbers"), other_setting, {other_name: "1"}),
                Choice(Message("same-unit"), other_setting, {other_name: scaled.unit}),
            ]
        columns = {"scaled": scaled.column, "other": other.column}
        raise InputError(Message("multiplier-on-one-side", unit=scaled.unit, **columns), choices)


def check_scale_factors(
    model: str,
    predicted: Parameter,
    observed: Parameter,
    partners: Sequence[Parameter],
    stations: Sequence[str],
    settings: Settings,
) -> None:
    """Ask if a heading such as "obs_x1000" may scale its values, and the other side's does not.

    `partners` are the parameters of all the models that answer to the observed one.
    """
    of_observed, of_model = (_scale_factor(side.column, stations) for side in (observed, predicted))
    # `sim_x10` is more often a run with ten times some input.
    if of_observed == of_model or (of_observed == 1 and 0.001 < of_model < 1000):
        return
    scaled = predicted if of_observed == 1 else observed
    is_settled = (
        predicted.unit == SAME_UNIT
        or any("×" in side.unit for side in (observed, predicted))
        or given_name(settings.observed_unit, *observed.aliases)
        or any(setting_at(settings.model_factor, model, Series(s, observed)) for s in stations)
    )
    if is_settled:
        return
    serves_all = all(_scale_factor(other.column, stations) == 1 for other in partners)
    place = observed.column if serves_all else f"{model}, {observed.column}"
    ratio = max(of_observed / of_model, of_model / of_observed)
    choices = [
        Choice(Message(code, ratio=ratio), "model_factor", {**settings.model_factor, place: factor})
        for code, factor in (("scale-down", 1 / ratio), ("scale-up", ratio), ("unscaled", 1.0))
    ]
    raise InputError(Message("name-may-hold-factor", column=scaled.column), choices)


def _scale_factor(column: str, stations: Sequence[str]) -> float:
    """The factor in a heading, or 1. The x1000 of a station `x1000` is its place."""
    found = _FACTOR.search(column_name(column).name)
    if not found or any(found[0].strip(" _.(") in station for station in stations):
        return 1
    if found["word"]:
        return float(10 ** topic("units")["multipliers"][found["word"].casefold()])
    written = found["times"] or found["over"] or found["plural"]
    factor = float(written.replace(",", "").replace("10^", "1e"))
    return 1 / factor if found["over"] else factor


def are_equal_units(unit: str, other: str) -> bool:
    """Whether values in one unit are the same numbers in the other."""
    return units.convertible(unit, other) and units.conversion(unit, other) == (1, 0)
