"""Whether the headers of a wide table are stations or parameters, given the other side's names."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from hydroreport import units
from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing.describing.column_names import column_name
from hydroreport.pairing.describing.series_columns import SeriesTable, with_depth_as_values
from hydroreport.pairing.describing.study_files import StudyFiles, file_name
from hydroreport.pairing.describing.table_columns import column_choices, unit_of
from hydroreport.readers import role
from hydroreport.settings import fold
from hydroreport.vocabulary import names
from hydroreport.vocabulary.vectors import find_vectors


def with_all_headers_read(
    observed: Sequence[SeriesTable], runs: Sequence[SeriesTable], files: StudyFiles
) -> tuple[list[SeriesTable], list[SeriesTable]]:
    """Take the headers of each side as stations or parameters, given the other side's names."""
    settings = files.settings

    def read(
        tables: Sequence[SeriesTable],
        stations: set[str],
        parameters: set[str],
        mapped: Collection[str],
    ) -> list[SeriesTable]:
        done = []
        for table in tables:
            with files.noting_faults(table.coordinates.table, table.run):
                done.append(_with_headers_read(table, stations, parameters, mapped))
        return done

    predict_depth = any(role(column.name) == "depth" for run in runs for column in run.columns)
    if predict_depth and not settings.observed:
        observed = list(map(with_depth_as_values, observed))
    alone = []
    for run in runs:
        with suppress(InputError):  # it is noted below, if it remains
            alone.append(_with_headers_read(run, (), (), ()))
    stations = {name for run in alone for name in run.station_names}
    parameters = {name for run in alone for name in run.parameter_names}
    if stations or not parameters:
        stations.update(settings.station_map)
    observed = read(observed, stations, parameters, settings.parameter_map)
    stations = {name for table in observed for name in table.station_names}
    stations.update(settings.station_map.values())
    if len(observed) > 1:
        stems = (PurePath(file_name(table.coordinates.table)).stem for table in observed)
        stations.update(stem for stem in stems if not names.quantity_named(stem))
    parameters = {name for table in observed for name in table.parameter_names}
    return observed, read(runs, stations, parameters, list(settings.parameter_map.values()))


def _with_headers_read(
    series_table: SeriesTable,
    stations: Collection[str],
    parameters: Collection[str],
    mapped: Collection[str],
) -> SeriesTable:
    """Take each header as a station, a parameter or both, given the other side's names."""
    coordinates, columns = series_table.coordinates, series_table.columns
    headers = [column_name(column.heading or str(column.name)) for column in columns]

    def named(labels: Sequence[tuple[str, str]]) -> SeriesTable:
        relabelled = [
            column._replace(station=station, parameter=parameter)
            for column, (station, parameter) in zip(columns, labels, strict=True)
        ]
        return replace(series_table, columns=relabelled)

    halves = [header.name.partition(":")[::2] for header in headers]
    if not coordinates.station and all(column_name(h).stem for pair in halves for h in pair):
        return named([(station.strip(), parameter.strip()) for station, parameter in halves])
    verbatim = {fold(name) for name in (*mapped, *stations)}
    stems = []
    for header in headers:
        if fold(header.name) in verbatim:
            stems.append(header.name)
        else:
            stems.append("" if role(header.name) == "value" else header.stem)
    if _are_stations(series_table, stems, stations, {*parameters, *mapped}):
        return named([(stem, "") for stem in stems])
    if coordinates.parameter and len(stems) == 1:
        return series_table
    distinct = {
        (fold(stem), units.dimension(unit_of(coordinates.table, str(column.name))))
        for stem, column in zip(stems, columns, strict=True)
    }
    if coordinates.parameter or len(distinct) < len(stems):
        possible = [str(column.name) for column in columns]
        if series_table.run:
            raise InputError(Message("which-values-in-run", columns=possible))
        choices = column_choices("observed", possible)
        raise InputError(Message("which-values-observed"), choices)
    return named([("", stem) for stem in stems])


def _are_stations(
    series_table: SeriesTable,
    stems: Sequence[str],
    stations: Collection[str],
    parameters: Collection[str],
) -> bool:
    """Whether the headers of a wide table name stations, and not parameters."""
    coordinates = series_table.coordinates
    if coordinates.station or "" in stems or len(set(stems)) < len(stems):
        return False
    station_keys = set(map(names.station_key, stations))
    known = [names.station_key(stem) in station_keys for stem in stems]
    if len(stems) == 1 or all(known):
        return all(known)
    if coordinates.parameter:
        return True
    stated = {unit_of(coordinates.table, str(column.name)) for column in series_table.columns}
    first, *others = stated - {""} or {""}
    if find_vectors(stems):
        return False
    if any(map(_names_a_quantity, stems)):
        return False
    if not all(units.convertible(unit, first) for unit in others):
        return False
    quantities = set(map(names.quantity_mentioned, stems))
    several_quantities = None not in quantities and len(quantities) > 1
    parameter_keys = set(map(names.parameter_key, parameters))
    named_as_parameter = any(names.parameter_key(stem) in parameter_keys for stem in stems)
    return any(known) or not (several_quantities or named_as_parameter)


def _names_a_quantity(stem: str) -> bool:
    """Whether a header is a quantity's name, as `Head` is, and as `Spurn Head` is not."""
    is_level = len(names.words(stem)) == 1 and names.says(stem, "levels")
    return is_level or names.quantity_named(stem) is not None
