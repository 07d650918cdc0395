"""The note on which records a figure of tides leaves out."""

from types import SimpleNamespace

import hydroreport as hr
from hydroreport.fields.coastal_records import coastal_records
from hydroreport.figures.parts.gauge_panels import gauge_panels


def test_four_stations_in_two_periods_are_eight_records():
    study = hr.evaluate(hr.example("estuary"), plots="none", resamples=0).assessment.study
    content = SimpleNamespace(coastal=coastal_records(study), notes=[])
    gauge_panels(content)
    assert content.notes == ["Shown: the 6 of 8 records with the worst fit."]
