"""Which figures a report holds, and which stations get a section."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hydroreport.advice import Assessment
from hydroreport.indicators import find
from hydroreport.progress import track
from hydroreport.report.content.tables import by_parameter, has_stations, name_of
from hydroreport.report.images import Image
from hydroreport.scoring import Study

if TYPE_CHECKING:
    from hydroreport.figures import Gallery

MOST_STATION_SECTIONS = 250
# Of the whole study, and of single stations.
MOST_FIGURES = 40
_SHARED_PANELS = 6
_AT_A_STATION = ("time_series", "one_to_one", "rec", "residuals", "duration")
_BY_STATION = ("time_series", "profile")
_FEW_STATIONS = 8


class Request(NamedTuple):
    key: str
    parameter: str | None = None
    station: str | None = None
    size: str = "full"

    @property
    def where(self) -> dict[str, Any]:
        return {"parameter": self.parameter, "station": self.station}


def worst_first(study: Study) -> list[str]:
    """The stations, by their largest RMSE as a multiple of that over all stations."""
    worst, rmse = dict.fromkeys(study.stations, 0.0), find("rmse")
    for sample in study.samples:
        for model in sample.models:
            overall = sample.value(rmse, model) or 1.0
            ratios = np.nan_to_num(sample.by_station.score(rmse, model).values / overall)
            for name, ratio in zip(sample.stations, ratios.tolist(), strict=True):
                worst[name] = max(worst[name], ratio)
    return sorted(worst, key=lambda name: -worst[name])


class Illustrations:
    def __init__(self, assessment: Assessment, gallery: "Gallery") -> None:
        self.study, self.plots = assessment.study, assessment.selection.plots
        self.gallery = gallery
        self.images: dict[str, Image] = {}
        self._names: dict[Request, str] = {}

    @cached_property
    def stations(self) -> list[str]:
        """Those that get a section, worst first."""
        several = has_stations(self.study.samples)
        return worst_first(self.study)[:MOST_STATION_SECTIONS] if several else []

    @cached_property
    def wanted(self) -> list[Request]:
        """The figures of the whole study, before any limit."""
        together = len(self.study.samples) <= _SHARED_PANELS
        parameters = list(self.study.scales) if len(self.study.scales) > 1 else []
        requests = []
        for key in self.plots:
            tall = key in _BY_STATION and self.stations
            apart = parameters and (tall or not together)
            requests += [Request(key, name) for name in parameters] if apart else [Request(key)]
        return self._possible(requests)

    @property
    def overview(self) -> list[Request]:
        return self.wanted[:MOST_FIGURES]

    @cached_property
    def of_stations(self) -> list[Request]:
        """For the worst stations, as many as the limit allows."""
        # One figure a station, or two where there are casts.
        keys = [key for key in _AT_A_STATION if key in self.plots][:1]
        if "profile" in self.plots and len(self.stations) > _FEW_STATIONS:
            keys.append("profile")
        requests: list[Request] = []
        for station in self.stations:
            own = self._possible(Request(key, None, station, "compact") for key in keys)
            if len(requests) + len(own) > MOST_FIGURES:
                break
            requests += own
        return requests

    def _possible(self, requests: Iterable[Request]) -> list[Request]:
        return [each for each in requests if self.gallery.can_draw(each.key, **each.where)]

    def name(self, request: Request) -> str:
        """A file name, without its suffix, that is safe on any system and is the figure's alone."""
        if request not in self._names:
            words = unicodedata.normalize("NFKD", " ".join(filter(None, request[1:3])))
            slug = re.findall("[a-z0-9]+", words.encode("ascii", "ignore").decode().lower())
            name = "-".join([request.key, *slug])[:60]
            while name in self._names.values():
                name += f"-{len(self._names)}"
            self._names[request] = name
        return self._names[request]

    def encoded(self, request: Request, format: str) -> bytes:
        return self.gallery.image(request.key, **request.where, size=request.size, format=format)

    def drawn(self, requests: list[Request]) -> list[dict[str, Any]]:
        """Draw the figures, and give what their captions need."""
        names = {each[0].parameter: name_of(each[0]) for each in by_parameter(self.study.samples)}
        figures = []
        for request in track(requests, "Drawing figures"):
            file = self.name(request) + ".png"
            self.images[file] = Image.of(self.encoded(request, "png"))
            facts = self.gallery.facts(request.key, **request.where, size=request.size)
            lone = next(iter(names.values())) if len(names) == 1 else ""
            own = {"key": request.key, "file": file, "station": request.station or ""}
            figures.append(facts | own | {"parameter": request.parameter or lone})
        return figures
