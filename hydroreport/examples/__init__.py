"""Built-in data to try the product on: the paper's three case studies, and an estuary."""

from hydroreport.errors import unknown
from hydroreport.examples import estuary, friction, microtube, orifice
from hydroreport.examples.example import Example
from hydroreport.examples.published import paper_table2
from hydroreport.settings.values import fold

__all__ = ["EXAMPLES", "Example", "example", "paper_table2"]

_MODULES = {"friction": friction, "microtube": microtube, "orifice": orifice, "estuary": estuary}

EXAMPLES: dict[str, str] = {name: module.SUMMARY for name, module in _MODULES.items()}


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
    if fold(name) not in _MODULES:
        raise unknown("example", name, EXAMPLES)
    return _MODULES[fold(name)].build()
