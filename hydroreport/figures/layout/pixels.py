"""The renderer of PNGs. Lettering is slow, and most of it repeats from figure to figure."""

from functools import lru_cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.markers import TICKDOWN, TICKLEFT, MarkerStyle
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, IdentityTransform

from hydroreport.indicators.blocks import Floats

_MOST_TEXTS_KEPT = 1000
_ASCENT = 0.76  # of the font, as a share of its size


class PixelRenderer(RendererAgg):
    """Measures and outlines each text once, however many figures it is in. It sets no maths."""

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        return _measured(s, prop.copy(), self.dpi)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        scale = self.points_to_pixels(prop.get_size_in_points()) / text_to_path.FONT_SCALE
        place = Affine2D().scale(scale).rotate_deg(angle).translate(x, self.height - y)
        gc.set_linewidth(0)
        gc.set_snap(False)
        self.draw_path(gc, _outline(s, prop.copy()), place, gc.get_rgb())

    def draw_grid(self, starts: Floats, ends: Floats) -> None:
        """Draw a grid line from each of these points to its partner."""
        points = np.stack([starts, ends], axis=1).reshape(-1, 2)
        lines = Path(points, [Path.MOVETO, Path.LINETO] * len(starts))
        pen = self._pen(mpl.rcParams["grid.color"], mpl.rcParams["grid.linewidth"])
        pen.set_capstyle("projecting")
        self.draw_path(pen, lines, IdentityTransform())

    def draw_tick_marks(self, points: Floats, *, below: bool) -> None:
        """Draw a tick below each point, or to its left."""
        mark = MarkerStyle(TICKDOWN if below else TICKLEFT)
        length = self.points_to_pixels(mpl.rcParams["xtick.major.size"])
        pen = self._pen(mpl.rcParams["xtick.color"], mpl.rcParams["xtick.major.width"])
        pen.set_snap(True)
        shape = mark.get_path(), mark.get_transform() + Affine2D().scale(length)
        self.draw_markers(pen, *shape, Path(points), IdentityTransform())

    def draw_tick_labels(self, points: Floats, labels: list[str], *, below: bool) -> None:
        """Write each label beyond the tick at its point."""
        font = FontProperties(size=mpl.rcParams["xtick.labelsize"])
        pen = self._pen(mpl.rcParams["xtick.labelcolor"], 0)
        gap = self.points_to_pixels(
            mpl.rcParams["xtick.major.size"] + mpl.rcParams["xtick.major.pad"]
        )
        least_ascent = _ASCENT * self.points_to_pixels(font.get_size_in_points())
        for (x, y), label in zip(points.tolist(), labels, strict=True):
            width, height, descent = self.get_text_width_height_descent(label, font, False)
            ascent = max(height - descent, least_ascent)
            if below:
                left, baseline = x - width / 2, y - gap - ascent
            else:
                left, baseline = x - gap - width, y - ascent / 2
            self.draw_text(pen, left, self.height - baseline, label, font, 0)

    def _pen(self, colour: str, width: float) -> GraphicsContextBase:
        pen = self.new_gc()
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        return pen


@lru_cache(_MOST_TEXTS_KEPT)
def _measured(text: str, font: FontProperties, dpi: float) -> tuple[float, float, float]:
    return RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, ismath=False)


@lru_cache(_MOST_TEXTS_KEPT)
def _outline(text: str, font: FontProperties) -> Path:
    vertices, codes = text_to_path.get_text_path(font, text)
    return Path(vertices, codes)
