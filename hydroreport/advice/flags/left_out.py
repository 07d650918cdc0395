"""The flag on observations that were left out, substituted or skipped."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.advice.flags.cases import per_study
from hydroreport.advice.flags.flag import Flag, Level, worded
from hydroreport.indicators import Indicator
from hydroreport.indicators.indicator import ALL_ZERO
from hydroreport.pairing import HARMLESS
from hydroreport.scoring import Study

# A warning when more than this share of a parameter's observations is lost or substituted.
MANY = 0.2


def left_out_flag(study: Study, reported: Mapping[str, Sequence[Indicator]]) -> Flag | None:
    skipping = {
        parameter: [each for each in indicators if ALL_ZERO in each.gaps]
        for parameter, indicators in reported.items()
    }
    zeros = {
        sample: max(
            int(sample.left_out(skipping[sample.parameter][0], model).sum())
            for model in study.models
        )
        for sample in study.samples
        if skipping[sample.parameter]
    }
    relative = (i.symbol for sample in zeros if zeros[sample] for i in skipping[sample.parameter])
    account, skipped = _account(study), sum(zeros.values())
    if not (skipped or account["left_out"] or account["substituted"] or account["absent"]):
        return None
    level: Level = "warning" if account["many"] else "note"
    skips = {"skipped": skipped, "relative": list(dict.fromkeys(relative))}
    return worded("left-out-pairs", level, None, **account, **skips)


@per_study
def _account(study: Study) -> dict[str, Any]:
    ledger = study.ledger
    used, lost, altered = (
        ledger[ledger["outcome"] == outcome] for outcome in ("used", "left out", "altered")
    )
    return {
        "total": int(used["count"].sum() + lost["count"].sum()),
        "left_out": int(lost["count"].sum()),
        "reasons": _reasons(study, lost),
        "substituted": int(altered["count"].sum()),
        "substitutions": _reasons(study, altered),
        "many": _hardest_hit(used, lost[~lost["reason"].isin(list(map(str, HARMLESS)))], altered),
        "absent": _absent(study),
    }


def _reasons(study: Study, entries: pd.DataFrame) -> list[dict[str, Any]]:
    """Each reason with its count, largest first. Stations are named unless it hits them all."""
    found = []
    for reason, rows in entries.groupby("reason", sort=False):
        counts = rows.groupby("station")["count"].sum().sort_values(ascending=False, kind="stable")
        everywhere = set(study.stations) <= set(counts.index)
        found.append(
            {
                "reason": reason,
                "count": int(counts.sum()),
                "models": [
                    model for model in rows["model"].unique() if model and len(study.models) > 1
                ],
                "stations": [] if everywhere else [name for name in counts.index if name],
            }
        )
    return sorted(found, key=lambda each: -each["count"])


def _hardest_hit(used: pd.DataFrame, lost: pd.DataFrame, altered: pd.DataFrame) -> dict[str, Any]:
    """The scored parameter with the largest share lost or substituted, if that is many."""
    if lost.empty and altered.empty:
        return {}
    kept, gone, changed = (
        rows.groupby("parameter")["count"].sum() for rows in (used, lost, altered)
    )
    gone, changed = (counts.reindex(kept.index, fill_value=0) for counts in (gone, changed))
    if len(kept) == 1:
        # Rows that a reader left out name no parameter, but here there is only one.
        gone[:] = lost.loc[lost["parameter"].isin(["", *kept.index]), "count"].sum()
    shares = (gone + np.minimum(changed, kept)) / (kept + gone)
    if shares.max() <= MANY:
        return {}
    return {
        "parameter": shares.idxmax() if len(kept) > 1 else "",
        "share": float(100 * shares.max()),
    }


def _absent(study: Study) -> list[dict[str, Any]]:
    """The models that lack whole stations, parameters or periods which another model has."""
    found = []
    for model in study.models if len(study.models) > 1 else ():
        places = []
        for sample in study.samples:
            lacking = np.flatnonzero(sample.by_station.n(model) == 0)
            stations = (
                [""]
                if len(lacking) == len(sample.stations)
                else [sample.stations[i] for i in lacking]
            )
            places += [
                " · ".join(filter(None, (sample.parameter, name, sample.period)))
                for name in stations
            ]
        if places:
            found.append({"model": model, "places": places})
    return found
