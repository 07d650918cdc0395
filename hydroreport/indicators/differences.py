"""Difference-based indicators: the size of the errors themselves."""

import math
from collections.abc import Callable

import numpy as np

from hydroreport.indicators.blocks import (
    Block,
    Values,
    absolute_errors,
    observed_values,
    relative_errors,
)
from hydroreport.indicators.indicator import ALL_ZERO, CONSTANT_OBSERVED, ZERO_MEAN, Indicator
from hydroreport.indicators.sums import Sums


def _observed_range(sums: Sums) -> Values:
    return sums.extreme(observed_values) - sums.extreme(observed_values, np.minimum)


def _smape(sums: Sums) -> Values:
    def totals(block: Block) -> list[Values]:
        size = np.abs(block.observed) + np.abs(block.predicted)
        return [block.total(2 * absolute_errors(block) / np.where(size == 0, 1, size))]

    return 100 * sums.add_up(totals)[0] / sums.n


def _median_error(sums: Sums) -> Values:
    middle = (sums.n + 1) / 2
    lower = sums.ranked(absolute_errors, np.floor(middle))
    upper = sums.ranked(absolute_errors, np.ceil(middle))
    return (lower + upper) / 2


# The records are packed by hand: one argument a line would make the list hard to scan.
# fmt: off
def relative_quantile(percent: float) -> Indicator:
    """The record of `delta95` and its like."""
    return Indicator(
        f"delta{percent:g}", f"δ{percent:g}", family="difference", number=percent,
        formula=rf"100\,Q_{{{percent / 100:g}}}(\delta)",
        function=lambda sums: 100 * sums.quantile(relative_errors, percent, sums.n_relative),
        unit="%", reference="sobenko2023", kind="quantile", scaled_by="observation",
        undefined_when=(ALL_ZERO,),
    )


def absolute_quantile(percent: float) -> Indicator:
    """The record of `ae95` and its like."""
    return Indicator(
        f"ae{percent:g}", f"AE{percent:g}", family="difference", number=percent,
        formula=rf"Q_{{{percent / 100:g}}}(|e|)",
        function=lambda sums: sums.quantile(absolute_errors, percent, sums.n),
        unit="data", kind="quantile", circular=True,
    )


def relative_share(percent: float) -> Indicator:
    """The record of `within10` and its like."""
    return Indicator(
        f"within{percent:g}", f"Within {percent:g}%", family="difference", number=percent,
        formula=rf"\frac{{100}}{{m}}\,N(\delta_i \le {percent / 100:g})",
        function=lambda sums: 100 * sums.within(relative_errors, percent / 100) / sums.n_relative,
        range=(0, 100), ideal=100, unit="%", reference="sobenko2023", scaled_by="observation",
        undefined_when=(ALL_ZERO,),
    )


def absolute_share(limit: float) -> Indicator:
    """The record of `within_abs0.15` and its like."""
    return Indicator(
        f"within_abs{limit:g}", f"Within ±{limit:g}", family="difference", number=limit,
        formula=rf"\frac{{100}}{{n}}\,N(|e_i| \le {limit:g})",
        function=lambda sums: 100 * sums.within(absolute_errors, limit) / sums.n,
        range=(0, 100), ideal=100, unit="%", circular=True,
    )


def outlier_share(side: str, limit: float) -> Indicator:
    """The record of `above0.3`, `below0.3` and their like."""
    sign, relation = (1, ">") if side == "above" else (-1, "< -")

    def share(sums: Sums) -> Values:
        return 100 - 100 * sums.within(lambda block: sign * block.errors(), limit) / sums.n

    return Indicator(
        f"{side}{limit:g}", f"Over {limit:g} {side}", family="bias", number=limit,
        formula=rf"\frac{{100}}{{n}}\,N(e_i {relation} {limit:g})",
        function=share,
        range=(0, 100), unit="%", circular=True,
    )


# Keys that end in a number. By prefix: what makes the record, and the largest number allowed.
WITH_NUMBER: dict[str, tuple[Callable[[float], Indicator], float]] = {
    "delta": (relative_quantile, 100),
    "ae": (absolute_quantile, 100),
    "within": (relative_share, math.inf),
    "within_abs": (absolute_share, math.inf),
    "above": (lambda limit: outlier_share("above", limit), math.inf),
    "below": (lambda limit: outlier_share("below", limit), math.inf),
}

DIFFERENCES = (
    Indicator(
        "mae", "MAE", family="difference",
        formula=r"\frac{1}{n}\sum |e_i|",
        function=lambda sums: sums.sae / sums.n,
        unit="data", reference="fox1981", circular=True,
    ),
    Indicator(
        "mse", "MSE", family="difference",
        formula=r"\frac{1}{n}\sum e_i^2",
        function=lambda sums: sums.sse / sums.n,
        unit="data²", reference="fox1981", circular=True,
    ),
    Indicator(
        "rmse", "RMSE", aliases=("rmsd",), family="difference",
        formula=r"\sqrt{\frac{1}{n}\sum e_i^2}",
        function=lambda sums: sums.rmse,
        unit="data", reference="fox1981", circular=True,
    ),
    Indicator(
        "srmse_mean", "RMSE/mean", aliases=("nrmse_mean",), family="difference",
        formula=r"\frac{\mathrm{RMSE}}{|\bar{O}|}",
        function=lambda sums: sums.rmse / abs(sums.mean_observed),
        reference="sobenko2023", scaled_by="mean", undefined_when=(ZERO_MEAN,),
    ),
    Indicator(
        "rrmse", "RRMSE", family="difference",
        formula=r"100\,\frac{\mathrm{RMSE}}{|\bar{O}|}",
        function=lambda sums: 100 * sums.rmse / abs(sums.mean_observed),
        unit="%", reference="efdc", scaled_by="mean", undefined_when=(ZERO_MEAN,),
    ),
    Indicator(
        "srmse_range", "RMSE/range", family="difference",
        formula=r"100\,\frac{\mathrm{RMSE}}{O_{\max} - O_{\min}}",
        function=lambda sums: 100 * sums.rmse / _observed_range(sums),
        unit="%", reference="efdc", kind="extreme", undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "pmare", "PMARE", aliases=("mape", "pmrae"), family="difference",
        formula=r"\frac{100}{m}\sum \delta_i",
        function=lambda sums: 100 * sums.sum_relative / sums.n_relative,
        unit="%", reference="ali2014", scaled_by="observation", undefined_when=(ALL_ZERO,),
    ),
    relative_quantile(95),
    absolute_quantile(95),
    relative_share(5),
    relative_share(10),
    Indicator(
        "max_error", "MaxAE", aliases=("maxae",), family="difference",
        formula=r"\max |e_i|",
        function=lambda sums: sums.extreme(absolute_errors),
        unit="data", kind="extreme", circular=True,
    ),
    Indicator(
        "median_error", "MdAE", aliases=("mdae", "medae"), family="difference",
        formula=r"\mathrm{median}\,|e_i|",
        function=_median_error,
        unit="data", kind="quantile", circular=True,
    ),
    Indicator(
        "mae_mean", "MAE/mean", aliases=("rmae",), family="difference",
        formula=r"100\,\frac{\mathrm{MAE}}{|\bar{O}|}",
        function=lambda sums: 100 * sums.sae / sums.n / abs(sums.mean_observed),
        unit="%", scaled_by="mean", undefined_when=(ZERO_MEAN,),
    ),
    Indicator(
        "smape", "sMAPE", family="difference",
        formula=r"\frac{100}{n}\sum \frac{2\,|e_i|}{|O_i| + |P_i|}",
        function=_smape,
        range=(0, 200), unit="%", scaled_by="observation",
    ),
)
# fmt: on
