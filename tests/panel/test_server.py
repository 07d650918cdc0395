"""The guards, tried on servers that these tests start."""

import asyncio
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from queue import Queue
from urllib.parse import urlsplit

import psutil
import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

import hydroreport as hr
from hydroreport.panel.server.launch import serve
from hydroreport.panel.server.privacy import PrivateSite

pytestmark = pytest.mark.skipif(os.name != "posix", reason="they look at sockets and file modes")
LAB = (
    "from hydroreport.panel.server.launch import open_lab;"
    "open_lab('.', 'a', port=None, browser=False)"
)


def ask(process, path, method="GET", **headers):
    connection = HTTPConnection("127.0.0.1", urlsplit(process.url).port, timeout=90)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    return response.status, response.headers, response.read().decode()


@pytest.fixture(scope="module", params=["app", "lab"])
def server(request, launch, tmp_path_factory):
    """A running server with one kernel, in a folder that holds secrets and traps."""
    folder = tmp_path_factory.mktemp("work")
    for name in "private.csv", "private.png":
        (folder / name).write_text("confidential")
    if request.param == "app":
        (folder / "voila.py").write_text("open('sprung', 'w')")
        process = launch("-P", "-m", "hydroreport", "app", "--no-browser", cwd=folder)
    else:
        process = launch("-c", LAB, cwd=folder)
    address = urlsplit(process.url)
    process.folder, process.query = folder, f"?{address.query}"
    if request.param == "app":
        process.page = urlsplit(ask(process, f"/{process.query}")[1]["Location"]).path
        _, headers, body = ask(process, process.page + process.query)
        process.base, kernel = process.page, re.search(r'"kernelId": "([^"]+)', body)[1]
    else:
        process.page, process.base = address.path, address.path.partition("lab/")[0]
        _, headers, body = ask(process, f"{process.base}api/kernels{process.query}", "POST")
        kernel = json.loads(body)["id"]
    process.cookies = headers.get_all("Set-Cookie")
    process.kernel = f"{process.base}api/kernels/{kernel}"
    return process


def test_nothing_is_given_without_the_token(server):
    files = [f"{at}private.{kind}" for kind in ("csv", "png") for at in ("files/", "voila/files/")]
    for path in "/", server.page, server.kernel, *(server.base + each for each in files):
        for query in "", "?token=wrong":
            status, headers, _ = ask(server, path + query)
            assert status in (403, 404) or "/login" in headers["Location"]
    assert server.base not in str(ask(server, "/")[1]) or "lab" in server.page


def test_the_app_serves_no_file_and_runs_no_script_from_the_working_folder(server):
    if "lab" not in server.page:
        for path in "private.csv", "voila/files/private.png", "voila/files/hydroreport.ipynb":
            assert ask(server, server.base + path + server.query)[0] == 403
    assert not (server.folder / "sprung").exists()


def test_another_host_name_is_refused_even_with_the_token(server):
    assert ask(server, server.kernel + server.query)[0] == 200
    for path in server.page, server.kernel:
        assert ask(server, path + server.query, Host="elsewhere.invalid")[0] == 403


def test_the_cookie_goes_to_no_other_server_on_this_machine(server):
    assert len(server.base) > 20
    assert all(f"Path={server.base}" in cookie for cookie in server.cookies)


def test_only_the_pages_own_origin_reaches_the_kernel(server):
    host = urlsplit(server.url).netloc

    async def connect(origin, query):
        address = f"ws://{host}{server.kernel}/channels{query}"
        request = HTTPRequest(address, headers={"Origin": origin}, request_timeout=90)
        try:
            (await websocket_connect(request)).close()
        except HTTPClientError as error:
            return error.code
        return 101

    def status(*given):
        # In a thread, since Playwright keeps an event loop running in this one.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, connect(*given)).result()

    assert status(f"http://{host}", server.query) == 101
    assert status(f"http://{host}", "") == 403
    assert status("http://elsewhere.invalid", server.query) == 403


def test_the_kernel_is_private_and_ends_with_the_server(server):
    own = psutil.Process(server.pid)
    (kernel,) = own.children()
    listening = [each.laddr.ip for each in own.net_connections() if each.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    assert kernel.exe() == own.exe()
    assert server.query.partition("=")[2] not in " ".join(own.cmdline() + kernel.cmdline())
    file = Path(kernel.cmdline()[kernel.cmdline().index("-f") + 1])
    connection = json.loads(file.read_text())
    assert connection["transport"] == "ipc"
    for path in file, Path(connection["ip"]):
        assert not path.parent.stat().st_mode & 0o077
    # A kernel that is stopped while it still starts writes its connection file afresh.
    deadline = time.monotonic() + 90
    while not Path(f"{connection['ip']}-{connection['control_port']}").exists():
        assert time.monotonic() < deadline
        time.sleep(0.1)
    server.send_signal(signal.SIGINT)
    assert server.wait(60) == 0
    assert not psutil.wait_procs([kernel], 30)[1]
    assert not file.parent.exists()


def test_the_browser_is_opened_through_a_file_and_not_with_the_token(tmp_path, monkeypatch):
    opened, site = Queue(), PrivateSite(8000, tmp_path)
    monkeypatch.setattr("webbrowser.open", opened.put)
    site.announce("/", browser=True)
    assert opened.get(timeout=60) == (tmp_path / "open.html").as_uri()
    assert site.token in (tmp_path / "open.html").read_text()


def test_a_bad_source_or_a_busy_port_is_refused_before_the_start():
    with pytest.raises(hr.InputError, match="not found"):
        serve("absent.csv", {}, port=None, browser=False)
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(hr.InputError, match="port"),
    ):
        serve(None, {}, port=taken.getsockname()[1], browser=False)


@pytest.mark.parametrize("command", ["app", "lessons"])
def test_without_the_extra_the_command_says_how_to_install_it(command, tmp_path):
    absent = ["jupyterlab", "voila", "ipykernel", "jupyter_server", "nbformat", "tornado"]
    code = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({absent}));"
        "runpy.run_module('hydroreport', run_name='__main__')"
    )
    arguments = [sys.executable, "-c", code, command]
    run = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=90)
    assert run.returncode == 2
    assert f"`hydroreport {command}` needs the extra `app`" in run.stderr
    assert 'pip install ".[app]"' in run.stderr
