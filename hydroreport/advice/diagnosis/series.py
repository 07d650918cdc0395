"""What the checks look at, one model at one station, and what they conclude."""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from hydroreport.indicators import errors
from hydroreport.pairing import PARAMETER
from hydroreport.pairing.pairs import Floats, Ints, Mask, Pairs, Quantity
from hydroreport.pairing.zones import STAMP
from hydroreport.records import frozen_record
from hydroreport.scoring import Study
from hydroreport.vocabulary import names

# With fewer pairs, one simple cause fits by chance too often.
FEWEST_PAIRS, FEWEST_TIMES = 8, 24
# A cause must explain this share of the squared error.
MOST = 0.5
# An RMSE below this share of the observed standard deviation needs no explanation.
NEGLIGIBLE = 0.05

Cause = Literal["unit", "offset", "shift", "value", "warm-up"]


@frozen_record
class ComparedSeries:
    """The pairs of one model, parameter and station, with the suspected mistakes so far undone."""

    pairs: Pairs
    model: str
    parameter: str
    station: str
    observed: Floats
    predicted: Floats
    # Rising clock times in microseconds. None unless the pairs form one series in time.
    time: Ints | None
    tidal: bool
    # What has been done to the predictions since they were paired.
    factor: float = 1.0
    offset: float = 0.0

    def __len__(self) -> int:
        return len(self.observed)

    @property
    def quantity(self) -> Quantity:
        return self.pairs.quantities[self.parameter]

    @property
    def is_level(self) -> bool:
        """Whether the values are heights above a datum."""
        quantity = self.quantity
        is_temperature = quantity.unit in ("°C", "°F") or names.is_temperature(quantity.name)
        return quantity.arbitrary_zero and not (is_temperature or quantity.unit == "°")

    @cached_property
    def errors(self) -> Floats:
        """P − O. A level's are taken from their median, so that a datum hides no other mistake."""
        differences = errors(self.observed, self.predicted, self.quantity.circular)
        return differences - np.median(differences) if self.is_level else differences

    @cached_property
    def squares(self) -> Floats:
        return self.errors**2

    @property
    def mean_error_size(self) -> float:
        return float(np.abs(self.errors).mean())

    @property
    def mean_distance(self) -> float:
        """The mean size of the errors, with a level's constant left in."""
        return float(np.abs(errors(self.observed, self.predicted, self.quantity.circular)).mean())

    @cached_property
    def step(self) -> int:
        """The usual time between two pairs."""
        assert self.time is not None
        return int(np.median(np.diff(self.time[:200])))

    @property
    def trace(self) -> tuple[Ints, Floats] | None:
        """The run at its own times, if it has them."""
        key = self.model, self.parameter, self.station
        if key not in self.pairs.traces:
            return None
        time, predicted = self.pairs.traces[key]
        return time.astype(STAMP).view(np.int64), predicted * self.factor + self.offset

    @property
    def run_start(self) -> int:
        """The time of the run's first value here, even if that is not scored."""
        if trace := self.trace:
            return int(trace[0][0])
        pairs = self.pairs
        assert pairs.time is not None
        rows = ~np.isnan(pairs.predicted[self.model].values)
        if PARAMETER in pairs.labels:
            rows &= (pairs.labels[PARAMETER] == self.parameter).to_numpy()
        if self.station:
            rows &= (pairs.labels[str(pairs.station)].astype(str) == self.station).to_numpy()
        return int(np.nanmin(pairs.time[rows]).astype(STAMP).astype(np.int64))

    @property
    def study_start(self) -> int:
        """The time of the first pair at any station."""
        assert self.pairs.time is not None
        return int(np.nanmin(self.pairs.time).astype(STAMP).astype(np.int64))

    def only(self, kept: Mask) -> "ComparedSeries":
        """The series with only these pairs."""
        time = None if self.time is None else self.time[kept]
        return replace(
            self, observed=self.observed[kept], predicted=self.predicted[kept], time=time
        )

    def rescaled(self, factor: float, offset: float) -> "ComparedSeries":
        """The series with factor × P + offset for its predictions."""
        return replace(
            self, predicted=self.predicted * factor + offset, factor=factor, offset=offset
        )


@frozen_record
class Suspicion:
    """A mistake that is evident in a series, or that would explain most of its error."""

    cause: Cause
    kind: str  # which wording of the flag's case
    mended: ComparedSeries
    numbers: Mapping[str, Any] = field(default_factory=dict)  # for the wording and the fix
    # The mistake is evident, but most of the error has other causes.
    minor: bool = False

    @property
    def place(self) -> tuple[str, str, str]:
        return self.mended.model, self.mended.parameter, self.mended.station


def is_smooth(values: Floats) -> bool:
    """Whether each value says much about the next, unlike rain or spot samples."""
    return bool(np.mean(np.diff(values) ** 2) < values.var())


def compared_series(study: Study) -> Iterator[list[ComparedSeries]]:
    """For each parameter and model, the series of its stations, with all periods together."""
    pairs = study.pairs
    for parameter in study.scales:
        scored = np.zeros(len(pairs), bool)
        for sample in study.find(parameter):
            scored[sample.index] = True
        gauges = list(_gauges(pairs, np.flatnonzero(scored)))
        tidal = any(sample.kind.tidal for sample in study.find(parameter))
        for model in study.models:
            stations = []
            for station, rows, time in gauges:
                observed, predicted = (
                    pairs.observed.values[rows],
                    pairs.predicted[model].values[rows],
                )
                series = ComparedSeries(
                    pairs, model, parameter, station, observed, predicted, time, tidal
                )
                if (absent := np.isnan(predicted)).any():
                    series = series.only(~absent)
                if len(series) >= FEWEST_PAIRS:
                    stations.append(series)
            yield stations


def _gauges(pairs: Pairs, rows: Ints) -> Iterator[tuple[str, Ints, Ints | None]]:
    """Each station's rows, in order of time if they form one series, and then their times."""
    stations = {"": rows}
    if pairs.station is not None and pairs.station in pairs.by:
        labels = pairs.labels[pairs.station].array.take(rows)
        stations = dict(iter(pd.Series(rows).groupby(labels, observed=True)))
    for station, members in stations.items():
        own = np.asarray(members)
        if pairs.time is None:
            yield str(station), own, None
            continue
        own = own[np.argsort(pairs.time[own], kind="stable")]
        stamps = pairs.time[own].astype(STAMP, copy=False)
        time = stamps.view(np.int64)
        # The end of daylight saving repeats an hour, but profiles repeat most of their times.
        is_later = np.append(True, np.diff(time) > 0) & ~np.isnat(stamps)
        if is_later.mean() > 0.95:
            yield str(station), own[is_later], time[is_later]
        else:
            yield str(station), own, None
