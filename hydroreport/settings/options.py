"""How a field of a settings record is declared, checked and described."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, Literal, Self

from hydroreport.errors import InputError, unknown
from hydroreport.settings.values import Named, Parser

# The earliest work that a change of the setting makes stale.
Stage = Literal["source", "read", "pair", "select", "score", "show", "report"]
# How it is typed in a shell: once; repeated; NAME=VALUE repeated; [NAME=]VALUE repeated.
Form = Literal["one", "list", "named", "shared"]


@dataclass(frozen=True)
class Option:
    """What front ends need to know to offer a setting."""

    parse: Parser
    stage: Stage
    help: str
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
    described = Option(parse, stage, help, form, metavar, flag)
    return field(default=default, metadata={"option": described})


@dataclass(frozen=True)
class SettingsRecord:
    """A frozen record whose fields are parsed and checked as it is made."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if value is not each.default:
                object.__setattr__(self, each.name, _parsed(each, value))

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls)}

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Make a record from a mapping, refusing unknown keys by name."""
        known = cls.options()
        for name in values:
            if name not in known:
                raise unknown("setting", name, known, "`hydroreport report --help` lists them.")
        return cls(**values)

    def given(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed. None restores a setting's default."""
        return self.of(self.given() | changes)

    def plain(self) -> dict[str, Any]:
        """The given settings as dicts, lists, text and numbers."""
        return {name: _plain(value) for name, value in self.given().items()}


def _parsed(each: Field[Any], value: Any) -> Any:
    if value is None:
        return each.default
    try:
        return each.metadata["option"].parse(value)
    except InputError as error:
        raise InputError(f"Setting {each.name!r}: {str(error).rstrip('.')}.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, SettingsRecord):
        return value.plain()
    if isinstance(value, Named):
        if list(value) == ["*"] and not isinstance(value["*"], SettingsRecord):
            return value["*"]
        return {name: _plain(each) for name, each in value.items()}
    return list(value) if isinstance(value, tuple) else value
