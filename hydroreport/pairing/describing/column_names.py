"""A column's name taken apart: the side that it is on, what it holds, and in which unit."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from hydroreport.readers import role, split_unit
from hydroreport.units import is_unit
from hydroreport.vocabulary import names, word_set

Side = Literal["observed", "predicted"]

_EMPTY_WORDS = {"value", "values", "valor", "data"}
_LONGEST_SYMBOL = 14
_BRACKET = re.compile(r"[(\[]([^()\[\]]{1,40})[)\]]")
# A number, a version, a lettered run, or a word with a capital as names have.
_PLAINLY_A_REMARK = re.compile(r"[\d\W]+[a-d]?|\d[dD]|[vV][\d.]+|[A-Z]|[A-Z][a-z]{3,}.*")


class ColumnName(NamedTuple):
    """The parts of a name such as "Q obs (m³/s)"."""

    name: str  # without its unit: "Q obs"
    side: Side | None
    stem: str  # without its side either: "Q"
    is_annotation: bool  # it only says something about other columns, as "obs_flag" and "lat" do
    unknown_label: str  # what stands in brackets and may be a unit, but is no known one


@lru_cache(maxsize=16384)
def column_name(column: str) -> ColumnName:
    """Take a column's name apart."""
    name, unit = split_unit(column)
    label = "" if unit else _unknown_label(name)
    bare = _BRACKET.sub(" ", name) if label else name
    typed, plain = names.words(bare), names.plain_words(bare)
    observed = not word_set("sides", "observed").isdisjoint(plain)
    predicted = not word_set("sides", "predicted").isdisjoint(plain)
    if not observed and not predicted:
        stem = "" if len(plain) == 1 and plain[0] in _EMPTY_WORDS - {"data"} else name
        return ColumnName(name, None, stem, _is_plain_annotation(bare), label)
    ignored = names.side_words() | _EMPTY_WORDS
    stem = " ".join(word for word in typed if names.plain(word) not in ignored)
    # "obs_flag" and "id_obs" are about the observations, while "coliform count obs" holds them.
    annotation = annotates(typed[-1]) or annotates(stem) or stem in ("n", "no", "No")
    if annotation or (observed and predicted):
        return ColumnName(name, None, stem, True, label)
    return ColumnName(name, "observed" if observed else "predicted", stem, False, label)


def annotates(word: str) -> bool:
    """Whether a word makes a column say something about the values, as "flag" does."""
    # With one capital, these are cadmium (or a discharge coefficient) and selenium.
    return names.plain(word) in word_set("sides", "annotations") and word not in ("Cd", "Se")


def is_listed(column: str, key: str) -> bool:
    """Whether the topic `sides` lists a column's whole name under a key."""
    return "".join(names.plain_words(column)) in word_set("sides", key)


def names_a_known_model(name: str) -> bool:
    """Whether a name has that of a well-known model in it, as "HBV 2" and "MIKE21" do."""
    known = word_set("sides", "model_names")
    return any({word, word.rstrip("0123456789")} & known for word in names.plain_words(name))


@lru_cache(maxsize=16384)
def unit_at_end(column: str) -> str:
    """The last word of a name if it could be a unit, as the m of "obs_m" could."""
    if column.rstrip().endswith(("(-)", "[-]")):
        return "1"
    typed = names.words(column)
    if len(typed) < 2 or is_listed(" ".join(typed[:-1]), "models"):
        return ""  # "Model F" is the sixth model
    # A name often leaves out the stroke, as "Q_Ls" does.
    last = typed[-1]
    spellings = [last, *(f"{last[:cut]}/{last[cut:]}" for cut in range(1, len(last)))]
    # Elsewhere, "t" is too often something else to count as tonnes.
    return "tonnes" if last == "t" else next(filter(is_unit, spellings), "")


def _is_plain_annotation(name: str) -> bool:
    plain = names.plain_words(name)
    if not plain or plain[0] == "unnamed" or is_listed(name, "coordinates"):
        return True
    # "Bridge station" heads the values of a station.
    return annotates(names.words(name)[-1]) and plain[-1] not in ("station", "site")


def _unknown_label(name: str) -> str:
    for label in map(str.strip, _BRACKET.findall(name)):
        is_rate = "/" in label and any(map(is_unit, names.words(label)))
        if is_rate or not word_set("sides", "unit_words").isdisjoint(names.plain_words(label)):
            return label
        if len(label) > _LONGEST_SYMBOL:
            continue
        remarks = names.side_words() | word_set("sides", "remarks")
        remark = not remarks.isdisjoint(names.plain_words(label)) or names.quantity_named(label)
        if not remark and not names_a_known_model(label) and not _PLAINLY_A_REMARK.fullmatch(label):
            return label
    return ""


def names_stations(column: str) -> bool:
    """Whether a column is named like `well`, `site_no` or `obs_well`."""
    parts = column_name(column)
    return role(column) == "station" or (parts.stem != parts.name and role(parts.stem) == "station")


def surely_names_stations(column: str) -> bool:
    plain = names.plain_words(column)
    suffixed = bool(plain) and plain[-1] in word_set("roles", "station_suffixes")
    return suffixed or not word_set("sides", "certain_stations").isdisjoint(plain)
