"""The unit of each side, what a parameter's values are, and the way to the observed unit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from hydroreport import units
from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.pairing import runoff, values
from hydroreport.pairing.describing.column_names import column_name
from hydroreport.pairing.matching.matches import Match
from hydroreport.pairing.named_settings import datum_offsets, given_name, model_factors
from hydroreport.pairing.pairs import (
    NO_PARAMETER,
    Column,
    Floats,
    Quantity,
    Rows,
    UnitConflict,
)
from hydroreport.pairing.series import Parameter, Series, SeriesSet
from hydroreport.pairing.unit_questions import (
    SAME_UNIT,
    are_equal_units,
    check_scale_factors,
    check_unit_labels,
)
from hydroreport.records import frozen_record
from hydroreport.settings import EVERY, Settings
from hydroreport.vocabulary import names


@frozen_record
class Conversion:
    """For each group of a match, the scale and shift from a model's unit to the observed one."""

    match: Match
    scale: Floats
    shift: Floats

    def apply(
        self, column: Column, origin: Rows, refusals: Mapping[Parameter, InputError]
    ) -> Column:
        """Convert the predictions for the observations at `origin`."""
        if refusals:
            refused = np.array([parameter in refusals for parameter in self.match.observed])
            column = values.leave_out(column, refused[self.match.group_codes[origin]], NO_PARAMETER)
        alike = len(set(self.scale.tolist())) == len(set(self.shift.tolist())) == 1
        groups = 0 if alike else self.match.group_codes[origin]
        return values.rescaled(column, self.scale[groups], self.shift[groups])


@dataclass
class UnitRecord:
    """Settles units from the sources and the settings, and keeps what there is to say of them."""

    settings: Settings
    areas: Mapping[str, float]  # km², by station
    messages: list[Message] = field(default_factory=list)
    conflicts: list[UnitConflict] = field(default_factory=list)

    def with_given_units(self, side: SeriesSet, observed: SeriesSet | None = None) -> SeriesSet:
        """The side with the units that the settings give, and with directions in degrees."""
        is_given = self.settings.observed_unit or self.settings.model_unit
        if not is_given and all(parameter.unit != "rad" for parameter in side.parameters):
            return side
        parameters = [self._with_given_unit(p, side, observed) for p in side.parameters]
        column = side.column
        radians = np.array([parameter.unit == "rad" for parameter in parameters])
        if radians.any():
            column = values.rescaled(
                column, np.where(radians, 180 / np.pi, 1)[side.parameter_codes]
            )
            parameters = [replace(p, unit="°") if p.unit == "rad" else p for p in parameters]
        return replace(side, parameters=parameters, column=column)

    def _with_given_unit(
        self, parameter: Parameter, side: SeriesSet, observed: SeriesSet | None
    ) -> Parameter:
        """A unit given by name overrules the file's. One given for all stands in for none."""
        setting = "observed_unit" if observed is None else "model_unit"
        given = getattr(self.settings, setting)
        aliases = [*parameter.aliases, *self._observed_names(parameter, side, observed)]
        name = given_name(given, *aliases, side.model, side.run)
        if name is None:
            stands_in = EVERY in given and not units.is_unit(parameter.unit)
            return replace(parameter, unit=units.printed(given[EVERY])) if stands_in else parameter
        unit = units.printed(given[name])
        if units.is_unit(parameter.unit) and not are_equal_units(parameter.unit, unit):
            conflict = UnitConflict(setting, name, unit, parameter.unit)
            self.conflicts.append(conflict)
            self.messages.append(Message("unit-overruled", **conflict._asdict()))
        return replace(parameter, unit=unit)

    def _observed_names(
        self, parameter: Parameter, side: SeriesSet, observed: SeriesSet | None
    ) -> list[str]:
        """A setting may go by the observed name of a parameter that a model calls otherwise."""
        if observed is None or not self.settings.model_unit:
            return []
        if len(side.parameters) == 1 and (len(observed.parameters) == 1 or not parameter.name):
            return [alias for counterpart in observed.parameters for alias in counterpart.aliases]
        key, mapped = names.parameter_key(parameter.name), self.settings.parameter_map
        aliases: list[str] = []
        for counterpart in observed.parameters:
            if names.parameter_key(mapped.of(*counterpart.aliases) or counterpart.name) == key:
                aliases += counterpart.aliases
        return aliases

    def check_shared_units(self, observed: SeriesSet, models: Sequence[SeriesSet]) -> None:
        """Refuse a unit that is given for all when the files state another for every series."""
        for setting, sides in (("observed_unit", [observed]), ("model_unit", models)):
            given = getattr(self.settings, setting)
            used = list(dict.fromkeys(p.unit for side in sides for p in side.parameters))
            if list(given) != [EVERY] or given[EVERY] == "rad":
                continue
            if units.printed(given[EVERY]) not in used:
                name = sides[0].model or sides[0].parameters[0].column
                wrong = Choice(Message("file-is-wrong"), setting, {name: given[EVERY]})
                stated = {"setting": setting, "given": given[EVERY], "stated": used}
                raise InputError(Message("shared-unit-conflict", **stated), [wrong])

    def quantity(self, parameter: Parameter, partners: Sequence[Parameter]) -> Quantity:
        """What a parameter is, going by its unit, its name and what the models call it."""
        unit = parameter.unit
        stated = [partner.unit for partner in partners if partner.unit not in ("", SAME_UNIT)]
        if not unit and stated:
            unit = stated[0]
            self.messages.append(Message("observed-unit-shared", name=parameter.label, unit=unit))
        called = all_names(parameter, partners)
        name = next(filter(names.quantity_mentioned, called), parameter.name)
        circular = self.settings.directions.of(*parameter.aliases)
        if circular is None:
            circular = names.is_direction(" ".join(called), unit)
        if circular:
            return Quantity(parameter.label, "°", circular=True, arbitrary_zero=True)
        if units.dimension(unit) == "length":
            has_datum = " " in unit
            # Levels have too many names to list, so it is the true zero that must be shown.
            may_be_level = unit in ("m", "ft", "cm") and not names.has_true_zero(name)
            arbitrary = has_datum or may_be_level or names.is_level(name)
        elif units.is_unit(unit):
            arbitrary = unit in ("°C", "°F", "°")
        else:
            arbitrary = names.is_level(name) or names.is_temperature(name)
        return Quantity(parameter.label, unit, arbitrary_zero=arbitrary)

    def conversion(
        self,
        model: str,
        match: Match,
        partners: Mapping[Parameter, Sequence[Parameter]],
        quantities: Mapping[Parameter, Quantity],
        refusals: dict[Parameter, InputError],
    ) -> Conversion:
        """The way from a model's units to the observed ones. What has none goes in `refusals`."""
        links = list(zip(match.observed, match.predicted, strict=True))
        factors = dict.fromkeys(links, (1.0, 0.0))
        for observed, predicted in factors:
            if predicted is None:
                continue
            try:
                if not predicted.unit:
                    _check_one_observed_unit(model, observed, factors)
                check_scale_factors(
                    model, predicted, observed, partners[observed], match.stations, self.settings
                )
                quantity = quantities[observed]
                factors[observed, predicted] = self._factors(model, predicted, observed, quantity)
            except InputError as error:
                refusals.setdefault(observed, error)
        scale, shift = np.array([factors[link] for link in links]).T
        for group, (observed, predicted) in enumerate(links):
            target, station = quantities[observed].unit, match.stations[group]
            if predicted is None or not runoff.needs_area(predicted.unit, target):
                continue
            if station in self.areas:
                scale[group] = runoff.scale_over_area(predicted.unit, target, self.areas[station])
            else:
                cause = Message("conversion-needs-area", station=station)
                refusal = _units_differ(model, predicted, quantities[observed], cause)
                refusals.setdefault(observed, refusal)
        if self.settings.model_factor or self.settings.datum_offset:
            series = list(map(Series, match.stations, match.observed))
            given = model_factors(series, model, self.settings)
            scale, shift = (
                scale * given,
                shift * given + datum_offsets(series, model, self.settings),
            )
        return Conversion(match, scale, shift)

    def _factors(
        self, model: str, predicted: Parameter, observed: Parameter, quantity: Quantity
    ) -> tuple[float, float]:
        if predicted.unit == SAME_UNIT:
            return 1.0, 0.0
        check_unit_labels(model, predicted, observed, quantity)
        about = {"models": [model], "name": quantity.name, "target": quantity.unit}
        if not predicted.unit or not quantity.unit:
            if quantity.unit:
                self.messages.append(Message("predicted-unit-shared", **about))
            return 1.0, 0.0
        if runoff.needs_area(predicted.unit, quantity.unit):
            self.messages.append(Message("converted-over-area", source=predicted.unit, **about))
            return 1.0, 0.0  # each station gets its own scale afterwards
        try:
            factors = units.conversion(predicted.unit, quantity.unit)
        except InputError as error:
            raise _units_differ(model, predicted, quantity, error.message) from None
        if predicted.unit != quantity.unit:
            code = "units-equal" if factors == (1, 0) else "predictions-converted"
            self.messages.append(Message(code, source=predicted.unit, **about))
        return factors


def _units_differ(
    model: str, predicted: Parameter, quantity: Quantity, cause: Message | str
) -> InputError:
    wrong = Choice(Message("label-is-wrong"), "model_unit", {model: quantity.unit})
    about = {"models": [model], "name": quantity.name, "target": quantity.unit}
    return InputError(Message("units-differ", source=predicted.unit, cause=cause, **about), [wrong])


def all_names(parameter: Parameter, partners: Sequence[Parameter]) -> list[str]:
    """What the observations and the models call a parameter."""
    headers = [column_name(partner.column) for partner in partners]
    stems = [header.stem for header in headers if header.side]
    return list(dict.fromkeys([parameter.name, *(partner.name for partner in partners), *stems]))


def _check_one_observed_unit(
    model: str, observed: Parameter, links: Iterable[tuple[Parameter, Parameter | None]]
) -> None:
    """A model that states no unit cannot stand for a parameter that is observed in two."""
    used = {
        parameter.unit: None
        for parameter, other in links
        if other and parameter.name == observed.name
    }
    if len(used) > 1:
        choices = [Choice(Message("in-unit", unit=u), "model_unit", {model: u}) for u in used]
        raise InputError(Message("observed-in-two-units", name=observed.name, model=model), choices)
