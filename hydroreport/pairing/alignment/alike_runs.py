"""Runs that differ only in their values, as members of an ensemble do, are aligned only once."""

from collections.abc import Hashable, Sequence

import numpy as np

from hydroreport.pairing import values
from hydroreport.pairing.matching.matches import Match
from hydroreport.pairing.named_settings import given_name
from hydroreport.pairing.series import SeriesSet
from hydroreport.settings import Settings


def alike_runs(
    runs: Sequence[tuple[SeriesSet, Match]], settings: Settings
) -> list[tuple[list[SeriesSet], Match]]:
    """The runs in groups that have the same series, partners, times, depths and blanks."""
    groups: list[tuple[list[SeriesSet], Match]] = []
    by_facts: dict[Hashable, list[list[SeriesSet]]] = {}
    for run, match in runs:
        possible = by_facts.setdefault(_facts(run, match, settings), [])
        for alike in possible:
            if _have_same_rows(alike[0], run):
                alike.append(run)
                break
        else:
            possible.append([run])
            groups.append((possible[-1], match))
    return groups


def _facts(run: SeriesSet, match: Match, settings: Settings) -> Hashable:
    """What alignment asks of a run, apart from its long arrays."""
    assert run.stamps is not None
    own_names = [name for parameter in run.parameters for name in parameter.aliases]
    own_names += [str(run.model), run.run]
    blank = np.flatnonzero(np.isnan(run.column.values))
    return (
        tuple(run.series),
        tuple(match.reasons),
        match.partners.tobytes(),
        tuple(given_name(settings.model_statistic, name) for name in own_names),
        run.stated_step,
        run.depth_unit,
        str(run.stamps.zone),
        run.stamps.clock[:1].tobytes(),
        blank.tobytes(),
        values.infinite_among(run.column, blank).tobytes(),
    )


def _have_same_rows(one: SeriesSet, other: SeriesSet) -> bool:
    for first, second in zip(_coordinates(one), _coordinates(other), strict=True):
        if first is second:  # as for members that stand side by side in one table
            continue
        if first is None or second is None:
            return False
        if not np.array_equal(first, second, equal_nan=first.dtype.kind == "f"):
            return False
    return True


def _coordinates(run: SeriesSet) -> list[np.ndarray | None]:
    assert run.stamps is not None
    instants = run.stamps.instants if run.stamps.zone else None
    ends = run.end_stamps.instants if run.end_stamps else None
    return [run.stamps.clock, instants, ends, run.series_codes, run.depth, run.thickness]
