"""Shows the settings as the keywords of a function, to `help()` and to Jupyter.

Editors and mypy do not run code, so they read the generated `keywords.py` instead.
"""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import IO, Any, Protocol, TypeVar, get_args

from hydroreport.settings.record import Settings

Function = TypeVar("Function", bound=Callable[..., Any])


class TableLike(Protocol):
    """A DataFrame, a Series or a DataArray. Naming those types would import their libraries."""

    @property
    def shape(self) -> Any: ...


# A path or pasted text; a file's content; a table; or columns by name, as in an xarray Dataset.
OneSource = str | PathLike[str] | bytes | IO[Any] | TableLike | Mapping[Any, Any]
# A path may be a folder or a pattern.
Data = OneSource | Sequence[OneSource]
Runs = Mapping[str, Data] | Data


def shows_settings(function: Function) -> Function:
    """Spell out a function's `**settings: Unpack[...]` in its signature and its docstring.

    The function is not wrapped, so it still refuses an unknown keyword in its own words.
    """
    signature = inspect.signature(function)
    *parameters, keywords = signature.parameters.values()
    types = get_args(keywords.annotation)[0].__annotations__
    entries = []
    for name, option in Settings.options().items():
        if name not in types:
            continue
        default = None if option.default in ((), {}) else option.default
        if keywords.name == "changes":
            default = ...  # a setting that is left out stays as it was
        parameter = inspect.Parameter(name, keywords.KEYWORD_ONLY, default=default)
        parameters.append(parameter.replace(annotation=types[name]))
        entries.append(f"{name} : {option.parse.accepts}, optional\n    {option.help}\n")
    function.__dict__["__signature__"] = signature.replace(parameters=parameters)
    entry = re.compile(rf"^\*\*{keywords.name}\n(    .*\n)+", re.MULTILINE)
    function.__doc__ = entry.sub(lambda _: "".join(entries), inspect.getdoc(function) or "")
    return function
