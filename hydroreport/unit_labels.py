"""Reading a unit's label, such as `m3 s-1` or `thousand acre feet`, by `vocabulary/units.toml`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from hydroreport.formatting import power_of_ten
from hydroreport.vocabulary import meanings, topic, word_set

_LONGEST_LABEL = 80
_POWER_WORDS = {"cubic": "3", "cu": "3", "square": "2", "sq": "2"}
_POWER = re.compile(r"(?:(cubic|cu|square|sq)\.? )?(.+?)([23])?", re.I)
_NEGATIVE_POWER = re.compile(r"(.*?)([a-z]+)-([123])", re.I)
_AT_25_DEGREES = re.compile(r" ?(@|at) ?25 ?(°|deg\w*)? ?c(elsius)?$", re.I)
_LEVEL = re.compile(r"(met(?:er|re)s?|feet|foot|ft|[cm]?m)([ ,.+(]*)(.+)", re.I)


class Unit(NamedTuple):
    """A unit: a value in it is `size` × value + `zero` in the base unit of what it measures."""

    printed: str
    size: float
    powers: Mapping[str, int]  # of length, time, mass and the other base measures
    zero: float = 0.0
    basis: str = ""  # what is weighed (N, NO3), or a level's datum
    # `1` and `s-1` are units in a NetCDF attribute, but in a header they number a run or a site.
    only_if_stated: bool = False


ONE = Unit("1", 1.0, {}, only_if_stated=True)


@lru_cache(maxsize=4096)
def parse_unit(label: str) -> Unit | None:
    """The unit that a label names, or None if it is unknown or could mean two units."""
    if len(label) > _LONGEST_LABEL:
        return None
    text = _AT_25_DEGREES.sub("", plain_label(label))
    return _bare_number(text) or _multiple(text) or _level(text) or _weighed_as(text)


def hours_in(label: str) -> float | None:
    """The hours in one unit of time, or None for any other label.

    It knows `min` and `day`, which `parse_unit` does not, because in a header they are names.
    """
    unit = _part(label)
    return unit.size / 3600 if unit and unit.powers == {"time": 1} else None


def plain_label(label: str) -> str:
    """A label with one way of writing powers, quotients, spaces and the micro sign."""
    text = re.sub(r"(?<!\d)10(?=[⁻⁰¹²³⁴-⁹])", "10^", label.replace("º", "°").replace("˚", "°"))
    text = unicodedata.normalize("NFKC", text).replace("μ", "u").replace("−", "-")
    text = " ".join(text.replace("_", " ").split())
    text = re.sub(r"(?<!\d)10 ?(\^|\*\*) ?", "1e", text)
    text = re.sub(r" ?(\^|\*\*| pow ) ?", "", text)
    text = re.sub(r"\bmu[ -]?(?=g\b|mol\b|s/)", "u", text, flags=re.I)  # as MIKE writes micro
    return re.sub(r" ?/ ?| per ", "/", text, flags=re.I).replace("° ", "°")


def powers_of(measure: str | Mapping[str, int]) -> Mapping[str, int]:
    """The powers of the base measures in a measure of the vocabulary."""
    if isinstance(measure, str):
        return topic("units")["measures"].get(measure, {measure: 1})
    return measure


@cache
def _units_by_spelling(table: str) -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for printed, entry in topic("units")[table].items():
        unit = Unit(printed, entry["size"], powers_of(entry["of"]), entry.get("zero", 0.0))
        for spelling in filter(None, [printed, *entry.get("also", "").split(", ")]):
            # The first entry keeps a spelling: `ml` is a millilitre, though ML is listed too.
            units.setdefault(plain_label(spelling).casefold(), unit)
    if table == "parts":
        del units["mm3"]  # Mm³ only in that case, which `exact_case` sees to
    return units


@cache
def _labels_by_spelling(table: str) -> dict[str, str]:
    entries = topic("units")[table].items()
    return {spelling: label for label, spellings in entries for spelling in spellings.split(", ")}


def _bare_number(text: str) -> Unit | None:
    label = _labels_by_spelling("bare_numbers").get(text.casefold())
    if "1" in (text, label):
        return ONE
    if label:
        return _units_by_spelling("whole")[label]._replace(only_if_stated=True)
    return None


def _multiple(text: str) -> Unit | None:
    """A unit with or without a multiplier, as in `1000 m3/d`, `million gallons` or `cfs x1000`."""
    if unit := _measure(text):
        return unit
    words = "|".join(topic("units")["multipliers"])
    figure = r"1(?:,?000)+|1e\+?\d\d?"
    before = (
        rf"(?:in )?([x×*] ?)?({words}|{figure}|1e-\d\d?)(?:'?s)?(?: of | ?[x×*] ?| |(?=m3))(.+)"
    )
    after = rf"(.*?)[ ,]*\(?(?:[x×*] ?({figure})|(?:in )?({words})s)\)?"
    if match := re.fullmatch(before, text, re.I):
        sign, multiplier, unit = match[1], match[2], _measure(match[3])
        # `1000 m` and `1000 hPa` say where a value was measured.
        is_place = unit and unit.powers in ({"length": 1}, {"pressure": 1}, {"time": 1})
        if is_place and not sign and multiplier.endswith("000"):
            return None
    elif match := re.fullmatch(after, text, re.I):
        multiplier = match[2] or match[3]
        unit = _measure(match[1]) if match[1] else Unit("", 1.0, {})
    if not match or not unit or "temperature" in unit.powers:
        return None
    exponent = _exponent(multiplier.casefold())
    if unit.printed:
        printed = f"{power_of_ten(exponent)} {unit.printed}"
    else:
        printed = f"×{power_of_ten(exponent)}"
    return unit._replace(printed=printed, size=unit.size * 10.0**exponent)


def _exponent(multiplier: str) -> int:
    if multiplier.startswith("1e"):
        return int(multiplier[2:])
    return topic("units")["multipliers"].get(multiplier, multiplier.count("0"))


def _level(text: str) -> Unit | None:
    """A length with its datum, as in `masl`, `m AHD` or `feet above NAVD 1988`."""
    match = _LEVEL.fullmatch(text)
    if not match or text in ("mod", "Mod", "MOD"):  # short for model; mOD is a level
        return None
    datum = meanings("units", "datums").get(re.sub(r"above|\W", "", match[3].casefold()))
    unit = _measure(match[1])
    if not datum or not unit:
        return None
    return unit._replace(printed=f"{unit.printed} {datum}", basis=datum)


def _weighed_as(text: str) -> Unit | None:
    """A unit that says what is weighed, as in `mg/L as N`, `mg-N/L` or `mmol N m-3`."""
    species = "|".join(topic("units")["species"].split())
    if match := re.fullmatch(rf"([mun]?g|kg|[mu]?mol)[ -]?({species})([/ ].+)", text, re.I):
        text = f"{match[1]}{match[3]} as {match[2]}"
    match = re.fullmatch(rf"(.+?)(?: as ?(\w+)|(?<=/l)[ -]({species}))", text, re.I)
    if not match or not (unit := _multiple(match[1])):
        return None
    basis = match[2] or match[3]
    if basis.islower():
        basis = basis.upper()
    return unit._replace(printed=f"{unit.printed} as {basis}", basis=basis.casefold())


def _measure(text: str) -> Unit | None:
    """A unit that stands alone, or a quotient of parts."""
    if text.casefold() in word_set("units", "not_alone"):
        return None
    text = topic("units")["exact_labels"].get(text, text)
    text = _labels_by_spelling("abbreviations").get(text.casefold(), text)
    if topic("units")["exact_case"].get(text) == "":
        return None
    # kg/(m2 s) is kg/m2/s.
    text = re.sub(r"/\((\w+)[ .·*]+(\w+)\)", r"/\1/\2", text)
    for spelling in _with_strokes(text):
        if unit := _units_by_spelling("whole").get(spelling.casefold()) or _quotient(spelling):
            return unit
    return None


def _with_strokes(text: str) -> Iterator[str]:
    """Each way to write negative powers as a quotient: `kg m-2 s-1` and `kgm-2s-1` as kg/m2/s."""
    match = _NEGATIVE_POWER.fullmatch(text)
    if not match:
        yield text
        return
    start, letters, power = match.groups()
    # The well MW-1 and the manhole MH-1 have capitals, which joined divisors do not.
    joined = [name for name in topic("units")["joined_divisors"].split() if letters.endswith(name)]
    for divisor in dict.fromkeys([letters] if text.isupper() else [letters, *joined]):
        numerator = (start + letters.removesuffix(divisor)).rstrip(" .·⋅*")
        if divisor.casefold() in _units_by_spelling("parts"):
            for spelling in _with_strokes(numerator or "1"):
                yield f"{spelling}/{divisor}{power.replace('1', '')}"


def _quotient(text: str) -> Unit | None:
    first, *others = text.split("/")
    divisors = [unit for name in others if (unit := _part(name))]
    if len(divisors) < len(others) or first.casefold() in word_set("units", "only_divisors"):
        return None
    numerator: Unit | None
    if divisors and first == "1":
        numerator = ONE
    elif divisors and divisors[0].printed in topic("units")["milli_before"].get(first, "").split():
        numerator = _part(first.lower())
    else:
        numerator = _part(first)
    if not numerator:
        return None
    size, powers = numerator.size, Counter(numerator.powers)
    for divisor in divisors:
        size /= divisor.size
        powers.subtract(divisor.powers)
    return numerator._replace(
        printed="/".join(unit.printed for unit in (numerator, *divisors)),
        size=size,
        powers={measure: power for measure, power in powers.items() if power},
    )


def _part(text: str) -> Unit | None:
    """One part of a quotient, perhaps squared or cubed."""
    parts = _units_by_spelling("parts")
    text = topic("units")["exact_case"].get(text, text)
    if unit := parts.get(text.casefold()):
        return unit
    match = _POWER.fullmatch(text)
    if not match or not (unit := parts.get(match[2].casefold())):
        return None
    power = int(_POWER_WORDS[match[1].casefold()] if match[1] else match[3])
    # Only lengths and seconds take powers: L2 and T3 are names.
    if unit.powers != {"length": 1} and unit.printed != "s":
        return None
    powers = dict.fromkeys(unit.powers, power)
    return Unit(unit.printed + {2: "²", 3: "³"}[power], unit.size**power, powers)
