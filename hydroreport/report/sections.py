"""A draft: an assessment put through the templates, section by section, and parsed."""

import datetime
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import metadata
from typing import Any

import numpy as np

from hydroreport.advice import Assessment, Flag
from hydroreport.errors import InputError
from hydroreport.report.content.tables import by_parameter, has_stations, name_of
from hydroreport.report.images import Image
from hydroreport.report.markup import Node, descendants, escape, parse, printable, role, words
from hydroreport.report.templating import LOGOS, Templates, built_in
from hydroreport.scoring import Study

_LOGO_INCHES = 0.7
_FLAG_FIELDS = ("code", "level", "title", "finding", "paragraphs", "remedy", "source", "message")


@cache
def _version() -> str:
    return metadata.version("hydroreport")


def _pairs_scored(study: Study) -> int:
    """A pair that lies in two periods counts once."""
    if len(study.periods) < 2 or not study.in_memory:
        return sum(map(len, study.samples))
    return len(np.unique(np.concatenate([sample.index for sample in study.samples])))


def flag_values(flags: Iterable[Flag]) -> list[dict[str, Any]]:
    return [{name: getattr(flag, name) for name in _FLAG_FIELDS} for flag in flags]


class Draft:
    """`format` is the suffix of the file to be written, or `terminal` or `notebook`."""

    def __init__(
        self,
        assessment: Assessment,
        format: str,
        templates: Templates | None = None,
        images: dict[str, Image] | None = None,
    ) -> None:
        self.assessment, self.templates = assessment, templates or built_in()
        self.images = {} if images is None else images
        study, settings = assessment.study, assessment.settings
        counts: Counter[str] = Counter()

        def number(kind: str) -> int:
            counts[kind] += 1
            return counts[kind]

        self.variables: dict[str, Any] = {
            "format": format,
            "number": number,
            "title": settings.title or "",
            "authors": list(settings.authors),
            "date": settings.date or datetime.date.today().isoformat(),
            "version": _version(),
            "logo": next(filter(self.templates.file, LOGOS), ""),
            "simulated": any(source.simulated for source in study.pairs.sources),
            "models": list(study.models),
            "parameters": [name_of(each[0]) for each in by_parameter(study.samples)],
            "periods": list(filter(None, study.periods)),
            "stations": list(filter(None, study.stations)),
            "several_stations": has_stations(study.samples),
            "group_columns": list(map(str, study.samples[0].groups.columns)),
            "n": _pairs_scored(study),
            "aggregate": settings.aggregate or "",
            "aggregate_noun": _aggregate_noun(study),
            "confidence": f"{settings.confidence:g}",
            "resamples": settings.resamples,
            "weighted": bool(settings.weights),
        }

    def section(self, key: str, content: Mapping[str, Any] | None = None) -> list[Node]:
        return self._blocks(self.templates, key, content or {})

    def _blocks(self, templates: Templates, key: str, content: Mapping[str, Any]) -> list[Node]:
        return parse(
            templates.render(f"{key}.md.j2", {**self.variables, **content}), self._has_image
        )

    def title(self) -> list[Node]:
        """The title block, labelled as simulated whatever the user's template does."""
        blocks = self.section("title")
        if self.variables["simulated"] and not any(role(each) == "important" for each in blocks):
            blocks += self._blocks(built_in(), "simulated", {})
        return blocks

    def flags(self) -> list[Node]:
        """The flags, from the built-in template if the user's leaves any out."""
        content = {"flags": flag_values(self.assessment.flags)}
        blocks = self.section("flags", content)
        said = "".join("".join(map(words, blocks)).split())
        findings = ("".join(printable(each["finding"]).split()) for each in content["flags"])
        if all(finding in said for finding in findings):
            return blocks
        standard = self._blocks(built_in(), "flags", content)
        return blocks + standard[bool(blocks) :]

    def _has_image(self, name: str) -> bool:
        """Templates may show the figures, and the pictures in the user's templates folder."""
        if name not in self.images and name.lower().endswith((".png", ".jpg", ".jpeg")):
            content = None if "/" in name or "\\" in name else self.templates.file(name)
            if content is not None:
                try:
                    self.images[name] = Image.of(content, _LOGO_INCHES if name in LOGOS else None)
                except (OSError, ValueError):
                    raise InputError(f"{name} is not a PNG or JPEG picture.") from None
        return name in self.images


def own_section(heading: str, markdown: str) -> list[Node]:
    """A user's section. It is no template and shows no image; its headings become subheadings."""
    blocks = parse(markdown)
    inner = list(descendants(blocks, "heading"))
    top = min((int(each.tag[1]) for each in inner), default=3)
    for each in inner:
        assert each.nester_tokens
        each.nester_tokens.opening.tag = f"h{min(int(each.tag[1]) - top + 3, 6)}"
    return parse(f"## {escape(heading)}") + blocks


def _aggregate_noun(study: Study) -> str:
    """Amounts are summed over a day or month, and all else is averaged."""
    summed = {scale.quantity.statistic.endswith("sum") for scale in study.scales.values()}
    if len(summed) > 1:
        return "value"
    return "sum" if True in summed else "mean"
