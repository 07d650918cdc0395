"""Drawing a study's figures on request, and keeping the images."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from importlib import import_module
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hydroreport.errors import InputError, unknown
from hydroreport.fields.coastal_records import records_to_draw
from hydroreport.figure_types import FIGURES
from hydroreport.figures.content import FigureContent, FigureOptions
from hydroreport.figures.periods import PeriodSpans, period_spans
from hydroreport.figures.styles import model_styles
from hydroreport.messages import Message
from hydroreport.scoring import Sample, Study, cannot_plot
from hydroreport.scoring.short_names import ShortNames
from hydroreport.second_process import SecondProcess, second_process
from hydroreport.threads import in_background

if TYPE_CHECKING:
    from hydroreport.figures.layout.canvas import Drawing

_FORMATS = ("png", "svg", "pdf")
_SIZES = ("full", "compact")
_MOST_PARTS_KEPT = 64


class _FigureRequest(NamedTuple):
    key: str
    parameter: str | None = None
    station: str | None = None
    period: str | None = None
    size: str = "full"
    width: float | None = None
    dpi: int | None = None
    window: str | None = None


class Gallery:
    """Draws the figures of a study, for all of it or for a parameter, station or period.

    A figure is 6.5 in wide, or 3.25 in if it is a lone panel with a short legend, so that two
    fit side by side; `time_series` is always 6.5 in. `inches` gives the size, and a PNG states its
    resolution. `drawn` counts the figures drawn so far. A time series shades the periods of the
    study `shaded`, which is by default the same one.
    """

    def __init__(
        self, study: Study, options: FigureOptions | None = None, *, shaded: Study | None = None
    ) -> None:
        self.study, self.shaded = study, shaded or study
        self.options = options or FigureOptions()
        self.drawn = 0
        self._lock = RLock()
        # A report asks whether each figure can be drawn, and later draws it.
        self._find = lru_cache(_MOST_PARTS_KEPT)(Study.find)
        self._images: dict[tuple[_FigureRequest, str], Callable[[], bytes]] = {}
        self._facts: dict[_FigureRequest, dict[str, Any]] = {}
        self._latest: tuple[_FigureRequest, Drawing] | None = None
        self._process: SecondProcess | None = None
        self._expected_facts: dict[_FigureRequest, Callable[[], dict[str, Any]]] = {}

    def can_draw(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
    ) -> bool:
        """Whether this part of the study has what the figure needs."""
        samples = self._samples(_FigureRequest(key, parameter, station, period, "full"))
        if FIGURES[key].coastal:
            return bool(records_to_draw(key, self.study, samples))
        return any(not cannot_plot(key, sample) for sample in samples)

    def figure(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
    ) -> "Drawing":
        """Draw a new matplotlib Figure, which the caller may change."""
        with self._lock:
            return self._draw(_FigureRequest(key, parameter, station, period, "full")).complete()

    def image(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
        format: str = "png",
        size: str = "full",
        width: float | None = None,
        dpi: int | None = None,
        window: str | None = None,
    ) -> bytes:
        """The figure as png, svg or pdf. The size "compact" is lighter and has fewer panels.

        With a `width` in inches it is laid out anew, so that its letters keep their size. A
        `window`, as START/END, is the part of a time series to show.
        """
        request = _FigureRequest(key, parameter, station, period, size, width, dpi, window)
        return self.start_image(format, **request._asdict())()

    def start_image(self, format: str, **figure: Any) -> Callable[[], bytes]:
        """Like `image`, but give a function that waits for it. Another core may be finishing it."""
        if format not in _FORMATS:
            raise unknown(Message("figure-format-term"), format, _FORMATS)
        request = _FigureRequest(**figure)
        with self._lock:
            self.expect(format, **figure)
            if (request, format) not in self._images:
                self._images[request, format] = self._start(request, format)
            return self._images[request, format]

    @contextmanager
    def drawing_in_second_process(self, prepare: Callable[[], None]) -> Iterator[None]:
        """Inside the block another process draws the images, where there can be one.

        `prepare` is called first, in whichever process is to draw.
        """
        try:
            with second_process(prepare, self._start) as self._process:
                if self._process is None:
                    prepare()
                yield
        finally:
            self._process = None

    def expect(self, format: str, **figure: Any) -> None:
        """Have the second process, if there is one, start on an image that will be needed."""
        request = _FigureRequest(**figure)
        if self._process and (request, format) not in self._images:
            self._expected_facts[request] = self._process.start(request, None)
            self._images[request, format] = self._process.start(request, format)

    def facts(
        self,
        key: str,
        *,
        parameter: str | None = None,
        station: str | None = None,
        period: str | None = None,
        size: str = "full",
        width: float | None = None,
        dpi: int | None = None,
        window: str | None = None,
    ) -> dict[str, Any]:
        """The plain values that a caption needs; the manual's page on figures lists them."""
        request = _FigureRequest(key, parameter, station, period, size, width, dpi, window)
        with self._lock:
            if request in self._expected_facts:
                return dict(self._expected_facts[request]())
            if request not in self._facts:
                self._drawing(request)
            return dict(self._facts[request])

    def inches(self, key: str, **where: Any) -> tuple[float, float]:
        """Width and height. The options are those of `facts`."""
        return self.facts(key, **where)["inches"]

    def _samples(self, request: _FigureRequest) -> list[Sample]:
        if request.key not in FIGURES:
            raise unknown(Message("figure-term"), request.key, FIGURES)
        if request.size not in _SIZES:
            raise unknown(Message("figure-size-term"), request.size, _SIZES)
        study = self.study
        if FIGURES[request.key].of_all_runs:
            study = study.all_runs or study
        return self._find(study, request.parameter, request.station, request.period)

    def _start(self, request: _FigureRequest, format: str | None) -> Callable[[], Any]:
        """Draw here, and give a function for the image, or without a format for the facts."""
        drawing = self._drawing(request)
        if format is None:
            return self._facts[request].copy
        if format == "png":
            return in_background(drawing.pixels(request.dpi).png).result
        image = drawing.encoded(format, request.dpi)
        return lambda: image

    def _drawing(self, request: _FigureRequest) -> "Drawing":
        """Draw the figure, or reuse the latest one: its facts and formats are asked for in turn."""
        if self._latest is None or self._latest[0] != request:
            self._latest = request, self._draw(request)
        return self._latest[1]

    @cached_property
    def _period_spans(self) -> PeriodSpans:
        return period_spans(self.shaded.samples)

    def _draw(self, request: _FigureRequest) -> "Drawing":
        candidates = self._samples(request)
        if not candidates:
            raise InputError(Message("figure-without-pairs", key=request.key))
        samples = [sample for sample in candidates if not cannot_plot(request.key, sample)]
        if not samples:
            reason = cannot_plot(request.key, candidates[0])
            raise InputError(Message("cannot-plot", key=request.key, reason=reason))
        coastal = []
        if FIGURES[request.key].coastal:
            coastal = records_to_draw(request.key, self.study, samples)
            if not coastal:
                lack = Message(f"cannot-plot-{request.key}")
                raise InputError(Message("cannot-plot", key=request.key, reason=lack))
        # Imported here, so that only a user who draws waits for matplotlib.
        from hydroreport.figures.layout.axes import check_drawable, extent
        from hydroreport.figures.layout.canvas import house_style

        for sample in samples:
            check_drawable(*extent([sample.observed, *sample.predicted.values()]))
        content = FigureContent(
            samples,
            model_styles(self.study),
            station="" if request.station is None else samples[0].stations[0],
            coastal=coastal,
            compact=request.size == "compact",
            simulated=any(source.simulated for source in self.study.pairs.sources),
            period_spans=lambda: self._period_spans,
            short_names=ShortNames(self.study),
            width=request.width,
            window=request.window,
            options=self.options,
            events=self.study.events,
            incomplete={shortfall.model for shortfall in self.study.shortfalls},
        )
        # An error divided by a tiny observation is infinite, and lies off the axis.
        with house_style(), np.errstate(over="ignore"):
            drawing = import_module(f"{__package__}.plots.{request.key}").draw(content)
        self.drawn += 1
        self._facts[request] = content.facts | {"inches": tuple(drawing.get_size_inches().tolist())}
        return drawing
