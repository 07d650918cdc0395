"""Pairing: from tables to pairs, with the reason for whatever has no partner.

A table of pairs (`pair_tables`) or separate tables (`series_tables`) are first described as
series with their facts (`series`). One resolver then turns that description into pairs.
"""

from collections.abc import Mapping

import pandas as pd

from hydroreport.pairing.describing.pair_columns import Candidates, candidates
from hydroreport.pairing.describing.pair_tables import describe_table
from hydroreport.pairing.describing.series_tables import about_run, describe_runs
from hydroreport.pairing.pairs import HARMLESS, PARAMETER, STATION, Column, Pairs, Quantity
from hydroreport.pairing.resolver import lone_names, resolve
from hydroreport.pairing.series import StudyData, columns_to_score_by
from hydroreport.settings import Settings

__all__ = [
    "HARMLESS",
    "PARAMETER",
    "STATION",
    "Candidates",
    "Column",
    "Pairs",
    "Quantity",
    "about_run",
    "candidates",
    "columns_to_score_by",
    "describe",
    "lone_names",
    "make_pairs",
    "resolve",
]


def describe(
    table: pd.DataFrame, runs: Mapping[str, pd.DataFrame], settings: Settings
) -> StudyData:
    """Describe observations and their runs or, with no runs, a table of pairs."""
    return describe_runs(table, runs, settings) if runs else describe_table(table, settings)


def make_pairs(table: pd.DataFrame, runs: Mapping[str, pd.DataFrame], settings: Settings) -> Pairs:
    """Describe the tables and pair them, in one step."""
    data = describe(table, runs, settings)
    pairs = resolve(data, settings, lone_names(data, settings))
    pairs.check_parameters(settings.parameters)
    return pairs
