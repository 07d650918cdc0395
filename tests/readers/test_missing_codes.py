"""Round numbers that single precision makes of codes."""

import pandas as pd
import pytest

import hydroreport as hr


@pytest.mark.parametrize("largest", [1e5, 1e6, 1e8, 1e9])
def test_a_power_of_ten_is_no_code_of_nines(largest):
    counts = [largest / 1000, largest / 70, largest / 100, largest, largest]
    text = "obs,sim\n" + "".join(f"{count:.0f},{count:.0f}\n" for count in counts)
    assert hr.read(text)["obs"].tolist() == [round(count) for count in counts]


def test_nines_that_single_precision_has_rounded_are_still_a_code():
    flows = {"obs": [1.1, 2.3, 99999999, 3.7, 99999999], "sim": [1, 2, 3, 4, 5]}
    assert hr.evaluate(pd.DataFrame(flows, dtype="float32")).table["n"].tolist() == [3]
