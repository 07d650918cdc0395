import pytest

from hydroreport.errors import InputError
from hydroreport.files import check_targets, write_files


def test_never_writes_over_an_input_under_any_name(tmp_path):
    data = tmp_path / "data.csv"
    data.write_text("kept")
    (tmp_path / "link.csv").symlink_to(data)
    (tmp_path / "hard.csv").hardlink_to(data)
    for name in ("data.csv", "link.csv", "hard.csv", "new/../data.csv"):
        with pytest.raises(InputError, match="one of the inputs"):
            check_targets([tmp_path / "other.txt", tmp_path / name], [data])


def test_a_failure_leaves_the_old_files_and_no_litter(tmp_path):
    (tmp_path / "report.md").write_text("old")
    (tmp_path / "figures").write_text("a file where a folder is needed")
    with pytest.raises(InputError, match="Cannot write"):
        write_files({tmp_path / "report.md": b"new", tmp_path / "figures/a.png": b"new"})
    assert (tmp_path / "report.md").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["figures", "report.md"]


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "report.html"
    path.touch(0o600)
    before = path.stat().st_mode
    write_files({path: b"new"})
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", before)


def test_every_file_in_an_input_folder_is_an_input(tmp_path):
    data = tmp_path / "gauges/north/a.csv"
    data.parent.mkdir(parents=True)
    data.touch()
    with pytest.raises(InputError, match="one of the inputs"):
        check_targets([data], [tmp_path / "gauges"])
