"""Efficiency, correlation and agreement: scores that depend on how widely the observations vary."""

import math
from collections.abc import Sequence

import numpy as np

from hydroreport.indicators.blocks import Block, Floats, Values
from hydroreport.indicators.indicator import (
    CONSTANT_OBSERVED,
    CONSTANT_PREDICTED,
    ZERO_MEAN,
    ZERO_PREDICTED_MEAN,
    Indicator,
    UndefinedCase,
)
from hydroreport.indicators.sums import Sums
from hydroreport.indicators.time_order import GaugeSeries, SeriesValue, TimeOrderIndicator
from hydroreport.messages import Message

UP_TO_1 = (-math.inf, 1)

_VARYING = (CONSTANT_OBSERVED, CONSTANT_PREDICTED)
_NOT_POSITIVE = UndefinedCase(
    Message("undefined-no-logarithm"),
    lambda sums: sums.count(lambda block: (block.observed <= 0) | (block.predicted <= 0)) > 0,
)


def _kge(sums: Sums, r: Values, variability: Values) -> Values:
    # Constant predictions have no r. Taking 0 gives the observed mean its benchmark of −0.41.
    r = np.where(CONSTANT_PREDICTED.applies(sums), 0.0, r)
    return 1 - np.sqrt((r - 1) ** 2 + (variability - 1) ** 2 + (sums.me / sums.mean_observed) ** 2)


def _kge_2012(sums: Sums) -> Values:
    sd_ratio = sums.sd_predicted / sums.sd_observed
    return _kge(sums, sums.r, sd_ratio * sums.mean_observed / sums.mean_predicted)


def _ranks(values: Floats) -> Floats:
    _, position, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties - 1) / 2)[position]


def _spearman(sums: Sums) -> Values:
    return sums.apply(lambda observed, predicted: Sums(_ranks(observed), _ranks(predicted)).r)


def _duration_overlap(observed: Floats, predicted: Floats) -> float:
    difference = np.sort(predicted) / predicted.sum() - np.sort(observed) / observed.sum()
    return 1 - np.abs(difference).sum() / 2


def _log_nse(sums: Sums) -> Values:
    def logs(block: Block) -> Floats:
        # A stand-in for values with no logarithm, whose segments are undefined anyway.
        return np.log(np.where(block.observed > 0, block.observed, 1))

    def totals(block: Block) -> Sequence[Values]:
        error = np.log(np.where(block.predicted > 0, block.predicted, 1)) - logs(block)
        return [block.total(error, error)]

    return 1 - sums.add_up(totals)[0] / sums.squares(logs)


def _seasonal_skill(series: GaugeSeries) -> SeriesValue:
    months = series.clock.astype("datetime64[M]").astype(np.int64)
    calendar_months = months % 12
    counts = np.bincount(calendar_months)
    # A month that was seen in one year only would be predicted by its own observations.
    if len(np.unique(months)) < 2 * np.count_nonzero(counts):
        return Message("undefined-too-short-for-seasons")
    means = np.bincount(calendar_months, series.observed) / np.maximum(counts, 1)
    calendar_errors = means[calendar_months] - series.observed
    if np.allclose(means[calendar_months], series.observed, rtol=1e-12, atol=0):
        return Message("undefined-calendar-is-exact")
    return 1 - np.sum((series.predicted - series.observed) ** 2) / np.sum(calendar_errors**2)


def _agreement_index(sums: Sums) -> Values:
    return 1 - sums.sse / sums.potential_squared


def _refined_agreement_index(sums: Sums) -> Values:
    ratio = sums.sae / (2 * sums.sao)
    return np.where(ratio <= 1, 1 - ratio, 1 / ratio - 1)[()]


# The records are packed by hand: one argument a line would make the list hard to scan.
# fmt: off
EFFICIENCIES = (
    Indicator(
        "nse", "NSE", aliases=("nash", "nash_sutcliffe"), family="efficiency",
        formula=r"1 - \frac{\sum e_i^2}{\sum (O_i - \bar{O})^2}",
        function=lambda sums: 1 - sums.sse / sums.sso,
        range=UP_TO_1, ideal=1, reference="nash1970", undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "lme", "LME", aliases=("coe", "e1", "lm_index"), family="efficiency",
        formula=r"1 - \frac{\sum |e_i|}{\sum |O_i - \bar{O}|}",
        function=lambda sums: 1 - sums.sae / sums.sao,
        range=UP_TO_1, ideal=1, reference="legates1999", kind="two_pass",
        undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "kge", "KGE", aliases=("kge2009",), family="efficiency",
        formula=r"1 - \sqrt{(r - 1)^2 + \left(\frac{\sigma_P}{\sigma_O} - 1\right)^2"
        r" + \left(\frac{\bar{P}}{\bar{O}} - 1\right)^2}",
        function=lambda sums: _kge(sums, sums.r, sums.sd_predicted / sums.sd_observed),
        range=UP_TO_1, ideal=1, reference="gupta2009", scaled_by="mean",
        undefined_when=(CONSTANT_OBSERVED, ZERO_MEAN),
    ),
    Indicator(
        "kge2012", "KGE′", aliases=("kge_prime",), family="efficiency",
        formula=r"1 - \sqrt{(r - 1)^2"
        r" + \left(\frac{\sigma_P / \bar{P}}{\sigma_O / \bar{O}} - 1\right)^2"
        r" + \left(\frac{\bar{P}}{\bar{O}} - 1\right)^2}",
        function=_kge_2012,
        range=UP_TO_1, ideal=1, reference="kling2012", scaled_by="mean",
        undefined_when=(CONSTANT_OBSERVED, ZERO_MEAN, ZERO_PREDICTED_MEAN),
    ),
    Indicator(
        "kge_np", "KGEnp", family="efficiency",
        formula=r"1 - \sqrt{(r_s - 1)^2 + \left(\frac{1}{2}\sum \left|\frac{P_{(k)}}{n\bar{P}}"
        r" - \frac{O_{(k)}}{n\bar{O}}\right|\right)^2"
        r" + \left(\frac{\bar{P}}{\bar{O}} - 1\right)^2}",
        function=lambda sums: _kge(sums, _spearman(sums), sums.apply(_duration_overlap)),
        range=UP_TO_1, ideal=1, reference="pool2018", kind="whole", scaled_by="mean",
        undefined_when=(CONSTANT_OBSERVED, ZERO_MEAN, ZERO_PREDICTED_MEAN),
    ),
    Indicator(
        "log_nse", "log NSE", aliases=("lnnse",), family="efficiency",
        formula=r"1 - \frac{\sum (\ln P_i - \ln O_i)^2}"
        r"{\sum \left(\ln O_i - \frac{1}{n}\sum \ln O_j\right)^2}",
        function=_log_nse,
        range=UP_TO_1, ideal=1, reference="krause2005", scaled_by="mean",
        undefined_when=(CONSTANT_OBSERVED, _NOT_POSITIVE),
    ),
    Indicator(
        "rsr", "RSR", family="efficiency",
        formula=r"\frac{\mathrm{RMSE}}{\sigma_O}",
        function=lambda sums: sums.rmse / sums.sd_observed,
        reference="moriasi2007", undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "ve", "VE", family="efficiency",
        formula=r"1 - \frac{\sum |e_i|}{\left|\sum O_i\right|}",
        function=lambda sums: 1 - sums.sae / sums.n / abs(sums.mean_observed),
        range=UP_TO_1, ideal=1, reference="criss2008", scaled_by="mean",
        undefined_when=(ZERO_MEAN,),
    ),
    Indicator(
        "persistence", "CP", aliases=("cp",), family="efficiency",
        formula=r"1 - \frac{\sum_{i>1} e_i^2}{\sum_{i>1} (O_i - O_{i-1})^2}",
        function=lambda sums: 1 - sums.steps[0] / sums.steps[1],
        range=UP_TO_1, ideal=1, reference="kitanidis1980", kind="sequence",
        undefined_when=(CONSTANT_OBSERVED,),
    ),
    TimeOrderIndicator(
        "seasonal_skill", "Seasonal skill", family="efficiency",
        formula=r"1 - \frac{\sum e_i^2}{\sum (O_i - \bar{O}_{\mathrm{month}(i)})^2}",
        function=_seasonal_skill,
        range=UP_TO_1, ideal=1, reference="schaefli2007",
    ),
    Indicator(
        "r", "r", aliases=("pearson", "pearson_r", "cc"), family="correlation",
        formula=r"\frac{\sum (O_i - \bar{O})(P_i - \bar{P})}"
        r"{\sqrt{\sum (O_i - \bar{O})^2 \sum (P_i - \bar{P})^2}}",
        function=lambda sums: sums.r,
        range=(-1, 1), ideal=1, reference="sobenko2023", undefined_when=_VARYING,
    ),
    Indicator(
        "r2", "R²", aliases=("r_squared", "r^2"), family="correlation",
        formula="r^2",
        function=lambda sums: sums.r**2,
        range=(0, 1), ideal=1, reference="sobenko2023", undefined_when=_VARYING,
    ),
    Indicator(
        "spearman", "ρ", aliases=("rho", "spearman_r"), family="correlation",
        formula=r"r(\mathrm{rank}\,O,\ \mathrm{rank}\,P)",
        function=_spearman,
        range=(-1, 1), ideal=1, kind="whole", undefined_when=_VARYING,
    ),
    Indicator(
        "d", "d", aliases=("ioa", "willmott"), family="agreement",
        formula=r"1 - \frac{\sum e_i^2}{\sum \left(|P_i - \bar{O}| + |O_i - \bar{O}|\right)^2}",
        function=_agreement_index,
        range=(0, 1), ideal=1, reference="willmott1981", kind="two_pass",
        undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "c", "c", family="agreement",
        formula=r"d \cdot r",
        function=lambda sums: _agreement_index(sums) * sums.r,
        range=(-1, 1), ideal=1, reference="camargo1997", kind="two_pass", undefined_when=_VARYING,
    ),
    Indicator(
        "d1", "d₁", aliases=("md",), family="agreement",
        formula=r"1 - \frac{\sum |e_i|}{\sum \left(|P_i - \bar{O}| + |O_i - \bar{O}|\right)}",
        function=lambda sums: 1 - sums.sae / sums.potential,
        range=(0, 1), ideal=1, reference="legates1999", kind="two_pass",
        undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "dr", "dᵣ", family="agreement",
        formula=r"\frac{2\sum |O_i - \bar{O}| - \sum |e_i|}"
        r"{\max\left(2\sum |O_i - \bar{O}|,\ \sum |e_i|\right)}",
        function=_refined_agreement_index,
        range=(-1, 1), ideal=1, reference="willmott2012", kind="two_pass",
        undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "ccc", "CCC", aliases=("concordance",), family="agreement",
        formula=r"\frac{2\,r\,\sigma_O\,\sigma_P}"
        r"{\sigma_O^2 + \sigma_P^2 + (\bar{P} - \bar{O})^2}",
        function=lambda sums: 2 * sums.sop / (sums.sso + sums.ssp + sums.n * sums.me**2),
        range=(-1, 1), ideal=1, reference="lin1989", undefined_when=(CONSTANT_OBSERVED,),
    ),
)
# fmt: on
