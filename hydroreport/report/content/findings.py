"""The numbers behind the report's opening sentences."""

from dataclasses import asdict
from typing import Any

import numpy as np

from hydroreport.advice import Assessment, falls_short
from hydroreport.indicators import find
from hydroreport.report.content.samples import by_parameter, parameter_name
from hydroreport.report.content.verdicts import requirement_tallies
from hydroreport.scoring import Sample, Study

_INDICATORS = ("mae", "rmse", "me", "share_over", "share_under", "mean_observed")


def findings(assessment: Assessment) -> dict[str, Any]:
    """Give the variables of the template `findings`."""
    monthly = assessment.settings.aggregate == "monthly"
    return {
        "span": _time_span(assessment.study, "M" if monthly else "D"),
        "findings": [
            {
                "parameter": parameter_name(samples[0]),
                "unit": samples[0].quantity.unit,
                "circular": samples[0].quantity.circular,
                "relative": samples[0].scale.relative,
                "periods": [_period_finding(assessment, sample) for sample in samples],
            }
            for samples in by_parameter(assessment.study.samples)
        ],
        "tallies": requirement_tallies(assessment),
    }


def _period_finding(assessment: Assessment, sample: Sample) -> dict[str, Any]:
    present = [model for model in sample.models if sample.n(model).any()]
    models = [_accuracy(assessment.study, sample, model) for model in present]
    models.sort(key=lambda model: (model["incomplete"], model["rmse"]))
    finding: dict[str, Any] = {
        "period": sample.period,
        "n": len(sample),
        "models": models,
        "verdict": None,
        "worst_stations": [],
    }
    for comparison in assessment.comparisons:
        if (comparison.parameter, comparison.period) == (sample.parameter, sample.period):
            wording = {"headline": comparison.headline, "evidence": comparison.evidence}
            finding["verdict"] = asdict(comparison) | wording
    best_model = (sample.parameter, sample.period, models[0]["name"])
    for worst in assessment.worst_stations:
        if (worst.parameter, worst.period, worst.model) == best_model and len(worst.stations) > 1:
            finding["worst_stations"] = worst.stations
    return finding


def _accuracy(study: Study, sample: Sample, model: str) -> dict[str, Any]:
    tolerance: float | None
    if sample.scale.relative:
        tolerance, bound, within = sample.scale.tolerance, find("delta95"), "within"
    else:
        tolerance, bound, within = sample.scale.absolute_tolerance, find("ae95"), "within_abs"
    accuracy = {
        "name": model,
        "incomplete": falls_short(study, sample, model),
        "n": int(sample.n(model).sum()),
        "zeros": int(sample.pooled.left_out(bound, model)[0]),
        "tolerance": tolerance,
        "bound": sample.value(bound, model),
    }
    if tolerance:
        accuracy["within"] = sample.value(find(f"{within}{tolerance:g}"), model)
    return accuracy | {key: sample.value(find(key), model) for key in _INDICATORS}


def _time_span(study: Study, time_unit: str) -> list[str]:
    """Give the first and last day or month: one if they are the same, none without times."""
    ends = []
    for sample in study.samples:
        if sample.time is not None and not np.isnat(sample.time).all():
            ends += [np.nanmin(sample.time), np.nanmax(sample.time)]
    if not ends:
        return []
    first, last = (str(end.astype(f"datetime64[{time_unit}]")) for end in (min(ends), max(ends)))
    return [first] if first == last else [first, last]
