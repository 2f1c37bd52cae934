"""Reads a command's input as it arrives."""

import argparse
import os
import re
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from types import FrameType

from rillmark.cli.errors import CommandError, say
from rillmark.containers.events import Event
from rillmark.engine.limits import Limits
from rillmark.providers.sources import Source, batches
from rillmark.stream.decoding import decode
from rillmark.stream.parts import PLAIN_END, Finish, Part

_READ_SIZE = 1 << 16
_WIRE_START = (
    r'\ufeff?\s*(?:(?P<sse>(?:(?:event|id|retry)?:.*\s+){0,9}data: ?\{\s*")'
    r'|(?P<jsonl>\{\s*"(?:type": ?"(?:start|text-|reasoning-|tool-|message_start|response\.|RUN_STARTED)'
    r'|model":.*"done":|messageStart":|(?:.*")?(?:AIMessageChunk"|event_kind": ?"part_start"'
    r'|event_type": ?"interaction\.'
    r'|choices": ?\[.*"delta":|candidates": ?\[.*"parts":|type": ?"(?:message_start|response\.created)"))))'
)


def read_source(args: argparse.Namespace) -> Source:
    """The answer that the input options name. If it is not whole, an `InputError` follows it."""
    if args.input_format == "log":
        if args.unwrap:
            raise CommandError("--unwrap needs an answer's text, which a log does not keep")
        return _logged_events(decode(read_bytes(args.file), args.encoding))
    text = _read_text(args)
    return _unwrapped(text, args.limits) if args.unwrap else text


def _logged_events(log: Iterator[str]) -> Iterator[Event]:
    from rillmark._events import events
    from rillmark.providers.errors import require_whole
    from rillmark.serve.log_reader import read_events

    finish = PLAIN_END
    for event in events(read_events(log), preview=True):
        yield event
        finish = event if isinstance(event, Finish) else finish
    require_whole(finish)  # only now, since a damaged log raises its own error after the `Finish`


def _unwrapped(text: Source, limits: Limits) -> Iterator[Part]:
    from rillmark.answers.unwrapped_source import unwrap

    source = unwrap(text, limits=limits)
    try:
        yield from source.parts()
    finally:
        for notice in source.notices:
            say(notice.message)


def _read_text(args: argparse.Namespace) -> Source:
    data = read_bytes(args.file)
    if args.input_format == "markdown":
        return _noting_wire_format(decode(data, args.encoding))
    from rillmark.providers.reader import PartReader
    from rillmark.serve.batching import joined

    # Given bytes, it can tell a stream cut inside a character from a wrong encoding.
    chunks = data if args.encoding == "utf-8" else decode(data, args.encoding)
    reader = PartReader(args.input_format, clock=monotonic, whole=True)
    # The deltas of one read have arrived together, so they are parsed and shown together.
    return (part for batch in batches(chunks, reader) for part in joined(batch))


def _noting_wire_format(text: Iterator[str]) -> Iterator[str]:
    for first in text:
        if found := re.match(_WIRE_START, first[:2000]):
            say(f"this looks like a model's stream: use --from {found.lastgroup}")
        yield first
        break
    yield from text


def has_arrived(path: str) -> bool:
    """Whether the input is a file, so that reading on waits for nobody."""
    try:
        return stat.S_ISREG(os.stat(0 if path == "-" else path).st_mode)
    except OSError:  # which reading reports
        return False


def read_bytes(path: str) -> Iterator[bytes]:
    """Whatever has arrived, without waiting for a buffer to fill. `-` is standard input."""
    if path == "-" and sys.stdin is None:
        raise CommandError("standard input is closed")
    with open(sys.stdin.fileno() if path == "-" else path, "rb", buffering=0, closefd=path != "-") as file:
        while data := file.read(_READ_SIZE):
            with interrupt_deferred():
                yield data
                sys.stdout.flush()  # once for all that a chunk gave, before the wait for the next


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Let a first Ctrl-C wait until the chunk in hand is parsed and written, so that none of it is lost."""
    interrupted = False

    def note(number: int, frame: FrameType | None) -> None:
        nonlocal interrupted
        if interrupted:
            raise KeyboardInterrupt
        interrupted = True

    previous = signal.getsignal(signal.SIGINT)
    if previous is signal.default_int_handler:
        signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if interrupted:
        raise KeyboardInterrupt
