"""Rating models by the published schemes in rating_schemes.toml, when the user chooses one."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.advice.flags.flag import cited
from hydroreport.advice.verdicts.limits import Limit, split_parameter, with_columns
from hydroreport.errors import InputError, unknown
from hydroreport.indicators import Indicator, find
from hydroreport.indicators.blocks import Floats, Values
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Quantity
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.tables import Columns, labelled
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary import topic
from hydroreport.vocabulary.names import plain_words, quantity_mentioned, says

COLUMNS = ("model", "scheme", "indicator", "value", "rating")


class RatingScale(NamedTuple):
    """The classes of one indicator, and the limits between them."""

    indicator: Indicator
    limits: Sequence[Limit]
    classes: Sequence[str]

    def rate(self, values: Floats) -> Values:
        """The class of the first limit that each value meets, or else the last class."""
        met = [limit.holds(values) for limit in self.limits]
        return np.select(met, self.classes[:-1], self.classes[-1]).astype(object)


@dataclass(frozen=True)
class Scheme:
    """A published rating scheme. rating_schemes.toml explains the fields."""

    key: str
    references: Sequence[str]
    classes: Sequence[str]
    limits: Mapping[str, Sequence[str]]
    for_flow: bool = False
    acceptable_errors: Mapping[str, float] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The name that a report shows."""
        return str(Message(f"rating-scheme.{self.key}.name"))

    @property
    def scope(self) -> str:
        """What the scheme was made for."""
        return str(Message(f"rating-scheme.{self.key}.scope"))

    @property
    def source(self) -> str:
        """Where it was published."""
        return cited(self.references)

    def scales(self, quantity: Quantity) -> list[RatingScale]:
        """The scheme's scales for a quantity; none if it has no limits for it."""
        error = self._acceptable_error(quantity)
        if self.acceptable_errors and not error:
            return []
        scales = []
        for key, typed_limits in self.limits.items():
            indicator = find(key.format(x=f"{error:g}", twice_x=f"{2 * error:g}"))
            limits = [
                Limit(indicator, relation, float(number), absolute=key == "rme")
                for relation, number in map(str.split, typed_limits)
            ]
            scales.append(RatingScale(indicator, limits, self.classes))
        return scales

    def _acceptable_error(self, quantity: Quantity) -> float:
        """The acceptable error in the quantity's unit, or 0 if the scheme gives none for it."""
        unit = quantity.unit
        is_salinity = quantity_mentioned(quantity.name) == "salinity"
        if not unit and is_salinity and not says(quantity.name, "amounts"):
            unit = "PSU"
        for base, error in self.acceptable_errors.items():
            # A wave height is in metres too, but only a level has an arbitrary zero.
            if units.convertible(base, unit) and (base != "m" or quantity.arbitrary_zero):
                return error * units.conversion(base, unit)[0]
        return 0


_SCHEMES_FILE = files("hydroreport.advice.verdicts") / "rating_schemes.toml"
SCHEMES = {
    key: Scheme(key, **fields)
    for key, fields in tomllib.loads(_SCHEMES_FILE.read_text("utf-8")).items()
}

# For each parameter, the keys of the schemes that rate it, with their scales.
ChosenRatings = dict[str, dict[str, list[RatingScale]]]


def choose_ratings(study: Study, settings: Settings) -> ChosenRatings:
    """Find the schemes that the settings name, and the parameters that each one rates."""
    chosen: ChosenRatings = {parameter: {} for parameter in study.scales}
    quantities = {str(name): quantity for name, quantity in study.pairs.quantities.items()}
    for typed in settings.ratings:
        parameters, name = split_parameter(typed, study, settings)
        key = re.sub(r"(?<=\D)[ _](?=\d)", "", fold(name))  # "Moriasi 2015" is moriasi2015
        if key not in SCHEMES:
            raise unknown(Message("rating-scheme-noun"), name, SCHEMES)
        scheme = SCHEMES[key]
        if parameters is None:
            flows = [parameter for parameter in quantities if _is_flow(quantities[parameter])]
            parameters = flows if flows and scheme.for_flow else list(quantities)
        scales = {parameter: scheme.scales(quantities[parameter]) for parameter in parameters}
        if scales and not any(scales.values()):
            raise InputError(Message("rating-no-acceptable-error"))
        for parameter in scales:
            if scales[parameter] and parameter in chosen:
                chosen[parameter][key] = scales[parameter]
    return chosen


def _is_flow(quantity: Quantity) -> bool:
    for word in plain_words(quantity.name):
        if quantity_mentioned(word) in ("discharge", "runoff"):
            return True
        if re.search(topic("review")["other_flows"], word):
            return True
    return units.convertible(quantity.unit, "m³/s")


def rating_table(study: Study, chosen: ChosenRatings) -> pd.DataFrame:
    """The class of each rated indicator, for each model and group."""

    def rows(sample: Sample) -> Iterable[Columns]:
        for model in study.models:
            for key, scales in chosen[sample.parameter].items():
                for scale in scales:
                    values = sample.score(scale.indicator, model).values
                    classes = scale.rate(values)
                    classes[np.isnan(values) | study.incomplete(sample, model)] = "undefined"
                    # A percent bias on a tide would get a class that means nothing.
                    if not sample.scale.suits(scale.indicator):
                        classes[:] = "undefined"
                    cells = model, key, scale.indicator.key, values, classes
                    yield dict(zip(COLUMNS, cells, strict=True))

    return with_columns(labelled(study, study.samples, rows), study, COLUMNS)
