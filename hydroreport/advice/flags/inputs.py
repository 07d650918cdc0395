"""The flags on the inputs themselves: a run that is incomplete, and a unit that is overruled."""

from dataclasses import asdict
from typing import Any

from hydroreport.advice.flags.cases import Case, merged
from hydroreport.advice.flags.flag import NAMED, Flag, worded
from hydroreport.scoring import Study
from hydroreport.scoring.completeness import Shortfall
from hydroreport.settings import Settings, fold


def incomplete_flag(study: Study) -> Flag | None:
    """One case for each model, parameter and period, told by its worst station."""
    by_run: dict[tuple[str, str, str], list[Shortfall]] = {}
    for shortfall in sorted(study.shortfalls, key=lambda short: (-_weight(short), short.station)):
        key = shortfall.model, shortfall.parameter, shortfall.period
        by_run.setdefault(key, []).append(shortfall)
    return merged("incomplete-run", "warning", (_case(study, own) for own in by_run.values()))


def _weight(shortfall: Shortfall) -> float:
    share = shortfall.lacking / shortfall.expected
    return 1 + share if shortfall.cause == "diverges" else share


def _case(study: Study, shortfalls: list[Shortfall]) -> Case:
    worst = shortfalls[0]
    parameter = worst.parameter if len(study.pairs.quantities) > 1 else ""
    return {
        "place": list(filter(None, (parameter, worst.station, worst.period))),
        "also": [shortfall.station for shortfall in shortfalls[1 : NAMED + 1]],
        "count": len(shortfalls),
        "weight": _weight(worst),
        "model": worst.model,
        "cause": worst.cause,
        "lacking": worst.lacking,
        "expected": worst.expected,
        "last_time": worst.last_time,
    }


def unit_flag(study: Study, settings: Settings) -> Flag | None:
    """The fix takes away just the units that conflict with a file's own."""
    conflicts = list(dict.fromkeys(study.pairs.unit_conflicts))
    if not conflicts:
        return None
    fix: dict[str, Any] = {}
    for conflict in conflicts:
        units = fix.get(conflict.setting, getattr(settings, conflict.setting))
        fix[conflict.setting] = {
            name: unit for name, unit in units.items() if fold(name) != fold(conflict.name)
        }
    cases = [asdict(conflict) | {"place": [], "also": [], "count": 1} for conflict in conflicts]
    return worded("unit-overruled", "warning", fix, cases=cases)
