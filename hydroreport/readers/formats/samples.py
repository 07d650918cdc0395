"""Tables of samples from USGS Samples, the Water Quality Portal and the WQX template."""

import numpy as np
import pandas as pd

from hydroreport.formatting import counted
from hydroreport.readers.dates import in_zones, times
from hydroreport.readers.formats.frames import for_rows
from hydroreport.readers.formats.long_table import Series, long_table
from hydroreport.readers.headers import key
from hydroreport.readers.numeric import Floats, Parsed, UnclearCell, numbers
from hydroreport.readers.reading import limit_column, reading_of, recorded, source_row
from hydroreport.units import conversion, convertible, printed

# Each field's names: in USGS Samples (WQX 3), in the portal's older profile, in the template.
_FIELDS = {
    "station": "Location_Identifier MonitoringLocationIdentifier MonitoringLocationID",
    "date": "Activity_StartDate",
    "zone": "Activity_StartTimeZone ActivityStartTime/TimeZoneCode",
    "activity": "Activity_TypeCode ActivityType",
    "name": "Result_Characteristic CharacteristicName",
    "fraction": "Result_SampleFraction ResultSampleFractionText",
    "species": "Result_MethodSpeciation MethodSpeciationName MethodSpecificationName",
    "value": "Result_Measure ResultMeasureValue ResultValue",
    "unit": "Result_MeasureUnit ResultMeasure/MeasureUnitCode ResultUnit",
    "condition": "Result_ResultDetectionCondition ResultDetectionConditionText",
    "limit": "DetectionLimit_MeasureA DetectionQuantitationLimitMeasure/MeasureValue "
    "QuantitationLimit",
    "limit unit": "DetectionLimit_MeasureUnitA DetectionQuantitationLimitMeasure/MeasureUnitCode",
    "depth": "Activity_DepthHeightMeasure ActivityDepthHeightMeasure/MeasureValue",
    "depth unit": "Activity_DepthHeightMeasureUnit ActivityDepthHeightMeasure/MeasureUnitCode "
    "ActivityDepthHeightUnit",
}
_FIELD_OF = {key(name): field for field, names in _FIELDS.items() for name in names.split()}
_BELOW = r"(?i)not detected|below|non-?detect|not quantified"
# Tests of the method, not samples of the water. Field replicates are samples.
_CONTROL = r"(?i)blank|spike|calibration|reference|lab"


def sample_fields(table: pd.DataFrame) -> dict[str, str]:
    """Field -> its column, or nothing if this is not a table of samples."""
    found = {_FIELD_OF[key(name)]: name for name in table.columns if key(name) in _FIELD_OF}
    return found if found.keys() >= {"station", "date", "name", "value"} else {}


def from_samples(table: pd.DataFrame, fields: dict[str, str]) -> pd.DataFrame:
    text = pd.DataFrame(
        {
            field: table[fields[field]].astype("string").fillna("") if field in fields else ""
            for field in _FIELDS
            if field not in ("date", "value", "limit", "depth")
        }
    )
    notes = list(reading_of(table).notes)
    control = (text.activity.str.contains(_CONTROL) & (text.station != "")).to_numpy(bool)
    if control.any():
        notes.append(f"Skipped {counted(control.sum(), 'row')} of blanks, spikes and lab checks.")
        table, text = (each[~control].reset_index(drop=True) for each in (table, text))
        table.attrs["reading"] = for_rows(reading_of(table), np.flatnonzero(~control))
    depth, depth_unit = _depths(table, fields, text["depth unit"])
    found = numbers(table, fields["value"])
    limits = _limits(table, fields, text, found.values, found.limits)
    values = found.values if limits is None else np.where(np.isnan(limits), found.values, np.nan)
    if key(fields["value"]) == "resultvalue":
        # The template is a sheet that people fill in themselves, so it keeps their columns.
        own = {fields["value"]: values, limit_column(fields["value"]): limits}
        own[fields.get("depth", "")] = depth
        table = table.assign(**{name: cells for name, cells in own.items() if cells is not None})
        units = {fields["depth"]: depth_unit} if depth_unit else {}
        return recorded(table, messages=tuple(notes), units={**reading_of(table).units, **units})
    time = times(table, fields["date"])
    try:
        zones = text.zone.astype(object)
        named = zones[zones != ""]
        if time.tz is None and len(named):
            time = in_zones(time, zones.where(zones != "", named.mode()[0]))
    except UnclearCell as unclear:
        row = source_row(table, unclear.position)
        raise unclear.located(row, fields["zone"]) from None
    unit = text.unit.where(text.unit != "", text["limit unit"])
    labels = {
        "station": text.station,
        "parameter": _parameters(text, unit, time),
        "unit": (unit + " " + text.species.where(text.species.str.match("as "), "")).str.strip(),
    }
    why = pd.Series(found.why, dtype=object)
    blanked = {reason: np.flatnonzero(why == reason) for reason in why.dropna().unique()}
    rows = np.asarray(reading_of(table).rows)
    series = Series(time, Parsed(values, blanked, limits), labels, depth, rows)
    notes = [note for note in notes if not note.startswith(("Column", "The time of day"))]
    return long_table([series], "Water Quality Portal samples", notes, depth_unit)


def _depths(
    table: pd.DataFrame, fields: dict[str, str], units: pd.Series
) -> tuple[Floats | None, str]:
    if "depth" not in fields:
        return None, ""
    depth = numbers(table, fields["depth"]).values
    named = units[~np.isnan(depth) & (units != "")].str.strip(". ").str.lower()
    if named.empty:
        return depth, ""
    usual = named.mode()[0]
    scales = {unit: conversion(unit, usual)[0] for unit in named.unique()}
    return depth * named.map(scales).reindex(units.index).fillna(1).to_numpy(float), printed(usual)


def _limits(
    table: pd.DataFrame,
    fields: dict[str, str],
    text: pd.DataFrame,
    values: Floats,
    written: Floats | None,
) -> Floats | None:
    """The limit of each non-detect, in the unit of its value."""
    limits = np.full(len(table), np.nan) if written is None else written.copy()
    limits[text.condition.str.contains(_BELOW).to_numpy(bool) & np.isnan(values)] = np.inf
    if "limit" in fields:
        stated = numbers(table, fields["limit"]).values
        pairs = text[np.isinf(limits) & (stated > 0)].groupby(["limit unit", "unit"]).groups
        for (own, unit), at in pairs.items():
            if not (own and unit):
                limits[at] = stated[at]
            elif convertible(own, unit):
                limits[at] = stated[at] * conversion(own, unit)[0]
    return None if np.isnan(limits).all() else limits


def _parameters(text: pd.DataFrame, unit: pd.Series, time: pd.DatetimeIndex) -> pd.Series:
    """The characteristic, with whatever else tells two different measures of it apart."""
    names = text["name"]
    for glue, part in ((" ", text.species), (", ", text.fraction.str.lower())):
        several = part.where(part != "").groupby(names).transform("nunique") > 1
        names = names.mask(several & (part != ""), names + glue + part)
    # One measurement is often listed again in another unit; pooling them would count it twice.
    again = unit.where(unit != "").groupby([names, text.station, time]).transform("nunique") > 1
    return names.mask(names.isin(names[again]) & (unit != ""), names + " in " + unit)
