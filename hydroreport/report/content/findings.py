"""The numbers behind the report's opening sentences."""

from dataclasses import asdict
from typing import Any

import numpy as np

from hydroreport.advice import Assessment, falls_short
from hydroreport.indicators import find
from hydroreport.report.content.tables import by_parameter, name_of
from hydroreport.report.content.verdicts import requirement_tallies
from hydroreport.scoring import Sample, Study


def findings(assessment: Assessment) -> dict[str, Any]:
    verdicts = {(each.parameter, each.period): asdict(each) for each in assessment.comparisons}
    worst = {(each.parameter, each.period, each.model): each for each in assessment.worst_stations}

    def finding(sample: Sample) -> dict[str, Any]:
        present = (model for model in sample.models if sample.n(model).any())
        models = [_accuracy(assessment.study, sample, model) for model in present]
        models.sort(key=lambda model: (model["incomplete"], model["rmse"]))
        lowest = worst.get((sample.parameter, sample.period, models[0]["name"]))
        return {
            "period": sample.period,
            "n": len(sample),
            "verdict": verdicts.get((sample.parameter, sample.period)),
            "models": models,
            "worst_stations": lowest.stations if lowest and lowest.stations[1:] else [],
        }

    return {
        "span": _span(assessment.study, "M" if assessment.settings.aggregate == "monthly" else "D"),
        "findings": [
            {
                "parameter": name_of(samples[0]),
                "unit": samples[0].quantity.unit,
                "circular": samples[0].quantity.circular,
                "relative": samples[0].scale.relative,
                "periods": list(map(finding, samples)),
            }
            for samples in by_parameter(assessment.study.samples)
        ],
        "tallies": requirement_tallies(assessment),
    }


def _accuracy(study: Study, sample: Sample, model: str) -> dict[str, Any]:
    scale = sample.scale
    tolerance = scale.tolerance if scale.relative else scale.absolute_tolerance
    keys = {key: key for key in ("mae", "rmse", "me", "share_over", "share_under", "mean_observed")}
    keys["bound"] = "delta95" if scale.relative else "ae95"
    if tolerance:
        keys["within"] = f"within{'' if scale.relative else '_abs'}{tolerance:g}"
    return {
        "name": model,
        "incomplete": falls_short(study, sample, model),
        "n": int(sample.n(model).sum()),
        "zeros": int(sample.pooled.left_out(find(keys["bound"]), model)[0]),
        "tolerance": tolerance,
        **{name: sample.value(find(key), model) for name, key in keys.items()},
    }


def _span(study: Study, unit: str) -> list[str]:
    """The first and last day or month of the pairs, if they have times."""
    times = [each.time[~np.isnat(each.time)] for each in study.samples if each.time is not None]
    ends = sorted(end for each in times if len(each) for end in (each.min(), each.max()))
    return list(
        dict.fromkeys(str(end.astype(f"datetime64[{unit}]")) for end in ends[:1] + ends[-1:])
    )
