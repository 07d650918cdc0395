"""What any set of pairs obeys, applied to printed figures."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from hydroreport.advice.flags.cases import Case
from hydroreport.advice.published.headings import Printed
from hydroreport.advice.published.rounding import Span, exact
from hydroreport.advice.published.table import Row


class Identity(NamedTuple):
    """The indicator `key` is at least, at most or equal to `bound` of the `given` ones."""

    key: str
    relation: Literal[">=", "<=", "=="]
    given: tuple[str, ...]
    bound: Callable[..., Span] = lambda span: span


def _rsr(nse: Span) -> Span:
    """x = √(1 − NSE), the RMSE in observed standard deviations."""
    return nse.subtracted_from(1).root()


# By the triangle inequality, the root of d's denominator is within x of 2, in those units.
def _least_d(nse: Span) -> Span:
    value, high, low = (1 - (x / (2 - x)) ** 2 if x < 2 else -math.inf for x in _rsr(nse))
    return Span(value, low, high)


def _most_d(nse: Span) -> Span:
    value, high, low = (1 - (x / (2 + x)) ** 2 for x in _rsr(nse))
    return Span(value, low, high)


IDENTITIES = (
    Identity("mae", "<=", ("rmse",)),
    Identity("mae", "<=", ("mse",), Span.root),
    Identity("mse", "==", ("rmse",), Span.squared),
    Identity("mae", ">=", ("me",), Span.size),
    Identity("rmse", ">=", ("me",), Span.size),
    Identity("rmse", "<=", ("max_error",)),
    Identity("c", "==", ("d", "r"), Span.times),
    Identity("r2", "==", ("r",), Span.squared),
    Identity("nse", "<=", ("r",), Span.squared),
    Identity("nse", "<=", ("r2",)),
    Identity("kge", "<=", ("r",)),
    Identity("d", ">=", ("nse",), _least_d),
    Identity("d", "<=", ("nse",), _most_d),
)
# What of the observations a data-unit error and a scaled one imply, and the divisor that it is.
IMPLIED: tuple[tuple[str, str, str, Callable[[Span], Span]], ...] = (
    ("SD", "rmse", "nse", _rsr),
    ("mean", "rmse", "srmse_mean", Span.size),
    ("mean", "rmse", "rrmse", lambda percent: percent.times(exact(0.01))),
    ("mean or range", "rmse", "srmse", Span.size),
)


def impossible(row: Row) -> Iterator[Case]:
    """The figures of one model that are out of range, or that contradict its others."""
    figures = dict(row.figures)
    # Many tools give NSE the name R².
    if "r2" in figures and "nse" in figures and not figures["r2"].span.differs(figures["nse"].span):
        del figures["r2"]
    for key, figure in list(figures.items()):
        low, high = figure.heading.indicator.range
        for relation, end in (">=", low), ("<=", high):
            if _breaks(figure.span, relation, exact(end)):
                yield _case(row, relation, [figures.pop(key)], end)
    told = set()
    for key, relation, given, bound in IDENTITIES:
        used = [figures[name] for name in (key, *given) if name in figures]
        if len(used) > len(given) and (key, relation) not in told and _one_unit(used):
            # Two errors in one unit are rounded alike, which keeps their order.
            literal = all(each.heading.indicator.unit == "data" for each in used)
            own, *others = (each.number.span(literal=literal) for each in used)
            limit = bound(*others)
            if _breaks(own, relation, limit):
                told.add((key, relation))
                yield _case(row, relation, used, limit.value)


def _breaks(span: Span, relation: str, bound: Span) -> bool:
    return (relation != "<=" and span.is_below(bound)) or (
        relation != ">=" and bound.is_below(span)
    )


def _one_unit(figures: Sequence[Printed]) -> bool:
    """False for MAE in cm beside RMSE in m, or beside an RMSE in percent."""
    units = {each.heading.unit for each in figures if each.heading.indicator.unit == "data"}
    percent = {each.heading.unit == "%" for each in figures if each.heading.indicator.unit}
    return len(units - {""}) < 2 and len(percent) < 2


def _case(row: Row, relation: str, used: Sequence[Printed], bound: float) -> Case:
    return {
        "rule": relation,
        "model": row.model,
        "place": list(row.case),
        "figures": [f"{each.heading.indicator.symbol} = {each.text}" for each in used],
        "bound": bound,
        "digits": min(max(sum(map(str.isdigit, used[0].text.lstrip("−0.,"))), 3), 6),
    }


def inconsistent(rivals: Sequence[Row]) -> Iterator[Case]:
    """Models scored on the same observations imply one standard deviation of them, and one mean."""
    for what, error, scaled, divisor in IMPLIED:
        implied = {
            row: row.figures[error].span.size().times(divisor(row.figures[scaled].span).inverse())
            for row in rivals
            if error in row.figures
            and scaled in row.figures
            # A figure that is out of range implies nothing.
            and divisor(row.figures[scaled].span).high > 0
        }
        if not implied:
            continue
        least = min(implied, key=lambda row: implied[row].high)
        most = max(implied, key=lambda row: implied[row].low)
        if implied[least].is_below(implied[most]):
            first, second = sorted((least, most), key=rivals.index)
            yield {
                "rule": "implied",
                "what": what,
                "model": first.model,
                "other": second.model,
                "place": list(first.case),
                "figures": [first.figures[key].heading.indicator.symbol for key in (error, scaled)],
                "first": _shown(implied[first]),
                "second": _shown(implied[second]),
            }


def _shown(span: Span) -> float:
    """An NSE printed as 1.000 implies only a least SD."""
    return span.value if math.isfinite(span.value) else span.low
