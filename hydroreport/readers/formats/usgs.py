"""The USGS's series, as RDB files and the Water Data API both give them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from hydroreport.readers.formats.long_table import LabelledValues
from hydroreport.units import is_unit, printed
from hydroreport.vocabulary import topic, word_set


class UsgsSeries(NamedTuple):
    """One sensor's record of one parameter at one site."""

    site: str
    number: str
    code: str
    name: str
    unit: str
    statistic: str


def usgs_series(
    site: str, number: str, code: str, statistic_code: str, description: str = "", unit: str = ""
) -> UsgsSeries:
    """Describe a series by its codes, and by the description or the unit that the file states."""
    usgs = topic("usgs")
    name, _, details = description.partition(",")
    name, code_unit = usgs["parameters"].get(code, (name or f"Parameter {code}", ""))
    described = _unit_in(details)
    unit = unit or (described if is_unit(described) else code_unit or described)
    statistic = usgs["statistics"].get(statistic_code, "")
    if statistic_code and not statistic:
        stated = re.search(r"\(([^()]*)\)$", description)
        name += f", daily {stated[1].lower() if stated else 'statistic ' + statistic_code}"
    return UsgsSeries(site.strip(), number, code, name, printed(unit), statistic)


def _unit_in(details: str) -> str:
    """The whole clause that states the unit, so that no multiplier or rate is lost."""
    words = word_set("usgs", "unit_words")
    # Brackets hold remarks, and `feet below land surface` says where the feet start.
    clauses = [
        re.split(r" [(\[]| (?:at|above|below|clockwise|from) ", clause)[0]
        .strip()
        .removeprefix("in ")
        for clause in details.split(",")
    ]
    candidates = [clause for clause in clauses if words & set(clause.lower().split())]
    candidates.sort(key=lambda clause: clause.lower().split()[0] not in words)
    unit = candidates[0] if candidates else ""
    return unit.replace("as nitrogen", "as N").replace("as phosphorus", "as P")


def with_qualifiers(cells: pd.Series, qualifiers: pd.Series) -> pd.Series:
    """The cells with the sign of a value beyond a limit, and the reason for an absent value."""
    for sign, pattern in (("<", "<|LESSTHAN"), (">", ">|GREATERTHAN")):
        marked = qualifiers.str.contains(pattern, na=False) & cells.notna()
        if marked.any():
            cells = cells.astype(object).mask(marked, sign + cells.astype(str))
    reasons = qualifiers[qualifiers.str.contains("[A-Za-z]{3}", na=False) & cells.isna()]
    return cells.astype(object).fillna(reasons) if len(reasons) else cells


def with_series_labels(parts: Iterable[tuple[UsgsSeries, LabelledValues]]) -> list[LabelledValues]:
    """Label each part with a short name, made longer only where two series would share one."""
    parts = [(series, part) for series, part in parts if len(part.time)]
    statistics, codes, numbers = defaultdict(set), defaultdict(set), defaultdict(set)
    for series, _ in parts:
        statistics[series.name].add(series.statistic)
        codes[series.name].add(series.code)
        numbers[series._replace(number="")].add(series.number)
    labelled = []
    for series, part in parts:
        name = f"{series.name} {series.code}" if len(codes[series.name]) > 1 else series.name
        usual = "instant" if "instant" in statistics[series.name] else "daily mean"
        if len(statistics[series.name]) > 1 and series.statistic not in (usual, ""):
            name += f", {series.statistic}"
        if len(numbers[series._replace(number="")]) > 1:
            name += f", series {series.number}"
        labels = {"station": series.site, "parameter": name}
        labels |= {"unit": series.unit, "statistic": series.statistic}
        labelled.append(replace(part, labels=labels))
    return labelled
