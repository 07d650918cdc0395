"""The corrections that the user made to the data, and the scores before them."""

import math
from typing import Any

from hydroreport.advice import Assessment
from hydroreport.advice.diagnosis.rescoring import gauge_scores, study_with
from hydroreport.advice.groups import per_study
from hydroreport.scoring import Study
from hydroreport.settings import EVERY, Settings

_UNITS = ("observed_unit", "model_unit")
_BY_PLACE = ("model_factor", "datum_offset", "time_shift", *_UNITS)
_MOST_SCORES = 12


def corrections(assessment: Assessment) -> dict[str, Any]:
    """List the corrections, and the scores that they change most."""
    study, settings = assessment.study, assessment.settings
    given = [name for name in (*_BY_PLACE, "exclude", "warm_up") if getattr(settings, name)]
    if not given:
        return {"corrections": []}
    rows = _changed_scores(study, settings.only("pair", "select"), tuple(given))
    if rows == [] and set(given) <= set(_UNITS):
        return {"corrections": []}  # a unit that changes no number is only a label
    listed = [
        {"setting": setting, "place": "" if place == EVERY else place, "value": value}
        for setting in _BY_PLACE
        for place, value in getattr(settings, setting).items()
    ]
    listed += [{"setting": "exclude", "place": "", "value": typed} for typed in settings.exclude]
    if settings.warm_up:
        listed.append({"setting": "warm_up", "place": "", "value": settings.warm_up})
    return {
        "corrections": listed,
        "is_scored": rows is not None,
        "changed": (rows or [])[:_MOST_SCORES],
        "changed_left": len((rows or [])[_MOST_SCORES:]),
    }


@per_study
def _changed_scores(
    study: Study, settings: Settings, given: tuple[str, ...]
) -> list[dict[str, Any]] | None:
    """The scores that differ without the corrections, the largest change first."""
    original = study_with(study, settings, dict.fromkeys(given))
    # Some data cannot be paired until their units are given.
    others = [name for name in given if name not in _UNITS]
    if original is None and others:
        original = study_with(study, settings, dict.fromkeys(others))
    if original is None:
        return None
    rows = []
    for parameter, scale in study.scales.items():
        label = parameter if len(study.scales) > 1 else ""
        for model in study.models:
            after = gauge_scores(study, model, parameter)
            for (period, station), before in gauge_scores(original, model, parameter).items():
                now = after.get((period, station), {"rmse": math.nan, "nse": math.nan})
                if before["rmse"] != now["rmse"]:
                    place = " · ".join(filter(None, (model, label, station, period)))
                    unit = scale.quantity.unit
                    rows.append({"place": place, "unit": unit, "before": before, "after": now})
    return sorted(rows, key=_share_left)


def _share_left(row: dict[str, Any]) -> float:
    before, after = row["before"]["rmse"], row["after"]["rmse"]
    return 0 if math.isnan(after) else min(before, after) / max(before, after)
