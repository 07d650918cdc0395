"""The wording of cases that the other tests' data do not reach."""

import numpy as np
import pytest

from hydroreport.advice import Flag
from hydroreport.advice.flags.cases import new_case


@pytest.mark.parametrize(
    ("kind", "lacking", "count", "words"),
    [
        ("gaps", 300, 1200, "A lacks 300 of 1,200 pairs (25%)."),
        ("stops", 2, 8, "A stops short, at 2020-01-06, and lacks 2 of 8 pairs."),
        ("absent", 1, 1, "A has no value for the 1 observation here."),
        ("absent", 2, 2, "A has no value for the 2 observations here."),
    ],
)
def test_an_incomplete_run(kind, lacking, count, words):
    case = new_case(kind=kind, model="A", lacking=lacking, count=count, last_time="2020-01-06")
    assert Flag("incomplete-run", "warning", {"cases": [case]}).finding.startswith(words + " An ")


def test_cases_past_the_third_are_counted():
    cases = [new_case([name], also=["Ford"], group_count=2, count=1, least=20) for name in "ABCD"]
    paragraphs = Flag("few-pairs", "note", {"cases": cases}).paragraphs
    assert paragraphs[0] == "A: Only 1 pair, fewer than 20. Likewise for Ford."
    assert paragraphs[3] == "There are 2 more cases."


def test_many_reasons_and_models_are_cut_short():
    reasons = [{"reason": name, "count": 1, "models": [], "stations": []} for name in "abcdef"]
    numbers = {
        "left_out": 6,
        "total": 60,
        "reasons": reasons,
        "substituted": 0,
        "many": {},
        "skipped": 1,
        "relative": ["PMARE"],
        "absent": [{"model": name, "places": [""]} for name in "ABCD"],
    }
    assert Flag("left-out-pairs", "note", numbers).finding == (
        "6 of 60 observations (10%) were left out: a (1); b (1); c (1); d (1); e (1); and 1 other "
        "reason. PMARE skips 1 pair whose observation is 0. A has no values at all. B has no "
        "values at all. C has no values at all. So it is with 1 more model."
    )


def test_rmse_and_mae_that_disagree(evaluate, observed):
    # Steady has MAE = RMSE = 2. Erratic has MAE 1.5 and RMSE √15.
    erratic = np.where(np.arange(200) % 20 < 3, 10.0, 0.0)
    result = evaluate(observed, {"Steady": observed + 2, "Erratic": observed + erratic})
    (comparison,) = result.assessment.comparisons
    assert comparison.headline == (
        "RMSE and MAE disagree on the best model: Erratic leads on MAE, and Steady on RMSE"
    )
    assert comparison.evidence.startswith("RMSE is 2.00 for Steady and 3.87 for Erratic (95% ")
    (flag,) = (flag for flag in result.flags if flag.code == "no-clear-winner")
    assert flag.finding == comparison.sentence
