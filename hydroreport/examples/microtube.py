"""The paper's second case, with simulated measurements: the length of a microtube emitter."""

from typing import Any

import numpy as np

from hydroreport.examples.record import Example, case_study
from hydroreport.formatting import significant
from hydroreport.hydraulics import katsurayama_head, katsurayama_length, souza_botrel_length
from hydroreport.hydraulics.limits import Floats
from hydroreport.hydraulics.water import VISCOSITY

_SEED = 2020
_BORES = (0.8, 1.0, 1.2)  # mm
_LENGTHS = np.linspace(0.4, 1.6, 41)  # m
_FLOWS = (1.0, 1.75, 2.5, 3.25, 4.0)  # L/h
_LITRE_PER_HOUR = 1 / 3.6e6


def build() -> Example:
    """Compute the data. The seed makes them the same every time."""
    random = np.random.default_rng(_SEED)
    grid = np.meshgrid(_BORES, _LENGTHS.round(2), _FLOWS, indexing="ij")
    bore, length, flow = (axis.ravel() for axis in grid)
    # A tube keeps its bore through its five flows.
    true_bore = bore * random.normal(1, 0.005, bore.size // len(_FLOWS)).repeat(len(_FLOWS))
    # The viscosity falls by about 2.4% a degree near 20 °C.
    viscosity = VISCOSITY * np.exp(-0.024 * random.normal(0, 0.5, bore.shape))
    true_head = katsurayama_head(
        length=length, flow=flow * _LITRE_PER_HOUR, diameter=true_bore / 1000, viscosity=viscosity
    )
    head = (true_head * random.normal(1, 0.005, bore.shape)).round(3)
    flow = (flow * random.normal(1, 0.01, flow.shape)).round(3)

    tube: dict[str, Any] = {"head": head, "flow": flow * _LITRE_PER_HOUR, "diameter": bore / 1000}
    alpha, beta = _minor_loss(length, tube)
    return case_study(
        "microtube",
        fitted={"alpha": significant(alpha), "beta": significant(beta)},
        simulated=True,
        against="Flow (L/h)",
        conditions={
            "parameter": "Microtube length",
            "unit": "m",
            "Bore (mm)": bore,
            "Flow (L/h)": flow,
            "Head (m)": head,
        },
        compared={
            "Measured": length,
            "Katsurayama": katsurayama_length(**tube),
            "Souza-Botrel": souza_botrel_length(**tube, alpha_k=alpha, beta_k=beta),
        },
    )


def _minor_loss(length: Floats, tube: dict[str, Any]) -> tuple[float, float]:
    """The α_K and β_K that best give these lengths, which are linear in both."""
    base, with_alpha, with_beta = (
        souza_botrel_length(**tube, alpha_k=alpha, beta_k=beta)
        for alpha, beta in ((0, 0), (1, 0), (0, 1))
    )
    effects = np.column_stack([with_alpha - base, with_beta - base])
    alpha, beta = np.linalg.lstsq(effects, length - base)[0].round(1)
    return alpha, beta
