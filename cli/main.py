"""Finds the command, runs it, and turns each way of failing into a message and an exit status."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..engine.errors import InputError
from .errors import CommandError, describe

#: Each is a module of this package with `configure` and `run`, imported only when it is called.
COMMANDS = {
    "html": "write HTML",
    "events": "write events as JSON Lines",
    "serve": "show the input on a local page as it arrives",
    "conformance": "run a spec's examples under many feeds",
}
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # 128 plus the signal, as shells report it


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        return _BROKEN_PIPE
    except CommandError as error:
        return _fail(str(error), error.status)
    except InputError as error:
        return _fail(describe(error), 1)
    except OSError as error:
        _abandon_output()
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 2)
    return status


def _run(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        overview = argparse.ArgumentParser(prog="rillmark", description="A streaming CommonMark engine.")
        commands = overview.add_subparsers(required=True, metavar="COMMAND")
        for name, summary in COMMANDS.items():
            commands.add_parser(name, help=summary)
        overview.parse_args(arguments)
    command = import_module(f".{arguments[0]}", __package__)
    parser = argparse.ArgumentParser(prog=f"rillmark {arguments[0]}", description=command.__doc__)
    command.configure(parser)
    status: int = command.run(parser.parse_args(arguments[1:]))
    return status


def _fail(message: str, status: int) -> int:
    print(f"rillmark: {message}", file=sys.stderr)
    return status


def _abandon_output() -> None:
    """Keep Python's flush at exit from failing a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
