"""The wheel holds all that the package looks for, and works away from the checkout."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = {
    "hydroreport": "hydroreport",
    "templates": "hydroreport/templates",
    "notebooks": "hydroreport/notebooks",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A clean copy of the sources, and its wheel unpacked."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in FOLDERS:
        litter = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(ROOT / name, source / name, ignore=litter)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    return source, site


def test_the_wheel_has_every_file(built):
    source, site = built
    wanted = {
        Path(place, path.relative_to(source / name))
        for name, place in FOLDERS.items()
        for path in (source / name).rglob("*")
        if path.is_file()
    }
    installed = {
        path.relative_to(site) for path in (site / "hydroreport").rglob("*") if path.is_file()
    }
    assert installed == wanted


def test_reports_and_lessons_come_from_the_wheel(built, tmp_path):
    _, site = built
    # The development install is an import hook, which the unpacked wheel must not lean on.
    start = (
        "import sys; sys.dont_write_bytecode = True;"
        "sys.meta_path[:] = [hook for hook in sys.meta_path if 'editable' not in repr(hook)];"
        f"sys.path.insert(0, {str(site)!r}); import hydroreport.cli as cli;"
        "assert cli.__file__.startswith(sys.path[0]); cli.main()"
    )
    for command in ("report --example friction -o r.html -o r.docx", "lessons course --copy-only"):
        subprocess.run([sys.executable, "-c", start, *command.split()], cwd=tmp_path, check=True)
    assert "Shaikh" in (tmp_path / "r.html").read_text("utf-8")
    copied = {path.name for path in (tmp_path / "course").glob("*.ipynb")}
    assert copied == {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
