"""Which parts of a study are analysed as rivers."""

from hydroreport.scoring import Sample, Study
from hydroreport.scoring.kinds import RIVER_FLOW


def river_samples(study: Study, *, asked: bool) -> list[Sample]:
    """The samples of river flow. If there are none but the user has `asked`, all that could be."""
    if not study.in_memory:
        return []
    rivers = [sample for sample in study.samples if sample.kind is RIVER_FLOW]
    if rivers or not asked:
        return rivers
    return [sample for sample in study.samples if not sample.quantity.arbitrary_zero]
