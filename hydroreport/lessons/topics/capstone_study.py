"""The capstone's study, its flawed report, and what is still wrong with a set-up. No widgets."""

from typing import Any

import numpy as np
import pandas as pd

from hydroreport.evaluation import Evaluation, evaluate
from hydroreport.lessons.machinery.experiment import Trial, simulated_table
from hydroreport.messages import Message

CALIBRATION, VALIDATION = "2023-04-01/2023-06-30", "2023-07-01/2023-09-30"
REQUIREMENT = "delta95<=15"
_USUAL_FLOWS = {"Head": 900.0, "Middle": 420.0, "Tail": 130.0}  # L/s
_MODELS = ("Tuned", "Simple")
# Of each half of the season. It leaves room for a warm-up, or for a few days that are excluded.
_LEAST_SHARE = 0.8


def _flows() -> pd.DataFrame:
    random = np.random.default_rng(9)
    days = pd.date_range("2023-04-01", "2023-09-30")
    station = np.repeat(list(_USUAL_FLOWS), days.size)
    usual = np.repeat(list(_USUAL_FLOWS.values()), days.size)
    summer = np.tile(days.month > 6, len(_USUAL_FLOWS))
    flow = usual * random.normal(1, 0.06, usual.size)
    # Close to the large flows that it was fitted to, but blind to seepage on the way to the tail.
    tuned = flow * random.normal(1 + 0.12 * summer, 0.01 + 0.03 * summer) + 30 * (station == "Tail")
    columns = {
        "date": np.tile(days, len(_USUAL_FLOWS)),
        "station": station,
        "observed": flow.round(1),
        "Tuned": tuned.round(1),
        "Simple": (flow * random.normal(1, 0.04, flow.size)).round(1),
    }
    return simulated_table("Flow", "L/s", columns)


def flawed() -> Evaluation:
    """The study as the report scored it."""
    return evaluate(
        _flows(),
        observed="observed",
        models=["Tuned"],
        time="date",
        by=[],
        indicators="nse,r2",
        plots="none",
        periods={"calibration": CALIBRATION},
        title=str(Message("capstone-title")),
    )


def repaired(study: Evaluation) -> Evaluation:
    """The study as it should have been scored."""
    return study.replace(
        models=_MODELS,
        by=["station"],
        indicators=None,
        plots=None,
        periods={"calibration": CALIBRATION, "validation": VALIDATION},
        require=[REQUIREMENT],
    )


def quoted_numbers(study: Evaluation) -> dict[str, Any]:
    """The numbers that the capstone's script quotes."""
    rows = repaired(study).requirements
    delta95: dict[str, dict[str, dict[str, float]]] = {}
    for row in rows.itertuples():
        delta95.setdefault(row.model, {}).setdefault(row.period, {})[row.station] = row.value
    return {
        "reported": Trial(study),
        "delta95": delta95,
        "worst": rows.groupby("model")["value"].max().to_dict(),
        "calibration": CALIBRATION,
        "validation": VALIDATION,
        "requirement": REQUIREMENT,
    }


def suitable_models(study: Evaluation) -> list[str]:
    """The models that meet the requirement at every station and in both periods."""
    rows = repaired(study).requirements
    return sorted(set(rows["model"]) - set(rows.query("verdict != 'met'")["model"]))


def is_canal(result: Evaluation) -> bool:
    """Whether `result` scores the canal's models against its gauges, and not some other data."""
    has_models = set(result.assessment.study.models) <= set(_MODELS)
    return has_models and result.settings.observed in (None, "observed") and Trial(result).simulated


def mended(result: Evaluation) -> dict[str, bool]:
    """Whether a learner's `result` is rid of each fault of the flawed study."""
    codes = {flag.code for flag in result.flags}
    families = {indicator.family for indicator in result.assessment.selection.indicators}
    return {
        "errors": "difference" in families,
        "plots": "no-graphical-analysis" not in codes,
        "stations": set(result.table.get("station", ())) == set(_USUAL_FLOWS),
        "validation": _is_validated(result),
        "requirement": _tests_the_need(result),
        "rival": set(result.assessment.study.models) == set(_MODELS),
    }


def _is_validated(result: Evaluation) -> bool:
    """Whether the fitted days and the unseen days are scored apart, and neither as the other."""
    study = result.assessment.study
    spans = {"calibration": CALIBRATION, "validation": VALIDATION}
    days = {role: set(pd.date_range(*span.split("/"))) for role, span in spans.items()}
    scored_apart: dict[str, set[pd.Timestamp]] = {role: set() for role in days}
    for sample in study.samples:
        if sample.time is None:
            return False
        role = study.period_roles.get(sample.period)
        if role in days and not set(pd.DatetimeIndex(sample.time)) <= days[role]:
            return False
        for times in np.split(sample.time, sample.bounds[1:-1]):
            group = set(pd.DatetimeIndex(times))
            for role in days:
                if group <= days[role]:
                    scored_apart[role] |= group
    return all(len(scored_apart[role]) >= _LEAST_SHARE * len(days[role]) for role in days)


def _tests_the_need(result: Evaluation) -> bool:
    """Whether a requirement says that 95% of the flows are within 15%, in either of its forms."""
    rules = {(rule.indicator.key, rule.relation[0], rule.limit) for rule in result.assessment.rules}
    return bool(rules & {("delta95", "<", 15), ("within15", ">", 95)})
