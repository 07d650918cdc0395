from decimal import ROUND_DOWN, ROUND_HALF_EVEN, Decimal
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hydroreport as hr
from hydroreport.examples import paper_table2

TEXT = (files("hydroreport.examples") / "paper_table2.csv").read_text("utf-8")
TURNED = paper_table2().set_index(["case", "model"]).T
KEYS = "mae mse rmse srmse_mean rrmse me max_error pmare delta95 nse lme kge r r2 d c".split()  # noqa: SIM905


def codes(table):
    return [flag.code for flag in hr.check(table)]


@pytest.mark.parametrize(
    "table",
    [
        TEXT,
        TEXT.replace(",", ";").replace(".", ","),
        TEXT.replace("srmse_mean", "SRMSE").replace("delta95", "δ(95%)").replace("R2", "R²"),
        paper_table2(),
        paper_table2().to_csv(),
        paper_table2().assign(PMARE=lambda t: 100 * t.PMARE, delta95=lambda t: 100 * t.delta95),
        TURNED,
        TURNED.to_csv(sep="\t"),
    ],
    ids=range(8),
)
def test_the_papers_table(table):
    impossible, conflict, discouraged = hr.check(table)
    assert (impossible.code, conflict.code) == ("impossible-values", "rank-conflict")
    assert discouraged.code == "discouraged-indicator"
    d, microtube, orifice = impossible.numbers["cases"]
    assert "Shaikh" in d["model"]
    assert (d["figures"][0].replace(",", "."), round(d["bound"], 3)) == ("d = 0.971", 0.980)
    assert (round(microtube["first"], 3), round(microtube["second"], 3)) == (0.368, 0.418)
    assert (round(orifice["first"], 1), round(orifice["second"], 1)) == (29.7, 24.7)
    assert len(conflict.numbers["cases"]) == 1
    assert "r and R² prefer ISO" in conflict.message
    assert "2.3 times" in conflict.message


def test_a_workbook_with_merged_headings(tmp_path):
    TURNED.to_excel(tmp_path / "table.xlsx")
    assert hr.check(tmp_path / "table.xlsx") == hr.check(paper_table2())


@pytest.mark.parametrize(
    ("table", "impossible"),
    [
        ("MAE,RMSE\n2.0,1.0\n", True),
        ("MAE,RMSE\n1.24,1.2\n", False),
        ("MAE (cm),RMSE (m)\n12,0.15\n", False),
        ("MAE,RMSE (%)\n120,15\n", False),
        ("MAE,RMSE\n1.2×10⁻³,0.0021\n", False),
        ("MAE,RMSE\n0.025,0.02\n", False),
        ("MAE,RMSE\n0.025,0.020\n", True),
        ("MSE,RMSE\n4.80,2.00\n", True),
        ("MSE,RMSE\n4.80 ± 0.9,2.00 ± 0.3\n1.00,1.00\n", False),
        ("c,d,r\n0.950,0.950,0.950\n", True),
        ("NSE,r\n0.950,0.900\n", True),
        ("NSE,r,R2\n-0.500,0.900,-0.500\n", False),
        ("NSE,d\n0.100,0.999\n", True),
        ("model,NSE\nA,1.25*\n", True),
        ("model,NSE (%)\nA,93.8\n", False),
        ("model,RMSE,SRMSE\nA,1.00,0.100\nB,2.00,0.400\n", True),
        ("model,RMSE,NSE\nA,1.00,0.900\nB,2.00,0.900\n", True),
        ("model,n,RMSE,NSE\nA,40,1.00,0.900\nB,55,2.00,0.900\n", False),
        ("River,RMSE,NSE\nA,1.00,0.900\nB,2.00,0.900\n", False),
        ("Index,Calibration,Validation\nRMSE,1.00,2.00\nNSE,0.900,0.900\n", False),
        (
            "model,RMSE cal,NSE cal,RMSE val,NSE val\nA,1.0,0.90,2.0,0.80\nB,2.0,0.60,4.0,0.20\n",
            False,
        ),
        ("station,MSE,RMSE\nX,1.00,1.00\nY,9.00,3.00\nMean,5.00,2.00\n", False),
    ],
)
def test_what_is_impossible(table, impossible):
    assert ("impossible-values" in codes(table)) == impossible


@pytest.mark.parametrize(
    ("mae", "r", "fires"),
    [(2.0, 0.99, True), (2.0, 0.93, False), (0.5, 0.99, False), (2.0, 0.8, False)],
)
def test_a_rank_conflict_is_beyond_rounding(mae, r, fires):
    table = pd.DataFrame({"MAE": [1.0, mae], "RMSE": [1.2, 2.5], "r": [0.92, r]}, ["A", "B"])
    assert ("rank-conflict" in codes(table)) == fires


def test_scores_alone_and_models_named_like_indicators():
    assert codes("Indicator,A,B,C,D\nNSE,0.9,0.8,0.7,0.6\n") == ["no-difference-indicator"]
    assert codes("model,MAE\nC,0.9\nD,1.8\n") == []
    assert "SEE" in hr.check("model,NSE,SEE\nA,0.9,1.2\n")[0].message


@pytest.mark.parametrize(
    "table", ["obs,sim\n1,2\n3,4\n", pd.DataFrame(), "RMSE,NSE\n1.2,0.9\n1.O5,0.8\n"]
)
def test_refusals(table):
    with pytest.raises(hr.InputError):
        hr.check(table)


def printed(value, digits, significant, rounding):
    number = Decimal(repr(float(value)))
    last = number.adjusted() + 1 - digits if significant else 1 - digits
    return f"{number.quantize(Decimal(1).scaleb(last), rounding):f}"


@given(
    seed=st.integers(0, 2**32),
    digits=st.integers(1, 6),
    significant=st.booleans(),
    rounding=st.sampled_from([ROUND_DOWN, ROUND_HALF_EVEN]),
)
def test_real_results_are_never_impossible(seed, digits, significant, rounding):
    random, rows = np.random.default_rng(seed), []
    for case in "XYZ":
        n, scale = random.choice([2, 3, 10, 100]), 10 ** random.uniform(-4, 4)
        observed = scale * random.normal(random.choice([-3, 0.5, 20]), 1, n)
        for model in "ABC":
            gain, bias, noise = 10 ** random.uniform(-3, 0.7, 3) * random.choice([-1, 0, 1, 1], 3)
            predicted = observed * (1 + gain) + scale * (bias + noise * random.normal(size=n))
            values = hr.score(observed=observed, predicted=predicted, indicators=KEYS)
            cells = {key: printed(values[key], digits, significant, rounding) for key in KEYS}
            rows.append({"case": case, "model": model} | cells)
    text = pd.DataFrame(rows)
    floats = text.astype(dict.fromkeys(KEYS, float))
    for table in text.to_csv(index=False), floats, floats.set_index(["case", "model"]).T:
        assert [f.finding for f in hr.check(table) if f.code == "impossible-values"] == []
