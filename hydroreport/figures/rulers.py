"""An axis: its limits, scale, ticks and label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.axis import Axis, YAxis
from matplotlib.scale import SymmetricalLogTransform
from matplotlib.ticker import FixedLocator, Formatter, Locator, MaxNLocator, NullLocator

from hydroreport.errors import InputError
from hydroreport.figures.canvas import LABEL, SMALL
from hydroreport.figures.lettering import shortened, width
from hydroreport.formatting import power_of_ten, significant
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.pairing.pairs import Quantity

_MARGIN = 0.04
# A scale is logarithmic when a linear one would press half the observations into this share.
_SQUASHED = 0.025
# The most that a logarithmic axis spans, as the ratio of its ends. Smaller values lie near zero.
_WIDEST_RATIO = 1e30
# matplotlib overflows above the one, and takes all that is below the other for zero.
_LARGEST, _SMALLEST = 1e304, 1e-280


def check_drawable(size: float) -> None:
    """Refuse an axis whose largest value, without its sign, is `size`."""
    if size > _LARGEST or 0 < size < _SMALLEST:
        raise InputError(Message("figure-values-out-of-range", size=size))


@dataclass(frozen=True, eq=False)
class Ruler:
    """A linear axis, labelled "`role`: `name` (`unit`)". `low` is at the left or the bottom."""

    low: float
    high: float
    role: str = ""
    name: str = ""
    unit: str = ""
    ticks: Sequence[float] | None = None

    log = False

    def __post_init__(self) -> None:
        check_drawable(max(abs(self.low), abs(self.high)))

    def position(self, values: Floats) -> Floats:
        """From 0 to 1 along the axis."""
        return (values - self.low) * (1 / (self.high - self.low))

    def value(self, positions: Floats) -> Floats:
        return self.low + positions * (self.high - self.low)

    def stretched(self, factor: float) -> "Ruler":
        """With room added at the top."""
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

    def texts(self, ticks: Sequence[float]) -> list[str]:
        shown = (np.asarray(ticks, float) - self._offset) / 10.0**self._exponent
        slack = 0.01 * np.abs(np.diff(shown)).min(initial=1)
        decimals = next((d for d in range(9) if (abs(shown.round(d) - shown) <= slack).all()), 9)
        return [f"{tick:z,.{decimals}f}".replace("-", "−") for tick in shown]

    def label(self, room: float) -> str:
        """The name gives way to the unit where room is short."""
        unit = (
            f"{power_of_ten(self._exponent)} {self.unit}".strip() if self._exponent else self.unit
        )
        sign = "−" if self._offset > 0 else "+"
        tail = f" {sign} {abs(self._offset):,.15g}" if self._offset else ""
        tail += f" ({unit})" if unit else ""
        left = room - width(f"{self.role}: {tail}", LABEL)
        fits = left > min(0.6, width(self.name, LABEL))
        name = shortened(self.name, left, LABEL) if fits else ""
        return shortened(": ".join(filter(None, (self.role, name))) + tail, room, LABEL).strip()

    def locator(self, length: float, upright: bool) -> Locator:
        """As many ticks as have room for their labels."""

        def needs(ticks: Sequence[float]) -> float:
            return 0.16 if upright else self._widest(ticks) + 0.07

        if self.ticks is not None:
            roomy = not self.ticks or length > needs(self.ticks) * len(self.ticks)
            # Every other one, with zero among them.
            start = self.ticks.index(0) % 2 if 0 in self.ticks else 0
            return FixedLocator(self.ticks if roomy else self.ticks[start::2])
        for bins in range(min(max(round(length / 0.36), 5), 7), 1, -1):
            locator = _Round(bins, steps=[1, 2, 5, 10])
            ticks = self._within(locator)
            step = abs((ticks[-1] - ticks[0]) / (self.high - self.low)) / max(len(ticks) - 1, 1)
            if step * length > needs(ticks):
                break
        return locator

    def _within(self, locator: Locator) -> list[float]:
        low, high = sorted((self.low, self.high))
        return [tick for tick in locator.tick_values(low, high) if low <= tick <= high] or [low]

    def _widest(self, ticks: Sequence[float]) -> float:
        return width("\n".join(self.texts(ticks)), SMALL)

    def tick_width(self, length: float) -> float:
        """Inches taken by the widest tick label."""
        return 0.0 if self.ticks == () else self._widest(self._within(self.locator(length, True)))

    def scale(self) -> dict[str, Any]:
        """Keywords for `set_xscale`; none for a linear axis."""
        return {}

    def mark(self, axis: Axis, length: float) -> None:
        axis.set_major_locator(self.locator(length, isinstance(axis, YAxis)))
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(_Texts(self))


class _Round(MaxNLocator):
    """Without the ticks beyond each end, which take as long to make as the others."""

    def tick_values(self, vmin: float, vmax: float) -> list[float]:
        low, high = sorted((vmin, vmax))
        return [tick for tick in super().tick_values(low, high) if low <= tick <= high]


class _Texts(Formatter):
    def __init__(self, ruler: Ruler) -> None:
        self.ruler = ruler

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.ruler.texts([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        return self.ruler.texts(values)


@dataclass(frozen=True, eq=False)
class LogRuler(Ruler):
    """Logarithmic; with a `floor`, linear within that of zero, so that zeros have a place."""

    floor: float = 0.0

    log = True
    _offset = 0.0
    _exponent = 0

    def _forward(self, values: Any) -> Floats:
        if not self.floor:
            return np.log10(values)
        return SymmetricalLogTransform(10, self.floor, 0.6).transform(np.asarray(values, float))

    def position(self, values: Floats) -> Floats:
        low, high = self._forward([self.low, self.high])
        return (self._forward(values) - low) / (high - low)

    def value(self, positions: Floats) -> Floats:
        low, high = self._forward([self.low, self.high])
        along = low + positions * (high - low)
        if not self.floor:
            return 10**along
        return SymmetricalLogTransform(10, self.floor, 0.6).inverted().transform(along)

    def texts(self, ticks: Sequence[float]) -> list[str]:
        plain = all(1e-4 <= abs(tick) < 1e6 for tick in ticks if tick)
        return [
            significant(tick, 1)
            if plain or not tick
            else "−" * int(tick < 0) + power_of_ten(round(math.log10(abs(tick))))
            for tick in ticks
        ]

    def locator(self, length: float, upright: bool) -> Locator:
        least, most = self.floor or self.low, max(self.high, -self.low)
        powers = 10.0 ** np.arange(math.ceil(math.log10(least) - 1e-9), math.log10(most) + 1e-9)
        decade = np.ptp(self.position(np.array([least, 10 * least]))) * length
        needs = 0.16 if upright else self._widest(list(np.copysign(powers, self.low))) + 0.05
        stride = math.ceil(needs / decade)
        powers = powers[::-1][::stride]
        if not self.floor:
            return FixedLocator(powers[::-1].tolist())
        powers = powers[np.log10(powers / least) + 0.67 > 0.6 * stride]
        return FixedLocator([*-powers[-powers >= self.low], 0, *powers[::-1]])

    def scale(self) -> dict[str, Any]:
        if not self.floor:
            return {"value": "log"}
        return {"value": "symlog", "linthresh": self.floor, "linscale": 0.6}


class Compass(Ruler):
    """Directions, which may run on past north."""

    def texts(self, ticks: Sequence[float]) -> list[str]:
        return super().texts([tick if tick == 360 else tick % 360 for tick in ticks])

    def locator(self, length: float, upright: bool) -> Locator:
        if self.high - self.low < 200:
            return super().locator(length, upright)
        step = 90 if length * 90 / (self.high - self.low) > 0.24 else 180
        return FixedLocator(range(-360, 721, step))


class Radial(Ruler):
    """Distances from the origin, which are positive on both sides."""

    def texts(self, ticks: Sequence[float]) -> list[str]:
        return [f"{abs(tick):g}" for tick in ticks]


class Calendar(Ruler):
    """Time, in matplotlib's days."""

    _offset = 0.0
    _exponent = 0

    def mark(self, axis: Axis, length: float) -> None:
        locator = _Dates(length)
        formats = ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S"]
        firsts = ["%Y", "%Y", "%d %b", "%d %b", "%H:%M", "%H:%M:%S"]
        axis.set_major_locator(locator)
        axis.set_major_formatter(
            dates.ConciseDateFormatter(locator, None, formats, None, firsts, show_offset=False)
        )


class _Dates(dates.AutoDateLocator):
    """Less the ticks that would crowd the next, as the 29th does the 1st."""

    def __init__(self, length: float) -> None:
        super().__init__(minticks=3, maxticks=max(int(length / 0.5), 7))
        self.intervald[dates.DAILY] = [1, 2, 7, 14, 21]
        self.length = length

    def __call__(self) -> list[float]:
        low, high = dates.date2num(self.viewlim_to_dt())
        kept: list[float] = []
        for tick in super().__call__()[::-1]:
            if not kept or (kept[-1] - tick) / (high - low) * self.length > 0.4:
                kept.append(tick)
        return kept[::-1]


def padded(low: float, high: float) -> tuple[float, float]:
    """Limits with a margin, and some breadth if the values are all alike."""
    span = high - low
    margin = _MARGIN * span if span > 1e-13 * abs(high) else 0.1 * abs(high) or 1.0
    return low - margin, high + margin


def extent(arrays: Sequence[Floats]) -> tuple[float, float]:
    """The least and the greatest value, ignoring NaN."""
    low = np.fmin.reduce([np.fmin.reduce(each) for each in arrays if len(each)])
    return float(low), float(np.fmax.reduce([np.fmax.reduce(each) for each in arrays if len(each)]))


def value_ruler(
    quantity: Quantity,
    observed: Sequence[Floats],
    others: Sequence[Floats],
    role: str,
    name: str,
    squashed: float = _SQUASHED,
) -> Ruler:
    """An axis that holds all the values; logarithmic if they span decades."""
    least, _ = reach = extent(observed)
    low, high = extent([np.array(reach), *others])
    words = role, name if role or name else "Value", quantity.unit
    if quantity.circular and 1 < high - low <= 720:
        return Compass(*padded(low, high), *words)
    some = np.concatenate([each[:: len(each) // 5000 + 1] for each in observed])
    some = some[some > 0]
    if (
        quantity.arbitrary_zero
        or least < 0
        or not len(some)
        or np.median(some) > squashed * high
        or low > high / 40
    ):
        return Ruler(*padded(low, high), *words)
    small = max(float(np.quantile(some, 0.02)), high / _WIDEST_RATIO)
    if low > small / 1000:
        margin = (high / low) ** _MARGIN
        return LogRuler(low / margin, high * margin, *words)
    floor = 10.0 ** math.floor(math.log10(small))
    margin = (high / floor) ** _MARGIN
    return LogRuler(min(low * margin, 0) - 0.25 * floor, high * margin, *words, floor=floor)
