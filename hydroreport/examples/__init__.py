"""Built-in data to try the product on: the paper's three case studies, and an estuary."""

from importlib import import_module
from importlib.resources import files

import pandas as pd

from hydroreport.errors import unknown
from hydroreport.examples.record import EXAMPLES, Example
from hydroreport.messages import Message
from hydroreport.settings.values import fold

__all__ = ["EXAMPLES", "Example", "example", "paper_table2"]


def example(name: str) -> Example:
    """Build one of the built-in examples.

    Parameters
    ----------
    name : {"friction", "microtube", "orifice", "estuary"}
        The first three are the paper's case studies. The estuary is simulated.

    Returns
    -------
    Example
        Its `table`, `runs` and `settings`, for `evaluate` or `Panel`. Each call builds the same
        data again, so you may change them.

    Examples
    --------
    >>> import hydroreport as hr
    >>> list(hr.example("estuary").runs)
    ['Initial', 'Calibrated']
    """
    if fold(name) not in EXAMPLES:
        raise unknown(Message("example-term"), name, EXAMPLES)
    return import_module(f"{__name__}.{fold(name)}").build()


def paper_table2() -> pd.DataFrame:
    """Table 2 of Sobenko et al. (2023) as printed, with a row for each case and model.

    PMARE and δ95 are fractions there, where hydroreport gives percentages. The paper is
    doi:10.4025/actasciagron.v45i1.56300.
    """
    with (files(__name__) / "paper_table2.csv").open("rb") as file:
        return pd.read_csv(file)
