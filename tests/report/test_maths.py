import json

import pytest

import hydroreport as hr
from hydroreport.report.writers import maths
from hydroreport.report.writers.maths import linear
from hydroreport.report.writers.word_maths import equation


@pytest.mark.parametrize("indicator", hr.catalogue(), ids=lambda each: each.key)
def test_every_formula_converts(indicator):
    assert "\\" not in linear(indicator.formula)
    made = equation(indicator.formula)
    for tag, command in (("f", r"\frac"), ("rad", r"\sqrt"), ("nary", r"\sum"), ("bar", r"\bar")):
        assert len(made.findall(f".//{{*}}{tag}")) == indicator.formula.count(command)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\sqrt{\frac{1}{n}\sum e_i^2}", "√((1/n) ∑ e_i²)"),
        (r"\frac{\mathrm{RMSE}}{|\bar{O}|}", "(RMSE/|mean(O)|)"),
        (r"\frac{a}{n\bar{P}}", "(a/(n mean(P)))"),
        (r"\frac{1}{a + b}", "(1/(a + b))"),
        (r"\left(x", r"\left(x"),
    ],
)
def test_formulas_as_text(latex, text):
    assert linear(latex) == text


@pytest.mark.parametrize("indicator", hr.catalogue(), ids=lambda indicator: indicator.key)
def test_a_stored_formula_reads_as_its_latex_does(indicator):
    stored = json.loads(maths.FORMULAS_PATH.read_text("utf-8"))
    assert indicator.formula in stored, "Run `python docs/generate.py`."
    signs = "".join(maths.converted(indicator.formula).itertext())
    assert "".join(maths.mathml(indicator.formula).itertext()) == signs
