"""What one block adds to each group of sums in `Sums`."""

import math
from collections.abc import Sequence

import numpy as np

from hydroreport.indicators.blocks import Block, Floats, Values, ratios

# Numbers near the means of O and of P.
Centres = Sequence[Values]


def errors(block: Block) -> Sequence[Values]:
    """Σe, Σe² and Σ|e|"""
    error = block.errors()
    signed, squared = block.total(error), block.total(error, error)
    block.absolute = np.abs(error, out=error)
    return signed, squared, block.total(block.absolute)


def relative(block: Block) -> Sequence[Values]:
    """Σδ over the pairs with O ≠ 0, and the number of the others"""
    total = block.total(ratios(block))
    if math.isfinite(total if block.cuts is None else total.sum()):
        return total, total * 0
    zero = block.observed == 0
    return block.total(np.where(zero, 0, ratios(block))), block.total(zero)


def observed_moments(centres: Centres, block: Block) -> Sequence[Values]:
    """Σo and Σo², where o is O minus its centre"""
    observed = _deviations(centres, block)
    return block.total(observed), block.total(observed, observed)


def predicted_moments(centres: Centres, block: Block) -> Sequence[Values]:
    """Σp, Σp² and Σop, where p is P minus its centre"""
    predicted = block.predicted - block.per_pair(centres[1])
    return (
        block.total(predicted),
        block.total(predicted, predicted),
        block.total(predicted, _deviations(centres, block)),
    )


def agreement(centres: Centres, shift: Values | None, block: Block) -> Sequence[Values]:
    """Σ|O−m|, Σ|P−m| and Σ(|O−m| + |P−m|)², for m = the observed centre + `shift`"""
    observed, predicted = _deviations(centres, block), block.predicted - block.per_pair(centres[0])
    block.deviations = None  # they are about to be changed
    if shift is not None:
        observed -= block.per_pair(shift)
        predicted -= block.per_pair(shift)
    absolute_totals = (
        block.total(np.abs(observed, out=observed)),
        block.total(np.abs(predicted, out=predicted)),
    )
    predicted += observed
    return *absolute_totals, block.total(predicted, predicted)


def _deviations(centres: Centres, block: Block) -> Floats:
    if block.deviations is None:
        block.deviations = block.observed - block.per_pair(centres[0])
    return block.deviations
