"""Groups get the same values whatever the order of the rows and the type of their labels."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr

KEYS = ["me", "mae", "rmse", "nse", "r", "pmare", "delta95", "max_error"]


def by_hand(rows):
    observed, error = rows["obs"], rows["sim"] - rows["obs"]
    relative = (100 * error / observed).abs()[observed != 0]
    values = [
        error.mean(),
        error.abs().mean(),
        np.sqrt((error**2).mean()),
        1 - (error**2).sum() / ((observed - observed.mean()) ** 2).sum(),
        observed.corr(rows["sim"]),
        relative.mean(),
        np.quantile(relative, 0.95, method="inverted_cdf"),
        error.abs().max(),
    ]
    return pd.Series([len(rows), *values], ["n", *KEYS])


@pytest.fixture(scope="module")
def mixed():
    """Uneven stations in no order. One has no observations, and one comes only at the end."""
    random, size = np.random.default_rng(0), 45_000
    number = random.integers(0, 8, size) * random.integers(0, 2, size)
    number[-40:] = 8
    names = np.array([f"Gauge {number}" for number in range(9)], object)
    observed = random.lognormal(1, 0.5, size) + 1e6 * (number == 3)
    observed[::500] = 0
    table = pd.DataFrame(
        {
            "station": pd.Series(names[number], dtype=object),
            "parameter": random.choice(["flow", "nitrate"], size),
            "obs": np.where(number == 5, np.nan, observed),
            "sim": observed + random.normal(0.1, 1, size),
        }
    )
    # The same name as another object, and no name.
    table.loc[[7, 8], "station"] = "".join(["Gauge ", "1"]), None
    return table


@pytest.mark.parametrize("labels", [object, "string[python]", "string", "category"])
@pytest.mark.parametrize("by", [["station"], ["parameter", "station"]])
def test_groups_that_lie_mixed_are_scored_as_pandas_groups_them(mixed, labels, by):
    table = mixed[[*by, "obs", "sim"]].astype({"station": labels})
    scores = hr.evaluate(table, indicators=KEYS).table.set_index(by).sort_index()
    expected = mixed.dropna().groupby(by)[["obs", "sim"]].apply(by_hand)
    assert scores.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(scores[["n", *KEYS]], expected, rtol=1e-9)


def test_a_run_that_lacks_a_station_among_mixed_rows_leaves_the_other_run_whole(mixed):
    table = mixed[["station", "obs", "sim"]].dropna()
    table = table.assign(sim_b=table["sim"].mask(table["station"] == "Gauge 2"))
    scores = hr.evaluate(table, indicators="mae").table.set_index(["model", "station"])["mae"]
    expected = (table["sim"] - table["obs"]).abs().groupby(table["station"]).mean()
    np.testing.assert_allclose(scores["sim"].sort_index(), expected)
    expected["Gauge 2"] = np.nan
    np.testing.assert_allclose(scores["sim_b"].sort_index(), expected)
