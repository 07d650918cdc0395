"""Student's t distribution, for confidence intervals and for tests of significance.

It is written here because SciPy is large, and this is all that the package would use it for.
"""

import math
from functools import cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from hydroreport.indicators.blocks import Floats

_NEWTON_STEPS = 6
_log_gamma = np.vectorize(math.lgamma, otypes=[float])


def student_t(probability: float, degrees_of_freedom: ArrayLike) -> Floats:
    """The value that |t| exceeds with this probability: the two-sided critical value.

    The degrees of freedom may be an array, and need not be whole. Fewer than 1 count as 1.

    >>> round(float(student_t(0.05, 2)), 2)
    4.3
    """
    freedom = np.clip(np.asarray(degrees_of_freedom, dtype=float), 1, 1e7)
    # Start near the answer. With t = √ν sinh(u), the logarithm of the tail is almost straight in u,
    # so Newton's method needs few steps.
    z = abs(NormalDist().inv_cdf(probability / 2))
    u = np.arcsinh(np.sqrt(np.expm1(z * z / freedom)))
    log_scale = _log_gamma((freedom + 1) / 2) - _log_gamma(freedom / 2) + math.log(2 / math.pi**0.5)
    for _ in range(_NEWTON_STEPS):
        log_density = log_scale - freedom * np.log(np.cosh(u))
        tail_over_density = _tail_over_density(u, freedom)
        log_tail = log_density + np.log(tail_over_density)
        u = u + (log_tail - math.log(probability)) * tail_over_density
    return np.sqrt(freedom) * np.sinh(u)


def _tail_over_density(u: Floats, freedom: Floats) -> Floats:
    """The area beyond `u` under the density, which is cosh(u)^−ν, over its height at `u`."""
    u, freedom = np.expand_dims(u, -1), np.expand_dims(freedom, -1)
    # The density falls by a factor of e^30 over this width, so the rest adds nothing.
    width = np.arccosh(np.cosh(u) * np.exp(30 / freedom)) - u
    points, weights = _quadrature()
    heights = (np.cosh(u) / np.cosh(u + width * points)) ** freedom
    return (heights * width) @ weights


@cache
def _quadrature() -> tuple[Floats, Floats]:
    """Gauss-Legendre points and weights, moved to the interval from 0 to 1."""
    points, weights = np.polynomial.legendre.leggauss(48)
    return (points + 1) / 2, weights / 2
