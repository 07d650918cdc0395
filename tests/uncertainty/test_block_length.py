import numpy as np
import pytest
from arch.bootstrap import optimal_block_length

from hydroreport.uncertainty.block_length import (
    autocorrelations,
    block_length,
    choose_blocks,
    memory,
)


@pytest.mark.parametrize("rho", [0.4, 0.6, 0.8])
def test_block_length_is_that_of_arch(ar1, rho):
    series = ar1(rho, 40, 256)
    computed = block_length(memory(autocorrelations(series)), 256)
    ratio = computed / optimal_block_length(series.T)["circular"].to_numpy()
    # arch scales each lag by its own variance when it looks for the cut-off, so a few differ.
    assert np.isclose(ratio, 1).mean() > 0.7


def test_more_persistent_series_get_fewer_blocks_and_more_widening(ar1):
    chosen = [choose_blocks(ar1(rho, 50, 256)) for rho in (0, 0.7, 0.95)]
    none, some, much = (np.median(blocks.number) for blocks in chosen)
    assert none > 50 > some > much >= 6
    none, some, much = (np.median(blocks.inflation) for blocks in chosen)
    assert 1 <= none < some < much


def test_a_tide_is_no_drift_but_a_trend_is():
    steps = np.arange(256.0)
    chosen = choose_blocks(np.array([np.sin(steps / 2), steps, steps * 0]))
    assert chosen.drifts.tolist() == [False, True, False]
    assert np.isfinite(chosen.inflation).all()
