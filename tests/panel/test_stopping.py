"""The app stops cleanly, whatever its tabs are doing and on Windows' event loop too."""

import subprocess
import sys

from jupyter_core.utils import run_sync
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager

from hydroreport.panel.server.privacy import PrivateSite
from hydroreport.panel.server.voila_app import VoilaApp

CTRL_C_AS_ON_WINDOWS = """
import asyncio, signal, sys
from pathlib import Path
from hydroreport.panel.server.privacy import PrivateSite
from hydroreport.panel.server.voila_app import VoilaApp

def not_on_windows(*arguments):
    raise NotImplementedError

def press_ctrl_c(*arguments, **options):
    print("serving")
    signal.raise_signal(signal.SIGINT)

asyncio.SelectorEventLoop.add_signal_handler = not_on_windows
PrivateSite.announce = press_ctrl_c
folder = Path(sys.argv[1])
VoilaApp(PrivateSite(0, folder), folder / "panel.ipynb").run(browser=False)
"""


def test_ctrl_c_on_a_loop_without_signal_handlers(tmp_path):
    (tmp_path / "panel.ipynb").write_text("{}")
    command = [sys.executable, "-c", CTRL_C_AS_ON_WINDOWS, str(tmp_path)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (ended.returncode, ended.stdout) == (0, "serving\n"), ended.stderr
    assert "Traceback" not in ended.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["panel.ipynb"]


def test_stopping_just_as_a_tab_closes(tmp_path_factory, monkeypatch):
    # The path of a socket must be short.
    folder = tmp_path_factory.mktemp("app")
    site = PrivateSite(0, folder)
    app = VoilaApp(site, folder / "panel.ipynb")
    app.connection_dir = str(folder)
    manager = AsyncMappingKernelManager(config=site.config(), connection_dir=str(folder))
    app.kernel_manager = manager

    closed, still_open = (run_sync(manager.start_kernel)() for _ in range(2))
    other_kernel = manager.get_kernel(still_open)
    run_sync(manager.shutdown_kernel)(closed, now=True)

    def list_made_just_before_the_tab_closed():
        monkeypatch.undo()
        return [closed, still_open]

    monkeypatch.setattr(manager, "list_kernel_ids", list_made_just_before_the_tab_closed)
    app.stop()
    assert manager.list_kernel_ids() == []
    assert not other_kernel.has_kernel
