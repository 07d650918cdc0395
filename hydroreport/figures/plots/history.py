"""Each indicator from the first of successive runs to the last."""

import numpy as np
from matplotlib.ticker import FixedFormatter, FixedLocator

from hydroreport.figures.content import FigureContent, join_names, wording
from hydroreport.figures.layout.axes import PlotAxis, with_margin
from hydroreport.figures.layout.canvas import Drawing
from hydroreport.figures.layout.legend import line_item
from hydroreport.figures.layout.subplots import Subplot, SubplotShape, lay_out
from hydroreport.figures.parts.run_axes import complete_runs, indicator_axis, station_detail
from hydroreport.figures.styles import INK, RULE, Keywords
from hydroreport.indicators.blocks import Floats
from hydroreport.scoring.runs import MOST_IN_FULL, run_numbers
from hydroreport.scoring.stations import distance_from_ideal
from hydroreport.scoring.tables import run_values

_FEW: Keywords = {"color": INK, "marker": "o", "markersize": 3.5, "linewidth": 1.0}
_MANY: Keywords = {"color": RULE, "marker": "o", "markersize": 1.8, "linestyle": "none"}
_BEST: Keywords = {"color": INK, "linewidth": 1.0, "drawstyle": "steps-post"}


def draw(content: FigureContent) -> Drawing:
    """Draw a subplot for each indicator, parameter and period. Many runs show the best so far."""
    models = content.samples[0].successive
    many, numbers = len(models) > MOST_IN_FULL, run_numbers(models)
    places = np.array(numbers if numbers and many else range(1, len(models) + 1), float)
    label = wording("figure-run" if numbers else "figure-run-in-order")
    x = PlotAxis(*with_margin(places[0] - 0.2, places[-1] + 0.2), label)
    wanted = [
        (sample, indicator)
        for sample in content.samples
        for indicator in content.options.indicators[sample.parameter]
    ]
    subplots, lines = [], []
    for sample, indicator in content.limit(wanted, lambda own: own[1].symbol):
        values = run_values(sample, indicator, models, content.options.weights)
        values[~np.isin(models, complete_runs(content, sample))] = np.nan
        kept = np.full(len(models), not many)
        y = indicator_axis(content, sample, indicator, models, values, kept, sizes=False)
        title = content.title(sample, after=sample.period)
        group = join_names(sample.parameter, sample.period)
        subplots.append(Subplot(title, station_detail(sample), x, y, group))
        lines.append((indicator, values))
    legend = []
    if many:
        legend = [line_item("figure-each-run", **_MANY), line_item("figure-best-so-far", **_BEST)]
    figure, axes = lay_out(content, subplots, legend, SubplotShape(aspect=0.7, most_columns=3))
    for ax, (indicator, values) in zip(axes, lines, strict=True):
        ax.plot(places, values, **(_MANY if many else _FEW))
        if many and indicator.ideal is not None:
            ax.plot(places, _best_so_far(values, distance_from_ideal(indicator, values)), **_BEST)
        if not many:
            ax.xaxis.set_major_locator(FixedLocator(places.tolist()))
            ax.xaxis.set_major_formatter(FixedFormatter([f"{n:.0f}" for n in numbers or places]))
    return figure


def _best_so_far(values: Floats, distances: Floats) -> Floats:
    is_record = distances == np.fmin.accumulate(distances)
    return values[np.maximum.accumulate(np.where(is_record, np.arange(len(values)), 0))]
