"""A study's figures, each drawn once."""

from functools import cached_property
from importlib import import_module
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hydroreport.errors import InputError, unknown
from hydroreport.figure_types import FIGURES
from hydroreport.figures.periods import Spans, period_spans
from hydroreport.figures.scene import Scene
from hydroreport.figures.styles import model_styles
from hydroreport.scoring import Sample, Study, cannot_plot

if TYPE_CHECKING:
    from hydroreport.figures.canvas import Drawing

_FORMATS = ("png", "svg", "pdf")
_SIZES = ("full", "compact")


class _Request(NamedTuple):
    key: str
    parameter: str | None
    station: str | None
    period: str | None
    size: str


class Gallery:
    """Draws the figures of a study, for all of it or for a parameter, station or period.

    A figure is 6.5 in wide, or 3.25 in if it is a lone panel with a short legend, so that two
    stand abreast; `time_series` is always 6.5 in. `inches` gives the size, and a PNG states its
    resolution. `drawn` counts the figures drawn so far.
    """

    def __init__(self, study: Study) -> None:
        self.study = study
        self.drawn = 0
        self._lock = RLock()
        self._images: dict[tuple[_Request, str], bytes] = {}
        self._facts: dict[_Request, dict[str, Any]] = {}
        self._latest: tuple[_Request, Drawing] | None = None

    def can_draw(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
    ) -> bool:
        """Whether this part of the study has what the figure needs."""
        samples = self._samples(_Request(key, parameter, station, period, "full"))
        return any(not cannot_plot(key, sample) for sample in samples)

    def figure(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
    ) -> "Drawing":
        """A new matplotlib Figure, which is the caller's to change."""
        with self._lock:
            return self._draw(_Request(key, parameter, station, period, "full"))

    def image(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
        format: str = "png",
        size: str = "full",
    ) -> bytes:
        """The figure as png, svg or pdf. The size "compact" is lighter and has fewer panels."""
        if format not in _FORMATS:
            raise unknown("figure format", format, _FORMATS)
        request = _Request(key, parameter, station, period, size)
        with self._lock:
            if (request, format) not in self._images:
                self._images[request, format] = self._kept(request).encoded(format)
            return self._images[request, format]

    def facts(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
        size: str = "full",
    ) -> dict[str, Any]:
        """The plain values that a caption needs; the manual's page on figures lists them."""
        request = _Request(key, parameter, station, period, size)
        with self._lock:
            if request not in self._facts:
                self._kept(request)
            return dict(self._facts[request])

    def inches(self, key: str, **where: Any) -> tuple[float, float]:
        """Width and height. The options are those of `facts`."""
        return self.facts(key, **where)["inches"]

    def _samples(self, request: _Request) -> list[Sample]:
        if request.key not in FIGURES:
            raise unknown("figure", request.key, FIGURES)
        if request.size not in _SIZES:
            raise unknown("figure size", request.size, _SIZES)
        return self.study.find(request.parameter, request.station, request.period)

    def _kept(self, request: _Request) -> "Drawing":
        """One drawing serves a figure's facts and each of its formats, when asked for in a row."""
        if self._latest is None or self._latest[0] != request:
            self._latest = request, self._draw(request)
        return self._latest[1]

    @cached_property
    def _spans(self) -> Spans:
        return period_spans(self.study.samples)

    def _draw(self, request: _Request) -> "Drawing":
        found = self._samples(request)
        samples = [sample for sample in found if not cannot_plot(request.key, sample)]
        if not samples:
            reason = cannot_plot(request.key, found[0]) if found else "that part has no pairs"
            raise InputError(f"The figure {request.key!r} cannot be drawn: {reason}.")
        from hydroreport.figures.canvas import house_style
        from hydroreport.figures.rulers import check_drawable, extent

        for sample in samples:
            low, high = extent([sample.observed, *sample.predicted.values()])
            check_drawable(max(-low, high))
        scene = Scene(
            samples,
            model_styles(self.study),
            station="" if request.station is None else samples[0].stations[0],
            compact=request.size == "compact",
            simulated=any(source.simulated for source in self.study.pairs.sources),
            spans=lambda: self._spans,
        )
        # An error divided by a minute observation is infinite, and lies off the axis.
        with house_style(), np.errstate(over="ignore"):
            drawing = import_module(f"{__package__}.{request.key}").draw(scene)
        self.drawn += 1
        self._facts[request] = scene.facts | {"inches": tuple(drawing.get_size_inches().tolist())}
        return drawing
