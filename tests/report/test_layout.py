"""The summary page, the scorecard, the review notes and the models' short names.

At station Si of `gauges`, model A is 0.1·i too high and model B is 1 too high.
"""

import io
import re

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import hydroreport as hr
from hydroreport.report.content.scorecard import scorecards


def test_page_one_has_the_verdict_the_warnings_and_one_picture(gauges):
    result = gauges(indicators="nse", plots="time_series")
    pages = PdfReader(io.BytesIO(result.document.files("r.pdf")["r.pdf"])).pages
    first = " ".join(pages[0].extract_text().split())
    parts = ["A beats the observed mean", "36 observations", "Warning:", "Figure 1."]
    assert sorted(parts, key=first.index) == parts
    assert "What to do" not in first
    assert pages[1].extract_text().startswith("Contents")


def test_advice_and_notes_are_only_in_the_review_notes(eight):
    note = next(flag for flag in eight.flags if flag.level == "note")
    body, review = eight.document.markdown().split("## Review notes")
    assert note.title in review
    assert "What to do" in review
    assert note.title not in body
    assert "What to do" not in body


@pytest.mark.parametrize("sections", ["tables", "tables,flags", "method,summary,tables"])
def test_the_warnings_come_first_whatever_the_sections(eight, sections):
    text = eight.replace(indicators="nse", sections=sections).document.markdown()
    assert text.index("no-difference-indicator") < text.index("## Indicators")
    assert text.split("\n## ")[1].startswith("Warnings")
    assert "What to do" not in text


def test_a_summary_of_the_users_own_is_meant_first(eight):
    result = eight.replace(text={"Summary": "Mine."}, sections="tables,summary")
    assert result.document.markdown().endswith("## Summary\n\nMine.\n")


def test_the_scorecard_shows_which_stations_pass(gauges):
    text = gauges(require="mae<=0.25", indicators="mae").document.markdown()
    assert "A passes at 2 of 3 stations, B at 0." in text
    assert "| [S2](#s2) | A | 0.200 ✓<br>met | **✓ passes** |" in text
    assert "| [S3](#s3) | A | 0.300 ✗<br>not met | ✗ fails |" in text


def test_many_stations_give_the_spread_and_the_worst(gauges):
    (card,) = scorecards(gauges(41, models="A", require="mae<=3.95").assessment)
    spread = card["spreads"][0]
    assert spread["percentiles"] == ["0.100", "0.500", "1.100", "2.100", "3.100", "3.700", "4.100"]
    assert spread["outcomes"] == [("met", 39), ("not met", 2)]
    assert len(card["rows"]) == 10
    assert {row.place[0] for row in card["rows"][:2]} == {"S40", "S41"}


def test_each_model_has_its_own_worst_stations(gauges):
    (card,) = scorecards(gauges(41, require="mae<=3.95").assessment)
    worst = {row.model: row.place for row in reversed(card["rows"])}
    assert worst["A"] in (["S40"], ["S41"])
    assert worst["B"] == ["S1"]


def test_a_model_is_shown_without_its_unit():
    table = pd.DataFrame({"obs (m3/s)": [1, 2, 4], "sim1 (m3/s)": 2, "sim2 (m3/s)": [1, 2, 5]})
    result = hr.evaluate(table, plots="none", resamples=0, sections="summary,tables")
    assert "the models sim1 and sim2 are" in result.document.text().lower()
    assert "(m3/s)" not in result.document.text()


def test_brackets_that_hold_no_unit_are_kept():
    table = pd.DataFrame({"obs (°C)": [1, 2, 4], "Case (B)": 2, "Case (C)": [1, 2, 5]})
    options = {"models": ["Case (B)", "Case (C)"], "plots": "none", "sections": "summary"}
    assert "Case (B) and Case (C) are" in hr.evaluate(table, **options).document.markdown()


def test_long_file_names_lose_their_shared_words_and_close_values_are_told_apart(tmp_path):
    for run, error in (28, 12.81), (29, 12.84):
        table = pd.DataFrame({"obs": [10.0, 50, 90, 130]})
        table["sim"] = table["obs"] + error
        table.to_csv(tmp_path / f"Modeled_vs_Measured_LO_{run}.csv", index=False)
    result = hr.evaluate(tmp_path, plots="none", resamples=0, sections="findings")
    assert "RMSE is 12.81 for LO_28 and 12.84 for LO_29" in result.document.markdown()
    assert "Modeled_vs_Measured_LO_28" in set(result.table["model"])


def test_a_warning_on_page_one_is_about_the_model_of_the_verdict():
    observed = np.arange(1.0, 41)
    table = pd.DataFrame({"obs": observed, "A": 100 - observed, "B": observed[::-1]})
    result = hr.evaluate(table, observed="obs", models=["A", "B"], plots="none", resamples=0)
    front = result.document.markdown().split("## Findings")[0]
    assert "B does no better than the observed mean (NSE = −3.0)." in front
    assert "The warning also applies to A." in front


def test_a_score_near_zero_adds_no_decimals():
    # The observed variance is 1, so NSE is 1 less the square of the error.
    observed = np.tile([9.0, 11.0], 10)
    table = pd.DataFrame({"obs": observed, "A": observed + 0.98, "B": observed + 0.85})
    result = hr.evaluate(
        table, observed="obs", models=["A", "B"], indicators="nse", plots="none", resamples=0
    )
    assert re.search(r"\| 0\.040 \| \*\*0\.27[78]\*\* \|", result.document.markdown())


def test_the_stations_pages_say_once_why_an_interval_is_missing(gauges):
    result = gauges(
        days=40, indicators="mae,srmse_range", resamples=200, sections="station_details"
    )
    assert result.document.markdown().count("rests on an extreme value") == 1


def test_a_long_tide_is_shown_around_its_highest_observation():
    hours = np.arange(24 * 60)
    level = 0.05 * np.sin(hours * 2 * np.pi / 12.42) + np.exp(-(((hours - 24 * 30) / 48) ** 2))
    time = pd.date_range("2024-01-01", periods=len(hours), freq="h")
    table = pd.DataFrame({"time": time, "obs": level, "sim": level + 0.01})
    result = hr.evaluate(table, kind="tide", plots="time_series", sections="summary", resamples=0)
    assert "in the two weeks around the highest observation" in result.document.markdown()
