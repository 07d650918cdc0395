"""Tables that list several models one below another, with a column that says whose each row is."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.pairing.describing.column_names import column_name, is_listed
from hydroreport.pairing.describing.table_columns import could_be_labels, labels_in, numeric_columns
from hydroreport.pairing.pairs import Ints
from hydroreport.records import frozen_record
from hydroreport.settings import fold

# The share of their rows in which runs or scenarios must repeat the observations of another.
_MOSTLY = 0.8


@frozen_record
class StackedModels:
    """The column that may name the models, and the rows of each."""

    column: str
    labels: pd.Categorical

    @cached_property
    def rows(self) -> dict[str, Ints]:
        """The rows of each model, by its name. Rows without a label belong to every model."""
        codes, labels = self.labels.codes, list(map(str, self.labels.categories))
        names = [f"{self.column} {label}" if label.isdigit() else label for label in labels]
        # Beside `member 1`, the label `1` is another member, and so it keeps its own name.
        taken = set(map(fold, labels))
        names = [
            label if fold(name) in taken else name
            for label, name in zip(labels, names, strict=True)
        ]
        order = np.argsort(codes, kind="stable")
        starts = np.searchsorted(codes, np.arange(len(names), dtype=codes.dtype), sorter=order)
        shared, *own = np.split(order, starts)
        if len(shared):
            own = [np.union1d(rows, shared) for rows in own]
        return dict(zip(names, own, strict=True))

    @property
    def is_certain(self) -> bool:
        """Whether the labels are models by their heading. A `run` may be an experiment's."""
        return is_listed(self.column, "models")

    def selected(self, models: Sequence[str]) -> list[str]:
        """Those of the user's models that are stacked here."""
        known = {fold(name): name for name in self.rows}
        return [
            name if name in self.rows else known[fold(name)]
            for name in models
            if fold(name) in known
        ]


def stacked_column(
    table: pd.DataFrame, by: Sequence[str] | None = None, parameter: str | None = None
) -> StackedModels | None:
    """Find a column such as `model` or `scenario` with several labels, unless it is in `by`.

    Given the column of parameters, a whole parameter may have no members, as a model's rain has.
    """
    # A column `model` comes before one such as `method`, which may be the laboratory's.
    for column in sorted(table.columns, key=lambda column: not is_listed(column, "models")):
        if not (is_listed(column, "models") or is_listed(column, "runs")):
            continue
        holds_values = column_name(column).side and column in numeric_columns(table)
        if holds_values or fold(column) in map(fold, by or ()):
            continue
        if not could_be_labels(table[column]):
            continue
        labels = labels_in(table, column)
        certain = is_listed(column, "models")
        if len(labels.categories) < 2 or (not certain and 2 * len(labels.categories) > len(table)):
            continue
        if labels.isna().any() and not _lacks_whole_parameters(table, column, labels, parameter):
            if not certain:
                continue
            raise InputError(Message("model-named-in-some-rows", column=column))
        return StackedModels(column, labels)
    return None


def _lacks_whole_parameters(
    table: pd.DataFrame, column: str, labels: pd.Categorical, parameter: str | None
) -> bool:
    if parameter is None or not is_listed(column, "members"):
        return False
    without_member = table[parameter][labels.isna()].unique()
    return not table[parameter][~labels.isna()].isin(without_member).any()


def stacked_pairs(table: pd.DataFrame, stacked: StackedModels, keys: Sequence[str]) -> Ints | None:
    """Number the observations that the models repeat: rows that agree in all the `keys`.

    It gives None if the models do not share their observations.
    """
    alike = table.groupby(list(dict.fromkeys(keys)), dropna=False, observed=True).ngroup()
    turn = alike.groupby([alike, stacked.labels.codes]).cumcount()
    observation, distinct = pd.factorize(alike * len(table) + turn)
    repeats = len(table) - len(distinct)
    possible = len(table) - max(map(len, stacked.rows.values()))
    if repeats == 0 or (not stacked.is_certain and repeats < _MOSTLY * possible):
        return None
    return observation
