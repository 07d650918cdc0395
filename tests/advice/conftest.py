import numpy as np
import pandas as pd
import pytest

import hydroreport as hr


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.fixture
def observed(random):
    return random.uniform(50, 150, 200)


@pytest.fixture
def evaluate():
    """Score {model: predictions}, with any further `columns`."""

    def run(observed, models, columns=None, **options):
        table = pd.DataFrame({"obs": observed, **models, **(columns or {})})
        return hr.evaluate(table, observed="obs", models=list(models), **options)

    return run


@pytest.fixture
def flags(evaluate):
    """The same, giving the flags by code."""
    return lambda *data, **options: {flag.code: flag for flag in evaluate(*data, **options).flags}


@pytest.fixture(scope="session")
def estuary():
    return hr.evaluate(hr.example("estuary"))
