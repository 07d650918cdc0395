"""The names that reports and figures show for models named after a column or a file."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from hydroreport import units
from hydroreport.scoring.ledger import file_name
from hydroreport.scoring.study import Study

# File names up to this length are shown whole.
_LONGEST_WHOLE_NAME = 20
_UNIT_IN_BRACKETS = re.compile(r"(.*\S) *[(\[]([^()\[\]]+)[)\]]")
_START_OF_WORD = re.compile(r"(?<=[ _.-])(?=[^ _.-])")


class ShortNames:
    """`names` has the short name of each model that has one. Tables of data keep the full names."""

    def __init__(self, study: Study) -> None:
        models = list((study.all_runs or study).models)
        short = _without_units(models, [scale.quantity.unit for scale in study.scales.values()])
        stems = {PurePath(file_name(source.name)).stem for source in study.pairs.sources}
        if len(models) > 1 and set(models) <= stems and max(map(len, models)) > _LONGEST_WHOLE_NAME:
            short = _without_shared_words(models)
        self.names: dict[str, str] = {}
        if len(set(short)) == len(models):
            self.names = {full: own for full, own in zip(models, short, strict=True) if own != full}
        longest_first = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w|\.\w)")

    def used_in(self, text: str) -> str:
        """Give the text with the short name in place of each full one."""
        if not self.names:
            return text
        return self._pattern.sub(lambda match: self.names[match[0]], text)


def _without_units(names: Sequence[str], data_units: Sequence[str]) -> list[str]:
    """`sim2 (m3/s)` becomes `sim2`. If any brackets hold no unit of the data, all are kept."""
    short = []
    for name in names:
        match = _UNIT_IN_BRACKETS.fullmatch(name)
        if match and not any(unit and units.convertible(match[2], unit) for unit in data_units):
            return list(names)
        short.append(match[1] if match else name)
    return short


def _without_shared_words(names: Sequence[str]) -> list[str]:
    """Drop the words that all the names start with, but leave a word before a bare number."""
    words = [_START_OF_WORD.split(name) for name in names]
    shared = 0
    while shared < min(map(len, words)) - 1 and len({own[shared] for own in words}) == 1:
        shared += 1
    if shared and any(own[shared][0].isdigit() for own in words):
        shared -= 1
    return ["".join(own[shared:]) for own in words]
