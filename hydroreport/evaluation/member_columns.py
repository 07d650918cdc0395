"""The members of an ensemble that stand side by side in one table, as `Ensemble0`, `Ensemble1`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from hydroreport.evaluation.wanted_names import observed_names, wanted_of_runs
from hydroreport.pairing.describing.bounds import without_spread_words
from hydroreport.pairing.describing.column_names import column_name
from hydroreport.pairing.describing.coordinates import find_coordinates
from hydroreport.pairing.describing.member_files import member_label, possible_station_numbers
from hydroreport.pairing.describing.table_columns import numeric_columns, unit_of, with_text_names
from hydroreport.pairing.describing.time_columns import time_columns
from hydroreport.readers import TableSet, reading_of
from hydroreport.readers.reading import with_record
from hydroreport.scoring.member_choice import central_quantiles, summaries_among
from hydroreport.settings import Settings
from hydroreport.vocabulary import names


def _member_columns(table: pd.DataFrame) -> list[str]:
    """The columns whose names differ only in a member's label, if there is one such family."""
    families, label, numeric = defaultdict(list), member_label(), numeric_columns(table)
    for column in numeric:
        if label.search(column):
            families[label.sub("", column), unit_of(table, column)].append(column)
    numbered = [columns for columns in families.values() if len(columns) > 1]
    if len(numbered) != 1:
        return []
    [members] = numbered
    # If the numbers start at `sim_2`, a plain `sim` is the first member.
    lowest = min(float(label.findall(column)[-1][1]) for column in members)
    plain = label.sub(r"\1", members[0])
    return [*members, plain] if lowest == 2 and plain in numeric else members


def with_members_as_models(source: TableSet, settings: Settings) -> Settings:
    """The settings for a table of pairs, whose members need no word such as "sim" in their name."""
    if settings.models or not source.tables:
        return settings
    table = with_text_names(source.tables[0])
    members = _member_columns(table)
    predicted = [column for column in table.columns if column_name(column).side == "predicted"]
    if set(members) <= set(predicted):
        return settings
    other_models = set(predicted) - {*members, *summaries_among([*members, *predicted])}
    return settings if len(other_models) > 1 else settings.replace(models=members)


def model_columns(
    run: TableSet, observed: TableSet, settings: Settings, *, is_only_run: bool
) -> list[list[str]]:
    """For each of a run's tables, the columns that are models of their own."""
    found: list[list[str]] = []
    for table in run.tables:
        if reading_of(table).members or table.empty or not table.columns.is_unique:
            found.append([])
            continue
        named = with_text_names(table)
        members = _member_columns(named) if settings.ensemble else []
        # Other runs make an ensemble already, and then `sim_6458010` may be a gauge's column.
        if members and not is_only_run and _are_stations(members, named, observed, settings):
            members = []
        found.append(members or _quantile_columns(named, observed, settings))
    return found


def _are_stations(
    columns: Sequence[str], table: pd.DataFrame, observed: TableSet, settings: Settings
) -> bool:
    """Whether columns are named after observed stations, in a table that names no others."""
    if find_coordinates(table, next(iter(time_columns(table)), None), columns, None).station:
        return False
    stations = wanted_of_runs(observed_names(observed), settings).stations
    keys = set(map(names.station_key, stations))
    for column in columns:
        possible = [column_name(column).name, *possible_station_numbers(column)]
        if not keys.isdisjoint(map(names.station_key, possible)):
            return True
    return False


def with_members_stated(run: TableSet, columns: Sequence[Sequence[str]]) -> TableSet:
    """A run's tables, each with its `model_columns` in its record."""
    if not any(columns):
        return run
    return replace(run, tables=tuple(map(_with_members, run.tables, columns)))


def _with_members(table: pd.DataFrame, members: Sequence[str]) -> pd.DataFrame:
    if not members:
        return table
    # What is left of a name such as `flow_ens1` says what the members hold.
    heading = member_label().sub("", column_name(members[0]).name)
    if not member_label().search(members[0]):
        heading = without_spread_words(heading)
    headings = dict.fromkeys(members, heading.strip(" _-.:") or "value")
    return with_record(with_text_names(table).copy(deep=False), members=headings)


def _quantile_columns(table: pd.DataFrame, observed: TableSet, settings: Settings) -> list[str]:
    """The columns such as `sim_05`, `sim_50` and `sim_95`, if the table has no other values."""
    quantiles = central_quantiles(
        [name for name in table.columns if _numbers_in(column_name(name).name)]
    )
    if not quantiles or set(quantiles) != set(numeric_columns(table)):
        return []
    if not all(member_label().search(n) or without_spread_words(n) != n for n in quantiles):
        return []  # `km_25` and `km_75` are places
    levels = _numbers_in(" ".join(column_name(name).name for name in quantiles))
    stations = wanted_of_runs(observed_names(observed), settings).stations
    return [] if _numbers_in(" ".join(stations)) & levels else quantiles


def _numbers_in(text: str) -> set[float]:
    return set(map(float, re.findall(r"[0-9]+(?:\.[0-9]+)?", text)))
