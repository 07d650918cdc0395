"""Pairs from observations and model runs that each have their own clock."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import tzinfo
from functools import partial

import numpy as np
import pandas as pd

from hydroreport.errors import InputError, listing
from hydroreport.pairing import columns, likeness, matching, periods, predictions, quantities, zones
from hydroreport.pairing.layout import Layout, layouts
from hydroreport.pairing.likeness import Rows, Target
from hydroreport.pairing.matching import Match
from hydroreport.pairing.notes import About, Note, sentences
from hydroreport.pairing.output import arrange
from hydroreport.pairing.pairs import PARAMETER, STATION, Column, Floats, Ints, Pairs, Quantity
from hydroreport.pairing.periods import INSTANT
from hydroreport.pairing.predictions import Link
from hydroreport.pairing.sides import Side, as_set, read_side
from hydroreport.pairing.stacked import separated
from hydroreport.progress import track
from hydroreport.readers import reading_of
from hydroreport.settings import Settings

Matched = tuple[Side, Match]


def from_runs(
    observations: pd.DataFrame, runs: Mapping[str, pd.DataFrame], settings: Settings
) -> Pairs:
    """Find what each run predicts at the time, place and depth of each observation."""
    if not runs:
        raise InputError("There is no run to pair with. Give one as --run NAME=FILE.")
    notes: list[Note] = []
    observed, matched = _matched(observations, runs, settings, notes)
    wanted = likeness.targets(observed, matched, notes)
    described, turned = _quantities(observed, matched, wanted, settings, notes)
    of_series = [described[each.parameter.label] for each in observed.series]
    circular = np.array([quantity.circular for quantity in of_series])
    if (turned != 1).any():
        in_degrees = quantities.rescaled(observed.column, turned[observed.codes], 0.0)
        observed = replace(observed, column=in_degrees)
    rows = likeness.observed_rows(observed, wanted, 360.0 * circular, settings, notes)
    if circular.any():
        values = predictions.wrapped(rows.column.values, circular[rows.series])
        rows = replace(rows, column=replace(rows.column, values=values))

    named = [(each.station, each.parameter) for each in observed.series]
    offsets = quantities.datum_offsets(settings, named, notes)
    factors = [_factors(run, match, of_series, turned, notes) for run, match in matched]

    def read(each: Matched, factor: tuple[Floats, Floats]) -> tuple[Link, Column, list[Note]]:
        (run, match), (scale, shift) = each, factor
        said: list[Note] = []
        output = arrange(run, match.partners[match.partners >= 0], observed, settings, said)
        zone = run.stamps.zone
        link = Link(run.name, zone, output, match.partners, scale, shift + offsets, circular)
        return link, predictions.predict(link, run, match, rows, wanted, said), said

    links, predicted = [], {}
    # NumPy works outside the interpreter's lock, so threads are enough to use every core.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(read, *each) for each in zip(matched, factors, strict=True)]
        for job in track(jobs, "Pairing"):
            link, column, said = job.result()
            predicted[link.name] = column
            links.append(link)
            notes += said
    _refuse_if_unpaired(observed, matched, rows, predicted)

    zone = observed.stamps.zone
    clock, instants = _times(rows, observed, wanted)
    wide = len(observed.layout.headers) > 1
    origin = rows.origin % len(observations) if wide else rows.origin
    labels = _labels(observed, rows, origin, settings)
    keys = [(parameter.label * (PARAMETER in labels), station) for station, parameter in named]
    source = columns.source_rows(observed.layout.table)
    return Pairs(
        observed=rows.column,
        predicted=predicted,
        labels=labels,
        quantities={label * (PARAMETER in labels): each for label, each in described.items()},
        by=(STATION,) if STATION in labels else (),
        station=STATION if STATION in labels else None,
        time=clock.view(zones.STAMP),
        zone=str(zone or ""),
        instants=instants.view(zones.STAMP) if zones.has_daylight_saving(zone) else None,
        depth=rows.depth,
        depth_unit=observed.depth_unit,
        rows=None if source is None else columns.row_numbers(source)[origin],
        traces=predictions.Traces(
            {
                (link.name, *keys[i]): partial(predictions.trace, link, i, rows, zone)
                for link in links
                for i in np.flatnonzero(link.partners >= 0).tolist()
            }
        ),
        notes=sentences(notes),
        sources=tuple(map(reading_of, (observations, *runs.values()))),
        narrowed=matching.is_narrowed(observed, matched, settings),
    )


def _matched(
    observations: pd.DataFrame,
    runs: Mapping[str, pd.DataFrame],
    settings: Settings,
    notes: list[Note],
) -> tuple[Side, list[Matched]]:
    """Both sides as the settings describe them, and each run's partners for the observed series."""
    ours, theirs = layouts(observations, separated(runs), settings)
    observed = read_side(ours, settings)
    sides = [_read_run(layout, settings) for layout in theirs]
    _check_names(observed, sides, settings)
    lone = list(ours.headers) if len(ours.headers) == 1 else []
    series = [as_set(each, settings, "observed", *lone) for each in observed.series]
    observed = replace(observed, series=series)
    notes += [*observed.notes, *_guesses("The observations", observed, "observed_statistic")]
    matched = []
    for run in sides:
        own = [as_set(each, settings, "model", run.name) for each in run.series]
        match = matching.match(observed, replace(run, series=own), settings, notes)
        # A setting may also go by the observed name of a parameter that the run calls otherwise.
        for each, partner in zip(series, match.partners.tolist(), strict=True):
            if partner >= 0:
                called = (*each.parameter.aliases, run.name)
                offered = as_set(run.series[partner], settings, "model", *called)
                own[partner] = likeness.beside(each, offered)
        run = replace(run, series=own)
        notes += [*run.notes, *_guesses("The values of ", run, "model_statistic")]
        matched.append((run, match))
    quantities.overruled(settings, "observed_unit", (each.unit for each in observed.parameters))
    stated = (each.unit for run, _ in matched for each in run.parameters)
    quantities.overruled(settings, "model_unit", stated)
    return observed, matched


def _read_run(layout: Layout, settings: Settings) -> Side:
    try:
        return read_side(layout, settings)
    except InputError as error:
        raise error.in_run(str(layout.run), ("date_order", "decimal", "missing")) from None


def _check_names(observed: Side, runs: Sequence[Side], settings: Settings) -> None:
    ours = [name for each in observed.parameters for name in each.aliases]
    theirs = [name for run in runs for each in run.parameters for name in each.aliases]
    called = [run.name for run in runs]
    lone = list(observed.layout.headers) if len(observed.layout.headers) == 1 else []
    quantities.check_names(settings, "directions", ours)
    quantities.check_names(settings, "model_zone", called)
    for option in ("unit", "statistic"):
        quantities.check_names(settings, f"observed_{option}", ours + lone)
        quantities.check_names(settings, f"model_{option}", called + ours + theirs)
    matching.check_maps(observed, runs, settings)


def _guesses(subject: str, side: Side, option: str) -> list[About]:
    guessed = dict.fromkeys(each.statistic for each in side.series if each.guessed)
    said = " that have dates and no clock times were taken as {} (option: {})."
    return [
        About(subject, side.name, said.format(periods.plural(each), option))
        for each in guessed
        if each != INSTANT
    ]


def _quantities(
    observed: Side,
    matched: Sequence[Matched],
    wanted: Sequence[Target],
    settings: Settings,
    notes: list[Note],
) -> tuple[dict[str, Quantity], Floats]:
    """The quantity of each parameter, and by series the factor that turns radians to degrees."""
    members: dict[quantities.Parameter, list[int]] = {}
    for i, each in enumerate(observed.series):
        members.setdefault(each.parameter, []).append(i)
    described, turned = {}, np.ones(len(wanted))
    for parameter, series in members.items():
        partners = [
            run.series[partner].parameter
            for run, match in matched
            for partner in match.partners[series].tolist()
            if partner >= 0
        ]
        partners = list(dict.fromkeys(partners))
        stated = (each.unit for each in partners)
        unit = quantities.common_unit(parameter.unit, stated, parameter.label, notes)
        quantity = quantities.describe(parameter, unit, settings, [each.name for each in partners])
        statistics = Counter(wanted[i].statistic for i in series)
        if len(statistics) > 1:
            mixed = " and ".join(map(periods.plural, statistics))
            notes.append(f"The pairs of {parameter.label or 'the study'} are {mixed}, by station.")
        described[parameter.label] = replace(quantity, statistic=statistics.most_common(1)[0][0])
        turned[series] = quantities.to_degrees(unit, quantity)
    return described, turned


def _factors(
    run: Side, match: Match, of_series: Sequence[Quantity], turned: Floats, notes: list[Note]
) -> tuple[Floats, Floats]:
    """By observed series, the scale and shift from the run's unit to the observed one."""
    factors = np.tile([1.0, 0.0], (len(of_series), 1))
    for i in np.flatnonzero(match.partners >= 0).tolist():
        unit = run.series[match.partners[i]].parameter.unit or "rad" * bool(turned[i] != 1)
        factors[i] = quantities.to_observed(unit, of_series[i], run.name, notes)
    return factors[:, 0], factors[:, 1]


def _times(rows: Rows, observed: Side, wanted: Sequence[Target]) -> tuple[Ints, Ints]:
    """The clock times and the instants of the rows."""
    zone: tzinfo | None = observed.stamps.zone
    if zone is None:
        return rows.time, rows.time
    instant = np.array([each.statistic == INSTANT for each in wanted])[rows.series]
    clock = np.where(instant, zones.to_clock(rows.time, zone), rows.time)
    if instant.all():
        return clock, rows.time
    return clock, np.where(instant, rows.time, zones.midnights(rows.time, zone))


def _labels(observed: Side, rows: Rows, origin: Ints, settings: Settings) -> pd.DataFrame:
    layout, labels = observed.layout, {}
    if layout.station_names:
        typed = {str(each): each for each in layout.stations.categories}
        stations = [typed.get(each.station, each.station or None) for each in observed.series]
        labels[STATION] = _by_series(stations, rows)
    if layout.names_parameters or len(observed.parameters) > 1:
        labels[PARAMETER] = _by_series([each.parameter.label for each in observed.series], rows)
    for column in columns.grouping_columns(layout.table, settings.by or (), list(labels)):
        if column not in labels:
            labels[column] = columns.label_of(layout.table[column])[origin]
    return pd.DataFrame(labels, index=pd.RangeIndex(len(origin)))


def _by_series(called: Sequence[object], rows: Rows) -> pd.Categorical:
    codes, found = pd.factorize(np.array(called, object))
    return pd.Categorical.from_codes(codes, list(found)).take(rows.series)


def _refuse_if_unpaired(
    observed: Side, matched: Sequence[Matched], rows: Rows, predicted: Mapping[str, Column]
) -> None:
    usable = ~np.isnan(rows.column.values)
    if any((usable & ~np.isnan(each.values)).any() for each in predicted.values()):
        return
    reasons: Counter[str] = Counter()
    for column, among in ((rows.column, ~usable), (next(iter(predicted.values())), usable)):
        why = pd.Series(column.why, index=range(len(usable)), dtype=object)[among]
        reasons.update(why.fillna("missing value").value_counts().to_dict())
    counted = "; ".join(f"{reason}: {count:,}" for reason, count in reasons.most_common())
    spans = "; ".join(f"{run.name} {_span(run)}" for run, _ in matched)
    fixes = [fix for word, fix in _FIXES.items() if any(word in str(each) for each in reasons)]
    raise InputError(
        f"No usable pairs with {listing(predicted)} ({counted}). "
        + " ".join([f"The observations run {_span(observed)}; {spans}.", *fixes])
    )


_FIXES = {
    "gap": "`max_gap` (--max-gap) lets interpolation cross longer gaps.",
    "covered": "With `min_coverage` (--min-coverage) at 0, any sample stands for its day or month.",
    "by observations": "If the run's values are instants, say so with `model_statistic`.",
    "by the model": "If the observations are instants, say so with `observed_statistic`.",
    ", not ": "`model_statistic` (--model-statistic) says what the run's values are.",
    "depths": "`vertical` (--vertical nearest) takes the nearest layer.",
}


def _span(side: Side) -> str:
    known = side.stamps.clock[side.stamps.clock != zones.NO_TIME].view(zones.STAMP)
    if not len(known):
        return "without times"
    first, last = (str(each)[:16].replace("T", " ") for each in (known.min(), known.max()))
    return f"from {first} to {last}"
