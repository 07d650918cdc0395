from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import hydroreport as hr


def _table(observed, step="h", **columns):
    time = pd.date_range("2020-01-01", periods=len(observed), freq=step)
    return pd.DataFrame({"time": time, "obs": observed, **columns})


def _gallery(table, **options):
    labels = ("time", "obs", "station", "depth", "parameter", "unit", "period")
    models = [name for name in table if name not in labels]
    return hr.evaluate(table, **{"observed": "obs", "models": models} | options).gallery


def _texts(figure):
    """The texts that drawing the figure prints."""
    printed = []
    original = Text.draw

    def draw(text, renderer):
        if text.get_visible() and text.get_text().strip():
            printed.append(text)
        original(text, renderer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", draw)
        figure.canvas.draw()
    return printed


def _faults(figure):
    """Labels that are cut off or overlap, and a legend that covers a panel."""
    boxes = [(text, text.get_window_extent().padded(-1.5)) for text in _texts(figure)]
    faults = [
        f"cut off: {text.get_text()}"
        for text, box in boxes
        if not (figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max))
    ]
    # The box of a slanted label is much larger than its letters.
    level = [(text, box) for text, box in boxes if text.get_rotation() % 90 == 0]
    faults += [
        f"{one.get_text()} overlaps {other.get_text()}"
        for (one, a), (other, b) in combinations(level, 2)
        if a.overlaps(b)
    ]
    covered = [
        legend.get_window_extent().overlaps(ax.bbox)
        for legend in figure.legends
        for ax in figure.axes
    ]
    return faults + ["the legend covers a panel"] * any(covered)


@pytest.fixture(scope="session")
def table():
    return _table


@pytest.fixture(scope="session")
def gallery():
    return _gallery


@pytest.fixture(scope="session")
def words():
    return lambda figure: [text.get_text() for text in _texts(figure)]


@pytest.fixture(scope="session")
def faults():
    return _faults


@pytest.fixture(scope="session")
def points():
    def points(ax, label):
        """Every marker of one model."""
        offsets = [artist.get_offsets() for artist in ax.collections if artist.get_label() == label]
        return np.concatenate([np.asarray(xy) for xy in offsets])

    return points


@pytest.fixture(scope="session")
def line():
    return lambda ax, label: next(artist for artist in ax.lines if artist.get_label() == label)


@pytest.fixture(scope="session")
def estuary():
    return hr.evaluate(hr.example("estuary")).gallery
