"""Requirements and ratings with the models side by side: every case, or counts if many."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import isnan, nan
from typing import Any

import pandas as pd

from hydroreport.advice import SCHEMES, Assessment, judged_quantities
from hydroreport.advice.verdicts.ratings import rated_label
from hydroreport.fields.required import find_required
from hydroreport.formatting import with_unit
from hydroreport.report.content.values import report_cell

# Past this many rows a table gives counts, and lists only what is not met.
_MOST_FULL_ROWS = 24
_SIGNS = {"<=": "≤", ">=": "≥"}

# A row of the table of requirements or ratings, with the keys `subject` and `outcome` added.
Case = dict[str, Any]


def requirements(assessment: Assessment, most_rows: int = 0) -> dict[str, Any]:
    """Give the variables of the template `requirements`."""
    labels, cases = _label_columns(assessment.requirements), _requirement_cases(assessment)
    return _verdict_tables(assessment, labels, cases, most_rows) | caveats(assessment)


def caveats(assessment: Assessment) -> dict[str, Any]:
    """Name the incomplete runs, and say whether requirements were judged on other pairs."""
    study = assessment.study
    incomplete = dict.fromkeys(shortfall.model for shortfall in study.shortfalls)
    return {
        "incomplete": [model for model in incomplete if model in study.models],
        "own_pairs": bool(assessment.rules) and study.select_unshared is not None,
    }


def ratings(assessment: Assessment) -> dict[str, Any]:
    """Give the variables of the template `ratings`."""
    schemes = []
    for key in assessment.schemes:
        table = assessment.ratings
        cases = [
            case | {"subject": rated_label(case["indicator"]), "outcome": case["rating"]}
            for case in table[table["scheme"] == key].to_dict("records")
        ]
        about = {name: str(getattr(SCHEMES[key], name)) for name in ("name", "scope", "source")}
        schemes.append(about | _verdict_tables(assessment, _label_columns(table), cases))
    has_pbias = "rme" in set(assessment.ratings["indicator"])
    return {"schemes": schemes, "remarks": assessment.rating_notes, "has_pbias": has_pbias}


def requirement_tallies(assessment: Assessment) -> list[dict[str, Any]]:
    """Count how often each model meets each requirement, parameter by parameter."""
    return _tallies(assessment, _requirement_cases(assessment))


def station_tallies(assessment: Assessment) -> dict[str, list[dict[str, Any]]]:
    """Count how often each model meets each requirement, station by station."""
    study = assessment.study
    # A table renames a label column whose name is taken, but keeps the order.
    column_names = dict(zip(study.by, _label_columns(assessment.requirements), strict=True))
    columns = [column_names[name] for name in study.samples[0].station_columns]
    by_station = defaultdict(list)
    for case in _requirement_cases(assessment):
        by_station[" · ".join(str(case[column]) for column in columns)].append(case)
    return {station: _tallies(assessment, cases) for station, cases in by_station.items()}


def _label_columns(table: pd.DataFrame) -> list[str]:
    return list(table.columns[: table.columns.get_loc("model")])


def _parameter(assessment: Assessment, case: Case) -> str:
    study = assessment.study
    return str(case.get(study.parameter_column or "", study.samples[0].parameter))


def requirement_subjects(assessment: Assessment) -> dict[tuple[str, str], str]:
    """Word each requirement, by its text and parameter: `delta95<=5` becomes δ95 ≤ 5%."""
    subjects, quantities = {}, judged_quantities(assessment.study)
    for rule in assessment.rules:
        label = assessment.selection.label(rule.indicator)
        if rule.absolute:
            label = f"|{label}|"
        unit = rule.indicator.unit_for(quantities[rule.parameter].unit)
        limit = with_unit(f"{rule.limit:g}".replace("-", "−"), unit)
        sign = _SIGNS.get(rule.relation, rule.relation)
        subjects[rule.text, rule.parameter] = f"{label} {sign} {limit}"
    return subjects


def _requirement_cases(assessment: Assessment) -> list[Case]:
    if not assessment.rules:
        return []
    subjects = requirement_subjects(assessment)
    cases: list[Case] = assessment.requirements.to_dict("records")
    for case in cases:
        case["subject"] = subjects[case["requirement"], _parameter(assessment, case)]
        case["outcome"] = case["verdict"]
    return cases


def _models_across(
    cases: Iterable[Case], labels: list[str], summarise: Callable[[list[Case]], Any]
) -> list[dict[str, Any]]:
    """Make a row for each subject and place, with a summary of each model's cases."""
    groups: dict[tuple[str, ...], dict[str, list[Case]]] = {}
    for case in cases:
        key = (case["subject"], *(str(case[label]) for label in labels))
        groups.setdefault(key, {}).setdefault(case["model"], []).append(case)
    rows = []
    for (subject, *place), by_model in groups.items():
        summaries = {model: summarise(model_cases) for model, model_cases in by_model.items()}
        rows.append({"subject": subject, "place": place, "models": summaries})
    return rows


def _count_outcomes(cases: list[Case]) -> list[tuple[str, int]]:
    return Counter(case["outcome"] for case in cases).most_common()


def _tallies(assessment: Assessment, cases: list[Case]) -> list[dict[str, Any]]:
    study, labels = assessment.study, []
    if study.parameter_column and len(judged_quantities(study)) > 1:
        labels = [study.parameter_column]
    return _models_across(cases, labels, _count_outcomes)


def _models_with(row: dict[str, Any], *outcomes: str) -> int:
    return sum(verdict["outcome"] in outcomes for verdict in row["models"].values())


def _verdict_tables(
    assessment: Assessment, labels: list[str], cases: list[Case], most_rows: int = 0
) -> dict[str, Any]:
    """Give every case in `rows`. If there are many, give `tallies` and only the failures."""
    study = assessment.study
    quantities = judged_quantities(study)

    def verdict(model_cases: list[Case]) -> dict[str, Any]:
        case = model_cases[0]
        indicator = find_required(case["indicator"])
        low, high = case.get("low", nan), case.get("high", nan)
        return {
            "outcome": case["outcome"],
            "unit": indicator.unit_for(quantities[_parameter(assessment, case)].unit),
            "cell": report_cell(indicator, case["value"], low, high, assessment.settings.digits),
        }

    if len(quantities) < 2:
        labels = [label for label in labels if label != study.parameter_column]
    tally_labels = [
        name for name in labels if name in (study.parameter_column, study.period_column)
    ]
    rows, tallies = _models_across(cases, labels, verdict), []
    close_calls = [row for row in rows if _models_with(row, "too close to call")]
    if len(rows) > _MOST_FULL_ROWS and tally_labels != labels:
        tallies = _models_across(cases, tally_labels, _count_outcomes)
        rows = [row for row in rows if _models_with(row, "met") < len(row["models"])]
        rows.sort(key=lambda row: -_models_with(row, "not met", "undefined"))
        most_rows = most_rows or _MOST_FULL_ROWS
    shown = rows[:most_rows] if most_rows else rows
    return {
        "tallies": tallies,
        "tally_labels": tally_labels,
        "rows": shown,
        "close_calls": close_calls,
        "labels": labels,
        "has_intervals": any(not isnan(case.get("low", nan)) for case in cases),
        "rows_left": len(rows) - len(shown),
    }
