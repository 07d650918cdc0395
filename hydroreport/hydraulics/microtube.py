"""Head and length of microtube emitters: equations 4 and 5 of Sobenko et al. (2023).

`head` is in m of the fluid, `length` and the internal `diameter` in m, `flow` in m³/s, `density`
in kg/m³ and the dynamic `viscosity` in Pa·s. The default fluid is water at 20 °C.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hydroreport.hydraulics.limits import Floats, as_arrays, check_positive, check_range, refuse
from hydroreport.hydraulics.water import DENSITY, GRAVITY, VISCOSITY, area, reynolds_number
from hydroreport.messages import Message

_LENGTH_EXPONENT = 0.9408
_LAMINAR = 2000


def katsurayama_head(
    *,
    length: ArrayLike,
    flow: ArrayLike,
    diameter: ArrayLike,
    density: ArrayLike = DENSITY,
    viscosity: ArrayLike = VISCOSITY,
    extrapolate: bool = False,
) -> Floats:
    """Pressure head H (m) that drives a flow through a microtube, by dimensional analysis (Eq. 4).

        ρ g H = 19.883 ρ^0.2095 μ^0.7905 L^0.9408 Q^1.2095 / D^4.1503

    The paper prints H alone on the left and D^1.7314, which is the exponent that goes with the
    velocity. Only the form above balances its dimensions.

    L and D are in m, Q in m³/s, ρ in kg/m³ and μ in Pa·s. The paper does not give the range that
    was fitted; laminar flow (Re ≤ 2000) is accepted.

    >>> print(katsurayama_head(length=1, flow=1 / 3.6e6, diameter=0.001).round(2))
    1.22

    Source: Katsurayama et al. (2020), as given by Sobenko et al. (2023).
    """
    (length,), tube = _tube(flow, diameter, density, viscosity, extrapolate, length=length)
    check_positive(length=length)
    return _head_of_one_metre(tube) * length**_LENGTH_EXPONENT


def katsurayama_length(
    *,
    head: ArrayLike,
    flow: ArrayLike,
    diameter: ArrayLike,
    density: ArrayLike = DENSITY,
    viscosity: ArrayLike = VISCOSITY,
    extrapolate: bool = False,
) -> Floats:
    """Length (m) of microtube that gives a flow under a head: `katsurayama_head` solved for L.

        L = [ρ g H D^4.1503 / (19.883 ρ^0.2095 μ^0.7905 Q^1.2095)]^(1/0.9408)

    H and D are in m, Q in m³/s, ρ in kg/m³ and μ in Pa·s. Laminar flow (Re ≤ 2000) is accepted.

    >>> print(katsurayama_length(head=1.22, flow=1 / 3.6e6, diameter=0.001).round(2))
    1.0

    Source: Katsurayama et al. (2020), as given by Sobenko et al. (2023).
    """
    (head,), tube = _tube(flow, diameter, density, viscosity, extrapolate, head=head)
    check_positive(head=head)
    return (head / _head_of_one_metre(tube)) ** (1 / _LENGTH_EXPONENT)


def souza_botrel_head(
    *,
    length: ArrayLike,
    flow: ArrayLike,
    diameter: ArrayLike,
    alpha_k: ArrayLike,
    beta_k: ArrayLike,
    density: ArrayLike = DENSITY,
    viscosity: ArrayLike = VISCOSITY,
    extrapolate: bool = False,
) -> Floats:
    """Pressure head H (m) of a microtube: laminar friction, velocity head and minor loss (Eq. 5).

        H = (64/Re · L/D + 1 + α_K ln Re + β_K) V²/2g

    The paper's bracket leaves α_K ln Re outside the product with V²/2g; it belongs inside.
    `alpha_k` and `beta_k` describe the tube's fittings. The paper gives no values for them.

    L and D are in m, the flow in m³/s, the density in kg/m³ and the viscosity in Pa·s. Holds for
    laminar flow (Re ≤ 2000).

    >>> tube = {"flow": 1 / 3.6e6, "diameter": 0.001, "alpha_k": 0, "beta_k": 0.5}
    >>> print(souza_botrel_head(length=1, **tube).round(3))
    1.168

    Source: Souza and Botrel (2004), as given by Sobenko et al. (2023).
    """
    (length, alpha, beta), tube = _tube(
        flow, diameter, density, viscosity, extrapolate,
        length=length, alpha_k=alpha_k, beta_k=beta_k,
    )  # fmt: skip
    check_positive(length=length)
    per_metre, at_ends = _head_losses(tube, alpha, beta)
    head = per_metre * length + at_ends
    refuse(head <= 0, head, "hydraulics-no-head")
    return head


def souza_botrel_length(
    *,
    head: ArrayLike,
    flow: ArrayLike,
    diameter: ArrayLike,
    alpha_k: ArrayLike,
    beta_k: ArrayLike,
    density: ArrayLike = DENSITY,
    viscosity: ArrayLike = VISCOSITY,
    extrapolate: bool = False,
) -> Floats:
    """Length (m) of microtube that gives a flow under a head: `souza_botrel_head` solved for L.

        L = (2 g H/V² − 1 − α_K ln Re − β_K) D Re/64

    H and D are in m, the flow in m³/s, the density in kg/m³ and the viscosity in Pa·s. Holds for
    laminar flow (Re ≤ 2000). A head so low that L would not be positive is refused.

    >>> tube = {"flow": 1 / 3.6e6, "diameter": 0.001, "alpha_k": 0, "beta_k": 0.5}
    >>> print(souza_botrel_length(head=1.168, **tube).round(3))
    1.0

    Source: Souza and Botrel (2004), as given by Sobenko et al. (2023).
    """
    (head, alpha, beta), tube = _tube(
        flow, diameter, density, viscosity, extrapolate,
        head=head, alpha_k=alpha_k, beta_k=beta_k,
    )  # fmt: skip
    check_positive(head=head)
    per_metre, at_ends = _head_losses(tube, alpha, beta)
    refuse(head <= at_ends, head, "hydraulics-head-too-low")
    return (head - at_ends) / per_metre


class _Tube(NamedTuple):
    flow: Floats
    diameter: Floats
    density: Floats
    viscosity: Floats
    reynolds: Floats


def _tube(
    flow: ArrayLike,
    diameter: ArrayLike,
    density: ArrayLike,
    viscosity: ArrayLike,
    extrapolate: bool,
    **others: ArrayLike,
) -> tuple[list[Floats], _Tube]:
    """Check the arguments. Returns the `others` as arrays, and the tube."""
    flow, diameter, density, viscosity, *other_arrays = as_arrays(
        flow=flow, diameter=diameter, density=density, viscosity=viscosity, **others
    )
    reynolds = reynolds_number(flow=flow, diameter=diameter, density=density, viscosity=viscosity)
    if not extrapolate:
        name, equation = Message("hydraulics-reynolds-number"), Message("hydraulics-microtube")
        check_range(name, reynolds, 0, _LAMINAR, equation)
    return other_arrays, _Tube(flow, diameter, density, viscosity, reynolds)


def _head_of_one_metre(tube: _Tube) -> Floats:
    fluid = 19.883 * tube.density**0.2095 * tube.viscosity**0.7905
    return fluid / (tube.density * GRAVITY) * tube.flow**1.2095 / tube.diameter**4.1503


def _head_losses(tube: _Tube, alpha: Floats, beta: Floats) -> tuple[Floats, Floats]:
    """The head lost to friction in each metre, and that spent at the two ends."""
    velocity_head = (tube.flow / area(tube.diameter)) ** 2 / (2 * GRAVITY)
    per_metre = 64 / tube.reynolds / tube.diameter * velocity_head
    return per_metre, (1 + alpha * np.log(tube.reynolds) + beta) * velocity_head
