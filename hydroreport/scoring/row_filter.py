"""Choosing the rows to score, with an entry in the ledger for each one that is not."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport.errors import InputError, unknown
from hydroreport.indicators.blocks import Indices
from hydroreport.messages import Message
from hydroreport.pairing.pairs import EXCLUDED, OUTSIDE, Column, Pairs
from hydroreport.scoring.calendar import period_limits, times_for, warm_up_end
from hydroreport.scoring.ledger import LedgerEntry, Outcome
from hydroreport.settings import Settings, fold

Mask = NDArray[np.bool_]


def match_names(what: str, names: Iterable[str], known: Iterable[object]) -> list[str]:
    """The known models, stations, parameters or periods that typed names stand for.

    Case and surrounding spaces do not matter. An unknown name is refused.
    """
    exact = {str(name): None for name in known}
    folded = {fold(name): name for name in exact}
    matches = []
    for name in names:
        if name not in exact and fold(name) not in folded:
            raise unknown(Message(f"scoring-word-{what}"), name, exact)
        matches.append(name if name in exact else folded[fold(name)])
    return list(dict.fromkeys(matches))


class RowFilter:
    """The rows that remain to be scored. A row that lies in two periods is in `index` twice."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs
        self.index: Indices = np.arange(len(pairs))
        self.has_every_row = True  # each once, and in order
        self.period: pd.Categorical | None = None
        self.entries: list[LedgerEntry] = []

    def of_rows(self, values: NDArray[np.generic] | pd.Categorical) -> NDArray | pd.Categorical:
        """The values of the remaining rows. They may be the pairs' own: never write to them."""
        return values if self.has_every_row else values.take(self.index)

    def lacks(self, column: Column) -> Mask:
        """Whether each remaining row has no value in the column."""
        return self.of_rows(np.isnan(column.values))

    def has_gaps(self, models: Sequence[str]) -> bool:
        """Whether any of the models has no value in some remaining row."""
        return any(self.lacks(self.pairs.predicted[model]).any() for model in models)

    def label(self, column: str) -> pd.Categorical:
        """A label column, for the remaining rows."""
        return self.of_rows(self.pairs.labels[column].array)

    def drop(
        self,
        mask: Mask,
        outcome: Outcome,
        reason: Message | pd.Categorical | None,
        model: str = "",
    ) -> None:
        """Remove the masked rows, and enter them in the ledger."""
        if mask.any():
            self.entries.append(LedgerEntry(outcome, self.index[mask], reason, model))
            self._keep(~mask)

    def _keep(self, rows: Mask | Indices) -> None:
        self.index, self.has_every_row = self.index[rows], False
        if self.period is not None:
            self.period = self.period[rows]

    def drop_excluded(self) -> None:
        """Drop the observations that the setting `exclude` names, which pairing has marked."""
        why = self.pairs.observed.why
        if why is not None:
            excluded = [getattr(reason, "code", None) == EXCLUDED for reason in why.categories]
            self.drop(np.array([*excluded, False])[self.of_rows(why.codes)], "excluded", why)

    def keep_named(self, what: str, column: str, names: Sequence[str]) -> None:
        """Keep the rows that have one of these names in the column."""
        label = self.label(column)
        wanted = label.categories.astype(str).isin(match_names(what, names, label.categories))
        reason = Message("ledger-not-selected", what=what)
        self.drop(~np.append(wanted, False)[label.codes], "excluded", reason)

    def keep_in_time(self, settings: Settings, purpose: Message, *, every_period: bool) -> None:
        """Drop rows with no time, the warm-up and what lies outside every period."""
        time = times_for(self.pairs, purpose)
        self.drop(np.isnat(self.of_rows(time)), "left out", Message("ledger-no-time"))
        if settings.warm_up and len(self.index):
            end = warm_up_end(settings.warm_up, self._start(time))
            self.drop(
                self.of_rows(time) < end.to_datetime64(), "excluded", Message("ledger-warm-up")
            )
        if settings.periods and len(self.index):
            self._split_periods(self.of_rows(time), settings, every_period)

    def _start(self, time: NDArray[np.datetime64]) -> np.datetime64:
        """When the runs start, which is what a warm-up counts from, whatever is selected."""
        if self.pairs.traces:
            return min(times[0] for times, _ in self.pairs.traces.values() if len(times))
        known = ~np.isnat(time)
        present = [~np.isnan(column.values) for column in self.pairs.predicted.values()]
        modelled = known & np.any(present, axis=0)
        return time[modelled if modelled.any() else known].min()

    def _split_periods(self, time: NDArray[np.datetime64], settings: Settings, every: bool) -> None:
        members = []
        for name, span in settings.periods.items():
            start, end = period_limits(name, span)
            inside = np.ones(len(time), bool)
            if start is not None:
                inside &= time >= start.to_datetime64()
            if end is not None:
                inside &= time <= end.to_datetime64()
            if every and not inside.any():
                first, last = pd.Timestamp(time.min()), pd.Timestamp(time.max())
                raise InputError(
                    Message("period-no-observations", name=name, span=span, first=first, last=last)
                )
            members.append(inside)
        outside = ~np.any(members, axis=0)
        self.entries.append(
            LedgerEntry("excluded", self.index[outside], Message("ledger-outside-periods"))
        )
        periods, rows = np.nonzero(members)
        self._keep(rows)
        self.period = pd.Categorical.from_codes(periods, list(settings.periods))

    def keep_common(self, models: Sequence[str], unshared: Mapping[str, Mask | bool]) -> bool:
        """Keep the rows that every model has. Return whether any model lost a pair by that.

        In its `unshared` rows, a model's gaps do not count against the other models.
        """
        lacking = self.lacks(self.pairs.observed)
        if not (lacking.any() or self.has_gaps(models)):
            return False
        gaps = {model: self.lacks(self.pairs.predicted[model]) for model in models}
        nobody = np.all(list(gaps.values()), axis=0)
        for model, rows in unshared.items():
            gaps[model] &= nobody | np.logical_not(rows)
        # A blank in a gauge's record is no loss where the runs do not reach.
        missed = lacking & ~self._outside_runs(models)
        causes = [(missed, self.pairs.observed.why, ""), *self._shared_causes(gaps)]
        causes += [(gap, self.pairs.predicted[model].why, model) for model, gap in gaps.items()]
        dropped = np.zeros(len(self.index), bool)
        for gap, why, model in causes:
            if gap.any():
                self.entries.append(LedgerEntry("left out", self.index[gap & ~dropped], why, model))
                dropped |= gap
        if dropped.any():
            self._keep(~dropped)
        return bool((dropped & ~lacking & ~nobody).any())

    def _outside_runs(self, models: Sequence[str]) -> Mask:
        outside = np.ones(len(self.index), bool)
        for model in models:
            why = self.pairs.predicted[model].why
            if why is None:
                return np.zeros(len(self.index), bool)
            outside &= self.of_rows(why.isin([OUTSIDE]))
        return outside

    def _shared_causes(self, gaps: Mapping[str, Mask]) -> list[tuple[Mask, Any, str]]:
        """Rows that every model lacks for one stated reason are no one model's fault."""
        stated = [why for model in gaps if (why := self.pairs.predicted[model].why) is not None]
        if len(stated) < max(len(gaps), 2):
            return []
        first, *others = stated
        shared, codes = np.all(list(gaps.values()), axis=0), self.of_rows(first.codes)
        for why in others:
            alike = why.set_categories(first.categories)
            shared &= (self.of_rows(alike.codes) == codes) & (codes >= 0)
        return [(shared, first, "")]

    def ledger_entries(self, models: Sequence[str]) -> list[LedgerEntry]:
        """The whole ledger, in which a row that two periods share counts once."""
        seen = np.zeros(len(self.pairs), bool)
        entries = []
        for entry in (LedgerEntry("used", self.index), *self.entries):
            new = np.zeros(len(self.pairs), bool)
            new[entry.rows] = True
            new &= ~seen
            seen |= new
            entries.append(entry._replace(rows=np.flatnonzero(new)))
        used = entries[0].rows
        sides = [
            ("", self.pairs.observed),
            *((model, self.pairs.predicted[model]) for model in models),
        ]
        return entries + [
            LedgerEntry("altered", used[side.altered.codes[used] >= 0], side.altered, model)
            for model, side in sides
            if side.altered is not None
        ]
