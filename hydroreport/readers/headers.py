"""Column names: their units, what they stand for, and finding the one that a user means."""

import re
import unicodedata
from collections.abc import Callable, Hashable
from functools import lru_cache

import pandas as pd

from hydroreport.errors import InputError, unknown
from hydroreport.messages import Message
from hydroreport.readers.reading import reading_of
from hydroreport.settings import fold
from hydroreport.units import is_unit
from hydroreport.vocabulary import meanings, word_set

_STATION_WORDS = word_set("roles", "station_words")
_ROLE_OF = {
    word + suffix: "station"
    for word in _STATION_WORDS
    for suffix in ("", *word_set("roles", "station_suffixes"))
} | meanings("roles", "roles")
_BRACKETED = re.compile(r"(.*\S)\s*(?:\(([^()]*)\)|\[([^\[\]]*)\])")
# Brackets also hold remarks, as in `Model (calibrated)` or `Swamee and Jain (1976)`.
_UNIT_SIGNS = re.compile(
    r"[%‰°º³²µμ]|^[a-zA-Z0-9]{1,5} ?/ ?\w{1,6}\b|^(UTC|GMT)\b|^-$|^\W?10[\^\d]+ ?(cfs|cms|m3|ft3)"
)
# Without brackets, only spellings that are hardly ever anything else: `Q_in` is no inch, `Q_m`
# no metre and `Erie PA` no pascal.
_TRAILING = re.compile(
    r"""(.+?) (?:\ in\ |[ _.]+|(?<=_OUT))
        (k?cfs|cms|cumecs|(?:m|ft)3[_p]?s|lps|mgd|gpm|psu|ntu|kpa|psi|mca|deg[ _]?[cf]|°[cf]
        |[mu]g_?l|[a-zµ³²\d]+(?:/[a-z³²\d]+)+)
    | (.*?\D) (?:\ in\ |[ _.]) (ft|feet|(?-i:[cm]m))  # but `Moisture 10 cm` is a place
    | (.*(?:level|stage|depth|height|elev|head|wl|wse|cota|n[ií]vel)\D*?) [ _.] (?-i:(m))
    | (.*temp.*?) [ _.] ([cf]) | (.*(?:rain|precip).*?) [ _.] (in) | (.*sal.*?) [ _.] (ppt)""",
    re.IGNORECASE | re.VERBOSE,
)


def key(name: object) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", str(name)).casefold() if c.isalnum())


def looks_like_unit(text: str) -> bool:
    return bool(_UNIT_SIGNS.search(text)) or is_unit(text)


@lru_cache(maxsize=4096)
def split_unit(header: Hashable) -> tuple[str, str]:
    """The name and the unit in a header. The unit is empty if there is none.

    >>> split_unit("Q (m³/s)"), split_unit("Q obs, m3/s"), split_unit("Shaikh (2015)")
    (('Q', 'm³/s'), ('Q obs', 'm3/s'), ('Shaikh (2015)', ''))
    """
    text = str(header).strip()
    if found := _BRACKETED.fullmatch(text):
        name, unit = found[1], (found[2] or found[3] or "").strip()
    else:
        name, _, unit = (part.strip() for part in text.rpartition(","))
    # `Model (C)` is the third model, not a temperature.
    lettered = len(unit) == 1 and unit.isupper() and key(name) in ("model", "run", "scenario")
    if name and unit and not lettered and looks_like_unit(unit):
        return name, "" if unit == "-" else unit
    if len(text) < 80 and not is_unit(text) and (found := _TRAILING.fullmatch(text)):
        name, unit = filter(None, found.groups())
        if is_unit(unit):
            return name, unit
    return text, ""


def role(header: Hashable) -> str | None:
    """What a column holds, if its name leaves no doubt.

    One of time, station, parameter, value, depth, unit and statistic, or None.
    """
    name, unit = split_unit(header)
    bare = re.sub(r"\s*[(\[].*", "", name)
    meaning = _ROLE_OF.get(key(bare))
    # `Depth (observed)` and `Reservoir (m)` are measured values, not a coordinate and a label.
    if (meaning != "time" and bare != name) or (meaning == "station" and unit):
        return None
    return "depth" if key(bare) in ("depthm", "depthft") else meaning


def holds_measurements(header: Hashable, cells: pd.Series) -> bool:
    """Whether a column with a station's word for a name, such as `gauge`, holds values instead.

    It does if it has fractional numbers. The cells may still be text.
    """
    if key(header) not in _STATION_WORDS or key(header) in word_set("cells", "only_labels"):
        return False
    if cells.dtype.kind == "f":
        return bool((cells % 1 > 0).any())
    sample = cells.iloc[:: len(cells) // 200 + 1].dropna()
    fractions = sum(bool(re.fullmatch(r"[ +−-]*\d*[.,]\d*[1-9][\d eE+-]*", str(c))) for c in sample)
    words = sum(bool(re.search(r"[^\W\deE]", str(cell))) for cell in sample)
    return fractions > words


def find_column(table: pd.DataFrame, name: Hashable) -> Hashable:
    """The label of the column called `name`: exactly, in any case or padding, or less its unit."""
    if table.columns.is_unique and isinstance(name, str) and name in table.columns:
        return name
    spellings: tuple[Callable[[Hashable], object], ...] = (
        lambda label: label,
        lambda label: str(label).strip(),
        _folded,
        lambda label: split_unit(label)[0],
        lambda label: _folded(split_unit(label)[0]),
    )
    wanted = (name, str(name).strip(), _folded(name), str(name).strip(), _folded(name))
    for spell, spelled in zip(spellings, wanted, strict=True):
        found = [label for label in table.columns if spell(label) == spelled]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(Message("several-columns-answer", name=str(name), columns=found))
    for gone, label in reading_of(table).joined.items():
        if _folded(gone) == _folded(name) and label in table.columns:
            return label
    columns = Message("columns-of-table", columns=list(table.columns))
    raise unknown(Message("word-for-column"), name, table.columns, columns)


def _folded(name: object) -> str:
    return fold(unicodedata.normalize("NFKC", str(name)))
