"""Describing pairs that lie in several files: one for each station, for each run, or both."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing import values
from hydroreport.pairing.describing.agreement import check_agreement
from hydroreport.pairing.describing.column_names import column_name
from hydroreport.pairing.describing.file_names import with_file_stations
from hydroreport.pairing.describing.joining import joined, joined_observations
from hydroreport.pairing.describing.member_files import members_of_files, without_member
from hydroreport.pairing.describing.pair_tables import describe_table
from hydroreport.pairing.describing.score_by import joined_labels
from hydroreport.pairing.describing.study_files import StudyFiles
from hydroreport.pairing.matching.loose_names import match_names_loosely
from hydroreport.pairing.matching.stations import without_run_name
from hydroreport.pairing.pairs import NO_STATION, STATION, InputTable, Ints
from hydroreport.pairing.series import SeriesSet, StudyData
from hydroreport.readers import TableSet
from hydroreport.settings import Named, Settings, fold
from hydroreport.vocabulary import names


def describe_pairs(source: TableSet, settings: Settings) -> StudyData:
    """Describe one table of pairs, or several. Files with the same observations are runs."""
    files = StudyFiles(settings)
    tables = files.add(source, None)
    stems = [PurePath(table.reading.name).stem for table in files.tables]
    selected = [stem for stem in stems if len(stems) > 1 and _is_among(stem, settings.models)]
    own_settings = _for_columns(settings, selected)
    parts = _described(tables, None, files, own_settings)
    if not parts:
        _check_files_are_not_sides(stems)
    files.raise_faults()
    if not settings.files and _are_runs(parts) and len(set(stems)) == len(stems):
        data = _side_by_side(dict(zip(stems, parts, strict=True)), selected, files.tables)
        data = replace(data, messages=(Message("files-are-runs", runs=stems), *data.messages))
    elif members := _by_member(parts, settings, is_only_run=True):
        data = _side_by_side(members, selected, files.tables)
    elif selected:
        raise InputError(Message("file-is-no-run", name=selected[0]))
    else:
        data = _one_after_another(parts, settings)
    return replace(data, tables=tuple(files.tables), messages=(*files.messages(), *data.messages))


def describe_runs_of_pairs(runs: Mapping[str, TableSet], settings: Settings) -> StudyData:
    """Describe runs that each hold their own pairs. Their observations must agree."""
    files = StudyFiles(settings)
    selected = [run for run in runs if _is_among(run, settings.models)]
    own_settings = _for_columns(settings, selected)
    parts = {
        run: _described(files.add(tables, run), run, files, own_settings)
        for run, tables in runs.items()
    }
    files.raise_faults()
    joined_runs: dict[str, StudyData] = {}
    for run, run_parts in parts.items():
        members = _by_member(run_parts, settings, is_only_run=len(runs) == 1)
        joined_runs |= {f"{run}: {member}": data for member, data in members.items()}
        if not members:
            joined_runs[run] = _one_after_another(run_parts, settings)
    if selected:
        selected = [
            name
            for name in joined_runs
            if _is_among(name, settings.models) or name.partition(": ")[0] in settings.models
        ]
    data = _side_by_side(_with_shared_stations(joined_runs), selected, files.tables)
    return replace(data, tables=tuple(files.tables), messages=(*files.messages(), *data.messages))


def _by_member(
    parts: Sequence[StudyData], settings: Settings, *, is_only_run: bool
) -> dict[str, StudyData]:
    """The pairs of each member, if the files are named after the members of an ensemble."""
    if any(len(part.models) > 1 for part in parts):
        return {}
    members = members_of_files([part.observed for part in parts], settings, is_only_run=is_only_run)
    own_parts: dict[str, list[StudyData]] = {}
    for member, part in zip(members, parts, strict=False):
        observed = without_member(part.observed)
        own_parts.setdefault(member, []).append(replace(part, observed=observed))
    return _with_shared_stations(
        {member: _one_after_another(own, settings) for member, own in own_parts.items()}
    )


def _with_shared_stations(runs: Mapping[str, StudyData]) -> dict[str, StudyData]:
    """Give a station one name in all runs, whatever their files call it."""
    stations = {run: data.observed.station_labels for run, data in runs.items()}
    if all(without_run_name(name, run) != name for run in runs for name in stations[run]):
        stations = {run: [without_run_name(name, run) for name in stations[run]] for run in runs}
    known: list[str] = []
    for run, run_stations in stations.items():
        earlier = match_names_loosely(run_stations, known, Named(), names.station_key)
        stations[run] = [earlier.get(name, name) for name in run_stations]
        known += [name for name in run_stations if name not in earlier]
    renamed = {}
    for run, data in runs.items():
        labels = data.observed.stations
        stem = without_run_name(PurePath(data.observed.file_name).stem, run)
        if stations[run] != data.observed.station_labels:
            labels = labels.rename_categories(stations[run])
        # A lone file that is named after another run's station is that station.
        namesakes = [name for name in known if names.station_key(name) == names.station_key(stem)]
        if namesakes and not stations[run]:
            labels = values.repeated_label(namesakes[0], len(labels))
        renamed[run] = replace(data, observed=replace(data.observed, stations=labels))
    return renamed


def _check_files_are_not_sides(stems: Sequence[str]) -> None:
    """Say what to do with a folder of files such as Bridge_obs and Bridge_sim."""
    by_side = {str(column_name(stem).side): stem for stem in reversed(stems)}
    if "observed" in by_side and "predicted" in by_side:
        examples = {side: by_side[side] for side in ("observed", "predicted")}
        raise InputError(Message("both-sides-in-files", **examples))


def _is_among(name: str, names: Sequence[str]) -> bool:
    return any(
        fold(other) == fold(name) or fold(other).startswith(f"{fold(name)}: ") for other in names
    )


def _for_columns(settings: Settings, runs: Sequence[str]) -> Settings:
    """The settings for each file. Of the user's models, those that are no runs name columns."""
    if not runs:
        return settings
    columns = [name for name in settings.models if not any(_is_among(r, [name]) for r in runs)]
    return settings.replace(models=columns)


def _described(
    tables: Sequence[tuple[pd.DataFrame, int]],
    run: str | None,
    files: StudyFiles,
    settings: Settings,
) -> list[StudyData]:
    parts = []
    for table, first_row in tables:
        with files.noting_faults(table, run):
            parts.append(describe_table(table, settings, first_row))
    return parts


def _are_runs(parts: Sequence[StudyData]) -> bool:
    """Whether several files hold the same observations, and not only the same few numbers."""
    first, *others = (part.observed for part in parts)
    if not others or len(np.unique(first.column.values)) < 3:
        return False
    return all(
        np.array_equal(first.column.values, other.column.values, equal_nan=True)
        and list(first.stations.categories) == list(other.stations.categories)
        for other in others
    )


def _one_after_another(parts: Sequence[StudyData], settings: Settings) -> StudyData:
    """Join the pairs of files that are stations, or pieces of one record."""
    if len(parts) == 1:
        return parts[0]
    messages = [message for part in parts for message in part.messages]
    observed = with_file_stations([part.observed for part in parts], None, settings, messages)
    by_row = all(part.paired_by_row for part in parts)
    time_refusal = next((part.time_refusal for part in parts if part.time_refusal), None)
    if time_refusal:
        observed = [replace(in_file, stamps=None) for in_file in observed]
    # Where each file has one model, it is the same one, whatever its column is called.
    lone = parts[0].models[0].model if all(len(part.models) == 1 for part in parts) else None
    predicted = [{str(lone or model.model): model for model in part.models} for part in parts]
    models = []
    for name in dict.fromkeys(name for in_file in predicted for name in in_file):
        sides = [
            _at_the_observations(in_file.get(name), rows, name, with_times=not by_row)
            for in_file, rows in zip(predicted, observed, strict=True)
        ]
        models.append(joined(sides))
    whole = joined_observations(observed, settings)
    starts = np.cumsum([0, *map(len, observed)])
    repeated = [
        (part.repeated_rows[0], part.repeated_rows[1] + start)
        for part, start in zip(parts, starts, strict=False)
        if part.repeated_rows
    ]
    headings = {part.station_heading for part in parts}
    return StudyData(
        observed=whole,
        models=models,
        paired_by_row=by_row,
        labels=joined_labels([part.labels for part in parts], list(map(len, observed))),
        station_heading=headings.pop() if len(headings) == 1 else STATION,
        messages=tuple(messages),
        time_refusal=time_refusal,
        roster=(lone,) if lone else tuple(dict.fromkeys(m for p in parts for m in p.roster)),
        repeated_rows=_stacked(repeated),
    )


def _at_the_observations(
    model: SeriesSet | None, observed: SeriesSet, name: str, *, with_times: bool
) -> SeriesSet:
    """A file's predictions with the station of its observations. They are blank if it has none."""
    if model is None:
        model = replace(observed, column=values.without_values(len(observed), NO_STATION))
    stamps = (model.stamps or observed.stamps) if with_times else None
    return replace(model, model=name, stations=observed.stations, stamps=stamps, end_stamps=None)


def _stacked(repeated: Sequence[tuple[Ints, Ints]]) -> tuple[Ints, Ints] | None:
    if not repeated:
        return None
    rows, observations = zip(*repeated, strict=True)
    return np.concatenate(rows), np.concatenate(observations)


def _side_by_side(
    all_runs: Mapping[str, StudyData], selected: Sequence[str], tables: Sequence[InputTable]
) -> StudyData:
    """Set runs beside one another, observation by observation."""
    runs = {run: all_runs[run] for run in selected or all_runs}
    for run, data in runs.items():
        if not data.paired_by_row:
            raise InputError(Message("runs-need-observations", run=run))
    time_refusal = next((data.time_refusal for data in runs.values() if data.time_refusal), None)
    sides = [data.observed for data in runs.values()]
    observations = joined([replace(side, stamps=None) for side in sides] if time_refusal else sides)
    run_codes = np.repeat(np.arange(len(runs)), list(map(len, sides)))
    observation = _numbered_observations(observations, run_codes)
    # An observation is taken from the first run that has a value for it.
    order = np.argsort(np.isnan(observations.column.values), kind="stable")
    first = order[np.unique(observation[order], return_index=True)[1]]
    differences = check_agreement(observations, first[observation], run_codes, list(runs), tables)
    models, repeated = [], [(observations.study_rows, observation)]
    for code, (run, data) in enumerate(runs.items()):
        in_run = np.full(len(first), -1)
        in_run[observation[run_codes == code]] = np.arange(len(data.observed))
        if data.repeated_rows:
            rows, positions = data.repeated_rows
            repeated.append((rows, observation[run_codes == code][positions]))
        for model in data.models:
            name = run if len(data.models) == 1 else f"{run}: {model.model}"
            models.append(model.at_observations(in_run, name, Message("no-row-in-run")))
    labels = joined_labels([data.labels for data in runs.values()], list(map(len, sides)))
    return StudyData(
        observed=observations.take(first),
        models=models,
        paired_by_row=True,
        labels={name: label[first] for name, label in labels.items()},
        station_heading=next(iter(runs.values())).station_heading,
        messages=(*differences, *(note for data in runs.values() for note in data.messages)),
        time_refusal=time_refusal,
        roster=tuple(all_runs),
        repeated_rows=_stacked(repeated),
    )


def _numbered_observations(observations: SeriesSet, run_codes: Ints) -> Ints:
    """Number the observations alike in all runs: by series, time and depth, and then by turn."""
    keys = pd.DataFrame({"series": observations.series_codes})
    keys["time"] = 0 if observations.stamps is None else observations.stamps.clock
    keys["depth"] = 0 if observations.depth is None else observations.depth
    place = keys.groupby(list(keys), dropna=False, sort=False).ngroup().to_numpy()
    has_replicates = np.bincount(place * (run_codes.max() + 1) + run_codes).max() > 1
    if not has_replicates:
        return place
    # Replicates may be listed in any order. With no times, the order is all there is.
    order = np.arange(len(place))
    if observations.stamps is not None:
        order = np.argsort(observations.column.values, kind="stable")
    turn = np.empty(len(place), np.int64)
    turn[order] = pd.Series(order).groupby([run_codes[order], place[order]]).cumcount()
    return pd.factorize(place * (turn.max() + 1) + turn)[0]
