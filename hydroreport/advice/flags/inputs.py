"""The flags on the inputs themselves: a run that is incomplete, and a unit that is overruled."""

from typing import Any

from hydroreport.advice.flags.case_table import MOST_ROWS
from hydroreport.advice.flags.cases import Case, flag_cases, new_case, parameter_label
from hydroreport.advice.flags.evidence import Evidence
from hydroreport.advice.flags.flag import MOST_NAMED, Flag
from hydroreport.scoring import Study
from hydroreport.scoring.completeness import Shortfall
from hydroreport.settings import fold


def incomplete_run(evidence: Evidence) -> Flag | None:
    """Warn of a model that diverges, stops short or has large gaps."""
    study = evidence.study
    by_run: dict[tuple[str, str, str], list[Shortfall]] = {}
    for shortfall in sorted(study.shortfalls, key=lambda gap: (-_severity(gap), gap.station)):
        run = shortfall.model, shortfall.parameter, shortfall.period
        by_run.setdefault(run, []).append(shortfall)
    cases = [_shortfall_case(study, shortfalls) for shortfalls in by_run.values()]
    return flag_cases("incomplete-run", "warning", cases)


def _severity(shortfall: Shortfall) -> float:
    share = shortfall.lacking / shortfall.expected
    return 1 + share if shortfall.cause == "diverges" else share


def _shortfall_case(study: Study, shortfalls: list[Shortfall]) -> Case:
    rows = [
        new_case(
            (parameter_label(study, shortfall.parameter), shortfall.station, shortfall.period),
            _severity(shortfall),
            kind=shortfall.cause,
            model=shortfall.model,
            lacking=shortfall.lacking,
            count=shortfall.expected,
            last_time=shortfall.last_time,
        )
        for shortfall in shortfalls[: MOST_ROWS["warning"]]
    ]
    also = [shortfall.station for shortfall in shortfalls[1 : MOST_NAMED + 1]]
    return rows[0] | {"also": also, "group_count": len(shortfalls), "rows": rows}


def unit_overruled(evidence: Evidence) -> Flag | None:
    """Warn of a unit in the settings that replaces a file's own. The fix removes only those."""
    conflicts = list(dict.fromkeys(evidence.study.pairs.unit_conflicts))
    if not conflicts:
        return None
    fix: dict[str, Any] = {}
    for conflict in conflicts:
        units = fix.get(conflict.setting, getattr(evidence.settings, conflict.setting))
        fix[conflict.setting] = {
            name: unit for name, unit in units.items() if fold(name) != fold(conflict.name)
        }
    cases = [new_case(**conflict._asdict()) for conflict in conflicts]
    return Flag("unit-overruled", "warning", {"cases": cases, "count": len(cases)}, fix=fix)
