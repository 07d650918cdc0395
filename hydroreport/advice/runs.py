"""Choosing among runs: the best of many, and the members of an ensemble."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from hydroreport.advice.groups import scores
from hydroreport.advice.verdicts.requirements import Requirement, parse_requirements
from hydroreport.errors import InputError
from hydroreport.indicators import find
from hydroreport.messages import Message
from hydroreport.pairing import Pairs
from hydroreport.scoring import Sample, Study, select
from hydroreport.scoring.ensemble import as_ensemble
from hydroreport.scoring.member_choice import members_among
from hydroreport.settings import Settings
from hydroreport.uncertainty import Bootstrap

BEST_SHOWN = 5


class Ranking(NamedTuple):
    """The order of many runs."""

    order: tuple[str, ...]  # the best first
    shown: tuple[str, ...]  # the best few, and the last run if they are stated to be successive
    incomplete: frozenset[str]
    meeting: int | None  # how many meet every requirement; None if there is none


def deciding(study: Study, samples: Sequence[Sample]) -> list[Sample]:
    """The samples that may choose a run. A validation that helped to choose would test nothing."""
    roles = study.period_roles
    return [own for own in samples if roles.get(own.period) != "validation"] or list(samples)


def _incomplete(study: Study) -> frozenset[str]:
    return frozenset(shortfall.model for shortfall in study.shortfalls)


def _failures(study: Study, rules: Sequence[Requirement]) -> Counter[str]:
    """For each run, how many times it fails a requirement, over all places."""
    failures: Counter[str] = Counter()
    for sample in deciding(study, study.own_samples) if rules else ():
        for rule in rules:
            if rule.parameter == sample.parameter:
                values = [sample.score(rule.indicator, model).values for model in study.models]
                counts = (~rule.holds(np.array(values))).sum(axis=1).tolist()
                failures.update(dict(zip(study.models, counts, strict=True)))
    return failures


def rank_runs(study: Study, rules: Sequence[Requirement], *, with_last: bool) -> Ranking:
    """Put complete runs first, then those that fail the fewest requirements, then go by RMSE.

    Each RMSE is divided by the median run's at that station, so the largest river does not decide.
    """
    by_station = [
        np.array([scores(sample.by_station, "rmse", model) for model in study.models])
        for sample in deciding(study, study.samples)
    ]
    rmse = pd.DataFrame(np.hstack(by_station))
    typical = rmse.median()
    relative = (rmse / typical.where(typical > 0, rmse.max())).mean(axis=1).fillna(np.inf)
    incomplete, failures = _incomplete(study), _failures(study, rules)
    places = {
        model: (model in incomplete, lacking, failures[model], error)
        for model, lacking, error in zip(
            study.models, rmse.isna().sum(axis=1), relative, strict=True
        )
    }
    order = tuple(sorted(places, key=places.__getitem__))
    last = study.successive[-1:] if with_last else ()
    shown = tuple(dict.fromkeys([*order[:BEST_SHOWN], *last]))
    meeting = sum(model not in incomplete and not failures[model] for model in order)
    return Ranking(order, shown, incomplete, meeting if rules else None)


def against_best(study: Study, ranking: Ranking, bootstrap: Bootstrap) -> dict[str, bool]:
    """For each other complete run that can be tested, whether its RMSE differs clearly."""
    best, rmse = ranking.order[0], find("rmse")
    others = [model for model in ranking.order[1:] if model not in ranking.incomplete]
    samples = [sample.pooled for sample in deciding(study, study.samples)]
    for sample in samples:
        bootstrap.prepare(sample, [rmse], others, best)
    differs = {}
    for model in others:
        gaps = [bootstrap.difference(sample, rmse, model, best) for sample in samples]
        if not all(np.isnan(gap.low[0]) for gap in gaps):
            differs[model] = any(gap.low[0] > 0 or gap.high[0] < 0 for gap in gaps)
    return differs


def ensemble_study(pairs: Pairs, settings: Settings) -> Study:
    """The study of the runs as one prediction. Requirements on single runs pick the members."""
    runs = select(pairs, settings, share=False)
    if any(scale.quantity.circular for scale in runs.scales.values()):
        raise InputError(Message("ensemble-of-directions"))
    rules = parse_requirements(runs, settings)
    rules = tuple(rule for rule in rules if rule.indicator.kind != "ensemble")
    members = offered = members_among(pairs, runs.models, settings)
    if rules:
        incomplete, failures = _incomplete(runs), _failures(runs, rules)
        members = tuple(name for name in members if name not in incomplete and not failures[name])
        if len(members) < 2:
            raise InputError(Message("ensemble-few-met", count=len(members), runs=len(offered)))
    study = select(as_ensemble(pairs, members), settings)
    # A broken member is still flagged, although the median has a value without it.
    broken = [shortfall for shortfall in runs.shortfalls if shortfall.model in members]
    messages = study.messages
    if summaries := [name for name in runs.models if name not in offered]:
        messages += (Message("summaries-are-no-members", names=summaries, count=len(summaries)),)
    return replace(
        study, shortfalls=(*study.shortfalls, *broken), messages=messages, offered_members=offered
    )
