"""A parameter's scale: its unit and kind, whether relative errors mean anything, the tolerance."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from hydroreport.indicators import Indicator
from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Quantity
from hydroreport.records import frozen_record
from hydroreport.scoring.kinds import KINDS, Kind, decide_kind
from hydroreport.settings import Settings

DEFAULT_TOLERANCE = 10.0
# With a larger share of zeros, δ95 would skip more pairs than the 5% beyond it.
_OFTEN_ZERO = 0.05
# Observations below this share of the mean are tiny. Relative errors are unfit if these make up
# most of Σδ, and this many times their share of the pairs.
_TINY, _OUT_OF_PROPORTION = 0.1, 3
# Signs cancel enough to spoil the mean when |Ō| is below this share of the mean of |O|.
_CANCELLING = 0.8

Cause = Literal["fit", "set", "arbitrary_zero", "sign_change", "zeros", "tiny"]


class Fitness(NamedTuple):
    """Whether an error may be divided by each observation, and by their mean, and why."""

    observation: bool
    mean: bool
    cause: Cause
    # For "zeros", the share of observations that are; for "tiny", how many hold what share of Σδ.
    share: float = 0.0
    tiny_count: int = 0

    @property
    def reason(self) -> str:
        """The cause in words."""
        percent = f"{self.share:.0%}"
        return str(Message(f"fitness-{self.cause}", percent=percent, count=self.tiny_count))


@frozen_record
class Scale:
    """How a parameter's errors are judged. It is the same for all its stations and periods."""

    quantity: Quantity
    totals: Callable[[], "ObservedTotals"]
    relative_errors: bool | None  # the setting: whether they mean something
    given_tolerance: float | None  # percent
    absolute_tolerance: float | None  # in the quantity's unit
    given_kind: str | None
    has_times: bool
    is_tidal: Callable[[], bool]

    @classmethod
    def of(
        cls,
        parameter: str,
        quantity: Quantity,
        totals: Callable[[], "ObservedTotals"],
        settings: Settings,
        *,
        has_times: bool,
        is_tidal: Callable[[], bool],
    ) -> "Scale":
        """The scale of a parameter, with the settings that name it."""
        names = str(parameter), quantity.name
        return cls(
            quantity,
            totals,
            relative_errors=settings.relative_errors.of(*names),
            given_tolerance=settings.tolerance.of(*names),
            absolute_tolerance=settings.absolute_tolerance.of(*names),
            given_kind=settings.kind.of(*names),
            has_times=has_times,
            is_tidal=is_tidal,
        )

    @cached_property
    def kind(self) -> Kind:
        """The kind of study: as the settings say, or else as the name, unit and data show."""
        if self.given_kind:
            return KINDS[self.given_kind]
        return decide_kind(self.quantity, self.has_times, self.is_tidal)

    @property
    def bearable_error(self) -> float | None:
        """The tolerance in the quantity's unit: the user's or, if they gave none, the field's."""
        if self.absolute_tolerance is None and self.given_tolerance is None:
            return self.kind.tolerance_in(self.quantity.unit)
        return self.absolute_tolerance

    @cached_property
    def fitness(self) -> Fitness:
        """Whether relative errors mean something: as the settings say, or else as the data show."""
        if self.relative_errors is None:
            return self.totals().fitness(self.quantity)
        return Fitness(self.relative_errors, self.relative_errors, "set")

    @property
    def tolerance(self) -> float:
        """The relative error, in percent, that the application can bear."""
        return DEFAULT_TOLERANCE if self.given_tolerance is None else self.given_tolerance

    @property
    def relative(self) -> bool:
        """Whether findings and figures speak of relative errors, and not absolute ones."""
        only_absolute = self.absolute_tolerance is not None and self.given_tolerance is None
        return self.fitness.observation and not only_absolute

    def suits(self, indicator: Indicator) -> bool:
        """False if the indicator divides by something that means nothing here."""
        return not indicator.scaled_by or getattr(self.fitness, indicator.scaled_by)


@dataclass(frozen=True)
class ObservedTotals:
    """The counts and sums that fitness is judged by. Those of different stations add up."""

    n: int
    negative: int
    positive: int
    total: float  # ΣO
    size: float  # Σ|O|
    tiny: int
    delta: Floats  # Σδ of each model
    tiny_delta: Floats  # the same over the tiny observations

    @np.errstate(over="ignore", invalid="ignore")
    def __add__(self, other: "ObservedTotals") -> "ObservedTotals":
        return ObservedTotals(
            *(first + second for first, second in zip(astuple(self), astuple(other), strict=True))
        )

    def fitness(self, quantity: Quantity) -> Fitness:
        """Judge whether an error may be divided by each observation, and by their mean."""
        if quantity.arbitrary_zero or quantity.circular:
            return Fitness(False, False, "arbitrary_zero")
        if self.negative and self.positive:
            return Fitness(False, abs(self.total) >= _CANCELLING * self.size, "sign_change")
        zeros = 1 - (self.negative + self.positive) / self.n
        if zeros > _OFTEN_ZERO:
            return Fitness(False, True, "zeros", zeros)
        with np.errstate(invalid="ignore"):
            shares = self.tiny_delta / np.where(self.delta > 0, self.delta, 1)
        # If the tiny observations' sum has overflowed, they make up all of Σδ.
        share = float(np.max(np.where(np.isinf(self.tiny_delta), 1, shares)))
        if share > max(0.5, _OUT_OF_PROPORTION * self.tiny / self.n):
            return Fitness(False, True, "tiny", share, self.tiny)
        return Fitness(True, True, "fit")


@np.errstate(over="ignore", under="ignore", invalid="ignore")
def observed_totals(
    observed: Floats, predictions: Iterable[Floats], bounds: Indices
) -> ObservedTotals:
    """Total one parameter's pairs, which `bounds` cuts into groups.

    An observation is tiny only beside its own group's mean, so a small river is not tiny.
    """
    size, counts = np.abs(observed), np.diff(bounds)
    totals = np.add.reduceat(size, bounds[:-1])
    size[size == 0] = np.inf
    tiny = np.flatnonzero(size < (_TINY * totals / counts).repeat(counts))
    deltas = []
    for predicted in predictions:
        delta = predicted - observed
        delta /= size
        total = np.abs(delta, out=delta).sum()
        if np.isnan(total):  # the model is absent somewhere
            total = np.nansum(delta)
        deltas.append((total, np.nansum(delta[tiny])))
    below, above = (int(np.count_nonzero(side)) for side in (observed < 0, observed > 0))
    sums = float(observed.sum()), float(totals.sum())
    return ObservedTotals(len(observed), below, above, *sums, len(tiny), *np.transpose(deltas))
