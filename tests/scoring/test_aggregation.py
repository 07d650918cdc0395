"""Daily and monthly values made from finer pairs. The data are simulated."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr


def pairs(time):
    return pd.DataFrame({"time": time, "obs": np.arange(len(time)) + 1.0}).eval("sim = obs + 1")


def test_a_record_that_ends_on_the_first_loses_that_month():
    result = hr.evaluate(pairs(pd.date_range("2020-01-01", "2020-04-01")), aggregate="monthly")
    assert result.table["n"].tolist() == [3]
    (lost,) = result.ledger.query("outcome == 'left out'").itertuples()
    assert (lost.count, "min_coverage" in lost.reason) == (1, True)
    assert result.replace(min_coverage=0).table["n"].tolist() == [4]


def test_each_series_is_judged_by_its_own_step():
    hourly = pairs(pd.date_range("2020-01-01", periods=48 + 12, freq="h")).assign(station="a")
    sparse = pairs(pd.date_range("2020-01-01", periods=12, freq="6h")).assign(station="b")
    table = hr.evaluate(pd.concat([hourly, sparse]), aggregate="daily").table
    assert table["n"].tolist() == [2, 3]


def test_monthly_spot_samples_stand_for_their_months():
    time = pd.date_range("2020-01-14 10:00", periods=12, freq="30D")
    result = hr.evaluate(pairs(time), aggregate="monthly")
    assert result.table["n"].tolist() == [12]
    assert any("one sample stands for its month" in note for note in result.notes)


def test_amounts_are_summed():
    frame = pairs(pd.date_range("2021-01-01", "2021-02-28"))
    result = hr.evaluate(frame, aggregate="monthly", observed_statistic="daily sum")
    assert result.table["me"][0] == pytest.approx((31 + 28) / 2)
    assert "2 monthly sums" in repr(result)
