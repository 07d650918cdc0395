"""A whole calibration study on simulated data: gauges and two runs, each at its own times."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from hydroreport.examples.estuary_physics import Estuary
from hydroreport.examples.record import EXAMPLES, Example, title_and_text
from hydroreport.hydraulics.limits import Floats
from hydroreport.readers.reading import Reading
from hydroreport.settings import Settings


class _SimulatedGauge(NamedTuple):
    unit: str
    step: int  # hours between readings
    minute: int  # past the hour
    noise: float  # standard deviation of a reading
    unexplained: float  # standard deviation of what a run gets wrong for a day or so


class _SimulatedSeries(NamedTuple):
    station: str
    parameter: str
    hours: Floats
    depth: Floats
    values: Floats


_SEED = 2023
_START = np.datetime64("2024-03-01T00:00", "ns")
_HOURS = np.arange(61 * 24 + 1.0)
_STATIONS = {"Mouth": 3.0, "Lower bay": 16.0, "Narrows": 29.0, "Upper reach": 44.0}  # km inland
_GAUGES = {
    "Tide": _SimulatedGauge("m", 1, 6, 0.01, 0.035),
    "Salinity": _SimulatedGauge("PSU", 2, 20, 0.15, 0.7),
    "Temperature": _SimulatedGauge("°C", 3, 45, 0.08, 0.35),
}
# First and last day without readings.
_OUTAGES = {("Lower bay", "Salinity"): (24, 29), ("Upper reach", "Tide"): (44, 47)}
_PROFILED = ("Narrows", "Salinity")
_LAYERS = (0.0, 2.0, 4.0, 6.0, 8.0)
_CAST_DEPTHS = (0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5)
_CAST_HOURS = 24 * np.arange(6, 61, 14) + 11.5
_RUNS = {
    "Initial": Estuary(
        damping_length=48, wave_speed=19, intrusion=28.5, freshet_push=6, stratification=2.5,
        warming=0.092, daily_swing=0.7,
    ),
    "Calibrated": Estuary(
        damping_length=67, wave_speed=23.3, intrusion=30.7, freshet_push=9.3, stratification=5.3,
        warming=0.098, daily_swing=0.5,
    ),
}  # fmt: skip


def build() -> Example:
    """Compute the data. The seed makes them the same every time."""
    random = np.random.default_rng(_SEED)
    observed = _table("estuary", _observations(random))
    runs = {name: _table(name, _run(model, random)) for name, model in _RUNS.items()}
    settings = Settings.of(
        {
            "observed": "value",
            "models": list(runs),
            "periods": {
                "Calibration": "2024-03-01/2024-03-31",
                "Validation": "2024-04-01/2024-04-30",
            },
            **title_and_text("estuary"),
        }
    )
    return Example("estuary", EXAMPLES["estuary"], observed, runs, settings)


def _observations(random: Generator) -> Iterator[_SimulatedSeries]:
    for station, (parameter, gauge) in product(_STATIONS, _GAUGES.items()):
        hours = _HOURS[: -1 : gauge.step] + gauge.minute / 60
        if outage := _OUTAGES.get((station, parameter)):
            hours = hours[(hours // 24 < outage[0]) | (hours // 24 > outage[1])]
        depth = np.full(hours.size, np.nan)
        if (station, parameter) == _PROFILED:
            depth = np.append(np.ones(hours.size), np.tile(_CAST_DEPTHS, _CAST_HOURS.size))
            hours = np.append(hours, _CAST_HOURS.repeat(len(_CAST_DEPTHS)))
            order = hours.argsort(kind="stable")
            hours, depth = hours[order], depth[order]
        values = random.normal(
            _exact_values(Estuary(), station, parameter, hours, depth), gauge.noise
        )
        values[random.random(hours.size) < 0.003] = np.nan
        yield _SimulatedSeries(station, parameter, hours, depth, values)


def _run(model: Estuary, random: Generator) -> Iterator[_SimulatedSeries]:
    for station, (parameter, gauge) in product(_STATIONS, _GAUGES.items()):
        layers = _LAYERS if (station, parameter) == _PROFILED else (np.nan,)
        hours, depth = _HOURS.repeat(len(layers)), np.tile(layers, _HOURS.size)
        values = _exact_values(model, station, parameter, hours, depth)
        error = gauge.unexplained * _red_noise(random).repeat(len(layers))
        if parameter == "Salinity":
            # Errors fade towards fresh water and towards the sea, so neither is overshot.
            error *= np.sin(np.pi * values / 35)
        yield _SimulatedSeries(station, parameter, hours, depth, values + error)


def _exact_values(
    estuary: Estuary, station: str, parameter: str, hours: Floats, depth: Floats
) -> Floats:
    km = _STATIONS[station]
    if parameter == "Salinity":
        return estuary.salinity(hours, km, np.nan_to_num(depth, nan=1.0))
    return estuary.tide(hours, km) if parameter == "Tide" else estuary.temperature(hours, km)


def _red_noise(random: Generator) -> Floats:
    """Hourly noise of mean 0 and standard deviation 1, with a memory of 18 hours."""
    memory = np.exp(-np.arange(120) / 18)
    noise = np.convolve(random.normal(size=_HOURS.size + memory.size - 1), memory, "valid")
    return (noise - noise.mean()) / noise.std()


def _table(name: str, series: Iterable[_SimulatedSeries]) -> pd.DataFrame:
    stations, parameters, hours, depths, values = zip(*series, strict=True)
    sizes = [len(times) for times in hours]
    table = pd.DataFrame(
        {
            "time": _START + (np.concatenate(hours) * 60).round().astype("timedelta64[m]"),
            "station": pd.Index(stations).repeat(sizes),
            "parameter": pd.Index(parameters).repeat(sizes),
            "unit": pd.Index([_GAUGES[name].unit for name in parameters]).repeat(sizes),
            "depth": np.concatenate(depths),
            "value": np.concatenate(values).round(3),
        }
    )
    table.attrs["reading"] = Reading(
        name=name, format="example", simulated=True, units={"depth": "m"}
    )
    return table
