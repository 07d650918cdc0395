"""The panel gives the table that `hr.evaluate` gives for the same file."""

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr


@pytest.mark.parametrize("seed", range(6))
def test_an_upload_gives_the_table_of_evaluate(user, tmp_path, seed):
    random = np.random.default_rng(seed)
    observed = random.uniform(1, 9, 12).round(2)
    table = pd.DataFrame(
        {
            "date": np.tile(pd.date_range("2020-01-11", periods=6), 2),
            "station": np.repeat(random.choice(["007", "7", "Total", "a;b"], 2, False), 6),
            "obs (m)": np.where(random.random(12) < 0.2, -9999, observed),
            f"sim ({random.choice(['ft', 'cm', 'm'])})": observed + random.random(12),
        }
    )
    separator, decimal = [",.", ";,", "\t."][seed % 3]
    path = tmp_path / "pairs.csv"
    table[random.permutation(table.columns)].to_csv(
        path, index=False, sep=separator, decimal=decimal
    )
    me = user(plots="none")
    me.upload("Upload a file", {path.name: path.read_bytes()})
    pd.testing.assert_frame_equal(me.panel.result.table, hr.evaluate(path).table, check_exact=True)
