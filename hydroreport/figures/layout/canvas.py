"""The matplotlib Figure that users get, the settings it is drawn with, and its bytes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from io import BytesIO
from threading import RLock
from typing import Any, NamedTuple, Self, cast

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from PIL import Image

from hydroreport.figures.layout.pixels import PixelRenderer
from hydroreport.figures.styles import GRID, INK, MUTED, RULE

FONT = "DejaVu Sans"  # ships with matplotlib, so figures are alike on every machine
TITLE, LABEL, SMALL = 8.5, 8.0, 7.0  # font sizes in points
BORDER = 0.05  # inches left blank all round a figure
_SCREEN_DPI = 125
_COMPRESSION = 4  # the usual level takes half as long again, for a tenth fewer bytes
# For the scripts that DejaVu lacks, where they are installed.
_EAST_ASIAN = ("Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
# These govern the user's session, not a figure's looks.
_SESSION = ("backend", "interactive", "toolbar", "webagg", "keymap", "date.epoch")
# These must not change while a user saves a figure: a PDF would lose its fonts.
_OUTPUT = ("savefig", "pdf", "ps", "svg", "pgf")
_UNDATED: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_TICKS = {"color": RULE, "labelcolor": MUTED, "labelsize": SMALL}
_TICKS |= {"major.size": 2.5, "major.width": 0.6, "major.pad": 2.0}
_STYLE = {
    "font.size": LABEL,
    "text.color": INK,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.edgecolor": RULE,
    "axes.linewidth": 0.6,
    "axes.labelcolor": INK,
    "axes.axisbelow": True,
    "axes.titley": 1.0,
    "grid.color": GRID,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "lines.markeredgewidth": 0.0,
    "path.simplify_threshold": 0.3,
    "pdf.fonttype": 42,
    "svg.hashsalt": "hydroreport",
    **{f"{axis}tick.{name}": value for axis in "xy" for name, value in _TICKS.items()},
}
# rcParams are one for the whole process, and the panel draws in a thread.
_LOCK = RLock()


@cache
def _settings(saving: bool) -> dict[Any, Any]:
    installed = set(fontManager.get_font_names())
    fonts = [FONT, *(name for name in _EAST_ASIAN if name in installed)]
    keys = [key for key in mpl.rcParamsDefault if not key.startswith(_SESSION)]
    style = mpl.RcParams(_STYLE | {"font.family": fonts})
    settings = {key: mpl.rcParamsDefault[key] for key in keys} | dict(style.items())
    return {key: value for key, value in settings.items() if saving or not key.startswith(_OUTPUT)}


@contextmanager
def house_style(*, saving: bool = False) -> Iterator[None]:
    """Use matplotlib's defaults and the figures' style, and then restore the user's settings."""
    with _LOCK:
        settings = _settings(saving)
        changes = {key: value for key, value in settings.items() if mpl.rcParams[key] != value}
        before = {key: mpl.rcParams[key] for key in changes}
        mpl.rcParams.update(changes)
        try:
            yield
        finally:
            mpl.rcParams.update(before)


@lru_cache(1)
def _renderer(quick: bool, width: int, height: int, dpi: float) -> RendererAgg:
    """Figures of one size share their pixels, which each would hold until garbage is collected."""
    return PixelRenderer(width, height, dpi) if quick else RendererAgg(width, height, dpi)


class Pixels(NamedTuple):
    """A figure that is drawn, and not yet compressed."""

    image: Image.Image
    dpi: float
    colours: int

    def png(self) -> bytes:
        """The image with a palette, which looks the same in a third of the bytes."""
        image = self.image.quantize(self.colours, method=Image.Quantize.FASTOCTREE)
        palette = image.getpalette() or []
        background = 3 * cast(int, image.getpixel((0, 0)))
        palette[background : background + 3] = 255, 255, 255  # averaging leaves it off white
        image.putpalette(palette)
        file = BytesIO()
        image.save(file, "png", dpi=(self.dpi, self.dpi), compress_level=_COMPRESSION)
        return file.getvalue()


class StandIn(Artist):
    """Takes the place of an artist that is slow to make. It can be drawn only into a PNG."""

    def add_real_artist(self) -> None:
        """Add to the figure what this stands for."""
        raise NotImplementedError


class Drawing(Figure):
    """A Figure that needs no pyplot, and shows itself in a notebook."""

    colours = 256  # in its PNG

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        FigureCanvasAgg(self)

    def draw(self, renderer: RendererBase) -> None:
        # Ticks are made as they are drawn, which may be long after the figure was.
        with house_style():
            super().draw(renderer)

    def complete(self) -> Self:
        """Put real artists in place of the stand-ins, as other formats and the user need them."""
        with house_style():
            for artist in list(self.artists):
                if isinstance(artist, StandIn):
                    artist.add_real_artist()
                    artist.remove()
        return self

    def encoded(self, format: str, dpi: int | None = None) -> bytes:
        """The figure as png, svg or pdf. The same figure always gives the same bytes."""
        if format == "png":
            return self.pixels(dpi).png()
        file = BytesIO()
        with house_style(saving=True):
            self.complete().savefig(file, format=format, dpi=dpi or 300, metadata=_UNDATED[format])
        return file.getvalue()

    def pixels(self, dpi: int | None = None, *, quick: bool = True) -> Pixels:
        """Draw the figure for a PNG."""
        if dpi:
            self.set_dpi(dpi)
        size = self.canvas.get_width_height()
        with _LOCK:
            renderer = _renderer(quick, *size, self.dpi)
            renderer.clear()
            self.draw(renderer)
            image = Image.frombytes("RGB", size, renderer.buffer_rgba(), "raw", "RGBX")
        return Pixels(image, self.dpi, self.colours)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        # The user may have added what only matplotlib's own renderer draws, such as a formula.
        png = self.pixels(quick=False).png()
        return png, {"width": round(self.get_figwidth() * _SCREEN_DPI)}
