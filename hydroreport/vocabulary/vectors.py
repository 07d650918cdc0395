"""Which parameters are the two halves of one current, by their names."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from hydroreport.vocabulary.names import plain_words, quantity_mentioned, side_words
from hydroreport.vocabulary.topics import meanings, word_set


class VectorNames(NamedTuple):
    """The east and north parts or, if `polar`, the speed and the direction."""

    first: str
    second: str
    polar: bool


@lru_cache(maxsize=1024)
def vector_part(name: str) -> tuple[str, frozenset[str]] | None:
    """Which half the name stands for, and its other words, such as "surface"."""
    words, parts = set(plain_words(name)) - side_words(), meanings("vectors", "parts")
    if words & word_set("vectors", "not_currents"):
        return None
    named = {parts[word] for word in words if word in parts}
    if not named and quantity_mentioned(name) == "velocity":
        named = {"speed"}
    if len(named) != 1:
        return None
    return named.pop(), frozenset(words - parts.keys() - word_set("vectors", "fillers"))


def find_vectors(names: Iterable[str]) -> list[VectorNames]:
    """The currents among some parameters. A half that two names could stand for makes none."""
    halves: dict[tuple[str, frozenset[str]], list[str]] = {}
    for name in names:
        if half := vector_part(str(name)):
            halves.setdefault(half, []).append(name)
    vectors = {}
    # Where both forms are given, the parts come last and so are the ones used.
    for first_part, second_part in ("speed", "direction"), ("east", "north"):
        for (part, rest), firsts in halves.items():
            seconds = halves.get((second_part, rest), [])
            if part == first_part and len(firsts) == len(seconds) == 1:
                vectors[rest] = VectorNames(firsts[0], seconds[0], polar=part == "speed")
    return list(vectors.values())
