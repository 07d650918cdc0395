"""A sample: the pairs of one parameter in one period, in groups, and their indicators."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import unknown
from hydroreport.indicators import Indicator, Score, Sums, TimeOrderIndicator, errors
from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.indicators.ensemble import EnsembleIndicator, Members
from hydroreport.indicators.indicator import prepare
from hydroreport.indicators.mixed_sums import MixedSums
from hydroreport.indicators.run_scores import scores_of_runs
from hydroreport.indicators.time_order import SeriesValue
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Pairs, Quantity, Rows, Times
from hydroreport.records import frozen_record
from hydroreport.scoring.gauge_series import score_series, series_rows
from hydroreport.scoring.grouping import (
    MixedRows,
    find_groups,
    index_of,
    values_at,
)
from hydroreport.scoring.kinds import Kind
from hydroreport.scoring.scale import Scale

ABSENT = Message("undefined-model-absent")


@frozen_record
class Sample:
    """Pairs that share a unit and a period. Group i is `bounds[i]:bounds[i + 1]` of each array.

    Every model has the same pairs, but where it is incomplete: there it has NaN for each
    prediction that it lacks. Pairs keep their source's order; `chronological` sorts them.
    """

    parameter: str  # "" if the data name none
    period: str  # "" if there are no periods
    scale: Scale
    models: tuple[str, ...]
    pairs: Pairs
    picked: Rows | MixedRows  # of `pairs`
    bounds: Indices
    # One row a group: its values in the study's `by` columns, other than parameter and period.
    groups: pd.DataFrame
    # The columns of `groups` that name a station, as against a month, season or year.
    station_columns: tuple[str, ...]
    # The study's station columns, which keep the gauges' series apart even in a pooled sample.
    study_stations: tuple[str, ...]
    # All the study's runs from first to last, if they are successive.
    successive: tuple[str, ...] = field(default=(), kw_only=True)
    _cache: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    # By model, indicator, and a series' first pair and length. Merged samples share it.
    _of_series: dict[Any, SeriesValue] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def index(self) -> Indices:
        """The position in `pairs` of each pair."""
        return index_of(self.picked)

    @property
    def quantity(self) -> Quantity:
        """What is measured, and its unit."""
        return self.scale.quantity

    @property
    def kind(self) -> Kind:
        """The kind of study, such as river flow or tide."""
        return self.scale.kind

    @cached_property
    def observed(self) -> Floats:
        """The observed value of each pair."""
        return values_at(self.pairs.observed.values, self.picked)

    @cached_property
    def predicted(self) -> Mapping[str, Floats]:
        """The predicted value of each pair, by model."""
        columns = self.pairs.predicted
        return {model: values_at(columns[model].values, self.picked) for model in self.models}

    @cached_property
    def members(self) -> Members:
        """What the ensemble's members give at each pair."""
        assert self.pairs.member_summary is not None
        return self.pairs.member_summary.take(self.index)

    def errors(self, model: str) -> Floats:
        """P − O for each pair."""
        return errors(self.observed, self.predicted[model], self.quantity.circular)

    @cached_property
    def time(self) -> Times | None:
        """The time of each pair, if the data have times."""
        return None if self.pairs.time is None else self.pairs.time.take(self.index)

    @cached_property
    def depth(self) -> Floats | None:
        """The depth of each pair, if the data have depths."""
        return None if self.pairs.depth is None else self.pairs.depth.take(self.index)

    @cached_property
    def against(self) -> Floats:
        """Each pair's value in the input column that the setting `against` names, or NaN."""
        if self.pairs.against is None:
            return np.full(len(self), np.nan)
        return self.pairs.against.values.take(self.index)

    @property
    def has_against(self) -> bool:
        """Whether any pair has a value in that column."""
        return self.pairs.against is not None and not np.isnan(self.against).all()

    @cached_property
    def rows(self) -> NDArray[np.int64] | None:
        """Each pair's row in the source file."""
        rows = self.pairs.rows
        if isinstance(rows, range):
            return rows.start + rows.step * self.index
        return None if rows is None else rows.take(self.index)

    @property
    def is_time_series(self) -> bool:
        """Whether the pairs follow each other in time, even if their dates are unknown."""
        return self.pairs.time is not None or self.pairs.sequential

    @cached_property
    def group_of_pair(self) -> Indices:
        """The number of each pair's group."""
        return np.arange(len(self.groups)).repeat(np.diff(self.bounds))

    @cached_property
    def group_stations(self) -> list[str]:
        """The name of each group's station; "" if the groups are not stations."""
        if not self.station_columns:
            return [""] * len(self.groups)
        columns = [self.groups[name].astype(str).tolist() for name in self.station_columns]
        return [" · ".join(names) for names in zip(*columns, strict=True)]

    @cached_property
    def stations(self) -> list[str]:
        """The names of the stations, each once."""
        return list(dict.fromkeys(self.group_stations))

    @cached_property
    def pooled(self) -> "Sample":
        """The same pairs as one group."""
        return self._merged([0], ())

    @cached_property
    def by_station(self) -> "Sample":
        """The same pairs with one group a station."""
        first = {name: group for group, name in reversed(list(enumerate(self.group_stations)))}
        return self._merged([first[name] for name in self.stations], self.station_columns)

    def _merged(self, firsts: list[int], columns: tuple[str, ...]) -> "Sample":
        if columns == tuple(self.groups):
            return self
        merged = replace(
            self,
            bounds=self.bounds[[*firsts, -1]],
            groups=self.groups.iloc[firsts][list(columns)].reset_index(drop=True),
            station_columns=columns,
        )
        shared = "observed", "predicted", "_of_series"  # they have the same pairs in the same order
        vars(merged).update({name: getattr(self, name) for name in shared})
        return merged

    def at_station(self, station: str) -> "Sample":
        """The pairs of one station."""
        positions = [group for group, name in enumerate(self.group_stations) if name == station]
        if not positions:
            raise unknown(Message("scoring-word-station"), station, self.stations)
        first, last = positions[0], positions[-1]
        bounds = self.bounds[first : last + 2]
        return replace(
            self,
            picked=self.index[bounds[0] : bounds[-1]],
            bounds=bounds - bounds[0],
            groups=self.groups.iloc[first : last + 1].reset_index(drop=True),
        )

    def has_all(self, models: Sequence[str]) -> NDArray[np.bool_]:
        """Whether each pair has a prediction from all these models."""
        return np.all([~np.isnan(self.predicted[model]) for model in models], axis=0)

    def shared_by(self, models: Sequence[str]) -> "Sample":
        """The pairs that all these models have, without the groups in which there are none."""
        incomplete = tuple(sorted(model for model in models if self.n(model).sum() < len(self)))
        if not incomplete:
            return self
        if (incomplete, "shared") not in self._cache:
            self._cache[incomplete, "shared"] = self.only(self.has_all(incomplete))
        return self._cache[incomplete, "shared"]

    def between(self, first: pd.Timestamp | None, last: pd.Timestamp | None) -> "Sample":
        """The pairs from one time to another, both included. None is an open end."""
        assert self.time is not None
        kept = ~np.isnat(self.time)
        if first is not None:
            kept &= self.time >= first.to_datetime64()
        if last is not None:
            kept &= self.time <= last.to_datetime64()
        return self.only(kept)

    def only(self, kept: NDArray[np.bool_]) -> "Sample":
        """The pairs at which `kept` is true, without the groups in which there are none."""
        counts = np.add.reduceat(kept, self.bounds[:-1], dtype=np.intp)
        return replace(
            self,
            picked=self.index[kept],
            bounds=np.concatenate([[0], np.cumsum(counts[counts > 0])]),
            groups=self.groups[counts > 0].reset_index(drop=True),
        )

    @cached_property
    def by_gauge(self) -> "Sample":
        """One group for each of the data's own stations, even if the study pools them.

        With about one row a station, the stations are no groups, and this is `by_station`.
        """
        column = self.pairs.station
        if column is None or column in self.station_columns or column not in self.pairs.by:
            return self.by_station
        return self.at_each_gauge

    @cached_property
    def at_each_gauge(self) -> "Sample":
        """One group for each of the data's own stations, however few pairs each has."""
        column = self.pairs.station
        if column is None or self.station_columns == (column,):
            return self.by_station
        rows, bounds, firsts = find_groups(self.index, self.series + 1, int(self.series.max()) + 2)
        names = self.pairs.labels[[column]].iloc[self.index[firsts]].reset_index(drop=True)
        return replace(self, picked=rows, bounds=bounds, groups=names, station_columns=(column,))

    @cached_property
    def series(self) -> Indices:
        """A number for each pair, the same for the pairs of one gauge."""
        if self.pairs.station is None:
            return np.zeros(len(self), np.intp)
        return pd.factorize(self.pairs.labels[self.pairs.station].array.take(self.index))[0]

    @cached_property
    def chronological(self) -> "Sample":
        """The same groups, each sorted by gauge, then time."""
        clock = self.pairs.time if self.pairs.instants is None else self.pairs.instants
        keys = [] if clock is None else [clock.take(self.index)]
        order = np.lexsort([*keys, self.series, self.group_of_pair])
        return replace(self, picked=self.index[order])

    def n(self, model: str) -> Indices:
        """The number of pairs that the model has in each group."""
        if (model, "n") not in self._cache:
            if self._mixed_sums(model) or not np.isnan(self.predicted[model]).any():
                self._cache[model, "n"] = np.diff(self.bounds)
            else:
                present = ~np.isnan(self.predicted[model])
                self._cache[model, "n"] = np.add.reduceat(present, self.bounds[:-1], dtype=int)
        return self._cache[model, "n"]

    def sums(self, model: str, *, series: bool = False) -> Sums:
        """The model's sums, with a segment for each group in which it has pairs."""
        if not series and (sums := self._mixed_sums(model)):
            return sums
        if (model, series) not in self._cache:
            n = self.n(model)
            present: slice | NDArray[np.bool_] = slice(None)
            bounds = self.bounds
            if n.sum() < len(self):
                present = ~np.isnan(self.predicted[model])
                bounds = np.append(0, np.cumsum(n[n > 0]))
            starts = np.flatnonzero(np.diff(self.series[present])) + 1 if series else None
            self._cache[model, series] = Sums(
                self.observed[present],
                self.predicted[model][present],
                bounds,
                circular=self.quantity.circular,
                series_starts=starts,
            )
        return self._cache[model, series]

    def _mixed_sums(self, model: str) -> Sums | None:
        """The sums with no sorting, if the groups lie mixed and the model has every pair."""
        mixed = self.picked
        # A sample that merges groups keeps `picked`, but has other bounds.
        if not isinstance(mixed, MixedRows) or mixed.bounds is not self.bounds:
            return None
        if (model, "mixed") not in self._cache:
            predicted = values_at(self.pairs.predicted[model].values, mixed.rows)
            sums = MixedSums(
                self._mixed_observed,
                predicted,
                self.bounds,
                mixed.group_of_row,
                lambda: mixed.order,
                circular=self.quantity.circular,
            )
            self._cache[model, "mixed"] = None if np.isnan(predicted).any() else sums
        return self._cache[model, "mixed"]

    @cached_property
    def _mixed_observed(self) -> Floats:
        assert isinstance(self.picked, MixedRows)
        return values_at(self.pairs.observed.values, self.picked.rows)

    def prepare(self, indicators: tuple[Indicator, ...], model: str) -> None:
        """Take in one pass the sums that these indicators share. This only saves time."""
        if (unscored := self._unscored(indicators, model)) and len(self) and self.n(model).any():
            with np.errstate(all="ignore"):
                prepare(self.sums(model), unscored)

    def _unscored(self, indicators: tuple[Indicator, ...], model: str) -> tuple[Indicator, ...]:
        return tuple(indicator for indicator in indicators if (model, indicator) not in self._cache)

    def prepare_runs(self, indicators: tuple[Indicator, ...]) -> None:
        """Score at once the runs that have all of one record's pairs. This only saves time."""
        if not len(self) or len(self.groups) != 1 or self.quantity.circular:
            return
        runs = {
            model: self.predicted[model]
            for model in self.models
            if self._unscored(indicators, model) and self.n(model)[0] == len(self)
        }
        for key, score in scores_of_runs(self.observed, runs, indicators).items():
            self._cache.setdefault(key, score)

    def score(self, indicator: Indicator, model: str) -> Score:
        """The indicator for each group."""
        if (model, indicator) not in self._cache:
            n = self.n(model)
            score = Score(np.empty(len(n)), np.empty(len(n), object))
            if np.count_nonzero(n) == len(n) > 0:
                score.values[:], score.reasons[:] = self._score(indicator, model)
            else:
                score.values[:], score.reasons[:] = np.nan, str(ABSENT)
                if n.any():
                    score.values[n > 0], score.reasons[n > 0] = self._score(indicator, model)
            self._cache[model, indicator] = score
        return self._cache[model, indicator]

    def _score(self, indicator: Indicator, model: str) -> Score:
        """The indicator for the groups in which the model has pairs."""
        if isinstance(indicator, EnsembleIndicator) and self.pairs.members:
            with np.errstate(all="ignore"):
                of_pairs = indicator.of_pairs(self.observed, self.members)
                present = ~np.isnan(self.predicted[model])
                return indicator.score_members(self.sums(model), of_pairs[present])
        if indicator.kind == "sequence":
            return indicator.score(self.chronological.sums(model, series=True))
        if self.pairs.time is None or not indicator.follows_time:
            return indicator.score(self.sums(model))
        if isinstance(indicator, TimeOrderIndicator):
            scores = list(map(indicator.combine, self.series_values(indicator, model)))
            return Score([score.values for score in scores], [score.reasons for score in scores])
        return indicator.score(self.chronological.sums(model))

    @cached_property
    def _series_rows(self) -> list[Indices]:
        return series_rows(self)

    def series_values(self, indicator: TimeOrderIndicator, model: str) -> list[list[SeriesValue]]:
        """For each group in which the model has pairs, the value of each of its series."""
        return score_series(self, self._series_rows, indicator, model, self._of_series)

    def value(self, indicator: Indicator, model: str) -> float:
        """The indicator over all the sample's pairs."""
        return float(self.pooled.score(indicator, model).values[0])

    def left_out(self, indicator: Indicator, model: str) -> Indices:
        """How many of each group's pairs the indicator cannot use, as their observation is 0."""
        counts, present = np.zeros(len(self.groups), np.intp), self.n(model) > 0
        if present.any():
            with np.errstate(all="ignore"):
                counts[present] = indicator.left_out(self.sums(model))
        return counts
