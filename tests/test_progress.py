import io
import sys

from hydroreport import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def tracked(monkeypatch, seconds_an_item):
    clock = iter(range(100))
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock) * seconds_an_item)
    monkeypatch.setattr(sys, "stderr", Terminal())
    return list(progress.track("abcde", "Drawing")), sys.stderr.getvalue()


def test_quick_work_shows_no_bar(monkeypatch):
    assert tracked(monkeypatch, 0.1) == (list("abcde"), "")


def test_a_bar_starts_at_the_item_that_slow_work_has_reached(monkeypatch):
    items, shown = tracked(monkeypatch, 1)
    assert items == list("abcde")
    assert "Drawing" in shown
    assert "2/5" in shown
