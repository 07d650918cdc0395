"""Taking series out of a table whose columns have their roles: values, times and depths."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport.errors import unknown
from hydroreport.messages import Message
from hydroreport.pairing import values
from hydroreport.pairing.describing.coordinates import Coordinates
from hydroreport.pairing.describing.parameter_sorter import ParameterSorter
from hydroreport.pairing.describing.table_columns import unit_of
from hydroreport.pairing.pairs import NO_PARAMETER, Ints
from hydroreport.pairing.series import Parameter, SeriesSet
from hydroreport.pairing.zones import Stamps, zone_for
from hydroreport.readers import Numbers, is_year, reading_of, times
from hydroreport.readers.numeric import numbers_by_column
from hydroreport.readers.reading import END_TIME
from hydroreport.settings import STATISTICS, Settings, fold
from hydroreport.vocabulary import names


class ValueColumn(NamedTuple):
    """A column of values, and what its name says of them."""

    name: str | None  # None where a model lacks a column that the observations have
    station: str = ""
    parameter: str = ""
    unit_column: str | None = None
    heading: str = ""  # says what it holds, if its name is that of a member


def series_sets(
    coordinates: Coordinates,
    columns: Mapping[str | None, Sequence[ValueColumn]],
    non_detects: str,
    first_row: int,
) -> list[SeriesSet]:
    """Describe each model's columns of a table. Under None are those of the observations."""
    table = coordinates.table
    labels = [table[name] for name in (coordinates.station, coordinates.parameter) if name]
    used = [column.name for own in columns.values() for column in own if column.name is not None]
    numbers = numbers_by_column(table, used, labels)
    return [
        _series_set(model, coordinates, own, numbers, non_detects, first_row)
        for model, own in columns.items()
    ]


def _series_set(
    model: str | None,
    coordinates: Coordinates,
    columns: Sequence[ValueColumn],
    numbers: Mapping[Hashable, Numbers],
    non_detects: str,
    first_row: int,
) -> SeriesSet:
    """Describe the values in some columns of a table, one column after another."""
    table, size = coordinates.table, len(coordinates.table)
    cells, stations, sorter = [], [], ParameterSorter()
    for column in columns:
        if column.name is None:
            cells.append(values.without_values(size, NO_PARAMETER))
        else:
            cells.append(values.with_non_detects(numbers[column.name], non_detects))
        named = values.repeated_label(column.station, size) if column.station else None
        stations.append(coordinates.stations if named is None else named)
        sorter.add(*_stated_parameters(coordinates, column, len(columns) > 1))
    stacked, parameters, codes, messages = sorter.sort(values.stack(cells))
    return SeriesSet(
        model=model,
        file_name=reading_of(table).name,
        column=stacked,
        table_rows=np.tile(np.arange(size), len(columns)) if len(columns) > 1 else None,
        stations=values.stack_labels(stations),
        parameters=parameters,
        parameter_codes=codes,
        names_parameters=coordinates.parameter is not None or len(parameters) > 1,
        messages=messages,
        first_row=first_row,
    )


_SUMMARIES = {"maximum": "max", "minimum": "min", "average": "mean", "total": "sum"}


def _statistic(text: str) -> str:
    """The statistic that a cell of the column `statistic` names."""
    if not text:
        return ""
    plain = " ".join(_SUMMARIES.get(word, word) for word in names.plain_words(text))
    plain = "instant" if plain == "instantaneous" else plain
    if plain and not {plain, f"daily {plain}"} & set(STATISTICS):
        raise unknown(Message("a-statistic"), text, STATISTICS)
    return plain


def with_times(
    described: SeriesSet, table: pd.DataFrame, column: str, settings: Settings
) -> SeriesSet:
    """Give each value the time in its row."""
    zone = zone_for(described.model, settings)

    def stamps_in(name: str) -> Stamps:
        stamps = Stamps.of(times(table, name), zone)
        return stamps if described.table_rows is None else stamps.take(described.table_rows)

    step = reading_of(table).time_steps.get(column, "")
    if is_year(column) or fold(column) == "month":
        step = "yearly" if is_year(column) else "monthly"
    ends = stamps_in(END_TIME) if END_TIME in table.columns and column != END_TIME else None
    return replace(
        described,
        stamps=stamps_in(column),
        end_stamps=ends,
        stated_step=step,
    )


def with_depths(described: SeriesSet, coordinates: Coordinates) -> SeriesSet:
    """Give each value the depth in its row and, in a run, the thickness of its layer."""
    depth, unit = coordinates.depths()
    if depth is None:
        return described
    rows = described.rows_of_table
    thickness = None if described.model is None else coordinates.thicknesses(unit)
    if thickness is not None:
        described = replace(described, thickness=thickness[rows])
    return replace(described, depth=depth[rows], depth_unit=unit)


def _stated_parameters(
    coordinates: Coordinates, column: ValueColumn, among_others: bool
) -> tuple[list[Parameter], Ints]:
    """A column's parameters, and each row's. A row's name and unit come before the header's."""
    stated_by = coordinates.parameter, column.unit_column, coordinates.statistic
    codes, combinations = coordinates.combinations(stated_by)
    header_unit = unit_of(coordinates.table, column.name) if column.name else ""
    stated = []
    for name, unit, statistic in combinations:
        name = f"{column.parameter} {name}".strip() if among_others else name
        facts = name or column.parameter, unit or header_unit, _statistic(statistic)
        stated.append(Parameter(*facts, column=column.heading or column.name or ""))
    return stated, codes
