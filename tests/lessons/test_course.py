import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import hydroreport as hr
from hydroreport.lessons.course import START, copy_course

ROOT = Path(__file__).parents[2]


def test_an_edited_copy_is_kept_and_a_deleted_one_restored(tmp_path):
    folder = tmp_path / "new" / "course"
    assert "Copied 16 of the course's 16 files" in copy_course(folder)
    (folder / "01-correlation.ipynb").write_text("my work")
    (folder / "notes.txt").write_text("mine too")
    (folder / START).unlink()
    said = copy_course(folder)
    assert "Copied 1 of" in said and "up to date: 14" in said
    assert "Kept your own 01-correlation.ipynb" in said
    assert (folder / "01-correlation.ipynb").read_text() == "my work"
    assert (folder / START).read_bytes() == (ROOT / "notebooks" / START).read_bytes()
    assert len(list(folder.iterdir())) == 17


def test_nothing_is_written_through_a_link(tmp_path):
    (tmp_path / START).symlink_to(tmp_path / "elsewhere")
    assert f"Kept your own {START}" in copy_course(tmp_path)
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(("name", "cause"), [("file", "is a file"), ("file/in", "Cannot write")])
def test_a_file_is_no_folder(tmp_path, name, cause):
    (tmp_path / "file").write_text("data")
    with pytest.raises(hr.InputError, match=cause):
        copy_course(tmp_path / name)
    assert (tmp_path / "file").read_text() == "data"


def test_notebooks_are_clean_and_the_start_page_links_them_all(tmp_path):
    copy_course(tmp_path)
    names = {path.name for path in tmp_path.iterdir()}
    for path in tmp_path.glob("*.ipynb"):
        cells = json.loads(path.read_text("utf-8"))["cells"]
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
        text = "".join(line for cell in cells for line in cell["source"])
        links = set(re.findall(r"\]\((?!http)(.+?)\)", text))
        assert links == names - {START} if path.name == START else START in links <= names


def test_the_wheel_carries_the_manuals_notes_for_the_teacher():
    assert (ROOT / "notebooks/teaching.md").read_bytes() == (ROOT / "docs/teaching.md").read_bytes()


def test_copying_loads_nothing_heavy():
    code = "import sys, hydroreport.lessons.course; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "matplotlib", "ipywidgets"} & set(loaded)
