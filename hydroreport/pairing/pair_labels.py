"""Saying of each pair which station, parameter and row of its file it comes from."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hydroreport.pairing.alignment.traces import Traces
from hydroreport.pairing.pairs import PARAMETER, STATION, Floats, Ints, Pairs, Rows, source_rows
from hydroreport.pairing.series import SeriesSet, StudyData
from hydroreport.settings import Settings, fold

# With fewer rows than this for each of several stations, the rows are scored together.
_ROWS_A_STATION, _SEVERAL_STATIONS = 2, 3


def with_labels(
    pairs: Pairs, data: StudyData, observed: SeriesSet, origin: Rows, settings: Settings
) -> Pairs:
    """Say of each pair which station, parameter and row of the source it is of."""
    labels = {name: label[origin] for name, label in data.labels.items()}
    station = data.station_heading if observed.has_stations else None
    if station:
        labels[station] = observed.stations[origin]
        if STATION in map(fold, settings.by or ()) and STATION not in map(fold, labels):
            station, labels[STATION] = STATION, labels[station]
    if observed.names_parameters:
        names = [parameter.label for parameter in observed.parameters]
        labels[PARAMETER] = pd.Categorical.from_codes(observed.parameter_codes[origin], names)
    return replace(
        pairs,
        labels=pd.DataFrame(labels, index=pd.RangeIndex(len(pairs)), copy=False),
        by=(station,) if station and not has_one_row_a_station(observed) else (),
        station=station,
        time_refusal=data.time_refusal,
        depth_unit=observed.depth_unit,
        against=data.against and replace(data.against, values=data.against.values[origin]),
        rain=_rain(observed, origin, pairs.pair_of_observation),
        rain_unit=observed.rain_unit,
        rows=_source_rows(data, observed, origin),
        tables=data.tables,
        roster=data.roster,
    )


def with_station_names(pairs: Pairs, data: StudyData) -> Pairs:
    """Label each station that has a name by that name, which is how people know it."""
    names = {station: name for name, station in pairs.station_ids.items()}
    if not names:
        return pairs
    labels = pairs.labels.copy(deep=False)
    for column in {str(pairs.station), data.station_heading}:
        labels[column] = labels[column].cat.rename_categories(
            lambda station: names.get(str(station), str(station))
        )
    traces = pairs.traces.renamed(names) if isinstance(pairs.traces, Traces) else pairs.traces
    return replace(pairs, labels=labels, traces=traces)


def has_one_row_a_station(observed: SeriesSet) -> bool:
    """Whether the stations have too few rows to be scored apart, as steady heads in wells do."""
    count = len(observed.stations.categories)
    most_series = count * len(observed.parameters)
    if count < _SEVERAL_STATIONS or len(observed) >= _ROWS_A_STATION * most_series:
        return False
    return len(observed) < _ROWS_A_STATION * len(observed.series)


def _rain(observed: SeriesSet, origin: Rows, pair_of_observation: Ints | None) -> Floats | None:
    """The rain beside each pair. A pair that is made of several observations has none."""
    if observed.rain is None:
        return None
    rain = observed.rain[origin]
    if pair_of_observation is None:
        return rain
    counts = np.bincount(pair_of_observation[pair_of_observation >= 0], minlength=len(rain))
    return np.where(counts == 1, rain, np.nan)


def _source_rows(data: StudyData, observed: SeriesSet, origin: Rows) -> Ints | range | None:
    """The row of its file that each pair's observation came from, if that is known."""
    reading = data.tables[0].reading
    if isinstance(origin, slice) and observed.is_first_table:
        return range(1, len(observed) + 1) if reading.is_in_memory else reading.rows
    return source_rows(data.tables, observed.study_rows[origin])
