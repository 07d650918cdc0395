"""The formats that have pages: PDF, Word, LaTeX and printed HTML."""

import io
import re
import shutil
import subprocess
import sys

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

import hydroreport as hr


def written(result, suffix):
    return result.document.files(f"r.{suffix}")[f"r.{suffix}"]


def pdf_of(result):
    return PdfReader(io.BytesIO(written(result, "pdf")))


def page_texts(result):
    return [page.extract_text() for page in pdf_of(result).pages]


def equations(count):
    """Simulated friction factors, with the paper's twelve indicators for `count` equations."""
    observed = np.linspace(0.01, 0.05, 70)
    models = {
        f"Equation {i}": observed + np.sin(observed * i * 999) / 900 for i in range(1, count + 1)
    }
    options = {"indicators": "paper", "sections": "tables,provenance", "resamples": 50}
    table = pd.DataFrame({"obs": observed, **models})
    return hr.evaluate(table, observed="obs", models=list(models), **options)


def test_the_contents_and_bookmarks_lead_to_the_pages_of_their_headings(gauges):
    pdf = pdf_of(gauges(2, plots="rec", title="Two gauges"))
    texts = [page.extract_text() for page in pdf.pages]
    bookmarks = {
        entry.title: pdf.get_destination_page_number(entry) + 1
        for entry in pdf.outline
        if not isinstance(entry, list)
    }
    for heading in "Indicators", "Method", "Provenance":
        assert heading in texts[bookmarks[heading] - 1].splitlines()
        assert re.search(rf"{heading}[\s.]+{bookmarks[heading]}\b", " ".join(texts))
    assert f"{len(texts)} / {len(texts)}" in texts[-1]
    assert "∑" in " ".join(texts)
    assert pdf.metadata.title == "Two gauges"
    assert not any(page.images for page in pdf.pages)


@pytest.mark.parametrize(("paper", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_paper(eight, paper, points):
    result = eight.replace(paper=paper)
    assert tuple(map(round, pdf_of(result).pages[0].mediabox[2:])) == points
    page = docx.Document(io.BytesIO(written(result, "docx"))).sections[0]
    assert (round(page.page_width.pt), round(page.page_height.pt)) == points
    assert f"size: {paper.capitalize()};" in result.document.html()


def test_word_settings_have_a_whole_zoom_and_no_extensions(eight):
    settings = docx.Document(io.BytesIO(written(eight, "docx"))).settings.element
    assert settings.xpath("w:zoom/@w:percent") == ["100"]
    assert settings.xpath("w14:*") == []


def test_every_formula_is_typeset(eight):
    assert "\\" not in "".join(
        page_texts(eight.replace(indicators="all", sections="method", resamples=0))
    )


def test_typst_code_in_a_text_is_printed_and_not_run(eight, shown):
    code = '#read("report.typ") ") #panic() // @label \\u{41} Река'
    result = eight.replace(title=code, authors=[code], text={code: f'{code}\n\n$\\text{{"}}$'})
    assert shown(result, "pdf").count(code) >= 4


def test_a_table_taller_than_a_page_loses_nothing(eight, shown):
    rows = "".join(f"| {'word ' * 90} | end{i} |\n" for i in range(12))
    result = eight.replace(text={"Notes": f"| Head | b |\n|-|-|\n{rows}"}, sections="Notes")
    holding = [text for text in page_texts(result) if "word" in text]
    assert len(holding) > 1
    assert all("Head" in text for text in holding)
    assert "end11" in holding[-1]


def test_without_typst_the_extra_is_named(eight, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(hr.InputError, match=r"\[pdf\]"):
        written(eight, "pdf")


def test_marks_start_a_page_and_keep_blocks_together(eight, shown):
    lines = [f"Line{i}." for i in range(50)]
    marked = [*lines[:25], "<!-- keep together -->", *lines[25:], "<!-- end keep together -->"]
    result = eight.replace(text={"Notes": "\n\n".join(["<!-- new page -->", *marked])})
    first, second = (text for text in page_texts(result) if "Line" in text)
    assert (first.split()[0], second.split()[0]) == ("Notes", "Line25.")
    word = docx.Document(io.BytesIO(written(result, "docx")))
    layout = {paragraph.text: paragraph.paragraph_format for paragraph in word.paragraphs}
    assert layout["Notes"].page_break_before
    assert [line for line in lines if layout[line].keep_with_next] == lines[25:-1]
    assert '<div class="together"><p>Line25.' in result.document.html()
    assert '<div class="new-page"><h2 id="notes">' in result.document.html()
    assert "<!--" not in shown(result, "txt")


@pytest.mark.parametrize(("count", "landscape"), [(6, False), (9, True)])
def test_a_wide_table_is_turned_and_then_set_in_landscape(count, landscape):
    result = equations(count)
    word = docx.Document(io.BytesIO(written(result, "docx")))
    assert sum("Performance indicators" in paragraph.text for paragraph in word.paragraphs) == 1
    assert any(page.page_width > page.page_height for page in word.sections) == landscape
    (page,) = (page for page in pdf_of(result).pages if "Table 1." in page.extract_text())
    assert (page.mediabox.width > page.mediabox.height) == landscape


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("count", [2, 6, 9])
def test_latex_compiles_and_its_one_table_fits(count, tmp_path):
    equations(count).report(tmp_path / "r.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "r.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, text=True, errors="replace")
    assert "Overfull \\hbox" not in log
    assert (tmp_path / "r.tex").read_text("utf-8").count("Performance indicators") == 1


def test_figures_are_written_at_a_column_width_and_resolution(gauges):
    result = gauges(1, plots="one_to_one", figure_width=88.9, dpi=600)  # 3.5 in
    picture = Image.open(io.BytesIO(written(result, "png")))
    assert (picture.width, round(picture.info["dpi"][0])) == (2100, 600)
    assert b'width="252pt"' in written(result, "svg")
