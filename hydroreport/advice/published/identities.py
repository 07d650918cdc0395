"""The rules that the indicators of any set of pairs obey, applied to printed values."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from hydroreport.advice.flags.cases import Case, new_case
from hydroreport.advice.published.headings import PrintedValue
from hydroreport.advice.published.rounding import Span, exact
from hydroreport.advice.published.table import PublishedRow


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
# RMSE over a scaled error gives the statistic of the observations that scales it. For each such
# indicator: the kind of case, and how to get the scaled error from the printed value.
SCALED_ERRORS: dict[str, tuple[str, Callable[[Span], Span]]] = {
    "nse": ("implied-sd", _rsr),
    "srmse_mean": ("implied-mean", Span.size),
    "rrmse": ("implied-mean", lambda percent: percent.times(exact(0.01))),
    "srmse": ("implied-scale", Span.size),
}


def impossible_values(row: PublishedRow) -> Iterator[Case]:
    """The values of one model that are out of range, or that contradict its others."""
    values = dict(row.values)
    # Many tools give NSE the name R².
    if "r2" in values and "nse" in values and not values["r2"].span.differs(values["nse"].span):
        del values["r2"]
    for key, value in list(values.items()):
        low, high = value.indicator.range
        for relation, end in (">=", low), ("<=", high):
            if _breaks(value.span, relation, exact(end)):
                yield _case(row, [values.pop(key)], kind="range", relation=relation, bound=end)
    broken = set()
    for key, relation, given, bound_of in IDENTITIES:
        used = [values[name] for name in (key, *given) if name in values]
        if len(used) <= len(given) or (key, relation) in broken or not _have_one_unit(used):
            continue
        # Two errors in one unit are rounded alike, which keeps their order.
        literal = all(value.indicator.unit == "data" for value in used)
        span, *given_spans = (value.number.span(literal=literal) for value in used)
        bound = bound_of(*given_spans)
        if _breaks(span, relation, bound):
            broken.add((key, relation))
            printed_digits = sum(map(str.isdigit, used[0].text.lstrip("−0.,")))
            yield _case(
                row,
                used,
                kind="identity",
                relation=relation,
                bound=bound.value,
                digits=min(max(printed_digits, 3), 6),
            )


def _breaks(span: Span, relation: str, bound: Span) -> bool:
    too_low = relation != "<=" and span.is_below(bound)
    too_high = relation != ">=" and bound.is_below(span)
    return too_low or too_high


def _have_one_unit(values: Sequence[PrintedValue]) -> bool:
    """False for MAE in cm beside RMSE in m, or beside an RMSE in percent."""
    units = {value.heading.unit for value in values if value.indicator.unit == "data"}
    in_percent = {value.heading.unit == "%" for value in values if value.indicator.unit}
    return len(units - {""}) < 2 and len(in_percent) < 2


def _case(row: PublishedRow, values: Sequence[PrintedValue], **numbers: Any) -> Case:
    figures = [f"{value.indicator.symbol} = {value.text}" for value in values]
    return new_case(row.case, model=row.model, figures=figures, **numbers)


def inconsistent_models(rivals: Sequence[PublishedRow]) -> Iterator[Case]:
    """Models that imply different standard deviations, or means, of the same observations."""
    for key, (kind, scaled_error) in SCALED_ERRORS.items():
        implied: dict[PublishedRow, Span] = {}
        for row in rivals:
            if "rmse" in row.values and key in row.values:
                scaled = scaled_error(row.values[key].span)
                if scaled.high > 0:  # a value that is out of range implies nothing
                    implied[row] = row.values["rmse"].span.size().times(scaled.inverse())
        if not implied:
            continue
        least = min(implied, key=lambda row: implied[row].high)
        most = max(implied, key=lambda row: implied[row].low)
        if implied[least].is_below(implied[most]):
            first, second = sorted((least, most), key=rivals.index)
            yield new_case(
                first.case,
                kind=kind,
                model=first.model,
                other=second.model,
                indicators=[first.values[name].indicator.symbol for name in ("rmse", key)],
                first=_finite_value(implied[first]),
                second=_finite_value(implied[second]),
            )


def _finite_value(span: Span) -> float:
    """The value, or else its lower end: an NSE printed as 1.000 implies only a least SD."""
    return span.value if math.isfinite(span.value) else span.low
