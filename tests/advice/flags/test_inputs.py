import pandas as pd

import hydroreport as hr


def test_a_unit_given_by_name_over_the_files_own_is_a_warning_with_a_fix():
    time = pd.date_range("2020", periods=5)
    gauge = pd.DataFrame({"date": time, "Flow (m3/s)": [1.0, 2, 3, 4, 5]})
    runs = {"B": gauge.set_axis(["date", "Flow"], axis=1), "C": gauge}
    result = hr.evaluate(gauge, runs=runs, model_unit={"B": "m3/s", "C": "cfs"})
    (flag,) = (flag for flag in result.flags if flag.code == "unit-overruled")
    assert (flag.level, flag.fix) == ("warning", {"model_unit": {"B": "m3/s"}})
    mended = result.replace(**flag.fix)
    assert mended.table["rmse"].tolist() == [0, 0]
    assert "unit-overruled" not in [flag.code for flag in mended.flags]
