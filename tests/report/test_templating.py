import io

import docx
import numpy as np
import pytest
from PIL import Image

import hydroreport as hr
from hydroreport.report.templating import Templates


@pytest.fixture
def styled(eight, tmp_path):
    """The evaluation with these files in its templates folder."""
    folder = tmp_path / "house"
    folder.mkdir()

    def make(files, **options):
        for name, text in files.items():
            (folder / name).write_text(text, "utf-8")
        return eight.replace(templates=folder, **options)

    make.folder = folder
    return make


@pytest.mark.parametrize("suffix", ["html", "md", "txt", "docx"])
def test_one_template_is_replaced_and_the_rest_kept(styled, shown, suffix):
    result = styled({"title.md.j2": "# Job 12: {{ title }}"}, title="*a*")
    assert "Job 12: *a*" in shown(result, suffix)
    assert "The model has MAE 1.06" in shown(result, suffix)


def test_a_template_can_add_to_the_built_in_one(styled):
    result = styled({"title.md.j2": '{% include "default/title.md.j2" %}\n\nFor the client.'})
    assert "2024-05-01\n\nFor the client.\n" in result.document.markdown()


def test_a_logo_and_a_house_style(styled):
    Image.new("RGB", (600, 200), "navy").save(styled.folder / "logo.png")
    report = styled({"house.css": ":root { --accent: teal; }"}).document
    assert "--accent: teal" in report.html()
    assert '<img alt="Logo"' in report.html()
    assert "r_figures/logo.png" in report.files("r.md")
    (logo,) = docx.Document(io.BytesIO(report.files("r.docx")["r.docx"])).inline_shapes
    assert logo.width == pytest.approx(3 * logo.height, rel=0.01)


@pytest.mark.parametrize("template", ["flags.md.j2", "page.html.j2"])
def test_no_template_drops_the_flags(styled, shown, template):
    result = styled({template: "All is well."}, indicators="nse")
    assert "All is well." in shown(result, "html")
    assert all(flag.finding in shown(result, "html") for flag in result.flags)


def test_flags_in_a_users_own_form_are_not_repeated(styled):
    own = "{% for flag in flags %}\n- {{ flag.message }}\n{% endfor %}"
    result = styled({"flags.md.j2": own}, indicators="nse")
    assert result.document.markdown().count("with no difference-based indicator") == 1


def test_no_template_drops_the_label_of_simulated_data(styled):
    styled({"title.md.j2": "# Field results"})
    result = hr.evaluate(example="microtube", plots="none", resamples=0, templates=styled.folder)
    assert "**Simulated data.**" in result.document.markdown()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ titel }}", "'titel' is undefined"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ title.__class__.__mro__ }}", "unsafe"),
        ("{{ number.__globals__ }}", "unsafe"),
        ("{% include '../outside.md.j2' %}", "outside.md.j2"),
        ("{% include 'link.md.j2' %}", "link.md.j2"),
    ],
)
def test_errors_name_the_file_and_line(styled, line, message):
    (styled.folder.parent / "outside.md.j2").write_text("private")
    (styled.folder / "link.md.j2").symlink_to(styled.folder.parent / "outside.md.j2")
    with pytest.raises(hr.InputError, match=f"Template title.md.j2, line 2: .*{message}"):
        styled({"title.md.j2": f"# Title\n{line}"}).document.markdown()


def test_numpy_values_cannot_write_files(tmp_path):
    (tmp_path / "own.md.j2").write_text("{{ value.tofile(path) }}")
    variables = {"value": np.float64(1), "path": str(tmp_path / "out")}
    with pytest.raises(hr.InputError, match="unsafe"):
        Templates(tmp_path).render("own.md.j2", variables)
    assert not (tmp_path / "out").exists()


def test_pictures_come_only_from_the_folder(styled):
    Image.new("RGB", (9, 9)).save(styled.folder.parent / "outside.png")
    html = styled({"title.md.j2": "![a](../outside.png)"}).document.html()
    assert "<img" not in html


def test_a_page_cannot_run_script_or_redirect(styled, dom):
    own = '<script>1</script><meta http-equiv="refresh" content="0"><p onclick="1">x</p>{{ body }}'
    html = styled({"page.html.j2": own}).document.html()
    assert html.index("Content-Security-Policy\" content=\"default-src 'none'") < html.index(
        "<body>"
    )
    assert "script" not in dom(html).tags
    assert ("http-equiv", "refresh") not in dom(html).attributes


def test_a_missing_folder_or_misspelt_name_is_refused(styled, eight):
    with pytest.raises(hr.InputError, match="Cannot open the templates folder"):
        eight.replace(templates=styled.folder / "none").document.html()
    with pytest.raises(hr.InputError, match=r"Did you mean 'title\.md\.j2'"):
        styled({"title.md": "# Title"}).document.html()
