"""The figures for the three case studies, beside those that Sobenko et al. (2023) print."""

from functools import cache

import pandas as pd

from hydroreport.evaluation import Evaluation, evaluate
from hydroreport.examples import example, paper_table2
from hydroreport.formatting import significant
from hydroreport.hydraulics import shaikh
from hydroreport.indicators import find, score
from hydroreport.lessons.machinery.experiment import Trial

# What the paper's text reads off its figures, in percent.
_IN_THE_TEXT = (
    ("friction", "Shaikh", "share_under", 67.5),
    ("microtube", "Katsurayama", "within10", 99.2),
    ("microtube", "Souza-Botrel", "share_under", 65.4),
    ("orifice", "Cano", "within5", 95.2),
    ("orifice", "ISO 5167-2", "within5", 73.0),
    ("orifice", "ISO 5167-2", "share_over", 47.5),
)
_READINGS = {"as_printed": "α as printed", "sqrt_f": "α with exponent −1", "alpha_one": "α = 1"}


def beside_table2(case: str) -> pd.DataFrame:
    """Table 2's columns for `friction`, `microtube` or `orifice`, each beside the computed one."""
    trial = Trial(_case(case))
    columns = {}
    for model, printed in zip(trial.models, _published(case), strict=True):
        columns[model, "Table 2"] = {
            _label(key): f"{value:.{_decimals(case, key)}f}" for key, value in printed.items()
        }
        columns[model, _source(case)] = {
            _label(key): significant(trial.value(key, model), 4) for key in printed
        }
    return pd.DataFrame(columns)


def beside_the_text() -> pd.DataFrame:
    """The shares that the paper's text quotes, beside the computed ones."""
    rows = {
        (case, model, find(key).name): {
            "Paper (%)": f"{share:.1f}",
            "Here (%)": Trial(_case(case)).number(key, model),
            "Data": _source(case).lower(),
        }
        for case, model, key, share in _IN_THE_TEXT
    }
    return pd.DataFrame(rows).T


def shaikh_readings() -> pd.DataFrame:
    """Shaikh's column of Table 2, and what each reading of the paper's Eq. 3 gives."""
    table, printed = example("friction").table, _published("friction")[1]
    keys = ["pmare", "delta95", "nse", "r", "d"]
    rows = {"Table 2": {_label(key): f"{printed[key]:g}" for key in keys}}
    for reading, name in _READINGS.items():
        predicted = shaikh(table["Re"], table["Relative roughness"], reading=reading)
        scores = score(observed=table["Colebrook-White"], predicted=predicted, indicators=keys)
        rows[name] = {_label(key): significant(scores[key]) for key in keys}
    return pd.DataFrame(rows).T


@cache
def _case(case: str) -> Evaluation:
    return evaluate(example(case))


def _published(case: str) -> list[dict[str, float]]:
    """Each model's figures by key, with the fractions that stand for percentages converted."""
    rows = paper_table2().set_index("case").loc[[case]].drop(columns="model")
    scales = {name: 100 if find(name).unit == "%" else 1 for name in rows}
    return rows.mul(scales).rename(columns=lambda name: find(name).key).to_dict("records")


def _decimals(case: str, key: str) -> int:
    """As many as the paper prints."""
    decimals = 3 if case == "friction" else 4
    return decimals - 2 if find(key).unit == "%" else decimals


def _label(key: str) -> str:
    indicator = find(key)
    return f"{indicator.symbol} (%)" if indicator.unit == "%" else indicator.symbol


def _source(case: str) -> str:
    return "Simulated" if Trial(_case(case)).simulated else "Computed"
