import numpy as np
import pytest


@pytest.fixture
def noise(random):
    return random.normal(0, 1, 200)


def test_a_bias_is_systematic(flags, observed, noise):
    errors = noise - 3
    flag = flags(observed, {"A": observed + errors})["systematic-error"]
    assert flag.numbers["cases"][0]["bias"] == pytest.approx(
        100 * errors.mean() ** 2 / np.mean(errors**2)
    )
    assert "low on average" in flag.message


def test_a_trend_is_willmotts_systematic_share(flags, observed, noise):
    predicted = 100 + 0.9 * (observed - 100) + noise
    line = np.polyval(np.polyfit(observed, predicted, 1), observed)
    (case,) = flags(observed, {"A": predicted})["systematic-error"].numbers["cases"]
    share = np.mean((line - observed) ** 2) / np.mean((predicted - observed) ** 2)
    assert case["bias"] + case["trend"] == pytest.approx(100 * share)


def test_a_model_that_is_perfect_but_for_rounding_has_no_flag(flags, observed):
    assert flags(observed, {"A": observed * (1 + 1e-15)}, indicators="mae,kge") == {}
    assert flags(observed, {"A": observed}) == {}


def test_outliers_are_named(flags, observed, noise):
    predicted = observed + noise
    predicted[[10, 50]] += [40, -30]
    flag = flags(observed, {"A": predicted})["outlier-driven"]
    (case,) = flag.numbers["cases"]
    assert [pair["observed"] for pair in case["pairs"]] == list(observed[[10, 50]])
    assert case["without"] == pytest.approx(np.sqrt(np.mean(np.delete(noise, [10, 50]) ** 2)))
    assert "2 of 200 pairs" in flag.message


def test_a_mistyped_observation_is_suspected(flags, observed, noise):
    predicted = observed * (1 + 0.25 * noise)
    observed[5] *= 10
    assert "suspect-value" in flags(observed, {"A": predicted})


def test_peaks_with_the_usual_relative_error_are_not(flags, random, noise):
    flow = random.lognormal(3, 1.5, 200)
    assert "outlier-driven" not in flags(flow, {"A": flow * (1 + 0.03 * noise)})


def test_chance_raises_nothing_over_200_small_stations(flags, random):
    observed = random.uniform(50, 150, 1600)
    models, columns = (
        {"A": observed + random.normal(0, 1, 1600)},
        {"station": np.repeat(range(200), 8)},
    )
    assert list(flags(observed, models, columns, by="station")) == ["few-pairs"]


@pytest.mark.parametrize(("n", "fires"), [(1, True), (2, True), (19, True), (20, False)])
def test_few_pairs(flags, observed, noise, n, fires):
    models = {"A": (observed + noise)[:n], "B": (observed - 2 * noise)[:n]}
    assert ("few-pairs" in flags(observed[:n], models, indicators="all")) == fires


@pytest.mark.parametrize(("n", "wild"), [(20, 3), (30, 3), (50, 3), (2000, 20), (5000, 50)])
def test_all_of_several_outliers_are_counted(flags, random, n, wild):
    observed = random.uniform(50, 150, n)
    predicted = observed + random.normal(0, 1, n) + 60 * (np.arange(n) < wild)
    assert f"{wild} of {n:,} pairs" in flags(observed, {"A": predicted})["outlier-driven"].finding


def test_an_outlier_far_from_zero_shows_its_error(flags, noise):
    stage = np.linspace(250, 251, 200)
    predicted = stage + 0.001 * noise
    predicted[0] = 250.25
    assert "250, error +0.250" in flags(stage, {"A": predicted})["outlier-driven"].finding


def test_a_low_slope_is_not_called_too_little_variation(flags, random, observed):
    shuffled = random.permutation(observed)  # as varied as the observations, and unrelated to them
    predicted = 0.2 * observed + shuffled
    assert "changes too weakly" in flags(observed, {"A": predicted})["systematic-error"].finding


def test_each_case_is_a_paragraph_and_the_finding_one_line(flags, observed, noise):
    models = {"A": observed + 30 + noise, "B": observed + noise - 3}
    flag = flags(observed, models)["systematic-error"]
    assert [each[0] for each in flag.paragraphs] == ["A", "B"]
    assert flag.finding == " ".join(flag.paragraphs)
    assert "over 99% of its MSE" in flag.paragraphs[0]
