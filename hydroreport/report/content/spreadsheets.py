"""The assessment as flat tables at full precision, for spreadsheets."""

import pandas as pd

from hydroreport.advice import Assessment
from hydroreport.fields.events import event_table
from hydroreport.fields.ranges import range_table
from hydroreport.fields.rivers import river_samples
from hydroreport.report.content.coasts import coastal_tables
from hydroreport.report.content.flags import flag_values
from hydroreport.report.content.samples import by_parameter, has_stations, parameter_name
from hydroreport.scoring import tables
from hydroreport.scoring.selection import asks_for_rivers
from hydroreport.uncertainty import interval_table


def flag_table(assessment: Assessment) -> pd.DataFrame:
    """Give a row to each flag."""
    columns = ["level", "code", "title", "finding", "remedy", "source"]
    return pd.DataFrame(flag_values(assessment.flags), columns=columns)


def spreadsheet_tables(assessment: Assessment) -> dict[str, pd.DataFrame]:
    """Give the flags, and every other table that has rows, under names for files or sheets."""
    flags, assessment = flag_table(assessment), assessment.whole
    study, selection, settings = assessment.study, assessment.selection, assessment.settings
    sheets = {
        "indicators": tables.at_each_step(study, tables.indicator_table, selection),
        "flags": flags,
    }
    if has_stations(study.samples):
        sheets["pooled-composite"] = tables.at_each_step(
            study, tables.indicator_table, selection, pooled=True
        )
        sheets["station-means"] = tables.at_each_step(
            study, tables.station_means, selection, settings.weights
        )
    if settings.resamples:
        sheets["intervals"] = tables.at_each_step(
            study, interval_table, selection, assessment.bootstrap
        )
    if settings.against:
        sheets["ranges"] = range_table(study, selection)
    if rivers := river_samples(study, asked=asks_for_rivers(settings)):
        floods = event_table(study, rivers)
        if floods["event"].notna().any():
            sheets["events"] = floods
    ledger = study.ledger.drop(columns="code")
    sheets |= {
        "requirements": assessment.requirements,
        "ratings": assessment.ratings,
        "remarks": tables.at_each_step(study, tables.remarks, selection),
        **coastal_tables(assessment),
        "units": _unit_table(assessment),
        "data-used": ledger.loc[:, (ledger != "").any()],
        "file-rows": study.file_ledger,
    }
    return {
        name: tables.with_station_ids(study, table)
        for name, table in sheets.items()
        if len(table) or name == "flags"
    }


def _unit_table(assessment: Assessment) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "parameter": parameter_name(sample),
            "indicator": indicator.key,
            "name": indicator.name,
            "unit": indicator.unit_for(sample.quantity.unit),
        }
        for sample, *_ in by_parameter(assessment.study.samples)
        for indicator in assessment.selection.by_parameter[sample.parameter]
    )
    if any(source.simulated for source in assessment.study.pairs.sources):
        table["data"] = "simulated"
    return table
