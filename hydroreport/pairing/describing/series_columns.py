"""Which columns hold the values, in a table that has only the observations or only a run."""

from dataclasses import replace

import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing.describing.bounds import bounds_among
from hydroreport.pairing.describing.column_names import Side, column_name, is_listed
from hydroreport.pairing.describing.coordinates import Coordinates, find_coordinates
from hydroreport.pairing.describing.stacked_models import stacked_column
from hydroreport.pairing.describing.table_columns import (
    column_named,
    could_be_labels,
    numeric_columns,
    with_text_names,
)
from hydroreport.pairing.describing.table_series import ValueColumn
from hydroreport.pairing.describing.time_columns import (
    one_time_column,
    stand_ins_for_times,
    time_columns,
)
from hydroreport.readers import is_year, numbers, reading_of, role
from hydroreport.records import frozen_record
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary import names


@frozen_record
class SeriesTable:
    """The table of the observations or of a run, with the role of each column."""

    run: str | None
    coordinates: Coordinates
    columns: list[ValueColumn]
    first_row: int = 0
    members: tuple[str, ...] = ()  # the columns that each take the place of the one in `columns`

    @property
    def station_names(self) -> set[str]:
        in_rows = map(str, self.coordinates.stations.categories)
        return {*in_rows, *(column.station for column in self.columns)} - {""}

    @property
    def parameter_names(self) -> set[str]:
        in_rows = map(str, self.coordinates.parameters.categories)
        return {*in_rows, *(column.parameter for column in self.columns)} - {""}


def find_series_columns(
    table: pd.DataFrame, run: str | None, settings: Settings, time_is_elsewhere: bool
) -> SeriesTable:
    table = with_text_names(table)
    time = _time_column(table, run, settings, time_is_elsewhere)
    named = [column_named(table, settings.observed)] if settings.observed and not run else []
    headings = reading_of(table).members if run else {}
    members = tuple(column for column in headings if column in table.columns)
    coordinates = find_coordinates(table, time, {*named, *members}, settings.depth)
    yearly = is_year(time) or reading_of(table).time_steps.get(time) == "yearly"
    if yearly and table.duplicated(coordinates.columns).any():
        raise InputError(Message("several-rows-a-year", file=reading_of(table).name))
    if members:
        first = ValueColumn(members[0], unit_column=coordinates.unit, heading=headings[members[0]])
        return SeriesTable(run, coordinates, [first], members=members)
    stacked = stacked_column(table, parameter=coordinates.parameter) if run else None
    grouping = {fold(name) for name in (*(settings.by or ()), stacked and stacked.column)}
    numeric = [
        column
        for column in numeric_columns(table)
        if column not in coordinates.columns
        and fold(column) not in grouping
        and not (is_listed(column, "layers") or is_listed(column, "runs"))
    ]
    if settings.against and not run and len(numeric) > 1:
        numeric = [column for column in numeric if column != column_named(table, settings.against)]
    chosen = named or _value_columns(table, numeric, "predicted" if run else "observed")
    # With nothing else to hold the values, a depth is the water's, and a gauge is its reading.
    if not chosen and coordinates.depth:
        chosen, coordinates = [coordinates.depth], replace(coordinates, depth=None)
    if not chosen and coordinates.station in numeric_columns(table):
        chosen, coordinates = [str(coordinates.station)], replace(coordinates, station=None)
    if not chosen:
        file, columns = reading_of(table).name, list(table.columns)
        raise InputError(Message("no-value-column", file=file, columns=columns))
    columns = [ValueColumn(name, unit_column=coordinates.unit) for name in chosen]
    return SeriesTable(run, coordinates, columns)


def _time_column(
    table: pd.DataFrame, run: str | None, settings: Settings, time_is_elsewhere: bool
) -> str:
    if settings.time and run is None:
        try:
            return column_named(table, settings.time)
        except InputError:
            # Among several files, the name may be meant for those whose heading is unknown.
            if not (time_is_elsewhere and time_columns(table)):
                raise
    possible = [
        column for column in table.columns if settings.time and fold(column) == fold(settings.time)
    ]
    possible = possible or time_columns(table) or stand_ins_for_times(table)
    return one_time_column(table, possible, choosable=run is None)


def _value_columns(table: pd.DataFrame, numeric: list[str], side: Side) -> list[str]:
    """The columns that hold this side's values. A file that has both sides gives only its own."""
    if stated := [column for column in numeric if reading_of(table).sides.get(column) == side]:
        return stated
    if plain := [column for column in numeric if role(column) == "value"]:
        # In a run, `value` beside `sim` is the observed one, unless `sim` only numbers the runs.
        predicted = [
            column
            for column in numeric
            if column_name(column).side == side == "predicted"
            and not column_name(column).stem
            and not could_be_labels(pd.Series(numbers(table, column).values))
        ]
        return predicted or plain
    usable = [column for column in numeric if not column_name(column).is_annotation]
    # A table saved with its index has a first column without a name.
    usable = [column for column in usable if column != "column 1"] or usable
    if side == "predicted":
        usable = _without_bounds(usable)
    of_side = [column for column in usable if column_name(column).side == side]
    other = [column for column in usable if column_name(column).side not in (None, side)]
    own_keys = {names.parameter_key(column_name(column).stem) for column in of_side}
    if of_side and (other or "" in own_keys):
        return of_side
    # `Q` beside `Qsim` is the observed flow, and `Sub36` beside `Sub36 (observed)` the predicted.
    kept = [
        column
        for column in usable
        if column in of_side
        or (column not in other and names.parameter_key(column_name(column).name) not in own_keys)
    ]
    return kept or usable


def _without_bounds(columns: list[str]) -> list[str]:
    """Drop the bounds of a plain `sim`. With no such column, `sim_P5` may be a piezometer's."""
    predicted = [column for column in columns if column_name(column).side == "predicted"]
    if all(column_name(column).stem for column in predicted):
        return columns
    bounds = bounds_among(predicted, "")
    return [column for column in columns if column not in bounds]


def with_predicted_depth(run: SeriesTable) -> SeriesTable:
    """A run's depth is the water's, and no place, if it changes from one time to the next."""
    if not _is_wide_with_depth(run):
        return run
    table, coordinates = run.coordinates.table, run.coordinates
    moves = table[coordinates.depth].nunique() > max(len(run.station_names), 1)
    keys = [column for column in (coordinates.time, coordinates.station) if column]
    return with_depth_as_values(run) if moves and not table.duplicated(keys).any() else run


def with_depth_as_values(series_table: SeriesTable) -> SeriesTable:
    if not _is_wide_with_depth(series_table):
        return series_table
    columns = [ValueColumn(series_table.coordinates.depth), *series_table.columns]
    coordinates = replace(series_table.coordinates, depth=None)
    return replace(series_table, coordinates=coordinates, columns=columns)


def _is_wide_with_depth(series_table: SeriesTable) -> bool:
    coordinates = series_table.coordinates
    long = coordinates.parameter or any(role(c.name) == "value" for c in series_table.columns)
    return not (long or series_table.members) and role(coordinates.depth) == "depth"
