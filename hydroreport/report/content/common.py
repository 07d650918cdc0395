"""The variables that every template has."""

import datetime
from typing import Any

import numpy as np

from hydroreport import readers
from hydroreport.advice import Assessment
from hydroreport.messages import Message
from hydroreport.report.content.samples import by_parameter, has_stations, parameter_name
from hydroreport.scoring import Study
from hydroreport.version import __version__


def common_variables(assessment: Assessment) -> dict[str, Any]:
    """Describe the study as a whole. The manual's page on templates lists the names."""
    study, settings = assessment.study, assessment.settings
    group_columns = list(map(str, study.samples[0].groups.columns))
    return {
        "title": settings.title or "",
        "authors": list(settings.authors),
        "date": settings.date or datetime.date.today().isoformat(),
        "version": __version__,
        "simulated": any(source.simulated for source in study.pairs.sources),
        "models": list(study.models),
        "parameters": [parameter_name(samples[0]) for samples in by_parameter(study.samples)],
        "periods": list(filter(None, study.periods)),
        "stations": list(filter(None, study.stations)),
        "several_stations": has_stations(study.samples),
        "group_columns": group_columns,
        "groups_are_stations": any(readers.role(name) == "station" for name in group_columns[:1]),
        "n": _pairs_scored(study),
        "aggregate": settings.steps[0] if settings.steps else "",
        "aggregate_noun": _aggregate_noun(study),
        "confidence": f"{settings.confidence:g}",
        "resamples": settings.resamples,
        "pbias_sign": str(Message("pbias-sign")),
        "weighted": bool(settings.weights)
        or any(facts.weight is not None for facts in study.station_facts.values()),
    }


def _pairs_scored(study: Study) -> int:
    """Count the pairs. One that lies in two periods counts once."""
    if len(study.periods) < 2 or not study.in_memory:
        return sum(map(len, study.samples))
    return len(np.unique(np.concatenate([sample.index for sample in study.samples])))


def _aggregate_noun(study: Study) -> str:
    """Amounts are summed over a day or month, and all else is averaged."""
    summed = [scale.quantity.statistic.endswith("sum") for scale in study.scales.values()]
    if not any(summed):
        return "mean"
    return "sum" if all(summed) else "value"
