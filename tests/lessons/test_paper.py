"""The other notebooks' tables, and what their prose says of them."""

from pytest import approx

import hydroreport as hr


def test_table2_stands_as_printed_beside_ours():
    table = hr.lessons.beside_table2("friction")
    printed, computed = table["Shaikh", "Table 2"], table["Shaikh", "Computed"]
    assert printed[["MSE", "δ95 (%)", "d"]].tolist() == ["0.000", "36.7", "0.971"]
    assert computed[["PMARE (%)", "δ95 (%)", "NSE"]].tolist() == ["10.28", "37.42", "0.9335"]


def test_only_alpha_one_comes_near_table2():
    pmare = hr.lessons.shaikh_readings()["PMARE (%)"].astype(float)
    assert pmare.tolist() == approx([10.2, 52.91, 3.59, 10.28], rel=0.005)
    assert hr.lessons.beside_the_text().loc["friction", "Here (%)"].item() == "100"


def test_the_simulations_show_what_the_notebook_says():
    def computed(case):
        table = hr.lessons.beside_table2(case).xs("Simulated", axis=1, level=1)
        return table.astype(float).T

    tubes, plate = computed("microtube"), computed("orifice")
    assert (tubes["R²"] > 0.95).all()
    assert tubes["δ95 (%)"].max() / tubes["δ95 (%)"].min() == approx(5, abs=0.5)
    assert plate["r"].idxmax() == plate["R²"].idxmax() == plate["RMSE"].idxmax() == "ISO 5167-2"


def test_the_practice_files_hold_the_estuary_once_paired_rightly():
    folder = hr.lessons.practice_files()
    runs = {name: folder / f"simulated-{name.lower()}.csv" for name in ("Initial", "Calibrated")}
    pairs = hr.pair(folder / "simulated-gauges.csv", runs, station_map={"Upper reach": "XS44"})
    direct = hr.evaluate(hr.example("estuary"), periods=None, parameters=["Tide", "Salinity"])
    assert hr.evaluate(pairs).table.rmse.tolist() == approx(direct.table.rmse.tolist(), rel=1e-3)
