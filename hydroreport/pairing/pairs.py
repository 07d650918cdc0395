"""Pairs: every observation beside what each model predicts for it, or why there is nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.messages import Message
from hydroreport.readers.reading import Reading

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Times = NDArray[np.datetime64]

STATION = "station"
PARAMETER = "parameter"

OUTSIDE = Message("outside-run")
NO_PARAMETER = Message("no-such-parameter")
# Reasons that only mark out what a model was never meant to cover.
HARMLESS = frozenset({OUTSIDE, NO_PARAMETER})


@dataclass(frozen=True)
class Quantity:
    """What a parameter's values are."""

    name: str  # for axes and sentences; empty if the data give only "obs" or "value"
    unit: str = ""  # as printed, such as m³/s
    circular: bool = False  # directions in degrees
    arbitrary_zero: bool = False  # levels, °C, directions
    statistic: str = "instant"  # of the pairs; one of settings.STATISTICS


@dataclass(frozen=True, eq=False)
class Column:
    """One side of the pairs: finite values, and NaN with a reason where there is none."""

    values: Floats
    # A phrase for each NaN, such as "outside the model's time span". None: all are plain missing.
    why: pd.Categorical | None = None
    # What was done to a value that is there, such as "non-detect taken at half its limit".
    altered: pd.Categorical | None = None


@dataclass(frozen=True, eq=False)
class RunRows:
    """What became of each row of a run's table."""

    used: NDArray[np.bool_]
    # For each row that is not used, the reason as a message.
    why: pd.Categorical


@dataclass(frozen=True)
class UnitConflict:
    """A unit that the user gave by name, in place of another that the file states."""

    setting: str
    name: str
    given: str
    stated: str


@dataclass(frozen=True, eq=False)
class Pairs:
    """One row an observation, in no particular order; none is dropped here.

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
    # True if the rows are a time series in file order whose dates could not be settled.
    sequential: bool = False
    # Why they could not: the refusal to raise if the times turn out to matter.
    time_refusal: str = ""
    depth: Floats | None = None  # positive downwards
    depth_unit: str = ""
    # The row of the source file that each observation came from, counted from 1.
    rows: NDArray[np.int64] | range | None = None
    # (model, parameter, station) -> the run at its own times, in the observed unit and clock,
    # with NaN at gaps. For drawing only. A label that the data lack is "".
    traces: Mapping[tuple[str, str, str], tuple[Times, Floats]] = field(default_factory=dict)
    # Sentences on what was taken, assumed, converted or found no partner.
    notes: tuple[str, ...] = ()
    # Where pairs are days or months made from finer observations, or a table is wide: for each
    # observation, the position of its pair and of its row in the table. None: pair i is row i.
    pair_of_observation: Ints | None = None
    row_of_observation: Ints | None = None
    # For each model with a file of its own: from the positions of the scored pairs, its rows.
    run_rows: Mapping[str, Callable[[Ints], RunRows]] = field(default_factory=dict)
    unit_conflicts: tuple[UnitConflict, ...] = ()
    # The observations first, then each run.
    sources: tuple[Reading, ...] = ()
    # True if the selected stations or parameters may have decided what was paired with what.
    narrowed: bool = False
    # Of a table: every model that it offers, selected or not, so that each can keep its colour.
    roster: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.observed.values)
