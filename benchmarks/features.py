"""`python -m benchmarks.features [STUDY...]`: each feature through each interface.

Each simulated study is written to disk at a usual size and at ten times it. The times are
processor times, and each includes reading the files.
"""

import gc
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import hydroreport as hr
from benchmarks import data, swat
from benchmarks.timing import duration, machine, processor_seconds


class Study(NamedTuple):
    settings: dict[str, Any]
    attributes: tuple[str, ...] = ()  # what Python asks for, beside the table and the flags
    report: str = "report.html"


def written(table: pd.DataFrame, path: Path) -> Path:
    path.parent.mkdir(exist_ok=True)
    table.to_csv(path, index=False)
    return path


def rivers(folder: Path, factor: int, **settings: Any) -> dict[str, Any]:
    return {"source": written(data.rivers(10 * factor), folder / "rivers.csv"), **settings}


def folders(folder: Path, factor: int) -> Study:
    """Folders of 10 gauges, with a stations file and the map"""
    flows = data.rivers(10 * factor)
    for station, rows in flows.groupby("station"):
        for side, column in {"gauges": "obs", "run": "sim"}.items():
            series = rows[["time", column]].set_axis(["date", "flow (m3/s)"], axis=1)
            written(series, folder / side / f"{station}.csv")
    stations = pd.DataFrame({"station": flows["station"].unique()})
    stations[["lon", "lat"]] = np.random.default_rng(0).uniform(45, 50, (len(stations), 2))
    stations_file = written(stations, folder / "stations.csv")
    return Study(
        {"source": folder / "gauges", "runs": folder / "run", "stations_file": stations_file}
    )


def swat_output(folder: Path, factor: int) -> Study:
    """Three reaches of a 50 MB SWAT output"""
    gauges = swat.observations(swat.write_run(folder, 50 * factor))
    return Study({"source": written(gauges, folder / "gauges.csv"), "runs": folder / "output.rch"})


def depths(folder: Path, factor: int) -> Study:
    """Profiles at 3 stations, against a run's 20 layers"""
    casts, layers = data.lakes(3 * factor)
    return Study(
        {
            "source": written(casts, folder / "casts.csv"),
            "runs": written(layers, folder / "run.csv"),
        }
    )


def mistakes(folder: Path, factor: int) -> Study:
    """Diagnosing 10 tide gauges whose run is in feet and 3 hours late"""
    levels = data.tides(10 * factor)
    levels["sim"] = (levels.groupby("station")["sim"].shift(3) * 3.281).round(3)
    return Study({"source": written(levels, folder / "tides.csv")})


def corrections(folder: Path, factor: int) -> Study:
    """The same, with its corrections and an excluded week"""
    fixes = {"time_shift": "-3h", "model_factor": 0.3048, "exclude": "2023-03-01/2023-03-07: ice"}
    return Study(mistakes(folder, factor).settings | fixes)


def watershed(folder: Path, factor: int) -> Study:
    """The preset `watershed` and the floods of 10 gauges"""
    return Study(rivers(folder, factor, indicators="watershed", ratings="hspexp"), ("events",))


def steps(folder: Path, factor: int) -> Study:
    """Daily, monthly and yearly results of 10 gauges, with Moriasi's ratings"""
    settings = rivers(folder, factor, aggregate="daily,monthly,yearly", ratings="moriasi2015")
    return Study(settings, ("ratings",))


def coastal(folder: Path, factor: int) -> Study:
    """The preset `coastal`, constituents and NOAA's table at 10 tide gauges"""
    source = written(data.tides(10 * factor), folder / "tides.csv")
    return Study({"source": source, "indicators": "coastal"}, ("constituents", "noaa"))


def currents(folder: Path, factor: int) -> Study:
    """Currents at 3 stations"""
    east = data.tides(3 * factor).assign(parameter="u", unit="m/s")
    north = east.assign(parameter="v", obs=east["obs"] / 2, sim=east["sim"] / 4)
    source = written(pd.concat([east, north]), folder / "currents.csv")
    return Study({"source": source}, ("currents", "noaa"))


def against(folder: Path, factor: int) -> Study:
    """Errors against an input, of 10,000 pairs and two equations"""
    observed, predicted = data.pairs(10_000 * factor)
    sides = {"obs": observed, "sim A": predicted, "sim B": predicted**1.05}
    table = pd.DataFrame({"Re": 1e5 / observed**2, **sides})
    return Study({"source": written(table, folder / "pipes.csv"), "against": "Re"}, ("ranges",))


def pdf(folder: Path, factor: int) -> Study:
    """10 gauges, with the report as PDF"""
    return Study(rivers(folder, factor), report="report.pdf")


def word(folder: Path, factor: int) -> Study:
    """The same, as Word"""
    return Study(rivers(folder, factor), report="report.docx")


def latex(folder: Path, factor: int) -> Study:
    """The same, as a LaTeX table"""
    return Study(rivers(folder, factor), report="report.tex")


def runs(folder: Path, factor: int) -> Study:
    """50 runs in one table"""
    return Study({"source": written(data.runs(50 * factor), folder / "runs.csv")})


def run_files(folder: Path, factor: int) -> Study:
    """20 runs at 3 gauges, each in a file of its own"""
    flows, paths = data.rivers(3), {}
    for number, gain in enumerate(np.linspace(0.7, 1.3, 20 * factor)):
        run = flows.drop(columns="obs").assign(sim=(flows["sim"] * gain).round(3))
        paths[f"run{number}"] = written(run, folder / f"run{number}.csv")
    gauges = written(flows.drop(columns="sim"), folder / "gauges.csv")
    return Study({"source": gauges, "runs": paths})


def ensemble(folder: Path, factor: int) -> Study:
    """An ensemble picked from 50 runs in one table"""
    return Study(runs(folder, factor).settings | {"ensemble": True, "require": "nse>=0.5"})


def members(folder: Path, factor: int) -> Study:
    """An ensemble of 50 members along a NetCDF dimension"""
    table = data.runs(50 * factor).set_index("date")
    gauge = written(table.pop("flow_obs").rename("flow").reset_index(), folder / "gauge.csv")
    flows = table.rename_axis(index="time", columns="member").stack().rename("flow")
    flows.to_xarray().to_netcdf(folder / "forecast.nc")
    return Study({"source": gauge, "runs": folder / "forecast.nc", "ensemble": True})


STUDIES = {
    study.__name__: study
    for study in (
        *(folders, swat_output, depths, mistakes, corrections, watershed, steps, coastal),
        *(currents, against, pdf, word, latex, runs, run_files, ensemble, members),
    )
}


def seconds(write_study: Callable[[Path, int], Study], factor: int) -> tuple[float, float, float]:
    """The times of the tables in Python, of the command `report`, and of the panel's first draw."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        study = write_study(folder, factor)
        gc.collect()  # or else one study pays for the panels of those before it
        start = process_time()
        result = hr.evaluate(**study.settings)
        for attribute in ("table", "flags", *study.attributes):
            getattr(result, attribute)
        python = process_time() - start
        project = result.save(folder / "study.toml")
        command = [sys.executable, "-m", "hydroreport", "report", project.name, "-o", study.report]
        shell = processor_seconds(command, folder)
        start = process_time()
        assert hr.Panel(project).result
        return python, shell, process_time() - start


if __name__ == "__main__":
    print(machine("matplotlib"), end="\n\n")
    print("| Study | Python | × 10 | `report` | × 10 | Panel | × 10 |\n|---|" + "--:|" * 6)
    # Imports and font caches are start-up costs, which the command's columns show.
    hr.Panel(data.rivers(1))
    for name in sys.argv[1:] or STUDIES:
        usual, large = (seconds(STUDIES[name], factor) for factor in (1, 10))
        cells = [duration(time) for times in zip(usual, large, strict=True) for time in times]
        print(f"| {STUDIES[name].__doc__} | {' | '.join(cells)} |", flush=True)
