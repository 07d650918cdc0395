"""Water at 20 °C, the default fluid, and its flow through a round bore."""

import numpy as np
from numpy.typing import ArrayLike

from hydroreport.hydraulics.limits import Floats, as_arrays, check_positive

GRAVITY = 9.80665  # m/s²
DENSITY = 998.2  # kg/m³
VISCOSITY = 1.002e-3  # dynamic, Pa·s


def area(diameter: Floats) -> Floats:
    """The area of a circle."""
    return np.pi / 4 * diameter**2


def reynolds_number(
    *,
    flow: ArrayLike,
    diameter: ArrayLike,
    density: ArrayLike = DENSITY,
    viscosity: ArrayLike = VISCOSITY,
) -> Floats:
    """Reynolds number of a full round pipe.

        Re = 4 ρ Q / (π μ D)

    `flow` is in m³/s, `diameter` in m, `density` in kg/m³ and the dynamic `viscosity` in Pa·s.
    This is a definition, so it holds for any flow.

    >>> print(reynolds_number(flow=0.01, diameter=0.1).round())
    126841.0
    """
    flow, diameter, density, viscosity = as_arrays(
        flow=flow, diameter=diameter, density=density, viscosity=viscosity
    )
    check_positive(flow=flow, diameter=diameter, density=density, viscosity=viscosity)
    return flow * (density * diameter / (viscosity * area(diameter)))
