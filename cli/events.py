"""Write the input's events as JSON Lines, each as soon as it is certain."""

import argparse
import json

from ..engine.json_form import to_json
from ..engine.sources import events
from .options import add_input_options, add_reasoning_option
from .reading import read_source


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_reasoning_option(parser)
    parser.add_argument("--preview", action="store_true", help="also write a preview after each chunk")


def run(args: argparse.Namespace) -> int:
    for event in events(
        read_source(args), dialect=args.dialect, preview=args.preview, reasoning=args.reasoning == "show"
    ):
        # ASCII only: no reader splits a line at U+2028, and no terminal obeys a control character.
        print(json.dumps(to_json(event)), flush=True)
    return 0
