"""The templates: where they are found, how values are escaped into them, and their sandbox."""

import traceback
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import ChoiceLoader, FunctionLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from hydroreport.errors import InputError, unknown
from hydroreport.files import decoded
from hydroreport.formatting import FILTERS
from hydroreport.messages import Message, listed
from hydroreport.report.markup import escape, printable
from hydroreport.report.outline import SECTIONS
from hydroreport.template_cache import template_cache

LOGOS = ("logo.png", "logo.jpg", "logo.jpeg")
MAX_FILE_BYTES = 10_000_000
_BUILT_IN = Path(str(files("hydroreport.templates")))
_PLAIN_MODULES = ("builtins", "markupsafe", "jinja2", __package__)
_SUFFIXES = (".j2", ".css")


def _markdown_value(value: Any) -> Markup:
    return value if isinstance(value, Markup) else Markup(escape(value))


def _html_value(value: Any) -> Any:
    return value if isinstance(value, Markup) else printable(value)


def _formula(latex: str, in_table: bool = False) -> Markup:
    latex = printable(latex).replace("`", "'")
    if in_table:
        latex = latex.replace("|", r"\|")
    return Markup(f"$`{latex}`$")


def _code(text: str) -> Markup:
    """A code span, or plain text where a span could not hold it as typed."""
    if not text or "`" in text or "|" in text:
        return Markup(escape(text))
    return Markup(f"`{printable(text)}`")


def _counted(count: int, noun: str) -> str:
    """A count and an English noun with a regular plural: `1 pair`, `1,200 pairs`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _plural(count: int, one: str, other: str) -> str:
    """Choose between two whole wordings, and put the count in place of `{}`."""
    wording = one if count == 1 else other
    return wording.replace("{}", f"{count:,}")


def _series(names: Iterable[object]) -> str:
    names = list(names)
    return listed(names, most=len(names))


_FILTERS: dict[str, Callable[..., Any]] = FILTERS | {
    "counted": _counted,
    "plural": _plural,
    "series": _series,
    "sentence": lambda text: str(text)[:1].upper() + str(text)[1:],
    "formula": _formula,
    "code": _code,
    "address": lambda text: Markup(quote(text)),
}


class _Sandbox(ImmutableSandboxedEnvironment):
    def __init__(self, loader: ChoiceLoader, escape_value: Callable[[Any], Any]) -> None:
        super().__init__(
            loader=loader,
            autoescape=True,
            finalize=escape_value,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            optimized=False,  # optimizing a template takes longer than it saves
        )
        self.filters.update(_FILTERS)
        self.globals.update(section_titles=SECTIONS)
        self._is_safe: dict[tuple[type, str], bool] = {}  # asked for every cell of every table

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Only plain data has attributes: even a NumPy number has a method that writes files."""
        key = type(obj), attr
        if key not in self._is_safe:
            plain = type(obj).__module__.startswith(_PLAIN_MODULES)
            self._is_safe[key] = plain and super().is_safe_attribute(obj, attr, value)
        return self._is_safe[key]


class Templates:
    """The templates of a report. A file in `folder` replaces the built-in one of that name."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        loader = ChoiceLoader(
            [FunctionLoader(self._user_template), FunctionLoader(_built_in_template)]
        )
        self._markdown = _Sandbox(loader, _markdown_value)
        self._html = _Sandbox(loader, _html_value)
        if folder is None:
            self._markdown.bytecode_cache = self._html.bytecode_cache = template_cache(__file__)

    def user_file(self, name: str) -> bytes | None:
        """Read a file in the user's folder. No name or link leads out of it."""
        if self.folder is None:
            return None
        try:
            path = (self.folder / name).resolve()
            if not (path.is_relative_to(self.folder) and path.is_file()):
                return None
            if path.stat().st_size > MAX_FILE_BYTES:
                raise OSError(0, Message("template-file-too-large", most=MAX_FILE_BYTES // 10**6))
            return path.read_bytes()
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(
                Message("template-file-unreadable", name=name, reason=reason)
            ) from None

    def _user_template(self, name: str) -> tuple[str, str, None] | None:
        content = self.user_file(name) if name.endswith(_SUFFIXES) else None
        return None if content is None else (decoded(content), f"{self.folder}/{name}", None)

    def render(self, name: str, variables: Mapping[str, Any]) -> str:
        """Fill in a template. An error in a user's template becomes an InputError."""
        environment = self._markdown if name.endswith(".md.j2") else self._html
        try:
            return environment.get_template(name).render(variables)
        except InputError:
            raise
        except Exception as error:
            if self.folder is None:
                raise
            raise InputError(self._locate(error, name)) from None

    def _locate(self, error: Exception, name: str) -> Message:
        """Say in which of the user's templates an error arose, and on which line."""
        cause = error.message if isinstance(error, TemplateSyntaxError) else str(error)
        cause = cause or type(error).__name__
        # Jinja rewrites tracebacks so that their frames name templates and their lines.
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename.startswith(f"{self.folder}/") and frame.filename.endswith(_SUFFIXES):
                name = Path(frame.filename).name
                return Message("template-error-on-line", name=name, line=frame.lineno, cause=cause)
        return Message("template-error", name=name, cause=cause)


def _built_in_template(name: str) -> tuple[str, str, None] | None:
    """`default/NAME` is the built-in template even where the user has replaced NAME."""
    name = name.removeprefix("default/")
    if name not in _built_in_names():
        return None
    return (_BUILT_IN / name).read_text("utf-8"), name, None


@cache
def _built_in_names() -> list[str]:
    return sorted(path.name for path in _BUILT_IN.iterdir() if path.suffix in _SUFFIXES)


@cache
def built_in_templates() -> Templates:
    """The built-in templates alone, each compiled once."""
    return Templates()


def templates_in(folder: str | None) -> Templates:
    """Open the user's templates folder. One with no known file is taken for a mistake."""
    if folder is None:
        return built_in_templates()
    path, known = Path(folder).resolve(), [*_built_in_names(), *LOGOS]
    try:
        present = sorted(file.name for file in path.iterdir())
    except OSError as error:
        message = Message("template-folder-unreadable", folder=folder, reason=error.strerror)
        raise InputError(message) from None
    if present and not set(present) & set(known):
        raise unknown(Message("a-report-template"), present[0], known)
    return Templates(path)
