"""Each station's verdict on the requirements, or else its rating, as classes for the map."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from hydroreport.fields.station_classes import StationClasses
from hydroreport.messages import Message
from hydroreport.scoring import Study

if TYPE_CHECKING:
    from hydroreport.advice.assessment import Assessment

_VERDICTS = ("met", "too close to call", "undefined", "not met")


def judged_classes(assessment: "Assessment", parameter: str) -> StationClasses | None:
    """The worst verdict, or the first scheme's worst rating. None if stations have neither."""
    study = assessment.study
    if study.pairs.station not in study.station_columns:
        return None
    if rules := [rule.text for rule in assessment.rules if rule.parameter == parameter]:
        ranks = _worst(study, assessment.requirements, parameter, "verdict", _VERDICTS)
        labels = [str(Message("map-verdict", verdict=verdict)) for verdict in _VERDICTS]
        return StationClasses("verdict", "; ".join(rules), labels, ranks)
    for applied in assessment.applied_schemes:
        if applied.parameter == parameter and applied.scales:
            scheme, ratings = applied.scheme, assessment.ratings
            ratings = ratings[ratings["scheme"] == scheme.key]
            if ranks := _worst(study, ratings, parameter, "rating", scheme.classes):
                labels = [name.capitalize() for name in scheme.classes]
                return StationClasses("rating", scheme.name, labels, ranks)
    return None


def _worst(
    study: Study, table: pd.DataFrame, parameter: str, column: str, order: Sequence[str]
) -> dict[tuple[str, str, str], int]:
    """By period, model and station, the last place in `order` that any of its rows has."""
    ranks: dict[tuple[str, str, str], int] = {}
    for row in table[table[column].isin(order)].to_dict("records"):
        if str(row.get(study.parameter_column, parameter)) == parameter:
            key = str(row.get(study.period_column, "")), row["model"], str(row[study.pairs.station])
            ranks[key] = max(ranks.get(key, 0), order.index(row[column]))
    return ranks
