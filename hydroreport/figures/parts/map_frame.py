"""The ground that a map covers, its scale bar and its outline."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from hydroreport.figures.content import wording
from hydroreport.figures.layout.axes import PlotAxis
from hydroreport.figures.layout.canvas import SMALL
from hydroreport.figures.styles import INK, RULE
from hydroreport.formatting import exact
from hydroreport.indicators.blocks import Floats
from hydroreport.readers.outline import Outline

_METRES = {"degrees": 111_195.0, "m": 1.0, "ft": 0.3048}  # in a unit; a degree is of latitude
_MARGIN = 0.16  # of the longer side, which leaves room for names and the scale bar
_MOST_GROWTH = 3  # an outline may widen the stations' own frame by this factor


class _LongitudeAxis(PlotAxis):
    """An axis of longitudes, which may run on past 180°."""

    def tick_labels(self, ticks: Sequence[float]) -> list[str]:
        return super().tick_labels([tick - 360 if tick > 180 else tick for tick in ticks])


def _width(longitudes: Floats) -> float:
    return round(float(np.ptp(longitudes)), 6)


def look_like_degrees(points: Floats) -> bool:
    """Whether x and y are longitude and latitude. A local grid would start near its origin."""
    x, y = points.T
    in_range = x.min() >= -180 and x.max() <= 360 and np.abs(y).max() <= 90
    far_from_origin = np.abs(y).min() > max(np.ptp(points, axis=0).max(), 5)
    return bool(in_range and far_from_origin and (points.round(1) != points).any())


@dataclass
class MapFrame:
    """A frame round the stations. `unit` is degrees, m or ft, or empty if it is not known."""

    stations: Floats
    unit: str
    outline: Outline | None

    def __post_init__(self) -> None:
        points = self.points = self.stations.copy()
        if self.unit == "degrees":
            # Stations on both sides of 180° are neighbours.
            points[:, 0] = min((points[:, 0] + 180) % 360 - 180, points[:, 0] % 360, key=_width)
        low, high = points.min(axis=0), points.max(axis=0)
        # A degree of longitude is shorter than one of latitude, by the cosine of the latitude.
        self.stretch = np.ones(2)
        if self.unit == "degrees":
            self.stretch[0] = max(math.cos(math.radians((low[1] + high[1]) / 2)), 0.05)
        size = ((high - low) * self.stretch).max() or 0.01
        lines = (
            [self._line_by_stations(line) for line in self.outline.lines] if self.outline else []
        )
        # Only lines whose box comes near the stations can be in view.
        near = _MOST_GROWTH * size / self.stretch
        self.lines = [
            line
            for line in lines
            if ((line.min(0) < high + near) & (line.max(0) > low - near)).all()
        ]
        middle, half = (low + high) / 2, (high - low) / 2 + _MARGIN * size / self.stretch
        if self.lines:
            every = np.concatenate([*self.lines, [middle - half, middle + half]])
            if (np.ptp(every, axis=0) * self.stretch).max() <= _MOST_GROWTH * size:
                middle, half = (every.min(0) + every.max(0)) / 2, 0.52 * np.ptp(every, axis=0)
        # Stations along one line would give a frame too thin to read.
        half = np.maximum(half, np.array([0.8, 0.55]) * (half * self.stretch).max() / self.stretch)
        self.low, self.high = middle - half, middle + half
        self.width, self.height = 2 * half * self.stretch

    def _line_by_stations(self, line: Floats) -> Floats:
        """The line, with its longitudes counted as the stations' are."""
        if self.unit != "degrees" or np.abs(line[:, 1]).max() > 90:
            return line
        longitudes = np.unwrap(line[:, 0], period=360)
        turns = np.round((longitudes.mean() - self.points[:, 0].mean()) / 360)
        return np.column_stack([longitudes - 360 * turns, line[:, 1]])

    def axes(self) -> tuple[PlotAxis, PlotAxis]:
        """The x axis and the y axis."""
        x, y = zip(self.low.tolist(), self.high.tolist(), strict=True)
        if self.unit == "degrees":
            longitude = _LongitudeAxis(*x, wording("map-longitude"), unit="°")
            return longitude, PlotAxis(*y, wording("map-latitude"), unit="°")
        return PlotAxis(*x, "x", unit=self.unit), PlotAxis(*y, "y", unit=self.unit)

    def draw(self, ax: Axes) -> None:
        """Give the subplot its true shape, and draw the outline and the scale bar."""
        ax.set_aspect(1 / self.stretch[0])
        ax.spines[:].set_visible(True)
        ax.add_collection(LineCollection(self.lines, color=RULE, linewidth=0.6), autolim=False)
        width = self.width * _METRES.get(self.unit, 1)
        power = 10.0 ** math.floor(math.log10(width / 4))
        length = max(step * power for step in (1, 2, 5) if step * power <= width / 4)
        if not self.unit:
            label = wording("map-own-units", length=exact(length))
        else:
            label = f"{exact(length / 1000)} km" if length >= 1000 else f"{exact(length)} m"
        ends = [0.04, 0.04 + length / width]
        ax.plot(ends, [0.035] * 2, color=INK, solid_capstyle="butt", transform=ax.transAxes)
        ax.text(0.04, 0.05, label, size=SMALL, va="bottom", transform=ax.transAxes)
