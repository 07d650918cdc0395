import numpy as np
import pytest
from fluids.flow_meter import C_Reader_Harris_Gallagher, differential_pressure_meter_solver
from numpy.testing import assert_allclose

from hydroreport import hydraulics as h
from hydroreport.errors import InputError

RHO, MU = 998.2, 1.002e-3
PLATE = {"bore": 0.075, "pipe_diameter": 0.15}
PLATES = [(0.075, 0.15), (0.0125, 0.05), (0.045, 0.06), (0.1, 1.0), (0.3, 0.4)]


@pytest.mark.parametrize(("bore", "pipe"), PLATES)
def test_coefficient_agrees_with_fluids(bore, pipe):
    re = np.geomspace(1e4, 1e8, 9)
    mass_flows = re * np.pi * MU * pipe / 4
    expected = [C_Reader_Harris_Gallagher(pipe, bore, RHO, MU, m, "corner") for m in mass_flows]
    coefficient = h.reader_harris_gallagher(re, bore=bore, pipe_diameter=pipe)
    assert_allclose(coefficient, expected, rtol=1e-12)


@pytest.mark.parametrize(("bore", "pipe"), PLATES)
def test_flow_agrees_with_fluids(bore, pipe):
    heads = [1, 4, 20]
    expected = [
        differential_pressure_meter_solver(
            D=pipe, D2=bore, rho=RHO, mu=MU, k=1.4, P1=1e6, P2=1e6 - RHO * 9.80665 * head,
            meter_type="ISO 5167 orifice", taps="corner", epsilon_specified=1,
        ) / RHO
        for head in heads
    ]  # fmt: skip
    assert_allclose(h.iso_5167_flow(heads, bore=bore, pipe_diameter=pipe), expected, rtol=1e-8)


@pytest.mark.parametrize("viscosity", [1e-3, 0.1, 10, 1000])
def test_flow_settles_far_below_the_standards_range(viscosity):
    heads = np.geomspace(1e-6, 10, 30)
    flow = h.iso_5167_flow(heads, **PLATE, viscosity=viscosity, extrapolate=True)
    re = h.reynolds_number(flow=flow, diameter=0.15, viscosity=viscosity)
    coefficient = h.reader_harris_gallagher(re, **PLATE, extrapolate=True)
    assert_allclose(h.orifice_flow(heads, **PLATE, discharge_coefficient=coefficient), flow, 1e-11)


def test_cano_gives_cubic_metres_a_second_like_the_standard():
    assert h.cano_flow(1) == pytest.approx(37.903 / 3600)
    assert h.cano_flow(4) == pytest.approx(h.iso_5167_flow(4, **PLATE), rel=0.01)


@pytest.mark.parametrize(
    ("re", "bore", "pipe", "limit"),
    [
        (1e5, 0.02, 0.04, "pipe_diameter from 0.05 to 1"),
        (1e5, 75, 150, "pipe_diameter from 0.05 to 1"),
        (1e5, 0.012, 0.06, "bore of 0.0125 or more"),
        (1e5, 0.08, 0.1, "from 0.1 to 0.75"),
        (4900, 0.05, 0.1, "5000 or more"),
        (7800, 0.07, 0.1, "16000 or more"),
    ],
)
def test_limits_of_the_standard(re, bore, pipe, limit):
    with pytest.raises(InputError, match=limit):
        h.reader_harris_gallagher(re, bore=bore, pipe_diameter=pipe)


def test_the_limits_themselves_are_accepted():
    coefficient = h.reader_harris_gallagher([5000, 9000], bore=[0.056, 0.075], pipe_diameter=0.1)
    assert ((coefficient > 0.6) & (coefficient < 0.7)).all()
