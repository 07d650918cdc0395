"""The tables: indicators by group, the two composites over stations, and the worst pairs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.indicators import Indicator, catalogue
from hydroreport.indicators.blocks import Floats
from hydroreport.messages import Message
from hydroreport.scoring.row_filter import match_names
from hydroreport.scoring.sample import Sample
from hydroreport.scoring.selection import Selection
from hydroreport.scoring.stations import is_signed
from hydroreport.scoring.study import Study
from hydroreport.settings import Named

# Columns with one value for each of a sample's groups, or one for them all.
Columns = Mapping[str, Any]


def labelled(
    study: Study, samples: Iterable[Sample], rows: Callable[[Sample], Iterable[Columns]]
) -> pd.DataFrame:
    """A flat table: the label columns, then what `rows` gives, with a group's rows together."""
    frames = []
    for sample in samples:
        parts = list(rows(sample))
        if not parts:
            continue
        size = len(sample.groups)
        labels = {study.parameter_column: sample.parameter, study.period_column: sample.period}
        labels |= {name: sample.groups[name].array.repeat(len(parts)) for name in sample.groups}
        values = {name: _interleave([part[name] for part in parts], size) for name in parts[0]}
        taken = {*values, *(indicator.key for indicator in catalogue())}
        columns = {
            f"{name} (group)" if name in taken else name: labels[name]
            for name in study.by
            if name in labels
        }
        frames.append(pd.DataFrame(columns | values))
    if len(frames) < 2:
        return frames[0] if frames else pd.DataFrame()
    return pd.concat(frames, ignore_index=True)


def _interleave(columns: Sequence[Any], size: int) -> Any:
    arrays = [np.asarray(column, object if isinstance(column, str) else None) for column in columns]
    table = np.empty((size, len(arrays)), np.result_type(*{array.dtype for array in arrays}))
    for place, array in enumerate(arrays):
        table[:, place] = array
    return table.ravel()


def at_each_step(
    study: Study, tabulate: Callable[..., pd.DataFrame], *arguments: object, **keywords: object
) -> pd.DataFrame:
    """The study's table. With several time steps it has the rows of each, and a column `step`."""
    if not study.at_steps:
        return tabulate(study, *arguments, **keywords)
    frames = []
    for step, own in study.at_steps.items():
        if own.samples:
            frame = tabulate(own, *arguments, **keywords).rename(columns={"step": "step (group)"})
            frame.insert(0, "step", step)
            frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def with_station_ids(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """A table for other programs: stations go by their ids, with `station_name` beside them."""
    ids = study.pairs.station_ids
    column = next((name for name in (study.pairs.station, "station") if name in table), None)
    if not ids or column is None:
        return table
    names = table[column].astype(str)
    table = table.assign(**{column: names.map(lambda name: ids.get(name, name))})
    place = list(table).index(column) + 1
    # The data's own column of stations may have the heading that the names need.
    table = table.rename(columns={"station_name": "station"})
    table.insert(place, "station_name", names)
    return table


def composites(study: Study) -> list[Sample]:
    """Each sample as one group, without the labels of any single station."""
    return [sample.pooled for sample in study.samples]


def indicator_table(study: Study, selection: Selection, *, pooled: bool = False) -> pd.DataFrame:
    """One row for each group and model; `pooled`, for each parameter, period and model."""

    def rows(sample: Sample) -> Iterable[Columns]:
        sample.prepare_runs(selection.by_parameter[sample.parameter])
        for model in study.models:
            sample.prepare(selection.by_parameter[sample.parameter], model)
            scores = {
                indicator.key: selection.score(sample, indicator, model).values
                for indicator in selection.indicators
            }
            yield {"model": model, "n": sample.n(model), **scores}

    return labelled(study, composites(study) if pooled else study.samples, rows)


def station_weights(sample: Sample, weights: Named[float]) -> Floats:
    """The weight of each of the sample's stations; as given, as in the stations file, or 1."""
    pairs, chosen = sample.pairs, []
    for name in sample.stations:
        given = weights.of(name, pairs.station_ids.get(name, name))
        stated = given, pairs.facts_of(name).weight, 1.0
        chosen.append(next(weight for weight in stated if weight is not None))
    return np.array(chosen)


def check_weights(study: Study, weights: Named[float]) -> None:
    """Refuse weights for stations that the study does not have."""
    if weights and study.stations == [""]:
        raise InputError(Message("weights-need-stations"))
    if weights:
        match_names(
            "station", map(study.pairs.station_label, weights), study.ledger["station"].unique()
        )


def station_mean(
    sample: Sample, selection: Selection, indicator: Indicator, model: str, weights: Floats
) -> float:
    """The weighted mean of the stations' own values, over the stations that have one.

    Of a signed bias it is the mean size, since errors of opposite sign would cancel.
    """
    values = selection.score(sample.by_station, indicator, model).values
    return float(_mean_of_stations(sample, indicator, values, weights))


def _mean_of_stations(
    sample: Sample, indicator: Indicator, values: Floats, weights: Floats
) -> Floats:
    """The mean along the last axis, which is that of the stations."""
    if is_signed(indicator):
        values = np.abs(values)
    counted = ~np.isnan(values) * weights
    if sample.quantity.circular and indicator.family == "summary":
        counted[:] = 0
    with np.errstate(invalid="ignore"):
        return np.nansum(values * counted, axis=-1) / counted.sum(axis=-1)


def run_values(
    sample: Sample, indicator: Indicator, models: Sequence[str], weights: Named[float]
) -> Floats:
    """One value for each run: the mean over stations, since pooling flatters an efficiency."""
    stations = sample.by_station
    values = np.array([stations.score(indicator, model).values for model in models])
    if len(sample.stations) == 1:
        return values[:, 0]
    return _mean_of_stations(sample, indicator, values, station_weights(sample, weights))


def station_means(study: Study, selection: Selection, weights: Named[float]) -> pd.DataFrame:
    """Weighted means of the stations' indicators, for each parameter, period and model."""
    whole = {sample.pooled: sample for sample in study.samples}

    def rows(pooled: Sample) -> Iterable[Columns]:
        sample = whole[pooled]
        given = station_weights(sample, weights)
        for model in study.models:
            counted = np.count_nonzero(sample.by_station.n(model) * given)
            means = {
                indicator.key: station_mean(sample, selection, indicator, model, given)
                for indicator in selection.indicators
            }
            yield {"model": model, "stations": counted, **means}

    return labelled(study, whole, rows)


def remarks(study: Study, selection: Selection, *, pooled: bool = False) -> pd.DataFrame:
    """Why each undefined value is undefined, and which values could not use every pair."""

    def rows(sample: Sample) -> Iterable[Columns]:
        for model in study.models:
            n = sample.n(model)
            for indicator in selection.indicators:
                reasons = selection.score(sample, indicator, model).reasons.copy()
                skipped = sample.left_out(indicator, model)
                for group in np.flatnonzero((skipped > 0) & (reasons == "")):
                    remark = Message("remark-zeros-left-out", count=skipped[group], n=n[group])
                    reasons[group] = str(remark)
                yield {"model": model, "indicator": indicator.key, "reason": reasons}

    table = labelled(study, composites(study) if pooled else study.samples, rows)
    return table[table["reason"] != ""].reset_index(drop=True)


def worst_pairs(samples: Iterable[Sample], count: int = 10) -> pd.DataFrame:
    """The `count` largest errors of each model in each sample, with their rows in the source."""
    frames = []
    for sample in samples:
        for model in sample.models:
            error = sample.errors(model)
            worst = pd.Series(np.abs(error)).dropna().nlargest(count).index.to_numpy()
            stations = np.array(sample.group_stations, object)[sample.group_of_pair[worst]]
            columns = {"parameter": sample.parameter, "period": sample.period, "station": stations}
            columns["model"] = model
            for name, values in (
                ("row", sample.rows),
                ("time", sample.time),
                ("depth", sample.depth),
                ("observed", sample.observed),
                ("predicted", sample.predicted[model]),
                ("error", error),
            ):
                if values is not None:
                    columns[name] = values[worst]
            frames.append(pd.DataFrame(columns))
    table = pd.concat(frames, ignore_index=True)
    blank = [name for name in ("parameter", "period", "station") if (table[name] == "").all()]
    return table.drop(columns=blank)
