"""How a field of a settings record is declared, checked and described."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, NamedTuple, Self

from hydroreport.errors import InputError, unknown
from hydroreport.messages import Message
from hydroreport.settings.values import EVERY, Named, Parser

# The earliest work that must be done again when the setting changes.
Stage = Literal["source", "read", "pair", "select", "score", "show", "report"]
# How it is typed in a shell: once; repeated; NAME=VALUE repeated; [NAME=]VALUE repeated.
Form = Literal["one", "list", "named", "shared"]


class Option(NamedTuple):
    """What front ends need to know to offer a setting."""

    parse: Parser
    stage: Stage
    help: str
    default: Any
    form: Form
    metavar: str
    flag: str

    def in_shell(self, name: str) -> str:
        """The command-line option for the setting of this name."""
        return "--" + (self.flag or name).replace("_", "-")


def option(
    parse: Parser,
    stage: Stage,
    help: str,
    *,
    default: Any = None,
    form: Form = "one",
    metavar: str = "TEXT",
    flag: str = "",
) -> Any:
    """Declare a field. `flag` is its name in the shell, where that differs."""
    if form in ("named", "shared"):
        default = Named()
    described = Option(parse, stage, help, default, form, metavar, flag)
    return field(default=default, metadata={"option": described})


@dataclass(frozen=True)
class SettingsRecord:
    """A frozen record whose fields are parsed and checked as it is made."""

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            value = getattr(self, name)
            if value is not option.default:
                object.__setattr__(self, name, _parsed(name, option, value))

    @classmethod
    @cache
    def options(cls) -> Mapping[str, Option]:
        """The description of each setting, by its name."""
        return {setting.name: setting.metadata["option"] for setting in fields(cls)}

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Make a record from a mapping, refusing unknown keys by name."""
        known = cls.options()
        for name in values:
            if name not in known:
                raise unknown(Message("noun-setting"), name, known, Message("settings-are-listed"))
        return cls(**values)

    def given(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        return {
            name: getattr(self, name)
            for name, option in self.options().items()
            if getattr(self, name) != option.default
        }

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed. None restores a setting's default."""
        return self.of(self.given() | changes)

    def plain(self) -> dict[str, Any]:
        """The given settings as dicts, lists, text and numbers."""
        return {name: _plain(value) for name, value in self.given().items()}


def _parsed(name: str, option: Option, value: Any) -> Any:
    if value is None:
        return option.default
    try:
        return option.parse(value)
    except InputError as error:
        raise error.within("setting-refused", setting=name) from None


def _plain(value: Any) -> Any:
    if isinstance(value, SettingsRecord):
        return value.plain()
    if isinstance(value, Named):
        if list(value) == [EVERY] and not isinstance(value[EVERY], SettingsRecord):
            return value[EVERY]
        return {name: _plain(item) for name, item in value.items()}
    return list(value) if isinstance(value, tuple) else value
