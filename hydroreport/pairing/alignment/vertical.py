"""A run with several depths, read at the depth of each observation."""

from functools import cached_property

import numpy as np

from hydroreport.pairing.alignment.timeline import average, between, expand
from hydroreport.pairing.pairs import Floats, Ints, Mask
from hydroreport.records import frozen_record

# Depths that differ only by the rounding of a unit conversion or a 32-bit file are the same.
_SLACK = 1e-6


@frozen_record
class Profiles:
    """The layers at each stamp of a timeline, from the top down. Layers may move with the tide."""

    starts: Ints  # where each stamp's rows start, and then where the last ends
    depth: Floats  # NaN in a series that has no depths
    rows: Ints  # of the run, which hold the values
    thickness: Floats | None = None  # if the source states it; `depth` is then the layer's middle

    def read(
        self, values: Floats, stamps: Ints, depth: Floats, vertical: str, circular: Mask | None
    ) -> Floats:
        """A run's value at each stamp and depth. Beyond the outer layers, interpolation has NaN."""
        top, bottom = self.starts[stamps], self.starts[stamps + 1] - 1
        if vertical in ("surface", "bottom"):
            return values[self.rows[top if vertical == "surface" else bottom]]
        if vertical == "average":
            layers, _, begins = expand(top, bottom - top + 1)
            return average(values[self.rows[layers]], self._weights[layers], begins, circular)
        above, below = self._bracket(top, bottom, depth)
        upper, lower = self.depth[above], self.depth[below]
        share = np.divide(depth - upper, lower - upper, out=np.zeros(len(top)), where=lower > upper)
        share = np.clip(share, 0, 1)
        if vertical == "nearest":
            return values[self.rows[np.where(share > 0.5, below, above)]]
        slack = _SLACK * np.maximum(np.abs(depth), 1)
        at_depth = between(values[self.rows[above]], values[self.rows[below]], share, circular)
        if self.thickness is not None:
            # An outer layer's value holds as far as that layer reaches.
            upper = upper - np.nan_to_num(self.thickness[above]) / 2
            lower = lower + np.nan_to_num(self.thickness[below]) / 2
        return np.where((depth < upper - slack) | (depth > lower + slack), np.nan, at_depth)

    def _bracket(self, above: Ints, below: Ints, depth: Floats) -> tuple[Ints, Ints]:
        """The neighbouring rows around each depth, by one binary search over all the profiles."""
        while (wide := below - above > 1).any():
            middle = (above + below) // 2
            deeper = self.depth[middle] <= depth
            above = np.where(wide & deeper, middle, above)
            below = np.where(wide & ~deeper, middle, below)
        return above, below

    @cached_property
    def _weights(self) -> Floats:
        """Each layer's thickness. If none is stated, layers meet halfway between their depths."""
        down = np.append(np.diff(self.depth), np.nan)
        down[self.starts[1:] - 1] = np.nan
        up = np.roll(down, 1)
        # The outer layers reach as far the other way.
        both = np.where(np.isnan(up), down, up) + np.where(np.isnan(down), up, down)
        by_spacing = np.nan_to_num(both / 2, nan=1.0)
        if self.thickness is None:
            return by_spacing
        return np.where(np.isnan(self.thickness), by_spacing, self.thickness)
