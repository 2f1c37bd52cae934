"""The options that commands share."""

import argparse

from ..engine.dialects import DEFAULT_DIALECT, DIALECTS


def text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"unknown text encoding {name!r}") from None
    return name


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard input")
    parser.add_argument("--dialect", choices=DIALECTS, default=DEFAULT_DIALECT, help="default: %(default)s")
    parser.add_argument("--encoding", type=text_encoding, default="utf-8", help="default: %(default)s")
