"""The members of an ensemble that each have their own files, as `member_01.csv` has."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing import values
from hydroreport.pairing.describing.bounds import without_spread_words
from hydroreport.pairing.describing.file_names import overlap, stem_of, with_file_stations
from hydroreport.pairing.series import SeriesSet
from hydroreport.settings import Settings
from hydroreport.vocabulary import names, word_set


@cache
def member_label() -> re.Pattern[str]:
    """A word for a member and its number, such as `ens12`. A gauge's id has no such word."""
    words = "|".join(word_set("sides", "member_columns"))
    return re.compile(rf"(?<![a-z])({words})[ _-]?([0-9]+(?:\.[0-9]+)?)", re.IGNORECASE)


def possible_station_numbers(name: str) -> list[str]:
    """The numbers in a name that may be a station's: that of `sim_12`, but not of `member_12`."""
    unclear = word_set("sides", "members_or_stations")
    return [number for word, number in member_label().findall(name) if word.casefold() in unclear]


def members_of_files(
    files: Sequence[SeriesSet], settings: Settings, *, is_only_run: bool
) -> list[str]:
    """The member that each of a run's files is named after, or nothing if they are no members."""
    if not settings.ensemble or any(file.run for file in files):
        return []
    labels = [list(member_label().finditer(stem_of(file))) for file in files]
    members = [" ".join(label[0] for label in own) for own in labels]
    words = {label[1].casefold() for own in labels for label in own}
    # Beside other runs, which make an ensemble already, `sim_1.csv` may be the first gauge's.
    if not is_only_run and words <= word_set("sides", "members_or_stations"):
        return []
    if len(set(members) - {""}) < 2 or not overlap(files):
        return []
    if settings.files == "stations" and len(set(members)) == len(files):
        return []
    stations = [name for file in files for name in file.station_labels]
    if all(file.has_stations for file in files) and len(set(stations)) == len(stations):
        return []
    strays = [
        file.file_name
        for file, member in zip(files, members, strict=True)
        if not member and not _names_a_summary(stem_of(file))
    ]
    if strays:
        raise InputError(Message("files-among-members", files=strays, count=len(strays)))
    return [member or stem_of(file) for file, member in zip(files, members, strict=True)]


def _names_a_summary(stem: str) -> bool:
    """Whether a name is like `ens_mean`. Such a model is told from the members later."""
    rest = without_spread_words(stem)
    known = {*names.side_words(), *word_set("sides", "member_columns")}
    return rest != stem and known.issuperset(names.plain_words(rest))


def without_member(file: SeriesSet) -> SeriesSet:
    """The file under what is left of its name, which may give its station or its parameter."""
    rest = member_label().sub("", stem_of(file)).strip(" _-./")
    return replace(file, file_name=rest + PurePath(file.file_name).suffix) if rest else file


def by_member(
    runs: dict[str | None, list[SeriesSet]], observed: Sequence[SeriesSet], settings: Settings
) -> dict[str | None, list[SeriesSet]]:
    """The files of each model, where a run's files may be those of several members."""
    if not settings.ensemble:
        return runs
    stations = {name for file in observed for name in file.station_labels or [stem_of(file)]}
    stations.update(settings.station_map.values())
    models: dict[str | None, list[SeriesSet]] = {}
    for run, files in runs.items():
        members = []
        if len(files) > 1 and not _are_named_after(files, stations):
            members = members_of_files(files, settings, is_only_run=len(runs) == 1)
        if not members:
            models[run] = files
            continue
        prefix = f"{run}: " if len(runs) > 1 else ""
        for member, file in zip(members, _with_stations(files, members, settings), strict=True):
            name = prefix + member
            models.setdefault(name, []).append(replace(file, model=name, run=str(run)))
    return models


def _are_named_after(files: Sequence[SeriesSet], stations: Collection[str]) -> bool:
    """Whether files are named after observed stations, as `Bull Run 1` and `sim_6458010` may be."""
    keys = set(map(names.station_key, stations))
    for file in files:
        stem = stem_of(file)
        possible = [stem] if member_label().search(stem) else []
        if member_label().fullmatch(stem) and not file.has_stations:
            possible += possible_station_numbers(stem)
        if not keys.isdisjoint(map(names.station_key, possible)):
            return True
    return False


def _with_stations(
    files: Sequence[SeriesSet], members: Sequence[str], settings: Settings
) -> list[SeriesSet]:
    """Name the stations for all members at once, so that one which lacks a file is not misread."""
    files = list(map(without_member, files))
    distinct = {file.file_name: file for file in files if not file.has_stations}
    if len(set(members)) == len(files) or not overlap(list(distinct.values())):
        return files
    named = with_file_stations(list(distinct.values()), None, settings, [])
    stations = {file.file_name: file.station_labels for file in named}
    return [
        replace(file, stations=values.repeated_label(own[0], len(file)))
        if (own := stations.get(file.file_name))
        else file
        for file in files
    ]
