import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hydroreport as hr
from hydroreport.indicators import Sums

SEEDS = st.integers(0, 2**32 - 1)
POWER = {"": 0, "%": 0, "hours": 0, "data": 1, "data²": 2}


def pairs(seed, size=None):
    rng = np.random.default_rng(seed)
    o = rng.lognormal(1, rng.uniform(0.1, 1), size or rng.integers(3, 200))
    return o, o * rng.lognormal(rng.normal(0, 0.2), rng.uniform(0.01, 1), len(o))


def score(o, p):
    return hr.score(observed=o, predicted=p, indicators="all")


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-9, nan_ok=True)


@given(SEEDS, st.floats(1e-6, 1e6))
def test_a_change_of_unit_scales_each_indicator_by_its_unit(seed, factor):
    o, p = pairs(seed)
    scaled = score(o * factor, p * factor)
    back = {i.key: scaled[i.key] / factor ** POWER[i.unit] for i in hr.catalogue()}
    assert back == close(score(o, p))


@given(SEEDS, st.floats(1, 1e3))
def test_a_change_of_datum_moves_only_what_the_catalogue_says_is_scaled(seed, shift):
    o, p = pairs(seed)
    before, after = score(o, p), score(o + shift, p + shift)
    follows = {"mean_observed", "mean_predicted", "intercept"}
    keys = [i.key for i in hr.catalogue() if not i.scaled_by and i.key not in follows]
    assert [after[key] for key in keys] == close([before[key] for key in keys])
    assert after["pmare"] < before["pmare"]


@given(SEEDS)
def test_row_order_matters_only_to_persistence(seed):
    o, p = pairs(seed)
    order = np.random.default_rng(seed).permutation(len(o))
    assert score(o[order], p[order]) | {"persistence": 0} == close(score(o, p) | {"persistence": 0})


@given(SEEDS)
def test_identities_and_ranges(seed):
    s = score(*pairs(seed))
    assert s["rmse"] ** 2 == close(s["me"] ** 2 + s["crmse"] ** 2)
    assert s["mae"] <= s["rmse"] <= s["max_error"]
    assert s["nse"] <= s["r2"]
    assert not [i.key for i in hr.catalogue() if s[i.key] < i.range[0] or s[i.key] > i.range[1]]


@given(SEEDS)
def test_a_perfect_model_scores_the_ideal(seed):
    o, _ = pairs(seed)
    s = score(o, o)
    judged = [i for i in hr.catalogue() if i.ideal is not None and i.key not in s.reasons]
    assert len(judged) > 40
    assert [s[i.key] for i in judged] == close([i.ideal for i in judged])


@pytest.mark.parametrize(
    "sizes", [[1, 2, 7, 1, 50], [10_000, 10_000, 3], [9_999, 2, 25_000, 17], [333] * 70]
)
def test_grouped_equals_one_by_one(sizes):
    o, p = pairs(len(sizes), sum(sizes))
    o[5::1000] = 0
    o[-3:] = 2.5
    bounds = np.cumsum([0, *sizes])
    alone = [score(a, b) for a, b in zip(*(np.split(x, bounds[1:-1]) for x in (o, p)), strict=True)]
    sums = Sums(o, p, bounds)
    for indicator in hr.catalogue():
        values, reasons = indicator.score(sums)
        assert values.tolist() == close([s[indicator.key] for s in alone]), indicator.key
        assert list(reasons) == [
            s.reasons[indicator.key] if np.isnan(s[indicator.key]) else "" for s in alone
        ]
