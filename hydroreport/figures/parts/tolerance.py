"""The tolerance band, and the share of the pairs that lie within a tolerance."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from hydroreport.figures.styles import BAND, BAND_EDGE
from hydroreport.formatting import UNDEFINED, exact, with_unit
from hydroreport.indicators import blocks
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample, Scale


class ToleranceBand(NamedTuple):
    """The tolerance on each side of a perfect prediction."""

    relative: bool
    tolerance: float  # in `unit`, which is % if it is relative
    unit: str

    def __str__(self) -> str:
        return "±" + tolerance_text(self.tolerance, self.unit)

    def draw(self, ax: Axes, observed: Floats, middle: Floats | float) -> None:
        """Shade the band behind the points. Its edges are in front, as many points can hide it."""
        half = np.full(len(observed), self.tolerance)
        if self.relative:
            half = np.abs(observed) * (self.tolerance / 100)
        ax.fill_between(observed, middle - half, middle + half, color=BAND, linewidth=0, zorder=1)
        for edge in middle - half, middle + half:
            ax.plot(observed, edge, color=BAND_EDGE, linewidth=0.45, zorder=3.5)


def tolerance_band(scale: Scale) -> ToleranceBand | None:
    """The band; None if relative errors mean nothing and no absolute tolerance is set."""
    if scale.relative:
        return ToleranceBand(True, scale.tolerance, "%")
    if scale.absolute_tolerance is None:
        return None
    return ToleranceBand(False, scale.absolute_tolerance, scale.quantity.unit)


def share_within(sample: Sample, model: str, limit: float, *, relative: bool) -> float:
    """The percentage of errors up to `limit`, counted as for the tables so that both agree."""
    sums = sample.pooled.sums(model)
    if not relative:
        return float(100 * sums.within(blocks.absolute_errors, limit) / sums.n)
    with np.errstate(divide="ignore", invalid="ignore"):  # observations of zero are not counted
        return float(100 * sums.within(blocks.relative_errors, limit / 100) / sums.n_relative)


def tolerance_text(limit: float, unit: str) -> str:
    """Print a tolerance with the digits that the user gave it."""
    return with_unit(exact(float(f"{limit:.9e}")), unit)


def share_text(share: float) -> str:
    """Print a percentage in few characters, but never as 100% or 0% unless it is all or none."""
    if math.isnan(share):
        return UNDEFINED
    if 99.9 < share < 100:
        return ">99.9%"
    if 0 < share < 0.1:
        return "<0.1%"
    return f"{share:.1f}%" if 99 < share < 100 or 0 < share < 1 else f"{share:.0f}%"
