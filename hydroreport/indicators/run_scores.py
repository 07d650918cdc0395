"""Scoring many runs of one record together, as the segments of one set of sums."""

from collections.abc import Mapping, Sequence

import numpy as np

from hydroreport.indicators.blocks import Floats
from hydroreport.indicators.indicator import Indicator, Score
from hydroreport.indicators.run_sums import RunSums

# With fewer runs in a batch, as of a long record, scoring them one by one is as quick.
_FEWEST_RUNS = 20
_VALUES_AT_ONCE = 200_000


def scores_of_runs(
    observed: Floats, runs: Mapping[str, Floats], indicators: Sequence[Indicator]
) -> dict[tuple[str, Indicator], Score]:
    """The scores that are quicker to get together, by run and indicator. No value may be NaN."""
    indicators = [
        indicator
        for indicator in indicators
        if indicator.kind in ("sums", "two_pass") and not indicator.follows_time
    ]
    batch_size = min(_VALUES_AT_ONCE // len(observed), len(runs))
    if batch_size < _FEWEST_RUNS or not indicators:
        return {}
    scores = {}
    for batch in np.array_split(np.array(list(runs), object), len(runs) // batch_size):
        with np.errstate(all="ignore"):
            sums = RunSums(observed, np.array([runs[name] for name in batch]))
        for indicator in indicators:
            values, reasons = indicator.score(sums)
            for name, value, reason in zip(batch, values[:, None], reasons[:, None], strict=True):
                scores[name, indicator] = Score(value, reason)
    return scores
