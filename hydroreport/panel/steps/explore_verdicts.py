"""The box of verdicts: requirements and ratings in brief, for the part of the study on show."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from hydroreport.advice import SCHEMES, Assessment
from hydroreport.advice.verdicts.ratings import rated_label
from hydroreport.panel.labels import words
from hydroreport.panel.widgets.fragments import fragment
from hydroreport.scoring import Study

_WORST_FIRST = ("not met", "undefined", "too close to call", "met")


class PlacedVerdict(NamedTuple):
    """One model's verdict or rating, with where it holds."""

    test: str
    model: str
    verdict: str
    parameter: str
    period: str
    station: str

    def lies_in(self, where: Mapping[str, str | None]) -> bool:
        """Whether it belongs to the chosen parameter, period and station."""
        return all(getattr(self, kind) in (name, "") for kind, name in where.items() if name)


def verdicts_html(assessment: Assessment, where: Mapping[str, str | None]) -> str:
    """A line for each test and period, under the answer for all requirements together."""
    study = assessment.study
    required: list[PlacedVerdict] = []
    rated: list[PlacedVerdict] = []
    if assessment.rules:
        table = assessment.requirements
        required += _placed(study, table, list(table["requirement"]), "verdict")
    if assessment.schemes:
        table = assessment.ratings
        tests = [
            f"{SCHEMES[row.scheme].name}: {rated_label(row.indicator)}"
            for row in table.itertuples()
        ]
        rated += _placed(study, table, tests, "rating")
    # By line, model and verdict, the places that have it.
    lines: dict[str, dict[str, dict[str, list[PlacedVerdict]]]] = {}
    for placed in filter(lambda placed: placed.lies_in(where), required + rated):
        parameter = placed.parameter if len(study.scales) > 1 and not where["parameter"] else ""
        line = ", ".join(filter(None, (placed.test, parameter, placed.period)))
        by_verdict = lines.setdefault(line, {}).setdefault(placed.model, {})
        by_verdict.setdefault(placed.verdict, []).append(placed)
    overall: dict[str, str] = {}
    for placed in required:
        worst = overall.get(placed.model, "met")
        overall[placed.model] = min(worst, placed.verdict, key=_WORST_FIRST.index)
    title = words("explore-verdicts", names=list(filter(None, where.values())))
    return fragment("verdicts", title, study.models, overall, lines) if lines or overall else ""


def _placed(
    study: Study, table: pd.DataFrame, tests: list[str], outcome: str
) -> Iterator[PlacedVerdict]:
    for test, row in zip(tests, table.to_dict("records"), strict=True):
        parameter, period = row.get(study.parameter_column, ""), row.get(study.period_column, "")
        station = " · ".join(str(row[column]) for column in study.station_columns)
        yield PlacedVerdict(test, row["model"], row[outcome], str(parameter), str(period), station)
