"""Scoring the same data under other settings, to say exactly what a correction does."""

from collections.abc import Mapping
from typing import Any

from hydroreport.advice.groups import scores
from hydroreport.errors import InputError
from hydroreport.scoring import Study, select
from hydroreport.settings import Settings


def study_with(study: Study, settings: Settings, changes: Mapping[str, Any]) -> Study | None:
    """The study with some settings changed. None if it cannot be scored so."""
    if study.pairs.pair_again is None or not study.in_memory:
        return None
    try:
        changed, pairs = settings.replace(**changes), study.pairs
        if changed.key("pair") != settings.key("pair"):
            pairs = study.pairs.pair_again(changed)
            pairs.check_parameters(changed.parameters)
        return select(pairs, changed)
    except InputError:
        return None


def gauge_scores(study: Study | None, model: str, parameter: str) -> dict[tuple[str, str], Any]:
    """A model's RMSE and NSE by period and station, wherever it has pairs."""
    by_place = {}
    for sample in study.samples if study else ():
        if sample.parameter != parameter or model not in sample.models:
            continue
        has_gauges = sample.pairs.station in sample.pairs.by
        gauges = sample.pooled.by_gauge if has_gauges else sample.pooled
        rmse, nse = (scores(gauges, key, model).tolist() for key in ("rmse", "nse"))
        for group, station in enumerate(gauges.group_stations):
            if gauges.n(model)[group]:
                by_place[sample.period, station] = {"rmse": rmse[group], "nse": nse[group]}
    return by_place
