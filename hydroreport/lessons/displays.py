"""Figures, flags and reports as the output of a notebook's cell."""

from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

import ipywidgets as w
from IPython.display import HTML

from hydroreport.advice import Flag
from hydroreport.evaluation import Evaluation
from hydroreport.figures import FIGURES
from hydroreport.lessons.machinery.texts import styles, view
from hydroreport.panel.widgets.controls import box
from hydroreport.panel.widgets.fragments import download_link, fragment, framed_page

_PIXELS_PER_INCH = 92


def figures_html(result: Evaluation, size: str = "full") -> str:
    """The 1:1 plot and the REC curve as HTML."""
    gallery = result.gallery
    pictures = [
        (
            FIGURES[key].title,
            b64encode(gallery.image(key, size=size)).decode(),
            round(gallery.inches(key, size=size)[0] * _PIXELS_PER_INCH),
        )
        for key in ("one_to_one", "rec")
    ]
    return view("pictures", pictures)


def flags_html(flags: Iterable[Flag], opened: int | None) -> str:
    """Flags as HTML. The first `opened` show their findings, and all do if that is None."""
    items = [
        (flag.level, fragment("flag", flag, opened is None or place < opened))
        for place, flag in enumerate(flags)
    ]
    return view("flags", items)


def show_figures(result: Evaluation) -> HTML:
    """The 1:1 plot and the REC curve, side by side."""
    return HTML(figures_html(result))


def show_flags(flags: Iterable[Flag]) -> w.VBox:
    """Flags as the panel shows them, all open."""
    return box("panel lesson", styles(), box("talk", w.HTML(flags_html(flags, opened=None))))


def preview(path: str | Path) -> w.VBox:
    """An HTML report in a frame, under a link that downloads it."""
    path = Path(path)
    content = path.read_bytes()
    page = framed_page(content.decode())
    link = w.HTML(download_link(path.name, content))
    return box("panel lesson", styles(), box("stack talk", link, w.HTML(view("frame", page))))
