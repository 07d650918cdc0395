"""The report's sections and their order."""

from typing import NamedTuple

from hydroreport.errors import unknown
from hydroreport.messages import Message
from hydroreport.settings import Settings, fold
from hydroreport.vocabulary import topic

# The built-in sections, in their usual order. Each has a template, KEY.md.j2.
_KEYS = [
    *("summary", "flags", "contents", "findings", "runs", "stations", "requirements", "ratings"),
    *("tables", "steps", "rivers", "coasts", "ranges", "figures", "station_details"),
    *("data", "worst_pairs", "method", "references", "provenance", "review"),
]
SECTIONS = {key: str(Message(f"section-title-{key}")) for key in _KEYS}


class ReportSection(NamedTuple):
    """A built-in section, named by its key, or one of the user's, named by its heading."""

    name: str
    by_user: bool = False


SUMMARY, FLAGS, REVIEW = map(ReportSection, ("summary", "flags", "review"))


def outline(settings: Settings) -> list[ReportSection]:
    """List the sections after the title.

    The user's text is never left out, and the warnings are always in the front.
    """
    if settings.sections is None:
        sections = list(map(ReportSection, _KEYS))
    else:
        sections = list(dict.fromkeys(_find_section(name, settings) for name in settings.sections))
    sections = [section for section in sections if section != FLAGS]
    opens_with_verdict = sections[:1] in ([SUMMARY], [ReportSection("findings")])
    sections.insert(1 if opens_with_verdict else 0, FLAGS)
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
    known[fold(str(Message("section-title-stations-other")))] = ReportSection("stations")
    known |= {fold(heading): ReportSection(heading, by_user=True) for heading in settings.text}
    # A summary of the user's own is meant before the built-in one.
    known |= {key: ReportSection(key) for key in SECTIONS if key != SUMMARY.name}
    if fold(name) not in known:
        raise unknown(Message("a-report-section"), name, [*SECTIONS, *settings.text])
    return known[fold(name)]


def _default_position(heading: str, sections: list[ReportSection]) -> int:
    """Introductions go before the evidence, conclusions after it, and appendices late."""
    place = _usual_place(ReportSection(heading, by_user=True))
    for position, section in enumerate(sections):
        if _usual_place(section) > place and position > sections.index(FLAGS):
            return position
    return len(sections)


def _usual_place(section: ReportSection) -> float:
    """Give a section's place in the usual order. A user's section lies between two others."""
    if not section.by_user:
        return _KEYS.index(section.name)
    heading, words = fold(section.name), topic("report")
    if any(word in heading for word in words["appendix_headings"]):
        return _KEYS.index("review") - 0.5
    if any(word in heading for word in words["closing_headings"]):
        return _KEYS.index("data") - 0.5
    return _KEYS.index("stations") - 0.5
