"""Opening what the user hands in: as a project, as the observations, or as runs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from hydroreport.files import expanded
from hydroreport.messages import Message
from hydroreport.panel.state import changes, projects
from hydroreport.panel.state.folders import (
    FolderTree,
    Side,
    as_side,
    name_of,
    suggested_name,
    tree_of,
    unpacked,
)
from hydroreport.panel.state.session import Notice, Session
from hydroreport.panel.state.setup import Outcome, Stage
from hydroreport.readers import Upload, reading_of
from hydroreport.readers.file_sets import is_plainly_no_data
from hydroreport.settings import fold


def open_sources(session: Session, sources: Sequence[str | Upload]) -> None:
    """Open a project with the files that came with it, or else data in any number of files."""
    files = unpacked(sources)
    if project := projects.project_among(files):
        setup, note = projects.open_project(project, [f for f in files if isinstance(f, Upload)])
        session.notice = Notice(note, "info") if note else None
        session.load(lambda _: setup)
        return
    tree = tree_of(files)
    if changes.lies_in_folders(tree, session.outcome):
        session.notice = _beside_the_folders(session, tree)
        session.load(partial(changes.with_folders, folders=tree.folders))
        return
    if isinstance(files[0], Upload):
        session.notice = _left_out([file for folder in tree.folders for file in folder])
    session.load(lambda old: changes.with_source(old, as_side(tree.top)))


def add_runs(session: Session, sources: Sequence[str | Upload], name: str) -> None:
    """Add a run, or one for each folder. Files can be one run or several, so offer the other."""
    before, tree = session.outcome, tree_of(unpacked(sources))
    files = tree.top

    def add(runs: Sequence[Side]) -> None:
        session.load(lambda _: changes.with_runs(before, runs, name), explore=False)

    if changes.lies_in_folders(tree, before):
        session.notice = _left_out([file for file in files if isinstance(file, Upload)])
        add(tree.folders)
        return
    together = [as_side(files)]
    apart = [as_side([file]) for file in files if not is_plainly_no_data(name_of(file))]
    if len(apart) < 2:
        add(together)
    elif name or suggested_name(files) or _are_named_after_stations(files, before):
        text, offer = Message("panel-one-run", count=len(apart)), Message("panel-make-runs")
        session.notice = Notice(text, "info", offer, partial(add, apart))
        add(together)
    else:
        text, offer = Message("panel-many-runs", count=len(apart)), Message("panel-make-one-run")
        session.notice = Notice(text, "info", offer, partial(add, together))
        add(apart)
    if isinstance(files[0], Upload) and tree.folders:
        session.notice = _left_out([file for folder in tree.folders for file in folder])


def _beside_the_folders(session: Session, tree: FolderTree) -> Notice | None:
    """Name the files that lie beside a study's folders. A lone one may be its stations file."""
    files = tree.top
    if files and isinstance(files[0], str):
        files = [str(file) for file in expanded(files[0]).glob("[!.]*")]
    files = [file for file in files if not is_plainly_no_data(name_of(file))]
    notice = _left_out(files)
    if notice and len(files) == 1:
        accept = partial(set_stations_file, session, as_side(files))
        return replace(notice, offer=Message("panel-use-as-stations"), accept=accept)
    return notice


def set_stations_file(session: Session, file: Side | None) -> None:
    """Take a stations file, or none. One that cannot be read as such changes nothing."""
    setup = session.outcome.setup.changed(stations_file=file)
    setup.inputs.stations(session.outcome.cache)
    session.apply(lambda _: setup, Stage.EMPTY)


def _left_out(files: Sequence[str | Upload]) -> Notice | None:
    names = [name_of(file) for file in files if not is_plainly_no_data(name_of(file))]
    return Notice(Message("panel-files-left-out", files=names), "info") if names else None


def _are_named_after_stations(files: Sequence[str | Upload], outcome: Outcome) -> bool:
    """Whether a file has the name of a station, or of one among the many files of a side."""
    names = set()
    for side in outcome.files.values():
        if len(side.tables) > 1:
            names |= {PurePath(reading_of(table).name).stem for table in side.tables}
    if (table := outcome.frame()) is not None:
        for column in set(outcome.columns().labels) & set(table.columns):
            names |= set(map(str, table[column].unique()))
    stems = {fold(PurePath(name_of(file)).stem) for file in files}
    return not stems.isdisjoint(map(fold, names))
