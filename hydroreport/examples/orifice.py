"""The paper's third case, with simulated measurements: the flow through an orifice plate."""

from typing import Any

import numpy as np

from hydroreport.examples.record import Example, case_study
from hydroreport.hydraulics import cano_flow, iso_5167_flow

_SEED = 2021
_RECORDS = 2000
_PLATE: dict[str, Any] = {"bore": 0.075, "pipe_diameter": 0.15}
_HOUR = 3600


def build() -> Example:
    """Compute the data. The seed makes them the same every time."""
    # Both equations as tables, to be read from flow to head.
    heads = np.geomspace(0.5, 10, 500)
    flows = np.linspace(40, 130, 91)
    standard = _HOUR * iso_5167_flow(heads, **_PLATE)
    rated = _HOUR * cano_flow(heads, extrapolate=True)
    span, zero = np.polyfit(np.interp(flows, standard, heads), np.interp(flows, rated, heads), 1)

    random = np.random.default_rng(_SEED)
    flow = np.sort(random.uniform(flows[0], flows[-1], _RECORDS))
    head = zero + span * np.interp(flow, standard, heads)
    head = random.normal(head, 0.01 * head + 0.01).round(3)
    return case_study(
        "orifice",
        fitted={"zero": zero, "span": span},
        simulated=True,
        against="Head (m)",
        conditions={"parameter": "Flow", "unit": "m³/h", "Head (m)": head},
        compared={
            "Measured": random.normal(flow, 0.005 * flow).round(2),
            # Noise may carry a reading just past the range that was fitted.
            "Cano": _HOUR * cano_flow(head, extrapolate=True),
            "ISO 5167-2": _HOUR * iso_5167_flow(head, **_PLATE),
        },
    )
