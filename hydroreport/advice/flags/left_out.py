"""The flag on observations that were left out, substituted or skipped."""

from typing import Any

import numpy as np

from hydroreport.advice.flags.evidence import Evidence
from hydroreport.advice.flags.flag import Flag
from hydroreport.advice.groups import per_study
from hydroreport.pairing.pairs import NO_PARAMETER, OUTSIDE
from hydroreport.scoring import Study
from hydroreport.scoring.ledger import LedgerRows, counts_by, ledger_rows

# A warning when more than this share of a parameter's observations is lost or substituted.
MANY = 0.2
# A time shift costs a few pairs at the end of each series. Up to this share is not worth a note.
_FEW_SHIFTED_OUT = 0.05
_SHIFTED_OUT = "no-prediction-after-shift"


def left_out_pairs(evidence: Evidence) -> Flag | None:
    """Say which observations the indicators do not stand for, and warn if they are many."""
    numbers = _ledger_summary(evidence.study) | _skipped_zeros(evidence)
    if not any(numbers[name] for name in ("left_out", "substituted", "absent", "skipped")):
        return None
    return Flag("left-out-pairs", "warning" if numbers["many"] else "note", numbers)


def _skipped_zeros(evidence: Evidence) -> dict[str, Any]:
    """How many pairs have an observation of 0, and the relative indicators that skip them."""
    skipped, symbols = 0, []
    for sample in evidence.study.samples:
        used = (*evidence.reported(sample.parameter), *evidence.required[sample.parameter])
        relative = [indicator for indicator in used if indicator.skips_zeros]
        if not relative:
            continue
        zeros = max(sample.left_out(relative[0], model).sum() for model in evidence.study.models)
        if zeros:
            skipped += int(zeros)
            symbols += [indicator.symbol for indicator in relative]
    return {"skipped": skipped, "relative": list(dict.fromkeys(symbols))}


@per_study
def _ledger_summary(study: Study) -> dict[str, Any]:
    rows = ledger_rows(study.ledger)
    used, lost, altered = (
        [row for row in rows if row["outcome"] == outcome]
        for outcome in ("used", "left out", "altered")
    )
    lost = _without_longer_records(lost, used)
    shifted_out = [row for row in lost if row["code"] == _SHIFTED_OUT]
    if _total(shifted_out) <= _FEW_SHIFTED_OUT * _total(used):
        lost = [row for row in lost if row["code"] != _SHIFTED_OUT]
    # These only mark out what the model was never meant to cover.
    harmful = [row for row in lost if row["code"] not in (NO_PARAMETER.code, OUTSIDE.code)]
    return {
        "total": _total(used) + _total(lost),
        "left_out": _total(lost),
        "reasons": _reasons(study, lost),
        "substituted": _total(altered),
        "substitutions": _reasons(study, altered),
        "many": _hardest_hit(used, harmful, altered),
        "absent": _absent_models(study),
    }


def _total(rows: LedgerRows) -> int:
    return sum(row["count"] for row in rows)


def _without_longer_records(lost: LedgerRows, used: LedgerRows) -> LedgerRows:
    """A gauge record that is longer than the run loses nothing, unless it misses the run wholly."""
    scored = {(row["parameter"], row["station"]) for row in used}
    return [
        row
        for row in lost
        if row["code"] != OUTSIDE.code or (row["parameter"], row["station"]) not in scored
    ]


def _reasons(study: Study, rows: LedgerRows) -> list[dict[str, Any]]:
    """Each reason with its count, largest first. Stations are named unless it hits them all."""
    reasons = []
    for reason, count in counts_by(rows, "reason").most_common():
        own = [row for row in rows if row["reason"] == reason]
        by_station = counts_by(own, "station")
        models, stations = [], []
        if len(study.models) > 1:
            models = list(filter(None, counts_by(own, "model")))
        if not set(study.stations) <= set(by_station):
            stations = sorted(filter(None, by_station), key=lambda name: (-by_station[name], name))
        reasons.append({"reason": reason, "count": count, "models": models, "stations": stations})
    return reasons


def _hardest_hit(used: LedgerRows, lost: LedgerRows, altered: LedgerRows) -> dict[str, Any]:
    """The scored parameter with the largest share lost or substituted, if that is many."""
    kept, gone, changed = (counts_by(rows, "parameter") for rows in (used, lost, altered))
    shares = {}
    for parameter, count in sorted(kept.items()):
        lost_count = gone[parameter]
        if len(kept) == 1 and parameter:
            # Rows that a reader left out name no parameter, but here there is only one.
            lost_count += gone[""]
        shares[parameter] = (lost_count + min(changed[parameter], count)) / (count + lost_count)
    if max(shares.values(), default=0) <= MANY:
        return {}
    worst = max(shares, key=shares.__getitem__)
    return {"parameter": worst if len(kept) > 1 else "", "share": 100 * shares[worst]}


def _absent_models(study: Study) -> list[dict[str, Any]]:
    """The models that lack whole stations, parameters or periods which another model has."""
    if len(study.models) < 2:
        return []
    absent = []
    for model in study.models:
        places = []
        for sample in study.samples:
            lacking = np.flatnonzero(sample.by_station.n(model) == 0)
            stations = [sample.stations[group] for group in lacking]
            if len(stations) == len(sample.stations):
                stations = [""]  # the parameter and the period say enough
            for station in stations:
                places.append(" · ".join(filter(None, (sample.parameter, station, sample.period))))
        if places:
            absent.append({"model": model, "places": places})
    return absent
