"""The templates: where they are found, how values are escaped into them, and their sandbox."""

import traceback
from collections.abc import Callable, Mapping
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
from hydroreport.formatting import counted, significant, with_unit
from hydroreport.report.markup import escape, printable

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
    return Markup("$`" + (latex.replace("|", r"\|") if in_table else latex) + "`$")


def _code(text: str) -> Markup:
    """A code span, or plain text where a span could not hold it as typed."""
    return Markup(f"`{printable(text)}`" if text and not set(text) & set("`|") else escape(text))


def _series(names: list[str], last: str = "and") -> str:
    *most, final = map(str, names)
    return f"{', '.join(most)} {last} {final}" if most else final


def _share(percent: float) -> str:
    """A percentage that reads 0 or 100 only if it is."""
    whole = round(percent)
    return f"{significant(percent, 2, ideal=100) if whole in (0, 100) else whole}%"


_FILTERS: dict[str, Callable[..., Any]] = {
    "significant": significant,
    "unit": with_unit,
    "thousands": "{:,}".format,
    "counted": counted,
    "share": _share,
    "series": _series,
    "sentence": lambda text: text[:1].upper() + text[1:],
    "formula": _formula,
    "code": _code,
    "address": lambda text: Markup(quote(text)),
}


class _Sandbox(ImmutableSandboxedEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Only plain data has attributes: even a NumPy number has a method that writes files."""
        plain = type(obj).__module__.startswith(_PLAIN_MODULES)
        return plain and super().is_safe_attribute(obj, attr, value)


class Templates:
    """The built-in templates, behind those in `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        loader = ChoiceLoader([FunctionLoader(self._own), FunctionLoader(_built_in)])
        self._markdown, self._html = (
            _Sandbox(
                loader=loader,
                autoescape=True,
                finalize=finalize,
                undefined=StrictUndefined,
                trim_blocks=True,
                lstrip_blocks=True,
            )
            for finalize in (_markdown_value, _html_value)
        )
        self._markdown.filters |= _FILTERS
        self._html.filters |= _FILTERS

    def file(self, name: str) -> bytes | None:
        """The bytes of a file in the user's folder. No name or link leads out of it."""
        if self.folder is None:
            return None
        try:
            path = (self.folder / name).resolve()
            if not (path.is_relative_to(self.folder) and path.is_file()):
                return None
            if path.stat().st_size > MAX_FILE_BYTES:
                raise OSError(0, f"it is over {MAX_FILE_BYTES // 10**6} MB")
            return path.read_bytes()
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"Cannot read {name} in the templates folder: {reason}.") from None

    def _own(self, name: str) -> tuple[str, str, None] | None:
        content = self.file(name) if name.endswith(_SUFFIXES) else None
        return None if content is None else (decoded(content), f"{self.folder}/{name}", None)

    def render(self, name: str, variables: Mapping[str, Any]) -> str:
        environment = self._markdown if name.endswith(".md.j2") else self._html
        try:
            return environment.get_template(name).render(variables)
        except InputError:
            raise
        except Exception as error:
            if self.folder is None:
                raise
            # Jinja rewrites tracebacks so that their frames name templates and their lines.
            frames = traceback.extract_tb(error.__traceback__)
            own = [each for each in frames if each.filename.startswith(f"{self.folder}/")]
            own = [each for each in own if each.filename.endswith(_SUFFIXES)]
            where = f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else name
            cause = error.message if isinstance(error, TemplateSyntaxError) else str(error)
            raise InputError(f"Template {where}: {cause or type(error).__name__}") from None


def _built_in(name: str) -> tuple[str, str, None] | None:
    """`default/NAME` is the built-in template even where the user has replaced NAME."""
    name = name.removeprefix("default/")
    if name not in template_names():
        return None
    return (_BUILT_IN / name).read_text("utf-8"), name, None


@cache
def template_names() -> list[str]:
    return sorted(path.name for path in _BUILT_IN.iterdir() if path.suffix in _SUFFIXES)


@cache
def built_in() -> Templates:
    """The built-in templates alone, each compiled once."""
    return Templates()


def templates_in(folder: str | None) -> Templates:
    if folder is None:
        return built_in()
    path, known = Path(folder).resolve(), [*template_names(), *LOGOS]
    try:
        present = sorted(each.name for each in path.iterdir())
    except OSError as error:
        raise InputError(f"Cannot open the templates folder {folder}: {error.strerror}.") from None
    if present and not set(present) & set(known):
        raise unknown("template", present[0], known)
    return Templates(path)
