"""The same work done by hydroreport, through its public interface, and by a peer."""

import io
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from inspect import getsource
from pathlib import Path
from typing import Any, NamedTuple

import HydroErr
import hydroeval
import matplotlib.pyplot as plt
import modelskill
import numpy as np
import pandas as pd
import scipy.stats
import scores.continuous
import xarray as xr
from python_calamine import CalamineWorkbook

import hydroreport as hr
from benchmarks import data, samples


class Benchmark(NamedTuple):
    """Both sides return the same numbers, to within `tolerance` of their size."""

    work: str
    peer: str
    run_hydroreport: Callable[[], Any]
    run_peer: Callable[[], Any]
    tolerance: float = 1e-9


# Shares of missing values, and what each adds to the name of the work.
_MISSING = {0: "", 0.02: ", 2% missing"}
_HYDROERR = {
    "mae": HydroErr.mae,
    "mse": HydroErr.mse,
    "rmse": HydroErr.rmse,
    "srmse_mean": HydroErr.nrmse_mean,
    "pmare": HydroErr.mape,
    "nse": HydroErr.nse,
    "lme": HydroErr.lm_index,
    "r": HydroErr.pearson_r,
    "r2": HydroErr.r_squared,
    "d": HydroErr.d,
}
_MODELSKILL = {
    "mae": modelskill.metrics.mae,
    "rmse": modelskill.metrics.rmse,
    "pmare": modelskill.metrics.mape,
    "nse": modelskill.metrics.nse,
    "r": modelskill.metrics.cc,
    "d": modelskill.metrics.willmott,
    "me": modelskill.metrics.bias,
    "crmse": modelskill.metrics.urmse,
}


def _paper(observed: data.Floats, predicted: data.Floats, keys: list[str]) -> list[float]:
    result = hr.score(observed=observed, predicted=predicted, indicators="paper")
    return [result[key] for key in keys]


def _hydroerr_paper(observed: data.Floats, predicted: data.Floats) -> list[float]:
    """HydroErr has ten of the twelve. c is one product, and δ95 one NumPy call."""
    result = {key: function(predicted, observed) for key, function in _HYDROERR.items()}
    delta = np.abs((predicted - observed) / observed)
    delta95 = 100 * np.quantile(delta[~np.isnan(delta)], 0.95, method="inverted_cdf")
    return [*result.values(), result["d"] * result["r"], delta95]


def _modelskill_eight(observed: data.Floats, predicted: data.Floats) -> list[float]:
    """Its metrics take no missing values. Six of its nearest eight are among the twelve."""
    if (missing := np.isnan(observed)).any():
        observed, predicted = observed[~missing], predicted[~missing]
    return [function(observed, predicted) for function in _MODELSKILL.values()][:6]


def arrays() -> Iterator[Benchmark]:
    for size in (2_000, 100_000, 1_000_000, 10_000_000):
        for missing, gaps in _MISSING.items():
            observed, predicted = data.pairs(size, missing)
            work = f"The paper's 12 indicators, {size:,} pairs{gaps}"
            paper = partial(_paper, observed, predicted)
            peer = partial(_hydroerr_paper, observed, predicted)
            keys = [*_HYDROERR, "c", "delta95"]
            yield Benchmark(work, "HydroErr", partial(paper, keys), peer)
            if size > 2_000:
                peer = partial(_modelskill_eight, observed, predicted)
                keys = list(_MODELSKILL)[:6]
                yield Benchmark(work, "modelskill.metrics", partial(paper, keys), peer)


def groups() -> Iterator[Benchmark]:
    functions = {"me": HydroErr.me, "kge": HydroErr.kge_2009}
    functions |= {key: _HYDROERR[key] for key in ("mae", "rmse", "nse")}

    def run_hydroreport(table: pd.DataFrame) -> Any:
        result = hr.evaluate(
            table, observed="obs", models="sim", by="station", indicators=list(functions)
        )
        return result.table.set_index("station").sort_index()[list(functions)]

    def score_station(rows: pd.DataFrame) -> pd.Series:
        observed, predicted = rows["obs"].to_numpy(), rows["sim"].to_numpy()
        values = {key: function(predicted, observed) for key, function in functions.items()}
        return pd.Series(values)

    def run_peer(table: pd.DataFrame) -> Any:
        return table.groupby("station")[["obs", "sim"]].apply(score_station)

    for order in data.ROW_ORDERS:
        for missing, gaps in _MISSING.items():
            table = data.stations(5_000, 365, order, missing)
            work = f"5,000 stations × about 365 pairs, 5 indicators, rows {order}{gaps}"
            sides = partial(run_hydroreport, table), partial(run_peer, table)
            yield Benchmark(work, "groupby with HydroErr", *sides)
        table = data.with_own_strings(data.stations(5_000, 365, order))
        work = f"5,000 stations × about 365 pairs, 5 indicators, rows {order}, a string a cell"
        sides = partial(run_hydroreport, table), partial(run_peer, table)
        yield Benchmark(work, "groupby with HydroErr", *sides)


def dense() -> Iterator[Benchmark]:
    keys = {"me": "additive_bias", "mae": "mae", "rmse": "rmse", "nse": "nse"}

    def run_hydroreport(observed: xr.DataArray, predicted: xr.DataArray) -> Any:
        result = hr.score(observed=observed, predicted=predicted, indicators=list(keys), axis=1)
        return list(result.values())

    def run_peer(observed: xr.DataArray, predicted: xr.DataArray) -> Any:
        functions = [getattr(scores.continuous, name) for name in keys.values()]
        return [function(predicted, observed, reduce_dims="time") for function in functions]

    for missing, gaps in _MISSING.items():
        observed, predicted = data.pairs(5_000 * 365, missing)
        predicted[np.isnan(observed)] = np.nan
        sides = [
            xr.DataArray(x.reshape(5_000, 365), dims=("station", "time"))
            for x in (observed, predicted)
        ]
        work = f"A dense 5,000 × 365 array, 4 indicators{gaps}"
        yield Benchmark(work, "scores", partial(run_hydroreport, *sides), partial(run_peer, *sides))


def runs() -> Iterator[Benchmark]:
    observed, _ = data.pairs(3_653)
    predicted = observed * np.random.default_rng(0).lognormal(0.02, 0.15, (5_000, len(observed)))

    def run_hydroreport(observed: data.Floats) -> Any:
        keys = "nse,kge,rmse,rme"
        result = hr.score(observed=observed, predicted=predicted, indicators=keys, axis=1)
        return list(result.values())

    def run_peer(observed: data.Floats) -> Any:
        functions = hydroeval.nse, hydroeval.kge, hydroeval.rmse, hydroeval.pbias
        nse, kge, rmse, pbias = (
            hydroeval.evaluator(function, predicted, observed, axis=1) for function in functions
        )
        # Its bias is positive where the model is too low.
        return [nse, kge[:, 0], rmse, -pbias]

    for missing, gaps in _MISSING.items():
        record, _ = data.pairs(len(observed), missing)
        work = f"5,000 runs × 3,653 days, NSE, KGE, RMSE and bias{gaps}"
        sides = partial(run_hydroreport, record), partial(run_peer, record)
        yield Benchmark(work, "hydroeval", *sides)


def pairing() -> Iterator[Benchmark]:
    observed, runs = data.study(200)

    def run_hydroreport() -> Any:
        table = hr.evaluate(hr.pair(observed, runs), indicators="me,rmse,mae,r,nse").table
        return table.set_index(["model", "station"]).sort_index()

    def by_station(table: pd.DataFrame) -> dict[str, pd.Series]:
        return {
            name: rows.set_index("time")["value"].sort_index()
            for name, rows in table.groupby("station")
        }

    def run_peer() -> Any:
        models = {name: by_station(run) for name, run in runs.items()}
        comparers = [
            modelskill.match(
                modelskill.PointObservation(series, name=station),
                [
                    modelskill.PointModelResult(run[station], name=name)
                    for name, run in models.items()
                ],
            )
            for station, series in by_station(observed).items()
        ]
        metrics = ["bias", "rmse", "mae", "cc", "nse"]
        skill = modelskill.ComparerCollection(comparers).skill(metrics=metrics).to_dataframe()
        names = {"model": str, "observation": str}
        return skill.reset_index().astype(names).sort_values(list(names))[["n", *metrics]]

    work = "Pair and score 200 stations × 2 runs"
    yield Benchmark(work, "modelskill", run_hydroreport, run_peer, 1e-6)


def bootstrap() -> Iterator[Benchmark]:
    observed, predicted = data.pairs(5_000)
    table = pd.DataFrame({"obs": observed, "sim": predicted})

    def run_hydroreport() -> Any:
        return hr.evaluate(table, indicators="mae,rmse,nse,kge").intervals[["low", "high"]]

    def statistic(observed: data.Floats, predicted: data.Floats, axis: int) -> Any:
        error, sd_obs, sd_sim = predicted - observed, observed.std(axis), predicted.std(axis)
        mean_obs, mean_sim = observed.mean(axis), predicted.mean(axis)
        mse = (error * error).mean(axis)
        r = ((observed * predicted).mean(axis) - mean_obs * mean_sim) / (sd_obs * sd_sim)
        kge = 1 - np.sqrt(
            (r - 1) ** 2 + (sd_sim / sd_obs - 1) ** 2 + (mean_sim / mean_obs - 1) ** 2
        )
        return np.stack([np.abs(error).mean(axis), np.sqrt(mse), 1 - mse / sd_obs**2, kge])

    def run_peer() -> Any:
        options = {"paired": True, "vectorized": True, "method": "percentile", "rng": 0}
        result = scipy.stats.bootstrap(
            (observed, predicted), statistic, n_resamples=1_000, **options
        )
        return np.transpose(result.confidence_interval)

    # Different random draws: the limits agree only to within resampling noise.
    work = "1,000 resamples of 5,000 pairs"
    yield Benchmark(work, "scipy.stats.bootstrap", run_hydroreport, run_peer, 0.02)


def pictures() -> Iterator[Benchmark]:
    def run_hydroreport(table: pd.DataFrame) -> Any:
        result = hr.evaluate(table, indicators="me,rmse,mae,r,nse")
        result.gallery.image("one_to_one")
        return result.table.iloc[:, 1:]

    def run_peer(table: pd.DataFrame, inches: tuple[float, float], dpi: float) -> Any:
        comparer = modelskill.from_matched(table, obs_item="obs", mod_items=["sim"])
        figure = comparer.plot.scatter(figsize=inches).figure
        figure.savefig(io.BytesIO(), format="png", dpi=dpi)
        plt.close(figure)
        return comparer.skill(metrics=["bias", "rmse", "mae", "cc", "nse"]).to_dataframe()

    plt.switch_backend("agg")
    for size in (2_000, 1_000_000):
        table = pd.DataFrame(dict(zip(("obs", "sim"), data.pairs(size), strict=True)))
        gallery = hr.evaluate(table).gallery
        inches = gallery.inches("one_to_one")
        dpi = plt.imread(io.BytesIO(gallery.image("one_to_one"))).shape[1] / inches[0]
        work = f"Table and 1:1 plot as PNG, {size:,} pairs"
        peer = partial(run_peer, table, inches, dpi)
        yield Benchmark(work, "modelskill", partial(run_hydroreport, table), peer)


def reading() -> Iterator[Benchmark]:
    table = data.stations(200, 5_000).round(4)
    table["time"] = pd.date_range("2000-01-01", periods=len(table), freq="10min")
    parsing = partial(pd.read_csv, parse_dates=["time"])

    def values(read: Callable[[Path], pd.DataFrame], path: Path) -> pd.Series:
        return read(path)["obs"]

    with tempfile.TemporaryDirectory() as folder:
        for what, more, peer, read in (
            ("numbers", [], "pandas.read_csv", pd.read_csv),
            ("with station names", ["station"], "pandas.read_csv", pd.read_csv),
            ("with times", ["time"], "the same, with parse_dates", parsing),
            ("with times", ["time"], "the same, times left as text", pd.read_csv),
        ):
            path = Path(folder, "pairs.csv")
            table[[*more, "obs", "sim"]].to_csv(path, index=False)
            sides = (partial(values, reader, path) for reader in (hr.read, read))
            yield Benchmark(f"Read a million rows of CSV, {what}", peer, *sides)


def _read_total(path: Path) -> float:
    return hr.read(path).iloc[:, -1].sum()


def _read_with_checksum(path: Path) -> float:
    """Release 0.1.0 puts off a large file's checksum until a report needs it."""
    return int(hr.read(path).attrs["reading"].sha256[:8], 16)


@cache
def _frame(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, parse_dates=["date"])


def _score_frame(path: Path) -> float:
    return hr.evaluate(_frame(path), indicators="me,mae,rmse,nse").table["rmse"].sum()


def _score_file(path: Path) -> float:
    return hr.evaluate(path, indicators="me,mae,rmse,nse").table["rmse"].sum()


# Release 0.1.0 runs in an environment of its own, and does the work on each path that it is sent.
_OLD_RELEASE = """
import sys, pandas as pd, hydroreport as hr
from functools import cache
from pathlib import Path
{functions}
for path in sys.stdin:
    print({work}(Path(path.strip())), flush=True)
"""


def _beside_old_release(work: str, job: Callable[[Path], float], path: Path) -> Iterator[Benchmark]:
    """It needs HYDROREPORT_OLD_PYTHON, a Python that has release 0.1.0."""
    if not (python := os.environ.get("HYDROREPORT_OLD_PYTHON")):
        return
    program = _OLD_RELEASE.format(functions=getsource(_frame) + getsource(job), work=job.__name__)
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-c", program], cwd=path.parent, **pipes) as process:

        def run_old() -> float:
            print(path, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield Benchmark(work, "0.1.0", partial(job, path), run_old)


def beside_old() -> Iterator[Benchmark]:
    table = data.stations(200, 5_000).round(4)
    table.insert(0, "time", pd.date_range("2000-01-01", periods=len(table), freq="10min"))
    runs = data.runs(500)
    with tempfile.TemporaryDirectory() as folder:
        for number, (work, job, rows) in enumerate(
            (
                ("Read a million rows of CSV, numbers", _read_total, table[["obs", "sim"]]),
                ("The same, with the file's checksum", _read_with_checksum, table[["obs", "sim"]]),
                ("Read a million rows of CSV, with stations and times", _read_total, table),
                ("The same, with the file's checksum", _read_with_checksum, table),
                ("Read a CSV of 500 model columns", _read_total, runs),
                ("Read and score a CSV of 500 model columns", _score_file, runs),
                ("Score a DataFrame of 500 model columns", _score_frame, runs),
                ("Read and score a CSV of 100 rows", _score_file, data.runs(1, 100)),
            )
        ):
            path = Path(folder, f"{number}.csv")
            rows.to_csv(path, index=False)
            yield from _beside_old_release(work, job, path)


def formats() -> Iterator[Benchmark]:
    def with_read_csv(path: Path) -> float:
        table = pd.read_csv(path, sep=";", decimal=",", parse_dates=["time"], dayfirst=True)
        return table["sim"].sum()

    def with_calamine(path: Path) -> float:
        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
        return sum(row[-1] for row in sheet.to_python()[1:])

    with tempfile.TemporaryDirectory() as folder:
        for what, write, library, with_library in (
            ("a workbook", samples.workbook, "python-calamine, as lists", with_calamine),
            (
                "CSV, day first, decimal commas",
                samples.local_csv,
                "pandas.read_csv, with parse_dates",
                with_read_csv,
            ),
        ):
            work, path = f"Read 300,000 rows of {what}", write(Path(folder), 300_000)
            yield Benchmark(work, library, partial(_read_total, path), partial(with_library, path))
            yield from _beside_old_release(work, _read_total, path)


BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        arrays,
        groups,
        dense,
        runs,
        pairing,
        bootstrap,
        pictures,
        reading,
        formats,
        beside_old,
    )
}
