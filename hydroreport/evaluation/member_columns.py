"""The members of an ensemble that stand side by side in one table, as `Ensemble0`, `Ensemble1`."""

import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from hydroreport.pairing.describing.column_names import column_name
from hydroreport.pairing.describing.table_columns import numeric_columns, unit_of, with_text_names
from hydroreport.readers import TableSet, reading_of
from hydroreport.readers.reading import with_record
from hydroreport.scoring.member_choice import summaries_among
from hydroreport.settings import Settings
from hydroreport.vocabulary import word_set


def _member_label() -> re.Pattern[str]:
    """A word for a member and its number, such as `ens12`. A gauge's id has no such word."""
    words = "|".join(word_set("sides", "member_columns"))
    return re.compile(rf"(?<![a-z])(?:{words})[ _-]?[0-9]+(?:\.[0-9]+)?", re.IGNORECASE)


def _member_columns(table: pd.DataFrame) -> list[str]:
    """The columns whose names differ only in a member's label, if there is one such family."""
    families, label = defaultdict(list), _member_label()
    for column in numeric_columns(table):
        if label.search(column):
            families[label.sub("", column), unit_of(table, column)].append(column)
    numbered = [columns for columns in families.values() if len(columns) > 1]
    return numbered[0] if len(numbered) == 1 else []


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


def with_members_stated(run: TableSet) -> TableSet:
    """A run's tables, each with its members in its record."""
    return replace(run, tables=tuple(map(_with_members, run.tables)))


def _with_members(table: pd.DataFrame) -> pd.DataFrame:
    table = with_text_names(table)
    members = [] if reading_of(table).members else _member_columns(table)
    if not members:
        return table
    # What is left of a name such as `flow_ens1` says what the members hold.
    heading = _member_label().sub("", column_name(members[0]).name).strip(" _-.:") or "value"
    return with_record(table.copy(deep=False), members=dict.fromkeys(members, heading))
