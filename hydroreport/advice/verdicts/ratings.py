"""Rating models by the published schemes in rating_schemes.toml, when the user chooses one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import pandas as pd
import rtoml

from hydroreport import units
from hydroreport.advice.flags.flag import cited
from hydroreport.advice.verdicts.limits import Limit, split_parameter, with_columns
from hydroreport.advice.verdicts.rating_scope import (
    LONGEST_DAYS,
    SHORTEST_DAYS,
    UNKNOWN,
    could_be,
    step_in_days,
    variable_of,
)
from hydroreport.errors import InputError, unknown
from hydroreport.indicators import Indicator, find
from hydroreport.indicators.blocks import Floats, Values
from hydroreport.indicators.even_steps import LONGEST_TIDAL_STEP
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Quantity
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.selecting_pairs import select
from hydroreport.scoring.selection import PBIAS
from hydroreport.scoring.tables import Columns, labelled
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary.names import says

COLUMNS = ("model", "scheme", "indicator", "value", "rating")
# Pairs are aggregated to a scheme's step only where that leaves this many days or months.
LEAST_AGGREGATED = 10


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
    variables: Sequence[str] = ()
    limits_for: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    limits_in_time: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    finest_step: str = ""
    no_coarser: bool = False
    acceptable_errors: Mapping[str, tuple[float, str]] = field(default_factory=dict)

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

    def scales(self, quantity: Quantity, variable: str) -> list[RatingScale]:
        """The scheme's scales for a variable; none if its limits cannot be given in the unit."""
        error = self._acceptable_error(quantity, variable)
        if self.acceptable_errors and not error:
            return []
        scales = []
        for key, typed_limits in {**self.limits, **self.limits_for.get(variable, {})}.items():
            indicator = find(key.format(x=f"{error:g}", twice_x=f"{2 * error:g}"))
            on_size = key in ("rme", "lag") or key.endswith("_volume")
            limits = [
                Limit(indicator, relation, float(number), absolute=on_size)
                for relation, number in map(str.split, typed_limits)
            ]
            scales.append(RatingScale(indicator, limits, self.classes))
        return scales

    def _acceptable_error(self, quantity: Quantity, variable: str) -> float:
        """The acceptable error in the quantity's unit, or 0 if the scheme gives none for it."""
        if variable not in self.acceptable_errors:
            return 0
        error, base = self.acceptable_errors[variable]
        unit = quantity.unit
        if not unit and variable == "salinity" and not says(quantity.name, "amounts"):
            unit = base
        return error * units.conversion(base, unit)[0] if units.convertible(base, unit) else 0


_SCHEMES_FILE = files("hydroreport.advice.verdicts") / "rating_schemes.toml"
SCHEMES = {
    key: Scheme(key, **fields)
    for key, fields in rtoml.loads(_SCHEMES_FILE.read_text("utf-8")).items()
}


class AppliedScheme(NamedTuple):
    """How one scheme rates one parameter, or why it does not."""

    scheme: Scheme
    parameter: str
    scales: Sequence[RatingScale] = ()  # none if it does not rate
    remarks: tuple[Message, ...] = ()
    # The study at the scheme's own time step, if the pairs are finer.
    aggregated: Study | None = None


def choose_ratings(study: Study, settings: Settings) -> list[AppliedScheme]:
    """Find the schemes that the settings name, and how each applies to each parameter."""
    chosen: dict[tuple[str, str], AppliedScheme] = {}
    for typed in settings.ratings:
        named, name = split_parameter(typed, study, settings)
        key = re.sub(r"(?<=\D)[ _](?=\d)", "", fold(name))  # "Moriasi 2015" is moriasi2015
        if key not in SCHEMES:
            raise unknown(Message("rating-scheme-noun"), name, SCHEMES)
        scheme = SCHEMES[key]
        variables = {variable_of(quantity) for quantity in study.pairs.quantities.values()}
        if scheme.acceptable_errors and variables == {UNKNOWN}:
            raise InputError(Message("rating-no-acceptable-error"))
        # To choose a scheme says what the data are, unless it leaves open which parameter it means.
        is_meant = named is not None or len(study.pairs.quantities) == 1
        for parameter in study.scales if named is None else named:
            applied = _to_variable(scheme, study, parameter, is_meant)
            if applied.scales and scheme.finest_step:
                applied = _to_step(applied, study, settings)
            if applied.scales and scheme.limits_in_time:
                applied = _with_timing(applied, study)
            if applied.scales or (key, parameter) not in chosen:
                chosen[key, parameter] = applied
    return list(chosen.values())


def _remark(code: str, scheme: Scheme, quantity: Quantity, **values: object) -> Message:
    subject = quantity.name or Message("rating-unnamed-data")
    return Message(f"rating-remark-{code}", scheme=scheme.name, subject=subject, **values)


def _to_variable(scheme: Scheme, study: Study, parameter: str, is_meant: bool) -> AppliedScheme:
    quantity = study.scales[parameter].quantity
    variable = variable_of(quantity)
    scales = scheme.scales(quantity, variable)
    if not scheme.variables:
        return AppliedScheme(scheme, parameter, scales)
    made_for = [Message(f"rating-variable-{name}") for name in scheme.variables]

    def applied(scales: Sequence[RatingScale], code: str) -> AppliedScheme:
        remark = _remark(code, scheme, quantity, variables=made_for, key=scheme.key)
        return AppliedScheme(scheme, parameter, scales, (remark,))

    if variable not in (*scheme.variables, UNKNOWN) or not could_be(quantity, scheme.variables[0]):
        return applied((), "other-variable")
    if not scales:
        return applied((), "no-unit")
    if variable == UNKNOWN:
        return applied(scales, "assumed-variable") if is_meant else applied((), "unknown-variable")
    return AppliedScheme(scheme, parameter, scales)


def _with_timing(applied: AppliedScheme, study: Study) -> AppliedScheme:
    """Add the limits that need a fine record in time, or say that they cannot be rated."""
    scheme, scale = applied.scheme, study.scales[applied.parameter]
    days = step_in_days(study, applied.parameter)
    if days is None or 24 * days > LONGEST_TIDAL_STEP:
        remark = _remark("no-timing", scheme, scale.quantity)
        return applied._replace(remarks=(*applied.remarks, remark))
    limits = {**scheme.limits_in_time["any"], **scheme.limits_in_time.get(scale.kind.key, {})}
    scales = replace(scheme, limits=limits).scales(scale.quantity, variable_of(scale.quantity))
    return applied._replace(scales=[*applied.scales, *scales])


def _to_step(applied: AppliedScheme, study: Study, settings: Settings) -> AppliedScheme:
    scheme, step = applied.scheme, applied.scheme.finest_step
    quantity = study.scales[applied.parameter].quantity

    def remarks(code: str) -> tuple[Message, ...]:
        numbers = {"least": LEAST_AGGREGATED, "coverage": settings.min_coverage}
        return (*applied.remarks, _remark(code, scheme, quantity, step=step, **numbers))

    def not_rated(code: str) -> AppliedScheme:
        return applied._replace(scales=(), remarks=remarks(code)[-1:])

    days = step_in_days(study, applied.parameter)
    if days is None and quantity.statistic.startswith(step):
        return applied
    if scheme.no_coarser and not study.in_memory and study.scales[applied.parameter].has_times:
        return not_rated("in-partitions")
    if days is None:
        return applied._replace(remarks=remarks("assumed-step"))
    too_coarse = scheme.no_coarser and days > LONGEST_DAYS[step]
    if days >= SHORTEST_DAYS[step] and not too_coarse:
        return applied
    # It is not the `whole` study, since a period may have no month that is covered well enough.
    aggregated = select(study.pairs, settings.replace(aggregate=step), whole=False)
    samples = [sample for sample in aggregated.samples if sample.parameter == applied.parameter]
    # The pairs may be fine enough, although the user has them scored at a coarser step.
    if too_coarse and samples:
        days = step_in_days(aggregated, applied.parameter)
        too_coarse = days is None or days > LONGEST_DAYS[step]
    if too_coarse:
        return not_rated("too-coarse")
    if not any(np.diff(sample.bounds).max() >= LEAST_AGGREGATED for sample in samples):
        return not_rated("too-short")
    return applied._replace(remarks=remarks("aggregated"), aggregated=aggregated)


def rated_label(key: str) -> str:
    """The name under which the schemes know an indicator."""
    return PBIAS if key == "rme" else find(key).symbol


def rating_table(study: Study, chosen: Sequence[AppliedScheme]) -> pd.DataFrame:
    """The class of each rated indicator, for each model and group."""

    def rows(sample: Sample) -> Iterable[Columns]:
        for model in study.models:
            for applied in chosen:
                if applied.parameter != sample.parameter:
                    continue
                for scale in applied.scales:
                    values = _values(applied, sample, scale.indicator, model)
                    classes = scale.rate(values)
                    classes[np.isnan(values) | study.incomplete(sample, model)] = "undefined"
                    # A percent bias on a tide would get a class that means nothing.
                    if not sample.scale.suits(scale.indicator):
                        classes[:] = "undefined"
                    cells = model, applied.scheme.key, scale.indicator.key, values, classes
                    yield dict(zip(COLUMNS, cells, strict=True))

    return with_columns(labelled(study, study.samples, rows), study, COLUMNS)


def _values(applied: AppliedScheme, sample: Sample, indicator: Indicator, model: str) -> Floats:
    """The indicator for each of the sample's groups, at the scheme's time step."""
    if applied.aggregated is None:
        return sample.score(indicator, model).values
    by_group = {}
    for coarse in applied.aggregated.samples:
        if (coarse.parameter, coarse.period) == (sample.parameter, sample.period):
            enough = coarse.n(model) >= LEAST_AGGREGATED
            values = np.where(enough, coarse.score(indicator, model).values, np.nan)
            by_group = dict(zip(_group_labels(coarse), values, strict=True))
    return np.array([by_group.get(labels, np.nan) for labels in _group_labels(sample)])


def _group_labels(sample: Sample) -> list[tuple[object, ...]]:
    return [tuple(labels) for labels in sample.groups.to_numpy()]
