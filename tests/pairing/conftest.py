from collections import Counter

import numpy as np
import pandas as pd
import pytest

from hydroreport.pairing import make_pairs
from hydroreport.readers import load
from hydroreport.settings import Settings


@pytest.fixture(scope="session")
def series():
    """A long table with times given as hours from 2020-03-01 00:00."""

    def make(hours, values, **columns):
        time = pd.Timestamp("2020-03-01") + pd.to_timedelta(np.asarray(hours, float) * 60, "min")
        return pd.DataFrame(
            {"time": time, **({} if values is None else {"value": values})} | columns
        )

    return make


@pytest.fixture(scope="session")
def pair():
    """Pair observations with one run, called A, or with a dict of runs."""

    def make(observed, runs, /, **settings):
        runs = runs if isinstance(runs, dict) else {"A": runs}
        loaded = {name: load(run) for name, run in runs.items()}
        return make_pairs(load(observed), loaded, Settings(**settings))

    return make


@pytest.fixture(scope="session")
def ready():
    """Pairs from a dict of columns, or from anything that can be read."""

    def make(source, **settings):
        table = load(pd.DataFrame(source) if isinstance(source, dict) else source)
        return make_pairs(table, {}, Settings(**settings))

    return make


@pytest.fixture(scope="session")
def reasons():
    """How often each reason is given in a column, which must explain just its blanks."""

    def count(column):
        if column.why is None:
            return {}
        assert np.isnan(column.values[column.why.notna()]).all()
        return dict(Counter(map(str, column.why.dropna())))

    return count
