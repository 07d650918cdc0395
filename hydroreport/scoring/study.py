"""A study: the selected pairs, as one sample for each parameter and period."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Pairs, StationFacts
from hydroreport.records import frozen_record
from hydroreport.scoring.completeness import Shortfall
from hydroreport.scoring.period_roles import period_roles, role_notes
from hydroreport.scoring.row_filter import Mask, match_names
from hydroreport.scoring.runs import MOST_IN_FULL
from hydroreport.scoring.sample import Sample
from hydroreport.scoring.scale import Scale

PERIOD = "period"


@frozen_record
class Study:
    """What is scored. It depends on no setting later than the stage "select"."""

    pairs: Pairs
    models: tuple[str, ...]
    samples: tuple[Sample, ...]
    # The tables' headings for the parameter and the period; None where there is no such column.
    parameter_column: str | None
    period_column: str | None
    # The label columns of the tables, in order.
    by: tuple[str, ...]
    # They make the two ledgers, which take time and are often not needed.
    count: Callable[[], pd.DataFrame]
    count_files: Callable[[], pd.DataFrame]
    # The columns of `by` that name a station, as against a parameter, period or month.
    station_columns: tuple[str, ...] = ()
    shortfalls: tuple[Shortfall, ...] = ()
    # Notes on the scoring, beside those of the pairs.
    messages: tuple[Message, ...] = ()
    # The roles that the settings give to periods.
    given_roles: Mapping[str, str] = field(default_factory=dict)
    # Makes the study again with no rows shared. None if sharing cost no model a pair.
    select_unshared: Callable[[], "Study"] | None = None
    # False where the pairs lie on a cluster: the samples then have scores but no pairs.
    in_memory: bool = True
    # The floods that the user lists, each as START/END.
    events: tuple[str, ...] = ()
    # The steps that the pairs are aggregated to. The samples are at the first, which is the finest.
    steps: Sequence[str] = ()
    select_step: Callable[[str], "Study"] | None = None
    # The study of all the runs, if this one has only the best of them.
    all_runs: "Study | None" = None
    # Of an ensemble: the runs that its members were picked from.
    offered_members: tuple[str, ...] = ()

    @property
    def successive(self) -> tuple[str, ...]:
        """All the runs from first to last, if they are successive."""
        return self.samples[0].successive

    @property
    def has_many_runs(self) -> bool:
        """Whether the runs are too many to be shown side by side."""
        return self.in_memory and len(self.models) > MOST_IN_FULL

    def only_models(self, models: tuple[str, ...]) -> "Study":
        """The study of some of the runs, on the same pairs. It keeps every run's shortfalls."""
        unshared, step = self.select_unshared, self.select_step
        return replace(
            self,
            models=models,
            samples=tuple(replace(sample, models=models) for sample in self.samples),
            count=lambda: self.ledger,
            select_unshared=(lambda: unshared().only_models(models)) if unshared else None,
            select_step=(lambda name: step(name).only_models(models)) if step else None,
            all_runs=self,
        )

    @cached_property
    def at_steps(self) -> Mapping[str, "Study"]:
        """The study at each of several steps; empty with one. A coarse step may have no samples."""
        if len(self.steps) < 2 or self.select_step is None:
            return {}
        studies = {self.steps[0]: self}
        for step in self.steps[1:]:
            studies[step] = replace(self, samples=self.select_step(step).samples, steps=[step])
        return studies

    def require_pairs(self, purpose: Message) -> None:
        """Refuse work that needs the pairs, if they lie on a cluster."""
        if not self.in_memory:
            raise InputError(Message("partitions-need-pairs", purpose=purpose))

    @property
    def notes(self) -> list[str]:
        """What was taken, assumed or converted in pairing and scoring."""
        messages = [*self.messages, *role_notes(self.period_roles)]
        for step, study in self.at_steps.items():
            if not study.samples:
                messages.append(Message("step-not-covered", step=step))
        return [*self.pairs.notes, *map(str, messages)]

    @property
    def station_facts(self) -> Mapping[str, StationFacts]:
        """Each station's name, place and area, by its id. `pairs.facts_of` takes a label."""
        return self.pairs.station_facts

    @cached_property
    def ledger(self) -> pd.DataFrame:
        """Observations by parameter, station, outcome, model at cause and reason."""
        return self.count()

    @cached_property
    def file_ledger(self) -> pd.DataFrame:
        """The rows of every file by outcome and reason."""
        return self.count_files()

    @cached_property
    def own_samples(self) -> tuple[Sample, ...]:
        """The samples with every model on all its own pairs, whatever the others lack."""
        return self.select_unshared().samples if self.select_unshared else self.samples

    def incomplete(self, sample: Sample, model: str) -> Mask:
        """Whether the model is incomplete, for each of the sample's groups."""
        stations = self._incomplete_stations.get((sample.parameter, sample.period, model), set())
        if not (stations and sample.station_columns):
            return np.full(len(sample.groups), bool(stations))
        return np.array([name in stations for name in sample.group_stations])

    @cached_property
    def _incomplete_stations(self) -> dict[tuple[str, str, str], set[str]]:
        stations: dict[tuple[str, str, str], set[str]] = {}
        for shortfall in self.shortfalls:
            key = shortfall.parameter, shortfall.period, shortfall.model
            stations.setdefault(key, set()).add(" · ".join(map(str, shortfall.group)))
        return stations

    @cached_property
    def scales(self) -> Mapping[str, Scale]:
        """The scale of each parameter."""
        return {sample.parameter: sample.scale for sample in self.samples}

    @cached_property
    def periods(self) -> list[str]:
        """The names of the periods; `[""]` if there are none."""
        return list(dict.fromkeys(sample.period for sample in self.samples))

    @cached_property
    def period_roles(self) -> Mapping[str, str]:
        """What each period is for: "calibration", "validation" or "none"."""
        return period_roles(self.periods, self.given_roles)

    @cached_property
    def stations(self) -> list[str]:
        """The names of the stations; `[""]` if the study is not split by station."""
        return list(dict.fromkeys(name for sample in self.samples for name in sample.stations))

    def find(
        self, parameter: str | None = None, station: str | None = None, period: str | None = None
    ) -> list[Sample]:
        """The samples that match, cut down to the station if one is named."""
        samples = list(self.samples)
        if parameter is not None:
            (parameter,) = match_names("parameter", [str(parameter)], self.scales)
            samples = [sample for sample in samples if sample.parameter == parameter]
        if period is not None:
            (period,) = match_names("period", [str(period)], self.periods)
            samples = [sample for sample in samples if sample.period == period]
        if station is not None:
            (station,) = match_names(
                "station", [self.pairs.station_label(str(station))], self.stations
            )
            samples = [
                sample.at_station(station) for sample in samples if station in sample.stations
            ]
        return samples
