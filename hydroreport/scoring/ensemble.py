"""Taking several runs as the members of one prediction, whose median is scored as a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hydroreport.errors import Choice, InputError
from hydroreport.indicators.ensemble import Members
from hydroreport.messages import Message
from hydroreport.pairing.pairs import ENSEMBLE_MODEL, Column, Pairs
from hydroreport.settings import Settings


def as_ensemble(pairs: Pairs, names: Sequence[str]) -> Pairs:
    """The pairs with one model, the median of those members that have a value at each pair."""
    if len(names) < 2:
        alone = Choice(Message("no-ensemble"), "ensemble", False)
        raise InputError(Message("ensemble-of-one", name=names[0]), [alone])
    members = {name: pairs.predicted[name] for name in names}
    summary = Members.of([column.values for column in members.values()], pairs.observed.values)
    # Where no member has a value, the first one's reason stands for all.
    why = members[names[0]].why
    if why is not None:
        why = why.copy()
        why[~np.isnan(summary.median)] = np.nan

    def pair_again(settings: Settings) -> Pairs:
        assert pairs.pair_again is not None
        return as_ensemble(pairs.pair_again(settings), names)

    return replace(
        pairs,
        predicted={ENSEMBLE_MODEL: Column(summary.median, why)},
        members=members,
        member_summary=summary,
        roster=(),
        pair_again=pair_again if pairs.pair_again else None,
    )
