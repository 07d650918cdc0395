"""The whole report as one list of blocks, which each format's writer takes."""

from collections.abc import Callable
from typing import Any

from hydroreport.advice import Assessment
from hydroreport.progress import track
from hydroreport.report.content import appendices, verdicts
from hydroreport.report.content.figures import Illustrations, Request
from hydroreport.report.content.findings import findings
from hydroreport.report.content.tables import Grids, by_parameter, has_stations
from hydroreport.report.markup import Heading, Node, anchor_headings, resolve_links, words
from hydroreport.report.outline import Part
from hydroreport.report.sections import Draft, own_section
from hydroreport.report.templating import Templates

# They are written last, as they depend on what the others say.
_LATE = (Part("references"), Part("contents"))


class Composition:
    def __init__(
        self,
        assessment: Assessment,
        illustrations: Illustrations,
        templates: Templates,
        parts: list[Part],
        format: str,
    ) -> None:
        self.assessment, self.study = assessment, assessment.study
        self.illustrations, self.grids = illustrations, Grids(assessment)
        self.parameters = by_parameter(self.study.samples)
        self.draft = Draft(assessment, format, templates, illustrations.images)
        self.illustrated = format not in ("txt", "tex")
        self.title = self.draft.title()
        sections = {part: [] if part in _LATE else self._section(part) for part in parts}

        def joined() -> list[Node]:
            return self.title + [block for blocks in sections.values() for block in blocks]

        if Part("references") in sections:
            cited = appendices.references(" ".join(map(words, joined())))
            sections[Part("references")] = self.draft.section("references", cited)
        if Part("contents") in sections:
            sections[Part("contents")] = self._contents(anchor_headings(joined()))
        self.blocks = joined()
        self.headings = anchor_headings(self.blocks)
        resolve_links(self.blocks, self.headings)

    def _section(self, part: Part) -> list[Node]:
        assessment, study = self.assessment, self.study
        if part.own:
            return own_section(part.name, assessment.settings.text[part.name])
        if part.name == "flags":
            return self.draft.flags()
        if part.name.startswith("station") and not has_stations(study.samples):
            return []
        content: dict[str, Callable[[], dict[str, Any]]] = {
            "findings": lambda: findings(assessment),
            "requirements": lambda: verdicts.requirements(assessment),
            "ratings": lambda: verdicts.ratings(assessment),
            "tables": self._tables,
            "figures": self._figures,
            "stations": self._stations,
            "station_details": self._station_details,
            "data": lambda: appendices.data(study),
            "worst_pairs": lambda: appendices.worst_pairs(study),
            "method": lambda: appendices.method(assessment),
            "provenance": lambda: appendices.provenance(study, assessment.settings),
        }
        return self.draft.section(part.name, content[part.name]())

    def _contents(self, headings: list[Heading]) -> list[Node]:
        listed = [each._asdict() for each in headings if each.level in (2, 3)]
        blocks = self.draft.section("contents", {"headings": listed})
        for block in blocks:
            if block.type == "bullet_list":
                block.attrs["class"] = "contents"
        return blocks

    def _tables(self) -> dict[str, Any]:
        grids = self.grids
        tables = [
            grids.whole(each) + (grids.means(each) if has_stations(each) else grids.groups(each))
            for each in track(self.parameters, "Scoring")
        ]
        # With one period, the findings have given the comparisons in full.
        compared = self.assessment.comparisons if len(self.study.periods) > 1 else []
        sentences = {
            name: [(each.period, each.sentence) for each in compared if each.parameter == name]
            for name in self.study.scales
        }
        return {"overall": grids.overall(), "tables": tables, "comparisons": [*sentences.values()]}

    def _drawn(self, requests: list[Request]) -> list[dict[str, Any]]:
        return self.illustrations.drawn(requests) if self.illustrated else []

    def _figures(self) -> dict[str, Any]:
        wanted, shown = self.illustrations.wanted, self.illustrations.overview
        return {
            "figures": self._drawn(shown),
            "figures_left": len(wanted) - len(shown) if self.illustrated else len(wanted),
        }

    def _stations(self) -> dict[str, Any]:
        return {
            "worst": [each._asdict() for each in self.assessment.worst_stations],
            "tables": [grid for each in self.parameters for grid in self.grids.stations(each)],
        }

    def _station_details(self) -> dict[str, Any]:
        chosen = set(self.illustrations.stations)
        figures = self._drawn(self.illustrations.of_stations)
        tallies = verdicts.station_tallies(self.assessment) if self.assessment.rules else {}
        names = [name for name in self.study.stations if name in chosen]
        return {
            "illustrated": len({each["station"] for each in figures}),
            "details": [
                {
                    "name": name,
                    "tallies": tallies.get(name, []),
                    "tables": [
                        g for each in self.parameters for g in self.grids.station(each, name)
                    ],
                    "figures": [each for each in figures if each["station"] == name],
                }
                for name in track(names, "Scoring stations")
            ],
        }
