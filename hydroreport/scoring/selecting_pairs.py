"""Making a study: choosing the pairs, models and groups that the settings ask for."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from hydroreport.errors import InputError, unknown
from hydroreport.messages import Message
from hydroreport.pairing.pairs import PARAMETER, Pairs, Quantity
from hydroreport.scoring.aggregation import aggregate_pairs
from hydroreport.scoring.calendar import (
    CALENDAR,
    calendar_key,
    calendar_labels,
    period_limits,
    times_for,
)
from hydroreport.scoring.completeness import find_shortfalls
from hydroreport.scoring.ledger import count_file_rows, count_observations
from hydroreport.scoring.row_filter import RowFilter, match_names
from hydroreport.scoring.sample import Sample
from hydroreport.scoring.sampling import cut_into_samples
from hydroreport.scoring.study import PERIOD, Study
from hydroreport.settings import EVERY, Settings, fold

_ONLY_BLANK = pd.CategoricalDtype(pd.Index([""], object))


def select(pairs: Pairs, settings: Settings, *, whole: bool = True, share: bool = True) -> Study:
    """Apply the selection: models, stations, parameters, periods, means and groups.

    Pairs that are not the `whole` of the data may lack a parameter, a period or any usable pair.
    Without `share`, no model loses a row because another lacks it.
    """
    if whole:
        check_parameter_names(pairs.quantities, settings)
    models = tuple(match_names("model", _model_names(pairs, settings), pairs.predicted))
    by = _by_columns(pairs, settings, whole)
    period_column = next((name for name in by if fold(name) == PERIOD), None)
    calendar = [name for name in by if name not in pairs.labels and calendar_key(name)]
    stations = tuple(name for name in by if name not in (PARAMETER, period_column, *calendar))

    for span in settings.events:
        times_for(pairs, Message("purpose-option", setting="events"))
        period_limits(span, span)

    row_filter = RowFilter(pairs)
    selected_stations = list(map(pairs.station_label, settings.stations))
    for what, column, names in (
        ("station", pairs.station or next(iter(stations), None), selected_stations),
        ("parameter", PARAMETER if PARAMETER in pairs.labels else None, settings.parameters),
    ):
        if names and column is None:
            raise InputError(Message(f"no-{what}-column-to-select"))
        if names and column:
            row_filter.keep_named(what, column, names)
    row_filter.drop_excluded()
    for column in dict.fromkeys((PARAMETER, *by)):
        if column in pairs.labels:
            reason = Message("ledger-no-label", column=column)
            row_filter.drop(row_filter.label(column).codes < 0, "left out", reason)
    timed = [name for name in ("periods", "warm_up", "aggregate") if getattr(settings, name)]
    if timed:
        purpose = Message("purpose-option", setting=timed[0])
        row_filter.keep_in_time(settings, purpose, every_period=whole)
    elif calendar:
        purpose = Message("purpose-calendar", name=calendar[0])
        row_filter.keep_in_time(settings, purpose, every_period=whole)

    def places() -> list[pd.Categorical]:
        codes = np.zeros(len(row_filter.index), np.int8)
        blank = pd.Categorical.from_codes(codes, dtype=_ONLY_BLANK, validate=False)
        period = row_filter.label(str(period_column)) if period_column in pairs.labels else blank
        return [
            row_filter.label(PARAMETER) if PARAMETER in pairs.labels else blank,
            period if row_filter.period is None else row_filter.period,
            *map(row_filter.label, stations),
        ]

    shortfalls, unshared = find_shortfalls(
        row_filter, models, places(), stations, named_periods=bool(settings.periods)
    )
    pairs_lost = row_filter.keep_common(models, unshared if share else dict.fromkeys(models, True))

    samples: tuple[Sample, ...] = ()
    messages = []
    if len(row_filter.index):
        keys = places() + [
            calendar_labels(
                row_filter.of_rows(pairs.time), calendar_key(name) or "", settings.water_year_start
            )
            for name in calendar
        ]
        scored, index = pairs, None if row_filter.has_every_row else row_filter.index
        if settings.steps:
            step, coverage = settings.steps[0], settings.min_coverage
            coarse = aggregate_pairs(
                pairs, row_filter.index, keys, models, stations, step, coverage
            )
            reason = Message("ledger-poorly-covered", step=step, percent=coverage)
            row_filter.drop(~coarse.used, "left out", reason)
            scored, index = coarse.pairs, None
            keys = [key.take(coarse.origin) for key in keys]
            if coarse.spot_samples:
                messages.append(Message("aggregate-spot-samples", step=step))
        if len(keys[0]):
            samples = cut_into_samples(scored, index, keys, models, stations, calendar, settings)
    select_unshared = partial(select, pairs, settings, whole=whole, share=False)
    study = Study(
        pairs,
        models,
        samples,
        parameter_column=PARAMETER if PARAMETER in by else None,
        period_column=period_column,
        by=by,
        count=lambda: count_observations(pairs, row_filter.ledger_entries(models), stations),
        count_files=lambda: count_file_rows(pairs, row_filter.ledger_entries(models), models),
        station_columns=stations,
        shortfalls=tuple(shortfalls),
        messages=tuple(messages),
        given_roles=settings.period_roles,
        select_unshared=select_unshared if pairs_lost else None,
        events=settings.events,
        steps=settings.steps,
        select_step=lambda step: select(pairs, settings.replace(aggregate=step), whole=False),
    )
    if whole and not samples:
        raise no_pairs(study.ledger)
    return study


def _model_names(pairs: Pairs, settings: Settings) -> Sequence[str]:
    """A table's pairs hold just the selected columns, perhaps under shorter names."""
    if not (settings.models and pairs.has_runs) or pairs.members:
        return list(pairs.predicted)
    runs = {table.run for table in pairs.tables if table.run}
    names = []
    for name in settings.models:
        if name in runs and name not in pairs.predicted:
            # The run's table lists several models, such as an ensemble's members.
            names += [
                own for own in pairs.predicted if len(runs) == 1 or own.startswith(f"{name}: ")
            ]
        else:
            names.append(name)
    return names


def _by_columns(pairs: Pairs, settings: Settings, whole: bool) -> tuple[str, ...]:
    """The columns asked for, and those that keep parameters and periods apart."""
    labels = {fold(name): name for name in pairs.labels} | {name: name for name in pairs.labels}
    by = []
    for name in pairs.by if settings.by is None else settings.by:
        column = labels.get(name, labels.get(fold(name)))
        derived = calendar_key(name) or (settings.periods and fold(name) == PERIOD)
        if column is None and not derived:
            raise unknown(Message("scoring-word-column"), name, [*pairs.labels, *CALENDAR])
        by.append(column or name)
    one_parameter = whole and len(pairs.quantities) == 1 and not pairs.has_runs
    if PARAMETER in pairs.labels and not one_parameter:
        by.append(PARAMETER)
    period_columns = [name for name in by if fold(name) == PERIOD]
    if settings.periods and any(name in pairs.labels for name in period_columns):
        raise InputError(Message("period-column-and-periods", column=period_columns[0]))
    return tuple(dict.fromkeys([*by, PERIOD] if settings.periods and not period_columns else by))


def check_parameter_names(quantities: Mapping[str, Quantity], settings: Settings) -> None:
    """Refuse settings for parameters that the data lack, and one tolerance for several units."""
    known = []
    for label, quantity in quantities.items():
        known += [name for name in (label, quantity.name) if name != ""]
    tolerances = settings.tolerance, settings.absolute_tolerance
    for given in settings.kind, settings.relative_errors, *tolerances:
        match_names("parameter", [name for name in given if name != EVERY], known)
    units = {quantity.unit for quantity in quantities.values()}
    if EVERY in settings.absolute_tolerance and len(units) > 1:
        raise InputError(Message("one-tolerance-for-several-units", parameter=known[0]))


def no_pairs(ledger: pd.DataFrame) -> InputError:
    """The refusal of a study with no usable pairs, with the ledger's reasons."""
    ledger = ledger[ledger["outcome"] != "not data"]
    counts = ledger.groupby(["model", "reason"], sort=False)["count"].sum()
    causes = [(model, reason, count) for (model, reason), count in counts.items()]
    return InputError(Message("no-usable-pairs" if causes else "no-rows-to-score", causes=causes))
