"""Simulated data with the blemishes of real data: gaps, text names, no order, uneven groups."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ROW_ORDERS = ("by station", "by day", "shuffled")


def pairs(size: int, missing: float = 0.0) -> tuple[Floats, Floats]:
    random = np.random.default_rng(size)
    observed = random.lognormal(1, 0.7, size)
    predicted = observed * random.lognormal(0.02, 0.15, size)
    observed[random.random(size) < missing] = np.nan
    return observed, predicted


def names(count: int) -> NDArray[np.object_]:
    return np.array([f"Gauge {i * 7919 % 100_000:05}" for i in range(count)], object)


def stations(
    count: int, size: int, order: str = "by station", missing: float = 0.0
) -> pd.DataFrame:
    """About `size` pairs a station."""
    random = np.random.default_rng(count)
    station = np.arange(count).repeat(random.integers(size // 2, size * 3 // 2 + 1, count))
    observed, predicted = pairs(len(station), missing)
    if order == "shuffled":
        random.shuffle(station)
    elif order == "by day":
        day = np.arange(len(station)) - np.searchsorted(station, station)
        station = station[np.argsort(day, kind="stable")]
    return pd.DataFrame({"station": names(count)[station], "obs": observed, "sim": predicted})


def with_own_strings(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a Python string of its own in each cell of `station`, as a loop makes them."""
    cells = [f"Gauge {name[-5:]}" for name in table["station"].tolist()]
    return table.assign(station=pd.Series(cells, dtype=object))


def study(count: int, days: int = 365) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """Observations every 3 hours, off the grid and in no order, and two hourly runs."""
    random = np.random.default_rng(count)

    def series(hours: Floats, gain: float, noise: float) -> pd.DataFrame:
        station = np.arange(count).repeat(hours.shape[-1])
        hours = np.broadcast_to(hours, (count, hours.shape[-1])).ravel()
        signal = 20 + 4 * np.sin(hours / 1400 + station) + gain * np.sin(hours / 1.977 + station)
        return pd.DataFrame(
            {
                "time": pd.Timestamp("2023-01-01") + pd.to_timedelta((hours * 60).round(), "min"),
                "station": names(count)[station],
                "value": signal + random.normal(0, noise, len(hours)),
            }
        )

    hours = np.arange(0, 24 * days - 3, 3) + random.integers(1, 60, (count, 1)) / 60
    observed = series(hours, 2, 0.3)
    observed.loc[random.random(len(observed)) < 0.02, "value"] = np.nan
    hourly = np.arange(24.0 * days)
    runs = {"Run A": series(hourly, 1.9, 0.1), "Run B": series(hourly, 1.5, 0.2)}
    return observed.sample(frac=1, random_state=0, ignore_index=True), runs


def tides(count: int, days: int = 360) -> pd.DataFrame:
    """Hourly water levels, and a model that is 20 minutes late."""
    random = np.random.default_rng(count)
    station, hours = np.divmod(np.arange(count * days * 24), days * 24)

    def level(hours: Floats) -> Floats:
        cycles = 2 * np.pi * (hours + station / 10)
        return np.cos(cycles / 12.42) + 0.3 * np.cos(cycles / 12) + 0.2 * np.cos(cycles / 23.93)

    observed = level(hours) + random.normal(0, 0.05, len(hours))
    time = pd.Timestamp("2023-01-01") + pd.to_timedelta(hours, "h")
    columns = {"time": time, "station": names(count)[station], "parameter": "water level"}
    sides = {"obs": observed.round(3), "sim": (0.95 * level(hours - 1 / 3)).round(3)}
    return pd.DataFrame(columns | {"unit": "m"} | sides)


def rivers(count: int, days: int = 3_653) -> pd.DataFrame:
    """Daily flows with seasons and floods."""
    random = np.random.default_rng(count)
    station, day = np.divmod(np.arange(count * days), days)
    rain = random.gamma(0.2, 10, len(day)) * (1.5 + np.sin(2 * np.pi * day / 365.25))

    def flow(recession: float) -> Floats:
        response = (1 - recession) * recession ** np.arange(60)
        return (1 + np.convolve(rain, response)[: len(rain)]).round(3)

    time = pd.Timestamp("2010-01-01") + pd.to_timedelta(day, "D")
    columns = {"time": time, "station": names(count)[station], "parameter": "discharge"}
    return pd.DataFrame(columns | {"unit": "m3/s", "obs": flow(0.8), "sim": flow(0.85)})


def runs(count: int, days: int = 3_653) -> pd.DataFrame:
    """Ten years of simulated daily flows, and runs that each have their own bias and scatter."""
    random = np.random.default_rng(0)
    weather = np.convolve(random.normal(0, 0.2, days), 0.8 ** np.arange(20))[:days]
    observed = 20 * np.exp(0.6 * np.sin(np.arange(days) / 58) + weather)
    columns = {"date": pd.date_range("2010-01-01", periods=days), "flow_obs": observed}
    for number in range(1, count + 1):
        errors = random.normal(random.normal(0, 0.15), random.uniform(0.1, 0.6), days)
        columns[f"sim_{number}"] = (observed * np.exp(errors)).round(3)
    return pd.DataFrame(columns)


def lakes(count: int, days: int = 1_096) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Fortnightly temperature profiles at uneven depths, and a daily run with 20 layers."""
    random = np.random.default_rng(count)

    def profiles(every: int, depths: Floats, noise: float) -> pd.DataFrame:
        times = pd.date_range("2020-01-01", periods=days)[::every]
        levels = {"station": names(count), "time": times, "depth": depths}
        table = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
        summer = 1 - np.cos(2 * np.pi * table["time"].dt.day_of_year / 365)
        signal = 4 + 10 * summer * np.exp(-table["depth"] / 8)
        table["temperature (degC)"] = (signal + random.normal(0, noise, len(table))).round(2)
        return table

    return profiles(14, np.geomspace(0.6, 19, 12).round(1), 0.5), profiles(1, np.arange(20.0), 0.1)
