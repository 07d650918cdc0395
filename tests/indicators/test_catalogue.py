"""Every indicator against an oracle that shares no code with it."""

import HydroErr as H
import numpy as np
import pytest
from scipy import stats

import hydroreport as hr
from hydroreport.indicators import PRESETS, REFERENCES, find, resolve


def delta(o, p):
    return np.abs((p - o) / o)


def hydroerr(function, factor=1):
    return lambda o, p: factor * function(p, o)


def kge_np(o, p):
    curves = [np.sort(x / (len(x) * x.mean())) for x in (o, p)]
    alpha = 1 - 0.5 * np.abs(curves[0] - curves[1]).sum()
    terms = stats.spearmanr(o, p).statistic, alpha, p.mean() / o.mean()
    return 1 - np.linalg.norm(np.array(terms) - 1)


def concordance(o, p):
    (var_o, cov), (_, var_p) = np.cov(o, p, bias=True)
    return 2 * cov / (var_o + var_p + (o.mean() - p.mean()) ** 2)


ORACLES = {
    "high10_volume": lambda o, p: (
        100 * (sum(sorted(p)[9 * len(o) // 10 :]) / sum(sorted(o)[9 * len(o) // 10 :]) - 1)
    ),
    "low50_volume": lambda o, p: (
        100 * (sum(sorted(p)[: (len(o) + 1) // 2]) / sum(sorted(o)[: (len(o) + 1) // 2]) - 1)
    ),
    "mean_observed": lambda o, p: o.mean(),
    "mean_predicted": lambda o, p: p.mean(),
    "sd_observed": lambda o, p: o.std(),
    "sd_predicted": lambda o, p: p.std(),
    "me": hydroerr(H.me),
    "rme": lambda o, p: 100 * (p.sum() - o.sum()) / o.sum(),
    "mae": hydroerr(H.mae),
    "mse": hydroerr(H.mse),
    "rmse": hydroerr(H.rmse),
    "srmse_mean": hydroerr(H.nrmse_mean),
    "rrmse": hydroerr(H.nrmse_mean, 100),
    "srmse_range": hydroerr(H.nrmse_range, 100),
    "pmare": hydroerr(H.mape),
    "delta95": lambda o, p: 100 * np.quantile(delta(o, p), 0.95, method="inverted_cdf"),
    "delta62.5": lambda o, p: 100 * np.quantile(delta(o, p), 0.625, method="inverted_cdf"),
    "ae95": lambda o, p: np.quantile(np.abs(p - o), 0.95, method="inverted_cdf"),
    "within5": lambda o, p: stats.percentileofscore(delta(o, p), 0.05, "weak"),
    "within10": lambda o, p: stats.percentileofscore(delta(o, p), 0.1, "weak"),
    "within_abs0.15": lambda o, p: stats.percentileofscore(np.abs(p - o), 0.15, "weak"),
    "above0.3": lambda o, p: 100 * np.mean(p > o + 0.3),
    "below0.3": lambda o, p: 100 * np.mean(p < o - 0.3),
    "max_error": lambda o, p: np.abs(p - o).max(),
    "median_error": hydroerr(H.mdae),
    "mae_mean": lambda o, p: 100 * H.mae(p, o) / o.mean(),
    "smape": hydroerr(H.smape2),
    "share_over": lambda o, p: 100 * np.mean(p > o),
    "share_under": lambda o, p: 100 * np.mean(p < o),
    "mean_over": lambda o, p: 100 * delta(o, p)[p > o].mean(),
    "mean_under": lambda o, p: 100 * delta(o, p)[p < o].mean(),
    "sd_over": lambda o, p: 100 * delta(o, p)[p > o].std(),
    "sd_under": lambda o, p: 100 * delta(o, p)[p < o].std(),
    "kge_alpha": lambda o, p: H.kge_2009(p, o, return_all=True)[1],
    "kge_beta": lambda o, p: H.kge_2009(p, o, return_all=True)[2],
    "kge_gamma": lambda o, p: H.kge_2012(p, o, return_all=True)[1],
    "peak_ratio": lambda o, p: max(p) / max(o),
    "crmse": lambda o, p: (p - o).std(),
    "scatter_index": lambda o, p: (p - o).std() / o.mean(),
    "slope": lambda o, p: stats.linregress(o, p).slope,
    "intercept": lambda o, p: stats.linregress(o, p).intercept,
    "nse": hydroerr(H.nse),
    "lme": hydroerr(H.lm_index),
    "kge": hydroerr(H.kge_2009),
    "kge2012": hydroerr(H.kge_2012),
    "kge_np": kge_np,
    "log_nse": lambda o, p: H.nse(np.log(p), np.log(o)),
    "rsr": lambda o, p: np.sqrt(1 - H.nse(p, o)),
    "ve": hydroerr(H.ve),
    "persistence": lambda o, p: 1 - H.mse(p[1:], o[1:]) / H.mse(o[:-1], o[1:]),
    "r": hydroerr(H.pearson_r),
    "r2": hydroerr(H.r_squared),
    "spearman": lambda o, p: stats.spearmanr(o, p).statistic,
    "d": hydroerr(H.d),
    "c": lambda o, p: H.d(p, o) * H.pearson_r(p, o),
    "d1": hydroerr(H.d1),
    "dr": hydroerr(H.dr),
    "ccc": concordance,
}

# The reference values that the project's definitions were fixed with.
EIGHT = {"observed": [2, 4, 5, 7, 10, 14, 9, 3], "predicted": [2.5, 3.5, 6, 8.5, 11, 17, 9.5, 2.5]}
# fmt: off
KNOWN = {
    "mean_observed": 6.75, "mean_predicted": 7.5625, "sd_observed": 3.799671,
    "sd_predicted": 4.686667, "me": 0.8125, "rme": 12.037037, "mae": 1.0625, "mse": 1.78125,
    "rmse": 1.334635, "srmse_mean": 0.197724, "rrmse": 19.772367, "srmse_range": 11.121957,
    "pmare": 16.572421, "delta95": 25, "crmse": 1.058817, "nse": 0.876623, "lme": 0.673077,
    "kge": 0.737186, "r": 0.990613, "r2": 0.981314, "d": 0.975378, "c": 0.966222, "rsr": 0.351250,
    "d1": 0.852174, "dr": 0.836538, "kge2012": 0.842639, "spearman": 0.994030, "slope": 1.221861,
    "intercept": -0.685065, "ve": 0.842593,
}
# fmt: on


def test_every_indicator_has_an_oracle_and_a_full_record():
    for indicator in hr.catalogue():
        # Indicators that need times or members have their own tests.
        assert indicator.key in ORACLES or indicator.kind in ("time_order", "ensemble")
        assert indicator.formula and indicator.pitfall and indicator.name
        assert not indicator.reference or indicator.reference in REFERENCES
        assert all(
            find(name) is indicator
            for name in (indicator.key, indicator.symbol, *indicator.aliases)
        )


@pytest.mark.parametrize("size", [40, 999, 25_001])
@pytest.mark.parametrize("noise", [0.1, 1.5], ids=["good", "bad"])
def test_agrees_with_the_oracles(size, noise):
    rng = np.random.default_rng(size)
    o = rng.lognormal(1, 0.6, size).round(2)  # rounded, so that ranks tie
    p = o * rng.lognormal(0.03, noise, size)
    scores = hr.score(observed=o, predicted=p, indicators=list(ORACLES))
    assert scores == pytest.approx(
        {key: f(o, p) for key, f in ORACLES.items()}, rel=1e-9, abs=1e-12
    )


def test_reference_values():
    assert hr.score(**EIGHT, indicators=list(KNOWN)) == pytest.approx(KNOWN, abs=1e-6)


def test_presets():
    sizes = {name: len(resolve(name)) for name in PRESETS}
    assert sizes == {
        "recommended": 5,
        "paper": 12,
        "efdc": 17,
        "moriasi": 6,
        "coastal": 8,
        "watershed": 9,
        "all": len(hr.catalogue()),
    }
    absolute = [indicator.key for indicator in resolve("recommended", relative=False)]
    assert absolute == ["mae", "rmse", "srmse_range", "ae95", "me"]


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("R²", "r2"),
        (" MAPE ", "pmare"),
        ("δ(95%)", "delta95"),
        ("COE", "lme"),
        ("IOA", "d"),
        ("PBIAS", "rme"),
        ("NS_E", "nse"),
        ("KGE 2012", "kge2012"),
        ("Delta99", "delta99"),
        ("within_abs0.00001", "within_abs1e-05"),
        ("within_abs1e-05", "within_abs1e-05"),
    ],
)
def test_names_as_people_type_them(typed, key):
    assert find(typed).key == key


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("srmse", "'srmse_mean' or 'srmse_range'"),
        ("rsme", "Did you mean 'rmse'"),
        ("delta101", "Unknown indicator"),
        ("above-3", "Unknown indicator"),
    ],
)
def test_refused_names(typed, message):
    with pytest.raises(hr.InputError, match=message):
        find(typed)


def test_own_indicator_is_scored_alone_and_by_group(own_indicators):
    hr.register("volume", lambda observed, predicted: predicted.sum() - observed.sum())
    assert hr.score(**EIGHT, indicators="volume") == {"volume": 6.5}
    rows = hr.score(observed=[[1, 2], [3, 4]], predicted=[[2, 2], [5, 5]], indicators="all", axis=1)
    assert rows["volume"].tolist() == [1, 3]


@pytest.mark.parametrize("key", ["rmse", "mape", "paper", "delta90", "n", "My Index"])
def test_own_indicator_cannot_take_a_name_in_use(key):
    with pytest.raises(hr.InputError, match=key):
        hr.register(key, lambda observed, predicted: 0)


def test_every_indicator_has_its_words():
    for indicator in hr.catalogue():
        assert indicator.name and indicator.pitfall.endswith(".")
    assert find("below0.25").name.startswith("Share of predictions more than 0.25 below")
