"""A flag, and its wording from the catalogue in templates/advice."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from jinja2 import Environment, StrictUndefined, Template

from hydroreport.formatting import counted, significant, with_unit
from hydroreport.indicators import REFERENCES

Level = Literal["warning", "note"]
# A message names this many cases or stations, and counts the rest.
NAMED = 3
_PARAGRAPH = "\N{PARAGRAPH SEPARATOR}"


@dataclass(frozen=True)
class Flag:
    """Something that a reviewer would point out. All its text is plain."""

    code: str
    level: Level
    title: str
    finding: str
    remedy: str
    source: str
    references: tuple[str, ...] = ()  # keys of REFERENCES
    numbers: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)
    # Keyword changes for `Evaluation.replace` that make the flag go; empty if there are none.
    fix: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)
    fix_label: str = ""
    paragraphs: tuple[str, ...] = field(kw_only=True, repr=False)  # the finding, case by case

    @property
    def message(self) -> str:
        """The finding, the remedy and the source."""
        return sentence("message", flag=self)


def worded(code: str, level: Level, fix: Mapping[str, Any] | None = None, **numbers: Any) -> Flag:
    """The flag that the catalogue's entry gives for these numbers."""
    entry = _catalogue()["flag"][code]
    references = tuple(entry.get("references", ()))

    def text(part: str) -> str:
        return _template(entry[part]).render(numbers, cases_told=cases_told).strip()

    def cases_told() -> str:
        cases = numbers["cases"]
        shown = cases[: entry.get("most", NAMED)]
        told = [(each, _template(entry["case"]).render(numbers, c=each).strip()) for each in shown]
        return sentence("cases", told=told, rest=cases[len(shown) :])

    paragraphs = tuple(each.strip() for each in text("finding").split(_PARAGRAPH))
    return Flag(
        code,
        level,
        text("title"),
        " ".join(paragraphs),
        text("remedy"),
        cited(references) or entry["source"],
        references,
        numbers,
        fix or {},
        text("fix") if fix else "",
        paragraphs=paragraphs,
    )


def sentence(name: str, **numbers: Any) -> str:
    return _template(_catalogue()["sentence"][name]).render(numbers).strip()


def cited(references: Iterable[str]) -> str:
    return "; ".join(REFERENCES[key].label for key in references)


def by_weight(flags: Iterable[Flag | None]) -> list[Flag]:
    """Warnings, then notes, each in the catalogue's order."""
    codes = list(_catalogue()["flag"])
    return sorted(filter(None, flags), key=lambda f: (f.level == "note", codes.index(f.code)))


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads((files("hydroreport.templates") / "advice/flags.toml").read_text("utf-8"))


@cache
def _template(source: str) -> Template:
    # Joining the lines here, and not after rendering, leaves the spaces in users' names alone.
    return _ENVIRONMENT.from_string(" ".join(source.split()))


def _amount(value: float, unit: str = "") -> str:
    return with_unit(significant(value), unit)


def _size(value: float, relative: bool, unit: str, limit: float | None = None) -> str:
    """With the figures that it takes to tell the value from `limit`."""
    digits, unit = (2, "%") if relative else (3, unit)
    return with_unit(significant(value, digits, ideal=limit), unit)


def _score(value: float, digits: int = 2) -> str:
    return significant(value, digits, ideal=1)


def _share(percent: float) -> str:
    return "over 99%" if 99.5 <= percent < 100 - 1e-6 else significant(percent, 2) + "%"


def _listed(names: Sequence[object], total: int = 0, most: int = 8) -> str:
    """`A, B and C`, or `A, B and 5 more` where there are `total` in all."""
    words = [str(name) for name in names[:most]]
    if (more := max(total, len(names)) - len(words)) > 0:
        words.append(sentence("more", count=more))
    return sentence("list", words=words)


_ENVIRONMENT = Environment(undefined=StrictUndefined)
_ENVIRONMENT.filters.update(
    amount=_amount,
    size=_size,
    with_unit=with_unit,
    score=_score,
    share=_share,
    listed=_listed,
    counted=counted,
    whole="{:,}".format,
    plain="{:g}".format,
)
_ENVIRONMENT.globals.update(sentence=sentence, named=NAMED, paragraph=_PARAGRAPH)
