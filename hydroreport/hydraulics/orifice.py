"""Flow of a liquid through an orifice plate: equations 6 to 8 of Sobenko et al. (2023).

`head` is the differential pressure head across the plate, in m of the liquid.
"""

import numpy as np
from numpy.typing import ArrayLike

from hydroreport.hydraulics.limits import Floats, as_arrays, check_positive, check_range, refuse
from hydroreport.hydraulics.water import DENSITY, GRAVITY, VISCOSITY, area, reynolds_number
from hydroreport.messages import Message

_ISO = "ISO 5167-2"
_TOLERANCE = 1e-13
_MOST_STEPS = 200


def cano_flow(head: ArrayLike, *, extrapolate: bool = False) -> Floats:
    """Flow (m³/s) from the rating that Cano et al. fitted to one plate in a 150 mm pipe (Eq. 6).

        Q = 37.903 Δh^0.606

    Δh is in m. That gives Q in m³/h, not in m³/s as the paper says; the result is converted.

    Fitted at about 40 to 130 m³/h, so 1 ≤ Δh ≤ 8 m is accepted.

    >>> print((3600 * cano_flow([1, 4])).round(3))
    [37.903 87.806]

    Source: Cano et al. (2021), as given by Sobenko et al. (2023).
    """
    (head,) = as_arrays(head=head)
    _check_head(head)
    if not extrapolate:
        check_range("head", head, 1, 8, Message("hydraulics-cano"))
    return 37.903 / 3600 * head**0.606


def orifice_flow(
    head: ArrayLike, *, bore: ArrayLike, pipe_diameter: ArrayLike, discharge_coefficient: ArrayLike
) -> Floats:
    """Flow (m³/s) through a plate whose discharge coefficient is known (Eq. 7).

        Q = C_d (π d²/4) √(2 g Δh / (1 − β⁴)),  β = d/D

    Δh, the `bore` d and the `pipe_diameter` D are in m. Holds for a liquid that fills the pipe.

    >>> print(orifice_flow(4, bore=0.075, pipe_diameter=0.15, discharge_coefficient=0.6).round(5))
    0.02425

    Source: ISO 5167-2:2003, as given by Sobenko et al. (2023).
    """
    head, bore, pipe, coefficient = as_arrays(
        head=head,
        bore=bore,
        pipe_diameter=pipe_diameter,
        discharge_coefficient=discharge_coefficient,
    )
    _check_head(head)
    check_positive(discharge_coefficient=coefficient)
    beta = _diameter_ratio(bore, pipe)
    return coefficient * area(bore) * np.sqrt(2 * GRAVITY * head / (1 - beta**4))


def reader_harris_gallagher(
    reynolds: ArrayLike, *, bore: ArrayLike, pipe_diameter: ArrayLike, extrapolate: bool = False
) -> Floats:
    """Discharge coefficient C_d of an orifice plate with corner taps (Eq. 8).

        C_d = 0.5961 + 0.0261 β² − 0.216 β⁸ + 0.000521 (10⁶ β/Re)^0.7
              + (0.0188 + 0.0063 A) β^3.5 (10⁶/Re)^0.3,  A = (19000 β/Re)^0.8,  β = d/D

    The paper drops the last plus sign. Below D = 71.12 mm the standard adds
    0.011 (0.75 − β)(2.8 − D/25.4 mm). Re is the pipe's; the `bore` d and D are in m.

    Holds for d ≥ 12.5 mm, 50 ≤ D ≤ 1000 mm, 0.1 ≤ β ≤ 0.75 and Re ≥ 5000, or Re ≥ 16000 β² above
    β = 0.56.

    >>> print(reader_harris_gallagher(2e5, bore=0.075, pipe_diameter=0.15).round(4))
    0.6055

    Source: ISO 5167-2:2003, as given by Sobenko et al. (2023).
    """
    reynolds, bore, pipe = as_arrays(reynolds=reynolds, bore=bore, pipe_diameter=pipe_diameter)
    check_positive(reynolds=reynolds)
    beta = _diameter_ratio(bore, pipe)
    if not extrapolate:
        _check_standard(reynolds, bore, pipe)
    return _coefficient(reynolds, beta, pipe)


def iso_5167_flow(
    head: ArrayLike,
    *,
    bore: ArrayLike,
    pipe_diameter: ArrayLike,
    density: ArrayLike = DENSITY,
    viscosity: ArrayLike = VISCOSITY,
    extrapolate: bool = False,
) -> Floats:
    """Flow (m³/s) through a plate with corner taps, by ISO 5167-2 (Eq. 7 with Eq. 8).

    The coefficient depends on the flow through Re, so `orifice_flow` and
    `reader_harris_gallagher` are solved together by iteration, within the latter's range.

    `head`, `bore` and `pipe_diameter` are in m, `density` in kg/m³ and the dynamic `viscosity` in
    Pa·s. The default liquid is water at 20 °C. No head gives no flow.

    >>> print((3600 * iso_5167_flow([0, 1, 4], bore=0.075, pipe_diameter=0.15)).round(1))
    [ 0.  44.1 88.1]

    Source: ISO 5167-2:2003, as given by Sobenko et al. (2023).
    """
    head, bore, pipe, density, viscosity = as_arrays(
        head=head, bore=bore, pipe_diameter=pipe_diameter, density=density, viscosity=viscosity
    )
    ideal_flow = orifice_flow(head, bore=bore, pipe_diameter=pipe, discharge_coefficient=1)
    flowing = np.where(head == 0, np.nan, ideal_flow)
    ideal_reynolds = reynolds_number(
        flow=flowing, diameter=pipe, density=density, viscosity=viscosity
    )
    beta = bore / pipe
    coefficient = np.full_like(ideal_reynolds, 0.6)
    for _ in range(_MOST_STEPS):
        ratio = _coefficient(coefficient * ideal_reynolds, beta, pipe) / coefficient
        # Far below the standard's Re, full steps would swing ever wider.
        coefficient = coefficient * np.where(coefficient < 1, ratio, np.sqrt(ratio))
        if not (np.abs(ratio - 1) > _TOLERANCE).any():
            break
    if not extrapolate:
        _check_standard(coefficient * ideal_reynolds, bore, pipe)
    return ideal_flow * np.where(head == 0, 1, coefficient)


def _check_head(head: Floats) -> None:
    refuse(head < 0, head, "hydraulics-negative-head")


def _diameter_ratio(bore: Floats, pipe: Floats) -> Floats:
    check_positive(bore=bore, pipe_diameter=pipe)
    refuse(bore >= pipe, bore, "hydraulics-bore-too-wide")
    return bore / pipe


def _check_standard(reynolds: Floats, bore: Floats, pipe: Floats) -> None:
    beta = bore / pipe
    check_range("pipe_diameter", pipe, 0.05, 1, _ISO)
    check_range("bore", bore, 0.0125, None, _ISO)
    check_range("bore/pipe_diameter", beta, 0.1, 0.75, _ISO)
    check_range(Message("hydraulics-reynolds-number"), reynolds, 5000, None, _ISO)
    wide = np.where(beta > 0.56, reynolds / beta**2, np.nan)
    check_range("Re/β²", wide, 16000, None, Message("hydraulics-iso-wide-bore"))


def _coefficient(reynolds: Floats, beta: Floats, pipe: Floats) -> Floats:
    small_pipe = 0.011 * (0.75 - beta) * np.maximum(2.8 - pipe / 0.0254, 0)
    at_high_re = 0.5961 + 0.0261 * beta**2 - 0.216 * beta**8 + small_pipe
    a = (19000 * beta / reynolds) ** 0.8
    return (
        at_high_re
        + 0.000521 * (1e6 * beta / reynolds) ** 0.7
        + (0.0188 + 0.0063 * a) * beta**3.5 * (1e6 / reynolds) ** 0.3
    )
