import io
import re
import subprocess
import sys
import zipfile

import docx
import openpyxl
import pandas as pd
import pytest

import hydroreport as hr
from hydroreport.report import FORMATS


@pytest.fixture(scope="module")
def illustrated(gauges):
    return gauges(2, plots="one_to_one,rec", resamples=50, title="Two gauges")


@pytest.mark.parametrize("suffix", ["html", "md", "txt", "docx", "xlsx", "tex", "pdf"])
def test_the_warning_is_in_every_format_whatever_the_sections(eight, shown, suffix):
    result = eight.replace(indicators="nse", sections="tables")
    flag = next(flag for flag in result.flags if flag.code == "no-difference-indicator")
    text = shown(result, suffix).replace("\\%", "%")
    for part in (flag.title, flag.finding, flag.source, flag.code):
        assert part in text.replace("- ", "-")  # a line of the PDF may end at a hyphen


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_same_input_gives_the_same_bytes(gauges, suffix):
    first, second = (gauges(1, plots="rec", resamples=50).document for _ in range(2))
    files = first.files(f"figure{suffix}")
    assert files == second.files(f"figure{suffix}")
    if suffix in (".docx", ".xlsx", ".zip"):
        with zipfile.ZipFile(io.BytesIO(files[f"figure{suffix}"])) as archive:
            assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_html_is_one_offline_file(illustrated, dom):
    (html,) = illustrated.document.files("R.HTML").values()
    parsed = dom(html.decode())
    sources = [value for key, value in parsed.attributes if key == "src"]
    assert len(sources) == 4
    assert all(source.startswith("data:image/png;base64,") for source in sources)
    assert {"math", "mfrac", "figure", "figcaption", "thead"} <= parsed.tags
    assert not {"script", "link"} & parsed.tags
    targets = {f"#{value}" for key, value in parsed.attributes if key == "id"}
    assert {v for key, v in parsed.attributes if key == "href" and v[0] == "#"} <= targets


def test_markdown_comes_with_the_figures_that_it_links(illustrated):
    files = illustrated.document.files("my report.md")
    links = re.findall(r"!\[.*\]\((.*)\)", files.pop("my report.md").decode())
    assert [link.replace("%20", " ") for link in links] == list(files)
    assert links[0] == "my%20report_figures/one_to_one.png"
    assert all(content.startswith(b"\x89PNG") for content in files.values())


def test_word_has_real_structure(illustrated):
    document = docx.Document(io.BytesIO(illustrated.document.files("r.docx")["r.docx"]))
    styled = {(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs}
    assert {("Title", "Two gauges"), ("Heading 1", "Findings"), ("Heading 2", "S2")} <= styled
    captions = [
        paragraph.text for paragraph in document.paragraphs if paragraph.style.name == "Caption"
    ]
    assert any(text.startswith("Table 2. Performance indicators") for text in captions)
    body = document.element.body
    assert len(body.xpath("//w:tr[1]/w:trPr/w:tblHeader")) == len(document.tables) > 3
    assert len(body.xpath("//m:oMath")) == 6
    assert len(document.inline_shapes) == 4
    assert any("TOC" in text for text in body.xpath("//w:instrText/text()"))
    assert set(body.xpath("//w:hyperlink/@w:anchor")) <= set(
        body.xpath("//w:bookmarkStart/@w:name")
    )
    assert "PAGE" in document.sections[0].footer._element.xml


def test_spreadsheets_keep_full_precision(eight):
    files = eight.replace(indicators="nse").document.files("t.csv")
    assert pd.read_csv(io.BytesIO(files["t.csv"]))["nse"][0] == pytest.approx(
        1 - 14.25 / 115.5, 1e-14
    )
    assert "no-difference-indicator" in files["t-flags.csv"].decode()
    book = openpyxl.load_workbook(io.BytesIO(eight.document.files("t.xlsx")["t.xlsx"]))
    assert [cell.value for cell in book["Indicators"][2][:3]] == ["sim", 8, 1.0625]


def test_latex_spells_what_pdflatex_cannot_read(eight):
    result = eight.replace(indicators="all", observed_unit="m³/s", resamples=0)
    text = result.document.files("t.tex")["t.tex"].decode()
    assert r"$\delta$95 (\%) & 25.0 \\" in text
    assert r"MAE (m\textsuperscript{3}/s) & 1.06 \\" in text
    assert set(re.findall(r"[^\x00-\x7f]", text)) <= set("–’“”°")


def test_the_zip_holds_the_report_figures_and_tables(illustrated):
    names = zipfile.ZipFile(io.BytesIO(illustrated.document.files("r.zip")["r.zip"])).namelist()
    wanted = {"r.md", "r_figures/rec.png", "r_figures/rec.svg", "r_tables/pooled-composite.csv"}
    assert wanted <= set(names)


def test_each_figure_gets_a_file(eight):
    files = eight.replace(plots="one_to_one,rec").document.files("figures.png")
    assert list(files) == ["figures-one_to_one.png", "figures-rec.png"]
    assert all(content.startswith(b"\x89PNG") for content in files.values())
    assert list(eight.replace(plots="rec").document.files("curve.svg")) == ["curve.svg"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("report.doc", r"one of \.html, \.pdf, \.docx"),
        ("report", "names no format"),
        ("report.png", "No figure is selected"),
    ],
)
def test_refusals(eight, name, message):
    with pytest.raises(hr.InputError, match=message):
        eight.document.files(name)


def test_summaries_load_no_heavy_library():
    code = """
import sys, hydroreport as hr
repr(hr.evaluate({"obs": [1, 2, 3], "sim": [2, 3, 4]}))
print([name for name in ("matplotlib", "docx", "latex2mathml") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_published_figures_reach_the_report(real_data, shown):
    barley = hr.evaluate(real_data / "barley.csv", indicators="paper", plots="none")
    assert re.search(r"MAE 3\.06 .* PMARE \(%\) 16\.8 .* NSE 0\.384 ", shown(barley, "txt"))
    wastewater = shown(hr.evaluate(real_data / "wastewater.csv", plots="none"), "txt")
    assert re.search(
        r"NH4 Mechanistic 1,807 \S+ 3\.81 .* DO Datadriven 1,807 \S+ \*0\.310", wastewater
    )


def test_the_bundle_holds_the_figures_as_pdf(eight):
    bundle = zipfile.ZipFile(
        io.BytesIO(eight.replace(plots="rec").document.files("r.zip")["r.zip"])
    )
    assert bundle.read("r_figures/rec.pdf").startswith(b"%PDF")


def test_word_is_asked_for_page_numbers_only_where_there_are_contents(eight, gauges):
    for result, asked in (eight, False), (gauges(), True):
        parts = zipfile.ZipFile(io.BytesIO(result.document.files("r.docx")["r.docx"]))
        assert (b"<w:updateFields/>" in parts.read("word/settings.xml")) == asked
        assert (b"PAGEREF" in parts.read("word/document.xml")) == asked
