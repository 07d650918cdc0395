"""Axes that give the same picture as matplotlib's own, with less work for their ticks.

matplotlib makes five artists for each tick, and makes them again whenever an axis is reset.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis, YAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Transform

from hydroreport.figures.layout.pixels import PixelRenderer
from hydroreport.indicators.blocks import Floats

_SLACK = 1e-10  # of an axis's length, so that rounding loses no tick at its ends


class _QuickAxis(Axis):
    def set_clip_path(self, path: Any, transform: Transform | None = None) -> None:
        """Do nothing, since no grid line leaves the subplot."""

    def set_tick_params(self, *args: Any, **keywords: Any) -> None:
        """Change the looks of the ticks, but make no ticks only to change them."""
        unmade = [name for name in ("majorTicks", "minorTicks") if name not in vars(self)]
        for name in unmade:
            setattr(self, name, [])
        super().set_tick_params(*args, **keywords)
        for name in unmade:
            vars(self).pop(name, None)

    def draw(self, renderer: RendererBase) -> None:
        if not isinstance(renderer, PixelRenderer):
            super().draw(renderer)
        elif self.get_visible():
            self._draw_ticks(renderer)
            self.label.draw(renderer)

    def _draw_ticks(self, renderer: PixelRenderer) -> None:
        """Draw the major ticks, their grid lines and their labels, without making artists."""
        values = np.asarray(self.get_majorticklocs(), float)
        labels = np.array(self.get_major_formatter().format_ticks(values.tolist()))
        start, end = self.get_transform().transform(self.get_view_interval())
        shares = (self.get_transform().transform(values) - start) / (end - start)
        in_view = (shares >= -_SLACK) & (shares <= 1 + _SLACK)
        shares, labels = shares[in_view], labels[in_view].tolist()
        if not labels:
            return
        # In pixels, where each tick meets this axis and the opposite side.
        near, far = (self._points(shares, across) for across in (0, 1))
        is_horizontal, shown = isinstance(self, XAxis), self.get_tick_params()
        if shown["gridOn"]:
            renderer.draw_grid(near, far)
        renderer.draw_tick_marks(near, below=is_horizontal)
        if is_horizontal or shown["labelleft"]:
            renderer.draw_tick_labels(near, labels, below=is_horizontal)

    def _points(self, shares: Floats, across: float) -> Floats:
        points = np.column_stack([shares, np.full(len(shares), across)])
        return self.axes.transAxes.transform(points if isinstance(self, XAxis) else points[:, ::-1])


class _QuickXAxis(_QuickAxis, XAxis):
    pass


class _QuickYAxis(_QuickAxis, YAxis):
    pass


class QuickAxes(Axes):
    """A subplot. In a PNG of ours, only its major ticks are drawn, at the left and the bottom."""

    def _init_axis(self) -> None:
        """This is the method that matplotlib's custom projections replace."""
        self.xaxis, self.yaxis = _QuickXAxis(self, clear=False), _QuickYAxis(self, clear=False)
        for side, spine in self.spines.items():
            spine.register_axis(self.xaxis if side in ("bottom", "top") else self.yaxis)
