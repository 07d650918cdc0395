"""Records of arrays and tables, which are told apart by their identity."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Fields = TypeVar("Fields")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def frozen_record(cls: type[Fields]) -> type[Fields]:
    """A dataclass that mypy holds to be frozen, for the package's own use.

    One that Python itself freezes takes three times as long to define, at every start.
    """
    return dataclass(cls, eq=False, repr=False)
