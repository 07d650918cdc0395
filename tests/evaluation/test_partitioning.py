"""However a table is partitioned, it gives what it gives in memory. The data are simulated."""

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

OPTIONS = {"observed": "obs", "models": ["A", "B"], "indicators": "rmse,nse", "resamples": 0}


@pytest.fixture(autouse=True)
def one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def gauges(seed):
    """Six stations with codes, slight gaps, a run that stops and one that diverges."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "station": np.repeat([f"0{number}" for number in range(6)], 40),
            "time": np.tile(pd.date_range("2020", periods=40), 6),
            "obs": rng.uniform(5, 50, 240),
        }
    )
    frame.loc[:39, "obs"] = rng.uniform(-150, 50, 40)
    frame["A"], frame["B"] = (frame["obs"] + rng.normal(size=240) for _ in range(2))
    frame.loc[[7, 50, 130], "obs"] = -99
    frame.loc[[90, 91], "A"] = np.nan
    frame.loc[90, "B"] += 100
    frame.loc[180:199, "B"] = np.nan
    frame.loc[220, "A"] = np.inf
    return frame.sample(frac=1, random_state=seed, ignore_index=True)


def assert_same(parted, whole):
    def ordered(table):
        table = table.astype({name: str for name in table if table[name].dtype.kind == "O"})
        labels = [name for name in table if table[name].dtype.kind not in "fi"]
        return table.sort_values(labels, ignore_index=True)

    pd.testing.assert_frame_equal(parted.table, whole.table, check_dtype=False)
    for name in ("requirements", "ledger", "file_ledger"):
        tables = (ordered(getattr(result, name)) for result in (parted, whole))
        pd.testing.assert_frame_equal(*tables, check_dtype=False)
    messages = [
        [flag.message for flag in result.flags if flag.code == "incomplete-run"]
        for result in (parted, whole)
    ]
    assert messages[0] == messages[1]
    assert parted.passed == whole.passed


def two_spellings(frame):
    return frame.assign(parameter=np.where(frame["station"] < "03", "FLOW", "Flow"))


def padded_stations(frame):
    return frame.assign(
        station=frame["station"].where(frame.index % 2 == 0, frame["station"] + " ")
    )


CASES = {
    "plain": (lambda frame: frame, {}),
    "pooled": (lambda frame: frame, {"by": []}),
    "months": (lambda frame: frame, {"by": ["station", "month"]}),
    "periods": (lambda frame: frame, {"periods": {"a": "/2020-01-20", "b": "2020-01-21/"}}),
    "spellings": (two_spellings, {}),
    "padding": (padded_stations, {}),
    "regions": (lambda frame: frame.assign(zone=frame.index % 5), {"by": "zone"}),
    "no stations": (lambda frame: frame[frame["station"] == "04"].drop(columns="station"), {}),
    "one row a station": (
        lambda frame: frame.assign(station=[f"W{row}" for row in frame.index]).query("obs > 0"),
        {},
    ),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("seed", "partitions"), [(1, 2), (2, 7)])
def test_any_partitioning_gives_the_result_in_memory(case, seed, partitions):
    change, options = CASES[case]
    frame = change(gauges(seed)).reset_index(drop=True)
    options = OPTIONS | options | {"require": "rmse<=5"}
    assert_same(
        hr.evaluate(dd.from_pandas(frame, partitions), **options), hr.evaluate(frame, **options)
    )


def test_a_folder_partitioned_by_station_keeps_its_zeros(tmp_path):
    frame = gauges(3).sort_values("station", kind="stable", ignore_index=True)
    frame.to_parquet(tmp_path, partition_cols=["station"])
    result = hr.evaluate(tmp_path, **OPTIONS)
    assert not result.assessment.study.in_memory
    pd.testing.assert_frame_equal(
        result.table, hr.evaluate(frame, **OPTIONS).table, check_dtype=False
    )
    assert set(result.replace(stations="01").table["station"]) == {"01"}


def test_too_many_rows_to_pool_are_refused(monkeypatch):
    monkeypatch.setattr("hydroreport.evaluation.cluster.MOST_VALUES_FETCHED", 100)
    with pytest.raises(hr.InputError, match=r"240 rows .* scored by station"):
        hr.evaluate(dd.from_pandas(gauges(0), 3), **OPTIONS, by=[])
