import io
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import hydroreport as hr


class _Text(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.pieces, self.tags, self.attributes = [], set(), []
        self.feed(re.sub(r"<style>.*?</style>", "", html, flags=re.DOTALL))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.pieces.append(data)


@pytest.fixture(scope="session")
def dom():
    """Parse HTML into its `pieces` of text, `tags` and `attributes`."""
    return _Text


@pytest.fixture(scope="session")
def shown():
    """The words that a reader of the format sees, found by a reader other than our own."""

    def read(result, suffix):
        content = result.document.files(f"r.{suffix}")[f"r.{suffix}"]
        if suffix == "docx":
            import docx

            paragraphs = docx.Document(io.BytesIO(content)).element.body.xpath("//w:p")
            text = " ".join("".join(p.xpath(".//w:t/text()")) for p in paragraphs)
        elif suffix == "pdf":
            from pypdf import PdfReader

            text = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
        elif suffix == "xlsx":
            sheets = pd.read_excel(io.BytesIO(content), None, engine="openpyxl").values()
            text = " ".join(str(cell) for sheet in sheets for cell in sheet.to_numpy().ravel())
        elif suffix == "md":
            from markdown_it import MarkdownIt

            text = "".join(_Text(MarkdownIt().enable("table").render(content.decode())).pieces)
        elif suffix == "html":
            text = "".join(_Text(content.decode()).pieces)
        else:
            text = re.sub(r"(?m)^(!!|\| ) ", "", content.decode())
        return " ".join(text.split())

    return read


@pytest.fixture(scope="session")
def eight():
    """Eight pairs whose indicators are worked out by hand: MAE 1.0625, ME 0.8125, δ95 25%."""
    table = pd.DataFrame(
        {"obs": [2, 4, 5, 7, 10, 14, 9, 3], "sim": [2.5, 3.5, 6, 8.5, 11, 17, 9.5, 2.5]}
    )
    return hr.evaluate(table, plots="none", date="2024-05-01")


@pytest.fixture(scope="session")
def gauges():
    """Simulated stations at which model A is 0.1 m³/s times the station's number high, and B 1."""

    def make(count=3, days=12, **options):
        observed = 10.0 + np.arange(days)
        table = pd.concat(
            pd.DataFrame(
                {
                    "station": f"S{i}",
                    "time": pd.date_range("2024-01-25", periods=days),
                    "obs": observed * i,
                    "A": observed * i + 0.1 * i,
                    "B": observed * i + 1,
                }
            )
            for i in range(1, count + 1)
        )
        usual = {"observed": "obs", "models": ["A", "B"], "by": "station", "observed_unit": "m³/s"}
        usual |= {"plots": "none", "resamples": 0, "date": "2024-05-01"}
        return hr.evaluate(table, **usual | options)

    return make
