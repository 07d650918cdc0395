import os
import shutil

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr
from hydroreport.readers.reading import Upload


@pytest.fixture
def files(tmp_path):
    (tmp_path / "gauge.csv").write_text("time,Q\n2020-01-01 00:15,1\n2020-01-01 00:45,3\n")
    (tmp_path / "run.csv").write_text("time,Q\n2020-01-01 00:00,0\n2020-01-01 01:00,4\n")
    return tmp_path / "gauge.csv", tmp_path / "run.csv"


def test_barley(real_data):
    row = hr.evaluate(real_data / "barley.csv", indicators="all").table.iloc[0]
    published = {"n": 69, "r": 0.6717885, "r2": 0.4512998, "mae": 3.0595501, "pmare": 16.8112673}
    published |= {"nse": 0.3835395, "lme": 0.2360849, "me": -0.2073780}
    assert row[list(published)].to_dict() == pytest.approx(published, abs=1e-7)


def test_wastewater(real_data):
    table = hr.evaluate(real_data / "wastewater.csv", indicators="rmse,nse").table
    assert table["parameter"].tolist() == ["NH4", "NH4", "NO3", "NO3", "DO", "DO"]
    assert set(table["n"]) == {1807}
    assert table["rmse"].round(3).tolist() == [3.810, 2.711, 2.475, 1.280, 0.373, 0.310]
    assert table["nse"][:2].tolist() == pytest.approx([0.5736552, 0.7841614], abs=1e-7)


def test_waves(real_data):
    pairs = hr.pair(real_data / "waves_observed.csv", {"SW": real_data / "waves_model.csv"})
    row = hr.evaluate(pairs, indicators="efdc").table.iloc[0]
    published = {"n": 67, "me": 0.052239, "rmse": 0.22824, "crmse": 0.222181, "mae": 0.174851}
    published |= {"r": 0.968321, "nse": 0.929767}
    assert row[list(published)].to_dict() == pytest.approx(published, abs=1e-6)


def test_changing_the_selection_neither_reads_nor_pairs_again():
    result = hr.evaluate(hr.example("estuary"))
    assert (
        result.replace(indicators="efdc", plots="taylor").assessment.study
        is result.assessment.study
    )
    narrower = result.replace(models="Initial", stations="Mouth", by="month", periods=None)
    assert narrower.assessment.study.pairs is result.assessment.study.pairs
    assert result.replace(max_gap="9h").assessment.study.pairs is not result.assessment.study.pairs


def test_a_changed_file_is_never_served_stale(files):
    gauge, run = files
    result = hr.evaluate(gauge, runs={"A": run})
    before = run.stat()
    run.write_text(run.read_text().replace(",4", ",8"))
    os.utime(run, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert result.replace(indicators="me").table["me"][0] == 2
    assert result.table["me"][0] == 0


def test_editing_the_table_afterwards_changes_nothing():
    table = pd.DataFrame({"obs": [1.0, 2], "sim": [2.0, 3]})
    result = hr.evaluate(table)
    table.loc[0, "sim"] = 100
    assert result.table["mae"][0] == 1


def test_nothing_is_written_over_an_input(files):
    gauge, run = files
    before = run.read_bytes()
    for result in (
        hr.evaluate(hr.pair(gauge, {"A": run})),
        hr.evaluate(hr.pair(hr.read(gauge), {"A": hr.read(run)})),
    ):
        with pytest.raises(hr.InputError, match="one of the inputs"):
            result.report(run)
    assert run.read_bytes() == before


@pytest.mark.parametrize("held", [str, hr.read, lambda path: Upload(path.name, path.read_bytes())])
def test_a_saved_project_gives_the_same_table_wherever_it_moves(files, tmp_path_factory, held):
    gauge, run = map(held, files)
    result = hr.evaluate(hr.pair(gauge, {"A": run}, datum_offset=0.5), indicators="me,nse")
    folder = result.save(files[0].with_name("study.toml")).parent
    moved = shutil.move(folder, tmp_path_factory.mktemp("elsewhere"))
    pd.testing.assert_frame_equal(hr.evaluate(f"{moved}/study.toml").table, result.table)
    assert result.table["me"][0] == 0.5


def test_the_code_reproduces_the_result(files):
    frame = pd.DataFrame({"obs": [1.0, 2, 4], "a'b": [2.0, 3, 3]})
    for result in (
        hr.evaluate(files[0], runs={"A": files[1]}, indicators="efdc"),
        hr.evaluate(example="estuary", periods=None, stations="Mouth"),
        hr.evaluate(frame, observed="obs", models="a'b", tolerance=5),
    ):
        names = {"table": frame}
        exec(result.code, names)
        assert names["result"].settings == result.settings
        pd.testing.assert_frame_equal(names["result"].table, result.table)


def test_pairs_count_only_what_is_paired(files):
    files[0].write_text(files[0].read_text() + "2020-01-01 01:30,9\n")
    assert repr(hr.pair(files[0], {"A": files[1]})).startswith("3 observations: 2 paired with A")


def test_pairs_show_as_a_table(files):
    frame = hr.pair(files[0], {"A": files[1]}).to_frame()
    np.testing.assert_equal(frame[["observed", "A"]].to_numpy(), [[1, 1], [3, 3]])


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (None, {}, "There are no data"),
        ("nowhere.csv", {}, "nowhere.csv"),
        ("nowhere.toml", {}, "nowhere.toml"),
        (None, {"example": "frcition"}, "Did you mean 'friction'"),
        ({"obs": [1, 2], "sim": [1]}, {}, "unequal lengths"),
        ({"obs": [1, np.nan], "sim": [np.nan, 1]}, {}, "no usable pairs"),
        ({"obs": [1], "sim": [1]}, {"observed": "ob"}, "Did you mean 'obs'"),
        ({"obs": [1], "sim": [1]}, {"model": "sim"}, "Did you mean 'models'"),
        ({"obs": [1], "sim": [1]}, {"example": "friction"}, "not both"),
    ],
)
def test_refusals(source, options, message):
    with pytest.raises(hr.InputError, match=message):
        hr.evaluate(source, **options)


@pytest.mark.parametrize(
    "text",
    ["time,Q\n01/01/2020 00:00,0\n01/02/2020 01:00,4\n", "time,Q\n2020-01-01,1\n" * 9 + "1,2,3\n"],
)
def test_a_refused_run_names_the_option_that_reaches_it(files, text):
    files[1].write_text(text)
    with pytest.raises(hr.InputError, match=r"run_reading=\{'A': \{'\w+'"):
        hr.pair(files[0], {"A": files[1]})


def test_an_own_extreme_gets_no_interval(own_indicators):
    hr.register("top", lambda observed, predicted: predicted.max(), extreme=True)
    intervals = hr.evaluate(hr.example("friction"), indicators="top").intervals
    assert intervals["low"].isna().all()
    assert intervals["reason"].str.contains("extreme").all()


def test_editing_a_returned_table_changes_nothing():
    result = hr.evaluate({"obs": [1.0, 2], "sim": [2.0, 3]}, require="mae<5", ratings="benchmarks")
    for name in ("table", "composite", "intervals", "requirements", "ratings"):
        table = getattr(result, name)
        table["model"] = "edited"
        assert set(getattr(result, name)["model"]) == {"sim"}


def test_editing_a_dataset_afterwards_changes_nothing():
    index = pd.date_range("2020", periods=2, name="time")
    data = pd.DataFrame({"obs": [1.0, 2], "sim": [2.0, 3]}, index).to_xarray().copy(deep=True)
    result = hr.evaluate(data)
    data["sim"][:] = 100
    assert result.replace(missing="-1").table["mae"][0] == 1


def test_runs_keep_their_order_whether_files_or_not(files):
    result = hr.evaluate(files[0], runs={"Z": hr.read(files[1]), "A": files[1]})
    again = hr.evaluate(result.save(files[0].with_name("study.toml")))
    assert list(result.table["model"]) == list(again.table["model"]) == ["Z", "A"]
    assert result.code.index("'Z'") < result.code.index("'A'")


def edited(name):
    example = hr.example(name)
    table = next(iter(example.runs.values()), example.table)
    table["value" if example.runs else "Shaikh"] *= 2
    return example


def over_a_change_of_clocks(start):
    times = pd.date_range(start, periods=100, freq="h", tz="America/New_York")
    gauge = pd.Series(np.arange(1.0, 101), times)
    day = str(times[60].date())
    return hr.pair(gauge, {"A": gauge * 1.1}, periods={"day": (day, day)})


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda: edited("friction"), {}),
        (lambda: edited("estuary"), {}),
        (lambda: over_a_change_of_clocks("2020-03-07"), {}),
        (lambda: over_a_change_of_clocks("2020-10-31"), {}),
        (lambda: {"obs": ["1,5", "<2,0"], "sim": [1.25, 3]}, {"decimal": ",", "header_row": 3}),
        (lambda: hr.read("obs,sim\n1,2\n-999,3\n", missing=[]), {}),
        (lambda: {0: [1.0, 2, 4], 1: [2.0, 3, 3]}, {"observed": 0, "models": 1}),
        (lambda: {"obs (m)": np.float32([1.1, 2.3]), "sim (cm)": [110, 230]}, {}),
    ],
)
def test_data_in_memory_come_back_the_same_from_a_project(make, options, tmp_path):
    result = hr.evaluate(make(), **options)
    again = hr.evaluate(result.save(tmp_path / "study.toml"))
    pd.testing.assert_frame_equal(again.table, result.table, rtol=1e-9, atol=1e-12)


def test_a_project_opens_from_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    hr.evaluate(hr.example("friction")).save("~/study.toml")
    assert hr.evaluate("~/study.toml").settings.example == "friction"


def test_lengths_of_time_may_be_timedeltas(files):
    lengths = {"max_gap": pd.Timedelta(days=30), "warm_up": pd.Timedelta(minutes=30)}
    assert hr.evaluate(files[0], runs={"A": files[1]}, **lengths).table["n"][0] == 1


def test_an_own_indicator_must_take_the_keywords(own_indicators):
    with pytest.raises(hr.InputError, match="keywords observed and predicted"):
        hr.register("top", lambda o, p: p.max())
