"""Which indicators and figures are reported."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from hydroreport.errors import InputError
from hydroreport.figure_types import FIGURES
from hydroreport.indicators import EFDC_LABELS, Indicator, Score, resolve
from hydroreport.scoring.calendar import times_for
from hydroreport.scoring.sample import Sample
from hydroreport.scoring.study import Study
from hydroreport.settings import Settings, fold


@dataclass(frozen=True, eq=False)
class Selection:
    """Presets resolved for a study. `recommended` differs from one parameter to another."""

    indicators: tuple[Indicator, ...]
    by_parameter: Mapping[str, tuple[Indicator, ...]]
    plots: tuple[str, ...]
    labels: Mapping[str, str]

    def label(self, indicator: Indicator) -> str:
        """The heading to print."""
        return self.labels.get(indicator.key, indicator.symbol)

    def withheld(self, sample: Sample, indicator: Indicator) -> bool:
        """True for an indicator that is there for another parameter and would mislead here."""
        chosen = indicator in self.by_parameter[sample.parameter]
        return not chosen and not sample.scale.suits(indicator)

    def score(self, sample: Sample, indicator: Indicator, model: str) -> Score:
        """The indicator for each of the sample's groups, as it is reported."""
        if self.withheld(sample, indicator):
            reason = f"relative errors mean nothing here: {sample.scale.fitness.reason}"
            size = len(sample.groups)
            return Score(np.full(size, np.nan), np.full(size, reason, object))
        return sample.score(indicator, model)


def choose(study: Study, settings: Settings) -> Selection:
    names = settings.indicators
    if not names:
        raise InputError("No indicator is selected. Choose at least one, or 'recommended'.")
    presets = {fold(name) for name in names}
    by_parameter = {}
    for parameter, scale in study.scales.items():
        chosen = resolve(names, relative="recommended" not in presets or scale.fitness.observation)
        if scale.quantity.circular and "recommended" in presets:
            asked = resolve(name for name in names if fold(name) != "recommended")
            chosen = tuple(each for each in chosen if each.circular or each in asked)
        by_parameter[parameter] = chosen
    wanted = {each for chosen in by_parameter.values() for each in chosen}
    ordered = _interleaved(resolve(names), resolve(names, relative=False))
    return Selection(
        tuple(each for each in ordered if each in wanted),
        by_parameter,
        _plots(study, settings),
        EFDC_LABELS if "efdc" in presets else {},
    )


def _interleaved(first: tuple[Indicator, ...], second: tuple[Indicator, ...]) -> list[Indicator]:
    """Both orders in one: what only `second` has goes just before its next shared indicator."""
    merged = list(first)
    position = len(merged)
    for each in reversed(second):
        if each in merged:
            position = merged.index(each)
        else:
            merged.insert(position, each)
    return merged


def cannot_plot(key: str, sample: Sample) -> str:
    """Why the figure cannot be drawn for the sample; empty if it can."""
    if FIGURES[key].needs_times and sample.time is None:
        return "it needs a column of times"
    if FIGURES[key].needs_casts and not _has_casts(sample):
        return "it needs observations at several depths at one time and station"
    if not FIGURES[key].suits_directions and sample.quantity.circular:
        return "it has no meaning for directions"
    return ""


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
        return tuple(key for key in FIGURES if FIGURES[key].by_default and possible(key))
    if "all" in settings.plots:
        return tuple(filter(possible, FIGURES))
    keys = tuple(key for key in settings.plots if key != "none")
    for key in keys if study.in_memory else ():
        if key == "time_series":
            times_for(study.pairs, f"The figure {key!r}")
        if not possible(key):
            reason = cannot_plot(key, study.samples[0])
            raise InputError(f"The figure {key!r} cannot be drawn: {reason}.")
    return keys
