"""The record of the work: the data used, the worst pairs, the method and the provenance."""

import hashlib
from typing import Any

import pandas as pd

from hydroreport.advice import Assessment
from hydroreport.formatting import significant
from hydroreport.indicators import REFERENCES, Indicator, find
from hydroreport.indicators.catalogue import NOTATION
from hydroreport.report.content.tables import by_parameter, name_of
from hydroreport.report.content.values import digits_to_show
from hydroreport.scoring import Study, tables
from hydroreport.scoring.ledger import file_name
from hydroreport.settings import Settings
from hydroreport.settings.project import with_paths

_MOST_NOTES = 60
_WORST_PAIRS, _WORST_ROWS = 5, 24
# Settings that the report shows in full elsewhere.
_SHOWN = ("title", "authors", "date", "text", "source", "runs")
_DEPARTURES = ("no-difference-indicator", "no-graphical-analysis")


def notes(study: Study, most: int = _MOST_NOTES) -> dict[str, Any]:
    """What was taken, assumed or skipped in reading and pairing."""
    pairs = study.pairs
    read = [f"{file_name(each.name)}: {note}" for each in pairs.sources for note in each.notes]
    every = [*study.notes, *read]
    return {"notes": every[:most], "notes_left": len(every[most:])}


def data(study: Study) -> dict[str, Any]:
    ledger = study.ledger[study.ledger["outcome"] != "not data"]
    keys = ["parameter", "outcome", "model", "reason"]
    totals = ledger.groupby(keys, sort=False)["count"].sum().reset_index()
    stations = ledger.groupby(keys, sort=False)["station"].unique()
    rows = totals.assign(stations=[list(filter(None, names)) for names in stations])
    order = {name: i for i, name in enumerate(dict.fromkeys(rows["parameter"]))}
    counts = totals.groupby("outcome")["count"].sum()
    return notes(study) | {
        "counts": {key: int(counts.get(key, 0)) for key in ("used", "left out", "excluded")},
        "ledger": sorted(rows.to_dict("records"), key=lambda row: order[row["parameter"]]),
        "file_ledger": study.file_ledger.to_dict("records"),
        "incomplete": bool(study.shortfalls),
        "readings": [
            {"name": file_name(each.name), "format": each.format, "inferred": dict(each.inferred)}
            for each in study.pairs.sources
            if each.inferred
        ],
        "scales": [
            {
                "parameter": name_of(sample),
                "statistic": sample.quantity.statistic,
                "fit": sample.scale.fitness.observation,
                "relative": sample.scale.relative,
                "reason": sample.scale.fitness.reason,
            }
            for sample, *_ in by_parameter(study.samples)
        ],
        "zone": study.pairs.zone,
    }


def worst_pairs(study: Study) -> dict[str, Any]:
    parameters = by_parameter(study.samples)
    count = max(min(_WORST_PAIRS, _WORST_ROWS // (len(study.models) * len(parameters))), 1)
    found = []
    for samples in parameters:
        table = tables.worst_pairs(samples, count)
        table = table.sort_values("error", key=abs, ascending=False, kind="stable")
        table = table[table["error"] != 0].groupby("model").head(count)
        table = table.sort_values("model", key=lambda c: c.map(study.models.index), kind="stable")
        if len(table):
            unit = samples[0].quantity.unit
            found.append({"parameter": name_of(samples[0]), "unit": unit, "rows": _pairs(table)})
    from_file = bool(study.pairs.sources and study.pairs.sources[0].sha256)
    return {"worst": found, "from_file": from_file, "depth_unit": study.pairs.depth_unit}


def _pairs(table: pd.DataFrame) -> list[dict[str, str]]:
    shown = table.drop(columns=["parameter", "period"], errors="ignore").dropna(axis=1, how="all")
    if "time" in shown:
        times = shown["time"].dropna()
        daily = (times == times.dt.normalize()).all()
        shown["time"] = shown["time"].dt.strftime("%Y-%m-%d" if daily else "%Y-%m-%d %H:%M")
    rows, digits = [], max(map(digits_to_show, shown["observed"], shown["error"]))
    for row in shown.to_dict("records"):
        values = {side: significant(row[side], digits) for side in ("observed", "predicted")}
        values["error"] = significant(row["error"])
        texts = {key: f"{v:g}" if isinstance(v, float) else str(v) for key, v in row.items()}
        rows.append({key: "" if pd.isna(row[key]) else v for key, v in (texts | values).items()})
    return rows


def indicators_used(assessment: Assessment) -> list[Indicator]:
    """Those in the tables, the requirements and the ratings."""
    required = [rule.indicator for rule in assessment.rules]
    rated = map(find, assessment.ratings["indicator"].unique() if assessment.schemes else ())
    return list(dict.fromkeys([*assessment.selection.indicators, *required, *rated]))


def method(assessment: Assessment) -> dict[str, Any]:
    settings, study = assessment.settings, assessment.study
    samples = study.samples if settings.resamples else ()
    methods = [assessment.bootstrap.method(each.pooled) for each in samples]
    return {
        "notation": NOTATION,
        "departs": any(flag.code in _DEPARTURES for flag in assessment.flags),
        "circular": [
            name_of(each[0]) for each in by_parameter(study.samples) if each[0].quantity.circular
        ],
        "formulas": [
            {
                "key": each.key,
                "label": assessment.selection.label(each),
                "name": each.name,
                "formula": each.formula,
                "ideal": None if each.ideal is None else f"{each.ideal:g}",
                "pitfall": each.pitfall,
                "source": REFERENCES[each.reference].label if each.reference else "",
            }
            for each in indicators_used(assessment)
        ],
        "seed": settings.seed,
        "block_pairs": sorted({each.block_pairs for each in methods if each.blocks}),
    }


def references(text: str) -> dict[str, Any]:
    """The known works that the text cites."""
    cited = [each._asdict() for each in REFERENCES.values() if each.label in text]
    return {"references": sorted(cited, key=lambda each: each["entry"])}


def provenance(study: Study, settings: Settings) -> dict[str, Any]:
    sources = study.pairs.sources
    given = with_paths(settings, file_name).plain()
    return {
        "inputs": [
            {"name": file_name(each.name), "format": each.format, "sha256": each.sha256 or ""}
            for each in sources
        ],
        "pairs_sha256": "" if all(each.sha256 for each in sources) else _hash_of_pairs(study),
        "settings": [(key, _spelled(value)) for key, value in given.items() if key not in _SHOWN],
    }


def _hash_of_pairs(study: Study) -> str:
    digest = hashlib.sha256()
    for sample in study.samples:
        for values in (sample.observed, *sample.predicted.values()):
            digest.update(values.astype("<f8", copy=False).data)
    return digest.hexdigest()


def _spelled(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key} = {_spelled(each)}" for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(map(_spelled, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)
