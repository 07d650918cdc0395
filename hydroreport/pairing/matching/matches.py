"""Which series of a model answers to which observed series."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.pairing.matching.lone_names import LoneNames
from hydroreport.pairing.matching.loose_names import MOST_CHOICES, no_partner, parameter_names
from hydroreport.pairing.matching.parameters import could_convert, match_parameters, quantity_of
from hydroreport.pairing.matching.stations import match_lone_station, match_stations
from hydroreport.pairing.pairs import NO_PARAMETER, NO_STATION, Ints
from hydroreport.pairing.series import Parameter, Series, SeriesSet
from hydroreport.records import frozen_record
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary import names


@frozen_record
class Match:
    """The observations in groups that a model answers alike, with an entry for each group.

    Between separate tables, the groups are the observed series.
    """

    group_codes: Ints  # for each observation
    observed: list[Parameter]
    predicted: list[Parameter | None]
    # Between separate tables: the model's series, or -1 and the reason why there is none.
    partners: Ints
    reasons: list[Message | None]
    stations: list[str]  # "" for a group that is of no one station
    messages: tuple[Message, ...] = ()


def match_rows(observed: SeriesSet, model: SeriesSet, *, by_station: bool) -> Match:
    """Match the sides of a table whose rows are pairs already."""
    count = len(model.parameters)
    codes, groups = observed.parameter_codes, [Series("", wanted) for wanted in observed.parameters]
    if by_station:
        codes, groups = observed.series_codes, observed.series
    keys = np.arange(len(groups))
    if count > 1:
        codes, keys = pd.factorize(codes * count + model.parameter_codes)
    predicted = [model.parameters[key % count] for key in keys]
    return Match(
        codes,
        [groups[key // count].parameter for key in keys],
        [parameter if parameter.column else None for parameter in predicted],
        keys % count,
        [None] * len(keys),
        [groups[key // count].station for key in keys],
    )


def match_runs(
    observed: SeriesSet, runs: Sequence[SeriesSet], settings: Settings, lone: LoneNames
) -> list[Match]:
    """Match each run. Members that stand side by side in a table are matched only once."""
    matches, shared = [], {}
    for run in runs:
        # Such members share one list of series. A run whose name is part of a station's, as in
        # `Bridge_sim1`, is matched by itself, since matching takes that name off.
        name = str(run.model)
        is_in_station = name.casefold() in "\n".join(run.station_labels).casefold()
        key = id(run.series), name if is_in_station else None
        if key not in shared:
            shared[key] = _match_series(observed, run, settings, lone)
        match = shared[key]
        _check_not_a_copy(observed, run, match.partners.tolist(), settings)
        messages = [
            Message(message.code, **{**message.values, "models": [run.model]})
            for message in match.messages
        ]
        matches.append(replace(match, messages=tuple(messages)))
    return matches


def _match_series(
    observed: SeriesSet, run: SeriesSet, settings: Settings, lone: LoneNames
) -> Match:
    """Match the series of separate tables by their stations and their parameters."""
    stations = match_stations(observed, run, settings)
    observed_series = [
        series for series in observed.series if stations is None or series.station in stations
    ]
    parameters = match_parameters(observed, observed_series, run, settings, lone)
    if stations is None:
        stations = match_lone_station(observed, run, parameters, lone)
    offered: dict[tuple[str | None, str | None], list[int]] = {}
    for position, (station, parameter) in enumerate(run.series):
        offered.setdefault((station, parameter.name), []).append(position)
    partners: list[int] = []
    reasons: list[Message | None] = []
    for station, parameter in observed.series:
        possible = offered.get((stations.get(station), parameters.get(parameter)), [])
        if len(possible) > 1 and not parameter.unit:
            _check_one_unit(parameter, [run.series[i].parameter for i in possible], run)
        partners.append(max(possible, key=lambda i: _fit(parameter, run.series[i]), default=-1))
        if possible:
            reasons.append(None)
        else:
            unplaced = station not in stations and parameter in parameters
            reasons.append(NO_STATION if unplaced else NO_PARAMETER)
    if max(partners) < 0:
        raise no_partner(
            "parameter", parameter_names(observed_series), parameter_names(run.series), run
        )
    return Match(
        observed.series_codes,
        [parameter for _, parameter in observed.series],
        [run.series[partner].parameter if partner >= 0 else None for partner in partners],
        np.array(partners, np.int64),
        reasons,
        [station for station, _ in observed.series],
        _what_was_matched(observed, run, stations, parameters, partners),
    )


def _check_one_unit(observed: Parameter, offered: Sequence[Parameter], run: SeriesSet) -> None:
    """Observations with no unit cannot choose between a load and a concentration of one name."""
    stated = list(dict.fromkeys(parameter.unit for parameter in offered))
    if len(stated) > 1:
        name = observed.label or observed.column
        choices = [Choice(Message("in-unit", unit=u), "observed_unit", {name: u}) for u in stated]
        raise InputError(Message("predicted-in-two-units", name=name, run=run.model), choices)


def _fit(observed: Parameter, offered: Series) -> tuple[bool, bool, bool]:
    """Among a run's series of one name, prefer a unit that converts, then a like statistic."""
    statistic = offered.parameter.statistic
    summary = observed.statistic.rpartition(" ")[2] or names.extreme_named(observed.name) or "mean"
    return (
        could_convert(observed, offered.parameter),
        statistic == observed.statistic or statistic.endswith(summary),
        not statistic.endswith(("max", "min")),
    )


def _check_not_a_copy(
    observed: SeriesSet, run: SeriesSet, partners: Sequence[int], settings: Settings
) -> None:
    """Ask if the run's partner only repeats the observations, beside a column that may not."""
    if len(observed.parameters) > 1 or len(run.parameters) == 1 or settings.parameter_map:
        return
    parameter = observed.parameters[0]
    used = {run.series[partner].parameter for partner in partners if partner >= 0}
    spare = [
        other
        for other in run.parameters
        if all(other.name != taken.name for taken in used)
        and could_convert(parameter, other)
        and not names.are_unlike(quantity_of(parameter) or "unknown", quantity_of(other))
    ]
    if not spare or observed.stamps is None or run.stamps is None:
        return
    is_partner = np.isin(run.series_codes, partners)
    measured = pd.DataFrame({"time": observed.stamps.clock, "value": observed.column.values})
    offered = pd.DataFrame(
        {"time": run.stamps.clock[is_partner], "value": run.column.values[is_partner]}
    )
    measured = measured.dropna()[lambda rows: rows["time"].isin(offered.dropna()["time"])]
    copied = measured.merge(offered.drop_duplicates())
    if len(copied) == len(measured) > 1 and parameter.name:
        choices = [
            Choice(Message("the-name", name=name), "parameter_map", {parameter.name: name})
            for name in dict.fromkeys(other.name for other in (*spare, *used))
        ]
        question = Message("run-repeats-observations", run=run.model, name=used.pop().name)
        raise InputError(question, choices[:MOST_CHOICES])


def _what_was_matched(
    observed: SeriesSet,
    run: SeriesSet,
    stations: dict[str, str],
    parameters: dict[Parameter, str],
    partners: Sequence[int],
) -> tuple[Message, ...]:
    renamed = []
    by_name = {p.name: name for p, name in parameters.items() if fold(p.label) != fold(name)}
    for kind, matched in (("station", stations), ("parameter", by_name)):
        for wanted, other in matched.items():
            if wanted and fold(wanted) != fold(other):
                code = "name-with-name" if other else f"unnamed-{kind}-with-name"
                renamed.append(Message(code, observed=wanted, predicted=other))
    used = set(partners)
    alone = [s for s, partner in zip(observed.series, partners, strict=True) if partner < 0]
    spare = [s for position, s in enumerate(run.series) if position not in used]
    lists = {
        "paired-names": renamed,
        "observed-without-partner": _series_names(alone, observed),
        "predicted-without-partner": _series_names(spare, run),
    }
    return tuple(
        Message(code, models=[run.model], items=items) for code, items in lists.items() if items
    )


def _series_names(some: Sequence[Series], side: SeriesSet) -> list[Message | str]:
    """Name series by their station, or by their parameter, alone if all of its series are meant."""
    rest = set(side.series).difference(some)
    stations, parameters = {s.station for s in rest}, {s.parameter for s in rest}
    named: list[Message | str] = []
    for station, parameter in some:
        if station not in stations:
            named.append(station or Message("no-station"))
        elif parameter in parameters:
            named.append(
                Message("parameter-at-station", parameter=parameter.label, station=station)
            )
        else:
            named.append(parameter.label)
    return list(dict.fromkeys(named))
