import io
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import hydroreport as hr
from hydroreport.figures import FIGURES, Gallery, model_colours


@pytest.fixture
def small(table, gallery):
    return gallery(table([1.0, 2, 4, 3], A=[1.1, 2, 3.5, 3.2], B=[2.0, 2, 5, 3]))


@pytest.mark.parametrize("record", FIGURES.values(), ids=FIGURES)
def test_every_record_has_its_words(record):
    assert record.title
    assert record.description.endswith(".")


def test_matplotlib_waits_for_the_first_drawing_and_pyplot_never_loads():
    code = (
        "import sys, hydroreport as hr;"
        "gallery = hr.evaluate({'obs': [1, 2], 'sim': [1, 3]}).gallery;"
        "assert gallery.can_draw('rec') and 'matplotlib' not in sys.modules;"
        "gallery.image('rec');"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_facts_and_formats_share_one_drawing(small):
    small.facts("rec")
    png = small.image("rec")
    small.image("rec", format="svg")
    assert small.drawn == 1
    small.image("one_to_one")
    assert small.image("rec") is png
    assert small.drawn == 2


def test_a_figure_is_the_callers_to_change(small):
    png = small.image("rec")
    figure = small.figure("rec")
    assert isinstance(figure, Figure)
    assert pickle.loads(pickle.dumps(figure)).axes[0].get_xlabel() == "Relative error (%)"
    figure.axes[0].set_xlim(0, 1)
    assert small.figure("rec").encoded("png") == png


@pytest.mark.parametrize("names", [("A", "B"), ("B", "A"), ("A", "C")])
def test_a_legend_that_is_kept_is_the_figures_own(table, gallery, names):
    gallery(table([1.0, 2, 4, 3], A=[1.1, 2, 3.5, 3.2], B=[2.0, 2, 5, 3])).image("rec")
    models = dict(zip(names, ([3.0, 2, 3, 3], [1.0, 5, 5, 3]), strict=True))
    later = gallery(table([1.0, 2, 4, 3], **models))
    assert later.image("rec") == later.figure("rec").encoded("png")


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)


@pytest.mark.skipif(mpl.__version_info__ < (3, 11), reason="it rounds the places of letters")
@pytest.mark.parametrize("key", ["one_to_one", "rec", "time_series", "duration", "taylor"])
def test_a_png_is_the_picture_that_matplotlib_itself_draws(small, key):
    file = io.BytesIO()
    small.figure(key).savefig(file, format="png")
    # A palette moves each colour a little. A missing letter or tick would differ by 100 or more.
    assert np.abs(pixels(small.image(key)) - pixels(file.getvalue())).max() < 60


def test_a_notebook_shows_what_the_caller_added(small):
    figure = small.figure("rec")
    before = pixels(figure._repr_png_()[0])
    figure.axes[0].minorticks_on()
    assert np.abs(pixels(figure._repr_png_()[0]) - before).max() > 60


def test_a_png_leaves_the_figure_fit_for_other_formats(small):
    figure = small.figure("time_series")
    figure.encoded("png")
    assert figure.encoded("svg") == small.image("time_series", format="svg")


@pytest.mark.parametrize(
    ("format", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_bytes_depend_on_neither_the_date_nor_the_users_settings(small, format, start, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    plain = small.image("time_series", format=format)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    rc = {"text.usetex": True, "font.size": 30, "savefig.bbox": "tight", "timezone": "Asia/Tokyo"}
    with mpl.rc_context(rc | {"figure.autolayout": True, "axes.facecolor": "black"}):
        before = dict(mpl.rcParams.copy())
        assert Gallery(small.study).image("time_series", format=format) == plain
        assert dict(mpl.rcParams.copy()) == before
    assert plain.startswith(start)


def test_threads_draw_the_same_bytes(small):
    keys = ["one_to_one", "rec", "taylor", "duration"]
    with ThreadPoolExecutor(4) as pool:
        images = list(pool.map(lambda key: Gallery(small.study).image(key), keys))
    assert images == [small.image(key) for key in keys]


@pytest.mark.parametrize("size", ["full", "compact"])
@pytest.mark.parametrize(("key", "width"), [("one_to_one", 3.25), ("time_series", 6.5)])
def test_a_png_states_its_size_on_white_paper(small, key, width, size):
    image = Image.open(io.BytesIO(small.image(key, size=size)))
    inches = small.inches(key, size=size)
    assert inches[0] == width
    assert [side / image.info["dpi"][0] for side in image.size] == pytest.approx(inches, abs=0.01)
    assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("key", "options", "message"),
    [
        ("tailor", {}, "Did you mean 'taylor'"),
        ("profile", {}, "several depths"),
        ("rec", {"format": "gif"}, "figure format"),
        ("rec", {"size": "huge"}, "figure size"),
        ("rec", {"station": "Mouth"}, "Unknown station"),
    ],
)
def test_refusals_name_the_cause(small, key, options, message):
    with pytest.raises(hr.InputError, match=message):
        small.image(key, **options)


def test_profiles_are_only_where_there_are_casts(estuary):
    assert estuary.can_draw("profile", station="narrows")
    assert not estuary.can_draw("profile", station="Mouth")
    assert not estuary.can_draw("profile", parameter="Tide")


@pytest.mark.parametrize(("example", "model"), [("estuary", "Calibrated"), ("friction", "Shaikh")])
def test_a_model_keeps_its_colour_when_others_are_unticked(example, model):
    result = hr.evaluate(hr.example(example))
    colours = model_colours(result.assessment.study)
    assert len(set(colours.values())) == 2
    assert model_colours(result.replace(models=[model]).assessment.study) == {model: colours[model]}


def test_a_users_own_pdf_keeps_one_kind_of_font(small):
    file = io.BytesIO()
    with mpl.rc_context({"pdf.fonttype": 3, "pdf.compression": 0}):
        small.figure("duration").savefig(file, format="pdf")
    # Type 3 text has one byte a letter; TrueType text in a Type 3 font has two, and is lost.
    assert b"/Type3" in file.getvalue()
    assert b"(\x00" not in file.getvalue()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "key",
    sorted(
        {key for key in FIGURES if not FIGURES[key].of_all_runs}
        - {"currents", "high_water", "profile", "against", "map", "monthly_means"}
    ),
)
def test_control_characters_are_drawn_without_a_warning(key):
    table = pd.DataFrame({"Q\x02 (m)": range(1, 9), "A\x07": range(2, 10), "s": ["x\x1b", "y"] * 4})
    table["time"] = pd.date_range("2024-01-01", periods=8)
    options = {"by": "s", "time": "time", "periods": {"wet\x7f": "2024-01-02/2024-01-07"}}
    result = hr.evaluate(table, observed="Q\x02 (m)", models=["A\x07"], **options)
    assert result.figure(key).encoded("png").startswith(b"\x89PNG")
