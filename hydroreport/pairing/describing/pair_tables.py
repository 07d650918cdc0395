"""Describing a table that holds the observations and the predictions side by side."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport.errors import Choice, InputError
from hydroreport.messages import Message
from hydroreport.pairing.describing.candidates import offered_models
from hydroreport.pairing.describing.column_names import Side, column_name, is_listed
from hydroreport.pairing.describing.coordinates import Coordinates, find_coordinates
from hydroreport.pairing.describing.pair_columns import pair_columns
from hydroreport.pairing.describing.pair_names import (
    UNNAMED_MODEL,
    PairColumns,
    columns_of,
    model_names,
)
from hydroreport.pairing.describing.rain import with_rain
from hydroreport.pairing.describing.score_by import labels_to_score_by
from hydroreport.pairing.describing.stacked_models import (
    StackedModels,
    stacked_column,
    stacked_pairs,
)
from hydroreport.pairing.describing.table_columns import (
    column_named,
    numeric_columns,
    unit_of,
    with_text_names,
)
from hydroreport.pairing.describing.table_series import (
    ValueColumn,
    series_sets,
    with_depths,
    with_times,
)
from hydroreport.pairing.describing.time_columns import one_time_column, time_columns
from hydroreport.pairing.series import StudyData
from hydroreport.readers import is_year, role
from hydroreport.settings import Settings
from hydroreport.vocabulary import names


def describe_table(table: pd.DataFrame, settings: Settings, first_row: int) -> StudyData:
    """Describe a table of pairs. A wide table has several pairs in a row."""
    table = with_text_names(table)
    for setting in ("station_map", "parameter_map"):
        if getattr(settings, setting):
            raise InputError(Message("map-needs-runs", setting=setting))
    stacked = stacked_column(table, settings.by)
    selected = stacked.selected([m for m in settings.models if m not in table]) if stacked else []
    groups = pair_columns(table, settings, () if selected else settings.models)
    used = columns_of(groups)
    time, time_refusal = _time_column(table, used, settings)
    taken = {*used, stacked.column} if stacked else set(used)
    coordinates = find_coordinates(table, time, taken, settings.depth, has_pairs=True)
    if coordinates.depth and not _holds_depths(table, coordinates.depth):
        coordinates = replace(coordinates, depth=None)
    # Whatever such a column says of the observations holds for the predictions beside them.
    coordinates = replace(coordinates, statistic=None)

    columns = _value_columns(coordinates, groups, settings)
    observed, *models = series_sets(coordinates, columns, settings.non_detects, first_row)
    observed = with_rain(with_depths(observed, coordinates), table, used)
    own_times = {} if settings.time else _times_of_each_side(table, groups)
    if own_times:
        observed = with_times(observed, table, own_times[groups[0].observed], settings)
        # With times of their own, the sides are one group of columns.
        models = [
            with_times(with_depths(model, coordinates), table, own_times[column], settings)
            for model, column in zip(models, groups[0].models.values(), strict=True)
        ]
        time_refusal = None
    elif time:
        try:
            observed = with_times(observed, table, time, settings)
        except InputError as refusal:
            # Elapsed time needs no date until a period or a month is asked for.
            if settings.time and table[time].dtype.kind not in "ifm":
                raise
            time_refusal = refusal
    data = StudyData(
        observed=observed,
        models=models,
        paired_by_row=not own_times,
        labels=labels_to_score_by(coordinates, settings.by, observed),
        station_heading=coordinates.station or "station",
        messages=_what_was_taken(coordinates, groups, settings, bool(own_times)),
        time_refusal=time_refusal,
        roster=offered_models(table, groups),
    )
    if stacked is None:
        return data
    return _with_stacked_models(data, stacked, coordinates, groups, selected, settings)


def _holds_depths(table: pd.DataFrame, column: str) -> bool:
    return table[column].dtype.kind in "iuf" and not is_listed(column, "layers")


def _time_column(
    table: pd.DataFrame, used: Sequence[str], settings: Settings
) -> tuple[str | None, InputError | None]:
    """The column of times or, if there are several, the question to ask should they matter."""
    possible = [column_named(table, settings.time)] if settings.time else time_columns(table)
    possible = possible or [column for column in table.columns if is_year(column)]
    possible = [column for column in possible if column not in used]
    if not possible:
        return None, None
    try:
        return one_time_column(table, possible), None
    except InputError as question:
        if all(table[column].equals(table[possible[0]]) for column in possible):
            return possible[0], None
        return None, question


def _value_columns(
    coordinates: Coordinates, groups: Sequence[PairColumns], settings: Settings
) -> dict[str | None, list[ValueColumn]]:
    """The columns of the observations, then of each model, named as the observed ones are."""
    stems = [column_name(group.observed).stem for group in groups]
    if len(groups) == 1 and stems[0] in ("o", "O"):
        stems = [""]
    # In `Sub36` beside `Sub36 (observed)`, a name that is no quantity is a station.
    stations = (
        len(groups) > 1
        and model_names(groups) == [UNNAMED_MODEL]
        and coordinates.station is None
        and not any(map(names.quantity_mentioned, stems))
    )
    columns: dict[str | None, list[ValueColumn]] = {}
    for model in (None, *model_names(groups)):
        for group, stem in zip(groups, stems, strict=True):
            name = group.observed if model is None else group.models.get(model)
            unit_column = name and _unit_column(coordinates, groups, name, model, settings)
            station, parameter = (stem, "") if stations else ("", stem)
            columns.setdefault(model, []).append(ValueColumn(name, station, parameter, unit_column))
    return columns


def _unit_column(
    coordinates: Coordinates,
    groups: Sequence[PairColumns],
    column: str,
    model: str | None,
    settings: Settings,
) -> str | None:
    """The column with the unit of each value: one such as `sim_unit`, or the one that all share."""
    table, side = coordinates.table, "observed" if model is None else "predicted"
    for_side = []
    for other, words in coordinates.unit_columns.items():
        if words == set(names.plain_words(column_name(column).name)):
            return other
        if all(column_name(word).side == side for word in words):
            for_side.append(other)
    if for_side:
        return for_side[0]
    shared = coordinates.unit
    if shared is None:
        return None
    if model and (unit_of(table, column) or settings.model_unit.of(model, column)):
        return None
    # A second column "unit" is read as "unit #2".
    again = [other for other in coordinates.unit_columns if other.startswith(f"{shared} #")]
    return _beside(table, column, [shared, *again], groups) if again else shared


def _beside(
    table: pd.DataFrame, column: str, repeated: Sequence[str], groups: Sequence[PairColumns]
) -> str:
    """Of columns that recur for each side, as in `Date, obs, Date, sim`, the one for `column`."""
    place = list(table.columns).index
    first_values = min(map(place, columns_of(groups)))
    before = [other for other in repeated if place(other) < place(column)]
    after = [other for other in repeated if place(other) > place(column)]
    if first_values < place(repeated[0]) and after:
        return after[0]  # they follow their values, as in `obs, unit, sim, unit`
    return before[-1] if before else after[0]


def _times_of_each_side(table: pd.DataFrame, groups: Sequence[PairColumns]) -> dict[str, str]:
    """The column of times for each column of values, if the sides have times that differ.

    That is so in `Date, obs, Date, sim`, and in `obs_time, sim_time, obs, sim`.
    """
    dated = [
        column
        for column, dtype in table.dtypes.items()
        if dtype.kind == "M" or (dtype.kind == "O" and role(_bare_name(column)) == "time")
    ]
    if len(dated) < 2:
        return {}
    sided = {_side_of(column): column for column in reversed(dated)}

    def time_for(column: str, side: Side) -> str:
        nearest = _beside(table, column, dated, groups)
        if "observed" in sided and "predicted" in sided and _side_of(nearest) != side:
            return sided[side]
        return nearest

    chosen = {}
    for group in groups:
        chosen[group.observed] = time_for(group.observed, "observed")
        chosen |= {column: time_for(column, "predicted") for column in group.models.values()}
    distinct = list(dict.fromkeys(chosen.values()))
    if all(table[time].equals(table[distinct[0]]) for time in distinct):
        return {}
    if len(groups) > 1 or len({_bare_name(time) for time in distinct}) > 1:
        choices = [Choice(Message("rows-are-pairs", column=c), "time", c) for c in distinct]
        raise InputError(Message("times-differ-in-row", columns=distinct), choices)
    return chosen


def _bare_name(column: str) -> str:
    """The name of a column without its side or number: "Date #2" gives "date"."""
    words = [word for word in names.plain_words(column) if word not in names.side_words()]
    return re.sub(r"\d+$", "", "".join(words))


def _side_of(column: str) -> Side | None:
    return next(filter(None, (column_name(word).side for word in names.words(column))), None)


def _with_stacked_models(
    data: StudyData,
    stacked: StackedModels,
    coordinates: Coordinates,
    groups: Sequence[PairColumns],
    selected: Sequence[str],
    settings: Settings,
) -> StudyData:
    """Set the models that a table lists one below another side by side."""
    keys = [*coordinates.columns, *data.labels, groups[0].observed]
    observation = stacked_pairs(coordinates.table, stacked, keys)
    if observation is None or len(groups) > 1 or len(data.models) > 1 or not data.paired_by_row:
        # Beside named columns it is another kind of model, such as a pump's. The runs of an
        # experiment each have their own observations.
        other_kind = settings.models and not selected and observation is None
        if other_kind or (observation is None and not stacked.is_certain):
            return data
        apart = Choice(Message("score-apart"), "by", [stacked.column])
        raise InputError(Message("stacked-models", column=stacked.column), [apart])
    first_rows = np.unique(observation, return_index=True)[1]
    models = []
    for name in selected or stacked.rows:
        positions = np.full(len(first_rows), -1)
        positions[observation[stacked.rows[name]]] = stacked.rows[name]
        models.append(data.models[0].at_observations(positions, name, Message("no-row-for-model")))
    return replace(
        data,
        observed=data.observed.take(first_rows),
        models=models,
        roster=tuple(stacked.rows),
        labels={name: label[first_rows] for name, label in data.labels.items()},
        repeated_rows=(data.observed.study_rows, observation),
    )


def _what_was_taken(
    coordinates: Coordinates, groups: Sequence[PairColumns], settings: Settings, by_time: bool
) -> tuple[Message, ...]:
    table, messages = coordinates.table, []
    taken = {"observed": [group.observed for group in groups], "predicted": model_names(groups)}
    has_sides = any(column_name(column).side for column in groups[0].models.values())
    if settings.against and not settings.models and len(groups) == 1 and not has_sides:
        messages.append(Message("took-all-but-input", **taken))
    elif not settings.observed:
        messages.append(Message("took-observed" if settings.models else "took-both", **taken))
    elif not settings.models:
        messages.append(Message("took-models", **taken))
    used = set(columns_of(groups))
    if settings.against:
        used.add(column_named(table, settings.against))
    spare = [
        column
        for column in numeric_columns(table)
        if column not in used and not role(column) and column not in coordinates.columns
    ]
    if spare and not settings.models:
        messages.append(Message("columns-not-scored", columns=spare))
    if coordinates.station and not role(coordinates.station):
        messages.append(Message("took-stations", column=coordinates.station))
    if by_time:
        messages.append(Message("paired-by-time"))
    return tuple(messages)
