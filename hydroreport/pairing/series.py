"""The one description of the observations and of each model: values, and the facts about them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing import values
from hydroreport.pairing.describing.column_names import Side
from hydroreport.pairing.pairs import (
    STATION,
    Column,
    Floats,
    InputColumn,
    InputTable,
    Ints,
    Rows,
)
from hydroreport.pairing.values import optional_rows
from hydroreport.pairing.zones import NO_TIME, Stamps
from hydroreport.records import frozen_record


@dataclass(frozen=True)
class Parameter:
    """Values that may be pooled. They share a name, a unit and a statistic, as stated."""

    name: str
    unit: str = ""
    statistic: str = ""  # such as "daily max", or "max" if the step is not stated
    label: str = ""  # the name, with the unit or the statistic where the name has several
    column: str = field(default="", compare=False)  # the first that holds its values

    @property
    def aliases(self) -> tuple[str, ...]:
        """The names by which a setting can refer to it."""
        return self.label, self.name, self.column


class Series(NamedTuple):
    """One parameter at one station."""

    station: str
    parameter: Parameter


@frozen_record
class SeriesSet:
    """The observations, or the predictions of one model. Each array has an entry for each value."""

    model: str | None  # None for the observations
    file_name: str  # of the first file, if it has several
    column: Column
    table_rows: Ints | None  # the position of each value's row in the table; None for the i-th
    stations: pd.Categorical
    parameters: list[Parameter]
    parameter_codes: Ints
    # False if the only name of a parameter is the header of a lone column, which may be anything.
    names_parameters: bool
    messages: tuple[Message, ...] = ()
    run: str = ""  # the run's name, if its table lists this model among several
    first_row: int = 0  # of its table, among the rows of all the study's tables
    stamps: Stamps | None = None
    end_stamps: Stamps | None = None  # where the source states the interval of each value
    stated_step: str = ""  # "monthly" or "yearly", if the source names months or years
    depth: Floats | None = None
    depth_unit: str = ""
    thickness: Floats | None = None  # of a run's layers, whose middles are at `depth`
    rain: Floats | None = None  # beside the observations
    rain_unit: str = ""

    def __len__(self) -> int:
        return len(self.column.values)

    @property
    def side(self) -> Side:
        return "observed" if self.model is None else "predicted"

    @property
    def has_stations(self) -> bool:
        return len(self.stations.categories) > 0

    @property
    def station_labels(self) -> list[str]:
        """The stations as text, each once."""
        return list(map(str, self.stations.categories))

    @property
    def rows_of_table(self) -> Rows:
        """The rows to take of a column of the table, to have one entry for each value."""
        return slice(None) if self.table_rows is None else self.table_rows

    @property
    def known_times(self) -> Ints:
        """The clock times of the values that have one."""
        if self.stamps is None:
            return np.empty(0, np.int64)
        return self.stamps.clock[self.stamps.clock != NO_TIME]

    @property
    def study_rows(self) -> Ints:
        """The position of each value's row among the rows of all the study's tables."""
        rows = np.arange(len(self)) if self.table_rows is None else self.table_rows
        return rows + self.first_row

    @property
    def is_first_table(self) -> bool:
        """Whether the i-th value is in the study's i-th row, as in one plain table."""
        return self.table_rows is None and self.first_row == 0

    @property
    def series(self) -> list[Series]:
        """The distinct series."""
        return self._numbered_series[1]

    @property
    def series_codes(self) -> Ints:
        """The position of each value's series in `series`."""
        return self._numbered_series[0]

    @cached_property
    def _numbered_series(self) -> tuple[Ints, list[Series]]:
        stations = [*self.station_labels, ""]
        count = len(self.parameters)
        keys = self.stations.codes
        if count > 1:
            keys = keys.astype(np.int64) * count + self.parameter_codes
        if len(keys) and keys.min() == keys.max():  # as for each member at one gauge
            codes, distinct = np.broadcast_to(np.int64(0), len(keys)), keys[:1]
        else:
            codes, distinct = pd.factorize(keys)
        series = [
            Series(stations[key // count], self.parameters[key % count])
            for key in distinct.tolist()
        ]
        return codes, series

    def with_values(self, model: str, column: Column) -> "SeriesSet":
        """Another model in the same rows. Its series need not be numbered again."""
        other = replace(self, model=model, column=column)
        vars(other)["_numbered_series"] = self._numbered_series
        return other

    def take(self, positions: Ints) -> "SeriesSet":
        """The values at these positions."""
        rows = values.as_slice(positions)
        return replace(
            self,
            column=values.take(self.column, rows),
            table_rows=positions if self.table_rows is None else self.table_rows[rows],
            stations=self.stations[rows],
            parameter_codes=self.parameter_codes[rows],
            stamps=self.stamps and self.stamps.take(rows),
            end_stamps=self.end_stamps and self.end_stamps.take(rows),
            depth=optional_rows(self.depth, rows),
            thickness=optional_rows(self.thickness, rows),
            rain=optional_rows(self.rain, rows),
        )

    def at_observations(self, positions: Ints, model: str, reason: Message) -> "SeriesSet":
        """A model with the value at each position. For -1 it has none, for the given reason."""
        taken, absent = self.take(np.maximum(positions, 0)), positions < 0
        if not absent.any():
            return replace(taken, model=model)
        blank = values.without_values(1, reason)
        return replace(
            taken,
            model=model,
            column=values.take(values.stack([self.column, blank]), positions),
            parameters=[*self.parameters, Parameter("")],
            parameter_codes=np.where(absent, len(self.parameters), taken.parameter_codes),
        )


@frozen_record
class StudyData:
    """The observations and the models as their sources describe them, ready to be paired."""

    observed: SeriesSet
    models: list[SeriesSet]
    # True if the i-th value of each model predicts the i-th observation.
    paired_by_row: bool
    # The further columns to score by, with an entry for each observation.
    labels: dict[str, pd.Categorical]
    tables: tuple[InputTable, ...] = ()
    station_heading: str = STATION
    messages: tuple[Message, ...] = ()
    time_refusal: InputError | None = None
    roster: tuple[str, ...] = ()
    against: InputColumn | None = None
    # Where each model or run repeats the observations: those rows, and the observation of each.
    repeated_rows: tuple[Ints, Ints] | None = None
