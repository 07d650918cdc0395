"""Units as water engineers spell them: knowing, printing and converting them."""

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.unit_labels import ONE, Unit, parse_unit, plain_label, powers_of
from hydroreport.vocabulary import topic


def is_unit(label: str) -> bool:
    """Whether a label is a unit wherever it stands, as in a header's brackets.

    A bare number, such as NetCDF's `1e-3`, is not. The other functions here do know it.
    """
    unit = parse_unit(label)
    return unit is not None and not unit.only_if_stated


def printed(label: str) -> str:
    """The unit as a report prints it. An unknown label stays as it is.

    >>> printed("m3/s"), printed("deg C"), printed("widgets")
    ('m³/s', '°C', 'widgets')
    """
    unit = parse_unit(label)
    return unit.printed if unit else label


def dimension(label: str) -> str | None:
    """What a unit measures, or None if it is unknown.

    One of length, volume, mass, mass per area, concentration, temperature, rate (anything per
    time) and other.

    >>> dimension("hm3"), dimension("mm/d"), dimension("NTU"), dimension("widgets")
    ('volume', 'rate', 'other', None)
    """
    unit = parse_unit(label)
    if unit is None:
        return None
    if unit.powers.get("time", 0) < 0 or unit.powers.get("month", 0) < 0:
        return "rate"
    for name, measures in topic("units")["dimensions"].items():
        if unit.powers in map(powers_of, measures):
            return name
    return "other"


def convertible(source: str, target: str) -> bool:
    """Whether values in one unit can be given in the other."""
    return _scale_and_shift(source, target) is not None


def conversion(source: str, target: str) -> tuple[float, float]:
    """The (scale, shift) for which a value in `target` is scale × its value in `source` + shift.

    >>> conversion("°C", "°F")
    (1.8, 32.0)
    """
    if factors := _scale_and_shift(source, target):
        return factors
    labels = {"source": printed(source), "target": printed(target)}
    start, end = parse_unit(source), parse_unit(target)
    if start is None or end is None:
        unknown = target if start else source
        raise InputError(Message("cannot-convert-unknown-unit", label=unknown, **labels))
    if dimension(source) == dimension(target) and "month" in {*start.powers} ^ {*end.powers}:
        raise InputError(Message("cannot-convert-months", **labels))
    raise InputError(Message("cannot-convert-unlike-units", **labels))


def _scale_and_shift(source: str, target: str) -> tuple[float, float] | None:
    start, end = parse_unit(source), parse_unit(target)
    if start is None and end is None:
        is_same_label = plain_label(source).casefold() == plain_label(target).casefold()
        return (1.0, 0.0) if is_same_label else None
    if start is None or end is None:
        return None
    start, end = _in_terms_of(start, end), _in_terms_of(end, start)
    if start.powers != end.powers or (start.basis and end.basis and start.basis != end.basis):
        return None
    # Rounded, so that equal units give exactly 1 and a foot is exactly 12 inches.
    return float(f"{start.size / end.size:.15g}"), round((start.zero - end.zero) / end.size, 11)


def _in_terms_of(unit: Unit, other: Unit) -> Unit:
    """The unit `1` is a fraction beside %, and practical salinity beside PSU."""
    factor = topic("units")["one_equals"].get(other.printed)
    if unit == ONE and factor:
        return Unit(unit.printed, factor * other.size, other.powers)
    return unit
