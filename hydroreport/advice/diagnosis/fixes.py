"""From suspicions to the settings that undo them."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from hydroreport.advice.diagnosis.series import ComparedSeries, Suspicion
from hydroreport.advice.diagnosis.timing import shift_text
from hydroreport.messages import Message
from hydroreport.pairing.named_settings import datum_offsets, model_factors, setting_at
from hydroreport.pairing.series import Parameter, Series
from hydroreport.settings import EVERY, Settings

Place = tuple[str, str, str]  # model, parameter, station


def fix_for(suspicions: Sequence[Suspicion], settings: Settings) -> dict[str, Any]:
    """The changes to the settings that undo these mistakes, on top of earlier corrections."""
    factors: dict[Place, Any] = {}
    offsets: dict[Place, Any] = {}
    shifts: dict[Place, Any] = {}
    exclusions, ends = [], []
    for suspicion in suspicions:
        series, place, numbers = suspicion.mended, suspicion.place, suspicion.numbers
        if suspicion.cause == "value":
            where = _name(series, "", series.station, series.parameter)
            reason = Message(f"suspected-{suspicion.kind}")
            at_place = "" if where == EVERY else f" at {where}"
            exclusions += [f"{what}{at_place}: {reason}" for what in numbers["exclusions"]]
        elif suspicion.cause == "warm-up":
            ends.append(numbers["until"])
        elif suspicion.cause == "shift":
            given = _given(series, settings)["time_shift"]
            shifts[place] = shift_text(given + pd.Timedelta(numbers["shift"], "us"))
        else:
            given, factor = _given(series, settings), numbers.get("factor", 1)
            offset = offsets.get(place, given["datum_offset"]) * factor + numbers["offset"]
            if factor != 1:
                factors[place] = float(f"{given['model_factor'] * factor:.8g}")
            if offset or given["datum_offset"]:
                offsets[place] = float(f"{offset:.8g}")
    fix: dict[str, Any] = {}
    by_setting = {"model_factor": factors, "datum_offset": offsets, "time_shift": shifts}
    for setting, by_place in by_setting.items():
        if by_place:
            fix[setting] = _by_name(suspicions[0].mended, by_place, getattr(settings, setting))
    if exclusions:
        fix["exclude"] = list(dict.fromkeys([*settings.exclude, *exclusions]))
    if ends:
        fix["warm_up"] = time_text(max(ends))
    return fix


def time_text(time: pd.Timestamp) -> str:
    """A time as the settings take it, and as a date if it is midnight."""
    return time.isoformat(" ", "minutes").removesuffix(" 00:00")


def _given(series: ComparedSeries, settings: Settings) -> dict[str, Any]:
    """The corrections that the settings already make to a series."""
    label, pairs = series.quantity.name, series.pairs
    parameter = Parameter(label, label=label)
    names = dict.fromkeys([series.station, pairs.station_ids.get(series.station, series.station)])
    # The other parameters are listed too, because they decide what an unnamed offset is for.
    others = [Series("", Parameter(own.name, label=own.name)) for own in pairs.quantities.values()]
    given = {"model_factor": 1.0, "datum_offset": 0.0, "time_shift": pd.Timedelta(0)}
    for station in names:
        own = Series(station, parameter)
        if (factor := model_factors([own], series.model, settings)[0]) != 1:
            given["model_factor"] = factor
        if offset := datum_offsets([own, *others], series.model, settings)[0]:
            given["datum_offset"] = offset
        if shift := setting_at(settings.time_shift, series.model, own):
            given["time_shift"] = pd.Timedelta(shift)
    return given


def _by_name(series: ComparedSeries, by_place: dict[Place, Any], given: Any) -> dict[str, Any]:
    """A setting's values, under the shortest names that reach just these places."""
    pairs = series.pairs
    stations = pairs.labels[pairs.station].nunique() if pairs.station in pairs.by else 1
    by_run: dict[tuple[str, str], dict[str, Any]] = {}
    for (model, parameter, station), value in by_place.items():
        by_run.setdefault((model, parameter), {})[station] = value
    named = {}
    for (model, parameter), by_station in by_run.items():
        if len(by_station) == stations and len(set(by_station.values())) == 1:
            by_station = {"": next(iter(by_station.values()))}
        for station, value in by_station.items():
            named[_name(series, model, station, parameter)] = value
    if set(given) <= set(named):
        return named
    # Only a full name is sure to overrule whatever else was given before.
    full = dict(given)
    for (model, parameter, station), value in by_place.items():
        full[", ".join(filter(None, (model, station, pairs.quantities[parameter].name)))] = value
    return full


def _name(series: ComparedSeries, model: str, station: str, parameter: str) -> str:
    """A place as a setting names it, without the parts of which the study has only one."""
    pairs, parts = series.pairs, []
    # A table's other models are not among its pairs, but may be selected later.
    if max(len(pairs.predicted), len(pairs.roster)) > 1:
        parts.append(model)
    parts.append(station)
    if len(pairs.quantities) > 1:
        parts.append(parameter)
    return ", ".join(filter(None, parts)) or EVERY
