"""The axes of values: their limits, scale, ticks and label. Lengths are in inches."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axis import Axis, YAxis
from matplotlib.scale import SymmetricalLogTransform
from matplotlib.ticker import FixedLocator, Formatter, Locator, MaxNLocator, NullLocator

from hydroreport.errors import InputError
from hydroreport.figures.content import wording
from hydroreport.figures.layout.canvas import LABEL, SMALL
from hydroreport.figures.layout.text import shorten, text_width
from hydroreport.formatting import power_of_ten, significant
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Quantity
from hydroreport.records import frozen_record

_MARGIN = 0.04
_TICK_HEIGHT = 0.16
_OUTLIER_RATIO = 40  # an error so many times the usual one makes the axis logarithmic
# The most that a logarithmic axis spans, as the ratio of its ends. Smaller values lie near zero.
_WIDEST_RATIO = 1e30
# matplotlib overflows above the first, and takes all that is below the second for zero.
_LARGEST, _SMALLEST = 1e304, 1e-280


@frozen_record
class PlotAxis:
    """A linear axis, labelled "`role`: `name` (`unit`)". `low` is at the left or the bottom."""

    low: float
    high: float
    role: str = ""
    name: str = ""
    unit: str = ""
    ticks: Sequence[float] | None = None  # None to have them chosen

    log = False

    def __post_init__(self) -> None:
        check_drawable(self.low, self.high)

    def position(self, values: Floats) -> Floats:
        """Where the values lie along the axis, from 0 to 1."""
        return (values - self.low) * (1 / (self.high - self.low))

    def value(self, positions: Floats) -> Floats:
        """The values at positions from 0 to 1."""
        return self.low + positions * (self.high - self.low)

    def stretched(self, factor: float) -> "PlotAxis":
        """The same axis with room added at its high end."""
        return replace(self, high=float(self.value(np.array([factor]))[0]))

    @cached_property
    def _offset(self) -> float:
        """What is taken off values such as 1e9 ± 1, whose ticks would be too long to print."""
        span = abs(self.high - self.low)
        if abs(self.low) < 2e4 * span:
            return 0.0
        return round(self.low, -math.ceil(math.log10(span)) - 1)

    @cached_property
    def _exponent(self) -> int:
        size = math.log10(max(abs(self.low - self._offset), abs(self.high - self._offset)))
        return 0 if -3 < size < 6 else 3 * math.floor(size / 3)

    def tick_labels(self, ticks: Sequence[float]) -> list[str]:
        """Print the ticks, all with the fewest decimals that keep them exact."""
        shown = (np.asarray(ticks, float) - self._offset) / 10.0**self._exponent
        slack = 0.01 * np.abs(np.diff(shown)).min(initial=1)
        decimals = 0
        while decimals < 9 and (abs(shown.round(decimals) - shown) > slack).any():
            decimals += 1
        return [f"{tick:z,.{decimals}f}".replace("-", "−") for tick in shown]

    def label(self, room: float) -> str:
        """The axis's label. If room is short, the name is cut and the unit is kept."""
        unit, ending = self.unit, ""
        if self._exponent:
            unit = f"{power_of_ten(self._exponent)} {unit}".strip()
        if self._offset:
            sign = "−" if self._offset > 0 else "+"
            ending = f" {sign} {abs(self._offset):,.15g}"
        if unit:
            ending += f" ({unit})"
        room_for_name = room - text_width(f"{self.role}: {ending}", LABEL)
        fits = room_for_name > min(0.6, text_width(self.name, LABEL))
        name = shorten(self.name, room_for_name, LABEL) if fits else ""
        return shorten(": ".join(filter(None, (self.role, name))) + ending, room, LABEL).strip()

    def locator(self, length: float, vertical: bool) -> Locator:
        """Choose as many ticks as have room for their labels."""

        def room_for_one(ticks: Sequence[float]) -> float:
            return _TICK_HEIGHT if vertical else self._widest_label(ticks) + 0.07

        if self.ticks is not None:
            if not self.ticks or length > room_for_one(self.ticks) * len(self.ticks):
                return FixedLocator(self.ticks)
            # Every other tick, with zero among them.
            start = self.ticks.index(0) % 2 if 0 in self.ticks else 0
            return FixedLocator(self.ticks[start::2])
        for bins in range(min(max(round(length / 0.36), 5), 7), 1, -1):
            locator = MaxNLocator(bins, steps=[1, 2, 5, 10])
            ticks = self._visible_ticks(locator)
            step = abs((ticks[-1] - ticks[0]) / (self.high - self.low)) / max(len(ticks) - 1, 1)
            if step * length > room_for_one(ticks):
                break
        return locator

    def _visible_ticks(self, locator: Locator) -> list[float]:
        low, high = sorted((self.low, self.high))
        return [tick for tick in locator.tick_values(low, high) if low <= tick <= high] or [low]

    def _widest_label(self, ticks: Sequence[float]) -> float:
        return text_width("\n".join(self.tick_labels(ticks)), SMALL)

    def tick_width(self, length: float) -> float:
        """The width of the widest tick label, if this is a vertical axis of that length."""
        if self.ticks == ():
            return 0.0
        return self._widest_label(self._visible_ticks(self.locator(length, vertical=True)))

    def scale(self) -> dict[str, Any]:
        """Keywords for `set_xscale`; none for a linear axis."""
        return {}

    def set_ticks(self, axis: Axis, length: float) -> None:
        """Give matplotlib's axis its ticks and their labels."""
        axis.set_major_locator(self.locator(length, isinstance(axis, YAxis)))
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(_TickFormatter(self))


class _TickFormatter(Formatter):
    def __init__(self, plot_axis: PlotAxis) -> None:
        self.plot_axis = plot_axis

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.plot_axis.tick_labels([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        return self.plot_axis.tick_labels(values)


@frozen_record
class LogAxis(PlotAxis):
    """A logarithmic axis. It can be linear near zero, so that zeros have a place."""

    linear_below: float = 0.0

    log = True
    _offset = 0.0
    _exponent = 0

    def _logarithm(self, values: Any) -> Floats:
        if not self.linear_below:
            return np.log10(values)
        transform = SymmetricalLogTransform(10, self.linear_below, 0.6)
        return transform.transform(np.asarray(values, float))

    def position(self, values: Floats) -> Floats:
        low, high = self._logarithm([self.low, self.high])
        return (self._logarithm(values) - low) / (high - low)

    def value(self, positions: Floats) -> Floats:
        low, high = self._logarithm([self.low, self.high])
        logarithms = low + positions * (high - low)
        if not self.linear_below:
            return 10**logarithms
        return SymmetricalLogTransform(10, self.linear_below, 0.6).inverted().transform(logarithms)

    def tick_labels(self, ticks: Sequence[float]) -> list[str]:
        if all(1e-4 <= abs(tick) < 1e6 for tick in ticks if tick):
            return [significant(tick, 1) for tick in ticks]
        return [_as_power(tick) for tick in ticks]

    def locator(self, length: float, vertical: bool) -> Locator:
        least, most = self.linear_below or self.low, max(self.high, -self.low)
        powers = 10.0 ** np.arange(math.ceil(math.log10(least) - 1e-9), math.log10(most) + 1e-9)
        decade_length = np.ptp(self.position(np.array([least, 10 * least]))) * length
        label_width = self._widest_label(list(np.copysign(powers, self.low))) + 0.05
        stride = math.ceil((_TICK_HEIGHT if vertical else label_width) / decade_length)
        powers = powers[::-1][::stride]
        if not self.linear_below:
            return FixedLocator(powers[::-1].tolist())
        powers = powers[np.log10(powers / least) + 0.67 > 0.6 * stride]  # not too close to zero
        return FixedLocator([*-powers[-powers >= self.low], 0, *powers[::-1]])

    def scale(self) -> dict[str, Any]:
        if not self.linear_below:
            return {"value": "log"}
        return {"value": "symlog", "linthresh": self.linear_below, "linscale": 0.6}


def _as_power(tick: float) -> str:
    if tick == 0:
        return "0"
    sign = "−" if tick < 0 else ""
    return sign + power_of_ten(round(math.log10(abs(tick))))


class DirectionAxis(PlotAxis):
    """An axis of directions in degrees, which may run on past north."""

    def tick_labels(self, ticks: Sequence[float]) -> list[str]:
        return super().tick_labels([tick if tick == 360 else tick % 360 for tick in ticks])

    def locator(self, length: float, vertical: bool) -> Locator:
        if self.high - self.low < 200:
            return super().locator(length, vertical)
        step = 90 if length * 90 / (self.high - self.low) > 0.24 else 180
        return FixedLocator(range(-360, 721, step))


def check_drawable(low: float, high: float) -> None:
    """Refuse limits that are too large or too small for matplotlib."""
    size = max(abs(low), abs(high))
    if size > _LARGEST or 0 < size < _SMALLEST:
        raise InputError(Message("figure-values-out-of-range", size=size))


def with_margin(low: float, high: float) -> tuple[float, float]:
    """Widen limits by a margin, even if they are equal."""
    margin = _MARGIN * (high - low)
    if high - low <= 1e-13 * abs(high):
        margin = 0.1 * abs(high) or 1.0
    return low - margin, high + margin


def extent(arrays: Sequence[Floats]) -> tuple[float, float]:
    """The least and the greatest value, ignoring NaN."""
    low = np.fmin.reduce([np.fmin.reduce(values) for values in arrays if len(values)])
    high = np.fmax.reduce([np.fmax.reduce(values) for values in arrays if len(values)])
    return float(low), float(high)


def subsample(arrays: Sequence[Floats]) -> Floats:
    """Up to 5,000 evenly spaced values of each array, which is enough to choose a scale."""
    return np.concatenate([values[:: len(values) // 5000 + 1] for values in arrays])


def error_axis(errors: list[Floats], role: str, unit: str) -> PlotAxis:
    """An axis centred on zero; logarithmic beyond the usual errors if outliers would hide them."""
    largest = max(map(abs, extent(errors)))
    sizes = np.abs(subsample(errors))
    sizes = sizes[sizes > 0]
    usual = np.quantile(sizes, 0.9) if len(sizes) else largest
    if largest <= _OUTLIER_RATIO * usual:
        return PlotAxis(*with_margin(-largest, largest), role, unit=unit)
    linear_below = 10.0 ** np.round(np.log10(usual))
    return LogAxis(-2 * largest, 2 * largest, role, unit=unit, linear_below=linear_below)


def value_axis(
    quantity: Quantity,
    observed: Sequence[Floats],
    predicted: Sequence[Floats],
    *,
    name: str,
    role: str = "",
    log_below: float = 0.025,
) -> PlotAxis:
    """Choose an axis that holds all the values.

    It is logarithmic if half the observations would lie in the share `log_below` of a linear one.
    """
    least_observed, most_observed = extent(observed)
    low, high = extent([np.array([least_observed, most_observed]), *predicted])
    if not role and not name:
        name = wording("figure-value")
    label = role, name, quantity.unit
    if quantity.circular and 1 < high - low <= 720:
        return DirectionAxis(*with_margin(low, high), *label)
    values = subsample(observed)
    positive = values[values > 0]
    can_be_log = len(positive) > 0 and least_observed >= 0 and not quantity.arbitrary_zero
    if not can_be_log or np.median(positive) > log_below * high or low > high / 40:
        return PlotAxis(*with_margin(low, high), *label)
    small = max(float(np.quantile(positive, 0.02)), high / _WIDEST_RATIO)
    if low > small / 1000:
        margin = (high / low) ** _MARGIN
        return LogAxis(low / margin, high * margin, *label)
    linear_below = 10.0 ** math.floor(math.log10(small))
    margin = (high / linear_below) ** _MARGIN
    low = min(low * margin, 0) - 0.25 * linear_below
    return LogAxis(low, high * margin, *label, linear_below=linear_below)
