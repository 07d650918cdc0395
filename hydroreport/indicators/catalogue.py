"""The catalogue: finding indicators by name, presets, and users' own indicators."""

import inspect
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, get_args

from hydroreport.errors import InputError, unknown
from hydroreport.indicators.biases import BIASES
from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.differences import DIFFERENCES, WITH_NUMBER
from hydroreport.indicators.efficiencies import EFFICIENCIES
from hydroreport.indicators.ensemble import ENSEMBLE
from hydroreport.indicators.indicator import FAMILIES, Indicator, Kind, Unit, WordedKeys
from hydroreport.indicators.time_order import GaugeSeries, TimeOrderIndicator
from hydroreport.indicators.timing import TIMING, TIMING_WITH_NUMBER
from hydroreport.indicators.volumes import VOLUMES
from hydroreport.messages import Message

_BUILT_IN = (*DIFFERENCES, *BIASES, *VOLUMES, *EFFICIENCIES, *TIMING, *ENSEMBLE)
_registered: dict[str, Indicator] = {}

NOTATION = Message("indicator-notation")
NUMBERED_KEYS = WordedKeys(
    "indicator-example",
    "delta90 ae90 within20 within_abs0.15 above0.3 mdpo0.3 high_water_within0.5",
)
# EFDC Explorer's 17 statistics, in its order and under its labels.
EFDC_LABELS = {
    "mean_observed": "Mean Obs",
    "mean_predicted": "Mean Pred",
    "sd_observed": "SDO",
    "sd_predicted": "SDP",
    "me": "ME",
    "rme": "RME",
    "mae": "MAE",
    "rmse": "RMSE",
    "rrmse": "RRMSE",
    "srmse_range": "SRMSE",
    "crmse": "CRMSE",
    "r": "R",
    "r2": "R²",
    "nse": "NSE",
    "lme": "COE",
    "d": "IOA",
    "kge": "KGE",
}
PRESETS = WordedKeys("indicator-preset", "recommended paper efdc moriasi watershed coastal all")
_PRESET_KEYS = {
    "recommended": "mae rmse pmare delta95 me",
    "paper": "mae mse rmse srmse_mean pmare delta95 nse lme r r2 d c",
    "efdc": " ".join(EFDC_LABELS),
    "moriasi": "nse rsr rme r2 mae rmse",
    "coastal": "rmse me ae95 lag high_water_error low_water_error high_water_lag low_water_lag",
    "watershed": "mae rmse nse kge seasonal_skill rme high10_volume low50_volume annual_peak",
}
_RECOMMENDED_ABSOLUTE = "mae rmse srmse_range ae95 me"


def _spelling(name: str) -> str:
    """A name without what varies as people type it: `δ(95%)` is `delta95`, `R²` is `r2`."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("δ", "delta")
    return re.sub(r"[\s_()%]|-(?!\d)", "", plain.replace("±", "abs"))


_BY_NAME = {
    _spelling(name): indicator
    for indicator in _BUILT_IN
    for name in (indicator.key, indicator.symbol, *indicator.aliases)
}
_NUMBERED = {
    _spelling(prefix): maker for prefix, maker in (WITH_NUMBER | TIMING_WITH_NUMBER).items()
}


def catalogue() -> tuple[Indicator, ...]:
    """Every indicator, built in or registered, sorted by family."""
    families = list(FAMILIES)
    indicators = [*_BUILT_IN, *_registered.values()]
    return tuple(sorted(indicators, key=lambda indicator: families.index(indicator.family)))


@cache
def _built_in(name: str) -> Indicator | None:
    spelling = _spelling(name)
    if spelling in ("srmse", "nrmse"):
        raise InputError(Message("indicator-ambiguous", name=name))
    if spelling in _BY_NAME:
        return _BY_NAME[spelling]
    parts = re.fullmatch(r"([a-z]+)(\d*\.?\d+(?:e[+-]\d+)?)", spelling)
    if parts and parts[1] in _NUMBERED:
        return _numbered(parts[1], float(parts[2]))
    return None


@cache
def _numbered(prefix: str, number: float) -> Indicator | None:
    make_record, largest = _NUMBERED[prefix]
    if not 0 < number <= largest:
        return None
    indicator = make_record(number)
    return _BY_NAME.get(_spelling(indicator.key), indicator)


def find(name: str) -> Indicator:
    """The indicator with this key, symbol or other name, in upper or lower case."""
    indicator = _built_in(str(name)) or _registered.get(_spelling(str(name)))
    if indicator is None:
        names = [word for known in catalogue() for word in (known.key, *known.aliases)]
        what, fix = Message("indicator-word"), Message("indicator-see-list")
        raise unknown(what, name, [*names, *PRESETS], fix)
    return indicator


def resolve(names: str | Iterable[str], *, relative: bool = True) -> tuple[Indicator, ...]:
    """The indicators that keys and presets stand for, in order and without repeats.

    `relative` says whether relative errors mean something, which `recommended` depends on.
    A key with a minus sign before it, as in `recommended,-mae`, is taken out of those before.
    """
    indicators: list[Indicator] = []
    for name in names.split(",") if isinstance(names, str) else names:
        preset = str(name).strip().lower()
        if preset.startswith("-"):
            unwanted = find(preset[1:])
            indicators = [indicator for indicator in indicators if indicator != unwanted]
        elif preset == "all":
            indicators += catalogue()
        elif preset == "recommended" and not relative:
            indicators += map(find, _RECOMMENDED_ABSOLUTE.split())
        elif preset in _PRESET_KEYS:
            indicators += map(find, _PRESET_KEYS[preset].split())
        else:
            indicators.append(find(name))
    return tuple(dict.fromkeys(indicators))


def register(
    key: str,
    function: Callable[..., float | str],
    *,
    name: str = "",
    symbol: str = "",
    family: str = "other",
    formula: str = "",
    unit: Unit = "",
    ideal: float | None = None,
    range: tuple[float, float] = (-math.inf, math.inf),
    pitfall: str = "",
    extreme: bool = False,
    time_order: bool = False,
) -> Indicator:
    """Add your own indicator, or replace one that you added before.

    Parameters
    ----------
    key : str
        What to ask for in `indicators`: lower-case letters, digits and underscores.
    function : callable
        Gets `observed` and `predicted`, two float arrays with no missing values, and returns a
        number.
    name, symbol, formula, pitfall : str
        What reports print about it. The formula is in LaTeX.
    family : str
        Its heading in lists. Give "difference" only if it measures the size of the errors.
    unit : {"", "%", "data", "data²", "hours"}
        "data" is the unit of the observations.
    ideal : float, optional
        The value of a perfect model. Models are compared only if it is given.
    range : tuple of float
        Its lowest and highest possible values.
    extreme : bool
        True if it rests on a largest or smallest value. It then gets no confidence interval.
    time_order : bool
        True if it needs the times. The function is then called for one gauge and depth at a time,
        in time order, and also gets `time`, a datetime64 array. It may return a text, which says
        why there is no value. It gets no confidence interval.

    Returns
    -------
    Indicator
        The new record of the catalogue.

    Examples
    --------
    >>> import hydroreport as hr
    >>> _ = hr.register("excess", lambda observed, predicted: (predicted - observed).sum())
    >>> hr.score(observed=[1, 2], predicted=[2, 4], indicators="excess")
    {'excess': 3.0}
    """
    if not re.fullmatch(r"[a-z][a-z0-9_]*", key):
        raise InputError(Message("register-bad-key", key=key))
    if key in (*PRESETS, "n", "model") or _built_in(key):
        raise InputError(Message("register-key-taken", key=key))
    keywords = ["observed", "predicted", "time"] if time_order else ["observed", "predicted"]
    try:
        inspect.signature(function).bind(**dict.fromkeys(keywords))
    except TypeError:
        raise InputError(Message("register-keywords", key=key, keywords=keywords)) from None
    if family not in FAMILIES:
        raise unknown(Message("indicator-word-family"), family, FAMILIES)
    if unit not in get_args(Unit):
        raise unknown(Message("indicator-word-unit"), unit, get_args(Unit))

    def of_series(series: GaugeSeries) -> float | str:
        return function(observed=series.observed, predicted=series.predicted, time=series.time)

    def of_pairs(observed: Floats, predicted: Floats) -> Any:
        return function(observed=observed, predicted=predicted)

    fields: dict[str, Any] = {
        "key": key,
        "symbol": symbol or key,
        "family": family,
        "formula": formula,
        "range": range,
        "ideal": ideal,
        "unit": unit,
        "user_words": {"name": name or key, "pitfall": pitfall},
    }
    indicator: Indicator
    if time_order:
        indicator = TimeOrderIndicator(function=of_series, **fields)
    else:
        kind: Kind = "extreme" if extreme else "whole"
        indicator = Indicator(function=lambda sums: sums.apply(of_pairs), kind=kind, **fields)
    _registered[_spelling(key)] = indicator
    return indicator
