"""Duration curves: the share of the pairs in which each value is equalled or exceeded."""

import numpy as np
from matplotlib.lines import Line2D

from hydroreport.figures.canvas import Drawing
from hydroreport.figures.gauges import worst
from hydroreport.figures.headings import model_entries
from hydroreport.figures.rulers import Ruler, value_ruler
from hydroreport.figures.scene import MOST_PANELS, Scene, joined, present
from hydroreport.figures.sheet import Panel, Shape, sheet
from hydroreport.figures.styles import INK, Looks
from hydroreport.figures.thinning import ranks
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring import Sample

_SQUASHED = 0.15  # low flows matter here, so the scale turns logarithmic sooner than elsewhere
_FEW = 12  # values; so few are marked as well as joined


def draw(scene: Scene) -> Drawing:
    x = Ruler(-2, 102, "Exceedance", unit="%", ticks=(0, 25, 50, 75, 100))
    shown: list[tuple[Sample, Panel]] = []
    for parameter, samples in scene.parameters.items():
        parts = _stations(scene, samples)
        for station, own in parts.items():
            observed = [sample.observed for sample in own]
            predicted = [sample.predicted[model] for sample in own for model in present(sample)]
            y = value_ruler(
                own[0].quantity, observed, predicted, "", own[0].quantity.name, _SQUASHED
            )
            for sample in own:
                title = station or scene.title(sample)
                heading = (title, sample.period) if title else (sample.period, "")
                shown.append((sample, Panel(*heading, x, y, parameter)))
    shown = list(
        scene.first(shown, lambda each: joined(each[1].title, each[0].parameter, each[0].period))
    )
    few = any(len(sample) <= _FEW for sample, _ in shown)
    entries = [(Line2D([], [], color=INK, linewidth=1.8), "Observed")]
    entries += model_entries(scene, lines=True, markers=few)
    figure, axes = sheet(
        scene,
        [panel for _, panel in shown],
        entries,
        Shape(
            aspect=0.8,
            columns=3 if len(scene.samples) == len(scene.parameters) else 4,
            wide=len(scene.models) > 6,
        ),
    )
    for ax, (sample, _) in zip(axes, shown, strict=True):
        marked = len(sample) <= _FEW
        looks: Looks = {"color": INK, "linewidth": 1.8, "marker": "o" * marked}
        ax.plot(*_curve(sample.observed), label="Observed", **looks)
        for model in present(sample):
            style = scene.styles[model]
            marker = style.marker * marked
            ax.plot(*_curve(sample.predicted[model]), label=model, marker=marker, **style.line)
    return figure


def _stations(scene: Scene, samples: list[Sample]) -> dict[str, list[Sample]]:
    """Each station's pairs, by period; the worst stations if there are many."""

    def at(name: str) -> list[Sample]:
        return [sample.at(name) for sample in samples if name in sample.stations]

    rows: dict[str, list[tuple[Sample, slice]]] = {}
    for sample in samples:
        bounds = sample.by_station.bounds
        for i, name in enumerate(sample.stations):
            rows.setdefault(name, []).append((sample, slice(bounds[i], bounds[i + 1])))
    names = worst(scene, MOST_PANELS // len(samples), rows)
    return {name: at(name) for name in names}


def _curve(values: Floats) -> tuple[Floats, Floats]:
    """At Weibull's plotting positions, rank / (n + 1)."""
    values = values[~np.isnan(values)]  # an incomplete run lacks some
    kept = ranks(len(values))
    return 100 * (kept + 1) / (len(values) + 1), np.sort(values)[::-1][kept]
