"""Show the input on a local page as it arrives. The page stays up until Ctrl-C."""

import argparse
import os
import signal
import time
from collections.abc import Iterator
from importlib.util import find_spec

from rillmark._lazy import EXTRAS, how_to_install
from rillmark.cli.errors import CommandError, describe, say
from rillmark.cli.options import add_html_options, add_input_options, html_options
from rillmark.cli.reading import has_arrived, read_source
from rillmark.engine.errors import InputError
from rillmark.providers.sources import rendered
from rillmark.render.html.highlight import pygments_highlighter
from rillmark.render.html.hooks import Hooks
from rillmark.render.html.live.frames import Frame
from rillmark.render.html.options import HtmlOptions
from rillmark.serve.page.local_page import LocalPage
from rillmark.serve.page.piped_frames import PipedFrames


class _InputFailure(Exception):
    """What was wrong with the input. The page shows it, and stays up."""


class _Reading:
    """`status` is the command's, once the input has ended."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self.status: int | None = None

    def frames(self) -> Iterator[Frame]:
        options = HtmlOptions(**html_options(self._args), hooks=_hooks())
        renderer = PipedFrames(options)
        try:
            yield from rendered(read_source(self._args), renderer, options)
            problem = renderer.problem
        except (InputError, OSError) as error:
            if getattr(error, "filename", None):  # It never opened, so there is nothing to show.
                raise
            problem = describe(error)
        self.status = 0 if problem is None else 1
        # A reader that failed in mid-chunk may still be deferring Ctrl-C.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if problem is not None:
            raise _InputFailure(problem)


def _hooks() -> Hooks:
    from rillmark.render.math.mathml import mathml

    return Hooks(highlight=pygments_highlighter, math=mathml)


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) < 1 << 16):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    add_html_options(parser)
    parser.add_argument("--port", type=port_number, default=0, help="default: any free port")
    parser.add_argument("--watch", action="store_true", help="show FILE again each time that it is saved")


def run(args: argparse.Namespace) -> int:
    if args.file != "-":
        os.stat(args.file)  # A mistyped name needs no server.
    if args.watch:
        return _watch(args)
    reading = _Reading(args)
    with _bind(args) as page:
        try:
            _announce(page)
            try:
                page.show(reading.frames())
            except _InputFailure as failure:
                say(failure)
            while True:
                time.sleep(3600)
        except KeyboardInterrupt:
            if reading.status is None:
                raise
    return reading.status


def _watch(args: argparse.Namespace) -> int:
    if args.file == "-" or not has_arrived(args.file):
        raise CommandError("--watch needs the name of a file, not a pipe or a folder")
    if args.unwrap or args.input_format != "markdown":
        raise CommandError("--watch shows a Markdown file as it is, so it takes neither --from nor --unwrap")
    with _bind(args) as page:
        from rillmark.cli.watching import watched_frames
        from rillmark.document.editable import Document

        document = Document("", **html_options(args), hooks=_hooks())
        _announce(page)
        page.show(watched_frames(args.file, args.encoding, document))
    return 0


def _announce(page: LocalPage) -> None:
    print(f"Serving on {page.url} (Ctrl-C to stop)", flush=True)


def _bind(args: argparse.Namespace) -> LocalPage:
    if missing := [name for name in EXTRAS["web"] if not find_spec(name)]:
        raise CommandError(
            f"serve needs the web extra (missing: {', '.join(missing)}). {how_to_install('web')}"
        )
    try:
        return LocalPage(args.port, image_hosts=args.image_host, labels=dict(args.label))
    except ValueError as error:
        raise CommandError(f"--image-host: {error}") from None
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise CommandError(f"cannot use port {args.port}: {reason}. Choose another with --port") from None
