"""The HTML report in a real browser."""

import hydroreport as hr


def test_the_report_fits_a_phone_and_a_printed_page(page, tmp_path):
    result = hr.evaluate(example="friction", indicators="all", resamples=50)
    page.goto(result.report(tmp_path / "r.html").as_uri())
    assert page.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 3
    # 658 pixels are the 174 mm between the margins of an A4 page.
    for media, width in (("screen", 390), ("print", 658)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_policy_stops_a_templates_event_handler(page, eight, tmp_path):
    own = """<img src="data:," onerror="document.title = 'ran'">{{ body }}"""
    (tmp_path / "page.html.j2").write_text(own)
    page.goto(eight.replace(templates=tmp_path).report(tmp_path / "r.html").as_uri())
    assert page.title() == "Model performance report"


def test_a_house_style_does_not_hide_the_flags(page, eight, tmp_path):
    hiding = "{ display: none !important; visibility: hidden !important }"
    (tmp_path / "house.css").write_text(f"main blockquote, main blockquote p {hiding}")
    page.goto(eight.replace(templates=tmp_path).report(tmp_path / "r.html").as_uri())
    assert page.get_by_text("Neither the 1:1 plot nor the REC curve").first.is_visible()


def test_six_indicators_at_a_station_print_as_one_table(page, gauges, tmp_path):
    result = gauges(2, days=40, indicators="recommended,nse", resamples=50)
    page.goto(result.report(tmp_path / "r.html").as_uri())
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 658, "height": 800})
    assert "(part " not in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") <= 658
