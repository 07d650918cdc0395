"""How the program prints and ends. Status 1 means a failed requirement, and nothing else."""

import errno
import io
import os
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

import click

from hydroreport.cli.options import shell_option
from hydroreport.errors import InputError
from hydroreport.messages import Message, naming_options

FAILED_REQUIREMENT, BAD_INPUT, CRASHED, INTERRUPTED = 1, 2, 3, 130


def echo(text: Message | str, *, nl: bool = True, err: bool = False) -> None:
    """Print. A reader that stops early, as `head` does, must not change the exit status."""
    try:
        click.echo(str(text), nl=nl, err=err)
    except OSError as error:
        _discard(sys.stderr if err else sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise InputError(Message("shell-cannot-print", cause=error.strerror)) from error


def _discard(stream: Any) -> None:
    """Drop what is unwritten. Python would try it again as it ends, and change the exit status."""
    with suppress(io.UnsupportedOperation):  # a stream in memory
        descriptor = stream.fileno()
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def _end(status: int, text: Message | str) -> NoReturn:
    with suppress(InputError):  # standard error cannot be written either
        echo(text, err=True)
    sys.exit(status)


def _crash(error: BaseException) -> NoReturn:
    _end(CRASHED, "".join(traceback.format_exception(error)) + str(Message("shell-crashed")))


class CommandGroup(click.Group):
    """Names options as the shell has them, and gives each way of ending its own status."""

    def main(self, *args: Any, **keywords: Any) -> Any:
        """Run the command and end the program."""
        # Redirected output on Windows is in a code page that has no δ and no minus sign.
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            with naming_options(shell_option):
                sys.exit(self._status(*args, **keywords))
        except KeyboardInterrupt:
            _end(INTERRUPTED, Message("shell-interrupted"))
        except Exception as error:
            _crash(error)

    def _status(self, *args: Any, **keywords: Any) -> int:
        keywords["standalone_mode"] = False
        try:
            return super().main(*args, **keywords) or 0
        except InputError as error:
            _end(BAD_INPUT, Message("shell-error", problem=error))
        except click.ClickException as error:
            usage = io.StringIO()
            error.show(usage)
            _end(BAD_INPUT, usage.getvalue().rstrip())
        except click.Abort as error:
            # click gives this for both Ctrl-C and an EOFError, which is a crash.
            raise (error.__cause__ or KeyboardInterrupt()) from None
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            _discard(sys.stdout)  # click prints the help by itself
            problem = Message("shell-cannot-print", cause=error.strerror)
            _end(BAD_INPUT, Message("shell-error", problem=problem))
