"""Pairs: every observation beside what each model predicts for it, or why there is nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError
from hydroreport.indicators.ensemble import Members
from hydroreport.messages import Message
from hydroreport.readers.arrays import Floats as Floats
from hydroreport.readers.arrays import Ints as Ints
from hydroreport.readers.arrays import Mask as Mask
from hydroreport.readers.reading import Reading
from hydroreport.records import frozen_record
from hydroreport.settings import Settings, fold

Times = NDArray[np.datetime64]
Rows = Ints | slice

STATION = "station"
PARAMETER = "parameter"
ENSEMBLE_MODEL = "ensemble"  # the name under which the members' median is scored

OUTSIDE = Message("outside-run")
NO_PARAMETER = Message("no-such-parameter")
NO_STATION = Message("no-such-station")
IN_GAP = Message("in-gap")
NO_TIME_GIVEN = Message("no-time")
EXCLUDED = "ledger-excluded"  # the code of the reason for what the setting `exclude` names


class Quantity(NamedTuple):
    """What a parameter's values are."""

    name: str  # for axes and sentences; empty if the data give only "obs" or "value"
    unit: str = ""  # as printed, such as m³/s
    circular: bool = False  # directions in degrees
    arbitrary_zero: bool = False  # levels, °C, directions
    statistic: str = "instant"  # of the pairs, such as "daily mean" or "hourly sum"


@frozen_record
class Column:
    """One side of the pairs: finite values, and NaN with a reason where there is none."""

    values: Floats
    # A message for each NaN that is not plainly missing, such as OUTSIDE. None if there is none.
    why: pd.Categorical | None = None
    # A message for each value that stands in for another, as for a non-detect.
    altered: pd.Categorical | None = None


@frozen_record
class InputColumn:
    """An input of the models that their errors are set against, such as the Reynolds number."""

    name: str
    unit: str
    values: Floats  # one for each observation; NaN where it has none


@frozen_record
class RunRows:
    """What became of the rows that a model has in its run's table."""

    positions: Ints  # among the study's rows
    used: Mask
    # For each row that is not used, the reason as a message, unless it plainly has no value.
    why: pd.Categorical


class InputTable(NamedTuple):
    """A table that was read for the study."""

    reading: Reading
    run: str | None  # None for the observations
    rows: range  # its place among the rows of all the study's tables, which are numbered through


def source_rows(tables: Sequence[InputTable], study_rows: Ints) -> Ints | None:
    """The rows of their files, from 1, that some of the study's rows came from, if it is known."""
    last = study_rows.max(initial=0)
    in_files = []
    for table in tables:
        if table.rows.start > last:
            break
        rows = range(1, len(table.rows) + 1) if table.reading.is_in_memory else table.reading.rows
        if rows is None:
            return None
        in_files.append(np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows)
    return np.concatenate(in_files)[study_rows]


class StationFacts(NamedTuple):
    """What is stated about a station, in the stations file or in its own. None is not stated."""

    name: str | None = None  # no two stations of a study have the same
    longitude: float | None = None
    latitude: float | None = None
    x: float | None = None
    y: float | None = None
    area: float | None = None  # km²
    weight: float | None = None


class UnitConflict(NamedTuple):
    """A unit that the user gave by name, in place of another that the file states."""

    setting: str
    name: str
    given: str
    stated: str


@frozen_record
class Pairs:
    """One row for each observation, in no particular order. None is dropped here.

    Which rows are scored depends on the models selected, so that is left to `scoring.select`.
    """

    observed: Column
    predicted: Mapping[str, Column]
    # Columns to group by, one row an observation. With several parameters, it has PARAMETER.
    labels: pd.DataFrame
    # By the value in labels[PARAMETER]; without that column, one entry under "".
    quantities: Mapping[str, Quantity]
    # The columns of `labels` to group by when the user names none.
    by: tuple[str, ...] = ()
    # The column of `labels` that names the station, if any does.
    station: str | None = None
    # Clock time without a zone, in `zone` where one is known. NaT is possible in a table.
    time: Times | None = None
    zone: str = ""
    # The instants in UTC, where `zone` has daylight saving and so clock times can repeat.
    instants: Times | None = None
    # If a table's dates could not be settled: the refusal to raise if they turn out to matter.
    time_refusal: InputError | None = None
    depth: Floats | None = None  # positive downwards
    depth_unit: str = ""
    against: InputColumn | None = None
    # The rain beside each pair, if a column of its table holds any. For drawing only.
    rain: Floats | None = None
    rain_unit: str = ""
    # The row of the source file that each observation came from, counted from 1.
    rows: Ints | range | None = None
    # (model, parameter, station) -> the run at its own times, in the observed unit and clock,
    # with NaN at gaps. For drawing only. A label that the data lack is "".
    traces: Mapping[tuple[str, str, str], tuple[Times, Floats]] = field(default_factory=dict)
    # What was taken, assumed, converted or found no partner.
    messages: tuple[Message, ...] = ()
    # For each observation, the position of its pair and of its row in the study. Several share a
    # pair that is a day or a month, and several share a row of a wide table. None: the i-th.
    pair_of_observation: Ints | None = None
    row_of_observation: Ints | None = None
    # Where each model or run repeats the observations: those rows, and the position of their pairs.
    repeated_rows: tuple[Ints, Ints] | None = None
    # For each model with a file of its own: from the positions of the scored pairs, its rows.
    run_rows: Mapping[str, Callable[[Ints], RunRows]] = field(default_factory=dict)
    unit_conflicts: tuple[UnitConflict, ...] = ()
    # By the names of a parameter that could not be paired: the refusal, should it be selected.
    refusals: Mapping[tuple[str, ...], InputError] = field(default_factory=dict)
    # The observations first, then each run.
    tables: tuple[InputTable, ...] = ()
    # Of a table: every model that it offers, selected or not, so that each can keep its colour.
    roster: tuple[str, ...] = ()
    # If the one model is the median of an ensemble: its members.
    members: Mapping[str, Column] = field(default_factory=dict)
    member_summary: Members | None = None  # their median, band and CRPS at each pair
    # Pairs the same data again under other settings, to see what a correction does.
    pair_again: Callable[[Settings], "Pairs"] | None = None
    # By the station's id, which is "" if the data name none. In `labels` and `traces`, a station
    # that has a name goes by that name.
    station_facts: Mapping[str, StationFacts] = field(default_factory=dict)

    @cached_property
    def station_ids(self) -> dict[str, str]:
        """The id of each station that goes by a name."""
        facts = self.station_facts.items()
        return {known.name: station for station, known in facts if known.name and station}

    @cached_property
    def _station_names(self) -> dict[str, str]:
        return {fold(station): name for name, station in self.station_ids.items()}

    def station_label(self, typed: str) -> str:
        """What a station is called in `labels`, given its id or its name."""
        return self._station_names.get(fold(typed), typed)

    def facts_of(self, label: str) -> StationFacts:
        """The facts of the station that has this label."""
        return self.station_facts.get(self.station_ids.get(label, label), StationFacts())

    def __len__(self) -> int:
        return len(self.observed.values)

    @property
    def sources(self) -> tuple[Reading, ...]:
        """The record of each table that was read."""
        return tuple(table.reading for table in self.tables)

    @property
    def has_runs(self) -> bool:
        """Whether the models came apart from the observations, with times of their own."""
        return bool(self.run_rows)

    @property
    def notes(self) -> tuple[str, ...]:
        """The messages as sentences."""
        return tuple(map(str, self.messages))

    @property
    def sequential(self) -> bool:
        """Whether the rows are a time series in file order whose dates could not be settled."""
        return self.time_refusal is not None

    def check_parameters(self, selected: Sequence[str]) -> None:
        """Raise the refusal of any selected parameter. With none selected, all of them are."""
        wanted = {fold(name) for name in selected}
        for names, refusal in self.refusals.items():
            if not wanted or wanted.intersection(map(fold, names)):
                raise refusal
