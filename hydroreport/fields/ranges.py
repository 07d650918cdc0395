"""Where in its range an equation holds: its errors against an input column."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.fields.round_edges import round_edges
from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.sums import ROUNDING
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Mask
from hydroreport.records import frozen_record
from hydroreport.scoring import Sample, Scale, Selection, Study
from hydroreport.scoring.tables import Columns, labelled

LEAST_PAIRS = 10  # in a range, and in a stretch
_MOST_RANGES = 8
_LOG_RATIO = 30  # the input is on a logarithmic scale if its ends differ by this factor


class ErrorLimit(NamedTuple):
    """The tolerance that errors are held to. Its size is None if nobody has given one."""

    size: float | None
    unit: str
    relative: bool
    origin: str  # user, kind or default


class Stretch(NamedTuple):
    """A span of the input in which every one of a model's pairs is within the tolerance."""

    low: float
    high: float
    n: int


def error_limit(scale: Scale) -> ErrorLimit:
    """The user's tolerance, or else the kind's, or else the default one."""
    if scale.relative and scale.given_tolerance is not None:
        return ErrorLimit(scale.tolerance, "%", True, "user")
    if scale.relative and scale.bearable_error is None:
        return ErrorLimit(scale.tolerance, "%", True, "default")
    origin = "kind" if scale.absolute_tolerance is None else "user"
    return ErrorLimit(scale.bearable_error, scale.quantity.unit, False, origin)


def spans_decades(values: Floats) -> bool:
    """Whether a logarithmic scale suits an input: it is wide, and crowded at its low end."""
    low, high = values.min(), values.max()
    return bool(low > 0 and high >= _LOG_RATIO * low and np.median(values) < high / 4)


@frozen_record
class InputRanges:
    """A sample's errors along the input. The figure, the table and the sentences all use it."""

    whole: Sample

    @cached_property
    def sample(self) -> Sample:
        """The pairs that have a value of the input, in its order, as one group."""
        inputs = self.whole.against
        known = np.flatnonzero(~np.isnan(inputs))
        index = self.whole.index[known[np.argsort(inputs[known], kind="stable")]]
        return replace(self.whole.pooled, picked=index, bounds=np.array([0, len(index)]))

    @property
    def limit(self) -> ErrorLimit:
        """The tolerance."""
        return error_limit(self.whole.scale)

    def errors(self, model: str) -> Floats:
        """P − O in the tolerance's unit. A relative error is NaN where the observation is 0."""
        errors, observed = self.sample.errors(model), self.sample.observed
        if not self.limit.relative:
            return errors
        return 100 * errors / np.where(observed == 0, np.nan, np.abs(observed))

    def within(self, model: str) -> tuple[Floats, Mask]:
        """The input at each pair that has an error, and whether that is within the tolerance."""
        assert self.limit.size is not None
        errors = self.errors(model)
        known = ~np.isnan(errors)
        return self.sample.against[known], np.abs(errors[known]) <= self.limit.size * ROUNDING

    def longest_stretch(self, model: str) -> Stretch | None:
        """The stretch that has the most pairs, if it has enough."""
        inputs, within = self.within(model)
        # One pair beyond the tolerance spoils its value of the input for the other pairs there.
        holds = ~np.isin(inputs, inputs[~within])
        starts, stops = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2).T
        if (stops - starts).max(initial=0) < LEAST_PAIRS:
            return None
        longest = (stops - starts).argmax()
        start, stop = starts[longest], stops[longest]
        return Stretch(float(inputs[start]), float(inputs[stop - 1]), int(stop - start))

    @cached_property
    def by_range(self) -> Sample:
        """A group for each range, from `low` to just under `high`. The last includes `high`.

        A range with too few pairs is joined to its neighbour.
        """
        inputs = self.sample.against
        most = min(len(inputs) // LEAST_PAIRS, _MOST_RANGES)
        first, *inner, last = round_edges(inputs[0], inputs[-1], most, log=spans_decades(inputs))
        edges, bounds = [first], [0]
        for edge, cut in zip(inner, np.searchsorted(inputs, inner).tolist(), strict=True):
            if min(cut - bounds[-1], len(inputs) - cut) >= LEAST_PAIRS:
                edges.append(edge)
                bounds.append(cut)
        groups = pd.DataFrame({"low": edges, "high": [*edges[1:], last]})
        return replace(self.sample, bounds=np.array([*bounds, len(inputs)]), groups=groups)

    def where_enough(self, model: str, values: Floats) -> Floats:
        """A value for each range, with NaN where the model has too few pairs."""
        return np.where(self.by_range.n(model) >= LEAST_PAIRS, values, np.nan)

    def shares_within(self, model: str) -> Floats:
        """The percentage of the model's errors in each range that are within the tolerance."""
        if self.limit.size is None:
            return np.full(len(self.by_range.groups), np.nan)
        inputs, within = self.within(model)
        ranges = np.searchsorted(self.by_range.groups["low"], inputs, "right") - 1
        shares = 100 * pd.Series(within).groupby(ranges).mean().reindex(self.by_range.groups.index)
        return self.where_enough(model, shares.to_numpy())


def input_ranges(study: Study) -> list[InputRanges]:
    """The ranges of each sample that has values of the input."""
    return [InputRanges(sample) for sample in study.samples if sample.has_against]


def range_table(study: Study, selection: Selection) -> pd.DataFrame:
    """One row for each parameter, period, range and model. The stations are pooled."""
    if study.pairs.against is None:
        raise InputError(Message("ranges-need-against"))
    by_sample = {ranges.by_range: ranges for ranges in input_ranges(study)}

    def rows(sample: Sample) -> Iterable[Columns]:
        ranges = by_sample[sample]
        for model in study.models:
            columns = {"low": sample.groups["low"], "high": sample.groups["high"], "model": model}
            columns["n"] = sample.n(model)
            for indicator in selection.indicators:
                values = selection.score(sample, indicator, model).values
                columns[indicator.key] = ranges.where_enough(model, values)
            yield columns | {"within_tolerance": ranges.shares_within(model)}

    labels = tuple(name for name in (study.parameter_column, study.period_column) if name)
    return labelled(replace(study, by=labels), by_sample, rows)
