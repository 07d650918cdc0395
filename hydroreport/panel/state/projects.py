"""Opening and saving projects: as a file on disk, or with their data in one zip."""

import posixpath
import zlib
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from hydroreport.errors import InputError
from hydroreport.evaluation.inputs import GivenData, Inputs, StepCache, inputs_for, named_files
from hydroreport.evaluation.saving import project_files, save_project
from hydroreport.evaluation.writing import check_is_project
from hydroreport.files import check_targets, real_path
from hydroreport.messages import Message
from hydroreport.panel.state.setup import Outcome, Setup
from hydroreport.readers import Upload
from hydroreport.readers.formats.swat_folder import control_beside
from hydroreport.readers.sources import fetch
from hydroreport.report.writers.archives import zipped
from hydroreport.settings.project import parse_project

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MEMBERS = 2_000


def is_project(source: str | Upload) -> bool:
    """Whether a file's name is that of a project, as opposed to data."""
    name = source.name if isinstance(source, Upload) else source
    return name.lower().endswith((".toml", ".zip"))


def _as_upload(path: str) -> Upload:
    file = fetch(path)
    return Upload(file.name, file.content)


def _in_memory(side: GivenData) -> list[Any]:
    files = [file for _, file in named_files(side)]
    # A SWAT output needs the file.cio beside it.
    files += filter(None, [control_beside(file) for file in files if isinstance(file, str)])
    return [_as_upload(file) if isinstance(file, str) else file for file in dict.fromkeys(files)]


def project_zip(outcome: Outcome, stem: str) -> bytes:
    """Pack the project with all its data files. A folder of templates is left out."""
    runs = outcome.run_sources.items()
    changes: dict[str, Any] = {
        "runs": {name: _in_memory(run) for name, run in runs},
        "templates": None,
    }
    if outcome.settings.source:
        changes["source"] = _in_memory(outcome.settings.source)
    inputs = outcome.setup.inputs.changed(changes)
    files = project_files(inputs, StepCache(outcome.cache), Path(f"{stem}.toml"))
    return zipped({path.as_posix(): content for path, content in files.items()})


def open_project(source: str | Upload, uploads: Sequence[Upload]) -> tuple[Setup, Message | None]:
    """Give a project's set-up, and a note on what was left out. `uploads` came along with it."""
    if isinstance(source, str) and source.lower().endswith(".toml"):
        return Setup(inputs_for(Path(source).expanduser(), {})[0]), None
    project = _as_upload(source) if isinstance(source, str) else source
    if project.name.lower().endswith(".toml"):
        return _from_files(project, {file.name: file.content for file in uploads}, flat=True)
    files = _unpack(project)
    names = [name for name in files if name.lower().endswith(".toml") and "/._" not in name]
    if len(names) != 1:
        raise InputError(Message("panel-zip-needs-project", name=project.name, count=len(names)))
    return _from_files(Upload(names[0], files[names[0]]), files, flat=False)


def _unpack(upload: Upload) -> dict[str, bytes]:
    """Unpack a zip in memory only, so that no member's name can lead to a file on disk."""
    try:
        with ZipFile(BytesIO(upload.content)) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            if len(members) > MAX_MEMBERS or size > MAX_UNPACKED_BYTES:
                limits = {"megabytes": MAX_UNPACKED_BYTES // 10**6, "files": MAX_MEMBERS}
                raise InputError(Message("panel-zip-too-large", name=upload.name, **limits))
            # Other methods, and reading without a size, can swell far past the size declared.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise InputError(Message("panel-zip-compression", name=upload.name))
            return {
                member.filename: archive.open(member).read(member.file_size + 1)
                for member in members
            }
    except (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(Message("panel-zip-damaged", name=upload.name, cause=str(error))) from None


def _paths_of(side: str | tuple[str, ...]) -> tuple[str, ...]:
    return (side,) if isinstance(side, str) else side


def _from_files(
    project: Upload, files: Mapping[str, bytes], *, flat: bool
) -> tuple[Setup, Message | None]:
    """An uploaded project reads the files that came with it, and none of this machine's."""
    settings = parse_project(project.content, project.name)
    sides = filter(None, (settings.source, settings.stations_file, *settings.runs.values()))
    paths = [path for side in sides for path in _paths_of(side)]
    if flat:
        places = {path: posixpath.basename(path) for path in paths}
        if len(set(places.values())) < len(places):
            raise InputError(Message("panel-project-names-clash", name=project.name))
    else:
        folder = posixpath.dirname(project.name)
        places = {path: posixpath.normpath(posixpath.join(folder, path)) for path in paths}
    if missing := [path for path, place in places.items() if place not in files]:
        raise InputError(Message("panel-project-lacks-files", name=project.name, paths=missing))

    def upload_of(side: str | tuple[str, ...]) -> list[Upload]:
        members = [places[path] for path in _paths_of(side)]
        return [Upload(PurePosixPath(member).name, files[member]) for member in members]

    runs = {name: upload_of(path) for name, path in settings.runs.items()}
    changes: dict[str, Any] = {"runs": runs, "templates": None}
    if settings.source:
        changes["source"] = upload_of(settings.source)
    if settings.stations_file:
        (changes["stations_file"],) = upload_of(settings.stations_file)
    note = Message("panel-templates-left-out") if settings.templates else None
    return Setup(Inputs(settings).changed(changes)), note


def would_replace(outcome: Outcome, path: Path, written: Mapping[Path, bytes]) -> bool:
    """Whether `path` holds another project. Anything else there is refused without a question."""
    if path.suffix.lower() != ".toml":
        return False
    check_targets([path])
    check_is_project(path)
    if not real_path(path).is_file():
        return False
    content = project_files(outcome.setup.inputs, outcome.cache, path)[path]
    return fetch(real_path(path)).content not in (content, written.get(path))


def save(outcome: Outcome, path: Path) -> bytes:
    """Write the project file, and give its content so that it can be recognised later."""
    save_project(outcome.setup.inputs, outcome.cache, path)
    return real_path(path).read_bytes()
