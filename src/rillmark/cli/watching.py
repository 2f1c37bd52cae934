"""Turns the saves of a file into the frames of a document."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from time import sleep, time

from watchfiles import watch

from rillmark.cli.errors import describe, say
from rillmark.cli.reading import interrupt_deferred
from rillmark.document.editable import Document
from rillmark.engine.errors import InputError
from rillmark.render.html.live.content import Operation
from rillmark.render.html.live.frames import Frame
from rillmark.render.html.live.view import wait_operation
from rillmark.stream.decoding import decode

#: A file that looks half saved is believed once it has stayed the same for this long.
_DOUBT_SECONDS = 0.5
_ENDING_BYTES = 64


def watched_frames(name: str, encoding: str, document: Document) -> Iterator[Frame]:
    """A frame for each save, until Ctrl-C. After one that cannot be shown the page waits, and says why."""
    yield (first := document.snapshot())
    numbers, problem = count(first["seq"] + 1), None
    with suppress(KeyboardInterrupt):
        for save in _saves(Path(name)):
            earlier_problem = problem
            ops, problem = _take(save, encoding, document)
            if problem:
                say(reason := f"{name}: {problem}. Waiting for the next save")
                ops.append(wait_operation(reason, time()))
            elif earlier_problem:
                say(f"{name} is shown again")
                ops.append(["wait_end"])
            with interrupt_deferred():  # Otherwise Ctrl-C may strike the caller, and no end would follow.
                yield {"seq": next(numbers), "ops": ops}
    yield {"seq": next(numbers), "ops": [["end"]]}


def _take(save: bytes | str, encoding: str, document: Document) -> tuple[list[Operation], str | None]:
    if isinstance(save, str):
        return [], save
    try:
        frames = document.update("".join(decode([save], encoding)))
    except InputError as error:
        return [], describe(error)
    return [op for frame in frames for op in frame["ops"]], None


def _saves(path: Path) -> Iterator[bytes | str]:
    """The file's content, or why it cannot be read: now, and after each change."""
    # Editors replace the file, so its folder is watched. The timeout finds what that misses, such as a
    # folder that is made anew, or a link that leads elsewhere now.
    folders = {path.absolute().parent, path.resolve().parent}
    wakings = watch(
        *folders, watch_filter=None, recursive=False, debounce=200, rust_timeout=1000, yield_on_timeout=True
    )
    last, content = None, b""
    for _ in chain([None], wakings):
        doubted, save = last, _read(path)
        while save != doubted and _looks_half_saved(save, content):
            sleep(_DOUBT_SECONDS)
            doubted, save = save, _read(path)
        if save != last:
            last, content = save, save if isinstance(save, bytes) else content
            yield save


def _read(path: Path) -> bytes | str:
    try:
        return path.read_bytes()
    except OSError as error:
        return error.strerror or str(error)


def _looks_half_saved(save: bytes | str, before: bytes) -> bool:
    """It is away, or shorter and without its old ending. Showing that would lose the reader's place."""
    return isinstance(save, str) or (len(save) < len(before) and not save.endswith(before[-_ENDING_BYTES:]))
