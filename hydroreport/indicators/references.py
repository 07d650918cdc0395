"""The works that indicators, flags and rating schemes cite."""

from pathlib import Path
from typing import NamedTuple

import rtoml


class Reference(NamedTuple):
    """One published work. The works are listed in `references.toml`."""

    label: str  # as cited in a sentence
    entry: str  # as listed, in plain text
    doi: str = ""


_WORKS = rtoml.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
REFERENCES = {key: Reference(**work) for key, work in _WORKS.items()}
