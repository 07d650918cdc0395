import numpy as np
import pandas as pd
import pytest

from hydroreport import hydraulics
from hydroreport.errors import InputError
from hydroreport.examples import EXAMPLES, example, paper_table2
from hydroreport.readers.reading import reading_of


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_the_same_each_time_whatever_was_done_to_the_last(name):
    first = example(name)
    kept = first.table.copy()
    first.table[first.settings.observed] = 0.0
    pd.testing.assert_frame_equal(example(name).table, kept)


@pytest.mark.parametrize("name", EXAMPLES)
def test_simulated_data_say_so_everywhere(name):
    case, simulated = example(name), name != "friction"
    for text in (EXAMPLES[name], case.settings.title, case.settings.text["About the data"]):
        assert ("simulated" in text) == simulated
    for table in (case.table, *case.runs.values()):
        assert reading_of(table).simulated == simulated


def test_names_are_forgiving_and_unknown_ones_are_refused():
    assert example(" Friction").name == "friction"
    with pytest.raises(InputError, match="Did you mean 'orifice'"):
        example("orifce")


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("Swamee-Jain", (0.0149, 0.60, 2.13, 0.9993)),
        ("Shaikh", (0.1488, 10.28, 37.42, 0.9335)),
        ("sqrt_f", (0.0901, 3.59, 21.31, 0.9756)),
        ("as_printed", (1.0979, 52.91, 247.55, -2.6187)),
    ],
)
def test_friction_gives_the_reference_figures(model, expected):
    table = example("friction").table
    for reading in hydraulics.SHAIKH_READINGS:
        table[reading] = hydraulics.shaikh(
            table["Re"], table["Relative roughness"], reading=reading
        )
    observed = table["Colebrook-White"]
    error = table[model] - observed
    delta = 100 * error.abs() / observed
    mse = (error**2).mean()
    assert len(table) == 160
    assert (
        round(mse**0.5 / observed.mean(), 4),
        round(delta.mean(), 2),
        round(np.quantile(delta, 0.95, method="inverted_cdf"), 2),
        round(1 - mse / observed.var(ddof=0), 4),
    ) == expected


def test_microtube_errors_are_those_of_the_stated_noise():
    table = example("microtube").table
    # Bore, flow, head and temperature, each times its exponent in Eq. 4 solved for length.
    expected = np.linalg.norm([4.1503 * 0.005, 1.2095 * 0.01, 0.005, 0.7905 * 0.012]) / 0.9408
    assert len(table) == 615
    assert np.log(table["Katsurayama"] / table["Measured"]).std() == pytest.approx(expected, 0.15)


def test_microtube_states_the_coefficients_it_uses():
    case = example("microtube")
    table = case.table
    assert "α = 4.30 and β = −12.9" in case.settings.text["About the data"]
    expected = hydraulics.souza_botrel_length(
        head=table["Head (m)"],
        flow=table["Flow (L/h)"] / 3.6e6,
        diameter=table["Bore (mm)"] / 1000,
        alpha_k=4.3,
        beta_k=-12.9,
    )
    np.testing.assert_allclose(table["Souza-Botrel"], expected)


def test_on_the_orifice_correlation_prefers_the_model_with_larger_errors():
    table = example("orifice").table
    models = table[["Cano", "ISO 5167-2"]]
    assert len(table) == 2000
    assert models.corrwith(table["Measured"]).idxmax() == "ISO 5167-2"
    assert models.sub(table["Measured"], axis=0).abs().mean().idxmin() == "Cano"


def test_table2_holds_the_printed_figures():
    table = paper_table2().set_index("model")
    assert table.shape == (6, 13)
    assert table.loc["Shaikh et al. (2015)", ["delta95", "d"]].tolist() == [0.367, 0.971]
    assert table.loc["ISO 5167-2 (2003)", "RMSE"] == 4.2445
