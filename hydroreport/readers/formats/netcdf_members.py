"""The members of an ensemble in a NetCDF file or an xarray object."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hydroreport.readers.formats import cf
from hydroreport.readers.formats.long_table import MEMBER
from hydroreport.readers.headers import key
from hydroreport.vocabulary import word_set


def member_dimensions(variable: Any) -> list[Any]:
    """The variable's dimensions that have a name such as `member`."""
    return [name for name in variable.dims if key(name) in word_set("sides", "members")]


def side_by_side_dimension(data: Any, depths: Mapping[Any, Any]) -> Any:
    """The dimension whose members can each have a column, or None. That is quicker than rows.

    `depths` has the depth of each variable that is read. All must have the members, and no depth
    may differ between them.
    """
    shared = set.intersection(*(set(member_dimensions(data[name])) for name in depths))
    shared -= {name for depth in depths.values() if depth is not None for name in depth.dims}
    for dimension in sorted(shared):
        if _are_numbered(member_headings(data, dimension)):
            return dimension
    return None


def member_headings(data: Any, dimension: Any) -> list[str]:
    """The heading of each member's column."""
    labels = map(cf.label_text, data[dimension].values)
    return [f"{MEMBER} {label}" if label.isdigit() else label for label in labels]


def _are_numbered(headings: Sequence[str]) -> bool:
    """Whether headings differ in their numbers alone. Others may read as `time`, or hold a unit."""
    stems = {re.sub("[0-9]+", "", heading) for heading in headings}
    are_distinct = len(set(headings)) == len(headings) > 1
    return are_distinct and len(stems) == 1 and bool(re.fullmatch(r"[\w -]+", stems.pop()))
