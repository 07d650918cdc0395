"""How long the blocks of a time series must be. Every array has one row a series."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hydroreport.indicators.blocks import Floats, Indices
from hydroreport.uncertainty.bins import FEWEST_BINS, rounded_down
from hydroreport.uncertainty.weights import block_totals

# The published length gives the best estimate of a variance. An interval needs less bias.
_LONGER = 1.5
# How many insignificant autocorrelations in a row mark the end of the dependence.
_QUIET_LAGS = 5
# Slow swings are looked for between this many stretches of the series.
_COARSE = 32
# A series still this correlated an eighth of its length on is one drift, not many stretches.
_DRIFT = 0.5


class BlockChoice(NamedTuple):
    """The blocks chosen for each series."""

    number: Indices  # of blocks
    # The true variance over that between blocks, since neighbouring blocks are still alike.
    inflation: Floats
    drifts: np.ndarray  # whether the series is one long drift, which cannot be resampled


def autocorrelations(series: Floats) -> Floats:
    """The autocorrelations from lag 0. Those of a constant series are 0."""
    size = series.shape[1]
    spectrum = np.fft.rfft(series - series.mean(axis=1, keepdims=True), 2 * size)
    products = np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[:, :size]
    return products / np.where(products[:, :1] > 0, products[:, :1], 1)


def memory(correlations: Floats) -> Floats:
    """How many lags the dependence lasts: Σ|k|ρ(k) / Σρ(k), by Politis and White's window."""
    size = correlations.shape[1]
    widest = math.ceil(math.sqrt(size)) + _QUIET_LAGS
    lags = np.arange(1, widest + 1)
    rho = np.zeros((len(correlations), widest))
    rho[:, : size - 1] = correlations[:, 1 : widest + 1]
    small = np.abs(rho) < 2 * math.sqrt(math.log10(size) / size)
    quiet = np.asarray(sliding_window_view(small, _QUIET_LAGS, axis=1).all(axis=2))
    width = np.where(quiet.any(axis=1), np.minimum(2 * (quiet.argmax(axis=1) + 1), widest), widest)
    rho *= np.clip(2 - 2 * lags / width[:, None], 0, 1)
    # Tidal or seasonal errors cancel in Σρ, which would leave nothing to divide by.
    return 2 * (rho @ lags) / np.maximum(1 + 2 * rho.sum(axis=1), 1)


def slow_memory(series: Floats) -> Floats:
    """The `memory` of slow swings, which noise can hide between one bin and the next."""
    size = series.shape[1]
    parts = min(size, _COARSE)
    rho = autocorrelations(block_totals(series, parts))[:, 1]
    reach = np.where(rho > 1.7 / math.sqrt(parts), 2 * rho / (1 - rho**2), 0)  # as for AR(1)
    return size * np.minimum(reach / parts, 1 / FEWEST_BINS)


def block_length(reach: Floats, size: int) -> Floats:
    """Politis and White's (2004) length, as corrected by Patton, Politis and White (2009)."""
    return np.cbrt(1.5 * reach**2 * size)


def choose_blocks(*influences: Floats) -> BlockChoice:
    """Choose how many blocks to merge the bins into, from how much each bin moves a result."""
    groups, size = influences[0].shape
    series = np.concatenate(influences)
    correlations = autocorrelations(series)
    reach = np.maximum(memory(correlations), slow_memory(series)).reshape(-1, groups).max(axis=0)
    wanted = size / np.maximum(_LONGER * block_length(reach, size), 1)
    count = rounded_down(np.maximum(wanted, FEWEST_BINS).astype(np.intp), 3)
    reach = np.maximum(reach, 1e-9)

    def shown(length: Floats | int) -> Floats:
        """The share of the long-run variance in a mean of `length`, if memory fades evenly."""
        return 1 + reach / length * np.expm1(-length / reach)

    inflation = (count - 1) * shown(size) / (count * shown(size / count) - shown(size))
    return BlockChoice(count, inflation, correlations[:groups, max(size // 8, 2)] > _DRIFT)
