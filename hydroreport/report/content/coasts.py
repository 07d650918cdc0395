"""The numbers behind the section on tides and currents, and the findings' sentence on timing."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hydroreport.advice import Assessment
from hydroreport.fields.coastal_records import PLACE, CoastalRecord, coastal_records
from hydroreport.fields.currents import current_table
from hydroreport.fields.noaa import noaa_rows, noaa_table
from hydroreport.fields.tides import constituent_table, main_constituent
from hydroreport.formatting import decimals_of
from hydroreport.indicators import find
from hydroreport.messages import Message
from hydroreport.scoring import Sample, Study
from hydroreport.vocabulary.vectors import find_vectors

_MOST_ROWS = 40
_MAIN_CONSTITUENTS = 3  # at each gauge
_USUAL_CONSTITUENT_ROWS = 18  # with many gauges, each has fewer constituents


def is_coastal(study: Study) -> bool:
    """Whether any parameter is a tide or a current."""
    if not study.in_memory:
        return False
    if any(sample.kind.tidal for sample in study.samples):
        return True
    has_halves = bool(find_vectors(study.scales))
    return has_halves and any(record.is_vector for record in coastal_records(study))


def coastal_tables(assessment: Assessment) -> dict[str, pd.DataFrame]:
    """The three tables by name. A study of another kind has none."""
    study, confidence = assessment.study, assessment.settings.confidence
    if not is_coastal(study):
        return {}
    return {
        "constituents": constituent_table(study, confidence),
        "currents": current_table(study, confidence),
        "noaa": noaa_table(study),
    }


def coasts(assessment: Assessment) -> dict[str, Any]:
    """Give the variables of the template `coasts`."""
    tables = coastal_tables(assessment)
    constituents = tables["constituents"]
    labels = [name for name in PLACE if name in constituents]
    by_gauge = constituents.groupby(labels, sort=False, dropna=False)
    room = _USUAL_CONSTITUENT_ROWS // max(by_gauge.ngroups, 1)
    largest = by_gauge.head(min(max(room, 1), _MAIN_CONSTITUENTS))
    # Amplitudes in one unit have the same decimals.
    amplitudes = largest.groupby("unit", dropna=False)["amplitude_observed"].transform("max")
    largest = largest.assign(decimals=amplitudes.map(decimals_of))
    return {
        "constituents": _grid(largest, "amplitude_error"),
        "remaining": _grid(by_gauge.head(1).assign(reason=""), "rmse_without_tide"),
        "currents": _grid(tables["currents"], "vector_rmse"),
        "noaa": _noaa_grid(tables["noaa"]),
        "figures": [],
    }


def _noaa_grid(table: pd.DataFrame) -> dict[str, Any]:
    """NOAA's table. A long one keeps each gauge's first row, and the rows that fail."""
    if table["cf"].count() <= _MOST_ROWS:
        return _grid(table, "cf") | {"passes_left": 0}
    is_first = ~table.duplicated([name for name in PLACE if name in table])
    is_left = ~is_first & (table["rating"] == "met")
    return _grid(table[~is_left], "cf") | {"passes_left": int(is_left.sum())}


def _grid(table: pd.DataFrame, value_column: str) -> dict[str, Any]:
    """The rows that have numbers, the labels that tell them apart, and what lacks and why."""
    labels = [name for name in PLACE if name in table and table[name].nunique(dropna=False) > 1]
    rows = []
    reasons: dict[str, dict[str, None]] = {}
    for row in table.replace({"depth": {np.nan: ""}}).to_dict("records"):
        row["place"] = [f"{row[name]}" for name in labels]
        if "variable" in row:
            row["variable"] = str(Message(f"noaa-variable-{row['variable']}"))
        if not pd.isna(row[value_column]):
            rows.append(row)
        if row["reason"]:
            reasons.setdefault(row["reason"], {})[row["station"]] = None
    above: list[str] = []
    for row in rows:
        # The labels are written out only from the first that differs from the row above.
        row["new_place"] = [
            "" if row["place"][:count] == above[:count] else name
            for count, name in enumerate(row["place"], 1)
        ]
        above = row["place"]
    return {
        "labels": labels,
        "rows": rows[:_MOST_ROWS],
        "rows_left": len(rows[_MOST_ROWS:]),
        "reasons": [(reason, list(filter(None, names))) for reason, names in reasons.items()],
    }


def timing(study: Study, sample: Sample, model: str) -> Message | None:
    """A sentence on the model's lag and its main constituent, over all the gauges."""
    if not sample.kind.tidal or sample.quantity.circular:
        return None
    lags = sample.by_gauge.score(find("lag"), model).values
    lags = lags[~np.isnan(lags)]
    mains = list(filter(None, map(main_constituent, _own_records(study, sample, model))))
    lag = _range("timing-minutes", 60 * lags) if len(lags) else None
    if not mains:
        return Message("timing-lag", model=model, lag=lag) if lag else None
    table = pd.DataFrame(mains)
    name = table["constituent"].mode()[0]
    main = table[table["constituent"] == name]
    return Message(
        "timing-lag-and-tide" if lag else "timing-tide",
        model=model,
        lag=lag,
        name=name,
        time=_range("timing-minutes", 60 * main["time_error"].to_numpy()),
        size=_range("timing-percent", 100 * main["amplitude_error"] / main["amplitude_observed"]),
    )


def noaa_failures(study: Study, sample: Sample, model: str) -> Message | None:
    """A sentence on the rows of NOAA's table that fail, which the share within X does not show."""
    ratings: dict[str, list[str]] = {}
    for record in _own_records(study, sample, model):
        for row in noaa_rows(record):
            if row["rating"] != "undefined":
                ratings.setdefault(row["variable"], []).append(row["rating"])
    # Rows that fail equally often are named together.
    by_count: dict[tuple[int, int], list[str]] = {}
    for variable, own in ratings.items():
        if failed := own.count("not met"):
            name = str(Message(f"noaa-variable-{variable}")).lower()
            by_count.setdefault((failed, len(own)), []).append(name)
    failures = [
        Message("noaa-rows-fail", names=names, failed=failed, judged=judged)
        for (failed, judged), names in by_count.items()
    ]
    return Message("noaa-table-not-met", model=model, failures=failures) if failures else None


def _own_records(study: Study, sample: Sample, model: str) -> list[CoastalRecord]:
    """A current is spoken of once, under the first of its two halves."""
    if not sample.kind.tidal:
        return []
    place = sample.parameter, sample.period, model
    records = coastal_records(study)
    return [own for own in records if (own.sources[0], own.period, own.model) == place]


def _range(code: str, values: ArrayLike) -> Message:
    return Message(code, least=round(np.min(values)), most=round(np.max(values)))
