"""List what is wrong with an answer's Markdown. The exit status is 1 if there is an error."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain

from ..engine.sources import Source, batches
from ..render.terminal.spans import inert_line
from ..streams.checks.diagnostics import Checker, Diagnostic
from ..streams.resets import irrevocable, restarting
from .options import add_input_options
from .reading import read_source


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--json", action="store_true", help="write JSON Lines")
    parser.add_argument("--strict", action="store_true", help="also fail on a warning")


def run(args: argparse.Namespace) -> int:
    name = "<stdin>" if args.file == "-" else args.file
    failed = False

    def diagnose(text: Source) -> Iterator[Diagnostic]:
        return chain.from_iterable(batches(text, Checker(args.dialect, limits=args.limits)))

    # Diagnostics come at a document's end, so a withdrawn document gives none.
    for found in irrevocable(restarting(read_source(args), diagnose)):
        failed |= args.strict or found.severity == "error"
        if args.json:
            print(json.dumps({"type": found.type} | asdict(found)))
        else:
            print(inert_line(f"{name}:{found.line}: {found.severity}: {found.message} [{found.code}]"))
    return int(failed)
