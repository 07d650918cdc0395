"""A study's records of tides and currents: one for each gauge, depth and model."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hydroreport import units
from hydroreport.fields.harmonics import Signal, TideFit, fit_tide, has_utide
from hydroreport.indicators import GaugeSeries
from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.high_water import HIGH, LOW, MatchedPeaks, match_peaks
from hydroreport.messages import Message
from hydroreport.records import frozen_record
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.kinds import CURRENTS, TIDE
from hydroreport.vocabulary.names import is_level
from hydroreport.vocabulary.vectors import VectorNames, find_vectors

# The latitude changes only the nodal corrections, slightly and alike on both sides.
_USUAL_LATITUDE = 45.0
# With fewer pairs at the usual depth, the depths are those of samples and not of instruments.
_FEWEST_AT_A_DEPTH = 10
PLACE = ("parameter", "period", "station", "depth", "model")


@frozen_record
class CoastalRecord:
    """One model at one gauge, in time order. A current's values are complex: east + i north."""

    sources: tuple[str, ...]  # the parameter, or the two halves of a current
    period: str
    station: str
    depth: float  # NaN if there is none
    model: str
    unit: str
    is_level: bool
    tidal: bool  # whether the kind of study is tide or currents
    acceptable_error: float | None  # NOAA's, in the unit
    latitude: float
    time: NDArray[np.datetime64]  # NaT if the data have none
    observed: Signal
    predicted: Signal
    # Why the values cannot be analysed at all.
    refusal: Message | None = None

    @property
    def parameter(self) -> str:
        """What the record is of."""
        return " + ".join(self.sources)

    @property
    def has_depth(self) -> bool:
        """Whether the record is of one depth among others."""
        return not np.isnan(self.depth)

    @property
    def is_vector(self) -> bool:
        """Whether the values have a direction as well as a size."""
        return np.iscomplexobj(self.observed)

    @property
    def place(self) -> dict[str, Any]:
        """The labels of the record's rows in a table."""
        return {name: getattr(self, name) for name in PLACE}

    @cached_property
    def time_refusal(self) -> Message | None:
        """Why the record cannot be followed through time, if it cannot."""
        if self.refusal:
            return self.refusal
        if np.isnat(self.time).any():
            return Message("tide-without-times")
        if (self.time[1:] == self.time[:-1]).any():
            return Message("tide-repeated-times")
        return None

    @cached_property
    def main_axis(self) -> float:
        """The line along which the observed current varies most, as a bearing from 0° to 180°."""
        swings = self.observed - self.observed.mean()
        return float(90 - np.angle(np.sum(swings**2), deg=True) / 2) % 180

    @cached_property
    def along_axis(self) -> tuple[Floats, Floats]:
        """Both sides as plain numbers: a current's part along its main axis, or the level."""
        if not self.is_vector:
            return self.observed, self.predicted
        turn = np.exp(1j * np.radians(self.main_axis - 90))
        return (self.observed * turn).real, (self.predicted * turn).real

    @cached_property
    def peaks(self) -> dict[int, MatchedPeaks | Message]:
        """The `HIGH` and `LOW` waters, or a current's peaks towards each end of its main axis."""
        series = GaugeSeries(*self.along_axis, self.time, self.time)
        return {sign: self.time_refusal or match_peaks(series, sign) for sign in (HIGH, LOW)}

    @cached_property
    def peak_errors(self) -> tuple[Floats, Floats]:
        """The errors in time and in size of the high waters, or of a current's peaks both ways."""
        hours, sizes = [], []
        for sign in [HIGH] if self.is_level else [HIGH, LOW]:
            peaks = self.peaks[sign]
            if not isinstance(peaks, Message):
                hours += list(peaks.time_errors)
                sizes += list(sign * peaks.height_errors)
        return np.array(hours), np.array(sizes)

    @cached_property
    def tide(self) -> TideFit | Message:
        """The constituents, or the reason why there are none."""
        if not self.tidal:
            return Message("tide-not-seen")
        if not has_utide():
            return Message("tide-needs-utide")
        return self.time_refusal or fit_tide(
            self.time, self.observed, self.predicted, self.latitude
        )


_records: WeakKeyDictionary[Study, list[CoastalRecord]] = WeakKeyDictionary()


def coastal_records(study: Study) -> list[CoastalRecord]:
    """The study's tides and currents. They are made once, so that each is fitted once."""
    if study not in _records:
        _records[study] = list(records_of(study, study.samples)) if study.in_memory else []
    return _records[study]


def records_to_draw(key: str, study: Study, samples: Iterable[Sample]) -> list[CoastalRecord]:
    """The records of these samples that have what the figure `currents` or `high_water` shows."""
    places = {
        (sample.parameter, sample.period, station)
        for sample in samples
        for station in sample.by_gauge.stations
    }
    records = [
        record
        for record in coastal_records(study)
        if any((name, record.period, record.station) in places for name in record.sources)
    ]
    if key == "currents":
        return [record for record in records if record.is_vector and not record.refusal]
    return [record for record in records if record.tidal and len(record.peak_errors[0])]


def record_table(
    records: Iterable[CoastalRecord],
    rows: Callable[[CoastalRecord], Iterable[dict[str, Any]]],
    columns: Iterable[str],
) -> pd.DataFrame:
    """A flat table: the labels that the study has, then these columns of what `rows` gives."""
    cells = [record.place | row for record in records for row in rows(record)]
    table = pd.DataFrame(cells, columns=[*PLACE, *columns, "reason"])
    table["reason"] = [str(row.get("reason", "")) for row in cells]
    blank = [name for name in ("parameter", "period") if (table[name] == "").all()]
    if table["depth"].isna().all():
        blank.append("depth")
    return table.drop(columns=blank)


def records_of(study: Study, chosen: Iterable[Sample]) -> Iterator[CoastalRecord]:
    """The records of some of a study's samples, one for each parameter and period."""
    samples = {(sample.parameter, sample.period): sample for sample in chosen}
    halves: set[Sample] = set()
    for vector in find_vectors(study.scales):
        for period in study.periods:
            first, second = (
                samples.get((vector.first, period)),
                samples.get((vector.second, period)),
            )
            if first and second and _is_current(first, second, vector):
                halves |= {first, second}
                yield from _current_records(first, second, vector)
    for sample in samples.values():
        if sample in halves:
            continue
        if sample.kind is TIDE:
            yield from _split(sample, (sample.parameter,), _frame(sample), tidal=True)
        elif sample.kind is CURRENTS and not sample.quantity.circular:
            # A speed alone peaks twice in each tide, so its constituents would be false.
            has_sign = sample.observed.min() < 0
            refusal = None if has_sign else Message("current-without-direction")
            yield from _split(sample, (sample.parameter,), _frame(sample), True, refusal)
        elif sample.time is not None and is_level(sample.quantity.name):
            yield from _split(sample, (sample.parameter,), _frame(sample), tidal=False)


def _is_current(first: Sample, second: Sample, vector: VectorNames) -> bool:
    """Whether the units and the values bear out what the names say."""
    unit = first.quantity.unit
    if unit and not units.convertible(unit, "m/s"):
        return False
    if vector.polar:
        return second.quantity.circular and first.observed.min() >= 0
    return unit == second.quantity.unit or units.convertible(second.quantity.unit, unit)


def _frame(sample: Sample) -> pd.DataFrame:
    """The pairs, with the observations in column 0 and each model's in the next."""
    sample = sample.by_gauge
    instants = sample.pairs.instants
    time = sample.time if instants is None else instants.take(sample.index)
    # Without times, the two halves of a current are those of one row.
    rows = sample.rows if time is None and sample.rows is not None else 0
    labels = {
        "station": pd.Index(sample.group_stations).take(sample.group_of_pair),
        "depth": np.nan if sample.depth is None else sample.depth,
        "time": np.datetime64("NaT", "us") if time is None else time,
        "row": rows,
    }
    return pd.DataFrame(labels | dict(enumerate([sample.observed, *sample.predicted.values()])))


def _current_records(first: Sample, second: Sample, vector: VectorNames) -> Iterator[CoastalRecord]:
    keys = ["station", "depth", "time", "row"]
    halves = [_frame(half).drop_duplicates(keys, keep=False) for half in (first, second)]
    both = halves[0].merge(halves[1], on=keys, suffixes=("first", "second"))
    frame, scale = both[keys].copy(), 1.0
    if not vector.polar and first.quantity.unit != second.quantity.unit:
        scale, _ = units.conversion(second.quantity.unit, first.quantity.unit)
    for side in range(len(first.models) + 1):
        one, other = both[f"{side}first"].to_numpy(), both[f"{side}second"].to_numpy()
        if vector.polar:
            frame[side] = one * np.exp(1j * np.radians(90 - other))
        else:
            frame[side] = one + 1j * scale * other
    refusal = None
    if vector.polar and first.quantity.statistic.startswith(("daily", "monthly", "yearly")):
        refusal = Message("current-averaged-apart")
    sources = first.parameter, second.parameter
    yield from _split(first, sources, frame, first.kind.tidal or second.kind.tidal, refusal)


def _split(
    sample: Sample,
    sources: tuple[str, ...],
    frame: pd.DataFrame,
    tidal: bool,
    refusal: Message | None = None,
) -> Iterator[CoastalRecord]:
    unit = sample.quantity.unit
    acceptable_error = TIDE.tolerance_in(unit) or CURRENTS.tolerance_in(unit)
    if frame.groupby(["station", "depth"]).size().median() < _FEWEST_AT_A_DEPTH:
        frame = frame.assign(depth=np.nan)
    for (station, depth), gauge in frame.groupby(["station", "depth"], sort=False, dropna=False):
        order = np.argsort(gauge["time"].to_numpy(), kind="stable")
        time, observed = gauge["time"].to_numpy()[order], gauge[0].to_numpy()[order]
        for side, model in enumerate(sample.models, 1):
            predicted = gauge[side].to_numpy()[order]
            kept = ~np.isnan(predicted)
            if kept.any():
                yield CoastalRecord(
                    sources=sources,
                    period=sample.period,
                    station=station,
                    depth=depth,
                    model=model,
                    unit=unit,
                    is_level=sample.kind is TIDE or is_level(sample.quantity.name),
                    tidal=tidal,
                    acceptable_error=acceptable_error,
                    latitude=sample.pairs.facts_of(station).latitude or _USUAL_LATITUDE,
                    time=time[kept],
                    observed=observed[kept],
                    predicted=predicted[kept],
                    refusal=refusal,
                )
