"""The course's prose and HTML, from templates/lessons."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import ipywidgets as w
from jinja2 import Environment, StrictUndefined, Template
from markdown_it import MarkdownIt
from markupsafe import Markup

from hydroreport.formatting import significant
from hydroreport.panel.widgets.controls import dressed
from hydroreport.panel.widgets.fragments import asset

_MARKDOWN = MarkdownIt("commonmark", {"html": False})
_ENVIRONMENT = Environment(undefined=StrictUndefined)
_ENVIRONMENT.filters["significant"] = significant


def _source(name: str) -> str:
    return (files("hydroreport.templates") / "lessons" / name).read_text("utf-8")


@cache
def script(name: str) -> dict[str, Any]:
    """What a lesson says. Its texts are Markdown, and Jinja2 templates over computed numbers."""
    return tomllib.loads(_source(f"{name}.toml"))


@cache
def _template(source: str) -> Template:
    return _ENVIRONMENT.from_string(source)


def told(source: str, **numbers: Any) -> Markup:
    """A paragraph of a script as HTML."""
    return Markup(_MARKDOWN.renderInline(_template(source).render(numbers).strip()))


@cache
def _macros() -> Any:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(_source("views.html")).module


def view(macro: str, *values: Any) -> str:
    return getattr(_macros(), macro)(*values).strip()


def styles() -> w.HTML:
    """The panel's looks, and the course's own."""
    sheets = asset("frame.css") + asset("content.css") + _source("lesson.css")
    return dressed(w.HTML(f"<style>{sheets}</style>"), "styles")
