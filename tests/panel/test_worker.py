from threading import Event

from hydroreport.panel.worker import Worker


def test_a_slow_drawing_gives_way_to_newer_work_and_no_job_is_lost():
    state, drawn, busy, started, go_on = [], [], [], Event(), Event()

    def draw():
        seen = list(state)
        started.set()
        go_on.wait(60)
        worker.checkpoint()
        drawn.append(seen)

    worker = Worker(draw, busy.append)
    worker.submit(lambda: state.append("old"))
    started.wait(60)
    worker.submit(lambda: (worker.checkpoint(), state.append("newer")))
    worker.submit(lambda: state.append("newest"))
    go_on.set()
    worker.wait()
    assert drawn == [["old", "newer", "newest"]]
    assert busy == [True, False]


def test_the_panel_works_without_threads(user, flows, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    me = user(flows)
    me.set("NSE", True)
    assert "0.988" in me.text
    me.click("Download report")
    assert b"0.988" in me.downloads["report.html"]
