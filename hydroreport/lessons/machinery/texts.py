"""The course's prose and HTML, from templates/lessons."""

from functools import cache
from importlib.resources import files
from typing import Any

import ipywidgets as w
import rtoml
from jinja2 import Environment, StrictUndefined, Template
from markdown_it import MarkdownIt
from markupsafe import Markup

from hydroreport.formatting import FILTERS
from hydroreport.panel.labels import words
from hydroreport.panel.widgets.controls import style_sheet

_MARKDOWN = MarkdownIt("commonmark", {"html": False})
_ENVIRONMENT = Environment(undefined=StrictUndefined)
_ENVIRONMENT.filters.update(FILTERS)


def read_template(name: str) -> str:
    """The text of a file in templates/lessons."""
    return (files("hydroreport.templates") / "lessons" / name).read_text("utf-8")


@cache
def read_script(name: str) -> dict[str, Any]:
    """What a lesson says. Its texts are Markdown, and Jinja2 templates over computed numbers."""
    return rtoml.loads(read_template(f"{name}.toml"))


@cache
def _template(source: str) -> Template:
    return _ENVIRONMENT.from_string(source)


def paragraph(source: str, **numbers: Any) -> Markup:
    """Render a text of a script as HTML."""
    return Markup(_MARKDOWN.renderInline(_template(source).render(numbers).strip()))


@cache
def _macros() -> Any:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.globals["message"] = words
    return environment.from_string(read_template("views.html")).module


def view(macro: str, *values: Any) -> str:
    """Render one macro of views.html."""
    return getattr(_macros(), macro)(*values).strip()


def styles() -> w.HTML:
    """A hidden widget that carries the panel's CSS and the course's."""
    return style_sheet(read_template("lesson.css"))
