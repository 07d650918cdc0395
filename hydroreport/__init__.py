"""Tells water engineers how good their models really are.

Start with `evaluate`, or with `Panel` in a notebook.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hydroreport.version import __version__ as __version__

if TYPE_CHECKING:
    from hydroreport import hydraulics, lessons
    from hydroreport.advice import Flag
    from hydroreport.advice.published.checking import check
    from hydroreport.errors import InputError
    from hydroreport.evaluation import Evaluation, evaluate, pair
    from hydroreport.examples import example
    from hydroreport.indicators import catalogue, register, score
    from hydroreport.panel import Panel
    from hydroreport.readers import read
    from hydroreport.settings import Settings

__all__ = [
    "Evaluation",
    "Flag",
    "InputError",
    "Panel",
    "Settings",
    "catalogue",
    "check",
    "evaluate",
    "example",
    "hydraulics",
    "lessons",
    "pair",
    "read",
    "register",
    "score",
]

# Imported on first use, so that `hr.score` pays for neither pandas, matplotlib nor ipywidgets.
_MODULE_OF = {
    "Evaluation": "evaluation",
    "Flag": "advice",
    "InputError": "errors",
    "Panel": "panel",
    "Settings": "settings",
    "catalogue": "indicators",
    "check": "advice.published.checking",
    "evaluate": "evaluation",
    "example": "examples",
    "pair": "evaluation",
    "read": "readers",
    "register": "indicators",
    "score": "indicators",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'hydroreport' has no attribute {name!r}")
    module = import_module(f"hydroreport.{_MODULE_OF.get(name, name)}")
    globals()[name] = getattr(module, name) if name in _MODULE_OF else module
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
