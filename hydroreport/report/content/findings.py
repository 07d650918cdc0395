"""The numbers behind the report's opening sentences."""

from typing import Any

import numpy as np
import pandas as pd

from hydroreport import readers
from hydroreport.advice import SCHEMES, Assessment, falls_short, judged_quantities
from hydroreport.advice.flags.scores import LEAST_PAIRS
from hydroreport.advice.flags.tolerance import error_bound
from hydroreport.advice.groups import only_groups, scores
from hydroreport.advice.runs import BEST_SHOWN
from hydroreport.advice.verdicts.adequacy import (
    UNDECIDED,
    Adequacy,
    is_failure,
    places,
    rows_of,
    share_needed,
    within_tolerance,
)
from hydroreport.advice.verdicts.failings import error_pattern, measures, spreads
from hydroreport.fields.noaa import ACCEPTABLE_DEGREES
from hydroreport.indicators import Indicator, find
from hydroreport.report.content.coasts import noaa_failures, timing
from hydroreport.report.content.ranges import stretch_finding
from hydroreport.report.content.rivers import river_finding
from hydroreport.report.content.samples import by_parameter, parameter_name
from hydroreport.report.content.verdicts import requirement_tallies
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.stations import can_cancel, station_measure, without_noise, worst_first

_INDICATORS = ("mae", "rmse", "me", "share_over", "share_under", "mean_observed")
_HALF_A_TIDE = pd.Timedelta(hours=5.5)  # a little less, as the model has a lag of its own


def findings(assessment: Assessment) -> dict[str, Any]:
    """Give the variables of the template `findings`."""
    study = assessment.study
    monthly = assessment.settings.steps[:1] in (["monthly"], ["yearly"])
    return {
        "best_runs": assessment.ranking.order[:BEST_SHOWN] if assessment.ranking else [],
        "span": _time_span(study, "M" if monthly else "D"),
        "findings": [
            {
                "parameter": parameter_name(samples[0]),
                "kind": samples[0].kind.name,
                "unit": samples[0].quantity.unit,
                "circular": samples[0].quantity.circular,
                "relative": samples[0].scale.relative,
                "periods": [_period_finding(assessment, sample) for sample in samples],
            }
            for samples in by_parameter(study.samples)
        ],
        "unscored": [name for name in judged_quantities(study) if name not in study.scales],
        "suspicions": [
            flag.code
            for flag in assessment.flags
            if flag.code.startswith("suspect-") and flag.level == "warning"
        ],
        "tallies": requirement_tallies(assessment),
    }


def _period_finding(assessment: Assessment, sample: Sample) -> dict[str, Any]:
    key = sample.parameter, sample.period
    adequacy = assessment.adequacy[key]
    present = [model for model in sample.models if sample.n(model).any()]
    models = [_accuracy(assessment, sample, adequacy, model) for model in present]
    models.sort(key=lambda model: (model["incomplete"], model["rmse"]))
    ranked = sorted(models, key=lambda model: assessment.rankings[key].index(model["name"]))
    finding: dict[str, Any] = {
        "period": sample.period,
        "n": len(sample),
        "unit": sample.quantity.unit,
        "test": _test(assessment, sample, adequacy, ranked[0]["name"]),
        "models": models,
        "ranked": ranked,
        "failings": _failings(assessment, sample, adequacy, ranked[0]["name"]),
        "river": river_finding(assessment, sample, ranked[0]["name"]),
        "timing": _timing(assessment, sample, ranked[0]["name"]),
        "noaa": str(noaa_failures(assessment.study, sample, ranked[0]["name"]) or ""),
        "stretches": str(stretch_finding(sample, [model["name"] for model in ranked]) or ""),
        "verdict": None,
        "worst_stations": [],
    }
    for comparison in assessment.comparisons:
        if (comparison.parameter, comparison.period) == key:
            wording = {"headline": comparison.headline, "evidence": comparison.evidence}
            finding["verdict"] = comparison._asdict() | wording
    for worst in assessment.worst_stations:
        is_best_model = (worst.parameter, worst.period, worst.model) == (*key, models[0]["name"])
        if is_best_model and len(worst.stations) > 1:
            finding["worst_stations"] = worst.stations
    return finding


def _timing(assessment: Assessment, sample: Sample, model: str) -> str:
    """The sentence on the lag, unless a wrong sign or a long shift would wrap it round a tide."""
    suspects = [flag for flag in assessment.flags if flag.code in ("suspect-shift", "suspect-unit")]
    for case in (case for flag in suspects for case in flag.numbers.get("cases", ())):
        wraps = case["kind"] == "sign" or abs(pd.Timedelta(case.get("shift", 0))) > _HALF_A_TIDE
        if wraps and (case["model"], case["parameter"]) == (model, sample.parameter):
            return ""
    return str(timing(assessment.study, sample, model) or "")


def _test(assessment: Assessment, sample: Sample, adequacy: Adequacy, model: str) -> dict[str, Any]:
    """Describe the test of adequacy, and the places at which it is made."""
    scale, gauges = sample.scale, places(sample)
    relative = bool(scale.given_tolerance and scale.relative)
    tolerance = ACCEPTABLE_DEGREES if adequacy.strong_pairs else scale.bearable_error
    tested = sample if adequacy.basis in ("requirements", "ratings") else gauges
    ratings = rows_of(assessment.study, sample, assessment.ratings)
    classes = ratings.loc[ratings["model"] == model, ["scheme", "rating"]].to_numpy()
    failed = {scheme for scheme, rating in classes if is_failure(scheme, rating)}
    return {
        "basis": adequacy.basis,
        "requirements": sum(rule.parameter == sample.parameter for rule in assessment.rules),
        "schemes": [
            {
                "name": SCHEMES[key].name,
                "monthly": SCHEMES[key].finest_step == "monthly",
                "failed": key in failed,
            }
            for key in adequacy.schemes
        ],
        "calendar": any(rivals.seasonal.any() for rivals in adequacy.rivals.values()),
        "narrow": adequacy.basis == "rivals" and adequacy.rivals[model].narrow,
        "bearable": _is_beaten_within_tolerance(gauges, adequacy, model),
        "tolerance": scale.given_tolerance if relative else tolerance,
        "tolerance_unit": "%" if relative else sample.quantity.unit,
        "tolerance_given": relative or scale.absolute_tolerance is not None,
        "share_within": share_needed(sample),
        "strong_current": bool(adequacy.strong_pairs),
        "at_stations": _are_stations(tested),
    }


def _is_beaten_within_tolerance(gauges: Sample, adequacy: Adequacy, model: str) -> bool:
    """Whether the errors are small wherever a rival wins, because the observations vary little."""
    rivals = adequacy.rivals[model]
    beaten = rivals.loses_to_mean | rivals.loses_to_calendar
    if adequacy.basis != "rivals" or not beaten.any():
        return False
    bound = error_bound(gauges, model)
    return bound is not None and bool((bound.excess[beaten] <= 0).all())


def _described_places(sample: Sample, adequacy: Adequacy, model: str) -> Sample:
    """The gauges that the findings give numbers for. A few pairs can give any score by luck."""
    gauges = adequacy.strong_pairs.get(model, places(sample))
    with_enough = np.flatnonzero(gauges.n(model) >= LEAST_PAIRS)
    return only_groups(gauges, with_enough) if len(with_enough) > 1 else gauges


def _has_no_bias(gauges: Sample, model: str) -> bool:
    """Whether there are errors, and they sum to zero at every gauge. Chance never gives that."""
    has_errors = scores(gauges, "mae", model) > 1e-9 * abs(scores(gauges, "mean_observed", model))
    is_zero = without_noise(gauges, find("me"), model) == 0
    return bool((has_errors & is_zero & (gauges.n(model) >= LEAST_PAIRS)).all())


def _are_stations(sample: Sample) -> bool:
    columns = list(sample.groups.columns)
    return len(columns) == 1 and (
        columns[0] == sample.pairs.station or readers.role(columns[0]) == "station"
    )


def _accuracy(
    assessment: Assessment, sample: Sample, adequacy: Adequacy, model: str
) -> dict[str, Any]:
    tolerance: float | None
    if sample.scale.relative:
        tolerance, bound, within = sample.scale.tolerance, find("delta95"), "within"
    else:
        tolerance, bound, within = sample.scale.absolute_tolerance, find("ae95"), "within_abs"
    gauges = _described_places(sample, adequacy, model)
    accuracy = {
        "name": model,
        "incomplete": falls_short(assessment.study, sample, model),
        "n": int(sample.n(model).sum()),
        "zeros": int(sample.pooled.left_out(bound, model)[0]),
        "tolerance": tolerance,
        "bound": sample.value(bound, model),
        "measures": _measures(assessment, gauges, measures(sample), model),
        **adequacy.outcomes.get(model, UNDECIDED)._asdict(),
    }
    if tolerance:
        accuracy["within"] = sample.value(find(f"{within}{tolerance:g}"), model)
    return accuracy | {key: sample.value(find(key), model) for key in _INDICATORS}


def _measures(
    assessment: Assessment, stations: Sample, indicators: list[Indicator], model: str
) -> list[dict[str, Any]]:
    """Give the median and range of these indicators, and of the share within the tolerance."""
    within = within_tolerance(stations)
    wanted = [*indicators, within] if within else indicators
    return [
        {
            "label": assessment.selection.label(indicator),
            "unit": indicator.unit_for(stations.quantity.unit),
            "is_score": indicator.ideal == 1,
            "is_signed": can_cancel(indicator),
            "is_share_within": indicator is within,
            "median": median,
            "lowest": lowest,
            "highest": highest,
        }
        for indicator, median, lowest, highest in spreads(stations, wanted, model)
    ]


def _failings(
    assessment: Assessment, sample: Sample, adequacy: Adequacy, model: str
) -> dict[str, Any]:
    """Say where the model does worst and best, how it errs at the worst, and where rivals win."""
    gauges = _described_places(sample, adequacy, model)
    every_gauge, rivals = places(sample), adequacy.rivals[model]
    count = int(np.count_nonzero(gauges.n(model)))
    failings: dict[str, Any] = {
        "places": count,
        "places_left_out": int(np.count_nonzero(every_gauge.n(model))) - count,
        "least_pairs": LEAST_PAIRS,
        "has_no_bias": _has_no_bias(gauges, model),
        "at_stations": _are_stations(gauges),
        "worst": None,
        "best": None,
    }
    place, weakest_first = gauges, [0]
    if len(every_gauge.groups) > 1:
        measure = station_measure(sample)
        weakest_first = worst_first(every_gauge, measure, model).tolist()
        order = worst_first(gauges, measure, model).tolist()
        # An efficiency that did not rank the stations might seem to contradict the ranking.
        sizes = [indicator for indicator in measures(sample) if indicator.family != "efficiency"]
        indicators = list(dict.fromkeys([measure, *sizes]))
        undefined = np.isnan(gauges.score(measure, model).values)
        defined = [group for group in order if not undefined[group]]
        for end, group in (("best", (defined or order)[-1]), ("worst", order[0])):
            place = gauges.at_station(gauges.group_stations[group])
            values = _measures(assessment, place, indicators, model)
            failings[end] = {"name": place.stations[0], "measures": values}
    for rival, loses in (("mean", rivals.loses_to_mean), ("calendar", rivals.loses_to_calendar)):
        names = [every_gauge.group_stations[group] for group in weakest_first if loses[group]]
        failings[f"loses_to_{rival}"] = names
    bias = {key: place.value(find(key), model) for key in ("share_over", "share_under", "mae")}
    bias["me"] = float(without_noise(place, find("me"), model)[0])
    return failings | bias | error_pattern(place, model)._asdict()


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
