"""Which series of a model answers to which observed series."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.errors import Choice, InputError, unknown
from hydroreport.messages import Message
from hydroreport.pairing.pairs import NO_PARAMETER, NO_STATION, Ints
from hydroreport.pairing.series import Parameter, Series, SeriesSet
from hydroreport.settings import Named, Settings, fold
from hydroreport.vocabulary import names, word_set

_MOST_CHOICES = 12


class LoneNames(NamedTuple):
    """The station and the parameter that the user gives to a side which names none itself."""

    station: str | None = None
    parameter: str | None = None


@dataclass(frozen=True, eq=False)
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
    codes, groups = observed.parameter_codes, [Series("", own) for own in observed.parameters]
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


def match_series(observed: SeriesSet, run: SeriesSet, settings: Settings, lone: LoneNames) -> Match:
    """Match the series of separate tables by their stations and their parameters."""
    stations = _match_stations(observed, run, settings)
    observed_series = [
        series for series in observed.series if stations is None or series.station in stations
    ]
    parameters = _match_parameters(observed, observed_series, run, settings, lone)
    if stations is None:
        stations = _lone_station(observed, run, parameters, lone)
    offered: dict[tuple[str | None, str | None], list[int]] = {}
    for position, (station, parameter) in enumerate(run.series):
        offered.setdefault((station, parameter.name), []).append(position)
    partners: list[int] = []
    reasons: list[Message | None] = []
    for station, parameter in observed.series:
        able = offered.get((stations.get(station), parameters.get(parameter)), [])
        if len(able) > 1 and not parameter.unit:
            _check_one_unit(parameter, [run.series[i].parameter for i in able], run)
        partners.append(max(able, key=lambda i: _fit(parameter, run.series[i]), default=-1))
        if able:
            reasons.append(None)
        else:
            unplaced = station not in stations and parameter in parameters
            reasons.append(NO_STATION if unplaced else NO_PARAMETER)
    if max(partners) < 0:
        raise _no_partner("parameter", _parameters(observed_series), _parameters(run.series), run)
    _check_not_a_copy(observed, run, partners, settings)
    return Match(
        observed.series_codes,
        [parameter for _, parameter in observed.series],
        [run.series[partner].parameter if partner >= 0 else None for partner in partners],
        np.array(partners, np.int64),
        reasons,
        [station for station, _ in observed.series],
        _what_was_matched(observed, run, stations, parameters, partners),
    )


def _stations(series: Iterable[Series]) -> list[str]:
    return list(dict.fromkeys(station for station, _ in series))


def _parameters(series: Iterable[Series]) -> list[str]:
    return list(dict.fromkeys(parameter.name for _, parameter in series))


def _match_stations(
    observed: SeriesSet, run: SeriesSet, settings: Settings
) -> dict[str, str] | None:
    """The run's station for each observed one, or None if a side names no station."""
    wanted, offered = _stations(observed.series), _stations(run.series)
    if not any(wanted) or not any(offered):
        return None
    # A column of integers cannot hold the zeros of 09070500, so it does not say they are absent.
    integers = any(side.stations.categories.dtype.kind in "iu" for side in (observed, run))

    def key(name: str) -> tuple[str, ...]:
        return names.station_key(name.lstrip("0") if integers else name)

    # Files are often named like obs_Bridge and sim_Bridge, or 04JD005_Daily_Flow.
    own_words = _telling_words(wanted, key) | _telling_words(offered, key)
    in_run = {name: key(without_run_name(name, str(run.model))) for name in offered}
    keys = (
        key,
        lambda name: own_words.get(name, name),
        lambda name: in_run.get(name) or key(name),
    )
    matched = match_names_loosely(wanted, offered, settings.station_map, *keys)
    if not matched and not _one_extends_the_other(wanted, offered):
        raise _no_partner("station", wanted, offered, run)
    return matched or {wanted[0]: offered[0]}


def without_run_name(station: str, run: str) -> str:
    """Of Bridge_sim1 or sim1_Bridge, which is how the run sim1 may call its file, only Bridge."""
    name = re.escape(run)
    return re.sub(rf"(?i)^{name}[ _.-]+(?=.)|(?<=.)[ _.-]+{name}$", "", station, count=1)


def _telling_words(
    stations: Sequence[str], key: Callable[[str], tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    """Each station's name without the words for a side, and a quantity that all of them name."""
    words = {station: key(station) for station in stations}
    shared = set.intersection(*map(set, words.values())) if len(words) > 1 else set()
    # Other shared words may tell places apart: gauge 1 need not lie in reach 1.
    dropped = {word for word in shared if names.quantity_named(word)}
    dropped |= names.side_words() | (shared & word_set("files", "fillers"))
    return {
        station: tuple(word for word in own if word not in dropped) or own
        for station, own in words.items()
    }


def match_names_loosely(
    wanted: Sequence[str],
    offered: Sequence[str],
    given: Named[str],
    *keys: Callable[[str], Hashable],
) -> dict[str, str]:
    """Match names as mapped, as spelled, and then by looser keys that leave one on each side."""
    mapped = {fold(name): target for name, target in given.items()}
    targets = {name: mapped.get(fold(name), name) for name in wanted if name}
    known = set(offered)
    matched = {name: target for name, target in targets.items() if target in known}
    for key in (fold, *keys):
        taken = set(matched.values())
        asked = _grouped({target for name, target in targets.items() if name not in matched}, key)
        free = _grouped((name for name in offered if name and name not in taken), key)
        sole = {
            alike[0]: free[spelling][0]
            for spelling, alike in asked.items()
            if len(alike) == len(free.get(spelling, ())) == 1
        }
        matched |= {name: sole[target] for name, target in targets.items() if target in sole}
    return matched


def _grouped(texts: Iterable[str], key: Callable[[str], Hashable]) -> dict[Hashable, list[str]]:
    groups: dict[Hashable, list[str]] = {}
    for text in texts:
        groups.setdefault(key(text), []).append(text)
    return groups


def _one_extends_the_other(wanted: Sequence[str], offered: Sequence[str]) -> bool:
    """Whether each side has one name, and one of the two only adds words to the other."""
    one, other = set(names.station_key(wanted[0])), set(names.station_key(offered[0]))
    return len(wanted) == len(offered) == 1 and (one <= other or other <= one)


def _quantity(parameter: Parameter) -> str | None:
    return names.as_weighed(names.quantity_mentioned(parameter.name), parameter.unit)


def _match_parameters(
    observed: SeriesSet,
    observed_series: Sequence[Series],
    run: SeriesSet,
    settings: Settings,
    lone: LoneNames,
) -> dict[Parameter, str]:
    """The name of the run's parameter for each observed one that has a partner."""
    wanted, offered = _parameters(observed.series), _parameters(run.series)
    unit_of = {
        parameter.name: parameter.unit for parameter in (*run.parameters, *observed.parameters)
    }

    def key_as_weighed(name: str) -> Hashable:
        return names.as_weighed(names.quantity_named(name), unit_of.get(name, "")) or name

    keys = names.parameter_key, key_as_weighed
    matched = match_names_loosely(wanted, offered, settings.parameter_map, *keys)
    if not matched and len(wanted) == len(offered) == 1:
        # A lone column may be called anything, except after another quantity.
        loose = not (observed.names_parameters and run.names_parameters)
        unlike = names.are_unlike(_quantity(observed.parameters[0]), _quantity(run.parameters[0]))
        if not unlike and (loose or _one_extends_the_other(wanted, offered)):
            matched = {wanted[0]: offered[0]}
    elif not matched and not run.names_parameters:
        name = _sole_candidate(run.parameters[0], _at_station(observed_series, lone), run, lone)
        matched = {name: offered[0]}
    elif not matched and not observed.names_parameters:
        name = _sole_candidate(observed.parameters[0], run.series, run, lone, wanted[0])
        matched = {wanted[0]: name}
    # A mapping may single out one of several labels of a name, such as its daily maximum.
    labels = [p.label for p in observed.parameters if p.label != p.name]
    by_label = match_names_loosely(labels, offered, settings.parameter_map)
    partners = {
        parameter: partner
        for parameter in observed.parameters
        if (partner := by_label.get(parameter.label, matched.get(parameter.name))) is not None
    }
    if not partners:
        raise _no_partner("parameter", wanted, offered, run)
    return _with_fitting_units(partners, run)


def _with_fitting_units(partners: dict[Parameter, str], run: SeriesSet) -> dict[Parameter, str]:
    """Of nitrate as N and nitrate as NO3, keep the one that the run's unit fits."""
    fitting = {
        parameter
        for parameter, name in partners.items()
        if any(other.name == name and _could_convert(parameter, other) for other in run.parameters)
    }
    served = {parameter.name for parameter in fitting}
    return {
        parameter: name
        for parameter, name in partners.items()
        if parameter in fitting or parameter.name not in served
    }


def _could_convert(one: Parameter, other: Parameter) -> bool:
    return not one.unit or not other.unit or units.convertible(one.unit, other.unit)


def _at_station(series: Sequence[Series], lone: LoneNames) -> Sequence[Series]:
    if lone.station is None or not any(_stations(series)):
        return series
    there = [s for s in series if fold(s.station) == fold(lone.station)]
    if not there:
        raise unknown(Message("a-station"), lone.station, _stations(series))
    return there


def _sole_candidate(
    parameter: Parameter,
    series: Sequence[Series],
    run: SeriesSet,
    lone: LoneNames,
    observed_name: str | None = None,
) -> str:
    """The one parameter that a loosely named column can be, by its unit and then by its name."""
    if lone.parameter:
        chosen = [p.name for _, p in series if fold(lone.parameter) in map(fold, p.aliases)]
        if chosen:
            return chosen[0]
        if observed_name is None or fold(lone.parameter) != fold(observed_name):
            raise unknown(Message("a-parameter"), lone.parameter, _parameters(series))
    able = list(dict.fromkeys(p for _, p in series if _could_convert(parameter, p)))
    if quantity := _quantity(parameter):
        alike = [other for other in able if _quantity(other) == quantity]
        related = [other for other in able if not names.are_unlike(quantity, _quantity(other))]
        able = alike or (related if parameter.unit else [])
    able_names = list(dict.fromkeys(other.name for other in able))
    if len(able_names) == 1:
        return able_names[0]
    # Only so many are offered, so a model's flow must not come after all its lesser outputs.
    likely = sorted(able_names or _parameters(series), key=lambda n: not names.quantity_named(n))
    choices = [Choice(Message("the-name", name=name), "parameters", [name]) for name in likely]
    question = Message("which-parameter", name=parameter.column, run=run.model)
    raise InputError(question, choices[:_MOST_CHOICES])


def station_of_file(file_name: str) -> str:
    """The station that a lone file may be: Bridge.csv is Bridge, but 1.csv may be the first run."""
    stem = PurePath(file_name).stem
    return stem if len("".join(names.station_key(stem))) > 3 else ""


def _lone_station(
    observed: SeriesSet, run: SeriesSet, parameters: dict[Parameter, str], lone: LoneNames
) -> dict[str, str]:
    """Where one side names no station: the one station of the other side that it can be."""
    partners = set(parameters.values())

    def able_stations(series: Sequence[Series], other_side: SeriesSet) -> list[str]:
        able = _stations(_at_station(series, lone) if len(_stations(series)) > 1 else series)
        file_key = names.station_key(station_of_file(other_side.file_name))
        return [name for name in able if name and names.station_key(name) == file_key] or able

    wanted = able_stations([s for s in observed.series if s.parameter in parameters], run)
    offered = able_stations([s for s in run.series if s.parameter.name in partners], observed)
    if len(wanted) > 1 or len(offered) > 1:
        if len(wanted) == 1:
            code, able = "observations-name-no-station", offered
        else:
            code, able = "run-names-no-station", wanted
        choices = [Choice(Message("the-name", name=name), "stations", [name]) for name in able]
        question = Message(code, run=run.model, stations=able)
        raise InputError(question, choices[:_MOST_CHOICES])
    return dict(zip(wanted, offered, strict=False))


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
        _could_convert(observed, offered.parameter),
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
        if all(other.name != own.name for own in used)
        and _could_convert(parameter, other)
        and not names.are_unlike(_quantity(parameter) or "unknown", _quantity(other))
    ]
    if not spare or observed.stamps is None or run.stamps is None:
        return
    own = np.isin(run.series_codes, partners)
    measured = pd.DataFrame({"time": observed.stamps.clock, "value": observed.column.values})
    offered = pd.DataFrame({"time": run.stamps.clock[own], "value": run.column.values[own]})
    measured = measured.dropna()[lambda rows: rows["time"].isin(offered.dropna()["time"])]
    copied = measured.merge(offered.drop_duplicates())
    if len(copied) == len(measured) > 1 and parameter.name:
        choices = [
            Choice(Message("the-name", name=name), "parameter_map", {parameter.name: name})
            for name in dict.fromkeys(other.name for other in (*spare, *used))
        ]
        question = Message("run-repeats-observations", run=run.model, name=used.pop().name)
        raise InputError(question, choices[:_MOST_CHOICES])


def _no_partner(
    kind: str, wanted: Collection[str], offered: Collection[str], run: SeriesSet
) -> InputError:
    choices = [
        Choice(Message("the-same", observed=one, predicted=other), f"{kind}_map", {one: other})
        for one in wanted
        for other in offered
        if one and other
    ]
    if kind == "station" and len(by_number := _by_own_numbers(wanted, offered)) > 1:
        choices = [Choice(Message("same-numbers-same-stations"), "station_map", by_number)]
    question = Message(f"no-{kind}-matches", run=run.model, observed=wanted, predicted=offered)
    return InputError(question, choices if len(choices) <= _MOST_CHOICES else ())


def _by_own_numbers(wanted: Collection[str], offered: Collection[str]) -> dict[str, str]:
    """The stations whose names differ only in words, zeros and numbers that all of a side have."""
    own_numbers: dict[str, Hashable] = {}
    for side in (wanted, offered):
        numbers = {name: {int(n) for n in re.findall(r"\d{1,20}", name)} for name in side}
        shared = set.intersection(*numbers.values())
        own_numbers |= {name: frozenset(own - shared) or name for name, own in numbers.items()}
    return match_names_loosely(
        list(wanted), list(offered), Named(), lambda name: own_numbers.get(name, name)
    )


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
        for own, other in matched.items():
            if own and fold(own) != fold(other):
                code = "name-with-name" if other else f"unnamed-{kind}-with-name"
                renamed.append(Message(code, observed=own, predicted=other))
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
