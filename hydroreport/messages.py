"""Messages as data: a code and its values, worded by the catalogue in `templates/messages`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any

from hydroreport.formatting import FILTERS

# The catalogue and Jinja2 are loaded when first needed, so that `hr.score` waits for neither.
if TYPE_CHECKING:
    from jinja2 import Environment, Template

# Takes a setting and a value for it (None for no value), and gives what the user would type.
OptionNamer = Callable[[str, Any], str]


class Message:
    """A note, a reason in the ledger or a refusal. Code compares `code`; `str` gives the words.

    A value may be another message. An entry of the catalogue with the forms `one` and `other`
    chooses between them by the value `count`. Entries that belong together may be grouped in a
    table, and then the code has dots, as in `flag.few-pairs.title`.
    """

    def __init__(self, code: str, /, **values: Any) -> None:
        self.code = code
        self.values = values

    def __str__(self) -> str:
        if self.code not in catalogue():
            raise KeyError(f"{self.code} is missing from templates/messages/*.toml")
        name = self.code
        if isinstance(catalogue()[name], dict):
            name += "/one" if self.values["count"] == 1 else "/other"
        if "{" not in _words(name):  # plain words need no template
            return _words(name)
        return _template(name).render(self.values).strip()

    def __repr__(self) -> str:
        return f"Message({self.code!r}, **{self.values!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.values) == (other.code, other.values)

    def __hash__(self) -> int:
        # Thousands of reasons may share a code. Values other than text may have no hash.
        texts = frozenset(value for value in self.values.values() if isinstance(value, str))
        return hash((self.code, texts))


def python_option(setting: str, value: Any) -> str:
    """A setting as it is typed in Python."""
    if value is None:
        return f"`{setting}`"
    return f"`{setting}={value!r}`".replace("Ellipsis", "...")


_option_namer: ContextVar[OptionNamer] = ContextVar("option_namer", default=python_option)


def option_namer() -> OptionNamer:
    """The function that names options for the front end in use."""
    return _option_namer.get()


@contextmanager
def naming_options(namer: OptionNamer) -> Iterator[None]:
    """Name options with `namer` in every message that is worded inside the block."""
    token = _option_namer.set(namer)
    try:
        yield
    finally:
        _option_namer.reset(token)


def listed(items: Iterable[object], most: int = 12) -> str:
    """Join items as `A, B and C`, or as `A, B and 5 more` if there are more than `most`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [str(Message("more-items", count=len(words) - most))]
    if len(words) < 2:
        return "".join(words)
    return str(Message("list-of-items", first=words[:-1], last=words[-1]))


def quoted(names: object, most: int = 12) -> str:
    """Put a name in quotation marks, or list several names so."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return repr(str(names))
    return listed((repr(str(name)) for name in names), most)


def _option(setting: str, value: Any = None) -> str:
    return option_namer()(setting, value)


@cache
def catalogue() -> dict[str, Any]:
    """Every entry of the catalogue, by its code."""
    from importlib.resources import files

    import rtoml

    entries: dict[str, Any] = {}
    for path in (files("hydroreport.templates") / "messages").iterdir():
        entries.update(entries_in(rtoml.loads(path.read_text("utf-8"))))
    return entries


def entries_in(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The codes and entries in a table of the catalogue, and in the tables inside it."""
    for name, entry in table.items():
        if isinstance(entry, dict) and set(entry) != {"one", "other"}:
            yield from entries_in(entry, f"{prefix}{name}.")
        else:
            yield prefix + name, entry


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    from hydroreport.template_cache import template_cache

    environment = Environment(
        loader=FunctionLoader(_words),
        bytecode_cache=template_cache(__file__),
        undefined=StrictUndefined,
        optimized=False,  # optimizing a template takes longer than it saves
    )
    environment.filters.update(FILTERS, listed=listed, quoted=quoted)
    environment.globals.update(option=_option, message=Message)
    return environment


@cache
def _words(name: str) -> str:
    """The entry with this code. One with two forms is named CODE/one or CODE/other."""
    code, _, form = name.partition("/")
    entry = catalogue()[code][form] if form else catalogue()[code]
    # A line break in the catalogue is a space. Spaces in users' names are left alone.
    return " ".join(entry.split())


@cache
def _template(name: str) -> "Template":
    return _environment().get_template(name)
