"""What several files of one side are: stations, parameters, or pieces of one record."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import PurePath

import numpy as np

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.pairing import values
from hydroreport.pairing.series import SeriesSet
from hydroreport.pairing.zones import NO_TIME, STAMP
from hydroreport.settings import Settings
from hydroreport.vocabulary import names, word_set

# A year, perhaps with its month and day, as in Bridge_2019, 2019-05 and WY2019.
_DATE = re.compile(r"(?i)(?:(?<![a-z])wy[ _-]?)?(?<!\d)(\d{4})(?:[-_.]?\d\d){0,2}(?!\d)")
_SEPARATORS = " _-./"
# Files that are named like pieces may share this much of the time of the shorter one.
_OVERLAP_OF_PIECES = 0.5


def with_file_stations(
    files: Sequence[SeriesSet],
    other_stations: set[str] | None,
    settings: Settings,
    messages: list[Message],
) -> list[SeriesSet]:
    """Give each of a side's files that names no station its own name, unless it is a piece.

    `other_stations` are those that the other side is known to have, or None if there is no other
    side or it may have some.
    """
    files = [_with_file_parameter(file) for file in files] if len(files) > 1 else list(files)
    nameless = [file for file in files if not file.has_stations]
    if len(files) < 2 or not nameless:
        return files
    known = set(map(names.station_key, other_stations or ()))
    own_names = _station_names(nameless, known)
    distinct = set(own_names.values())
    one_record = False
    if len(nameless) == len(files) and known.isdisjoint(map(names.station_key, distinct)):
        one_record = len(distinct) == 1 or _are_one_record(nameless, other_stations, settings)
    # Pieces of several stations that were measured at the same time cannot be one record.
    stations = distinct.union(*(file.stations.categories for file in files))
    if settings.files == "pieces" and not (1 < len(stations) < len(files) and overlap(files)):
        one_record = True
    if settings.files == "stations":
        own_names, one_record = {file: stem_of(file) for file in nameless}, False
    if one_record:
        if _share_a_parameter(files):
            messages.append(Message("files-are-pieces", files=[f.file_name for f in nameless]))
        return files
    messages.append(Message("files-are-stations"))
    return [
        replace(file, stations=values.repeated_label(own_names[file], len(file)))
        if file in own_names
        else file
        for file in files
    ]


def stem_of(file: SeriesSet) -> str:
    """A file's name without its suffix."""
    return file.file_name.removesuffix(PurePath(file.file_name).suffix)


def without_dates(name: str) -> str:
    """A file's name without whatever may be a date."""
    return _DATE.sub("", name).strip(_SEPARATORS)


def _with_file_parameter(file: SeriesSet) -> SeriesSet:
    """In `flow.csv`, a column that is only called `value` holds the flow."""
    if file.names_parameters or file.parameters[0].name or not names.quantity_named(stem_of(file)):
        return file
    return replace(file, parameters=[replace(file.parameters[0], name=stem_of(file))])


def _station_names(
    files: Sequence[SeriesSet], known: Collection[tuple[str, ...]] = ()
) -> dict[SeriesSet, str]:
    """Each file's name, less the words that only tell it from other files of its station.

    `known` has the keys of the other side's stations.
    """
    several_parameters = not all(_share_a_parameter(pair) for pair in combinations(files[:20], 2))
    short = {file: _without_piece_words(file, several_parameters) for file in files}
    sharing = Counter(short.values())
    # Files of much the same time are no pieces: 2019.csv and 2020.csv may then be two gauges.
    overlapping = {
        name
        for name, count in sharing.items()
        if count > 1
        and overlap([file for file in files if short[file] == name], _OVERLAP_OF_PIECES)
    }
    station_names = {}
    for file, name in short.items():
        is_part = sharing[name] > 1 or (name and len(sharing) < len(files))
        if names.station_key(name) in known and names.station_key(stem_of(file)) not in known:
            is_part = True
        station_names[file] = name if is_part and name not in overlapping else stem_of(file)
    if len(set(station_names.values())) == 1:
        return station_names
    # Of Bridge/daily/flow and Weir/daily/flow, only the first part names the station.
    paths = {file: (name or stem_of(file)).split("/") for file, name in station_names.items()}
    shared = set.intersection(*map(set, paths.values())) | {""}
    return {
        file: "/".join(part for part in path if part not in shared) or stem_of(file)
        for file, path in paths.items()
    }


def _without_piece_words(file: SeriesSet, several_parameters: bool) -> str:
    first, last = _span(file)
    years = np.array([first, last]).view(STAMP).astype("datetime64[Y]").astype(np.int64) + 1970

    def without_own_date(date: re.Match[str]) -> str:
        # A water year is named after the year in which it ends.
        return "" if first != NO_TIME and years[0] - 1 <= int(date[1]) <= years[1] + 1 else date[0]

    name = _DATE.sub(without_own_date, stem_of(file))
    name = re.sub(rf"(?i)({'|'.join(word_set('files', 'pieces'))})[ _-]?\d+", "", name)
    quantities = {names.quantity_mentioned(parameter.name) for parameter in file.parameters}
    if several_parameters:
        for word in names.words(name):
            if names.quantity_named(word) in quantities - {None}:
                name = name.replace(word, "")
    return name.strip(_SEPARATORS)


def _are_one_record(
    files: Sequence[SeriesSet], other_stations: set[str] | None, settings: Settings
) -> bool:
    """Whether files of different names are one station's. It asks if nothing shows it."""
    if overlap(files):
        return False
    if settings.files or not _share_a_parameter(files):
        return True
    if other_stations is not None:
        return len(other_stations) < 2
    choices = [
        Choice(Message("each-a-station"), "files", "stations"),
        Choice(Message("pieces-of-one-record"), "files", "pieces"),
    ]
    question = Message("stations-or-pieces", files=[file.file_name for file in files])
    raise InputError(question, choices)


def known_stations(files: Sequence[SeriesSet]) -> set[str] | None:
    """The stations that a side's files are known to be, or None if that is still open."""
    named = {name for file in files for name in file.station_labels}
    nameless = [file for file in files if not file.has_stations]
    if len(files) < 2 or not nameless:
        return named
    own_names = set(_station_names(nameless).values())
    if named or (len(own_names) > 1 and overlap(nameless)):
        return named | own_names
    return set() if len(own_names) == 1 else None


def _parameter_keys(file: SeriesSet) -> set[str | None]:
    """The quantities in a file. A lone column of an unknown name may be any other such column."""
    if file.names_parameters:
        return {names.parameter_key(parameter.name) for parameter in file.parameters}
    return {names.quantity_mentioned(file.parameters[0].name)}


def _share_a_parameter(files: Sequence[SeriesSet]) -> bool:
    keys = [key for file in files for key in _parameter_keys(file)]
    return None in keys or len(set(keys)) < len(keys)


def _span(file: SeriesSet) -> tuple[int, int]:
    """The first and the last time of a file, or NO_TIME twice if it has none."""
    clock = file.known_times
    return (int(clock.min()), int(clock.max())) if len(clock) else (NO_TIME, NO_TIME)


def overlap(files: Sequence[SeriesSet], share: float = 0) -> bool:
    """Whether two files have one parameter over more than a share of the shorter one's time."""
    spans: dict[str | None, tuple[int, int]] = {}
    for (first, last), file in sorted(((_span(f), f) for f in files), key=lambda item: item[0]):
        if first == NO_TIME:
            return True
        keys = _parameter_keys(file)
        rivals = [span for key, span in spans.items() if key in keys or None in (key, *keys)]
        for start, end in rivals:
            if end - first > share * min(end - start, last - first) or first == last == end:
                return True
        spans |= dict.fromkeys(keys, (first, last))
    return False
