"""Which figures a report holds, and which stations get a section."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hydroreport.advice import Assessment
from hydroreport.advice.flags.scores import LEAST_PAIRS
from hydroreport.figure_types import FIGURES
from hydroreport.messages import Message
from hydroreport.progress import track
from hydroreport.report.content.samples import has_stations, parameter_name
from hydroreport.report.images import MEDIA_TYPES, Image
from hydroreport.scoring import Sample, Study
from hydroreport.scoring.stations import distance_from_ideal, station_measure

if TYPE_CHECKING:
    from hydroreport.figures import Gallery

MOST_STATION_SECTIONS = 250
MOST_FIGURES = 40  # of the whole study, and again of single stations
_MILLIMETRES_PER_INCH = 25.4
_MOST_SHARED_PANELS = 6
# A station's section has the first of these that is selected.
_STATION_FIGURES = ("time_series", "one_to_one", "rec", "residuals", "duration")
_PANEL_PER_STATION = ("time_series", "profile")
_MOST_STATIONS_IN_OVERVIEW = 8
# The summary shows the first of these that is selected and fits, by the study's kind.
_SUMMARY_FIGURES = {
    "river_flow": ("map", "time_series", "one_to_one"),
    "tide": ("time_series", "one_to_one"),
    "currents": ("time_series", "one_to_one"),
    "water_quality": ("one_to_one", "time_series"),
    "equations": ("rec", "against", "one_to_one"),
    "general": ("time_series", "one_to_one"),
}
# A figure made smaller than this would be hard to read.
_LEAST_SCALE = 0.75
_DAYS_EACH_SIDE = np.timedelta64(7, "D")


class PlannedFigure(NamedTuple):
    """A figure that the report asks the gallery for."""

    key: str
    parameter: str | None = None
    station: str | None = None
    size: str = "full"
    window: str | None = None  # START/END: the part of a time series that is shown

    @property
    def subject(self) -> dict[str, Any]:
        """The keywords that tell the gallery which data to draw."""
        return {"parameter": self.parameter, "station": self.station}


class FigurePlan:
    """The figures of a report. Those that have been drawn are in `images`, by file name."""

    def __init__(self, assessment: Assessment, gallery: "Gallery") -> None:
        self.study = assessment.study
        self.plots = assessment.selection.plots
        self.gallery = gallery
        self._settings = assessment.settings
        self.images: dict[str, Image] = {}
        self._file_stems: dict[PlannedFigure, str] = {}

    @cached_property
    def stations(self) -> list[str]:
        """The stations that get a section, worst first."""
        if not has_stations(self.study.samples):
            return []
        return _stations_worst_first(self.study)[:MOST_STATION_SECTIONS]

    @cached_property
    def selected(self) -> list[PlannedFigure]:
        """The figures of the whole study, before any limit."""
        crowded = len(self.study.samples) > _MOST_SHARED_PANELS
        figures = []
        for key in self.plots:
            tall = key in _PANEL_PER_STATION and self.stations
            apart = tall or key == "map" or (crowded and not FIGURES[key].coastal)
            if len(self.study.scales) > 1 and apart:
                figures += [PlannedFigure(key, parameter) for parameter in self.study.scales]
            else:
                figures.append(PlannedFigure(key))
        return self._drawable(figures)

    @property
    def overview(self) -> list[PlannedFigure]:
        """The figures of the whole study that are within the limit."""
        return self.selected[:MOST_FIGURES]

    @cached_property
    def station_figures(self) -> list[PlannedFigure]:
        """The figures of the worst stations, as many as the limit allows."""
        keys = [key for key in _STATION_FIGURES if key in self.plots][:1]
        if "profile" in self.plots and len(self.stations) > _MOST_STATIONS_IN_OVERVIEW:
            keys.append("profile")
        figures: list[PlannedFigure] = []
        for station in self.stations:
            more = self._drawable(PlannedFigure(key, None, station, "compact") for key in keys)
            if len(figures) + len(more) > MOST_FIGURES:
                break
            figures += more
        return figures

    @cached_property
    def _summary_candidates(self) -> list[PlannedFigure]:
        first = self.study.samples[0]
        parameter = first.parameter if len(self.study.scales) > 1 else None
        candidates = []
        for key in _SUMMARY_FIGURES[first.kind.key]:
            if key not in self.plots:
                continue
            if key in _PANEL_PER_STATION and self.stations:
                candidates.append(PlannedFigure(key, parameter, self.stations[0]))
            else:
                candidates.append(PlannedFigure(key, parameter))
                # In this size the models share one panel.
                candidates.append(PlannedFigure(key, parameter, None, "compact"))
        return self._drawable(candidates)

    def expect(self, format: str, sections: Collection[str]) -> None:
        """Tell the gallery which figures these sections are likely to ask for, in their order."""
        figures = self._summary_candidates[:1] if "summary" in sections else []
        if "figures" in sections:
            figures += self.for_body(None, "station_details" in sections)
        if "station_details" in sections:
            figures += self.station_figures
        for figure in figures:
            self.gallery.expect(format, **figure._asdict())

    def for_summary(self, format: str, most_inches: float) -> PlannedFigure | None:
        """Choose the picture for page one, which may be at most this high. It is drawn here."""
        first = self.study.samples[0]
        for figure in self._summary_candidates:
            (caption,) = self.draw([figure], format)
            if figure.key == "time_series" and first.kind.tidal and not caption.get("close_up"):
                figure = figure._replace(window=_around_the_highest(first, figure.station))
            if caption["inches"][1] * _LEAST_SCALE <= most_inches:
                return figure
        return None

    def for_body(self, summary: PlannedFigure | None, station_pages: bool) -> list[PlannedFigure]:
        """The figures of the whole study, without those that other sections show."""
        figures = [figure for figure in self.overview if figure != summary]
        if station_pages and self._settings.plots is None and self.station_figures:
            figures = [figure for figure in figures if figure.key != "time_series"]
        return figures

    def _drawable(self, figures: Iterable[PlannedFigure]) -> list[PlannedFigure]:
        return [figure for figure in figures if self.gallery.can_draw(figure.key, **figure.subject)]

    def file_stem(self, figure: PlannedFigure) -> str:
        """Name the figure's file, without a suffix. The name is unique and safe on any system."""
        if figure not in self._file_stems:
            text = unicodedata.normalize("NFKD", f"{figure.parameter or ''} {figure.station or ''}")
            words = re.findall("[a-z0-9]+", text.encode("ascii", "ignore").decode().lower())
            stem = "-".join([figure.key, *words])[:60]
            while stem in self._file_stems.values():
                stem += f"-{len(self._file_stems)}"
            self._file_stems[figure] = stem
        return self._file_stems[figure]

    def file_content(self, figure: PlannedFigure, format: str) -> bytes:
        """Draw the figure as a PNG, SVG or PDF file, at the width and resolution that are set."""
        width, dpi = self._settings.figure_width, self._settings.dpi
        return self.gallery.image(
            figure.key,
            **figure.subject,
            size=figure.size,
            format=format,
            width=width / _MILLIMETRES_PER_INCH if width else None,
            dpi=dpi,
        )

    def draw(
        self, figures: list[PlannedFigure], format: str, most_inches: float | None = None
    ) -> list[dict[str, Any]]:
        """Draw the figures into `images`, and give the values that their captions need."""
        only_parameter = ""
        if len(self.study.scales) == 1:
            only_parameter = parameter_name(self.study.samples[0])
        captions = []
        for figure in track(figures, str(Message("progress-drawing-figures"))):
            file = f"{self.file_stem(figure)}.{format}"
            started = self.gallery.start_image(format, **figure._asdict())
            facts = self.gallery.facts(**figure._asdict())
            self.images[file] = Image.fitted(
                started, MEDIA_TYPES[format], facts["inches"], most_inches
            )
            captions.append(
                {
                    **facts,
                    "key": figure.key,
                    "title": FIGURES[figure.key].title,
                    "file": file,
                    "is_excerpt": bool(figure.window),
                    "station": figure.station or "",
                    "parameter": figure.parameter or only_parameter,
                }
            )
        return captions


def _around_the_highest(sample: Sample, station: str | None) -> str | None:
    """Give the days around a long record's highest observation, in which each tide can be seen."""
    if sample.time is None or (station and station not in sample.stations):
        return None
    stations, rows = sample.by_station, slice(None)
    if station:
        group = stations.group_stations.index(station)
        rows = slice(*stations.bounds[group : group + 2])
    assert stations.time is not None
    days, observed = stations.time[rows].astype("datetime64[D]"), stations.observed[rows]
    dated = ~np.isnat(days)
    if not dated.any() or np.ptp(days[dated]) < 4 * _DAYS_EACH_SIDE:
        return None
    highest = days[dated][observed[dated].argmax()]
    return f"{highest - _DAYS_EACH_SIDE}/{highest + _DAYS_EACH_SIDE}"


def _stations_worst_first(study: Study) -> list[str]:
    """Order the stations by their worst relative measure, as a multiple of the median station's."""
    largest_ratio = dict.fromkeys(study.stations, 0.0)
    for sample in study.samples:
        measure = station_measure(sample)
        values = [sample.by_station.score(measure, model).values for model in sample.models]
        distances = np.nan_to_num(distance_from_ideal(measure, np.array(values))).max(axis=0)
        ratios = distances / (np.median(distances) or 1.0)
        # As in the findings, a few pairs do not make a station the worst.
        has_enough = np.diff(sample.by_station.bounds) >= LEAST_PAIRS
        if has_enough.sum() > 1:
            ratios[~has_enough] = 0
        for station, ratio in zip(sample.stations, ratios.tolist(), strict=True):
            largest_ratio[station] = max(largest_ratio[station], ratio)
    return sorted(largest_ratio, key=lambda station: -largest_ratio[station])
