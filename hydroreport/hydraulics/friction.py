"""The Darcy friction factor of turbulent pipe flow: equations 1 to 3 of Sobenko et al. (2023)."""

import numpy as np
from numpy.typing import ArrayLike

from hydroreport.errors import unknown
from hydroreport.hydraulics.limits import Floats, as_arrays, check_positive, check_range, refuse
from hydroreport.messages import Message

# For each reading, the exponent of the bracket that defines α.
SHAIKH_READINGS = {"alpha_one": 0, "sqrt_f": -1, "as_printed": -2}

_TWO_OVER_LN10 = 2 / np.log(10)
_TOLERANCE = 1e-8  # Newton's next step would square it.
_MOST_STEPS = 100


def colebrook_white(
    reynolds: ArrayLike, relative_roughness: ArrayLike, *, extrapolate: bool = False
) -> Floats:
    """Darcy friction factor f from the implicit Colebrook-White equation (Eq. 1).

        1/√f = −2 log₁₀(ε/(3.7 D) + 2.51/(Re √f))

    `reynolds` (Re), `relative_roughness` (ε/D) and f have no unit. It is solved to rounding error.

    Holds for turbulent flow: 4000 ≤ Re ≤ 1e8 and 0 ≤ ε/D ≤ 0.05.

    >>> print(colebrook_white(1e5, [0, 1e-4, 0.01]).round(6))
    [0.01799  0.018514 0.038504]

    Source: Colebrook and White (1937), as given by Sobenko et al. (2023).
    """
    reynolds, roughness = _checked(reynolds, relative_roughness, "Colebrook-White", extrapolate)
    rough, viscous = roughness / 3.7, _TWO_OVER_LN10 * 2.51 / reynolds
    # With z the natural logarithm of the bracket, exp(z) + viscous·z = rough. That is rising and
    # convex in z, so Newton's method converges from any start.
    z = np.minimum(np.log(rough + 5.74 / reynolds**0.9), 0)
    for _ in range(_MOST_STEPS):
        bracket = np.exp(z)
        step = (bracket + viscous * z - rough) / (bracket + viscous)
        z = z - step
        if not (np.abs(step) > _TOLERANCE).any():
            break
    return 1 / (_TWO_OVER_LN10 * z) ** 2


def swamee_jain(
    reynolds: ArrayLike, relative_roughness: ArrayLike, *, extrapolate: bool = False
) -> Floats:
    """Darcy friction factor f from Swamee and Jain's explicit approximation (Eq. 2).

        1/√f = −2 log₁₀(ε/(3.7 D) + 5.74/Re^0.9)

    `reynolds` (Re), `relative_roughness` (ε/D) and f have no unit.

    Accepted where the case study applies it: 4000 ≤ Re ≤ 1e8 and 0 ≤ ε/D ≤ 0.05.

    >>> print(swamee_jain(1e5, 1e-4).round(6))
    0.018452

    Source: Swamee and Jain (1976), as given by Sobenko et al. (2023).
    """
    reynolds, roughness = _checked(reynolds, relative_roughness, "Swamee-Jain", extrapolate)
    return _explicit_factor(roughness, 5.74 / reynolds**0.9, reynolds)


def shaikh(
    reynolds: ArrayLike, relative_roughness: ArrayLike, *, reading: str, extrapolate: bool = False
) -> Floats:
    """Darcy friction factor f from the explicit approximation of Shaikh et al. (Eq. 3).

        f = 0.25 [log₁₀(ε/(3.7 D) + 2.51/(α Re))]⁻²

    `reynolds` (Re), `relative_roughness` (ε/D) and f have no unit. The equation as printed does
    not give the paper's own results, so `reading` must say which α is meant:

    - "alpha_one": α = 1, which comes close to the paper's Table 2.
    - "sqrt_f": α = [1.14 − 2 log₁₀(ε/D)]⁻¹, the √f of fully rough flow.
    - "as_printed": α = [1.14 − 2 log₁₀(ε/D)]⁻².

    Accepted where the case study applies it: 4000 ≤ Re ≤ 1e8 and ε/D ≤ 0.05. It is meant for rough
    pipes at high Re, and is poor elsewhere. Only "alpha_one" is defined for ε/D = 0.

    >>> for reading in SHAIKH_READINGS:
    ...     print(reading, shaikh(1e5, 1e-4, reading=reading).round(5))
    alpha_one 0.01363
    sqrt_f 0.01939
    as_printed 0.03499

    Source: Shaikh, Massan and Wagan (2015), as given by Sobenko et al. (2023).
    """
    if reading not in SHAIKH_READINGS:
        raise unknown(Message("hydraulics-shaikh-reading"), reading, SHAIKH_READINGS)
    equation = Message("hydraulics-shaikh")
    reynolds, roughness = _checked(reynolds, relative_roughness, equation, extrapolate)
    viscous = 2.51 / reynolds
    if exponent := SHAIKH_READINGS[reading]:
        check_positive(relative_roughness=roughness)
        viscous = viscous * (1.14 - 2 * np.log10(roughness)) ** -exponent
    return _explicit_factor(roughness, viscous, reynolds)


def _checked(
    reynolds: ArrayLike, relative_roughness: ArrayLike, equation: Message | str, extrapolate: bool
) -> tuple[Floats, Floats]:
    reynolds, roughness = as_arrays(reynolds=reynolds, relative_roughness=relative_roughness)
    check_positive(reynolds=reynolds)
    refuse((roughness < 0) | (roughness > 0.5), roughness, "hydraulics-impossible-roughness")
    if not extrapolate:
        check_range("reynolds", reynolds, 4000, 1e8, equation)
        check_range("relative_roughness", roughness, 0, 0.05, equation)
    return reynolds, roughness


def _explicit_factor(roughness: Floats, viscous: Floats, reynolds: Floats) -> Floats:
    bracket = roughness / 3.7 + viscous
    # Squaring would hide that 1/√f has turned negative.
    refuse(bracket >= 1, reynolds, "hydraulics-reynolds-too-low")
    return 0.25 / np.log10(bracket) ** 2
