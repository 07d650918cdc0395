"""Loading the vocabulary. Each topic is a TOML file, in which spaces separate words."""

from functools import cache
from importlib.resources import files
from typing import Any

import rtoml


@cache
def topic(name: str) -> dict[str, Any]:
    """The content of the file `name.toml`."""
    return rtoml.loads((files("hydroreport.vocabulary") / f"{name}.toml").read_text("utf-8"))


@cache
def word_set(name: str, key: str) -> frozenset[str]:
    """The words that a topic lists under one key."""
    return frozenset(topic(name)[key].split())


@cache
def meanings(name: str, table: str) -> dict[str, str]:
    """For each word in a table of a topic, the key under which it is listed."""
    return {word: key for key, words in topic(name)[table].items() for word in words.split()}
