"""Every figure stays legible on awkward data."""

import numpy as np
import pandas as pd
import pytest

from hydroreport.figures import FIGURES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

NAMES = ["<script>", "a|b", "$x$", "_x", "{{x}}", "=1+1", r"$\bad{"]
LONG = "Hydrodynamic run with the revised bed roughness and the 2019 bathymetry, version "
WAVE = 5 + 3 * np.sin(np.arange(200) / 9)
NOISE = np.random.default_rng(1).normal(size=(12, 200))
FLOW = np.exp(2.5 * np.sin(np.arange(200) / 17) + 1.5 * NOISE[0])
DRY = np.where(FLOW < 0.4, 0, FLOW)
STATIONS = np.repeat([f"{i:03d}" for i in range(200)], 3)
CASES = {
    "one pair": ([2.0], {"A": [2.5]}, {}),
    "constant": ([0.1] * 5, {"A": [0.1] * 5, "B": [0.2] * 5}, {}),
    "zeros": ([0.0] * 5, {"A": [0.0] * 5}, {"relative_errors": True}),
    "perfect": (WAVE, {"A": WAVE}, {}),
    "negative": (-WAVE, {"A": NOISE[0] - WAVE, "B": WAVE - 10}, {"tolerance": 7.5}),
    "huge": (1e9 + WAVE, {"A": 1e9 + WAVE + NOISE[0]}, {"observed_unit": "m³"}),
    "large": (1e9 * WAVE, {"A": 1e9 * (WAVE + NOISE[0])}, {"observed_unit": "m³"}),
    "tiny": (1e-9 * WAVE, {"A": 1e-9 * (WAVE + NOISE[0])}, {"absolute_tolerance": 1e-9}),
    "decades": (FLOW, {"A": FLOW * np.exp(NOISE[1] / 3), "B": FLOW * 1.002}, {}),
    "dry days": (DRY, {"A": FLOW + NOISE[1] / 5}, {}),
    "blow-up": (WAVE, {"A": np.append(WAVE[1:], 1e12)}, {}),
    "directions": (WAVE * 70 % 360, {"A": (WAVE * 70 + 9 * NOISE[0]) % 360}, {"directions": True}),
    "twelve models": (WAVE, {f"Run {i}": WAVE + NOISE[i] * (i + 1) / 9 for i in range(12)}, {}),
    "long names": (WAVE, {f"{LONG}{i}": WAVE + NOISE[i] for i in range(3)}, {}),
    "awkward names": (WAVE[:20], {n: WAVE[:20] + NOISE[i, :20] for i, n in enumerate(NAMES)}, {}),
    "absent model": (
        WAVE,
        {
            "station": np.repeat([LONG, "$b$"], 100),
            "A": WAVE + NOISE[0],
            "B": [*WAVE[1:101], *[None] * 100],
        },
        {"by": ["station"]},
    ),
    "200 stations": (
        np.tile(WAVE, 3),
        {"station": STATIONS, "A": np.tile(WAVE, 3) + NOISE[:3].ravel() / 9},
        {"by": ["station"]},
    ),
    "no times": (
        WAVE[:4],
        {"time": pd.to_datetime(["2020-01-01", None, "2020-01-03", None]), "A": WAVE[1:5]},
        {},
    ),
    "overlapping periods": (
        WAVE,
        {"A": WAVE + NOISE[0]},
        {"periods": {"All": "2020/2020", "_storm": "2020-01-03/2020-01-04", "Late": "2020-01-07/"}},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_no_label_is_cut_or_covered(case, table, gallery, faults):
    observed, columns, options = CASES[case]
    figures = gallery(table(observed, **columns), **options)
    by_figure = {key: faults(figures.figure(key)) for key in FIGURES if figures.can_draw(key)}
    assert len(by_figure) >= 4
    assert not {key: labels for key, labels in by_figure.items() if labels}


@pytest.mark.parametrize(
    "key",
    sorted(
        {key for key in FIGURES if not FIGURES[key].of_all_runs}
        - {"currents", "high_water", "monthly_means", "against", "map"}
    ),
)
def test_a_whole_study_is_legible_and_marked_as_simulated(key, estuary, faults, words):
    figure = estuary.figure(key, parameter="Salinity")
    assert not faults(figure)
    assert any("Simulated data" in text for text in words(figure))


@pytest.mark.parametrize("key", ["one_to_one", "rec", "time_series"])
def test_names_come_out_as_typed(key, table, gallery, words):
    observed, columns, _ = CASES["awkward names"]
    figure = gallery(table(observed, **columns)).figure(key)
    assert set(NAMES) <= set(words(figure))
    assert not any(text.get_parse_math() for text in figure.legends[0].get_texts())
    assert "Simulated data" not in words(figure)


def test_units_never_share_a_panel(estuary):
    labels = [ax.get_xlabel() for ax in estuary.figure("one_to_one", period="Validation").axes]
    assert labels == [f"Observed ({unit})" for unit in ("m", "PSU", "°C") for _ in range(2)]


def test_panels_past_the_limit_are_named(table, gallery):
    names = np.repeat([f"P{i:02d}" for i in range(26)], 2)
    facts = gallery(table(WAVE[:52], A=WAVE[1:53], parameter=names)).facts("rec")
    assert (facts["panels"], facts["not_shown"]) == (24, ["P24", "P25"])
    assert facts["notes"] == ["Not shown (past 24 panels): P24; P25."]
