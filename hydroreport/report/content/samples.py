"""Questions about a study's samples that several sections ask."""

from collections.abc import Iterable

from hydroreport.scoring import Sample


def has_stations(samples: Iterable[Sample]) -> bool:
    """Whether the samples come from more than one station."""
    return len({name for sample in samples for name in sample.stations[:2]}) > 1


def parameter_name(sample: Sample) -> str:
    """What the sample measures. It is empty if the data do not say."""
    return sample.parameter or sample.quantity.name


def by_parameter(samples: Iterable[Sample]) -> list[list[Sample]]:
    """Group the samples: a list for each parameter, with a sample for each period."""
    groups: dict[str, list[Sample]] = {}
    for sample in samples:
        groups.setdefault(sample.parameter, []).append(sample)
    return list(groups.values())
