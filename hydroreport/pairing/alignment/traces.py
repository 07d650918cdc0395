"""Each run as a line to draw, at its own times and in the observed unit."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy

import numpy as np

from hydroreport.pairing.alignment.predictions import RunAtObservations
from hydroreport.pairing.conversions import Conversion
from hydroreport.pairing.pairs import Floats, Times
from hydroreport.pairing.series import SeriesSet

TraceKey = tuple[str, str, str]  # model, parameter, station


def wrapped(degrees: Floats) -> Floats:
    """Directions from 0° up to 360°."""
    # Rounding first keeps a mean of 350° and 10° from coming out as 360°.
    return np.round(degrees, 10) % 360


class Traces(Mapping[TraceKey, tuple[Times, Floats]]):
    """Traces that are worked out only when a figure asks for them."""

    def __init__(
        self,
        observed: SeriesSet,
        runs: Mapping[str, RunAtObservations],
        conversions: Sequence[Conversion],
    ) -> None:
        self._sources = {}
        for (model, run), conversion in zip(runs.items(), conversions, strict=True):
            for series in np.flatnonzero(run.partners >= 0).tolist():
                station, parameter = observed.series[series]
                key = model, parameter.label if observed.names_parameters else "", station
                self._sources[key] = run, series, conversion.scale[series], conversion.shift[series]

    def renamed(self, names: Mapping[str, str]) -> "Traces":
        """The same traces, with these names in place of the stations' ids."""
        traces = copy(self)
        traces._sources = {
            (model, parameter, names.get(station, station)): source
            for (model, parameter, station), source in self._sources.items()
        }
        return traces

    def __getitem__(self, key: TraceKey) -> tuple[Times, Floats]:
        run, series, scale, shift = self._sources[key]
        time, predicted = run.trace(series)
        predicted = predicted * scale + shift
        return time, wrapped(predicted) if run.circular[series] else predicted

    def __contains__(self, key: object) -> bool:
        return key in self._sources

    def __iter__(self) -> Iterator[TraceKey]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)
