"""Where a sample's stations are."""

from hydroreport.scoring.sample import Sample

LEAST_PLACES = 3  # for a map

Places = dict[str, tuple[float, float]]


def station_places(sample: Sample) -> tuple[Places, bool]:
    """The coordinates of each station that has them, and whether they are longitude and latitude.

    One map cannot mix those with x and y, so the kind that more stations have is taken.
    """
    pairs = sample.pairs
    if not pairs.station_facts or pairs.station is None:
        return {}, False
    geographic, projected = {}, {}
    for station in map(str, pairs.labels[pairs.station].take(sample.index).dropna().unique()):
        facts = pairs.facts_of(station)
        if facts.longitude is not None and facts.latitude is not None:
            geographic[station] = facts.longitude, facts.latitude
        if facts.x is not None and facts.y is not None:
            projected[station] = facts.x, facts.y
    return (geographic, True) if len(geographic) >= len(projected) else (projected, False)
