"""The lines of a GeoJSON file, such as a coast or a catchment's edge, to draw on the map."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from hydroreport.errors import InputError
from hydroreport.messages import Message
from hydroreport.readers.arrays import Floats
from hydroreport.readers.sources import fetch, opening_of
from hydroreport.records import frozen_record

_MOST_MEGABYTES = 10
# How many lists lie between a geometry's coordinates and each of its lines.
_DEPTHS = {"LineString": 0, "MultiLineString": 1, "Polygon": 1, "MultiPolygon": 2}


@frozen_record
class Outline:
    """Lines, each with a row for each of its points and the columns x and y."""

    name: str
    lines: list[Floats]


def read_outline(source: Any) -> Outline:
    """Read the lines and the polygons' edges from a path or an upload. Points are passed over."""
    opening, size = opening_of(source)
    if size > _MOST_MEGABYTES * 10**6:
        raise InputError(Message("outline-too-large", name=opening.name, most=_MOST_MEGABYTES))
    file = fetch(source)
    try:
        lines = list(_lines(json.loads(file.content)))
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise InputError(Message("outline-not-geojson", name=file.name)) from None
    if not lines:
        raise InputError(Message("outline-without-lines", name=file.name))
    return Outline(file.name, lines)


def _lines(part: Any) -> Iterator[Floats]:
    if part is None:
        return
    if part["type"] == "Feature":
        yield from _lines(part["geometry"])
    elif part["type"] in ("FeatureCollection", "GeometryCollection"):
        for member in part["features" if part["type"] == "FeatureCollection" else "geometries"]:
            yield from _lines(member)
    elif part["type"] not in ("Point", "MultiPoint"):
        lines = [part["coordinates"]]
        for _ in range(_DEPTHS[part["type"]]):
            lines = [inner for outer in lines for inner in outer]
        for line in filter(None, lines):
            yield np.asarray_chkfinite([(point[0], point[1]) for point in line], float)
