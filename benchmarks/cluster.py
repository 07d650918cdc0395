"""`python -m benchmarks.cluster`: score more data than two local workers can hold together."""

import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from distributed import Client

import hydroreport as hr
from benchmarks import data
from benchmarks.timing import duration, machine

STATIONS, DAYS, FILES = 6_000, 14_600, 146
LIMIT = 1_000_000_000


def write(folder: Path) -> tuple[int, np.ndarray]:
    """Simulated daily flows, filed by time so that every station is in every file.

    Gives their size in memory, and for each station the count, Σe², ΣO and ΣO² to check against.
    """
    size, sums = 0, np.zeros((4, STATIONS))
    random = np.random.default_rng(0)
    station = np.tile(np.arange(STATIONS), DAYS // FILES)
    for number in range(FILES):
        observed = random.lognormal(1 + station / STATIONS, 0.7)
        predicted = observed * random.lognormal(0.02, 0.15, len(observed))
        rows = pd.DataFrame(
            {"station": data.names(STATIONS)[station], "obs": observed, "sim": predicted}
        )
        rows.to_parquet(folder / f"{number:03}.parquet")
        size += rows.memory_usage(deep=True).sum()
        sums += [
            np.bincount(station, term)
            for term in (None, (predicted - observed) ** 2, observed, observed * observed)
        ]
    return size, sums


def nse(sums: np.ndarray) -> np.ndarray:
    n, sse, total, squares = sums
    return 1 - sse / (squares - total**2 / n)


if __name__ == "__main__":
    workers = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": LIMIT, "host": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as scratch, Client(**workers, dashboard_address=None):
        size, sums = write(Path(scratch))
        start = perf_counter()
        result = hr.evaluate(scratch, indicators="recommended,nse,d")
        table, middle = result.table.set_index("station"), perf_counter()
        composite, end = result.composite, perf_counter()
    np.testing.assert_allclose(table["nse"][data.names(STATIONS)], nse(sums), rtol=1e-10)
    np.testing.assert_allclose(composite["nse"], nse(sums.sum(axis=1)), rtol=1e-10)
    print(machine("dask"))
    print(f"{STATIONS * DAYS:,} pairs, {size / 1e9:.1f} GB; two workers of {LIMIT / 1e9:.1f} GB")
    print(f"Table {duration(middle - start)}, composite {duration(end - middle)}; both are right.")
