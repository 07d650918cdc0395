"""The stations file: a table that gives station ids their names, places, areas and weights."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing.describing.table_columns import labels_in, unit_of, with_text_names
from hydroreport.pairing.matching.loose_names import match_names_loosely
from hydroreport.pairing.named_settings import BY_PLACE
from hydroreport.pairing.pairs import StationFacts
from hydroreport.pairing.series import StudyData
from hydroreport.readers import numbers, reading_of, role, split_unit
from hydroreport.readers.headers import key
from hydroreport.readers.number_text import TEXT
from hydroreport.readers.reading import INFINITE, source_row
from hydroreport.records import frozen_record
from hydroreport.settings import Named, Settings, fold
from hydroreport.settings.exclusions import parse_exclusion
from hydroreport.vocabulary import meanings, names, topic, word_set

_RANGES = {"longitude": (-180, 360), "latitude": (-90, 90), "weight": (0, np.inf)}
_NAME_AND_UNIT = re.compile(r"(.+?)[ _.]*[(\[]([^()\[\]]+)[)\]]|(.*area)[ _.]*(.+)", re.IGNORECASE)


@frozen_record
class StationsFile:
    """What a stations file says, by id."""

    name: str
    facts: Mapping[str, StationFacts]
    has_integer_ids: bool
    messages: tuple[Message, ...]


def read_stations(table: pd.DataFrame) -> StationsFile:
    """Take the facts from the table of a stations file."""
    table = with_text_names(table)
    file = reading_of(table).name
    id_column, columns = _find_columns(table)
    ids = labels_in(table, id_column)
    if ids.isna().any():
        row = source_row(table, int(ids.isna().argmax()))
        raise InputError(Message("station-without-id", file=file, row=row, column=id_column))
    if repeated := [str(name) for name, count in Counter(ids).items() if count > 1]:
        raise InputError(Message("station-ids-repeated", file=file, ids=repeated))

    messages: list[Message] = []
    cells = {}
    for fact, column in columns.items():
        if fact == "name":
            cells[fact] = pd.Series(labels_in(table, column)).dropna().astype(str)
            continue
        cells[fact] = _checked_numbers(table, column, fact).dropna()
        if fact == "area":
            cells[fact] *= _square_kilometres_in_unit(table, column, messages)
    by_row = {fact: entries.to_dict() for fact, entries in cells.items()}
    facts = {
        str(station): StationFacts(
            **{fact: entries[row] for fact, entries in by_row.items() if row in entries}
        )
        for row, station in enumerate(ids)
    }
    if unused := [column for column in table if column not in (id_column, *columns.values())]:
        messages.append(Message("station-columns-unused", file=file, columns=unused))
    return StationsFile(file, facts, ids.categories.dtype.kind in "iu", tuple(messages))


def _heading(column: str) -> tuple[str | None, str]:
    """The fact that a column holds, and what follows its name, as the unit of `area_km2` does."""
    known = meanings("stations", "facts")
    words = names.plain_words(column)
    if role(column) == "station" and words[-1].endswith("name"):
        return "name", ""
    if fact := known.get(key(column)):
        return fact, ""
    if parts := _NAME_AND_UNIT.fullmatch(column):
        name, unit = filter(None, parts.groups())
        if parts[2] or units.convertible(_spaced(unit), "km2"):
            return known.get(key(name)), _spaced(unit)
    return known.get(key(split_unit(column)[0])), ""


def _spaced(unit: str) -> str:
    return re.sub(r"^sq[ _.]*(?!uare)", "sq ", unit.lower())


def _find_columns(table: pd.DataFrame) -> tuple[str, dict[str, str]]:
    """The column of ids, and the column of each fact."""
    file = reading_of(table).name
    columns: dict[str, str] = {}
    for column in table.columns:
        fact = _heading(column)[0]
        if fact and columns.setdefault(fact, column) != column:
            both = [columns[fact], column]
            raise InputError(Message("station-fact-twice", file=file, columns=both))
    free = [column for column in table.columns if column not in columns.values()]
    id_words = word_set("stations", "ids")
    labels = [column for column in free if role(column) == "station" or key(column) in id_words]
    # Beside `Id` or `site_no`, a plain `Station` holds the names.
    ids = [column for column in labels if key(column).endswith(tuple(id_words))]
    ids.sort(key=lambda column: not table[column].is_unique)
    plain = [column for column in labels if column not in ids]
    plain.sort(key=lambda column: key(column) not in word_set("sides", "certain_stations"))
    id_column = next(iter([*ids, *plain]), columns.get("name"))
    if ids and plain:
        columns.setdefault("name", plain[0])
    if id_column is None or not columns:
        raise InputError(Message("stations-file-headings", file=file, columns=list(table.columns)))
    return id_column, columns


def _checked_numbers(table: pd.DataFrame, column: str, fact: str) -> pd.Series:
    """The numbers of a column. An empty cell is allowed, and an impossible number is not."""
    file = reading_of(table).name
    try:
        cells = numbers(table, column)
    except InputError as error:
        raise error.within("problem-in-stations-file", file=file) from None
    low, high = _RANGES.get(fact, (-np.inf, np.inf))
    bad = (cells.values < low) | (cells.values > high)
    if fact == "area":
        bad = cells.values <= 0
    if cells.limits is not None:
        bad |= ~np.isnan(cells.limits)
    if cells.why is not None:
        bad |= cells.why.isin([TEXT, INFINITE])
    if bad.any():
        row = source_row(table, int(bad.argmax()))
        raise InputError(Message("station-bad-number", file=file, row=row, column=column))
    return pd.Series(cells.values)


def _square_kilometres_in_unit(table: pd.DataFrame, column: str, messages: list[Message]) -> float:
    file = reading_of(table).name
    unit = unit_of(table, column) or _heading(column)[1]
    unit = unit or topic("stations")["area_units"].get(key(column))
    if not unit:
        messages.append(Message("areas-in-km2", file=file, column=column))
        return 1.0
    if not units.convertible(unit, "km2"):
        raise InputError(Message("area-unit-unknown", file=file, column=column, unit=unit))
    return units.conversion(unit, "km2")[0]


def facts_of_stations(
    data: StudyData, listed: StationsFile | None
) -> tuple[dict[str, StationFacts], list[Message]]:
    """The facts of each observed station that has any. A stations file overrules a data file."""
    categories = data.observed.stations.categories
    stated = {
        station: StationFacts(**coordinates)
        for table in reversed(data.tables)
        for station, coordinates in table.reading.station_coordinates.items()
    }
    if listed is None and not stated:
        return {}, []
    ids = list(map(str, categories))
    facts = {station: stated[station] for station in ids if station in stated}
    if listed is None:
        return facts, []

    integers = listed.has_integer_ids or categories.dtype.kind in "iu"
    if ids:
        entries = _entries(ids, listed, integers)
    elif len(listed.facts) == 1:
        entries = {"": next(iter(listed.facts))}
    else:
        # Data that name no station are of the one that their file is named after.
        ids = [PurePath(data.observed.file_name).stem]
        entries = _entries(ids, listed, integers)
        entries = {"": entries[ids[0]]} if entries else {}
    if not entries:
        known = {"file": listed.name, "ids": list(listed.facts)[:5], "stations": ids[:5]}
        raise InputError(Message("no-station-id-matches", **known))
    for station, entry in entries.items():
        columns = listed.facts[entry]._asdict()
        listed_facts = {fact: value for fact, value in columns.items() if value is not None}
        facts[station] = facts.get(station, StationFacts())._replace(**listed_facts)

    messages = list(listed.messages)
    absent = [station for station in map(str, categories) if station not in entries]
    matched = set(entries.values())
    spare = [entry for entry in listed.facts if entry not in matched]
    for code, stations in (("stations-not-listed", absent), ("station-ids-unmatched", spare)):
        if stations:
            messages.append(Message(code, file=listed.name, ids=stations[:8], count=len(stations)))
    return _with_distinct_names(facts, ids), messages


def _entries(ids: Sequence[str], listed: StationsFile, integers: bool) -> dict[str, str]:
    """The file's id for each of the data's stations, which may also go by the file's names."""

    def loose(name: str) -> tuple[str, ...]:
        # A column of integers cannot hold the zeros of 09070500.
        parts = names.station_key(name)
        return tuple(part.lstrip("0") for part in parts) if integers else parts

    entries = match_names_loosely(ids, list(listed.facts), Named(), loose)
    counts = Counter(facts.name for facts in listed.facts.values())
    named = {f.name: entry for entry, f in listed.facts.items() if f.name and counts[f.name] == 1}
    others = [station for station in ids if station not in entries]
    by_name = match_names_loosely(others, list(named), Named(), names.station_key)
    return entries | {station: named[name] for station, name in by_name.items()}


def _with_distinct_names(
    facts: Mapping[str, StationFacts], ids: Sequence[str]
) -> dict[str, StationFacts]:
    """Add the id to a name that another station has too, so that the two are never pooled."""
    spellings = [{fold(s), fold(facts[s].name or s)} if s in facts else {fold(s)} for s in ids]
    counts = Counter(spelling for alike in spellings for spelling in alike)
    distinct = dict(facts)
    for station, known in facts.items():
        if known.name and counts[fold(known.name)] > 1:
            distinct[station] = known._replace(name=f"{known.name} ({station})")
    return distinct


def with_names_for_ids(message: Message, facts: Mapping[str, StationFacts]) -> Message:
    """A note on the runs' observations, which was written before the stations had their names."""
    if message.code != "observations-differ-slightly":
        return message
    places = []
    for place in message.values["places"]:
        station = place.values["station"]
        name = facts.get(station, StationFacts()).name or station
        places.append(Message(place.code, **place.values | {"station": name}))
    return Message(message.code, **message.values | {"places": places})


def with_ids_for_names(settings: Settings, facts: Mapping[str, StationFacts]) -> Settings:
    """The settings for pairing, with the id of each station that they call by its name."""
    ids = {fold(known.name): station for station, known in facts.items() if known.name and station}
    if not ids:
        return settings

    def with_id(place: str) -> str:
        parts = [place] if fold(place) in ids else place.split(", ")
        return ", ".join(ids.get(fold(part), part) for part in parts)

    by_name = {
        setting: {with_id(name): value for name, value in getattr(settings, setting).items()}
        for setting in (*BY_PLACE, "station_map")
    }
    exclude = []
    for typed in settings.exclude:
        place = parse_exclusion(typed).place
        exclude.append(typed.replace(place, with_id(place), 1))
    return settings.replace(exclude=exclude, **by_name)
