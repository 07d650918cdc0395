"""The folder in which a learner's capstone is kept. No widgets here."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from hydroreport.errors import InputError
from hydroreport.evaluation import Evaluation, evaluate
from hydroreport.files import write_files
from hydroreport.lessons.topics import capstone_study
from hydroreport.messages import Message


@dataclass
class Answers:
    """What the learner has said outside the panel."""

    objections: list[str] = field(default_factory=list)
    is_reviewed: bool = False
    advice: str | None = None


class CapstoneFolder:
    """Holds the repaired study as an ordinary project, and the answers beside it."""

    def __init__(self, path: Path) -> None:
        self.path, self.project = path, path / "canal.toml"
        self._answers_file = path / "answers.json"
        self._was_made = path.exists()
        self.answers, self.study = Answers(), capstone_study.flawed()
        try:
            if self._answers_file.exists():
                self.answers = Answers(**json.loads(self._answers_file.read_bytes()))
            if self.project.exists():
                self.study = evaluate(self.project)
        except (InputError, OSError, TypeError, ValueError) as error:
            cause = str(error)
            raise InputError(Message("capstone-unreadable", folder=path, cause=cause)) from error

    @property
    def was_removed(self) -> bool:
        """Whether the learner has renamed or deleted the folder, to start again."""
        return self._was_made and not self.path.exists()

    def save_answers(self) -> None:
        """Write the answers."""
        write_files({self._answers_file: json.dumps(asdict(self.answers), indent=2).encode()})
        self._was_made = True

    def save_study(self, result: Evaluation) -> None:
        """Write the panel's set-up and text. Other data opened there do not replace the canal."""
        if capstone_study.is_canal(result):
            result.save(self.project)
            self._was_made = True
