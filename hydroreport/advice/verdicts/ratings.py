"""Published rating schemes, applied only when chosen."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.advice.flags.flag import cited
from hydroreport.advice.verdicts.requirements import Limit, addressed, with_columns
from hydroreport.errors import InputError, unknown
from hydroreport.indicators import Indicator, find
from hydroreport.pairing.pairs import Quantity
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.tables import Columns, labelled
from hydroreport.settings import Settings, fold

COLUMNS = ("model", "scheme", "indicator", "value", "rating")
# NOAA's acceptable error X for water level, temperature, salinity and current speed.
NOAA_ERRORS = {"m": 0.15, "°C": 3.0, "PSU": 3.5, "m/s": 0.26}
_FLOW = re.compile(r"(?<![a-z])(q|\w*flows?|discharge|runoff|vaz[aã]o|caudal)(?![a-z])")


class Ladder(NamedTuple):
    """A value gets the class of the first limit that it meets, or else the last class."""

    limits: tuple[Limit, ...]
    classes: tuple[str, ...]

    @property
    def indicator(self) -> Indicator:
        return self.limits[0].indicator


@dataclass(frozen=True)
class Scheme:
    name: str
    scope: str
    references: tuple[str, ...]
    ladders: tuple[Ladder, ...] = ()  # none for NOAA's, whose limits depend on the quantity
    for_flow: bool = False

    @property
    def source(self) -> str:
        return cited(self.references)


def _ladder(key: str, relation: str, limits: Sequence[float], classes: Sequence[str]) -> Ladder:
    steps = (Limit(find(key), relation, limit, absolute=key == "rme") for limit in limits)
    return Ladder(tuple(steps), tuple(classes))


def _moriasi2007(what: str, bias: float) -> Scheme:
    classes = ("satisfactory", "unsatisfactory")
    return Scheme(
        f"Moriasi 2007, {what}",
        f"Watershed models of {what}, on monthly values.",
        ("moriasi2007",),
        (
            _ladder("nse", ">", [0.5], classes),
            _ladder("rsr", "<=", [0.7], classes),
            _ladder("rme", "<=", [bias], classes),
        ),
        for_flow=what == "flow",
    )


_MORIASI = ("very good", "good", "satisfactory", "not satisfactory")
_MEAN = ("better than the observed mean", "no better than the observed mean")
_C_LIMITS = (0.76, 0.66, 0.61, 0.51, 0.41)
SCHEMES = {
    "camargo": Scheme(
        "Classes of c",
        "Estimates of evapotranspiration. It can call a model with large errors excellent.",
        ("camargo1997",),
        (
            Ladder(
                (Limit(find("c"), ">", 0.85), *(Limit(find("c"), ">=", c) for c in _C_LIMITS)),
                ("excellent", "very good", "good", "satisfactory", "poor", "bad", "very bad"),
            ),
        ),
    ),
    "moriasi2015": Scheme(
        "Moriasi 2015, flow",
        "Watershed models of daily, monthly or annual flow.",
        ("moriasi2015",),
        (
            _ladder("nse", ">", [0.8, 0.7, 0.5], _MORIASI),
            _ladder("r2", ">", [0.85, 0.75, 0.6], _MORIASI),
            _ladder("rme", "<", [5, 10, 15], _MORIASI),
        ),
        for_flow=True,
    ),
    "moriasi2007": _moriasi2007("flow", 25),
    "moriasi2007_sediment": _moriasi2007("sediment", 55),
    "moriasi2007_nutrients": _moriasi2007("nitrogen and phosphorus", 70),
    "donigian": Scheme(
        "Donigian, flow",
        "The difference between simulated and observed mean flow, over months or years.",
        ("donigian2002",),
        (_ladder("rme", "<", [10, 15, 25], ("very good", "good", "fair", "below fair")),),
        for_flow=True,
    ),
    "noaa": Scheme(
        "NOAA NOS",
        "Coastal forecast systems: 90% of errors within X, and at most 1% beyond 2X on each side. "
        "X is 0.15 m for water level, 3 °C, 3.5 PSU, and 0.26 m/s for current speed.",
        ("hess2003",),
    ),
    "benchmarks": Scheme(
        "Mean benchmarks",
        "Any model: predicting the observed mean gives NSE 0 and KGE −0.41.",
        ("knoben2019",),
        # The margin keeps the mean itself, but for rounding, from beating its own benchmark.
        (_ladder("nse", ">", [1e-12], _MEAN), _ladder("kge", ">", [1 - 2**0.5], _MEAN)),
    ),
}

# Parameter -> the key of a scheme -> its ladders for that parameter.
Chosen = Mapping[str, Mapping[str, Sequence[Ladder]]]


def choose_ratings(study: Study, settings: Settings) -> Chosen:
    chosen: dict[str, dict[str, Sequence[Ladder]]] = {name: {} for name in study.scales}
    quantities = study.pairs.quantities
    for typed in settings.ratings:
        named, rest = addressed(typed, study, settings)
        key = re.sub(r"(?<=\D)[ _](?=\d)", "", fold(rest))
        if key not in SCHEMES:
            raise unknown("rating scheme", rest, SCHEMES)
        scheme = SCHEMES[key]
        if named is None:
            flows = [
                str(name) for name in quantities if scheme.for_flow and _is_flow(quantities[name])
            ]
            named = flows or list(map(str, quantities))
        ladders = {
            name: scheme.ladders or _noaa(each)
            for name, each in quantities.items()
            if str(name) in named
        }
        if ladders and not any(ladders.values()):
            raise InputError(
                "The rating scheme 'noaa' has limits for water level, temperature, salinity and "
                "current speed, and the data's names and units show none of these. Name the "
                "columns so, or give their unit with observed_unit."
            )
        for name, found in ladders.items():
            if found and str(name) in chosen:
                chosen[str(name)][key] = found
    return chosen


def _is_flow(quantity: Quantity) -> bool:
    if _FLOW.search(fold(quantity.name).replace("_", " ")):
        return True
    return units.convertible(quantity.unit, "m³/s")


def _noaa(quantity: Quantity) -> tuple[Ladder, ...]:
    unit = quantity.unit or ("PSU" if fold(quantity.name).startswith("salin") else "")
    for base, error in NOAA_ERRORS.items():
        # A wave height is in metres too, but only a level has an arbitrary zero.
        if units.convertible(base, unit) and (base != "m" or quantity.arbitrary_zero):
            x, classes = error * units.conversion(base, unit)[0], ("met", "not met")
            return (
                _ladder(f"within_abs{x:g}", ">=", [90], classes),
                _ladder(f"above{2 * x:g}", "<=", [1], classes),
                _ladder(f"below{2 * x:g}", "<=", [1], classes),
            )
    return ()


def rating_table(study: Study, chosen: Chosen) -> pd.DataFrame:
    def rows(sample: Sample) -> Iterable[Columns]:
        for model in study.models:
            for key, ladders in chosen[sample.parameter].items():
                for ladder in ladders:
                    values = sample.score(ladder.indicator, model).values
                    # A percent bias on a tide would get a class that means nothing.
                    undefined = np.isnan(values) | (not sample.scale.suits(ladder.indicator))
                    undefined |= study.incomplete(sample, model)
                    tests = [undefined, *(limit.holds(values) for limit in ladder.limits)]
                    classes = np.select(
                        tests, ["undefined", *ladder.classes[:-1]], ladder.classes[-1]
                    )
                    cells = model, key, ladder.indicator.key, values, classes.astype(object)
                    yield dict(zip(COLUMNS, cells, strict=True))

    return with_columns(labelled(study, study.samples, rows), study, COLUMNS)
