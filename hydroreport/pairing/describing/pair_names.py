"""What the headings of a table of pairs say: which columns are observed, and which predict them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from hydroreport import units
from hydroreport.pairing.describing.bounds import bounds_among
from hydroreport.pairing.describing.column_names import (
    annotates,
    column_name,
    is_listed,
    names_a_known_model,
    names_stations,
)
from hydroreport.pairing.describing.table_columns import unit_of
from hydroreport.pairing.runoff import needs_area
from hydroreport.readers import reading_of, role
from hydroreport.settings import fold
from hydroreport.vocabulary import names, topic, word_set

# The name of a model whose columns have no word for it, as `Sub36` beside `Sub36 (observed)`.
UNNAMED_MODEL = "model"


class PairColumns(NamedTuple):
    """An observed column, and by model the column that predicts it. A wide table has several."""

    observed: str
    models: dict[str, str]


def model_names(groups: Sequence[PairColumns]) -> list[str]:
    """The models of all the groups of columns, in order."""
    return list(dict.fromkeys(model for columns in groups for model in columns.models))


def columns_of(groups: Sequence[PairColumns]) -> list[str]:
    """The observed and the predicted columns of all the groups."""
    return [column for group in groups for column in (group.observed, *group.models.values())]


def pairs_by_name(
    table: pd.DataFrame, numeric: Sequence[str], observed: str | None
) -> list[PairColumns]:
    """The observed columns that have models or, failing that, the observed columns alone."""
    stated = {column: side for column, side in reading_of(table).sides.items() if column in numeric}
    stated_observed = [column for column, side in stated.items() if side == "observed"]
    if len(stated_observed) == 1 and observed in (None, *stated_observed):
        predicted = {column: column for column, side in stated.items() if side == "predicted"}
        if predicted:
            return [PairColumns(stated_observed[0], predicted)]
    letters = {fold(column_name(column).name): column for column in numeric}
    lettered = {"o", "p"} <= set(letters) and not any(column_name(c).side for c in numeric)
    if lettered and observed in (None, letters["o"]):
        return [PairColumns(letters["o"], {letters["p"]: letters["p"]})]
    possible = [observed] if observed else observed_columns(table, numeric)
    families = {
        column: models
        for column, models in columns_by_stem(table, numeric).items()
        if column in possible
    }
    if len(families) > 1:
        return [_without_bounds(column, models) for column, models in families.items()]
    possible = list(families) or possible
    if len(possible) != 1:
        return [PairColumns(column, {}) for column in possible]
    models = {*families.get(possible[0], {}).values(), *_predictions(table, numeric, possible[0])}
    if not models:
        models = {column for column in numeric if column != possible[0] and _names_a_run(column)}
    return [
        _without_bounds(possible[0], {column: column for column in numeric if column in models})
    ]


def _names_a_run(column: str) -> bool:
    return bool(re.fullmatch(topic("sides")["numbered_run"], column_name(column).name.lower()))


def _without_bounds(observed: str, models: dict[str, str]) -> PairColumns:
    bounds = bounds_among(models.values(), observed)
    return PairColumns(
        observed, {name: column for name, column in models.items() if column not in bounds}
    )


def observed_columns(table: pd.DataFrame, numeric: Sequence[str]) -> list[str]:
    """The columns named as observed or, if there is none, as "TP" is beside "Modeled_TP"."""
    predicted = [column for column in numeric if column_name(column).side == "predicted"]
    predicted_stems = {names.plain_words(column_name(column).stem) for column in predicted}

    def is_whole(column: str) -> bool:
        return table[column].dtype.kind != "f" or not (table[column] % 1 > 0).any()

    def describes(column: str) -> bool:
        stem = column_name(column).stem
        if names.plain_words(stem) in predicted_stems:
            return False
        return is_listed(stem, "descriptors") or (names_stations(column) and is_whole(column))

    named = [c for c in numeric if column_name(c).side == "observed" and not describes(c)]
    if named:
        return _in_the_unit_of_a_model(table, named, predicted)
    return [
        column
        for column in numeric
        if not column_name(column).side
        and not column_name(column).is_annotation
        and not role(column)
        and not is_listed(column, "descriptors")
        and names.plain_words(column_name(column).name) in predicted_stems
    ]


def _in_the_unit_of_a_model(
    table: pd.DataFrame, observed: list[str], predicted: Sequence[str]
) -> list[str]:
    """Of one quantity that is listed in two units, keep the one that a model can be given in."""
    repeats = Counter(column_name(column).name for column in observed)
    if len(repeats) == len(observed):
        return observed
    stated = [unit for column in predicted if (unit := unit_of(table, column))]
    return [
        column
        for column in observed
        if repeats[column_name(column).name] == 1
        or not stated
        or any(units.convertible(unit, unit_of(table, column)) for unit in stated)
    ]


def _predictions(table: pd.DataFrame, numeric: Sequence[str], observed: str) -> list[str]:
    """The columns that are named as predictions, and not as predictions of something else."""
    predicted = [c for c in numeric if column_name(c).side == "predicted" and c != observed]
    rivals = [column_name(c).stem for c in observed_columns(table, numeric) if c != observed]
    own_stem = column_name(observed).stem
    stems = {}
    for column in predicted:
        stem = column_name(column).stem
        of_a_rival = any(_rest_after(stem, rival) is not None for rival in rivals)
        if not of_a_rival and not _describes_model(stem, own_stem):
            stems[column] = stem
    # Among A_sim, B_sim and H_sim, the letters name models.
    letters = {stem.casefold() for stem in stems.values() if len(stem) == 1 and stem.isalpha()}
    symbolic = letters <= word_set("sides", "symbols") or len(own_stem) == 1
    quantities = {column: _quantity_of(column, symbolic) for column in stems}
    wanted = _quantity_of(observed, True)
    if not own_stem and None not in quantities.values() and len(set(quantities.values())) == 1:
        return list(quantities)  # "observed" beside "simulated flow"
    mirrored = any(_rest_after(stem, own_stem) is not None for stem in stems.values())
    models, unit = [], unit_of(table, observed)
    for column, quantity in quantities.items():
        if quantity is None and mirrored and _takes_the_place_of(column, observed):
            continue  # beside Q_obs and Q_sim, LAI_sim is another quantity
        if quantity is None and stems[column] and not _could_convert(table, column, unit):
            continue
        if quantity in (None, wanted) or (wanted and not names.are_unlike(quantity, wanted)):
            models.append(column)
    return models or [column for column in predicted if _is_runoff_for(table, column, observed)]


def _is_runoff_for(table: pd.DataFrame, column: str, observed: str) -> bool:
    """Whether one column is a flow as a depth and the other a discharge, which an area links."""
    is_flow = names.quantity_mentioned(column_name(column).stem) in (None, "discharge", "runoff")
    return is_flow and needs_area(unit_of(table, column), unit_of(table, observed))


def _describes_model(stem: str, observed_stem: str) -> bool:
    """Whether the words that a prediction adds to the observed name describe it, as "area" does."""
    added = set(names.plain_words(stem)) - set(names.plain_words(observed_stem))
    return not word_set("sides", "descriptors").isdisjoint(added)


def _takes_the_place_of(column: str, observed: str) -> bool:
    """Whether a column's stem stands before its side, just where the observed stem does."""
    heading, stem = column_name(observed), column_name(column).stem
    if not stem or _rest_after(stem, heading.stem) is not None or names_a_known_model(stem):
        return False
    return heading.name.startswith(heading.stem) and column.startswith(names.words(stem)[0])


def _could_convert(table: pd.DataFrame, column: str, wanted: str) -> bool:
    if not units.is_unit(wanted):
        return True
    unit = unit_of(table, column)
    return not units.is_unit(unit) or units.convertible(unit, wanted)


def _quantity_of(column: str, symbolic: bool) -> str | None:
    """The quantity that a column names. The H of "H_sim" is one, and the B of "model B" is not."""
    parts = column_name(column)
    symbol = len(parts.stem) == 1 and parts.stem.isalpha() and parts.name.startswith(parts.stem)
    if symbol and not symbolic:
        return None
    return names.quantity_mentioned(parts.stem) or (parts.stem.casefold() if symbol else None)


def _rest_after(name: str, stem: str) -> tuple[str, ...] | None:
    """The other words of a name that starts or ends with the words of `stem`; otherwise None."""
    plain, part = names.plain_words(name), names.plain_words(stem)
    if part and plain[: len(part)] == part:
        return names.words(name)[len(part) :]
    if part and plain[-len(part) :] == part:
        return names.words(name)[: -len(part)]
    return None


def columns_by_stem(table: pd.DataFrame, numeric: Sequence[str]) -> dict[str, dict[str, str]]:
    """For each observed column, by their short names, the columns that share its stem."""
    stems = {column: column_name(column).stem for column in observed_columns(table, numeric)}
    repeats = Counter(names.plain_words(stem) for stem in stems.values())
    by_stem = {
        names.plain_words(stem): column
        for column, stem in stems.items()
        if stem and repeats[names.plain_words(stem)] == 1
    }
    spellings: dict[str, str] = {}
    families: dict[str, dict[str, str]] = {column: {} for column in by_stem.values()}
    for column in numeric:
        parts = column_name(column)
        plain = names.plain_words(parts.name)
        # The longest stem wins: "sim_DO_sat" belongs with "obs_DO_sat", not with "obs_DO".
        ends = (end for size in range(len(plain), 0, -1) for end in (plain[:size], plain[-size:]))
        observed = next((by_stem[end] for end in ends if end in by_stem), None)
        if not observed or column in stems or parts.side == "observed" or parts.is_annotation:
            continue
        quantities = map(names.quantity_mentioned, (parts.stem, stems[observed]))
        if not names.are_unlike(*quantities) and not _describes_model(parts.stem, stems[observed]):
            short = " ".join(_rest_after(parts.name, stems[observed]) or ())
            families[observed][spellings.setdefault(fold(short), short)] = column
    counts = Counter(short for models in families.values() for short in models)
    named = {short for short, count in counts.items() if _names_a_model(short, count)}
    kept = {}
    for observed, models in families.items():
        if not named and "" in models and not role(models[""]):
            kept[observed] = {UNNAMED_MODEL: models[""]}
        elif named.intersection(models):
            kept[observed] = {short: column for short, column in models.items() if short in named}
    return kept


def _names_a_model(short_name: str, count: int) -> bool:
    """A name that does not say "model" is one only if it recurs for several parameters."""
    if column_name(short_name).side == "predicted":
        return True
    words = names.words(short_name)
    other_role = any(annotates(word) or is_listed(word, "not_models") for word in words)
    return bool(words) and count > 1 and not other_role
