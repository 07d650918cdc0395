import os
import signal
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data files, which are not part of the project."""
    folder = os.environ.get("HYDROREPORT_REAL_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("HYDROREPORT_REAL_DATA does not name the folder of real files")
    return Path(folder)


@pytest.fixture
def own_indicators(monkeypatch):
    """Forget whatever the test registers."""
    monkeypatch.setattr(import_module("hydroreport.indicators.catalogue"), "_registered", {})


@pytest.fixture(scope="session")
def chromium():
    """The system's Chromium, driven by Playwright."""
    import shutil

    from playwright.sync_api import expect, sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        needed = os.environ.get("HYDROREPORT_NEEDS_CHROMIUM")
        (pytest.fail if needed else pytest.skip)("Chromium is not installed")
    expect.set_options(timeout=90_000)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def page(chromium):
    """A fresh browser page of a laptop's size."""
    context = chromium.new_context(viewport={"width": 1366, "height": 800})
    context.set_default_timeout(90_000)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    """`launch(*arguments, cwd=)` runs Python and gives the process, with the `.url` it printed."""
    import subprocess
    import sys

    started = []

    def hear_ctrl_c():
        # A test run in a shell's background ignores it, and its children would too.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def start(*arguments, cwd=None, **variables):
        home = tmp_path_factory.mktemp("jupyter")
        own = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")}
        own["HYDROREPORT_STATE_DIR"] = str(home / "state")
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=cwd or home,
            env=os.environ | own | {"IPYTHONDIR": str(home / "ipython")} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=hear_ctrl_c if os.name == "posix" else None,
        )
        started.append(process)
        process.url = next(line.strip() for line in process.stdout if line.startswith("http://"))
        return process

    yield start
    for process in started:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        process.stdout.close()


@pytest.fixture
def run_notebook(page):
    """`run_notebook(url, shown)` runs a notebook in JupyterLab until `shown` selects an output."""
    from playwright.sync_api import TimeoutError as TimedOut

    def attempt(url, shown):
        page.goto(url)
        # The toolbar's own indicator reads idle before there is a kernel.
        page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        page.locator(shown).first.wait_for()

    def run(url, shown):
        # On a busy machine, JupyterLab can drop a command that comes while it is still starting.
        try:
            attempt(url, shown)
        except TimedOut:
            page.once("dialog", lambda leaving: leaving.accept())
            attempt(url, shown)
        return page

    return run
