"""The one way from described series to pairs, for a table of pairs and for runs alike."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from hydroreport.messages import Message
from hydroreport.pairing import corrections, zones
from hydroreport.pairing.alignment.no_pairs import check_some_pair
from hydroreport.pairing.alignment.run_rows import account_for_rows
from hydroreport.pairing.alignment.time_alignment import TimeAlignment, align_in_time
from hydroreport.pairing.alignment.traces import Traces, wrapped
from hydroreport.pairing.matched_sides import MatchedSides, matched_sides
from hydroreport.pairing.matching.lone_names import LoneNames, with_lone_names
from hydroreport.pairing.named_settings import with_models_for_runs
from hydroreport.pairing.pair_labels import has_one_row_a_station, with_labels, with_station_names
from hydroreport.pairing.pairs import (
    Column,
    Pairs,
    Quantity,
)
from hydroreport.pairing.series import Parameter, SeriesSet, StudyData
from hydroreport.pairing.stations_file import (
    StationsFile,
    facts_of_stations,
    with_ids_for_names,
)
from hydroreport.settings import Settings


def resolve(
    data: StudyData, settings: Settings, lone: LoneNames, listed: StationsFile | None = None
) -> Pairs:
    """Settle the units and times of both sides, and pair every observation or say why not."""
    data = replace(data, observed=with_lone_names(data.observed, data.models, lone))
    facts, station_messages = facts_of_stations(data, listed)
    settings = with_models_for_runs(with_ids_for_names(settings, facts), data.models)
    sides = matched_sides(data, settings, lone, facts)
    sides.messages.extend(station_messages)
    pair = _pairs_by_row if data.paired_by_row else _pairs_by_time
    pairs = pair(data, sides, settings)
    pairs = with_station_names(replace(pairs, station_facts=facts), data)
    if has_one_row_a_station(sides.observed):
        count = len(sides.observed.stations.categories)
        sides.messages.append(Message("stations-pooled", count=count))
    return replace(
        pairs,
        messages=_merged(sides.messages, pairs.predicted),
        unit_conflicts=sides.unit_conflicts,
        pair_again=partial(resolve, data, lone=lone, listed=listed),
        refusals={parameter.aliases: refusal for parameter, refusal in sides.refusals.items()},
    )


def _pairs_by_row(data: StudyData, sides: MatchedSides, settings: Settings) -> Pairs:
    """The pairs of a table that has both sides in each row."""
    observed, every_row = sides.observed, slice(None)
    statistics = {
        parameter: settings.observed_statistic.of(*parameter.aliases) or "instant"
        for parameter in observed.parameters
    }
    predicted = sides.converted([model.column for model in sides.models], every_row)
    column, predicted = corrections.shifted_rows(data, observed, predicted, settings)
    pairs = Pairs(
        observed=corrections.without_excluded_predictions(
            column, predicted, observed, every_row, settings
        ),
        predicted=predicted,
        labels=pd.DataFrame(),
        quantities=_quantities(sides, statistics),
        depth=observed.depth,
        row_of_observation=None if observed.is_first_table else observed.study_rows,
        repeated_rows=data.repeated_rows,
    )
    return with_labels(_with_times(pairs, observed.stamps), data, observed, every_row, settings)


def _pairs_by_time(data: StudyData, sides: MatchedSides, settings: Settings) -> Pairs:
    """The pairs of observations and runs that each have their own times."""
    observed = sides.observed
    assert observed.stamps is not None
    circular = np.array([sides.quantities[series.parameter].circular for series in observed.series])
    alignment = align_in_time(
        observed,
        list(zip(sides.models, sides.matches, strict=True)),
        [sides.subjects[series.parameter] for series in observed.series],
        circular,
        settings,
        sides.messages,
        sides.refusals,
    )
    rows = alignment.rows
    runs = {str(model.model): run for model, run in zip(sides.models, alignment.runs, strict=True)}
    study_rows = observed.study_rows
    if alignment.row_of_observation is None:
        study_rows = study_rows[rows.origin]
    own_files = runs if any(table.run for table in data.tables) else {}
    predicted = sides.converted(alignment.predicted, rows.origin)
    pairs = Pairs(
        observed=corrections.without_excluded_predictions(
            rows.column, predicted, observed, rows.origin, settings
        ),
        predicted=predicted,
        labels=pd.DataFrame(),
        quantities=_quantities(sides, _statistics(observed, alignment, sides.messages)),
        depth=rows.depth,
        traces=Traces(observed, runs, sides.conversions),
        pair_of_observation=alignment.row_of_observation,
        row_of_observation=study_rows,
        run_rows={name: partial(account_for_rows, runs[name]) for name in own_files},
    )
    if circular.any():
        pairs = _with_directions_wrapped(pairs, circular[rows.series])
    check_some_pair(pairs, observed, sides.models, sides.refusals)
    pairs = _with_times(pairs, alignment.stamps(observed.stamps))
    return with_labels(pairs, data, observed, rows.origin, settings)


def _quantities(sides: MatchedSides, statistics: Mapping[Parameter, str]) -> dict[str, Quantity]:
    """What each parameter's pairs are, by the label that they carry."""
    named = sides.observed.names_parameters
    return {
        parameter.label if named else "": quantity._replace(statistic=statistics[parameter])
        for parameter, quantity in sides.quantities.items()
    }


def _with_times(pairs: Pairs, stamps: zones.Stamps | None) -> Pairs:
    if stamps is None:
        return pairs
    shifting = zones.has_daylight_saving(stamps.zone)
    return replace(
        pairs,
        time=stamps.clock.view(zones.STAMP),
        zone=str(stamps.zone or ""),
        instants=stamps.instants.view(zones.STAMP) if shifting else None,
    )


def _statistics(
    observed: SeriesSet, alignment: TimeAlignment, messages: list[Message]
) -> dict[Parameter, str]:
    """The commonest statistic of each parameter's pairs."""
    counts = {parameter: Counter[str]() for parameter in observed.parameters}
    plurals = {}
    for series, target in zip(observed.series, alignment.targets, strict=True):
        counts[series.parameter][str(target.statistic)] += 1
        plurals[str(target.statistic)] = target.statistic.plural
    commonest = {}
    for parameter, statistics in counts.items():
        commonest[parameter] = max(statistics, key=statistics.__getitem__, default="instant")
        if len(statistics) > 1:
            kinds = [plurals[name] for name in statistics]
            messages.append(Message("statistics-differ", name=parameter.label, statistics=kinds))
    return commonest


def _with_directions_wrapped(pairs: Pairs, circular: np.ndarray) -> Pairs:
    def wrap(column: Column) -> Column:
        return replace(column, values=np.where(circular, wrapped(column.values), column.values))

    predicted = {name: wrap(column) for name, column in pairs.predicted.items()}
    return replace(pairs, observed=wrap(pairs.observed), predicted=predicted)


def _merged(messages: Iterable[Message], order: Iterable[str]) -> tuple[Message, ...]:
    """Say once what holds for several models, with all their names in this order."""
    position = {model: number for number, model in enumerate(order)}
    firsts: dict[tuple[str, str], Message] = {}
    models: dict[tuple[str, str], dict[str, None]] = {}
    for message in messages:
        facts = {name: value for name, value in message.values.items() if name != "models"}
        key = message.code, repr(facts)
        firsts.setdefault(key, message)
        if "models" in message.values:
            models.setdefault(key, {}).update(dict.fromkeys(message.values["models"]))
    for key, names in models.items():
        in_order = sorted(names, key=lambda model: position.get(model, 0))
        firsts[key] = Message(firsts[key].code, **{**firsts[key].values, "models": in_order})
    return tuple(firsts.values())
