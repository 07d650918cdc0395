"""The lag of a model: the shift in time at which it correlates best with the observations."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.even_steps import LONGEST_TIDAL_STEP, at_even_steps
from hydroreport.indicators.time_order import GaugeSeries
from hydroreport.messages import Message

_FEWEST_PAIRS = 24
_MOST_STEPS = 2000  # of shift, in either direction
_LEAST_CORRELATION = 0.3
# A tide fits about as well one cycle later. Shifts within this of the best correlation are rivals.
_AS_GOOD = 0.1
# The correlation must fall by this on both sides. On a steady rise, it is the same at any shift.
_LEAST_FALL = 0.005


def lag(series: GaugeSeries) -> float | Message:
    """The lag in hours, finer than the time step. It is positive if the model is late."""
    count = len(series.time)
    if count < _FEWEST_PAIRS:
        return Message("undefined-short-record", fewest=_FEWEST_PAIRS)
    reach = min(count // 4, _MOST_STEPS)
    even = at_even_steps(series, widest_gap=reach + 1)
    if isinstance(even, Message):
        return even
    if series.tidal and even.step > LONGEST_TIDAL_STEP:
        return Message("undefined-coarse-for-tide", longest=LONGEST_TIDAL_STEP)
    correlation = _correlations(even.observed, even.predicted, reach)
    # The second limit keeps out what chance gives on a short record.
    if not np.any(correlation > max(_LEAST_CORRELATION, 4 / np.sqrt(count))):
        return Message("undefined-no-lag")
    offsets, heights = _between_steps(correlation)
    peak = _nearest_peak(heights)
    if np.isnan(correlation[max(peak - 1, 0) : peak + 2]).any():
        return Message("undefined-gappy-record")
    sides = correlation[:peak], correlation[peak + 1 :]
    if not all(np.any(side < correlation[peak] - _LEAST_FALL) for side in sides):
        return Message("undefined-no-lag")
    return round(float(peak - reach + offsets[peak]), 6) * even.step + 0.0


def _correlations(observed: Floats, predicted: Floats, reach: int) -> Floats:
    """Pearson's r at each shift from −reach to reach steps. NaN where too few pairs overlap."""
    present = ~np.isnan(observed)
    size = 1 << (len(observed) + reach).bit_length()
    spectrum = partial(np.fft.rfft, n=size)

    def shifted_sums(first: NDArray[np.complex128], second: NDArray[np.complex128]) -> Floats:
        sums = np.fft.irfft(first.conj() * second, size)
        return np.concatenate([sums[-reach:], sums[: reach + 1]])

    x, y = (np.where(present, side - np.nanmean(side), 0) for side in (observed, predicted))
    ones, x_spectrum, y_spectrum = spectrum(present), spectrum(x), spectrum(y)
    n = shifted_sums(ones, ones)
    sum_x, sum_y = shifted_sums(x_spectrum, ones), shifted_sums(ones, y_spectrum)
    covariance = shifted_sums(x_spectrum, y_spectrum) - sum_x * sum_y / n
    spread_x = shifted_sums(spectrum(x * x), ones) - sum_x**2 / n
    spread_y = shifted_sums(ones, spectrum(y * y)) - sum_y**2 / n
    varies = (spread_x > 1e-9 * (x @ x)) & (spread_y > 1e-9 * (y @ y))
    usable = varies & (n >= present.sum() / 2)
    return np.where(usable, covariance / np.sqrt(spread_x * spread_y), np.nan)


def _between_steps(correlation: Floats) -> tuple[Floats, Floats]:
    """Move each peak to the top of a cosine through it and its neighbours: offsets and heights.

    At a coarse step, a peak between two steps would otherwise lose to one a whole tide away.
    """
    before, middle, after = np.roll(correlation, 1), correlation, np.roll(correlation, -1)
    is_peak = (middle > 0) & (middle >= before) & (middle >= after) & (before + after < 2 * middle)
    is_peak[[0, -1]] = False
    turn = np.arccos(np.clip((before + after) / (2 * middle), -0.5, 1))  # radians a step
    slope = (after - before) / (2 * np.sin(turn))
    offsets = np.where(is_peak, np.arctan2(slope, middle) / turn, 0)
    return offsets, np.where(is_peak, np.minimum(np.hypot(middle, slope), 1), middle)


def _nearest_peak(correlation: Floats) -> int:
    """The top of the stretch of high correlations that is nearest to no shift."""
    high = np.flatnonzero(correlation >= np.nanmax(correlation) - _AS_GOOD)
    stretches = np.split(high, np.flatnonzero(np.diff(high) > 1) + 1)
    tops = [int(stretch[np.argmax(correlation[stretch])]) for stretch in stretches]
    return min(tops, key=lambda top: abs(top - len(correlation) // 2))
