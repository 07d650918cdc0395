"""Each run as a line to draw, at its own times and in the observed unit."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from hydroreport.pairing.pairs import (
    Floats,
    Times,
)
from hydroreport.pairing.predictions import RunAtObservations

Trace = tuple[Times, Floats]


def wrapped(degrees: Floats) -> Floats:
    # Rounding first keeps a mean of 350° and 10° from coming out as 360°.
    return np.round(degrees, 10) % 360


def trace(run: RunAtObservations, series: int, scale: float, shift: float) -> Trace:
    time, held = run.trace(series)
    held = held * scale + shift
    return time, wrapped(held) if run.circular[series] else held


class Traces(Mapping[tuple[str, str, str], Trace]):
    """Traces that are worked out only when a figure asks for them."""

    def __init__(self, makers: Mapping[tuple[str, str, str], Callable[[], Trace]]) -> None:
        self._makers = makers

    def __getitem__(self, key: tuple[str, str, str]) -> Trace:
        return self._makers[key]()

    def __contains__(self, key: object) -> bool:
        return key in self._makers

    def __iter__(self) -> Iterator[tuple[str, str, str]]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)
