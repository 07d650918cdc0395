"""Which indicators and figures are reported."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np
import pandas as pd

from hydroreport.errors import InputError
from hydroreport.figure_types import FIGURES, FigureType
from hydroreport.indicators import EFDC_LABELS, PRESETS, Indicator, Score, resolve
from hydroreport.indicators.ensemble import ENSEMBLE, with_width
from hydroreport.indicators.volumes import usual_step
from hydroreport.messages import Message
from hydroreport.records import frozen_record
from hydroreport.scoring.calendar import times_for
from hydroreport.scoring.kinds import RIVER_FLOW, Kind
from hydroreport.scoring.places import LEAST_PLACES, station_places
from hydroreport.scoring.runs import FEWEST_TO_PLOT
from hydroreport.scoring.sample import Sample
from hydroreport.scoring.study import Study
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary.vectors import find_vectors

# What watershed modellers call RME. Tables give its sign convention, as authors differ on it.
PBIAS = "PBIAS"
_FEW_STATIONS = 3
_FEWEST_FOR_KIND = 20  # pairs, for the figures that a kind of study brings


@frozen_record
class Selection:
    """What is reported for a study. `recommended` differs from one parameter to another."""

    indicators: tuple[Indicator, ...]
    by_parameter: Mapping[str, tuple[Indicator, ...]]
    choose_plots: Callable[[], tuple[str, ...]]
    labels: Mapping[str, str]
    # Scores that the kind of study brings by itself. Pooling flatters them, so a study of
    # several stations gives them only station by station.
    not_pooled: frozenset[Indicator] = frozenset()
    trade_off: tuple[Indicator, ...] = ()  # the two that the user has chosen for that figure

    @cached_property
    def plots(self) -> tuple[str, ...]:
        """The figures. Choosing them looks at the pairs' times, which a table does not need."""
        return self.choose_plots()

    def label(self, indicator: Indicator) -> str:
        """The heading to print."""
        return self.labels.get(indicator.key, indicator.symbol)

    def withheld(self, sample: Sample, indicator: Indicator) -> bool:
        """True for an indicator that would mislead here, and that the user did not name."""
        chosen = indicator in self.by_parameter[sample.parameter]
        return not chosen and not sample.scale.suits(indicator)

    def shown(self, sample: Sample) -> list[Indicator]:
        """The indicators that are not withheld for this sample."""
        return [indicator for indicator in self.indicators if not self.withheld(sample, indicator)]

    def score(self, sample: Sample, indicator: Indicator, model: str) -> Score:
        """The indicator for each of the sample's groups, as it is reported."""
        if indicator in self.not_pooled and not sample.station_columns:
            return Score.undefined(len(sample.groups), Message("undefined-not-pooled"))
        if self.withheld(sample, indicator):
            reason = Message("undefined-relative-errors", reason=sample.scale.fitness.reason)
            return Score.undefined(len(sample.groups), reason)
        return sample.score(indicator, model)


def choose(study: Study, settings: Settings) -> Selection:
    """The indicators and figures that the settings ask for, with presets resolved."""
    names = settings.indicators
    if not names:
        raise InputError(Message("no-indicator-selected"))
    presets = {fold(name) for name in names}
    if study.pairs.members and presets.intersection(PRESETS):
        names = (*names, *(indicator.key for indicator in ENSEMBLE))
    if study.pairs.members and any(re.search("p.?factor", fold(rule)) for rule in settings.require):
        names = (*names, "p_factor")  # which brings the band's width
    given = resolve(names)
    names = (*names, *(added.key for added in with_width(given) if added not in given))
    named = resolve(name for name in names if fold(name) not in PRESETS)
    from_presets = resolve(presets.intersection(PRESETS) - {"recommended"})
    by_parameter = {}
    for parameter, scale in study.scales.items():
        own_names = _for_kind(names, [scale.kind])
        chosen = resolve(
            own_names, relative="recommended" not in presets or scale.fitness.observation
        )
        if not chosen:
            raise InputError(Message("no-indicator-selected"))
        if scale.quantity.circular and "recommended" in presets:
            asked = (*named, *from_presets)
            chosen = tuple(
                indicator for indicator in chosen if indicator.circular or indicator in asked
            )
        # What a preset holds but would mislead here keeps its column, with the reason in it.
        by_parameter[parameter] = tuple(
            indicator for indicator in chosen if indicator in named or scale.suits(indicator)
        )
    wanted = set(from_presets).union(*by_parameter.values())
    all_names = _for_kind(names, [scale.kind for scale in study.scales.values()])
    ordered = _interleaved(resolve(all_names), resolve(all_names, relative=False))
    labels = dict(EFDC_LABELS) if "efdc" in presets else {}
    rates_pbias = any(re.search("moriasi|donigian", fold(name)) for name in settings.ratings)
    if presets & {"moriasi", "pbias"} or (rates_pbias and "efdc" not in presets):
        labels["rme"] = PBIAS
    scores = {indicator for indicator in wanted if indicator.family == "efficiency"}
    unasked = scores - set(resolve(names))
    _check_plots(study, settings)
    return Selection(
        tuple(indicator for indicator in ordered if indicator in wanted),
        by_parameter,
        partial(_plots, study, settings),
        labels,
        not_pooled=frozenset(unasked if unasked and len(study.stations) > 1 else ()),
        trade_off=_trade_off(settings),
    )


def _trade_off(settings: Settings) -> tuple[Indicator, ...]:
    indicators = resolve(settings.trade_off)
    if indicators and (len(indicators) != 2 or any(own.ideal is None for own in indicators)):
        raise InputError(Message("trade-off-needs-two"))
    return indicators


def trade_off_indicators(chosen: tuple[Indicator, ...], sample: Sample) -> tuple[Indicator, ...]:
    """The user's two, or else the kind's own measures of scatter and of bias."""
    if chosen:
        return chosen
    usual = resolve(sample.kind.measures[-2:])
    if sample.quantity.circular or not all(map(sample.scale.suits, usual)):
        return resolve("rmse,me")
    return usual


def asks_for_rivers(settings: Settings) -> bool:
    """Whether the user lists floods or chooses the preset `watershed`."""
    return bool(settings.events) or "watershed" in map(fold, settings.indicators)


def _for_kind(names: Sequence[str], kinds: Sequence[Kind]) -> list[str]:
    """The names, with `recommended` as these kinds of study understand it."""
    expanded = []
    for name in names:
        if fold(name) == "recommended":
            expanded += [key for kind in kinds for key in kind.indicators]
        else:
            expanded.append(name)
    return expanded


def _interleaved(first: tuple[Indicator, ...], second: tuple[Indicator, ...]) -> list[Indicator]:
    """Both orders in one: what only `second` has goes just before its next shared indicator."""
    merged = list(first)
    position = len(merged)
    for indicator in reversed(second):
        if indicator in merged:
            position = merged.index(indicator)
        else:
            merged.insert(position, indicator)
    return merged


def cannot_plot(key: str, sample: Sample) -> str:
    """Why the figure cannot be drawn for the sample; empty if it can."""
    if FIGURES[key].needs_times and sample.time is None:
        return str(Message("cannot-plot-without-times"))
    if FIGURES[key].needs_casts and not _has_casts(sample):
        return str(Message("cannot-plot-without-casts"))
    if FIGURES[key].needs_against and not sample.has_against:
        return str(Message("cannot-plot-without-against"))
    if FIGURES[key].needs_places and len(station_places(sample)[0]) < LEAST_PLACES:
        return str(Message("cannot-plot-without-places", least=LEAST_PLACES))
    if key == "high_water" and not sample.kind.tidal:
        return str(Message("cannot-plot-high_water"))
    if key == "currents" and not _is_half_of_current(sample):
        return str(Message("cannot-plot-currents"))
    if FIGURES[key].needs_history and len(sample.successive) < FEWEST_TO_PLOT:
        return str(Message("cannot-plot-without-history", least=FEWEST_TO_PLOT))
    if FIGURES[key].of_all_runs and len(sample.models) < FEWEST_TO_PLOT:
        return str(Message("cannot-plot-few-runs", least=FEWEST_TO_PLOT))
    if not FIGURES[key].suits_directions and sample.quantity.circular:
        return str(Message("undefined-for-directions"))
    if FIGURES[key].longest_step:
        return _too_little_record(FIGURES[key], sample)
    return ""


def _too_little_record(figure: FigureType, sample: Sample) -> str:
    assert sample.time is not None
    times = np.sort(pd.unique(sample.time[~np.isnat(sample.time)]))
    step = usual_step(times)
    if step > figure.longest_step:
        return str(Message("cannot-plot-coarse-record", days=figure.longest_step))
    if len(times) * step < figure.least_days:
        return str(Message("cannot-plot-short-record", days=figure.least_days))
    return ""


def _is_half_of_current(sample: Sample) -> bool:
    vectors = find_vectors(sample.pairs.quantities)
    return any(sample.parameter in (vector.first, vector.second) for vector in vectors)


def _has_casts(sample: Sample) -> bool:
    if sample.depth is None or sample.time is None:
        return False
    known = ~np.isnan(sample.depth)
    casts = [key[known] for key in (sample.time, sample.series, sample.group_of_pair)]
    order = np.lexsort(casts)
    same_cast = np.all([key[order][1:] == key[order][:-1] for key in casts], axis=0)
    return bool((same_cast & (np.diff(sample.depth[known][order]) != 0)).any())


def _plots(study: Study, settings: Settings) -> tuple[str, ...]:
    def possible(key: str) -> bool:
        return any(not cannot_plot(key, sample) for sample in study.samples)

    if settings.plots is None:
        usual = {key for key in FIGURES if FIGURES[key].by_default}
        if study.has_many_runs or settings.trade_off:
            usual.add("trade_off")
        for sample in study.samples:
            kind = RIVER_FLOW if asks_for_rivers(settings) else sample.kind
            if study.in_memory and sample.time is not None and len(sample) >= _FEWEST_FOR_KIND:
                usual.update(kind.figures)
        if len(study.stations) > _FEW_STATIONS:
            usual -= {"duration", "cumulative_volume"}  # a report on many stations must stay short
        return tuple(key for key in FIGURES if key in usual and possible(key))
    if "all" in settings.plots:
        return tuple(filter(possible, FIGURES))
    return tuple(key for key in settings.plots if key != "none")


def _check_plots(study: Study, settings: Settings) -> None:
    """Refuse a figure that the user names, if no sample can have it."""
    if settings.plots is None or "all" in settings.plots or not study.in_memory:
        return
    for key in _plots(study, settings):
        if key == "time_series":
            times_for(study.pairs, Message("purpose-named-figure", key=key))
        if all(cannot_plot(key, sample) for sample in study.samples):
            reason = cannot_plot(key, study.samples[0])
            raise InputError(Message("cannot-plot", key=key, reason=reason))
