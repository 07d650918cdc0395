"""The ranking of many runs, the history of successive runs, and the summary of an ensemble."""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.advice import Assessment
from hydroreport.advice.groups import scores
from hydroreport.advice.runs import BEST_SHOWN, Ranking, against_best, deciding
from hydroreport.advice.verdicts.comparison import TIE
from hydroreport.formatting import significant
from hydroreport.indicators import Indicator
from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.ensemble import ENSEMBLE
from hydroreport.messages import listed
from hydroreport.pairing.pairs import ENSEMBLE_MODEL
from hydroreport.scoring import Sample
from hydroreport.scoring.runs import FEWEST_TO_PLOT, unbeaten
from hydroreport.scoring.selection import trade_off_indicators
from hydroreport.scoring.stations import distance_from_ideal, is_signed
from hydroreport.scoring.tables import run_values

_MOST_ROWS = 12
_MOST_COLUMNS = 6
_SPREAD = {"lowest": 0, "low": 0.05, "median": 0.5, "high": 0.95, "highest": 1}


def scope(assessment: Assessment) -> dict[str, Any]:
    """Say which runs the findings are about, or what the ensemble is and how its band does."""
    study, ranking = assessment.whole.study, assessment.ranking
    values: dict[str, Any] = {"ranking": None, "ensemble": None}
    if ranking:
        differs = against_best(study, ranking, assessment.bootstrap)
        tied = [model for model in differs if not differs[model]]
        values["ranking"] = {
            "count": len(ranking.order),
            "best": ranking.order[:BEST_SHOWN],
            "last": ranking.shown[BEST_SHOWN:],
            "tested": len(differs),
            "tied": tied,
            "tied_names": listed(tied),
            "incomplete": len(ranking.incomplete),
            "meeting": ranking.meeting,
            "skips_validation": len(deciding(study, study.samples)) < len(study.samples),
        }
    if study.pairs.members:
        values["ensemble"] = {
            "members": len(study.pairs.members),
            "offered": len(study.offered_members),
            "left_out": listed(m for m in study.offered_members if m not in study.pairs.members),
            "bands": [_band(assessment, sample) for sample in study.samples],
        }
    return values


def _band(assessment: Assessment, sample: Sample) -> dict[str, Any]:
    weights = assessment.settings.weights
    band = _subject(sample) | {"unit": sample.quantity.unit}
    for indicator in ENSEMBLE:
        (band[indicator.key],) = run_values(sample, indicator, [ENSEMBLE_MODEL], weights)
    return band


def _subject(sample: Sample) -> dict[str, Any]:
    stations = len(sample.stations)
    return {"parameter": sample.parameter, "period": sample.period, "stations": stations}


def run_tables(
    assessment: Assessment,
    parameter: str | None = None,
    station: str | None = None,
    period: str | None = None,
) -> dict[str, Any]:
    """Give the tables of the ranking and of the history, for each parameter and period."""
    study = assessment.whole.study
    rankings, histories = [], []
    if assessment.ranking or study.successive:
        for sample in study.find(parameter, station, period):
            if assessment.ranking:
                rankings.append(_ranking(assessment, sample))
            has_stations = len(sample.stations) > 1
            if study.successive and (len(study.successive) >= FEWEST_TO_PLOT or has_stations):
                histories.append(_history(assessment, sample))
    return {"rankings": rankings, "histories": histories}


def _columns(assessment: Assessment, sample: Sample) -> dict[Indicator, str]:
    """The indicators to show, with their headings."""
    headings = {}
    for indicator in assessment.selection.by_parameter[sample.parameter][:_MOST_COLUMNS]:
        label, unit = (
            assessment.selection.label(indicator),
            indicator.unit_for(sample.quantity.unit),
        )
        if is_signed(indicator) and len(sample.stations) > 1:
            label = f"|{label}|"
        headings[indicator] = f"{label} ({unit})" if unit else label
    return headings


def _values(assessment: Assessment, sample: Sample, models: Sequence[str]) -> Floats:
    """A row for each run, and a column for each indicator."""
    indicators, weights = tuple(_columns(assessment, sample)), assessment.settings.weights
    for model in models:
        sample.by_station.prepare(indicators, model)
    columns = [run_values(sample, indicator, models, weights) for indicator in indicators]
    return np.reshape(columns, (len(indicators), len(models))).T


def _cells(assessment: Assessment, sample: Sample, rows: Floats) -> list[list[str]]:
    """Print the rows. A column gets up to two more figures, if they tell its runs apart."""
    choices = [assessment.settings.digits] if assessment.settings.digits else [3, 4, 5]
    columns = []
    for indicator, values in zip(_columns(assessment, sample), rows.T, strict=True):
        ideal = indicator.ideal or None
        printed = [
            [significant(value, digits, ideal=ideal) for value in values] for digits in choices
        ]
        columns.append(max(printed, key=lambda column: len(set(column))))
    return [[column[row] for column in columns] for row in range(len(rows))]


def _ranking(assessment: Assessment, sample: Sample) -> dict[str, Any]:
    study, ranking = assessment.whole.study, assessment.ranking
    assert ranking is not None
    decides = sample.period in {own.period for own in deciding(study, study.samples)}
    differs = against_best(study, ranking, assessment.bootstrap)
    tied = [model for model in differs if not differs[model]]
    named = list(dict.fromkeys([*ranking.order[:BEST_SHOWN], *tied]))[:_MOST_ROWS]
    rest = [model for model in ranking.order if model not in (*named, *ranking.incomplete)]
    values = _values(assessment, sample, named)
    if rest:
        others = pd.DataFrame(_values(assessment, sample, rest))
        values = np.vstack([values, others.quantile(list(_SPREAD.values()))])
    cells = _cells(assessment, sample, values)
    rows = [
        {
            "rank": ranking.order.index(model) + 1,
            "model": model,
            "tied": decides and model in tied,
            "cells": row,
        }
        for model, row in zip(named, cells, strict=False)
    ]
    return _subject(sample) | {
        "headings": list(_columns(assessment, sample).values()),
        "rows": rows,
        "rest": len(rest),
        "decides": decides,
        "spread": dict(zip(_SPREAD, cells[len(named) :], strict=False)),
        "trade_off": _trade_off(assessment, sample, ranking),
    }


def _trade_off(assessment: Assessment, sample: Sample, ranking: Ranking) -> dict[str, Any]:
    """The names of the runs that the trade-off plot puts a ring on."""
    models = [model for model in ranking.order if model not in ranking.incomplete]
    if not models:
        return {"unbeaten": ""}
    indicators = trade_off_indicators(assessment.selection.trade_off, sample)
    distances = [
        distance_from_ideal(own, run_values(sample, own, models, assessment.settings.weights))
        for own in indicators
    ]
    return {
        "indicators": list(map(assessment.selection.label, indicators)),
        "unbeaten": listed(compress(models, unbeaten(*distances))),
    }


def _history(assessment: Assessment, sample: Sample) -> dict[str, Any]:
    study = assessment.whole.study
    models = study.successive[-_MOST_ROWS:]
    changes = {
        model: _station_changes(sample, before, model)
        for before, model in pairwise(study.successive[-_MOST_ROWS - 1 :])
    }
    cells = _cells(assessment, sample, _values(assessment, sample, models))
    rows = [
        {
            "model": model,
            "incomplete": bool(study.incomplete(sample, model).any()),
            "cells": row,
            "changes": changes.get(model),
        }
        for model, row in zip(models, cells, strict=True)
    ]
    headings = list(_columns(assessment, sample).values())
    return _subject(sample) | {"headings": headings, "rows": rows, "count": len(study.successive)}


def _station_changes(sample: Sample, before: str, model: str) -> dict[str, Any]:
    """Where the RMSE fell and where it rose, on the pairs that both runs have; most first."""
    stations = sample.by_station.shared_by([before, model])
    changes: dict[str, Any] = {"before": before, "better": [], "worse": []}
    if not len(stations):
        return changes
    old, new = scores(stations, "rmse", before), scores(stations, "rmse", model)
    with np.errstate(all="ignore"):
        shares = new / old - 1
    for i in np.argsort(-np.abs(shares), kind="stable"):
        if abs(shares[i]) > TIE:
            change = {"name": stations.stations[i], "percent": 100 * shares[i]}
            changes["better" if shares[i] < 0 else "worse"].append(change)
    return changes
