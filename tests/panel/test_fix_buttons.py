"""The buttons of the flags on mistakes in the set-up. The tide is simulated."""

import numpy as np
import pandas as pd
import pytest

HOURS = np.arange(300)
TIDE = np.sin(HOURS / 1.977) + 0.4 * np.sin(HOURS / 4.11)


@pytest.mark.parametrize(
    ("button", "predicted"),
    [
        ("Convert the predictions", TIDE / 0.3048),
        ("Apply the offset", TIDE + 2),
        ("Shift the predictions", np.roll(TIDE, 2)),
        ("Exclude these values", np.where(HOURS == 100, 9, TIDE)),
        ("Leave out the warm-up", TIDE + 5 * 0.9**HOURS),
    ],
)
def test_a_button_mends_its_mistake(user, tmp_path, button, predicted):
    noise = np.random.default_rng(1).normal(0, 0.02, 300)
    table = {
        "time": pd.date_range("2022", periods=300, freq="h"),
        "Level obs (m)": TIDE,
        "Level sim (m)": predicted + noise,
    }
    pd.DataFrame(table).to_csv(tmp_path / "tide.csv", index=False)
    me = user(tmp_path / "tide.csv", resamples=0, plots="rec")
    assert me.panel.result.table["rmse"].item() > 0.3
    me.click(button)
    assert not any(flag.code.startswith("suspect-") for flag in me.panel.result.flags)
    assert me.panel.result.table["rmse"].item() < 0.03
