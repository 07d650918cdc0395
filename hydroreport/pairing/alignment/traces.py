"""Each run as a line to draw, at its own times and in the observed unit."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy

import numpy as np
import pandas as pd

from hydroreport.pairing import zones
from hydroreport.pairing.alignment.predictions import RunAtObservations
from hydroreport.pairing.alignment.steps import INSTANT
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
        time, predicted = _trace(run, series)
        predicted = predicted * scale + shift
        return time, wrapped(predicted) if run.circular[series] else predicted

    def __contains__(self, key: object) -> bool:
        return key in self._sources

    def __iter__(self) -> Iterator[TraceKey]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)


def _trace(run: RunAtObservations, series: int) -> tuple[Times, Floats]:
    """A series at the run's own times. Profiles are read at the depth most often observed."""
    output, partner = run.output, run.partners[series]
    stamps = np.arange(*output.line.starts[partner : partner + 2])
    depth = None
    if run.rows.depth is not None and output.layered[partner]:
        commonest = pd.Series(run.rows.depth[run.rows.series == series]).mode()
        depth = np.full(len(stamps), commonest.iloc[0] if len(commonest) else np.nan)
    (held,) = output.read(stamps, depth, np.full(len(stamps), run.circular[series]))
    time, step = output.line.time[stamps], run.timed.timings[partner].step
    if step == INSTANT:
        gaps = np.flatnonzero(output.is_gap(np.full(len(time[1:]), partner), time[:-1], time[1:]))
    else:
        gaps = np.flatnonzero(time[1:] > step.bounds(time[:-1])[1])
    if run.timed.stamps.zone and not step.of_calendar:
        time = zones.to_clock(time, run.targets[series].zone)
    middles = time[gaps] + (time[gaps + 1] - time[gaps]) // 2
    time = np.insert(time, gaps + 1, middles)
    return time.view(zones.STAMP), np.insert(held, gaps + 1, np.nan)
