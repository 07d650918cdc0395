"""Requirements and ratings with the models side by side: each case, or counts of many."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import isnan, nan
from typing import Any

import pandas as pd

from hydroreport.advice import SCHEMES, Assessment, judged_quantities
from hydroreport.formatting import with_unit
from hydroreport.indicators import find
from hydroreport.report.content.values import cell

# Past this many rows a table gives counts, and lists only what is not met.
_FEW_ROWS = 24
_FAILED = ("not met", "undefined")
_SIGNS = {"<=": "≤", ">=": "≥"}

# A row of an assessment's table, with its `subject` and `outcome` under those names.
Case = dict[str, Any]


def _labels(table: pd.DataFrame) -> list[str]:
    return list(table.columns[: table.columns.get_loc("model")])


def _parameter(assessment: Assessment, case: Case) -> str:
    study = assessment.study
    return str(case.get(study.parameter_column or "", study.samples[0].parameter))


def _gathered(
    cases: Iterable[Case], labels: list[str], summary: Callable[[list[Case]], Any]
) -> list[dict[str, Any]]:
    """A row for each place and subject, with the summary of each model's cases."""
    found: dict[tuple[str, ...], dict[str, list[Case]]] = {}
    for case in cases:
        key = (case["subject"], *(str(case[name]) for name in labels))
        found.setdefault(key, {}).setdefault(case["model"], []).append(case)
    return [
        {"subject": subject, "place": place, "models": {m: summary(c) for m, c in own.items()}}
        for (subject, *place), own in found.items()
    ]


def _counts(cases: list[Case]) -> list[tuple[str, int]]:
    return Counter(case["outcome"] for case in cases).most_common()


def _tables(
    assessment: Assessment, labels: list[str], cases: list[Case], most_rows: int = 0
) -> dict[str, Any]:
    study = assessment.study
    quantities = judged_quantities(study)

    def value(own: list[Case]) -> dict[str, Any]:
        case, indicator = own[0], find(own[0]["indicator"])
        return {
            "outcome": case["outcome"],
            "unit": indicator.unit_for(quantities[_parameter(assessment, case)].unit),
            "cell": cell(indicator, case["value"], case.get("low", nan), case.get("high", nan)),
        }

    labels = [name for name in labels if name != study.parameter_column or len(quantities) > 1]
    broad = [name for name in labels if name in (study.parameter_column, study.period_column)]
    rows = _gathered(cases, labels, value)
    many = len(rows) > _FEW_ROWS and broad != labels
    if many:
        rows = [r for r in rows if any(each["outcome"] != "met" for each in r["models"].values())]
        rows.sort(key=lambda r: -sum(each["outcome"] in _FAILED for each in r["models"].values()))
    most_rows = most_rows or (_FEW_ROWS if many else len(rows))
    return {
        "tallies": _gathered(cases, broad, _counts) if many else [],
        "tally_labels": broad,
        "rows": rows[:most_rows],
        "labels": labels,
        "has_intervals": any(not isnan(case.get("low", nan)) for case in cases),
        "rows_left": len(rows[most_rows:]),
    }


def _requirement_cases(assessment: Assessment) -> list[Case]:
    """Each requirement is spelled as a reader would write it: `delta95<=5` is δ95 ≤ 5%."""
    spelled, quantities = {}, judged_quantities(assessment.study)
    for rule in assessment.rules:
        label = assessment.selection.label(rule.indicator)
        unit = rule.indicator.unit_for(quantities[rule.parameter].unit)
        limit = with_unit(f"{rule.limit:g}".replace("-", "−"), unit)
        subject = f"|{label}|" if rule.absolute else label
        spelled[rule.text, rule.parameter] = (
            f"{subject} {_SIGNS.get(rule.relation, rule.relation)} {limit}"
        )
    return [
        case
        | {"subject": spelled[case["requirement"], _parameter(assessment, case)]}
        | {"outcome": case["verdict"]}
        for case in (assessment.requirements.to_dict("records") if spelled else [])
    ]


def _tallies(assessment: Assessment, cases: list[Case]) -> list[dict[str, Any]]:
    study = assessment.study
    several = len(judged_quantities(study)) > 1
    labels = [study.parameter_column] if study.parameter_column and several else []
    return _gathered(cases, labels, _counts)


def requirement_tallies(assessment: Assessment) -> list[dict[str, Any]]:
    """For each requirement and parameter, how often each model meets it."""
    return _tallies(assessment, _requirement_cases(assessment))


def station_tallies(assessment: Assessment) -> dict[str, list[dict[str, Any]]]:
    """The same for each station."""
    study, found = assessment.study, defaultdict(list)
    # A table renames a label column whose name is taken, but keeps the order.
    names = dict(zip(study.by, _labels(assessment.requirements), strict=True))
    columns = [names[name] for name in study.samples[0].station_columns]
    for case in _requirement_cases(assessment):
        found[" · ".join(str(case[name]) for name in columns)].append(case)
    return {station: _tallies(assessment, cases) for station, cases in found.items()}


def requirements(assessment: Assessment, most_rows: int = 0) -> dict[str, Any]:
    cases = _requirement_cases(assessment)
    study = assessment.study
    return _tables(assessment, _labels(assessment.requirements), cases, most_rows) | {
        "incomplete": list(dict.fromkeys(shortfall.model for shortfall in study.shortfalls)),
        "own_pairs": study.select_unshared is not None,
    }


def ratings(assessment: Assessment) -> dict[str, Any]:
    def scheme(key: str) -> dict[str, Any]:
        table, label = assessment.ratings, assessment.selection.label
        cases = [
            case | {"subject": label(find(case["indicator"])), "outcome": case["rating"]}
            for case in table[table["scheme"] == key].to_dict("records")
        ]
        about = {name: getattr(SCHEMES[key], name) for name in ("name", "scope", "source")}
        return about | _tables(assessment, _labels(table), cases)

    return {"schemes": list(map(scheme, assessment.schemes))}
