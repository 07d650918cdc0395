"""Matching the models with the observations and settling their units, before any pairing."""

from collections.abc import Iterable, Mapping, Sequence

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing import corrections, runoff
from hydroreport.pairing.alignment.timing import Subject
from hydroreport.pairing.conversions import Conversion, UnitRecord, all_names
from hydroreport.pairing.matching.lone_names import LoneNames
from hydroreport.pairing.matching.matches import Match, match_rows, match_runs
from hydroreport.pairing.named_settings import check_names, offset_messages
from hydroreport.pairing.pairs import Column, Quantity, Rows, StationFacts, UnitConflict
from hydroreport.pairing.series import Parameter, SeriesSet, StudyData
from hydroreport.pairing.stations_file import with_names_for_ids
from hydroreport.records import frozen_record
from hydroreport.settings import Settings


@frozen_record
class MatchedSides:
    """The observations and the models, matched and with their units settled."""

    observed: SeriesSet
    models: list[SeriesSet]
    matches: list[Match]  # for each model
    conversions: list[Conversion]  # for each model
    subjects: dict[Parameter, Subject]
    quantities: dict[Parameter, Quantity]
    unit_conflicts: tuple[UnitConflict, ...]
    # Pairing in time adds to these two.
    messages: list[Message]
    refusals: dict[Parameter, InputError]

    def converted(self, columns: Sequence[Column], origin: Rows) -> dict[str, Column]:
        """Each model's predictions for the observations at `origin`, in the observed unit."""
        return {
            str(model.model): conversion.apply(column, origin, self.refusals)
            for model, conversion, column in zip(
                self.models, self.conversions, columns, strict=True
            )
        }


def matched_sides(
    data: StudyData, settings: Settings, lone: LoneNames, facts: Mapping[str, StationFacts]
) -> MatchedSides:
    """Find each observed series' partner in every model, and the way between their units."""
    observed = data.observed
    check_names(observed, data.models, settings)
    areas = {station: known.area for station, known in facts.items() if known.area}
    record = UnitRecord(settings, areas)
    models = [record.with_given_units(model, observed) for model in data.models]
    observed = record.with_given_units(observed)
    record.check_shared_units(observed, models)
    if data.paired_by_row:
        by_station = bool(areas or settings.datum_offset or settings.model_factor)
        matches = [match_rows(observed, model, by_station=by_station) for model in models]
    else:
        matches = match_runs(observed, models, settings, lone)
        models = [
            corrections.shifted_run(model, match, observed, settings)
            for model, match in zip(models, matches, strict=True)
        ]
    if areas:
        models = [
            runoff.with_month_lengths(model, observed, match)
            for model, match in zip(models, matches, strict=True)
        ]

    quantities, subjects = {}, {}
    partners = _partners(observed, matches)
    for parameter, offered in partners.items():
        quantities[parameter] = quantity = record.quantity(parameter, offered)
        subjects[parameter] = Subject(parameter, all_names(parameter, offered), quantity.unit)
    refusals: dict[Parameter, InputError] = {}
    conversions = [
        record.conversion(str(model.model), match, partners, quantities, refusals)
        for model, match in zip(models, matches, strict=True)
    ]

    messages = [with_names_for_ids(message, facts) for message in data.messages]
    messages += [*observed.messages, *record.messages]
    if not data.paired_by_row:
        for model, match in zip(models, matches, strict=True):
            messages += [*model.messages, *match.messages]
    if settings.datum_offset:
        messages += offset_messages(observed.series, [str(m.model) for m in models], settings)
    return MatchedSides(
        observed=corrections.without_excluded(data, observed, settings),
        models=models,
        matches=matches,
        conversions=conversions,
        subjects=subjects,
        quantities=quantities,
        unit_conflicts=tuple(dict.fromkeys(record.conflicts)),
        messages=messages,
        refusals=refusals,
    )


def _partners(observed: SeriesSet, matches: Iterable[Match]) -> dict[Parameter, list[Parameter]]:
    """For each observed parameter, the models' parameters that answer to it."""
    partners: dict[Parameter, dict[tuple[Parameter, str], Parameter]] = {
        parameter: {} for parameter in observed.parameters
    }
    for match in matches:
        for wanted, other in zip(match.observed, match.predicted, strict=True):
            if other is not None:
                partners[wanted][other, other.column] = other
    return {parameter: list(offered.values()) for parameter, offered in partners.items()}
