"""The user's own text and pictures."""

import io

import docx
import pytest
from PIL import Image
from pypdf import PdfReader

import hydroreport as hr
from hydroreport.report.markup import plain_text
from hydroreport.report.typed_text import parse_typed
from hydroreport.report.writers.html import HtmlWriter


def html(text):
    return str(HtmlWriter().write(parse_typed(text)))


@pytest.mark.parametrize(
    "text",
    [
        *("20*30*5", "a*b*c", "(a+b)*2*(c+d)", "x**2 + y**2", "a**b + c**d", "2 * 3 * 4"),
        *("> 10% of samples", ">10%", ">= limit", "> -0.5 m", "+ 5% in May", "# of samples: 3"),
        *("[1]: Smith-2020", "[1]: https://example.org", "$5 and $10", "Q_obs and Q_sim"),
    ],
)
def test_text_is_printed_as_typed(text):
    assert list(map(plain_text, parse_typed(text))) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one\ntwo", "one<br>two"),
        ("**20*30*5** and *so*", "<strong>20*30*5</strong> and <em>so</em>"),
        ("**bold**er", "<strong>bold</strong>er"),
        ("> A quotation", "<blockquote>"),
        ("- > 10%", "<li>&gt; 10%</li>"),
        ("1. a\n5. b", '<ol start="5"><li>b'),
        ("1.\ta\n2.\tb", "<ol><li>a</li><li>b</li></ol>"),
        ("[it][1]\n\n[1]: https://example.org", '<a href="https://example.org">it</a>'),
        ("```\n> 1\na\tb\nc\td\n```", "<pre>&gt; 1\na   b\nc   d\n</pre>"),
        ("Areas:\nGauge\tkm²\n*A|B*\t1.5", '<td>*A|B*</td><td class="number">1.5</td>'),
        ("A\tB\nx\t1\t2", '<tr><th></th><th class="number">A</th>'),
    ],
)
def test_markdown_breaks_and_pasted_cells(text, expected):
    assert expected in html(text)


@pytest.fixture
def with_map(eight, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (300, 200), "red").save("site map.png")
    return eight.replace(text={"Site": "The bay.\n![The gauges](site map.png)"}, plots="rec")


def test_a_picture_is_a_numbered_figure_in_every_format(with_map, shown):
    for suffix in "html", "pdf", "docx", "md":
        assert "Figure 2. The gauges" in shown(with_map, suffix)
        assert "Figure 1." in shown(with_map, suffix)
    files = with_map.document.files
    assert len(docx.Document(io.BytesIO(files("r.docx")["r.docx"])).inline_shapes) == 2
    pages = PdfReader(io.BytesIO(files("r.pdf")["r.pdf"])).pages
    assert [image.image.size for page in pages for image in page.images] == [(300, 200)]
    assert len(files("r.md")) == 3


def test_a_saved_project_finds_its_picture_and_never_overwrites_it(with_map, tmp_path, monkeypatch):
    (tmp_path / "projects").mkdir()
    with_map.save("projects/study.toml")
    monkeypatch.chdir(tmp_path / "projects")
    reopened = hr.evaluate("study.toml")
    assert 'alt="The gauges"' in reopened.document.html()
    with pytest.raises(hr.InputError):
        reopened.report("../site map.png")


def test_a_projects_text_shows_pictures_only_from_its_own_folder(with_map, tmp_path):
    (tmp_path / "f.csv").write_text("obs,sim\n1,2\n3,3\n")
    text = f"source = '{tmp_path / 'f.csv'}'\n"
    text += 'sections = "Site"\ntext.Site = "![Map]({})"'
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.toml").write_text(text.format("site map.png"))
    (tmp_path / "inner/a.toml").write_text(text.format("../site map.png"))
    assert 'alt="Map"' in hr.evaluate("a.toml").document.html()
    assert "site map.png is not shown" in hr.evaluate("inner/a.toml").document.html()


def test_a_photograph_is_set_upright_without_its_hidden_data(eight, tmp_path):
    tags = Image.Exif()
    tags[274], tags[315] = 6, "photographer"  # the orientation, and the artist
    Image.new("CMYK", (40, 20)).save(tmp_path / "p.jpg", exif=tags)
    result = eight.replace(text={"Site": "![](weir)"}, pictures={"weir": tmp_path / "p.jpg"})
    _, content = result.document.files("r.md").values()
    assert Image.open(io.BytesIO(content)).size == (20, 40)
    assert b"photographer" not in content


def test_damaged_and_huge_pictures_are_refused(with_map):
    Image.new("1", (8000, 8000)).save("site map.png")
    with pytest.raises(hr.InputError, match="too large"):
        with_map.document.html()
    Image.new("RGB", (9, 9)).save("site map.png", "gif")
    with pytest.raises(hr.InputError, match="not a PNG or JPEG"):
        with_map.document.html()
