"""The one exception that bad input raises, and the refusals that are shared."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from hydroreport.messages import Message, naming_options, option_namer

_MOST_FAULTS = 20


class Choice(NamedTuple):
    """One way to read ambiguous input, and the value of the setting that selects it."""

    meaning: Message
    setting: str
    value: Any


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the fix.

    Input that can be read in several ways has a choice for each way.
    """

    def __init__(self, message: Message, choices: Iterable[Choice] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.choices = tuple(choices)
        # The run whose file is at fault, and the options that reach it through `run_reading`.
        self.run: str | None = None
        self.file_options: Collection[str] = ()

    def within(self, code: str, /, **values: Any) -> "InputError":
        """The same refusal inside a message that says where it arose, as the value `problem`."""
        error = InputError(Message(code, problem=self.message, **values), self.choices)
        error.run, error.file_options = self.run, self.file_options
        return error

    def in_run(self, run: str, file_options: Collection[str]) -> "InputError":
        """The same refusal for the file of a run, which has reading options of its own."""
        error = self.within("problem-in-run", run=run)
        error.run, error.file_options = run, file_options
        return error

    def setting_for(self, setting: str, value: Any) -> tuple[str, Any]:
        """The setting and value that reach the file at fault."""
        if self.run is not None and setting in self.file_options:
            return "run_reading", {self.run: {setting: ... if value is None else value}}
        return setting, value

    def __str__(self) -> str:
        name_option = option_namer()
        with naming_options(lambda setting, value: name_option(*self.setting_for(setting, value))):
            choices = [Message("choice", **choice._asdict()) for choice in self.choices]
            return "\n  ".join(map(str, [self.message, *choices]))


class SeveralFaults(InputError):
    """The refusals of several files as one. Its choices are those of the first that has any."""

    def __init__(self, faults: Sequence[InputError]) -> None:
        asking = next((fault for fault in faults if fault.choices), faults[0])
        message = Message("several-faults", count=len(faults), faults=faults[:_MOST_FAULTS])
        super().__init__(message, asking.choices)
        self.run, self.file_options = asking.run, asking.file_options

    def __str__(self) -> str:
        return str(self.message)  # each fault lists its own choices


def unknown(
    what: Message, name: object, known: Iterable[object], fix: Message | str = ""
) -> InputError:
    """Build the refusal of a name that is not among the known ones, suggesting the nearest."""
    folded = {str(option).casefold(): str(option) for option in known}
    typed = str(name).casefold()
    # Swapped letters are the likeliest slip: "rsme" is "rmse", though nearer to "rme".
    nearest = [option for option in folded if sorted(option) == sorted(typed)]
    nearest = nearest or get_close_matches(typed, folded, n=1, cutoff=0.55)
    if not fix and folded:
        fix = Message("choose-from", names=list(folded.values()))
    suggestion = folded[nearest[0]] if nearest else None
    return InputError(Message("unknown-name", what=what, name=name, nearest=suggestion, fix=fix))
