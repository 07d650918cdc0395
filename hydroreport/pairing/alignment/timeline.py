"""Many series in one sorted array, to be read at given times or over given intervals."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from hydroreport.pairing.pairs import Floats, Ints, Mask
from hydroreport.pairing.zones import HOUR, NO_TIME
from hydroreport.records import frozen_record

# Takes positions on a timeline and the request that each serves, and gives the values there:
# an array for each run that has this timeline.
Sampler = Callable[[Ints, Ints], Iterable[Floats]]

_REDUCTIONS = {"max": np.maximum, "min": np.minimum, "sum": np.add}


@frozen_record
class Timeline:
    """Stamps in order of series, and then of time."""

    calendar: Ints  # in order, with every time that any series has
    keys: Ints  # series × len(calendar) + place in the calendar
    time: Ints
    count: int  # of series

    @classmethod
    def sort(
        cls, series: Ints, time: Ints, count: int, kept: Mask | None = None
    ) -> tuple["Timeline", Ints]:
        """The timeline of the kept rows, and those rows in its order. Ties keep their order."""
        places, calendar = _calendar_of(time)
        keys = series * len(calendar) + places
        order = np.arange(len(keys))
        if kept is not None and not kept.all():
            order, keys, time = order[kept], keys[kept], time[kept]
        if (keys[1:] < keys[:-1]).any():
            keys, sorting = _sorted(keys)
            order, time = order[sorting], time[sorting]
        return cls(calendar, keys, time, count), order

    def only(self, kept: Mask) -> "Timeline":
        """The timeline of some of the stamps."""
        return Timeline(self.calendar, self.keys[kept], self.time[kept], self.count)

    @cached_property
    def starts(self) -> Ints:
        """Where each series starts, and then where the last ends."""
        return np.searchsorted(self.keys, np.arange(self.count + 1) * len(self.calendar))

    @cached_property
    def series(self) -> Ints:
        """The series of each stamp."""
        return np.repeat(np.arange(self.count), np.diff(self.starts))

    @cached_property
    def repeats(self) -> Mask:
        """The stamps that have the series and the time of the one before."""
        return np.append(np.zeros(min(len(self.keys), 1), bool), self.keys[1:] == self.keys[:-1])

    @cached_property
    def usual_gaps(self) -> Ints:
        """For each series, the lower median of the times between its stamps, or 0."""
        usual = np.zeros(self.count, np.int64)
        for series, (start, end) in enumerate(pairwise(self.starts.tolist())):
            if end - start > 1:
                gaps = self.time[start + 1 : end] - self.time[start : end - 1]
                middle = (len(gaps) - 1) // 2
                usual[series] = np.partition(gaps, middle)[middle]
        return usual

    def find(self, series: Ints, time: Ints) -> Ints:
        """The position of each series' first stamp at or after each time, or else of its end."""
        keys = series * len(self.calendar) + np.searchsorted(self.calendar, time)
        if not len(keys):
            return keys
        # A search among the stamps of these series alone stays in the processor's cache.
        first, last = np.searchsorted(self.keys, [keys.min(), keys.max()])
        return first + np.searchsorted(self.keys[first:last], keys)

    def has_any(self, series: Ints, start: Ints, end: Ints) -> Mask:
        """Whether each series has a stamp from its start up to, but not at, its end."""
        return self.find(series, end) > self.find(series, start)

    def spans(self, longest: int) -> Ints:
        """The time that each instant stands for: none, where the usual gap exceeds `longest`."""
        usual = np.where(self.usual_gaps <= longest, self.usual_gaps, 0)[self.series]
        gaps = np.append(np.diff(self.time), 0)
        ends = self.starts[1:][np.diff(self.starts) > 0] - 1
        gaps[ends] = usual[ends]
        # A logger that once ran hourly and now runs faster covered those earlier days in full.
        steady = (gaps <= min(HOUR, longest)) & (gaps == np.roll(gaps, 1))
        return np.where(steady & (gaps == np.roll(gaps, -1)), gaps, np.minimum(gaps, usual))


def _calendar_of(time: Ints) -> tuple[Ints, Ints]:
    """Each time's place in a calendar, and that calendar. Even steps need no search for it."""
    if len(time) and (first := int(time.min())) != NO_TIME:
        elapsed = time - first
        step = max(int(np.gcd.reduce(elapsed[:1000])), 1)
        places = elapsed // step
        if places.max() <= len(time) and (places * step == elapsed).all():
            return places, first + step * np.arange(places.max() + 1)
    return pd.factorize(time, sort=True)


def _sorted(keys: Ints) -> tuple[Ints, Ints]:
    """The keys in order, and the position that each came from. Equal keys keep their order."""
    bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting values is several times as fast as `argsort`, so each key carries its position.
    both = np.sort(keys << bits | np.arange(len(keys)))
    return both >> bits, both & ((1 << bits) - 1)


def between(start: Floats, end: Floats, share: Floats, circular: Mask | None) -> Floats:
    """Interpolate linearly. Directions in degrees go the shorter way round."""
    change = end - start
    if circular is not None:
        change -= 360 * np.round(change / 360) * circular
    return start + share * change


def expand(first: Ints, counts: Ints) -> tuple[Ints, Ints, Ints]:
    """The positions in some ranges, the range that each is in, and where each range begins."""
    owner = np.repeat(np.arange(len(first)), counts)
    begins = np.cumsum(counts) - counts
    return np.arange(len(owner)) + (first - begins)[owner], owner, begins


def average(values: Floats, weights: Floats, begins: Ints, circular: Mask | None) -> Floats:
    """The weighted mean of each stretch of values. Directions are averaged as vectors."""
    mean = np.add.reduceat(values * weights, begins) / np.add.reduceat(weights, begins)
    if circular is None:
        return mean
    vector = np.add.reduceat(weights * np.exp(1j * np.radians(values)), begins)
    return np.where(circular, np.angle(vector, deg=True), mean)


def summarise(
    first: Ints, counts: Ints, sample: Sampler, spans: Ints, summary: str, circular: Mask | None
) -> tuple[Iterable[Floats], Ints]:
    """The mean, max, min or sum of each range of stamps, and the time that the range stands for.

    No range is empty. There is one array of summaries for each array that `sample` gives.
    """
    positions, owner, begins = expand(first, counts)
    samples, held = sample(positions, owner), spans[positions]
    if len(positions) == len(first):  # a lone value is its own summary
        return samples, held
    covered = np.add.reduceat(held, begins)
    if summary != "mean":
        return (_REDUCTIONS[summary].reduceat(values, begins) for values in samples), covered
    # The weights are relative to the first, so that even steps give the plain mean exactly.
    held = np.maximum(held, 1)
    weights = held / held[begins][owner]
    return (average(values, weights, begins, circular) for values in samples), covered
