"""Rendering one section: its content goes through its template, and the Markdown is parsed."""

from collections import Counter
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from hydroreport.advice import Assessment
from hydroreport.errors import InputError
from hydroreport.files import PICTURE_SUFFIXES
from hydroreport.messages import Message
from hydroreport.report.content.common import common_variables
from hydroreport.report.content.corrections import corrections
from hydroreport.report.content.flags import flag_values, in_brief
from hydroreport.report.content.runs import scope
from hydroreport.report.images import Image, own_picture
from hydroreport.report.markup import descendants, escape, parse, plain_text, printable, role
from hydroreport.report.nodes import Node
from hydroreport.report.templating import LOGOS, Templates, built_in_templates
from hydroreport.scoring.short_names import ShortNames

_LOGO_INCHES = 0.7


class SectionRenderer:
    """Renders the sections of one report, and numbers its tables and figures.

    `format` is the suffix of the file to be written, or `terminal` or `notebook`.
    """

    def __init__(
        self,
        assessment: Assessment,
        format: str,
        templates: Templates | None = None,
        images: dict[str, Image] | None = None,
    ) -> None:
        self.assessment = assessment
        self.templates = templates or built_in_templates()
        self.images = {} if images is None else images
        self._short_names = ShortNames(assessment.study)
        counts: Counter[str] = Counter()

        def next_number(kind: str) -> int:
            counts[kind] += 1
            return counts[kind]

        logo = next(filter(self.templates.user_file, LOGOS), "")
        self.variables = common_variables(assessment)
        self.variables.update(format=format, number=next_number, logo=logo)
        # A report says which sections it has, so that they do not repeat one another.
        self.variables.update(sections=[], has_scorecard=False)

    def section(self, key: str, content: Mapping[str, Any] | None = None) -> list[Node]:
        """Render the template KEY.md.j2 with the section's own variables."""
        return self._render(self.templates, key, content or {})

    def title(self) -> list[Node]:
        """Render the title block. Simulated data are labelled whatever the template does."""
        blocks = self.section("title")
        if self.variables["simulated"] and "important" not in map(role, blocks):
            blocks += self._render(built_in_templates(), "simulated", {})
        return blocks

    def scope(self) -> list[Node]:
        """Say which of many runs are shown, or what the ensemble is. No template can drop it."""
        return self._render(built_in_templates(), "scope", scope(self.assessment))

    def corrections(self, content: Mapping[str, Any] | None = None) -> list[Node]:
        """Render the user's corrections to the data. No template of the user's can drop them."""
        content = content or corrections(self.assessment)
        return self._render(built_in_templates(), "corrections", content)

    def flags(self) -> list[Node]:
        """Render the flags. The built-in text is added if the user's template drops a warning."""
        flags = flag_values(self.assessment.flags)
        leader = next(iter(self.assessment.rankings.values()))[0]
        for values, flag in zip(flags, self.assessment.flags, strict=True):
            values.update(in_brief(flag, leader))
        blocks = self.section("flags", {"flags": flags})
        dropped = [
            flag
            for flag in flags
            if flag["level"] == "warning"
            and not any(
                _says(blocks, text) for text in (flag["brief"], flag["summary"][0], flag["finding"])
            )
        ]
        if not dropped:
            return blocks
        return blocks + self._render(built_in_templates(), "flags", {"flags": dropped})

    def review(self, front: list[Node]) -> list[Node]:
        """Render the review notes, without the flags that a house template put in the `front`."""
        flags = [
            flag for flag in flag_values(self.assessment.flags) if not _says(front, flag["remedy"])
        ]
        # A remedy keeps the models' full names, because it may give an option to type.
        shortened = self._short_names.used_in
        for flag in flags:
            flag["summary"] = list(map(shortened, flag["summary"]))
            if table := flag["table"]:
                table["rows"] = [list(map(shortened, row)) for row in table["rows"]]
        return self.section("review", {"flags": flags})

    def shorten_names(self, blocks: list[Node]) -> None:
        """Put the models' short names in place of their full ones."""
        if self._short_names.names:
            for node in descendants(blocks, "text"):
                node.content = self._short_names.used_in(node.content)

    def user_section(self, heading: str, pictures: Mapping[str, bytes]) -> list[Node]:
        """Parse one of the user's texts. It is not a template, and shows only the `pictures`."""
        # Imported here, so that a report without such a text does not wait for it.
        from hydroreport.report.typed_text import parse_typed

        def caption(name: str, description: str) -> str:
            if name not in pictures:
                return f"*{escape(Message('picture-missing', name=name))}*"
            if not description:
                return ""
            label = Message("picture-label", number=self.variables["number"]("figure"))
            return f"**{label}** {description}"

        text = self.assessment.settings.text[heading]
        blocks = parse_typed(text, lambda source: unquote(source) in pictures, caption)
        for node in descendants(blocks, "image"):
            name = unquote(str(node.attrs["src"]))
            image = own_picture(name, pictures[name])
            node.attrs["src"] = image.file_name
            self.images[image.file_name] = image
        return user_section(heading, blocks)

    def _render(self, templates: Templates, key: str, content: Mapping[str, Any]) -> list[Node]:
        markdown = templates.render(f"{key}.md.j2", {**self.variables, **content})
        return parse(markdown, self._load_image)

    def _load_image(self, name: str) -> bool:
        """Whether a template may show this image: a figure, or a picture in the user's folder."""
        if name in self.images:
            return True
        if not name.lower().endswith(PICTURE_SUFFIXES) or "/" in name or "\\" in name:
            return False
        content = self.templates.user_file(name)
        if content is None:
            return False
        try:
            self.images[name] = Image.from_bytes(content, _LOGO_INCHES if name in LOGOS else None)
        except (OSError, ValueError):
            raise InputError(Message("template-picture-unreadable", name=name)) from None
        return True


def user_section(heading: str, blocks: list[Node]) -> list[Node]:
    """Put a user's text under its heading. The text's own headings become subheadings."""
    subheadings = list(descendants(blocks, "heading"))
    top_level = min((int(subheading.tag[1]) for subheading in subheadings), default=3)
    for subheading in subheadings:
        level = int(subheading.tag[1]) - top_level + 3
        subheading.tag = f"h{min(level, 6)}"
    for block in blocks:
        if role(block) == "byline":
            del block.attrs["class"]
    title = parse(f"## {escape(heading)}")
    # A new page at the start of the text is meant for its heading.
    if blocks:
        title[0].meta["new_page"] = blocks[0].meta.pop("new_page")
    return title + blocks


def _says(blocks: list[Node], wording: str) -> bool:
    text = "".join(map(plain_text, blocks))
    return _without_spaces(printable(wording)) in _without_spaces(text)


def _without_spaces(text: str) -> str:
    return "".join(text.split())
