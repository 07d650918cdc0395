"""The tables of intervals and of differences between models."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from hydroreport.scoring import Sample, Selection, Study
from hydroreport.scoring.runs import MOST_IN_FULL
from hydroreport.scoring.tables import Columns, labelled
from hydroreport.uncertainty.bootstrap import Bootstrap


def interval_table(study: Study, selection: Selection, bootstrap: Bootstrap) -> pd.DataFrame:
    """One row for each group, model and indicator: low, high, and the reason if there are none."""

    def rows(sample: Sample) -> Iterable[Columns]:
        shown = selection.shown(sample)
        if len(study.models) > MOST_IN_FULL:
            bootstrap.prepare(sample, shown, study.models)
        for model in study.models:
            intervals = dict(zip(shown, bootstrap.intervals(sample, shown, model), strict=True))
            for indicator in selection.indicators:
                row: dict[str, object] = {"model": model, "indicator": indicator.key}
                if indicator in intervals:
                    low, high, reasons = intervals[indicator]
                    yield row | {"low": low, "high": high, "reason": reasons}
                else:
                    reasons = selection.score(sample, indicator, model).reasons
                    yield row | {"low": np.nan, "high": np.nan, "reason": reasons}

    return labelled(study, study.samples, rows)


def difference_table(
    study: Study, selection: Selection, bootstrap: Bootstrap, best: str | None = None
) -> pd.DataFrame:
    """One row for each group, two models and indicator that has an ideal value.

    `difference` is how much further from the ideal `model` is than `other`. `better` names one of
    them, or is empty if the data cannot tell them apart; `reason` says why there is no interval.
    Given the `best` model, each of the others is compared with it alone.
    """
    if best is None:
        compared = list(combinations(study.models, 2))
    else:
        compared = [(model, best) for model in study.models if model != best]

    def rows(sample: Sample) -> Iterable[Columns]:
        ranked = [indicator for indicator in selection.shown(sample) if indicator.ideal is not None]
        if best is not None:
            bootstrap.prepare(sample, ranked, [model for model, _ in compared], best)
        for model, other in compared:
            differences = bootstrap.differences(sample, ranked, model, other)
            for indicator, (value, low, high, reasons) in zip(ranked, differences, strict=True):
                better = np.select([high < 0, low > 0], [model, other], "").astype(object)
                yield _row(model, other, indicator.key, value, low, high, better, reasons)

    table = labelled(study, study.samples, rows)
    if table.empty:
        blank = _row("", "", "", np.nan, np.nan, np.nan, "", "")
        return labelled(study, study.samples[:1], lambda _: [blank]).iloc[:0]
    return table


def _row(*values: object) -> Columns:
    names = "model", "other", "indicator", "difference", "low", "high", "better", "reason"
    return dict(zip(names, values, strict=True))
