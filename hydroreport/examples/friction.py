"""The paper's first case: two explicit friction factors against Colebrook-White."""

import numpy as np

from hydroreport.examples.record import Example, case_study
from hydroreport.hydraulics import colebrook_white, shaikh, swamee_jain

_REYNOLDS = (4e3, 1e4, 5e4, 1e5, 5e5, 1e6, 5e6, 1e7, 5e7, 1e8)
_ROUGHNESS = (
    1e-6, 5e-6, 1e-5, 5e-5, 1e-4, 2e-4, 5e-4, 0.001,
    0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05,
)  # fmt: skip


def build() -> Example:
    """Compute the data."""
    grid = np.meshgrid(_REYNOLDS, _ROUGHNESS, indexing="ij")
    reynolds, roughness = (axis.ravel() for axis in grid)
    return case_study(
        "friction",
        simulated=False,
        against="Re",
        conditions={
            "parameter": "Friction factor",
            "Re": reynolds,
            "Relative roughness": roughness,
        },
        compared={
            "Colebrook-White": colebrook_white(reynolds, roughness),
            "Swamee-Jain": swamee_jain(reynolds, roughness),
            "Shaikh": shaikh(reynolds, roughness, reading="alpha_one"),
        },
    )
