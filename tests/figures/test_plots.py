"""The figures of pairs put each value where it belongs."""

import numpy as np
import pytest

import hydroreport as hr


def test_one_to_one_is_square_with_observations_across(table, gallery, points):
    figures = gallery(table([1.0, np.nan, 3, 5], A=[1.0, 100, 4, 5.5]))
    (ax,) = figures.figure("one_to_one").axes
    assert points(ax, "A").tolist() == [[1, 1], [3, 4], [5, 5.5]]
    assert ax.get_xlim() == ax.get_ylim()
    assert ax.bbox.width == pytest.approx(ax.bbox.height)
    assert ax.texts[0].get_text() == "n = 3 · 67% within ±10%"


@pytest.mark.parametrize(
    ("options", "relative", "band"),
    [
        ({"tolerance": 2.5}, True, 2.5),
        ({"relative_errors": False}, False, None),
        ({"absolute_tolerance": 0.15}, False, 0.15),
    ],
)
def test_the_band_is_the_tolerance(table, gallery, options, relative, band):
    facts = gallery(table([1.0, 3, 5], A=[1.0, 4, 5]), **options).facts("one_to_one")
    assert (facts["relative"], facts["band"]) == (relative, band)


def test_a_direction_near_north_lies_near_the_line(table, gallery, points):
    figure = gallery(table([359.0, 90], A=[1.0, 80]), directions=True).figure("one_to_one")
    assert points(figure.axes[0], "A").tolist() == [[359, 361], [90, 80]]


@pytest.mark.parametrize("key", ["one_to_one", "residuals"])
def test_thinning_keeps_every_outlier(key, table, gallery, points):
    random = np.random.default_rng(0)
    observed = random.uniform(10, 20, 200_000)
    predicted = observed + random.normal(0, 0.1, len(observed))
    wild = random.choice(len(observed), 9, replace=False)
    predicted[wild] += np.linspace(2, 6, 9)
    figures = gallery(table(observed, "min", A=predicted))
    drawn = points(figures.figure(key).axes[0], "A")
    assert len(drawn) < 10_000
    assert set(observed[wild]) <= set(drawn[:, 0])
    assert figures.facts(key)["thinned"]
    assert figures.facts(key)["density"]
    assert len(figures.image(key, format="svg")) < 200_000


def test_rec_reads_off_delta95_and_the_shares(table, gallery, words, line):
    percent = np.append(np.arange(1.0, 20), 5000)
    figure = gallery(table(np.full(20, 100.0), A=100 + percent), tolerance=15).figure("rec")
    cells = words(figure)
    assert {"δ95", "≤ 5%", "≤ 10%", "≤ 15%", "19.0%", "25%", "50%", "75%"} <= set(cells)
    errors, shares = line(figure.axes[0], "A").get_data()
    assert errors[1:-1] == pytest.approx(percent)
    assert shares[1:-1] == pytest.approx(np.arange(5, 101, 5))
    assert figure.axes[0].get_xlim()[1] < 30


def test_rec_agrees_with_the_table_and_skips_zeros(table, words):
    observed = np.append(np.linspace(5, 9, 59), 0)
    result = hr.evaluate(table(observed, sim=observed + np.sin(np.arange(60))))
    assert f"{result.table.delta95[0]:.1f}%" in words(result.figure("rec"))


def test_rec_of_a_tide_is_in_its_unit(estuary):
    ax = estuary.figure("rec", parameter="Tide").axes[0]
    assert ax.get_xlabel() == "Absolute error: Tide (m)"


def test_residuals_are_predicted_minus_observed(table, gallery, points):
    figure = gallery(table([1.0, 2, 3], A=[2.0, 2, 1])).figure("residuals")
    assert points(figure.axes[0], "A").tolist() == [[1, 1], [2, 0], [3, -2]]


def test_decades_get_a_logarithmic_scale(table, gallery):
    flow = np.geomspace(0.01, 1e4, 50)
    (ax,) = gallery(table(flow, A=1.1 * flow)).figure("one_to_one").axes
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")


def test_duration_sorts_each_side_on_its_own(table, gallery, line):
    (ax,) = gallery(table([1.0, 3, 2], A=[6.0, 4, 5])).figure("duration").axes
    assert line(ax, "Observed").get_xydata().tolist() == [[25, 3], [50, 2], [75, 1]]
    assert line(ax, "A").get_ydata().tolist() == [6, 5, 4]


def test_taylor_angles_are_arccos_r(table, gallery, points):
    data = table([1.0, 2, 3], opposed=[3.0, 2, 1], half=[2.0, 6, 4], flat=[2.0, 2, 2])
    (ax,) = gallery(data).figure("taylor").axes
    assert points(ax, "opposed")[0] == pytest.approx([-1, 0], abs=1e-7)
    assert points(ax, "half")[0] == pytest.approx([1, np.sqrt(3)])  # at 60°, twice the SD
    assert points(ax, "flat")[0] == pytest.approx([0, 0])
    assert ax.get_xlim()[0] < -1


def test_target_normalises_each_station_and_names_a_constant_one(table, gallery, points):
    data = table([-1.0, 1, -10, 10, 4, 4], A=[0.0, 1, -20, 20, 3, 5], station=[*"aabbcc"])
    figures = gallery(data, by=["station"])
    assert points(figures.figure("target").axes[0], "A").tolist() == [[-0.5, 0.5], [1, 0]]
    assert figures.facts("target")["not_shown"] == ["c"]
