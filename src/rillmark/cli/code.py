"""Write the code of the input's fenced blocks, each as soon as it closes.

The exit status is 3 if no block was found, and 4 if one that was written may not be the code that was
meant: it was never closed, may have closed too early, or was a draft.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator

from rillmark._events import drive
from rillmark.cli.errors import CommandError, say
from rillmark.cli.options import add_input_options, add_reasoning_option, parser_options
from rillmark.cli.reading import has_arrived, read_source
from rillmark.containers.events import Event
from rillmark.dialects.targets.file_names import canonical_language
from rillmark.edits.extents import CAUSE
from rillmark.edits.watcher import BlockWatcher
from rillmark.engine.errors import InputError
from rillmark.engine.events import CodeEnd, CodeLine
from rillmark.render.layout.runs import inert
from rillmark.stream.code_blocks import BlockCollector, CodeBlock
from rillmark.stream.json_form import to_json
from rillmark.stream.parts import WAS_REASONING, Reset, warn_of_reset
from rillmark.vocabulary import CodeStart

NO_BLOCK, IN_DOUBT = 3, 4


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_reasoning_option(parser, "hide")
    parser.add_argument(
        "--lang", action="append", default=[], help="only blocks in this language, by any of its usual names"
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--first", action="store_true", help="only the first block; wait for no more")
    which.add_argument("--last", action="store_true", help="only the last block")
    parser.add_argument("--json", action="store_true", help="write JSON Lines: blocks, or events with --live")
    parser.add_argument("--live", action="store_true", help="pass each line on as soon as it ends")


def run(args: argparse.Namespace) -> int:
    if args.live and args.last:
        raise CommandError("--live cannot go with --last: the last block is known only at the end")
    languages = {canonical_language(name.strip()) for names in args.lang for name in names.split(",")}
    watcher, options = BlockWatcher(), parser_options(args)
    options["tools"] = True  # Their text counts in the offsets. It is never a fenced block.
    stream = drive(read_source(args), watcher, **options)
    reads_on = args.first and has_arrived(args.file)  # a later </think> makes the first block a draft
    chosen = _chosen_events(stream, languages, watcher, first=args.first, reads_on=reads_on)
    items = chosen if args.live else _last(_blocks(chosen)) if args.last or reads_on else _blocks(chosen)

    found, faults, written = False, 0, list[int]()
    to_terminal = sys.stdout.isatty()
    for item in items:
        if isinstance(item, Reset):
            if not found:
                continue
            warn_of_reset(item)
            faults += item.reason == WAS_REASONING and args.reasoning != "show"
            written.clear()
        text = json.dumps(to_json(item)) + "\n" if args.json else _code(item)
        print(inert(text) if to_terminal else text, end="")
        found = not isinstance(item, Reset)
        if isinstance(item, CodeBlock | CodeEnd):
            written.append(item.line)
            if not item.closed:
                say(f"line {item.line}: the code block was never closed")
                faults += 1
    for line in written:
        is_draft = line < watcher.drafts_end and args.reasoning != "show"
        if is_draft or line in watcher.doubts:
            say(f"line {line}: {'the block is a draft: </think> follows it' if is_draft else CAUSE}")
            faults += 1
    if not found:
        raise CommandError("no code block in that language" if languages else "no code block", NO_BLOCK)
    return IN_DOUBT if faults else 0


def _chosen_events(
    stream: Iterable[Event], languages: set[str], watcher: BlockWatcher, *, first: bool, reads_on: bool
) -> Iterator[Event]:
    inside = done = False

    def is_settled() -> bool:
        return done and not watcher.is_waiting

    for event in _until_error(stream, is_settled):
        if isinstance(event, CodeStart):
            inside = (
                event.fenced and not done and (not languages or canonical_language(event.lang) in languages)
            )
        if isinstance(event, Reset):
            inside = done = False
            yield event
        elif inside:
            yield event
            if isinstance(event, CodeEnd):
                inside, done = False, first
        if is_settled() and not reads_on:
            return


def _until_error(stream: Iterable[Event], is_harmless: Callable[[], bool]) -> Iterator[Event]:
    try:
        yield from stream
    except InputError:
        if not is_harmless():
            raise


def _blocks(stream: Iterable[Event]) -> Iterator[CodeBlock | Reset]:
    collector = BlockCollector()
    for event in stream:
        yield from (event,) if isinstance(event, Reset) else collector.update([event])


def _last(blocks: Iterable[CodeBlock | Reset]) -> Iterator[CodeBlock]:
    """A failure is raised after the last block that arrived."""
    latest: list[CodeBlock] = []
    try:
        for block in blocks:
            latest = [] if isinstance(block, Reset) else [block]
    finally:
        yield from latest


def _code(item: Event | CodeBlock) -> str:
    if isinstance(item, CodeBlock):
        return "".join(f"{line}\n" for line in item.lines)
    return f"{item.text}\n" if isinstance(item, CodeLine) else ""
