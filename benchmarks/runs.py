"""`python -m benchmarks.runs`: many runs and ensembles, as ratios of processor time."""

from collections.abc import Callable
from functools import partial
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scores.probability import crps_for_ensemble

import hydroreport as hr
from benchmarks import data
from benchmarks.timing import best_times, duration, machine


def compare(work: str, target: str, first: Callable[[], Any], second: Callable[[], Any]) -> None:
    times = best_times(first, second, budget=0, rounds=5, clock=process_time)
    cells = work, *map(duration, times), f"{times[0] / times[1]:.3g}×", target
    print("|", " | ".join(cells), "|", flush=True)


def runs() -> None:
    def differences(table: pd.DataFrame) -> None:
        assert len(hr.evaluate(table).differences)

    def report(table: pd.DataFrame) -> None:
        hr.evaluate(table).document.html()

    many = data.runs(500)
    for name, work, few, target in (
        ("The panel's first draw", hr.Panel, 2, "at most 4×"),
        ("`differences`", differences, 50, "about 10×"),
        ("The HTML report", report, 50, "at most 10×"),
    ):
        both = partial(work, many), partial(work, data.runs(few))
        compare(f"{name}, 500 runs against {few}", target, *both)


def crps(days: int) -> None:
    table = data.runs(200, days)
    observed, members = table["flow_obs"].to_numpy(), table.filter(like="sim").to_numpy()
    labelled = xr.DataArray(members, dims=["time", "member"]), xr.DataArray(observed, dims="time")
    forecast, gauge = (side.assign_coords(time=table["date"].to_numpy()) for side in labelled)
    own_table = table.drop(columns="flow_obs")

    def with_scores() -> float:
        return float(crps_for_ensemble(*labelled, "member"))

    def from_arrays() -> float:
        scores = hr.score(observed=observed, predicted=members, indicators="crps", ensemble=True)
        return scores["crps"]

    def evaluated(source: Any, runs: Any = None) -> float:
        return hr.evaluate(source, runs=runs, ensemble=True, indicators="crps").table["crps"].item()

    for name, work in {
        "`hr.score`": from_arrays,
        "`evaluate` on a table of pairs": partial(evaluated, table),
        "`evaluate` on a run with a column for each member": partial(evaluated, gauge, own_table),
        "`evaluate` on an xarray run": partial(evaluated, gauge, forecast),
    }.items():
        np.testing.assert_allclose(work(), with_scores(), rtol=1e-10)
        compare(f"CRPS, {days:,} days: scores against {name}", "at least 2×", with_scores, work)


if __name__ == "__main__":
    print(machine("scores"), end="\n\n")
    print("| Work | First | Second | Ratio | Target |\n|---|--:|--:|--:|--:|")
    crps(3_653)
    crps(73_050)
    runs()
