"""The settings that go by the name of a parameter, a station or a model."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from hydroreport.errors import InputError, unknown
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Floats
from hydroreport.pairing.series import Series, SeriesSet
from hydroreport.settings import EVERY, Named, Settings, fold
from hydroreport.vocabulary import names

Value = TypeVar("Value")


def given_name(setting: Named[Value], *aliases: str | None) -> str | None:
    """The name in a setting that is the first of these aliases. `*` does not count."""
    if not setting:
        return None
    given = {fold(name): name for name in setting}
    able = (alias if alias in setting else given.get(fold(alias)) for alias in aliases if alias)
    return next(filter(None, able), None)


def check_names(observed: SeriesSet, models: Sequence[SeriesSet], settings: Settings) -> None:
    """Refuse a name in a setting that nothing in the data answers to."""

    def parameters(*sides: SeriesSet) -> list[str]:
        return [name for side in sides for p in side.parameters for name in p.aliases]

    def stations(*sides: SeriesSet) -> list[str]:
        return [str(name) for side in sides for name in side.stations.categories]

    model_names = [str(model.model) for model in models]
    for setting in ("directions", "observed_unit", "observed_statistic", "parameter_map"):
        _check(setting, getattr(settings, setting), parameters(observed))
    for setting in ("model_unit", "model_statistic"):
        _check(setting, getattr(settings, setting), model_names + parameters(observed, *models))
    _check("model_zone", settings.model_zone, model_names)
    _check("parameter_map", settings.parameter_map.values(), parameters(*models))
    if settings.station_map or settings.datum_offset:
        _check("station_map", settings.station_map, stations(observed))
        _check("station_map", settings.station_map.values(), stations(*models))
        _check("datum_offset", settings.datum_offset, stations(observed) + parameters(observed))


def _check(setting: str, given: Iterable[str], known: Sequence[str]) -> None:
    for name in given:
        if name != EVERY and fold(name) not in map(fold, known):
            known = list(filter(None, dict.fromkeys(known)))
            fix = "" if known else Message("no-names-in-data")
            raise unknown(Message("a-name-in-setting", setting=setting), name, known, fix)


def datum_offsets(series: Sequence[Series], settings: Settings, messages: list[Message]) -> Floats:
    """What to add to the predictions for each observed series."""
    setting, offsets = settings.datum_offset, []
    several = len({parameter.name for _, parameter in series}) > 1
    places: dict[float, list[Message | str]] = {}
    for station, parameter in series:
        # Among several parameters, an offset that names none of them is meant for the levels.
        if several and not names.is_level(parameter.name):
            name = given_name(setting, *parameter.aliases)
        else:
            name = given_name(setting, station, *parameter.aliases, EVERY)
        offsets.append(0.0 if name is None else setting[name])
        place: Message | str = parameter.label or station
        if parameter.label and station:
            place = Message("parameter-at-station", parameter=parameter.label, station=station)
        places.setdefault(offsets[-1], []).append(place)
    if not any(offsets) and any(setting.values()):
        raise InputError(Message("offset-without-level"))
    code = "offset-added-at" if len(places) > 1 else "offset-added"
    messages += [Message(code, offset=offset, places=places[offset]) for offset in places if offset]
    return np.array(offsets)
