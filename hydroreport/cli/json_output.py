"""Results as JSON, for other programs."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from hydroreport.advice import Flag
from hydroreport.fields.rivers import river_samples
from hydroreport.report.content.coasts import coastal_tables
from hydroreport.scoring.selection import asks_for_rivers
from hydroreport.scoring.tables import with_station_ids

if TYPE_CHECKING:
    from hydroreport.evaluation import Evaluation


def result_json(result: "Evaluation") -> str:
    """The result's tables, units, flags and notes. An undefined value is null."""
    tables = {
        "rows": result.table,
        "composite": result.composite,
        "station_means": result.station_means,
        "remarks": result.remarks,
        "composite_remarks": result.composite_remarks,
        "requirements": result.requirements,
        "ratings": result.ratings,
        "ledger": result.ledger,
        "file_ledger": result.file_ledger,
    }
    if result.settings.against:
        tables["ranges"] = result.ranges
    if river_samples(result.assessment.study, asked=asks_for_rivers(result.settings)):
        tables["events"] = result.events
    for name, table in coastal_tables(result.assessment.whole).items():
        tables[name] = with_station_ids(result.assessment.study, table)
    units = {name: scale.quantity.unit for name, scale in result.assessment.study.scales.items()}
    content = {name: _records(table) for name, table in tables.items()}
    return _dumps(content | {"units": units, "flags": _flags(result.flags), "notes": result.notes})


def flags_json(flags: Iterable[Flag]) -> str:
    """The flags alone, each with its code, level and message."""
    return _dumps({"flags": _flags(flags)})


def _flags(flags: Iterable[Flag]) -> list[dict[str, str]]:
    return [{"code": flag.code, "level": flag.level, "message": flag.message} for flag in flags]


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _dumps(content: dict[str, Any]) -> str:
    return json.dumps(content, indent=2, allow_nan=False, default=str)
