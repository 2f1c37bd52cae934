"""Write the input's events as JSON Lines, each as soon as it is certain."""

import argparse
import json

from ..engine.json_form import to_json
from .options import add_input_options
from .reading import read_batches


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)


def run(args: argparse.Namespace) -> int:
    for batch in read_batches(args):
        for event in batch:
            # ASCII only: no reader splits a line at U+2028, and no terminal obeys a control character.
            print(json.dumps(to_json(event)), flush=True)
    return 0
