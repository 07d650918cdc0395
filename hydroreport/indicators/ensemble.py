"""Indicators of an ensemble: how much its 95% band covers, how wide it is, and CRPS."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.indicators.indicator import CONSTANT_OBSERVED, Indicator, Kind, Score
from hydroreport.indicators.sums import Sums
from hydroreport.messages import Message

NO_ENSEMBLE = Message("undefined-no-ensemble")
_PAIRS_AT_ONCE = 1024  # so that their members stay in the processor's cache


class Members(NamedTuple):
    """What an ensemble's members give at each pair. NaN where none of them has a value."""

    low: Floats  # the lower edge of the 95% band
    median: Floats
    high: Floats
    crps: Floats

    @classmethod
    def of(cls, members: Sequence[Floats] | Floats, observed: Floats) -> "Members":
        """Take an array for each member, and the observations."""
        summary = np.empty((4, len(observed)))
        for start in range(0, len(observed), _PAIRS_AT_ONCE):
            pairs = slice(start, start + _PAIRS_AT_ONCE)
            ranked, counts = _ranked([member[pairs] for member in members])
            summary[:3, pairs] = _quantiles(ranked, counts, [0.025, 0.5, 0.975])
            summary[3, pairs] = _crps(ranked, counts, observed[pairs])
        return cls(*summary)

    def take(self, pairs: Indices) -> "Members":
        """The same at some of the pairs."""
        return Members(*(values[pairs] for values in self))


def _ranked(members: Sequence[Floats]) -> tuple[Floats, Indices]:
    """A sorted row for each pair, with NaN last, and the number of members that have a value."""
    ranked = np.array(members, float, order="F").T
    ranked.sort(axis=1)
    if np.isfinite(ranked[:, [0, -1]]).all():
        return ranked, np.full(len(ranked), len(members))
    if (infinite := np.isinf(ranked)).any():
        ranked[infinite] = np.nan
        ranked.sort(axis=1)
    return ranked, np.count_nonzero(~np.isnan(ranked), axis=1)


def _quantiles(ranked: Floats, counts: Indices, shares: Sequence[float]) -> Floats:
    """A row for each share. It is `np.nanquantile`, which would loop over pairs in Python."""
    position = np.outer(shares, np.maximum(counts - 1, 0))
    rows, whole = np.arange(len(counts)), position.astype(np.intp)
    below, above = ranked[rows, whole], ranked[rows, np.ceil(position).astype(np.intp)]
    return below + (above - below) * (position - whole)


def _crps(ranked: Floats, counts: Indices, observed: Floats) -> Floats:
    """Each pair's CRPS. With sorted members, the sum over every two of them is one product.

    It writes over `ranked`, since new arrays would take longer than the arithmetic.
    """
    with np.errstate(all="ignore"):
        errors = np.subtract(ranked, observed[:, np.newaxis], out=ranked)
        if counts.min() < errors.shape[1]:
            errors[np.isnan(errors)] = 0
        weighted = np.einsum("ij,j", errors, np.arange(errors.shape[1]) + 0.5) / counts
        too_high = np.einsum("ij->i", np.maximum(errors, 0, out=errors))
        return 2 * (too_high - weighted) / counts


def _is_covered(observed: Floats, members: Members) -> Floats:
    is_covered = (members.low <= observed) & (observed <= members.high)
    return np.where(np.isnan(members.median), np.nan, is_covered)


@dataclass(frozen=True, eq=False, kw_only=True)
class EnsembleIndicator(Indicator):
    """A record for the mean of a value that `of_pairs` gives each pair, divided by `function`."""

    of_pairs: Callable[[Floats, Members], Floats]
    kind: Kind = "ensemble"

    def score_unguarded(self, sums: Sums) -> Score:
        """Undefined, because sums have no members. Pairs that have them go to `score_members`."""
        return Score.undefined(sums.n.shape, NO_ENSEMBLE)

    def score_members(self, sums: Sums, of_pairs: Floats) -> Score:
        """The indicator for each segment of the sums, given the values of its pairs."""
        divisors, reasons = super().score_unguarded(sums)
        known, starts = ~np.isnan(of_pairs), (np.cumsum(sums.n) - sums.n).astype(np.intp)
        means = np.add.reduceat(np.where(known, of_pairs, 0), starts)
        means /= np.add.reduceat(known, starts, dtype=np.intp)
        reasons = np.where(np.isnan(means), str(self.otherwise), np.asarray(reasons, object))
        return Score(means / divisors, reasons)


def _one(sums: Sums) -> Floats:
    return np.ones(sums.n.shape)


ENSEMBLE = (
    EnsembleIndicator(
        "crps", "CRPS", family="ensemble", unit="data",
        formula=r"\frac{1}{n}\sum \left(\frac{1}{M}\sum_j |P_j - O|"
        r" - \frac{1}{2M^2}\sum_{j,k} |P_j - P_k|\right)",
        of_pairs=lambda observed, members: members.crps, function=_one,
    ),
    EnsembleIndicator(
        "p_factor", "P-factor", family="ensemble", range=(0, 1), ideal=0.95,
        formula=r"\frac{1}{n}\,N(P_{2.5} \le O \le P_{97.5})",
        of_pairs=_is_covered, function=_one,
    ),
    EnsembleIndicator(
        "r_factor", "R-factor", family="ensemble", range=(0, math.inf), ideal=None,
        formula=r"\frac{1}{n\,\sigma_O}\sum (P_{97.5} - P_{2.5})",
        of_pairs=lambda observed, members: members.high - members.low,
        function=lambda sums: sums.sd_observed,
        undefined_when=(CONSTANT_OBSERVED,),
    ),
)  # fmt: skip


def with_width(indicators: tuple[Indicator, ...]) -> tuple[Indicator, ...]:
    """The indicators, and the R-factor if they have the P-factor: a wide band holds anything."""
    _, p_factor, r_factor = ENSEMBLE
    if p_factor in indicators and r_factor not in indicators:
        return (*indicators, r_factor)
    return indicators
