"""Write the input as plain text, or as sentences to speak, each part as soon as it is certain."""

import argparse
import sys
from collections.abc import Iterable

from rillmark._text import sentences
from rillmark.cli.errors import CommandError
from rillmark.cli.options import add_input_options, add_section_options, parser_options
from rillmark.cli.reading import read_source
from rillmark.providers.sources import rendered
from rillmark.render.layout.runs import inert
from rillmark.render.layout.written import Written
from rillmark.render.text.plain import TextOptions, TextWriter


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_section_options(parser, "hide")
    parser.add_argument("--sentences", action="store_true", help="write a sentence to speak on each line")
    parser.add_argument("--code", choices=("show", "hide"), help="default: show, but hide with --sentences")
    parser.add_argument("--addresses", action="store_true", help="write each link's address after its text")


def run(args: argparse.Namespace) -> int:
    if not args.sentences:
        options = TextOptions(**parser_options(args), code=args.code != "hide", addresses=args.addresses)
        print_pieces(rendered(read_source(args), Written(lambda: TextWriter(options), early=True), options))
    elif args.addresses:
        raise CommandError("--addresses cannot go with --sentences: addresses are not spoken")
    else:
        keywords = parser_options(args)
        keywords["tools"] = args.tools
        print_pieces(
            f"{each}\n" for each in sentences(read_source(args), **keywords, code=args.code == "show")
        )
    return 0


def print_pieces(pieces: Iterable[str]) -> None:
    to_terminal = sys.stdout.isatty()
    for piece in pieces:
        print(inert(piece) if to_terminal else piece, end="")
