"""The assessment as flat tables at full precision, for spreadsheets."""

import pandas as pd

from hydroreport.advice import Assessment
from hydroreport.report.content.tables import by_parameter, has_stations, name_of
from hydroreport.report.sections import flag_values
from hydroreport.scoring import tables
from hydroreport.uncertainty import interval_table


def flag_frame(assessment: Assessment) -> pd.DataFrame:
    columns = ["level", "code", "title", "finding", "remedy", "source"]
    return pd.DataFrame(flag_values(assessment.flags), columns=columns)


def frames(assessment: Assessment) -> dict[str, pd.DataFrame]:
    """The flags, and every other table that has rows, by a name fit for a file or a sheet."""
    study, selection, settings = assessment.study, assessment.selection, assessment.settings
    found = {
        "indicators": tables.indicator_table(study, selection),
        "flags": flag_frame(assessment),
    }
    if has_stations(study.samples):
        found["pooled-composite"] = tables.indicator_table(study, selection, pooled=True)
        found["station-means"] = tables.station_means(study, selection, settings.weights)
    if settings.resamples:
        found["intervals"] = interval_table(study, selection, assessment.bootstrap)
    found |= {
        "requirements": assessment.requirements,
        "ratings": assessment.ratings,
        "remarks": tables.remarks(study, selection),
        "units": _units(assessment),
        "data-used": study.ledger.loc[:, (study.ledger != "").any()],
        "file-rows": study.file_ledger,
    }
    return {name: frame for name, frame in found.items() if len(frame) or name == "flags"}


def _units(assessment: Assessment) -> pd.DataFrame:
    simulated = any(source.simulated for source in assessment.study.pairs.sources)
    return pd.DataFrame(
        {
            "parameter": name_of(sample),
            "indicator": each.key,
            "name": each.name,
            "unit": each.unit_for(sample.quantity.unit),
            **({"data": "simulated"} if simulated else {}),
        }
        for sample, *_ in by_parameter(assessment.study.samples)
        for each in assessment.selection.by_parameter[sample.parameter]
    )
