import re

from hydroreport.report import findings_html, flags_text, summary_html, summary_text, tables_html


def test_the_terminal_summary(gauges):
    text = summary_text(gauges(indicators="mae", require="mae<=0.25").assessment)
    assert re.search(r"MAE \(m³/s\) +\*0\.200 +1\.000\n", text)
    assert re.search(r"S3 +A +12 +\*0\.300\n", text)
    assert "pooled composite" in text
    assert "weighted means" in text
    assert "not met" in text
    assert max(map(len, text.splitlines())) <= 100


def test_without_the_table_the_rest_remains(eight):
    text = summary_text(eight.replace(indicators="nse").assessment, table=False)
    assert "Performance indicators" not in text
    assert re.search(r"!! WARNING: .* \[no-difference-indicator\]", text)
    assert "'obs' as observed" in text


def test_flags_text(eight):
    assert flags_text([]).startswith("No flags")
    assert flags_text(eight.replace(indicators="nse").flags).startswith("!! WARNING")


def test_the_notebook_fragment_styles_only_itself(eight):
    html = summary_html(eight.replace(indicators="nse").assessment)
    style = re.sub(r"/\*.*?\*/", "", html.split("<style>")[1].split("</style>")[0])
    selectors = [
        selector for rule in re.findall(r"([^{}]+)\{", style) for selector in rule.split(",")
    ]
    assert all(".hydroreport-summary" in selector for selector in selectors)
    assert '<blockquote class="warning">' in html


def test_the_panel_gets_findings_and_tables_apart(gauges, dom):
    result = gauges(indicators="mae", periods={"Early": "/2024-01-31", "Late": "2024-02-01/"})
    assert "Performance indicators" not in findings_html(result.assessment)
    assert "A beats the observed mean at all 3 stations" in findings_html(result.assessment)
    pieces = dom(tables_html(result.assessment, station="s2", period="late")).pieces
    assert {"0.200", "Late", "5"} <= set(pieces)
    assert not {"0.300", "Early"} & set(pieces)


def test_intervals_can_be_left_out(eight):
    assert "confidence intervals" in tables_html(eight.assessment)
    assert "confidence intervals" not in tables_html(eight.assessment, intervals=False)


def test_rows_on_screen_are_capped(gauges):
    assert "20 more rows not shown" in tables_html(gauges(40).assessment)
