"""Projects on their way in and out: as a file on disk, or with their data in one zip."""

import posixpath
import zlib
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from hydroreport.errors import InputError, listing
from hydroreport.evaluation.inputs import Inputs, StepCache, inputs_for
from hydroreport.evaluation.saving import project_files, save_project
from hydroreport.evaluation.writing import check_is_project
from hydroreport.files import check_targets, real_path
from hydroreport.panel.state.outcome import Outcome, State
from hydroreport.readers import Upload
from hydroreport.readers.sources import fetch
from hydroreport.report.writers.archives import zipped
from hydroreport.settings.project import parse_project

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MEMBERS = 2_000


def is_project(source: str | Upload) -> bool:
    name = source.name if isinstance(source, Upload) else source
    return name.lower().endswith((".toml", ".zip"))


def _uploaded(path: str) -> Upload:
    file = fetch(path)
    return Upload(file.name, file.content)


def packed(now: Outcome, stem: str) -> bytes:
    """The project with every one of its data files. A folder of templates stays behind."""
    inputs, settings = now.state.inputs, now.settings
    runs = {
        n: _uploaded(run) if isinstance(run, str) else run for n, run in now.run_sources.items()
    }
    source = {"source": _uploaded(settings.source)} if settings.source else {}
    inputs = inputs.changed({"runs": runs, "templates": None, **source})
    files = project_files(inputs, StepCache(now.memo), Path(f"{stem}.toml"))
    return zipped({path.as_posix(): content for path, content in files.items()})


def opened(source: str | Upload, beside: Sequence[Upload] = ()) -> tuple[State, str]:
    """A project's set-up, and what had to be left out of it. `beside` came in the same upload."""
    if isinstance(source, str) and source.lower().endswith(".toml"):
        return State(inputs_for(Path(source).expanduser(), {})[0]), ""
    upload = _uploaded(source) if isinstance(source, str) else source
    if upload.name.lower().endswith(".toml"):
        return _from_files(upload, {each.name: each.content for each in beside}, flat=True)
    files = _unpacked(upload)
    names = [name for name in files if name.lower().endswith(".toml") and "/._" not in name]
    if len(names) != 1:
        raise InputError(
            f"{upload.name} holds {len(names)} project files (.toml), and needs exactly one. "
            "If it holds only data, unpack it and open the file itself."
        )
    return _from_files(Upload(names[0], files[names[0]]), files, flat=False)


def _unpacked(upload: Upload) -> dict[str, bytes]:
    """In memory only, so that no member's name can lead anywhere."""
    try:
        with ZipFile(BytesIO(upload.content)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{upload.name} unpacks to over {MAX_UNPACKED_BYTES // 10**6:,} MB or "
                    f"{MAX_MEMBERS:,} files. Unpack it and give the path of its .toml file."
                )
            # Other methods, and reading without a size, can swell far past the size declared.
            if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in members):
                raise BadZipFile("its compression is not the usual one")
            return {m.filename: archive.open(m).read(m.file_size + 1) for m in members}
    except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{upload.name} cannot be opened as a zip file: {error}.") from None


def _from_files(project: Upload, files: Mapping[str, bytes], *, flat: bool) -> tuple[State, str]:
    """An uploaded project reads the files that came with it, and none of this machine's."""
    settings = parse_project(project.content, project.name)
    paths = [*filter(None, [settings.source]), *settings.runs.values()]
    folder = posixpath.dirname(project.name)
    places = {
        path: posixpath.basename(path) if flat else posixpath.normpath(posixpath.join(folder, path))
        for path in paths
    }
    if flat and len(set(places.values())) < len(places):
        raise InputError(f"{project.name} has two files of one name. Type its path to open it.")
    if missing := [path for path, place in places.items() if place not in files]:
        raise InputError(
            f"{project.name} needs {listing(missing)}, which did not come with it. Type the "
            "project file's path, or upload it together with its data files, or upload the zip "
            "that the Project step offers."
        )
    held = {path: Upload(PurePosixPath(at).name, files[at]) for path, at in places.items()}
    changes = {"runs": {name: held[path] for name, path in settings.runs.items()}}
    source = {"source": held[settings.source]} if settings.source else {}
    inputs = Inputs(settings).changed({**changes, **source, "templates": None})
    left = "Its folder of templates was left out: name it in the Report step."
    return State(inputs), left if settings.templates else ""


def would_replace(now: Outcome, path: Path, written: Mapping[Path, bytes]) -> bool:
    """Whether `path` holds another project. Anything else there is refused without a question."""
    if path.suffix.lower() != ".toml":
        return False
    check_targets([path])
    check_is_project(path)
    if not real_path(path).is_file():
        return False
    content = project_files(now.state.inputs, now.memo, path)[path]
    return fetch(real_path(path)).content not in (content, written.get(path))


def save(now: Outcome, path: Path) -> bytes:
    save_project(now.state.inputs, now.memo, path)
    return real_path(path).read_bytes()
