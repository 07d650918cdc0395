"""The renderer of PNGs, which gives the same picture as matplotlib's own in less time."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.markers import TICKDOWN, TICKLEFT, MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform

from hydroreport.figures.layout.outlines import text_outline
from hydroreport.indicators.blocks import Floats

_ASCENT = 0.76  # of the font, as a share of its size


class PixelRenderer(RendererAgg):
    """Draws text as outlines, and ticks without artists. It sets no maths."""

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        outline, size = text_outline(s, prop.copy()), self._size(prop)
        return outline.width * size, outline.height * size, outline.descent * size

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
        place = Affine2D().scale(self._size(prop)).rotate_deg(angle).translate(x, self.height - y)
        self._fill(gc, text_outline(s, prop.copy()).path, place)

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
        size = self._size(font)
        for (x, y), label in zip(points.tolist(), labels, strict=True):
            outline = text_outline(label, font)
            width = size * outline.width
            ascent = size * max(outline.height - outline.descent, _ASCENT)
            if below:
                left, baseline = x - width / 2, y - gap - ascent
            else:
                left, baseline = x - gap - width, y - ascent / 2
            self._fill(pen, outline.path, Affine2D().scale(size).translate(left, baseline))

    def _fill(self, pen: GraphicsContextBase, letters: Path, place: Affine2D) -> None:
        pen.set_linewidth(0)
        pen.set_snap(False)
        self.draw_path(pen, letters, place, pen.get_rgb())

    def _size(self, font: FontProperties) -> float:
        return self.points_to_pixels(font.get_size_in_points())

    def _pen(self, colour: str, width: float) -> GraphicsContextBase:
        pen = self.new_gc()
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        return pen
