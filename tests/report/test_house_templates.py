"""House templates written for release 0.1.0 keep working.

The folder templates_0_1_0 holds that release's built-in templates, which its manual told users to
copy and edit. Between them they use every file name, variable, macro and filter of that manual.
Do not update them: if a test here fails, users' own templates fail too.
"""

import shutil
from pathlib import Path

import pytest

from hydroreport.report import SECTIONS

OLD_TEMPLATES = Path(__file__).parent / "templates_0_1_0"
SECTION_KEYS = """findings flags contents requirements ratings tables figures stations
station_details data worst_pairs method references provenance""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def full(gauges):
    """An evaluation that has every section."""
    periods = {"Early": "/2024-01-31", "Late": "2024-02-01/"}
    options = {"require": "mae<=0.25", "ratings": "benchmarks", "plots": "rec", "resamples": 50}
    return gauges(2, periods=periods, **options)


@pytest.mark.parametrize(
    "pattern",
    ["*", "macros.*", "captions.*", "[!mc]*"],
    ids=["all", "old macros", "old captions", "old sections"],
)
def test_old_templates_work_beside_the_built_in_ones(full, tmp_path, pattern):
    for template in OLD_TEMPLATES.glob(pattern):
        shutil.copy(template, tmp_path)
    html = full.replace(templates=tmp_path).document.html()
    # At station S2, model A is 0.2 too high and model B is 1 too high.
    assert "A is better than B" in html
    assert "is met by A in 4 of 4 cases and by B in 0 of 4 cases." in html
    assert "Performance indicators at S2." in html
    assert "Regression error characteristic (REC) curve at S2." in html
    for key in set(SECTION_KEYS) - {"flags", "stations", "ratings"}:
        assert f">{SECTIONS[key]}</h2>" in html
    assert html.count("What to do") == len(full.flags)


def test_sections_keep_their_keys(full):
    markdown = full.replace(sections=SECTION_KEYS[::-1], plots="none").document.markdown()
    assert markdown.index("## Provenance") < markdown.index("## Indicators")
    assert markdown.index("## Indicators") < markdown.index("## Findings")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("0.00051234 | significant", "0.000512"),
        ("12346 | thousands", "12,346"),
        ("66.7 | share", "67%"),
        ("'0.15' | unit('m')", "0.15 m"),
        ("3 | counted('pair')", "3 pairs"),
        ("['A', 'B', 'C'] | series", "A, B and C"),
        ("range(14) | series", "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and 13"),
        ("'low flow' | sentence", "Low flow"),
        ("'mae' | code", "`mae`"),
        ("'a b' | address", "a%20b"),
        ("'|e|' | formula", "$`|e|`$"),
        ("'e^2' | formula(in_table=true)", "$`e^2`$"),
        ("1 | plural('one gauge', '{} gauges')", "one gauge"),
        ("1200 | plural('one gauge', '{} gauges')", "1,200 gauges"),
    ],
)
def test_the_filters_of_the_manual(eight, tmp_path, expression, text):
    (tmp_path / "title.md.j2").write_text("{{ " + expression + " }}")
    markdown = eight.replace(templates=tmp_path, sections="flags").document.markdown()
    assert markdown.splitlines()[0] == text
