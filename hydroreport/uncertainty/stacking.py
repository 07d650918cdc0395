"""Many runs as the groups of one sample, so that they are resampled in one step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hydroreport.scoring import Sample


def stacked_sample(sample: Sample, compared: Sequence[tuple[str, ...]]) -> Sample:
    """The groups once over for each model, or each two, which become "first" and "second".

    It is for scores and intervals alone: it cannot be cut down or sorted again.
    """
    copies, names = len(compared), ("first", "second")[: len(compared[0])]
    stacked = replace(
        sample,
        models=names,
        picked=np.tile(sample.index, copies),
        bounds=np.append(0, np.tile(np.diff(sample.bounds), copies).cumsum()),
        groups=sample.groups.iloc[np.tile(np.arange(len(sample.groups)), copies)],
    )
    vars(stacked)["predicted"] = {
        name: np.concatenate([sample.predicted[model] for model in models])
        for name, models in zip(names, zip(*compared, strict=True), strict=True)
    }
    return stacked
