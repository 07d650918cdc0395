"""`python -m benchmarks.interfaces [GROUP...]`: each interface at a usual size and ten times it."""

import os
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

import hydroreport as hr
from benchmarks import data, samples
from benchmarks.timing import best_times, duration, machine
from hydroreport.figure_types import FIGURES

Rows = Iterator[tuple[str, float]]


def best_seconds(work: Callable[[], Any]) -> float:
    return best_times(work, budget=0, rounds=2)[0]


def seconds(work: Callable[[], Any]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def paired(size: int) -> pd.DataFrame:
    observed, predicted = data.pairs(size, 0.02)
    time = pd.date_range("2000-01-01", periods=size, freq="h")
    return pd.DataFrame(
        {"time": time, "obs": observed, "model A": predicted, "model B": predicted * 1.1}
    )


def shell(folder: Path, factor: int) -> Rows:
    """The command line, from start to exit, on 10,000 pairs and two models"""
    paired(10_000 * factor).to_csv(folder / "a.csv", index=False)
    for line in ("--help", "indicators", "table a.csv", "report a.csv"):
        command = [sys.executable, "-m", "hydroreport", *line.split()]
        run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
        yield f"`{line}`", best_seconds(run)


def readers(folder: Path, factor: int) -> Rows:
    """Reading 30,000 rows"""
    for name, path in samples.files(folder, 30_000 * factor):
        yield name, best_seconds(partial(hr.read, path))


def large(folder: Path, factor: int) -> Rows:
    """Reading a million rows"""
    table = data.stations(200, 5_000 * factor, missing=0.02).round(4)
    table["time"] = pd.date_range("2000-01-01", periods=len(table), freq="min")
    table.to_csv(folder / "large.csv", index=False)
    yield "CSV with stations and times", best_seconds(partial(hr.read, folder / "large.csv"))


def figures(folder: Path, factor: int) -> Rows:
    """Figures as PNG, on 10,000 pairs and two models"""
    table = paired(10_000 * factor)
    casts = table.assign(time=table["time"][table.index // 10 * 10].array, depth=table.index % 10)

    def draw(key: str) -> None:
        hr.evaluate(casts if key == "profile" else table).gallery.image(key)

    gallery = hr.evaluate(casts).gallery
    for key in filter(gallery.can_draw, FIGURES):
        yield f"`{key}`", best_seconds(partial(draw, key))


def reports(folder: Path, factor: int) -> Rows:
    """Reports from scratch, with intervals and three figures, on 10,000 pairs and two models"""
    table = paired(10_000 * factor)

    def write(suffix: str) -> None:
        hr.evaluate(table).report(folder / f"report.{suffix}")

    for suffix in ("html", "md", "docx", "txt", "xlsx", "tex", "csv"):
        yield f"`.{suffix}`", best_seconds(partial(write, suffix))


def study(folder: Path, factor: int) -> Rows:
    """A study of 200 stations and two runs, a year of hourly output"""
    sides = data.study(200 * factor)
    yield "Pairing and the table", best_seconds(lambda: hr.evaluate(hr.pair(*sides)).table)
    result = hr.evaluate(hr.pair(*sides))
    yield "Then the HTML report", seconds(partial(result.report, folder / "report.html"))
    yield "Then the Word report", seconds(partial(result.report, folder / "report.docx"))


def widgets(parent: Any) -> Iterator[Any]:
    for child in getattr(parent, "children", ()):
        yield from (child, *widgets(child))


def use_widget(panel: hr.Panel, label: str, value: Any = None) -> None:
    """Press the button with this label, or give the widget a value, and wait for the drawing."""

    def has_label(widget: Any) -> bool:
        steps = widget.options if isinstance(widget, ipywidgets.ToggleButtons) else ()
        return label in steps or getattr(widget, "description", "") == label

    widget = next(filter(has_label, widgets(panel)))
    if value is None:
        widget.click()
    else:
        widget.value = value


def panel(folder: Path, factor: int) -> Rows:
    """The panel, without the browser's share, on 10,000 pairs and two models"""
    table, panels = paired(10_000 * factor), []

    def act(label: str, value: Any = None) -> float:
        return seconds(partial(use_widget, panels[0], label, value))

    yield "First draw", seconds(lambda: panels.append(hr.Panel(table)))
    yield "Tick an indicator", float(np.median([act(name, True) for name in ("NSE", "R²", "LME")]))
    yield "Tick a figure", act("Residuals", True)
    yield "Untick a model", act("model B", False)
    yield "Preview the report", act("Report", "Report")
    yield "Download the report", act("Download report")


# Its first panel pays for the imports.
FIRST_DRAW = """
import gc, sys, time, timeit, pandas, hydroreport as hr
options = dict(observed="Qobs", models=["sim1", "sim2"], by="station")
hr.Panel(pandas.read_csv(sys.argv[1], nrows=100), **options)
def draw():
    assert hr.Panel(sys.argv[1], **options).result
print(min(timeit.repeat(draw, "gc.enable()", time.process_time, 3, 1, {"gc": gc})))
"""


def exploring(folder: Path, factor: int) -> Rows:
    """Exploring the Vistula's 14 gauges and two runs, in CPU time"""
    if not (real_data := os.environ.get("HYDROREPORT_REAL_DATA")):
        return
    runs, tables = {run: folder / f"{run}-{factor}" for run in ("sim1", "sim2")}, []
    for gauge, copy in product(Path(real_data, "studies/vistula/sim1").iterdir(), range(factor)):
        station, sides = f"{gauge.stem}-{copy}", {}
        for run, copies in runs.items():
            copies.mkdir(exist_ok=True)
            path = shutil.copy(gauge.parents[1] / run / gauge.name, copies / f"{station}.csv")
            sides[run] = pd.read_csv(path, index_col=0).rename_axis("date")
        predicted = {run: side["Qsim"] for run, side in sides.items()}
        tables.append(sides["sim1"][["Qobs"]].assign(station=station, **predicted))
    # Release 0.1.0, in an environment of its own, needs the files joined in one table.
    pd.concat(tables).to_csv(folder / "joined.csv")
    pythons = {" in 0.1.0": os.environ.get("HYDROREPORT_OLD_PYTHON"), "": sys.executable}
    for release, python in pythons.items():
        if python:
            output = subprocess.check_output([python, "-c", FIRST_DRAW, "joined.csv"], cwd=folder)
            yield f"First draw{release}, from one joined table", float(output)

    first_draws = []
    for _ in range(3):
        start = process_time()
        panel = hr.Panel(runs=runs)
        first_draws.append(process_time() - start)
    yield "First draw, from a file for each gauge and run", min(first_draws)

    def median_time(label: str, values: Sequence[Any]) -> float:
        times = []
        for value in values:
            start = process_time()
            use_widget(panel, label, value)
            times.append(process_time() - start)
        return float(np.median(times))

    yield "Next station, in Results", median_time("Next", [None] * 3)
    use_widget(panel, "Residuals", True)
    yield "The same, with six figures ticked", median_time("Next", [None] * 3)
    use_widget(panel, "Series", "Series")
    yield "Next station, in Series", median_time("Next", [None] * 3)
    yield "Zoom", median_time("From", ["2002", "2006", "2009"])


def memory(folder: Path, factor: int) -> Rows:
    """Peak extra memory over the size of the input, on a million pairs"""
    table = paired(1_000_000 * factor)[["obs", "model A"]]
    sides = {"observed": table["obs"].to_numpy(), "predicted": table["model A"].to_numpy()}
    for name, work in {
        "`hr.score`, the paper's 12": partial(hr.score, **sides, indicators="paper"),
        "`hr.evaluate`, its table": lambda: hr.evaluate(table).table,
        "A whole HTML report": lambda: hr.evaluate(table).report(folder / "report.html"),
    }.items():
        tracemalloc.start()
        work()
        yield name, tracemalloc.get_traced_memory()[1] / table.memory_usage().sum()
        tracemalloc.stop()


GROUPS = {
    group.__name__: group
    for group in (shell, readers, large, figures, reports, study, panel, exploring, memory)
}

if __name__ == "__main__":
    print(machine("matplotlib"), end="\n\n")
    print("| Work | At that size | At ten times it |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        # Imports and font caches are start-up costs, which the command line's rows show.
        hr.Panel(paired(100)).result.report(Path(scratch, "warm.docx"))
        for group in map(GROUPS.get, sys.argv[1:] or GROUPS):
            print(f"| **{group.__doc__}** | | |")
            usual, large = (dict(group(Path(scratch), factor)) for factor in (1, 10))
            shown = "{:.2f}×".format if group is memory else duration
            for name in usual:
                print(f"| {name} | {shown(usual[name])} | {shown(large[name])} |", flush=True)
