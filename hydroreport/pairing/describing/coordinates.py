"""The columns of a table that say where, when and of what its values are."""

from collections.abc import Collection, Sequence
from dataclasses import field
from functools import cached_property

import numpy as np
import pandas as pd

from hydroreport import units
from hydroreport.errors import Choice, InputError, unknown
from hydroreport.messages import Message
from hydroreport.pairing.describing.column_names import column_name, is_listed
from hydroreport.pairing.describing.station_columns import named_station, proven_station
from hydroreport.pairing.describing.table_columns import labels_in, unit_of
from hydroreport.pairing.pairs import Floats, Ints
from hydroreport.readers import (
    numbers,
    reading_of,
    role,
    split_unit,
)
from hydroreport.readers.labels import sample_of
from hydroreport.records import frozen_record
from hydroreport.settings import fold
from hydroreport.vocabulary import names

# The unit of depths that are numbers of layers.
LAYER = "layer"
# The number of each row's combination of labels, and the combinations.
Combinations = tuple[Ints, list[tuple[str, ...]]]


@frozen_record
class Coordinates:
    """A table, with the name of the column that plays each role, if any does."""

    table: pd.DataFrame
    time: str | None = None
    station: str | None = None
    parameter: str | None = None
    unit: str | None = None
    statistic: str | None = None
    depth: str | None = None
    depth_points_up: bool = False  # it is stated that the column holds elevations
    _labels: dict[str | None, pd.Categorical] = field(default_factory=dict, init=False, repr=False)
    _combinations: dict[tuple[str | None, ...], Combinations] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def columns(self) -> list[str]:
        """The columns that play a role."""
        roles = self.time, self.station, self.parameter, self.unit, self.statistic, self.depth
        return [column for column in roles if column is not None]

    def labels(self, column: str | None) -> pd.Categorical:
        """A column's labels. They are numbered once, however many models share them."""
        if column not in self._labels:
            self._labels[column] = labels_in(self.table, column)
        return self._labels[column]

    def combinations(self, columns: tuple[str | None, ...]) -> Combinations:
        """Number the distinct combinations of some columns' labels. A missing label is empty."""
        if columns not in self._combinations:
            self._combinations[columns] = _combined(list(map(self.labels, columns)))
        return self._combinations[columns]

    @property
    def stations(self) -> pd.Categorical:
        return self.labels(self.station)

    @property
    def parameters(self) -> pd.Categorical:
        return self.labels(self.parameter)

    @cached_property
    def unit_columns(self) -> dict[str, set[str]]:
        """The columns with the units of others, such as `sim_unit`, and their other words."""
        columns = {}
        for column, dtype in self.table.dtypes.items():
            words = set(names.plain_words(column))
            others = {word for word in words if role(word) != "unit"}
            if others and others != words and dtype.kind == "O":
                columns[column] = others
        return columns

    def depths(self) -> tuple[Floats | None, str]:
        """The depths, positive downwards even if the column counts them upwards, and their unit."""
        if self.depth is None:
            return None, ""
        depth, unit = numbers(self.table, self.depth).values, unit_of(self.table, self.depth)
        if is_listed(self.depth, "layers"):
            return depth, LAYER
        for column, words in self.unit_columns.items():
            if "depth" in words:
                stated = labels_in(self.table, column)
                if len(stated.categories):
                    unit = str(stated.value_counts().idxmax())
                    scales = [
                        units.conversion(str(row_unit), unit)[0] for row_unit in stated.categories
                    ]
                    depth = depth * np.array([*scales, 1.0])[stated.codes]
        if self.depth_points_up:
            return -depth, units.printed(unit)
        return depth if (depth > 0).any() else np.abs(depth), units.printed(unit)

    def thicknesses(self, depth_unit: str) -> Floats | None:
        """The thickness of each row's layer, in the unit of the depths, if a long table has it."""
        columns = self.table.columns
        column = next((c for c in columns if fold(split_unit(c)[0]) == "thickness"), None)
        is_long = "value" in map(role, columns) or reading_of(self.table).members
        if column is None or self.depth is None or not is_long:
            return None
        thickness, unit = numbers(self.table, column).values, unit_of(self.table, column)
        if unit and depth_unit not in ("", LAYER):
            return thickness * units.conversion(unit, depth_unit)[0]
        return thickness


def _combined(labels: Sequence[pd.Categorical]) -> Combinations:
    if not any(len(label.categories) for label in labels):
        return np.broadcast_to(np.int64(0), len(labels[0])), [("",) * len(labels)]
    texts = [["", *map(str, label.categories)] for label in labels]
    shape = [len(column_texts) for column_texts in texts]
    places = [label.codes.astype(np.int64) + 1 for label in labels]
    codes, distinct = pd.factorize(np.ravel_multi_index(places, shape))
    combinations = [
        tuple(column_texts[i] for column_texts, i in zip(texts, place, strict=True))
        for place in zip(*np.unravel_index(distinct, shape), strict=True)
    ]
    return codes, combinations


def find_coordinates(
    table: pd.DataFrame,
    time: str | None,
    taken: Collection[str],
    given_depth: str | None,
    *,
    has_pairs: bool = False,
) -> Coordinates:
    """Give the roles to the columns that are not `taken`, by their names or by their cells."""
    free = [column for column in table.columns if column not in taken and column != time]

    def column_with_role(wanted: str) -> str | None:
        possible = [column for column in free if role(column) == wanted]
        return min(possible, key=lambda column: fold(column) != wanted, default=None)

    layer = next((column for column in free if is_listed(column, "layers")), None)
    parameter = column_with_role("parameter") or _proven_parameter(table, free)
    named, direction = _given_depth(free, given_depth)
    depth = named or column_with_role("depth") or layer
    z = next((column for column in free if is_listed(split_unit(column)[0], "elevations")), None)
    free = [column for column in free if column not in (parameter, named, z)]
    keys = [column for column in (time, parameter, depth or z) if column]
    station = named_station(table, free, time) or proven_station(table, free, time, keys)
    series_keys = [column for column in (time, parameter, station) if column]
    if z and time and depth is None and _gives_levels(table, z, series_keys):
        if not (table[z] > 0).any():
            depth = z
        elif not has_pairs:  # rows that are pairs already score the same without a depth
            raise _which_way(table, z)
    elif named and named == z and not direction:
        heights = numbers(table, z).values
        if (heights > 0).any() and (heights < 0).any():
            raise _which_way(table, z)
    unit, statistic = column_with_role("unit"), column_with_role("statistic")
    return Coordinates(table, time, station, parameter, unit, statistic, depth, direction == "up")


def _given_depth(columns: Sequence[str], given: str | None) -> tuple[str | None, str]:
    """The column that the setting `depth` names, and the "up" or "down" that may follow it."""
    if given is None:
        return None, ""
    name, _, direction = fold(given).rpartition(" ")
    readings = [(fold(given), ""), *([(name, direction)] if direction in ("up", "down") else [])]
    for name, direction in readings:
        for column in columns:
            if name in (fold(column), fold(split_unit(column)[0])):
                return column, direction
    return None, ""


def check_depth_column(tables: Sequence[pd.DataFrame], given: str | None) -> None:
    """Refuse a column of depths that no table has. A reader may have turned a `z` into `depth`."""
    columns = list(dict.fromkeys(str(column) for table in tables for column in table.columns))
    known = [*columns, "z"] if "depth" in columns else columns
    if given and tables and _given_depth(known, given)[0] is None:
        raise unknown(Message("word-for-column"), given, columns)


def _gives_levels(table: pd.DataFrame, z: str, keys: list[str]) -> bool:
    """Whether `z` places the values in the vertical, and is no water level or site's altitude."""
    if table[z].dtype.kind not in "iuf":
        return False
    if table.duplicated([*keys, z]).sum() < table.duplicated(keys).sum() / 2:
        return True
    return "value" in map(role, table.columns) and bool(table[z].max() <= 0)


def _which_way(table: pd.DataFrame, z: str) -> InputError:
    choices = [
        Choice(Message("z-is-elevation"), "depth", f"{z} up"),
        Choice(Message("z-is-depth"), "depth", f"{z} down"),
    ]
    return InputError(Message("which-way-is-z", column=z, file=reading_of(table).name), choices)


def _proven_parameter(table: pd.DataFrame, free: Sequence[str]) -> str | None:
    """A column of another name, such as `species`, whose labels are all well-known quantities."""
    for column in free:
        if table[column].dtype.kind != "O" or role(column) or column_name(column).side:
            continue
        labels = [str(label) for label in sample_of(table[column]).unique()]
        if (
            all(map(names.quantity_named, labels))
            and len(set(map(names.parameter_key, labels))) > 1
        ):
            return column
    return None
