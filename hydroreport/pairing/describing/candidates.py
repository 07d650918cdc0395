"""What a table of pairs offers to choose from, whatever the user has chosen."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from hydroreport.pairing.describing.column_names import column_name
from hydroreport.pairing.describing.pair_names import PairColumns, model_names, pairs_by_name
from hydroreport.pairing.describing.table_columns import (
    could_be_labels,
    numeric_columns,
    with_text_names,
)
from hydroreport.pairing.describing.time_columns import time_columns
from hydroreport.readers import limit_column, role


class Candidates(NamedTuple):
    """What a table offers for each choice, and what would be taken if none were made."""

    numeric: tuple[str, ...]
    labels: tuple[str, ...]
    times: tuple[str, ...]
    observed: str | None  # None for a wide table too
    models: tuple[str, ...]  # of a wide table: the short names
    parameters: tuple[str, ...]  # of a wide table


def candidates(table: pd.DataFrame, observed: str | None = None) -> Candidates:
    """The choices that a table offers. With `observed`, the models are those for that column."""
    if table.empty:
        return Candidates((), (), (), None, (), ())
    table = with_text_names(table)
    numeric, times = numeric_columns(table), time_columns(table)
    others = {*times, *map(limit_column, numeric)}
    by_name = pairs_by_name(table, numeric, observed if observed in numeric else None)
    usable = [columns for columns in by_name if columns.models]
    stems = [column_name(columns.observed).stem for columns in usable]
    return Candidates(
        numeric=tuple(numeric),
        labels=tuple(c for c in table.columns if c not in others and could_be_labels(table[c])),
        times=tuple(times),
        observed=by_name[0].observed if len(by_name) == 1 else None,
        models=tuple(model_names(usable)),
        parameters=tuple(stems) if len(usable) > 1 else (),
    )


def offered_models(table: pd.DataFrame, groups: Sequence[PairColumns]) -> tuple[str, ...]:
    """Every model that the table offers for these observations, selected or not."""
    numeric, observed = numeric_columns(table), groups[0].observed
    offered = model_names(pairs_by_name(table, numeric, observed if len(groups) == 1 else None))
    if offered or observed not in numeric:
        return tuple(offered)
    # What stands before the observations is more often an input than a model.
    return tuple(column for column in numeric[numeric.index(observed) + 1 :] if not role(column))
