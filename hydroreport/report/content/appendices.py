"""The closing sections: the data used, the worst pairs, the method, references and provenance.

Each public function gives the variables of the template with the same name.
"""

import hashlib
from typing import Any

import pandas as pd

from hydroreport.advice import Assessment
from hydroreport.formatting import decimals_of, fixed
from hydroreport.indicators import REFERENCES, find
from hydroreport.indicators.catalogue import NOTATION
from hydroreport.report.content.samples import by_parameter, parameter_name
from hydroreport.scoring import Study, tables
from hydroreport.scoring.ledger import LedgerRows, counts_by, file_name, ledger_rows
from hydroreport.settings import Settings
from hydroreport.settings.project import with_paths

_MOST_NOTES = 60
_MOST_WORST_PAIRS = 5  # of one model and parameter
_MOST_WORST_ROWS = 24
_SETTINGS_SHOWN_ELSEWHERE = ("title", "authors", "date", "text", "pictures", "source", "runs")
_FLAGS_AGAINST_THE_METHOD = ("no-difference-indicator", "no-graphical-analysis")


def notes(study: Study, most: int = _MOST_NOTES) -> dict[str, Any]:
    """List what was taken, assumed or skipped in reading and pairing."""
    lines = list(map(str, study.notes))
    for source in study.pairs.sources:
        lines += [f"{file_name(source.name)}: {note}" for note in source.notes]
    return {"notes": lines[:most], "notes_left": len(lines[most:])}


def data(study: Study) -> dict[str, Any]:
    """Account for every observation, and say how the files were read."""
    ledger = [row for row in ledger_rows(study.ledger) if row["outcome"] != "not data"]
    counts = counts_by(ledger, "outcome")
    return notes(study) | {
        "counts": {key: counts[key] for key in ("used", "left out", "excluded")},
        "ledger": _over_stations(ledger),
        "file_ledger": ledger_rows(study.file_ledger),
        "incomplete": bool(study.shortfalls),
        "readings": [
            {
                "name": file_name(file.name),
                "format": file.format,
                "inferred": dict(file.inferred),
                "how": tuple(map(str, file.inferred.items())),
            }
            for file in study.pairs.sources
            if file.inferred
        ],
        "scales": [
            {
                "parameter": parameter_name(sample),
                "statistic": sample.quantity.statistic,
                "fit": sample.scale.fitness.observation,
                "relative": sample.scale.relative,
                "reason": str(sample.scale.fitness.reason),
            }
            for sample, *_ in by_parameter(study.samples)
        ],
        "zone": study.pairs.zone,
    }


def _over_stations(ledger: LedgerRows) -> LedgerRows:
    """One row for each cause, with its total and its stations. A parameter's rows are together."""
    columns = "parameter", "outcome", "model", "reason"
    by_cause: dict[tuple[str, ...], LedgerRows] = {}
    for row in ledger:
        by_cause.setdefault(tuple(row[name] for name in columns), []).append(row)
    totals = []
    for rows in by_cause.values():
        by_station = counts_by(rows, "station")
        total = {"count": by_station.total(), "stations": list(filter(None, by_station))}
        totals.append({name: rows[0][name] for name in columns} | total)
    parameters = list(counts_by(ledger, "parameter"))
    return sorted(totals, key=lambda row: parameters.index(row["parameter"]))


def worst_pairs(study: Study) -> dict[str, Any]:
    """List each model's largest errors, parameter by parameter."""
    parameters = by_parameter(study.samples)
    room = _MOST_WORST_ROWS // (len(study.models) * len(parameters))
    count = max(min(_MOST_WORST_PAIRS, room), 1)
    worst = []
    for samples in parameters:
        table = tables.worst_pairs(samples, count)
        table = table.sort_values("error", key=abs, ascending=False, kind="stable")
        table = table[table["error"] != 0].groupby("model").head(count)
        if len(table):
            rows = sorted(_printed_pairs(table), key=lambda row: study.models.index(row["model"]))
            unit = samples[0].quantity.unit
            worst.append({"parameter": parameter_name(samples[0]), "unit": unit, "rows": rows})
    from_file = bool(study.pairs.sources and study.pairs.sources[0].sha256)
    return {"worst": worst, "from_file": from_file, "depth_unit": study.pairs.depth_unit}


def _printed_pairs(table: pd.DataFrame) -> list[dict[str, str]]:
    table = table.drop(columns=["parameter", "period"], errors="ignore").dropna(axis=1, how="all")
    if "time" in table:
        times = table["time"].dropna()
        daily = (times == times.dt.normalize()).all()
        table["time"] = table["time"].dt.strftime("%Y-%m-%d" if daily else "%Y-%m-%d %H:%M")
    decimals = max(map(decimals_of, table["error"]))

    def printed(column: str, value: Any) -> str:
        if pd.isna(value):
            return ""
        if column in ("observed", "predicted", "error"):
            return fixed(value, decimals)
        return f"{value:g}" if isinstance(value, float) else str(value)

    rows = table.to_dict("records")
    return [{column: printed(column, value) for column, value in row.items()} for row in rows]


def method(assessment: Assessment) -> dict[str, Any]:
    """Give the formulas in the tables, requirements and ratings, and describe the bootstrap."""
    settings, study = assessment.settings, assessment.study
    indicators = [*assessment.selection.indicators, *(rule.indicator for rule in assessment.rules)]
    if assessment.schemes:
        indicators += map(find, assessment.ratings["indicator"].unique())
    resampling = []
    if settings.resamples:
        resampling = [assessment.bootstrap.method(sample.pooled) for sample in study.samples]
    return {
        "notation": str(NOTATION),
        "departs": any(flag.code in _FLAGS_AGAINST_THE_METHOD for flag in assessment.flags),
        "circular": [
            parameter_name(sample)
            for sample, *_ in by_parameter(study.samples)
            if sample.quantity.circular
        ],
        "formulas": [
            {
                "key": indicator.key,
                "label": assessment.selection.label(indicator),
                "name": indicator.name,
                "formula": indicator.formula,
                "ideal": None if indicator.ideal is None else f"{indicator.ideal:g}",
                "pitfall": indicator.pitfall,
                "source": REFERENCES[indicator.reference].label if indicator.reference else "",
            }
            for indicator in dict.fromkeys(indicators)
        ],
        "seed": settings.seed,
        "block_pairs": sorted({plan.block_pairs for plan in resampling if plan.blocks}),
    }


def references(text: str) -> dict[str, Any]:
    """List the known works that the text cites."""
    cited = [work._asdict() for work in REFERENCES.values() if work.label in text]
    return {"references": sorted(cited, key=lambda work: work["entry"])}


def provenance(study: Study, settings: Settings) -> dict[str, Any]:
    """Identify the inputs, and list the settings that differ from their defaults."""
    sources = study.pairs.sources
    return {
        "inputs": [
            {"name": file_name(source.name), "format": source.format, "sha256": source.sha256 or ""}
            for source in sources
        ],
        "pairs_sha256": "" if all(source.sha256 for source in sources) else _hash_of_pairs(study),
        "settings": [
            (name, _setting_text(value))
            for name, value in with_paths(settings, file_name).plain().items()
            if name not in _SETTINGS_SHOWN_ELSEWHERE
        ],
    }


def _hash_of_pairs(study: Study) -> str:
    digest = hashlib.sha256()
    for sample in study.samples:
        for values in (sample.observed, *sample.predicted.values()):
            digest.update(values.astype("<f8", copy=False).data)
    return digest.hexdigest()


def _setting_text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key} = {_setting_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_setting_text, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)
