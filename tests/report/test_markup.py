"""Users' text stays text."""

import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import hydroreport as hr
from hydroreport.report import summary_html, summary_text, table_csv
from hydroreport.report.markup import escape, parse, plain_text, printable, table_rows
from hydroreport.report.sections import user_section
from hydroreport.report.typed_text import parse_typed
from hydroreport.report.writers.html import HtmlWriter
from hydroreport.report.writers.markdown import MarkdownWriter
from hydroreport.report.writers.text import TextWriter
from hydroreport.report.writers.word import WordWriter

NAMES = ["<script>", "a|b", "$x$", "_x", "{{x}}", "=1+1", "`t` *b*", "1. [k](u) \\", "&amp; #"]
PIECES = [
    *"\\`*_[]()<>|$~&#!-+=.:;{}^ \n\t\x00\x1b1a",
    "<br>",
    "&lt;",
    "$$",
    "```",
    "\\frac",
    "\n\n",
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(texts)
def test_escaped_text_is_parsed_back_as_it_was(text):
    typed = printable(text).split()
    for frame in ("{}", "- {}", "## {}", "> {}"):
        assert " ".join(map(plain_text, parse(frame.format(escape(text))))).split() == typed
    (table,) = parse(f"| a | b |\n|-|-|\n| {escape(text)} | end |")
    assert [plain_text(cell).split() for cell in table_rows(table)[1]] == [typed, ["end"]]


@pytest.fixture(scope="module")
def awkward():
    rows = [
        {"site": f"st {name}", "parameter": "p <i>|$y$", "obs": 1.0 + i}
        | {model: 1.1 + i + j for j, model in enumerate(NAMES)}
        for name in NAMES
        for i in range(2)
    ]
    options = {"title": "<b>T</b> {{ 7*7 }}", "authors": ["_me_", "two\nlines\x1b"]}
    options |= {"observed_unit": "m|*s*", "require": "mae<=1", "plots": "none", "resamples": 0}
    options["model_unit"] = dict.fromkeys(NAMES, "m|*s*")  # or "[k]" is read as kelvin
    return hr.evaluate(pd.DataFrame(rows), observed="obs", models=NAMES, by="site", **options)


@pytest.mark.parametrize("suffix", ["html", "md", "txt", "docx", "pdf"])
def test_names_come_out_as_typed(awkward, shown, suffix):
    text = shown(awkward, suffix)
    assert "<b>T</b> {{ 7*7 }} _me_ and two lines␛" in text.replace(" " + "#" * 18, "")
    for name in NAMES:
        assert f"for p <i>|$y$ at st {name}." in text
    assert "(m|*s*)" in text


def test_names_are_not_markup_in_pages(awkward, dom):
    for html in (awkward.document.html(), summary_html(awkward.assessment)):
        assert not {"script", "i", "b"} & dom(html).tags
        assert set(NAMES) <= {piece.strip() for piece in dom(html).pieces}


def test_the_terminal_gets_no_control_codes():
    table = pd.DataFrame({"obs": [1, 2], "\x1b[2Jx": [2, 3]})
    text = summary_text(hr.evaluate(table, observed="obs", models="\x1b[2Jx").assessment)
    assert "␛[2Jx" in text
    assert "\x1b" not in text


def test_spreadsheets_hold_no_formulas(awkward):
    book = openpyxl.load_workbook(io.BytesIO(awkward.document.files("t.xlsx")["t.xlsx"]))
    every = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert set(NAMES) <= {cell.value for cell in every}
    assert "f" not in {cell.data_type for cell in every}
    frame = pd.DataFrame({"@by": ["=1+1", "-2+3", "-5", "a"], "me": [-0.1, 1 / 3, None, 2]})
    assert table_csv(frame) == "'@by,me\n'=1+1,-0.1\n'-2+3,0.3333333333333333\n-5,\na,2.0\n"


OWN = r"""
Some **bold** text, $x^2$, $5 and $10, {{ title }} and a [link](https://example.org).

<script>alert(1)</script> <img src=x onerror=alert(1)> [run](javascript:alert(1))

![remote](https://example.org/a.png) ![local](logo.png) $\text{<script>}\href{javascript:a}{b}$

```
never closed
"""


def test_own_sections_are_markdown_and_nothing_more(eight, dom, tmp_path):
    (tmp_path / "logo.png").write_bytes(b"not to be read")
    (tmp_path / "title.md.j2").write_text("# Title")
    report = eight.replace(text={"Notes": OWN}, templates=tmp_path).document
    for html in (report.html(), MarkdownIt().render(report.markdown())):
        parsed = dom(html)
        assert not {"script", "img"} & parsed.tags
        assert not any("javascript" in value for _, value in parsed.attributes)
        assert "$5 and $10, {{ title }} and a link" in "".join(parsed.pieces)
        assert "<strong>bold</strong>" in html
        assert ">Provenance</h2>" in html
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in report.html()


@given(texts)
def test_any_own_text_can_be_written(text):
    blocks = user_section("Notes", parse_typed(text))
    assert TextWriter().write(blocks).startswith("Notes\n")
    assert HtmlWriter().write(blocks).startswith("<h2>Notes</h2>")
    assert WordWriter("", hr.Settings(), {}).write(blocks).startswith(b"PK")
    again = parse(MarkdownWriter("").write(blocks) + "\n## End")
    assert (again[-1].tag, plain_text(again[-1])) == ("h2", "End")


def test_endless_emphasis_is_refused():
    with pytest.raises(hr.InputError, match="nests"):
        parse_typed("*" * 2000 + "a" + "*" * 2000)
