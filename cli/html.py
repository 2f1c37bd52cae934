"""Write the input as HTML, each part as soon as it is final."""

import argparse

from ..render.html import HtmlWriter, write_batches
from .options import add_input_options
from .reading import read_batches


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--unsafe", action="store_true", help="pass raw HTML, all links and all images")


def run(args: argparse.Namespace) -> int:
    for html in write_batches(read_batches(args), HtmlWriter(unsafe=args.unsafe)):
        print(html, end="", flush=True)
    return 0
