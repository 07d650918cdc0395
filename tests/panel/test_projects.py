from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

import hydroreport as hr
from hydroreport.panel.state import folders
from hydroreport.report.writers.archives import zipped


def upload_project(user, files):
    other = user()
    other.click("Project")
    other.upload("Upload a project", files)
    return other


def test_the_zip_holds_uploads_and_files_on_disk_and_opens_without_them(user, gauge):
    first = user(gauge[0], runs={"on disk": gauge[1]}, title="Bay / 2024")
    first.click("Data")
    first.upload("Upload run files", {"sent.csv": gauge[2].read_bytes()})
    first.click("Project")
    first.click("Download the project")
    assert list(first.downloads) == ["Bay-2024-project.zip"]
    for path in gauge:
        path.unlink()
    result = upload_project(user, first.downloads).panel.result
    assert dict(result.table[["model", "mae"]].to_numpy()) == {"on disk": 0, "sent": 1}
    assert result.settings.title == "Bay / 2024"


def test_the_zip_unpacked_is_a_project_for_the_command_line(user, flows, tmp_path):
    first = user(hr.read(flows))
    first.click("Project")
    first.click("Download the project")
    ZipFile(BytesIO(*first.downloads.values())).extractall(tmp_path / "elsewhere")
    assert hr.evaluate(tmp_path / "elsewhere/study.toml").table["mae"][0] == 1


def test_a_bare_project_file_says_what_to_do_and_opens_with_its_data(user, flows):
    project = {"study.toml": b'source = "data/flows.csv"'}
    assert "upload it together with its data files" in upload_project(user, project).text
    together = upload_project(user, project | {"flows.csv": flows.read_bytes()})
    assert together.panel.result.table["mae"][0] == 1


@pytest.mark.parametrize("path", ["{}", "../flows.csv", "flows.csv"])
def test_an_uploaded_project_reads_no_file_of_this_machine(user, flows, monkeypatch, path):
    monkeypatch.chdir(flows.parent)
    archive = zipped({"study.toml": f"source = '{path.format(flows)}'".encode()})
    other = upload_project(user, {"study.zip": archive})
    assert other.panel.result is None
    assert "did not come with it" in other.text


def test_a_zip_that_is_too_large_damaged_or_of_two_projects_is_refused(user, monkeypatch):
    monkeypatch.setattr(folders, "MAX_UNPACKED_BYTES", 1000)
    for content, words in [
        (zipped({"a.toml": b"", "a.csv": b"0" * 2000}), "unpacks to over"),
        (zipped({"a.toml": b""})[:-9], "cannot be opened"),
        (zipped({"a.toml": b"source='a'", "b.toml": b"source='b'"}), "several project files"),
    ]:
        assert words in upload_project(user, {"a.zip": content}).text


def test_saving_asks_before_it_replaces_anything_but_its_own_file(user, flows, tmp_path):
    path, me = tmp_path / "study.toml", user(flows)
    path.write_text("example = 'friction'")
    me.click("Project")
    me.set("Save as", str(path))
    me.click("Save")
    assert path.read_text() == "example = 'friction'"
    me.click("Replace it")
    me.click("Explore")
    me.set("NSE", True)
    me.click("Project")
    me.click("Save")
    other = user()
    other.set("Path", f'"{path}"')
    other.click("Open")
    assert other.panel.result.settings == me.panel.result.settings
    assert "indicators=['recommended', 'nse']" in me.text


def test_saving_never_offers_to_replace_what_is_not_a_project(user, flows, tmp_path):
    path, me = tmp_path / "pyproject.toml", user(flows, plots="none")
    path.write_text("[project]")
    me.click("Project")
    me.set("Save as", f"{tmp_path}/new/../pyproject.toml")
    me.click("Save")
    assert "not a hydroreport project" in me.text
    assert path.read_text() == "[project]"


def test_an_uploaded_picture_is_shown_and_travels_in_the_zip(user, flows):
    picture, first = BytesIO(), user(flows, plots="none")
    Image.new("RGB", (30, 20), "red").save(picture, "png")
    first.click("Report")
    first.upload("Add a picture", {"site map.png": picture.getvalue()})
    assert first.find("Text").value == "![site map](site_map.png)"
    first.click("Project")
    first.click("Download the project")
    result = upload_project(user, first.downloads).panel.result
    assert 'alt="site map"' in result.document.html()


@pytest.mark.parametrize(
    "lines", ["text.A = '![Map]({})'", "text.A = '![Map](m)'\npictures.m = '{}'"]
)
def test_an_uploaded_project_shows_no_picture_of_this_machine(user, flows, monkeypatch, lines):
    monkeypatch.chdir(flows.parent)
    Image.new("RGB", (30, 20)).save("map.png")
    for path in "map.png", flows.parent / "map.png":
        project = f"source = 'f.csv'\nplots = 'none'\n{lines.format(path)}".encode()
        archive = zipped({"study.toml": project, "f.csv": flows.read_bytes()})
        page = upload_project(user, {"study.zip": archive}).panel.result.document.html()
        assert "<img" not in page
        assert "is not shown" in page
