"""Scoring a small table, and reading the question that it raises."""

import pytest

import hydroreport as hr


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def scores(source, **settings):
    """The n and RMSE of each row of the table, by model."""
    if isinstance(source, str):
        source = lines(source)
    table = hr.evaluate(source, indicators=["rmse"], resamples=0, **settings).table
    return [(row.model, row.n, pytest.approx(row.rmse, abs=1e-9)) for row in table.itertuples()]


def question(source, **settings):
    """The choices of the refusal, as keywords."""
    with pytest.raises(hr.InputError) as refusal:
        scores(source, **settings)
    return [{choice.setting: choice.value} for choice in refusal.value.choices]
