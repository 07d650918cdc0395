"""`python -m benchmarks.diagnosis FOLDER`: plant mistakes in real studies, and see what is named.

FOLDER is the one that HYDROREPORT_REAL_DATA names for the tests, and a first seed may follow it.
A mistake is `dominant` if it is a unit, or if it at least doubles the squared error at some
station. A shift counts as named only if the flag gives its length.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import hydroreport as hr

# For each study: its files, the settings that read them, and the conversions to plant in it.
STUDIES = {
    "gr4j": (
        "studies/gr4j.csv",
        {"observed": "Qobs (mm/day)", "models": "Qsim (mm/day)", "warm_up": "1992"},
        [25.4, 1000],
    ),
    "vistula": (None, {"runs": "studies/vistula/sim2"}, [35.3147, 1000]),
    "oresund": ("studies/oresund", {}, [3.28084, 100, -1]),
    "speed": (
        "studies/chesapeake/observed",
        {"runs": "studies/chesapeake/model", "parameters": "Current speed"},
        [3.28084, 100],
    ),
    "direction": (
        "studies/chesapeake/observed",
        {"runs": "studies/chesapeake/model", "parameters": "Current direction"},
        [(1, 180)],
    ),
    "mendota": (
        "studies/mendota/field_data.csv",
        {"runs": "studies/mendota/output.nc"},
        [(1.8, 32), (1, 273.15)],
    ),
    "ontario": (
        "studies/ontario/Modeled_vs_Measured_TP_2013_LO_31.csv",
        {"observed": "TP", "models": "Modeled_TP"},
        [1000],
    ),
    "waves": ("waves_observed.csv", {"runs": "waves_model.csv"}, [3.28084, 100]),
    "nitrate": ("wastewater.csv", {"parameters": "NO3"}, [4.4268, 1000]),
    "raven": ("formats/raven_Hydrographs.csv", {}, [35.3147, 1000]),
}


def pairs_of(folder: Path, name: str) -> tuple[pd.DataFrame, dict[str, str]]:
    """A study's last model as a table of pairs, and the names of its two columns of values."""
    source, settings, _ = STUDIES[name]
    if "runs" in settings:
        settings = settings | {"runs": {"run": folder / settings["runs"]}}
    sample = hr.evaluate(source and folder / source, **settings).assessment.study.samples[0]
    stations = np.array(sample.group_stations)[sample.group_of_pair]
    table = pd.DataFrame({"station": np.where(stations == "", "one", stations)})
    if sample.time is not None:
        table["time"] = sample.time
    table["obs"], table["sim"] = sample.observed, sample.predicted[sample.models[-1]]
    unit = f" ({sample.quantity.unit})" if sample.quantity.unit else ""
    names = {side: f"{sample.quantity.name} {side}{unit}" for side in ("obs", "sim")}
    return table.dropna().reset_index(drop=True), names


def mistakes(table: pd.DataFrame, name: str, seed: int) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each mistake that suits a study: its flag, a description, and the table that has it."""
    random = np.random.default_rng(seed)
    station = random.choice(table["station"].unique())
    here = table.index[table["station"] == station]
    places = {station: here, "all": table.index} if len(here) < len(table) else {"all": here}
    spread, observed = table.loc[here, "obs"].std(), table.loc[here, "obs"]

    def changed(rows, side, values):
        planted = table.copy()
        planted.loc[rows, side] = values
        return planted.dropna()

    in_time = "time" in table and table.loc[here, "time"].is_unique
    for place, rows in places.items():
        for conversion in STUDIES[name][2]:
            factor, offset = conversion if isinstance(conversion, tuple) else (conversion, 0)
            side = random.choice(["sim", "obs"])
            values = table.loc[rows, side] * factor + offset
            yield "unit", f"{side} × {conversion} at {place}", changed(rows, side, values)
            if name != "direction":
                values = (table.loc[rows, side] - offset) / factor
                yield "unit", f"{side} ÷ {conversion} at {place}", changed(rows, side, values)
        if name == "oresund":
            for offset in random.choice([-1, 1], 4) * [0.1, 0.3, 2, 30]:
                values = table.loc[rows, "sim"] + offset
                yield "offset", f"{offset} m at {place}", changed(rows, "sim", values)
        if in_time:
            daily = table.loc[here, "time"].diff().median() >= pd.Timedelta("1D")
            hours = [1, -1, *random.choice([-1, 1], 4) * [2, 3, 5, 12]]
            for shift in ("1D", "-1D") if daily else (f"{length}h" for length in hours):
                run = table.loc[rows].set_index(["station", "time"])["sim"]
                times = table.loc[rows, "time"] - pd.Timedelta(shift)
                values = run.reindex(zip(table.loc[rows, "station"], times, strict=True))
                yield "shift", f"{shift} at {place}", changed(rows, "sim", values.to_numpy())
    if name == "direction":
        return
    for side in ("obs", "sim"):
        size = observed.max() + np.ptp(observed) * random.uniform(2, 20)
        yield "value", f"spike in {side}", changed(random.choice(here[1:]), side, size)
        code = round(observed.max() * 3 + 7.77, 2)
        rows = random.choice(here, max(len(here) // 100, 3), replace=False)
        yield "value", f"code in {side}", changed(rows, side, code)
    if in_time:
        start = random.integers(len(here) // 2)
        rows = here[start : start + len(here) // 4]
        yield "value", "stuck", changed(rows, "obs", table.loc[rows[0], "obs"])
        rows = rows[: max(len(here) // 40, 30)]
        yield "value", "stuck briefly", changed(rows, "obs", table.loc[rows[0], "obs"])
        decay = np.exp(-np.arange(len(here)) / (len(here) * random.uniform(0.01, 0.06)))
        values = table.loc[here, "sim"] + spread * random.uniform(4, 12) * decay
        yield "warm-up", "decay", changed(here, "sim", values)


def suspects(table: pd.DataFrame, names: dict[str, str]) -> dict[str, hr.Flag]:
    """The flags on mistakes, by their cause."""
    sides = {"observed": names["obs"], "models": names["sim"]}
    flags = hr.evaluate(table.rename(columns=names), resamples=0, **sides).flags
    return {flag.code.removeprefix("suspect-"): flag for flag in flags if "suspect-" in flag.code}


def mean_squares(table: pd.DataFrame, name: str) -> pd.Series:
    """The mean squared error at each station."""
    errors = table["sim"] - table["obs"]
    if name == "direction":
        errors = (errors + 180) % 360 - 180
    return (errors**2).groupby(table["station"]).mean()


def trials(folder: Path, studies: list[str], seeds: range) -> pd.DataFrame:
    """Plant every mistake. One is named rightly if its flag is raised, and no other warns."""
    rows = []
    for name in studies:
        table, names = pairs_of(folder, name)
        unaltered = suspects(table, names)
        if unaltered:
            print(f"Unaltered, {name} has:", *(flag.finding for flag in unaltered.values()))
        for seed in seeds:
            for cause, description, planted in mistakes(table, name, seed):
                growth = (mean_squares(planted, name) / mean_squares(table, name)).max()
                # Predictions that are far too small have an error no larger than the flow.
                dominant = growth >= 2 or cause == "unit"
                named = suspects(planted, names)
                warned = {other for other, flag in named.items() if flag.level == "warning"}
                right = cause in named and warned <= {*unaltered, cause}
                if right and cause == "shift":
                    mending = named[cause].numbers["cases"][0]["shift"]
                    right = pd.Timedelta(mending) == -pd.Timedelta(description.split()[0])
                rows.append((name, cause, description, growth, dominant, right, sorted(named)))
    columns = ["study", "cause", "mistake", "growth", "dominant", "right", "named"]
    return pd.DataFrame(rows, columns=columns).drop_duplicates(columns[:4])


if __name__ == "__main__":
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    results = trials(Path(sys.argv[1]), list(STUDIES), range(first, first + 1))
    print(results.groupby(["dominant", "cause"])["right"].agg(["sum", "size"]), end="\n\n")
    print(results[~results["right"]].to_string())
