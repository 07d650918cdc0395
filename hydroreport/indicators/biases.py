"""Indicators of where the predictions lie and how they vary: summaries, bias and pattern."""

import math
from collections.abc import Sequence

import numpy as np

from hydroreport.indicators.blocks import (
    Block,
    Floats,
    Term,
    Values,
    observed_values,
    predicted_values,
    relative_errors,
)
from hydroreport.indicators.indicator import (
    ALL_ZERO,
    CONSTANT_OBSERVED,
    ZERO_MEAN,
    ZERO_PREDICTED_MEAN,
    Indicator,
    UndefinedCase,
)
from hydroreport.indicators.sums import Sums
from hydroreport.messages import Message

ANY = (-math.inf, math.inf)

_NO_PEAK = UndefinedCase(
    Message("undefined-no-peak"), lambda sums: sums.extreme(observed_values) <= 0
)


def _mean_direction(sums: Sums, term: Term) -> Values:
    def totals(block: Block) -> Sequence[Values]:
        angle = np.radians(term(block))
        return block.total(np.sin(angle)), block.total(np.cos(angle))

    east, north = sums.add_up(totals)
    # The second modulo turns a rounded 360 into 0.
    direction = np.degrees(np.arctan2(east, north)) % 360 % 360
    return np.where(np.hypot(east, north) > 1e-12 * sums.n, direction, np.nan)[()]


def _one_sided_mean_and_sd(sums: Sums, sign: int) -> tuple[Values, Values]:
    """The mean and standard deviation of δ, in percent, over the errors of one sign."""

    def totals(block: Block) -> Sequence[Values]:
        chosen = (sign * block.errors() > 0) & (block.observed != 0)
        delta: Floats = np.where(chosen, relative_errors(block), 0)
        return block.total(chosen), block.total(delta), block.total(delta, delta)

    count, total, squares = sums.add_up(totals)
    mean = total / count
    variance = squares / count - mean**2
    # A variance this small comes from rounding: the errors are all of one size.
    return 100 * mean, 100 * np.sqrt(np.where(variance <= 1e-14 * mean**2, 0.0, variance))


# The records are packed by hand: one argument a line would make the list hard to scan.
# fmt: off
def _mean_and_sd(side: str, letter: str, term: Term) -> tuple[Indicator, Indicator]:
    def mean(sums: Sums) -> Values:
        if sums.circular:
            return _mean_direction(sums, term)
        return sums.mean_observed if letter == "O" else sums.mean_predicted

    return (
        Indicator(
            f"mean_{side}", f"Mean {letter}", family="summary",
            formula=rf"\frac{{1}}{{n}}\sum {letter}_i",
            function=mean,
            range=ANY, ideal=None, unit="data", reference="efdc", circular=True,
            otherwise=Message("undefined-directions-cancel"),
        ),
        Indicator(
            f"sd_{side}", f"SD {letter}", family="summary",
            formula=rf"\sqrt{{\frac{{1}}{{n}}\sum ({letter}_i - \bar{{{letter}}})^2}}",
            function=lambda sums: sums.sd_observed if letter == "O" else sums.sd_predicted,
            ideal=None, unit="data", reference="efdc",
        ),
    )


def _errors_of_one_sign(side: str, sign: int) -> tuple[Indicator, ...]:
    condition = "e_i > 0" if sign > 0 else "e_i < 0"

    def size(key: str, symbol: str, position: int) -> Indicator:
        return Indicator(
            f"{key}_{side}", f"{symbol} {side}", family="bias",
            formula=rf"100\,\mathrm{{{key}}}(\delta_i : {condition})",
            function=lambda sums: _one_sided_mean_and_sd(sums, sign)[position],
            unit="%", reference="sobenko2023", scaled_by="observation", undefined_when=(ALL_ZERO,),
            otherwise=Message(f"undefined-none-{side}"),
        )

    share = Indicator(
        f"share_{side}", side.capitalize(), family="bias",
        formula=rf"\frac{{100}}{{n}}\,N({condition})",
        function=lambda sums: 100 * sums.count(lambda block: sign * block.errors() > 0) / sums.n,
        range=(0, 100), ideal=None, unit="%", reference="sobenko2023", circular=True,
    )
    return share, size("mean", "Mean", 0), size("sd", "SD", 1)


BIASES = (
    Indicator(
        "me", "ME", aliases=("mbe", "bias"), family="bias",
        formula=r"\frac{1}{n}\sum e_i",
        function=lambda sums: sums.me,
        range=ANY, unit="data", reference="efdc", circular=True,
    ),
    Indicator(
        "rme", "RME", aliases=("pbias",), family="bias",
        formula=r"100\,\frac{\mathrm{ME}}{|\bar{O}|}",
        function=lambda sums: 100 * sums.me / abs(sums.mean_observed),
        range=ANY, unit="%", reference="efdc", scaled_by="mean", undefined_when=(ZERO_MEAN,),
    ),
    *_errors_of_one_sign("over", 1),
    *_errors_of_one_sign("under", -1),
    Indicator(
        "kge_beta", "β", aliases=("mean_ratio",), family="bias",
        formula=r"\frac{\bar{P}}{\bar{O}}",
        function=lambda sums: sums.mean_predicted / sums.mean_observed,
        range=ANY, ideal=1, reference="gupta2009", scaled_by="mean", undefined_when=(ZERO_MEAN,),
    ),
    Indicator(
        "peak_ratio", "Peak ratio", family="bias",
        formula=r"\frac{P_{\max}}{O_{\max}}",
        function=lambda sums: sums.extreme(predicted_values) / sums.extreme(observed_values),
        range=ANY, ideal=1, kind="extreme", scaled_by="mean", undefined_when=(_NO_PEAK,),
    ),
    Indicator(
        "crmse", "CRMSE", aliases=("urmse", "ubrmse"), family="pattern",
        formula=r"\sqrt{\frac{1}{n}\sum (e_i - \bar{e})^2}",
        function=lambda sums: sums.crmse,
        unit="data", reference="taylor2001", circular=True,
    ),
    Indicator(
        "scatter_index", "SI", aliases=("si",), family="pattern",
        formula=r"\frac{\mathrm{CRMSE}}{|\bar{O}|}",
        function=lambda sums: sums.crmse / abs(sums.mean_observed),
        scaled_by="mean", undefined_when=(ZERO_MEAN,),
    ),
    Indicator(
        "slope", "Slope", family="pattern",
        formula=r"\frac{\sum (O_i - \bar{O})(P_i - \bar{P})}{\sum (O_i - \bar{O})^2}",
        function=lambda sums: sums.sop / sums.sso,
        range=ANY, ideal=1, undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "intercept", "Intercept", family="pattern",
        formula=r"\bar{P} - r\,\frac{\sigma_P}{\sigma_O}\,\bar{O}",
        function=lambda sums: sums.mean_predicted - sums.sop / sums.sso * sums.mean_observed,
        range=ANY, unit="data", undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "kge_alpha", "α", aliases=("sd_ratio", "rsd"), family="pattern",
        formula=r"\frac{\sigma_P}{\sigma_O}",
        function=lambda sums: sums.sd_predicted / sums.sd_observed,
        ideal=1, reference="gupta2009", undefined_when=(CONSTANT_OBSERVED,),
    ),
    Indicator(
        "kge_gamma", "γ", family="pattern",
        formula=r"\frac{\sigma_P / \bar{P}}{\sigma_O / \bar{O}}",
        function=lambda sums: (
            sums.sd_predicted / sums.sd_observed * sums.mean_observed / sums.mean_predicted
        ),
        range=ANY, ideal=1, reference="kling2012", scaled_by="mean",
        undefined_when=(CONSTANT_OBSERVED, ZERO_MEAN, ZERO_PREDICTED_MEAN),
    ),
    *_mean_and_sd("observed", "O", observed_values),
    *_mean_and_sd("predicted", "P", predicted_values),
)
# fmt: on
