"""An example: its data, its settings and its words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import pandas as pd
import rtoml
from numpy.typing import ArrayLike

from hydroreport.readers.reading import Reading
from hydroreport.settings import Settings

_DESCRIPTIONS = rtoml.loads(
    (files("hydroreport.templates") / "examples" / "descriptions.toml").read_text("utf-8")
)
_ABOUT_HEADING = _DESCRIPTIONS.pop("about_heading")

# Each example's name and summary. The module of that name has its `build()`.
EXAMPLES: dict[str, str] = {name: words["summary"] for name, words in _DESCRIPTIONS.items()}


@dataclass(frozen=True, eq=False)
class Example:
    """Data with the settings that suit them. `hr.evaluate` and `hr.Panel` take it as it is."""

    name: str
    summary: str
    # Paired columns, or the observations if there are runs.
    table: pd.DataFrame = field(repr=False)
    runs: Mapping[str, pd.DataFrame] = field(default_factory=dict, repr=False)
    settings: Settings = field(default_factory=Settings, repr=False)


def title_and_text(name: str, fitted: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The settings `title` and `text` of an example. Its text may quote the `fitted` numbers."""
    about = _DESCRIPTIONS[name]["about"].format_map(fitted or {})
    # The file's lines are wrapped, and a section keeps its line breaks.
    about = "\n\n".join(paragraph.replace("\n", " ") for paragraph in about.strip().split("\n\n"))
    return {"title": _DESCRIPTIONS[name]["title"], "text": {_ABOUT_HEADING: about}}


def case_study(
    name: str,
    *,
    simulated: bool,
    conditions: Mapping[str, ArrayLike],
    compared: Mapping[str, ArrayLike],
    against: str,
    fitted: Mapping[str, Any] | None = None,
) -> Example:
    """Assemble one of the paper's cases. `compared` has the observed column, then the models'."""
    table = pd.DataFrame({**conditions, **compared})
    table.attrs["reading"] = Reading(name=name, format="example", simulated=simulated)
    observed, *models = compared
    # All twelve indicators, so that the misleading ones stand beside the informative ones.
    options = {"observed": observed, "models": models, "indicators": "paper", "against": against}
    settings = Settings.of(options | title_and_text(name, fitted))
    return Example(name, EXAMPLES[name], table, settings=settings)
