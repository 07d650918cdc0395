"""The shading that shows the periods behind a time series."""

from itertools import cycle, pairwise

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.dates import date2num

from hydroreport.figures.content import FigureContent
from hydroreport.figures.layout.canvas import SMALL
from hydroreport.figures.layout.legend import LegendItem, patch_handle
from hydroreport.figures.layout.subplots import shifted_up
from hydroreport.figures.layout.text import one_line, text_width
from hydroreport.figures.layout.time_axis import TimeAxis
from hydroreport.figures.styles import MUTED, Keywords

_TINTS = ("#5f7f9f", "#e0b040", "#4fa078", "#b070a0", "#606060", "#e07850")
_SHADE_ALPHA, _RIBBON_ALPHA = 0.15, 0.7
_NAME: Keywords = {"size": SMALL, "color": MUTED, "ha": "center", "zorder": 6}


class PeriodShading:
    """Periods along an axis of `length` inches, named on it if they fit, or else in the legend."""

    def __init__(self, content: FigureContent, x: TimeAxis, length: float) -> None:
        periods = {sample.period for sample in content.samples}
        self.x, self.spans, self.tints = x, {}, {}
        for (name, times), tint in zip(content.period_spans().items(), cycle(_TINTS)):
            days = date2num(times).clip(x.low, x.high)
            if name in periods or periods == {""}:
                self.spans[name], self.tints[name] = days[days[:, 1] > days[:, 0]], tint
        spans = sorted(
            (start, end, name)
            for name, days in self.spans.items()
            for start, end in x.position(days)
        )
        # Overlapping tints would blend, so each period then has its own ribbon along the top.
        self.ribbons = any(end > start + 0.004 for (_, end, _), (start, _, _) in pairwise(spans))
        fit = all(
            (end - start) * length > text_width(name, SMALL) + 0.1 for start, end, name in spans
        )
        self.named_on_axis = fit and not self.ribbons and 0 < len(spans) == len(self.spans)

    def legend_items(self) -> list[LegendItem]:
        """An item for each period, unless they are named on the axis."""
        if self.named_on_axis:
            return []
        alpha = _RIBBON_ALPHA if self.ribbons else 1.4 * _SHADE_ALPHA
        return [
            (patch_handle(color=tint, alpha=alpha, lw=0), name) for name, tint in self.tints.items()
        ]

    def draw(self, ax: Axes, *, names: bool) -> None:
        """Shade the periods in a subplot, with their names if `names` is true and they fit."""
        pitch = 0.11 / max(len(self.spans), 1)
        alpha = _RIBBON_ALPHA if self.ribbons else _SHADE_ALPHA
        for i, (name, days) in enumerate(self.spans.items()):
            low, high = (1 - (i + 0.85) * pitch, 1 - i * pitch) if self.ribbons else (0, 1)
            boxes = [[(start, low), (end, low), (end, high), (start, high)] for start, end in days]
            shade = PolyCollection(boxes, facecolor=self.tints[name], alpha=alpha, lw=0, zorder=0)
            shade.set_transform(ax.get_xaxis_transform())
            ax.add_collection(shade, autolim=False)
            if names and self.named_on_axis:
                middle = self.x.position(days[0]).mean()
                ax.text(middle, 1, one_line(name), transform=shifted_up(ax, -0.11), **_NAME)
