"""Skill against the observed mean of each calendar month."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr


def simulated_river(days):
    rng = np.random.default_rng(0)
    time = pd.date_range("2001-01-01", periods=days)
    observed = pd.Series(10 + 5 * np.sin(time.day_of_year / 58) + rng.normal(size=days), time)
    return observed, observed + rng.normal(0, 0.7, days)


def skill(observed, predicted):
    return hr.score(observed=observed, predicted=predicted, indicators="seasonal_skill")


def test_agrees_with_pandas():
    observed, predicted = simulated_river(730)
    calendar = observed.groupby(observed.index.month).transform("mean")
    expected = 1 - ((predicted - observed) ** 2).sum() / ((calendar - observed) ** 2).sum()
    assert skill(observed, predicted)["seasonal_skill"] == pytest.approx(expected)
    assert skill(observed, calendar)["seasonal_skill"] == pytest.approx(0, abs=1e-12)


def test_has_a_reason_where_the_calendar_is_no_fair_rival():
    assert "too short" in skill(*simulated_river(500)).reasons["seasonal_skill"]
    observed, predicted = simulated_river(730)
    assert "constant" in skill(observed * 0 + 0.1, predicted).reasons["seasonal_skill"]


@pytest.mark.parametrize(
    ("gauge", "expected"), [("6458010", 0.4149), ("6458406", 0.1928), ("6458715", -0.8520)]
)
def test_vistula(real_data, gauge, expected):
    (path,) = (real_data / "studies/vistula/sim2").glob(f"{gauge}*")
    table = hr.evaluate(path, indicators="seasonal_skill").table
    assert table["seasonal_skill"].item() == pytest.approx(expected, abs=5e-5)
