"""The report's sections and their order."""

from typing import NamedTuple

from hydroreport.errors import unknown
from hydroreport.messages import Message
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary import topic

# The built-in sections, in their usual order. Each has a template, KEY.md.j2.
_KEYS = [
    *("findings", "flags", "contents", "requirements", "ratings", "tables"),
    *("steps", "rivers", "ranges", "figures"),
    *("stations", "station_details", "data", "worst_pairs", "method", "references", "provenance"),
]
SECTIONS = {key: str(Message(f"section-title-{key}")) for key in _KEYS}


class ReportSection(NamedTuple):
    """A built-in section, named by its key, or one of the user's, named by its heading."""

    name: str
    by_user: bool = False


def outline(settings: Settings) -> list[ReportSection]:
    """List the sections after the title. The flags and the user's text are never left out."""
    names = _KEYS if settings.sections is None else settings.sections
    sections = list(dict.fromkeys(_find_section(name, settings) for name in names))
    if ReportSection("flags") not in sections:
        position = 1 if sections[:1] == [ReportSection("findings")] else 0
        sections.insert(position, ReportSection("flags"))
    for heading in settings.text:
        section = ReportSection(heading, by_user=True)
        if section not in sections:
            sections.insert(_default_position(heading, sections), section)
    return sections


def _find_section(name: str, settings: Settings) -> ReportSection:
    """Find a section by its key, the user's heading or its built-in title, in any case."""
    if name in settings.text and name not in SECTIONS:
        return ReportSection(name, by_user=True)
    known = {fold(title): ReportSection(key) for key, title in SECTIONS.items()}
    known |= {fold(heading): ReportSection(heading, by_user=True) for heading in settings.text}
    known |= {key: ReportSection(key) for key in SECTIONS}
    if fold(name) not in known:
        raise unknown(Message("a-report-section"), name, [*SECTIONS, *settings.text])
    return known[fold(name)]


def _default_position(heading: str, sections: list[ReportSection]) -> int:
    """Introductions go before the evidence, conclusions after it, and appendices last."""
    place = _usual_place(ReportSection(heading, by_user=True))
    for position, section in enumerate(sections):
        if _usual_place(section) > place:
            return position
    return len(sections)


def _usual_place(section: ReportSection) -> float:
    """Give a section's place in the usual order. A user's section lies between two others."""
    if not section.by_user:
        return _KEYS.index(section.name)
    heading, words = fold(section.name), topic("report")
    if any(word in heading for word in words["appendix_headings"]):
        return len(_KEYS)
    if any(word in heading for word in words["closing_headings"]):
        return _KEYS.index("data") - 0.5
    return _KEYS.index("tables") - 0.5
