"""Write the input as HTML, each part as soon as it is final."""

import argparse

from rillmark._html import iter_html
from rillmark.cli.options import add_html_options, add_input_options, html_options
from rillmark.cli.reading import read_source

#: The output may go to a terminal. A browser reads a reference to a C0 control as that character.
_CONTROL_CHARACTERS = {code: f"&#{code};" for code in (*range(9), *range(11, 32), 127)}
_CONTROL_CHARACTERS |= dict.fromkeys(range(128, 160), "\ufffd")


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_html_options(parser)
    parser.add_argument("--unsafe", action="store_true", help="pass raw HTML, all links and all images")


def run(args: argparse.Namespace) -> int:
    for html in iter_html(read_source(args), **html_options(args), unsafe=args.unsafe):
        print(html if args.unsafe else html.translate(_CONTROL_CHARACTERS), end="")
    return 0
