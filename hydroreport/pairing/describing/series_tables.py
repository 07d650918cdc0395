"""Describing observations and runs that each come in a table of their own, long or wide."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from hydroreport.pairing import values
from hydroreport.pairing.describing.current_forms import in_observed_form
from hydroreport.pairing.describing.file_names import known_stations, with_file_stations
from hydroreport.pairing.describing.joining import joined, joined_observations
from hydroreport.pairing.describing.member_files import by_member
from hydroreport.pairing.describing.rain import with_rain
from hydroreport.pairing.describing.score_by import joined_labels, labels_to_score_by
from hydroreport.pairing.describing.series_columns import (
    SeriesTable,
    find_series_columns,
    with_predicted_depth,
)
from hydroreport.pairing.describing.series_headers import with_all_headers_read
from hydroreport.pairing.describing.stacked_models import stacked_column
from hydroreport.pairing.describing.study_files import StudyFiles
from hydroreport.pairing.describing.table_series import (
    ValueColumn,
    series_sets,
    with_depths,
    with_times,
)
from hydroreport.pairing.pairs import NO_TIME_GIVEN, Column
from hydroreport.pairing.series import SeriesSet, StudyData
from hydroreport.pairing.zones import NO_TIME
from hydroreport.readers import TableSet
from hydroreport.settings import Settings, fold


def describe_runs(source: TableSet, runs: Mapping[str, TableSet], settings: Settings) -> StudyData:
    """Describe observations and runs. Each side shows what the other side's headers name."""
    files = StudyFiles(settings)
    observed = _tables_of(source, None, files)
    run_tables = [table for run, side in runs.items() for table in _tables_of(side, run, files)]
    if not observed or not run_tables:
        files.raise_faults()
    observed, run_tables = with_all_headers_read(observed, run_tables, files)
    observed_files, labels = [], []
    for table in observed:
        with files.noting_faults(table.coordinates.table, None):
            described = with_rain(_described(table, settings), table.coordinates.table)
            labels.append(labels_to_score_by(table.coordinates, settings.by, described))
            observed_files.append(described)
    model_files: dict[str | None, list[SeriesSet]] = {}
    for table in run_tables:
        with files.noting_faults(table.coordinates.table, table.run):
            for model in _separate_runs(table, settings, prefixed=len(runs) > 1):
                model_files.setdefault(model.model, []).append(model)
    files.raise_faults()

    model_files = by_member(model_files, observed_files, settings)
    messages = files.messages()
    known = [known_stations(parts) for parts in model_files.values()]
    run_stations = next((stations for stations in known if stations is not None), None)
    observed_files = with_file_stations(observed_files, run_stations, settings, messages)
    stations = known_stations(observed_files) or set()
    models = [
        joined(with_file_stations(parts, stations, settings, messages))
        for parts in model_files.values()
    ]
    observations = joined_observations(observed_files, settings)
    return StudyData(
        observed=observations,
        models=[in_observed_form(model, observations, settings) for model in models],
        paired_by_row=False,
        labels=joined_labels(labels, list(map(len, observed_files))),
        tables=tuple(files.tables),
        messages=tuple(messages),
    )


def _tables_of(side: TableSet, run: str | None, files: StudyFiles) -> list[SeriesTable]:
    headings = {fold(column) for table in side.tables for column in table.columns}
    has_named_time = fold(files.settings.time) in headings
    tables = []
    for table, first_row in files.add(side, run):
        with files.noting_faults(table, run):
            series_table = find_series_columns(table, run, files.settings, has_named_time)
            series_table = replace(series_table, first_row=first_row)
            tables.append(series_table if run is None else with_predicted_depth(series_table))
    return tables


def _described(series_table: SeriesTable, settings: Settings) -> SeriesSet:
    coordinates, columns = series_table.coordinates, series_table.columns
    (described,) = series_sets(
        coordinates, {series_table.run: columns}, settings.non_detects, series_table.first_row
    )
    described = with_depths(described, coordinates)
    described = with_times(described, coordinates.table, str(coordinates.time), settings)
    assert described.stamps is not None
    column = values.leave_out(described.column, described.stamps.clock == NO_TIME, NO_TIME_GIVEN)
    both_named = all(column.station and column.parameter for column in columns)
    named = described.names_parameters or both_named
    return replace(described, column=column, names_parameters=named)


def _separate_runs(
    series_table: SeriesTable, settings: Settings, *, prefixed: bool
) -> list[SeriesSet]:
    """The run, or the several runs that its table lists side by side or one below another."""
    described, table = _described(series_table, settings), series_table.coordinates.table
    run = str(series_table.run)
    prefix = f"{run}: " if prefixed else ""
    if series_table.members:
        first = replace(described, run=run)
        return [
            first.with_values(prefix + name, column)
            for name, column in _member_values(series_table, first, settings).items()
        ]
    stacked = stacked_column(table, parameter=series_table.coordinates.parameter)
    if stacked is None:
        return [described]
    # Runs that follow one another in time, or cover other stations, are one record.
    keys = series_table.coordinates.columns
    first_two = table.iloc[np.concatenate([*stacked.rows.values()][:2])]
    parts = first_two, table  # the first two mostly settle it
    if not any(
        own.drop_duplicates([*keys, stacked.column]).duplicated(keys).any() for own in parts
    ):
        return [described]
    separate = []
    for name, rows in stacked.rows.items():
        if described.table_rows is not None:
            rows = np.flatnonzero(np.isin(described.table_rows, rows))
        separate.append(replace(described.take(rows), model=prefix + name, run=run))
    return separate


def _member_values(
    series_table: SeriesTable, first: SeriesSet, settings: Settings
) -> dict[str, Column]:
    """The values in each member's column. Its times and stations are those of the first member."""
    assert first.stamps is not None
    columns: dict[str | None, list[ValueColumn]] = {
        name: [series_table.columns[0]._replace(name=name)] for name in series_table.members
    }
    members = series_sets(series_table.coordinates, columns, settings.non_detects, first.first_row)
    undated = first.stamps.clock == NO_TIME
    return {str(own.model): values.leave_out(own.column, undated, NO_TIME_GIVEN) for own in members}
