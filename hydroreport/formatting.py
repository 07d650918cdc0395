"""Numbers as an engineer writes them: by significant figures, never a misleading 0.00 or 1.00."""

import math
from collections.abc import Callable

UNDEFINED = "–"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_DECIMALS = 8


def significant(value: float, digits: int = 3, *, ideal: float | None = None) -> str:
    """Round to `digits` significant figures, with more where it would be mistaken for `ideal`.

    >>> significant(0.000512), significant(12345.6), significant(0.99962, ideal=1)
    ('0.000512', '12,346', '0.9996')
    """
    if not math.isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    exponent = int(power)
    if not -5 < exponent < 9:
        text = f"{mantissa}×{power_of_ten(exponent)}"
    else:
        decimals = max(digits - 1 - exponent, 0)
        if ideal and not math.isclose(value, ideal, rel_tol=1e-12):
            # One more figure where the third would only say "0.999" of both 0.9986 and 0.9994.
            decimals += abs(round(value, decimals) - ideal) < 0.0015 * ideal and digits > 2
            while round(value, decimals) == ideal and decimals < _MOST_DECIMALS:
                decimals += 1
        text = f"{value:,.{decimals}f}"
    return text.replace("-", "−")


def decimals_of(value: float) -> int:
    """Count the decimals that give a value three significant figures."""
    if not math.isfinite(value) or value == 0:
        return 0
    return max(2 - int(f"{value:.2e}".partition("e")[2]), 0)


def fixed(value: float, decimals: int, *, ideal: float | None = None) -> str:
    """Give a value with the decimals of its column, or more if it would be mistaken for `ideal`.

    >>> fixed(-1.766, 2), fixed(-0.001, 2), fixed(0.9994, 2, ideal=1)
    ('−1.77', '0.00', '0.999')
    """
    if not abs(value) < 1e9 or decimals > _MOST_DECIMALS:
        return significant(value)
    while round(value, decimals) == ideal != value and decimals < _MOST_DECIMALS:
        decimals += 1
    return f"{value:z,.{decimals}f}".replace("-", "−")


def exact(value: float) -> str:
    """Give a round number, or one that was typed, with just the digits that it has.

    >>> exact(0.25), exact(4000.0), exact(2e-6)
    ('0.25', '4,000', '2×10⁻⁶')
    """
    digits = len(f"{abs(value):.14e}".partition("e")[0].replace(".", "").rstrip("0"))
    return significant(value, max(digits, 1))


def power_of_ten(exponent: int) -> str:
    """`10⁶`."""
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def with_unit(number: str, unit: str) -> str:
    """Join a formatted number and its unit; % and ° take no space."""
    if not unit or number == UNDEFINED:
        return number
    return number + unit if unit in ("%", "°") else f"{number} {unit}"


def amount(value: float, unit: str = "") -> str:
    """Give a value to three significant figures, with its unit: `0.150 m`."""
    return with_unit(significant(value), unit)


def amount_apart(value: float, other: float, unit: str = "") -> str:
    """Give a value with enough figures to tell it from another.

    >>> amount_apart(12.809, 12.848), amount_apart(12.809, 14.0)
    ('12.81', '12.8')
    """
    for digits in range(3, 10):
        if significant(value, digits) != significant(other, digits):
            return with_unit(significant(value, digits), unit)
    return amount(value, unit)


def score(value: float, digits: int = 2) -> str:
    """Give a score whose best value is 1, so that 0.9994 does not read as 1.0."""
    return significant(value, digits, ideal=1)


def share(percent: float) -> str:
    """Give a whole percentage, with more figures where it would wrongly read 0% or 100%.

    >>> share(66.7), share(0.31), share(99.96), share(100)
    ('67%', '0.31%', '99.96%', '100%')
    """
    if math.isclose(percent, 100, abs_tol=1e-6):  # a sum of shares is rarely exact in binary
        return "100%"
    whole = round(percent)
    if whole in (0, 100):
        return significant(percent, 2, ideal=100) + "%"
    return f"{whole}%"


def in_sentence(model: str, is_first: bool = False) -> str:
    """A model's name as a sentence has it. `ensemble` is a plain noun, and needs its article."""
    if model != "ensemble":
        return model
    return "The ensemble" if is_first else "the ensemble"


# The filters of every Jinja2 template: the messages, the flags and the report.
FILTERS: dict[str, Callable[..., str]] = {
    "significant": significant,
    "fixed": fixed,
    "amount": amount,
    "amount_apart": amount_apart,
    "score": score,
    "share": share,
    "thousands": "{:,}".format,
    "plain": "{:g}".format,  # a number that the user typed, such as a tolerance
    "unit": with_unit,
    "in_sentence": in_sentence,
    "as_subject": lambda model: in_sentence(model, is_first=True),
}
