"""Where each period of a study lies in time."""

from collections.abc import Mapping, Sequence

import numpy as np

from hydroreport.pairing.pairs import Times
from hydroreport.scoring import Sample

# For each period, one row for each span of time: its start and its end.
PeriodSpans = Mapping[str, Times]

_BINS = 4000


def period_spans(samples: Sequence[Sample]) -> PeriodSpans:
    """Find each period's spans. One ends where another period has pairs, as `wet` and `dry` do."""
    times = [
        (sample.period, sample.time[~np.isnat(sample.time)].astype("datetime64[ms]"))
        for sample in samples
        if sample.period and sample.time is not None and not np.isnat(sample.time).all()
    ]
    if not times:
        return {}
    start, end = min(time.min() for _, time in times), max(time.max() for _, time in times)
    step = (end - start) // _BINS + np.timedelta64(1, "ms")
    has_pairs = {period: np.zeros(_BINS, bool) for period, _ in times}
    for period, time in times:
        has_pairs[period][(time - start) // step] = True
    used_bins = np.flatnonzero(np.any(list(has_pairs.values()), axis=0))
    spans = {}
    for period, bins in has_pairs.items():
        changes = np.flatnonzero(np.diff(bins[used_bins], prepend=False, append=False))
        first_bins, last_bins = used_bins[changes[::2]], used_bins[changes[1::2] - 1]
        spans[period] = start + step * np.column_stack([first_bins, last_bins + 1])
    return spans
