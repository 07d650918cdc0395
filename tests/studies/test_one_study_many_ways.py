"""One simulated study, written in many ways, gives the same numbers or a refusal.

The study is twelve daily flows at two stations, with two models. The expected numbers come from
NumPy on the true values. Each way is first tried alone, so that a failure shows a small input,
and then in seeded mixtures.
"""

import csv
import random
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

DAYS = 12
GAP_DAY = 4
# A model is known by its digit, whatever else its column is called. No unit holds these digits.
MODELS = ("4", "5")
PER_CUBIC_METRE_A_SECOND = {
    "m3/s": 1,
    "m³/s": 1,
    "m3 s-1": 1,
    "cms": 1,
    "cfs": 1 / 0.3048**3,
    "ft3/s": 1 / 0.3048**3,
    "L/s": 1000,
    "MLD": 86.4,
}

generator = np.random.default_rng(1)
OBSERVED = generator.uniform(0.5, 2, (2, DAYS)) + np.array([[0], [2]])
PREDICTED = {model: OBSERVED * generator.uniform(0.7, 1.4, OBSERVED.shape) for model in MODELS}


@dataclass(frozen=True)
class Way:
    """How the study is written. The defaults are the plainest way."""

    layout: str = "pairs"
    shuffle: str = ""
    names: tuple[str, str] = ("obs", "sim{}")
    station_column: str = "station"
    model_column: str = "model"
    stations: tuple[str, str] = ("Bridge", "Ford")
    observed_unit: str = "m3/s"
    model_unit: str = "L/s"
    unit_place: str = "round brackets"
    marks: tuple[str, str] = (",", ".")
    encoding: str = "utf-8"
    dates: tuple[str, int] = ("%Y-%m-%d", 10)
    title: str = ""
    footer: str = ""
    gap: str | None = None

    def __str__(self):
        changes = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in fields(self)
            if getattr(self, field.name) != field.default
        ]
        return ", ".join(changes) or "plain"


TABLES = ["pairs", "stacked pairs"]
NETCDF = ["netcdf stamped at the start", "netcdf stamped at the end"]
LAYOUTS = [*TABLES, "long", "wide", "stacked runs", *NETCDF]

# These may be asked about. Every other way must be read with no option.
UNUSUAL_CODES = ["9999", "-8888", "-32768", "1e20"]
AMBIGUOUS_DATES = [("%d/%m/%Y", 1), ("%m/%d/%Y", 1)]

VARIATIONS = {
    "shuffle": ["columns", "rows"],
    "names": [("Qobs", "Qsim{}"), ("Measured", "Model {}"), ("obs", "v{}_sim")],
    "station_column": ["Site", "gauge", "well", "basin", "catchment", "reach", "station_id"],
    "model_column": ["run", "scenario"],
    "stations": [("Akhisar", "Soma"), ("MW:1", "MW:2"), ("007", "7"), ("Weir", "Reach 3: km 3")],
    "observed_unit": ["cfs", "m³/s"],
    "model_unit": ["cms", "ft3/s", "m3 s-1", "MLD"],
    "unit_place": ["square brackets", "mid-name", "units row", "unit column", "comment"],
    # The separator and the decimal mark.
    "marks": [(";", ","), (";", "."), ("\t", "."), ("\t", ","), ("|", "."), (",", ",")],
    "encoding": ["utf-8-sig", "utf-16", "windows-1252"],
    # The format and the first day. From the 10th, a day after the 12th proves the order.
    "dates": [
        ("%d/%m/%Y", 10),
        ("%m/%d/%Y", 10),
        ("%d.%m.%Y", 10),
        ("%d-%b-%Y", 10),
        ("%Y%m%d", 10),
        ("%Y-%m-%d %H:%M:%S", 10),
        *AMBIGUOUS_DATES,
    ],
    "title": ["Simulated flows of March", "# Simulated\n# Version 2", "Simulated study, 2021\n"],
    "footer": ["Source: simulated", "\nDISCLAIMER", "Total", "Soma"],
    "gap": ["", "NA", "-999", "-9999", *UNUSUAL_CODES],
}
TOTALS = ["Total", "Soma"]


def can_be_written(way):
    if way.layout in TABLES:
        # A comment gives one unit for the file, and a table of pairs has two.
        return way.unit_place != "comment"
    if way.layout == "wide" and ":" in way.stations[1]:
        # In a wide table a colon means "Station: Parameter".
        return False
    if way.layout == "wide":
        return way.unit_place not in ("mid-name", "unit column")
    return True


def may_be_refused(way):
    return way.gap in UNUSUAL_CODES or way.dates in AMBIGUOUS_DATES


def single_ways():
    ways = [Way(layout=layout) for layout in LAYOUTS]
    for name, values in VARIATIONS.items():
        layouts = ["pairs", "long"]
        if name == "model_column":
            layouts = ["stacked pairs", "stacked runs"]
        elif name == "names":
            layouts = ["pairs"]
        elif name in ("stations", "unit_place", "footer"):
            layouts = ["pairs", "long", "wide"]
        ways += [Way(layout=layout, **{name: value}) for layout in layouts for value in values]
    return [way for way in ways if can_be_written(way)]


def mixed_ways(count):
    chance = random.Random(1)
    ways = []
    while len(ways) < count:
        varied = chance.sample(list(VARIATIONS), k=5)
        changes = {name: chance.choice(VARIATIONS[name]) for name in varied}
        way = Way(layout=chance.choice(LAYOUTS), **changes)
        if can_be_written(way):
            ways.append(way)
    return ways


WAYS = [*single_ways(), *mixed_ways(70)]


def days_of(way):
    return pd.date_range(f"2021-03-{way.dates[1]:02}", periods=DAYS)


def observed_of(way):
    """The observations in their unit, with the gap if the way has one."""
    observed = OBSERVED * PER_CUBIC_METRE_A_SECOND[way.observed_unit]
    if way.gap is not None:
        observed[0, GAP_DAY] = np.nan
    return observed


def predicted_of(way, model):
    return PREDICTED[model] * PER_CUBIC_METRE_A_SECOND[way.model_unit]


def long_table(way, series):
    """A row for each station and day, and a column for each of the named series."""
    table = pd.DataFrame({"date": np.tile(days_of(way).strftime(way.dates[0]), 2)})
    table[way.station_column] = np.repeat(way.stations, DAYS)
    for name, values in series.items():
        table[name] = values.ravel()
    return table


def wide_table(way, values):
    """A row for each day, and a column for each station."""
    columns = dict(zip(way.stations, values, strict=True))
    return pd.DataFrame({"date": days_of(way).strftime(way.dates[0]), **columns})


def stacked_table(way, name, shared_series):
    """The long tables of the models, one below the other."""
    tables = []
    for model in MODELS:
        table = long_table(way, {**shared_series, name: predicted_of(way, model)})
        table[way.model_column] = f"v{model}"
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def cell(way, value):
    if isinstance(value, str):
        return value
    if np.isnan(value):
        return way.gap
    return f"{value:.5f}".replace(".", way.marks[1])


def heading(way, name, unit):
    if unit and way.unit_place == "round brackets":
        return f"{name} ({unit})"
    if unit and way.unit_place == "square brackets":
        return f"{name} [{unit}]"
    if unit and way.unit_place == "mid-name":
        return f"Flow ({unit}) daily" if name == "flow" else f"Flow ({unit}) {name}"
    return name


def write_text(way, path, table, units):
    """Write a table as delimited text. `units` has the unit of each column of values."""
    table = table.round(5)
    if way.unit_place == "unit column":
        for name, unit in units.items():
            table["unit" if len(units) == 1 else f"{name}_unit"] = unit
    if way.shuffle:
        table = table.sample(frac=1, axis=way.shuffle, random_state=2)

    rows = [[heading(way, name, units.get(name)) for name in table]]
    if way.unit_place == "units row":
        rows.append([units.get(name, "") for name in table])
    rows += [[cell(way, value) for value in row] for row in table.to_numpy()]
    if way.footer in TOTALS:
        total = {name: table[name].sum() for name in units} | {"date": way.footer}
        rows.append([cell(way, total.get(name, "")) for name in table])

    with path.open("w", encoding=way.encoding, newline="") as file:
        if way.title:
            print(way.title, file=file)
        if way.unit_place == "comment":
            print("# Unit of measure:", next(iter(units.values())), file=file)
        csv.writer(file, delimiter=way.marks[0], lineterminator="\n").writerows(rows)
        if way.footer and way.footer not in TOTALS:
            print(way.footer, file=file)
    return path


def write_netcdf(way, path, values):
    """Write daily means with the bounds of each day, as section 7.1 of CF describes."""
    xarray = pytest.importorskip("xarray")
    starts = np.arange(DAYS, dtype=float)
    stamps = starts + 1 if way.layout.endswith("end") else starts
    clock = {"units": f"days since {days_of(way)[0]}", "bounds": "time_bnds"}
    facts = {"units": way.model_unit, "cell_methods": "time: mean"}
    dataset = xarray.Dataset(
        {
            "flow": (("station", "time"), values, facts),
            "time_bnds": (("time", "nv"), np.column_stack([starts, starts + 1])),
        },
        coords={
            "time": ("time", stamps, clock),
            "station": ("station", list(way.stations), {"cf_role": "timeseries_id"}),
        },
    )
    dataset.to_netcdf(path)
    return path


def write_pairs(way, path):
    observed_name, model_name = way.names
    series = {observed_name: observed_of(way)}
    if way.layout == "stacked pairs":
        model_names = ["sim"]
        table = stacked_table(way, "sim", series)
    else:
        model_names = [model_name.format(model) for model in MODELS]
        for name, model in zip(model_names, MODELS, strict=True):
            series[name] = predicted_of(way, model)
        table = long_table(way, series)
    units = {observed_name: way.observed_unit} | dict.fromkeys(model_names, way.model_unit)
    return write_text(way, path, table, units)


def write_side(way, path, values, unit):
    if way.layout == "wide":
        return write_text(way, path, wide_table(way, values), dict.fromkeys(way.stations, unit))
    return write_text(way, path, long_table(way, {"flow": values}), {"flow": unit})


def write_study(way, folder):
    """Write the files, and return the source and the runs."""
    if way.layout in TABLES:
        return write_pairs(way, folder / "pairs.csv"), {}
    source = write_side(way, folder / "gauges.csv", observed_of(way), way.observed_unit)
    if way.layout == "stacked runs":
        table = stacked_table(way, "flow", {})
        path = write_text(way, folder / "runs.csv", table, {"flow": way.model_unit})
        return source, {"runs": path}
    runs = {}
    for model in MODELS:
        name, values = f"v{model}", predicted_of(way, model)
        if way.layout in NETCDF:
            runs[name] = write_netcdf(way, folder / f"{name}.nc", values)
        else:
            runs[name] = write_side(way, folder / f"{name}.csv", values, way.model_unit)
    return source, runs


def evaluate(source, runs, options):
    """The result, or the refusal."""
    try:
        if runs:
            result = hr.evaluate(hr.pair(source, runs, **options), indicators=["rmse", "me"])
        else:
            result = hr.evaluate(source, indicators=["rmse", "me"], **options)
        result.table  # noqa: B018  (scoring waits until the table is asked for)
    except hr.InputError as refusal:
        return refusal
    return result


def with_choice(options, refusal, choice):
    setting, value = refusal.setting_for(choice.setting, choice.value)
    if setting != "run_reading":
        return {**options, setting: value}
    readings = dict(options.get("run_reading", {}))
    for run, reading in value.items():
        readings[run] = {**readings.get(run, {}), **reading}
    return {**options, "run_reading": readings}


def results_of_choices(source, runs, options, refusal, questions_left=6):
    """Every result that a user can reach by answering the refusals, one after another."""
    for choice in refusal.choices:
        chosen = with_choice(options, refusal, choice)
        outcome = evaluate(source, runs, chosen)
        if not isinstance(outcome, hr.InputError):
            yield outcome
        elif questions_left and chosen != options:
            yield from results_of_choices(source, runs, chosen, outcome, questions_left - 1)


def true_scores(way):
    scores = {}
    for model in MODELS:
        predicted = PREDICTED[model] * PER_CUBIC_METRE_A_SECOND[way.observed_unit]
        for station, errors in zip(way.stations, predicted - observed_of(way), strict=True):
            errors = errors[np.isfinite(errors)]
            numbers = (len(errors), np.sqrt(np.mean(errors**2)), np.mean(errors))
            scores[station, model] = pytest.approx(numbers, rel=1e-4, abs=1e-4)
    return scores


def scores_of(way, result):
    scores = {}
    for row in result.table.to_dict("records"):
        # Two wide tables do not say whether their columns are stations or parameters.
        station = row.get("station") or row.get(way.station_column) or row.get("parameter")
        model = next((model for model in MODELS if model in row["model"]), row["model"])
        assert (station, model) not in scores, result.table
        scores[station, model] = (row["n"], row["rmse"], row["me"])
    return scores


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    """Write and evaluate a way once. Gives the source, the runs, and the result or refusal."""
    attempts = {}

    def attempt_once(way):
        if way not in attempts:
            source, runs = write_study(way, tmp_path_factory.mktemp("way"))
            attempts[way] = source, runs, evaluate(source, runs, {})
        return attempts[way]

    return attempt_once


def result_of(way, source, runs, outcome):
    """The result. After a refusal, the result of the choices that give the right numbers."""
    if not isinstance(outcome, hr.InputError):
        return outcome
    assert may_be_refused(way), f"Refused: {outcome}"
    for result in results_of_choices(source, runs, {}, outcome):
        if scores_of(way, result) == true_scores(way):
            return result
    pytest.fail(f"No choice gives the right numbers: {outcome}")


def rows_in_ledger(result):
    names = result.file_ledger["file"].map(lambda file: Path(file).name)
    return result.file_ledger.groupby(names)["rows"].sum().to_dict()


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_the_numbers_are_right(way, attempt):
    assert scores_of(way, result_of(way, *attempt(way))) == true_scores(way)


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_the_ledgers_add_up(way, attempt):
    source, runs, outcome = attempt(way)
    result = result_of(way, source, runs, outcome)

    counts = result.ledger.groupby("outcome")["count"].sum()
    assert counts["used"] == np.isfinite(observed_of(way)).sum()
    assert counts.filter(["used", "left out", "excluded"]).sum() == OBSERVED.size

    rows = rows_in_ledger(result)
    for path in [source, *runs.values()]:
        if path.suffix == ".csv":
            lines = path.read_text(encoding=way.encoding).splitlines()
            assert rows.get(path.name) == len(lines) - 1, result.file_ledger


def test_refusals_are_rare(attempt):
    refused = [str(way) for way in WAYS if isinstance(attempt(way)[2], hr.InputError)]
    assert len(refused) <= 0.15 * len(WAYS), refused


@pytest.mark.parametrize("total", ["", "Total", "Soma"])
@pytest.mark.parametrize(
    "labels",
    [
        ("Akhisar", "Bergama", "Kula", "Soma"),
        ("A", "B", "C", "Total"),
        ("North", "South", "East", "Mean"),
        ("MW:1", "MW:2", "MW:3", "MW:4"),
        ("22:00", "23:00", "24:00", "25:00"),
        ("Inlet", "Weir", "Bend", "Reach 3: km 3"),
        ("A", "B", "C", "Note"),
    ],
    ids=" ".join,
)
def test_only_its_numbers_make_a_row_a_total(labels, total, tmp_path):
    observed, predicted = np.array([10, 20, 14, 33]), np.array([11, 19, 16, 51])
    lines = ["point,obs,sim"]
    lines += [",".join(map(str, row)) for row in zip(labels, observed, predicted, strict=True)]
    if total:
        lines.append(f"{total},{observed.sum()},{predicted.sum()}")
    path = tmp_path / "points.csv"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")

    result = evaluate(path, {}, {"by": []})

    if isinstance(result, hr.InputError):
        # Such a row may be a summary that is out of date, so it is fair to ask.
        assert labels[-1] in ("Total", "Mean"), f"Refused: {result}"
        assert labels[-1] in str(result)
        return
    rmse = np.sqrt(np.mean((predicted - observed) ** 2))
    assert result.table[["n", "rmse"]].to_numpy().tolist() == [[4, pytest.approx(rmse)]]
    assert rows_in_ledger(result) == {"points.csv": len(lines) - 1}
