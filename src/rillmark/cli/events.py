"""Write the input's events or patch frames as JSON, each as soon as it is certain."""

import argparse
import time
from collections.abc import Iterable

from rillmark._events import events
from rillmark._patches import patches
from rillmark.cli.options import add_html_options, add_input_options, html_options, parser_options
from rillmark.cli.reading import read_source
from rillmark.containers.events import Event
from rillmark.render.html.live.frames import Frame
from rillmark.serve.log_writer import FRAMINGS, LogWriter


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_html_options(parser)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--preview", action="store_true", help="also write a preview after each chunk")
    kind.add_argument("--patches", action="store_true", help="write patch frames in place of events")
    parser.add_argument("--to", choices=FRAMINGS, help="add a timestamp and a request id, in this framing")
    parser.add_argument("--request-id", metavar="ID", help="implies --to jsonl; default: a random one")


def run(args: argparse.Namespace) -> int:
    source = read_source(args)
    items: Iterable[Event | Frame]
    if args.patches:
        items = patches(source, **html_options(args))
    else:
        items = events(source, **parser_options(args), preview=args.preview)
    clock = time.time if args.to or args.request_id is not None else None
    for text in LogWriter(args.to or "jsonl", args.request_id, clock).records(items):
        print(text, end="")
    return 0
