"""The numbers behind the sections on rivers and on time steps."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.advice import Assessment
from hydroreport.fields.events import event_table
from hydroreport.fields.rivers import river_samples
from hydroreport.indicators import Indicator, resolve
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.report.content.samples import parameter_name
from hydroreport.scoring import Sample
from hydroreport.scoring.selection import asks_for_rivers

_VOLUMES = resolve(
    "rme,high10_volume,low50_volume,djf_volume,mam_volume,jja_volume,son_volume,annual_volume,"
    "annual_peak"
)
_IN_FINDINGS = resolve("rme,annual_peak,low50_volume")
_FLOOD_ERRORS = {"peak_error": "%", "time_error": "hours", "volume_error": "%"}
_FEWEST_AT_STEP = 5


def _spread(values: Floats, reasons: Sequence[str] = ()) -> dict[str, Any]:
    """The median and the range of the stations' values, and why any station has none."""
    known = values[~np.isnan(values)]
    low, median, high = np.percentile(known, [0, 50, 100]).tolist() if len(known) else [None] * 3
    missing = sorted({reason for reason in reasons if reason})
    return {"count": len(known), "median": median, "low": low, "high": high, "reasons": missing}


def _scores(
    gauges: Sample, indicator: Indicator, model: str, rows: Any = slice(None)
) -> dict[str, Any]:
    if not gauges.scale.suits(indicator):
        reason = Message("undefined-relative-errors", reason=gauges.scale.fitness.reason)
        return _spread(np.empty(0), [str(reason)])
    score = gauges.score(indicator, model)
    return _spread(score.values[rows], score.reasons[rows])


def _timed_samples(assessment: Assessment) -> list[Sample]:
    samples = river_samples(assessment.study, asked=asks_for_rivers(assessment.settings))
    return [sample for sample in samples if sample.time is not None]


def river_finding(assessment: Assessment, sample: Sample, model: str) -> dict[str, Any] | None:
    """The model's errors in volume, floods and low flows, if the sample is a river's record."""
    if sample not in _timed_samples(assessment):
        return None
    errors = {own.key: _scores(sample.by_gauge, own, model) for own in _IN_FINDINGS}
    return errors if errors["low50_volume"]["count"] or errors["annual_peak"]["count"] else None


class RiverTables:
    """The volumes and floods of a study: in summary, and for each station."""

    def __init__(self, assessment: Assessment) -> None:
        self.study = assessment.study
        self.samples = _timed_samples(assessment)

    @cached_property
    def _floods(self) -> dict[Sample, pd.DataFrame]:
        table = event_table(self.study, self.samples)
        table = table.assign(
            **{name: "" for name in ("parameter", "period", "station") if name not in table}
        )
        return {
            sample: table[
                (table["parameter"] == sample.parameter) & (table["period"] == sample.period)
            ]
            for sample in self.samples
        }

    def summary(self) -> list[dict[str, Any]]:
        """A table for each parameter and period, with a lone gauge's floods."""
        tables = []
        for sample in self.samples:
            table = self._volumes(sample, slice(None))
            floods = self._floods[sample]
            if table["gauges"] == 1:
                table["floods"] = _flood_rows(floods)
            else:
                table["rows"] += [_flood_medians(floods, key, sample) for key in _FLOOD_ERRORS]
            tables.append(table)
        return tables

    def at_station(self, station: str) -> list[dict[str, Any]]:
        """The station's own volumes and floods."""
        tables = []
        for sample in self.samples:
            if station in sample.by_gauge.stations:
                table = self._volumes(sample, [sample.by_gauge.stations.index(station)])
                floods = self._floods[sample]
                table["floods"] = _flood_rows(floods[floods["station"] == station])
                tables.append(table)
        return tables

    def _volumes(self, sample: Sample, gauges: slice | list[int]) -> dict[str, Any]:
        rows = [
            {
                "label": str(Message(f"river-row-{indicator.key}")),
                "unit": "%",
                "cells": [
                    _scores(sample.by_gauge, indicator, model, gauges) for model in sample.models
                ],
            }
            for indicator in _VOLUMES
        ]
        count = len(np.array(sample.by_gauge.stations)[gauges])
        return _subject(sample) | {
            "gauges": count,
            "rows": rows,
            "floods": [],
            "listed": bool(self.study.events),
        }


def _subject(sample: Sample) -> dict[str, Any]:
    return {
        "parameter": parameter_name(sample),
        "period": sample.period,
        "unit": sample.quantity.unit,
    }


def _flood_medians(floods: pd.DataFrame, key: str, sample: Sample) -> dict[str, Any]:
    """The spread over the stations of the median error in their floods."""
    cells = []
    for model in sample.models:
        own = floods[floods["model"] == model]
        medians = own.groupby("station")[key].median()
        reasons = own["reason"][own["station"].isin(medians.index[medians.isna()])]
        cells.append(_spread(medians.to_numpy(float), reasons.tolist()))
    return {"label": str(Message(f"river-row-{key}")), "unit": _FLOOD_ERRORS[key], "cells": cells}


def _flood_rows(floods: pd.DataFrame) -> list[dict[str, Any]]:
    rows = floods.to_dict("records")
    for row in rows:
        row["event"] = 0 if pd.isna(row["event"]) else int(row["event"])
        for name in "start", "peak_time":
            row[name] = "" if pd.isna(row[name]) else f"{row[name]:%Y-%m-%d %H:%M}"
            row[name] = row[name].removesuffix(" 00:00")
    return rows


def step_tables(
    assessment: Assessment,
    parameter: str | None = None,
    station: str | None = None,
    period: str | None = None,
) -> dict[str, Any]:
    """The chosen indicators at each time step, for each parameter and period."""
    study, selection, tables = assessment.study, assessment.selection, []
    for sample in study.find(parameter, station, period) if study.at_steps else ():
        rows = []
        for step, own in study.at_steps.items():
            for coarse in own.samples:
                is_same = (coarse.parameter, coarse.period) == (sample.parameter, sample.period)
                if is_same and station in (None, *coarse.stations):
                    part = coarse if station is None else coarse.at_station(station)
                    rows += [
                        _step_row(step, part.by_station, selection.label(indicator), indicator)
                        for indicator in selection.by_parameter[sample.parameter]
                    ]
        tables.append(_subject(sample) | {"gauges": len(sample.stations), "rows": rows})
    empty = [step for step, own in study.at_steps.items() if not own.samples]
    return {"tables": tables, "steps": list(study.at_steps), "steps_not_covered": empty}


def _step_row(step: str, stations: Sample, label: str, indicator: Indicator) -> dict[str, Any]:
    too_few, cells = str(Message("undefined-few-flows", fewest=_FEWEST_AT_STEP)), []
    for model in stations.models:
        score, enough = stations.score(indicator, model), stations.n(model) >= _FEWEST_AT_STEP
        reasons = np.where(enough, score.reasons, too_few).tolist()
        cells.append(_spread(np.where(enough, score.values, np.nan), reasons))
    unit = indicator.unit_for(stations.quantity.unit)
    return {"step": step, "label": label, "unit": unit, "cells": cells}
