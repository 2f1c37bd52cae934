"""The cost of what users run, in the pure and the compiled build, beside peers with like features."""

import functools
import io
import json
import os
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterable
from typing import Any

import messages
import mordant
import pygments
import termflow
from common import Job, benchmark_options, best_seconds, cut, describe_machine, describe_texts, print_table
from compare import UNIT, other_parsers, reparse
from markdown_it import MarkdownIt
from mdit_py_plugins.subscript import sub_plugin
from model_feeds import as_bytes, as_objects, on_a_loop, text_of_bytes, text_of_objects
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound
from terminal import COLUMNS, Sink, stream_all

import rillmark
from rillmark import extensions
from rillmark.render.math.mathml import _cached as typeset_formulas

COLOURS = rillmark.Hooks(highlight=rillmark.pygments_highlighter)
COLOURS_AND_MATH = rillmark.Hooks(highlight=rillmark.pygments_highlighter, math=rillmark.mathml)
USUAL = [
    extensions.citations({"1": "https://a.example"}),
    extensions.tag("artifact"),
    extensions.heading_ids(),
]
PLUGIN = [extensions.plugin(sub_plugin)]
REDACTION = [extensions.redact(r"sk-\w{8,}")]
START_UP = "Start-up, beside markdown-it-py's"
FORMATTER = HtmlFormatter(nowrap=True)
#: The corpus is sampled, since re-parsing and the terminal are dear.
EVERY = 8
cached_lexer = functools.cache(get_lexer_by_name)


def with_pygments(code: str, lang: str, _: str) -> str:
    try:
        return str(pygments.highlight(code, cached_lexer(lang), FORMATTER))
    except ClassNotFound:
        return ""


def through_mordant(text: str) -> str:
    return mordant.markdown_to_html(
        text,
        gfm_opts=mordant.GfmOptions(),
        highlighting_theme="InspiredGitHub",
        highlighting_mode="Class",
        math_renderer_opts=mordant.MathRendererOptions(output="mathml"),
        diagram_parse_opts=mordant.DiagramParserOptions(mermaid_enabled=False),
    )


def through_termflow(chunks: list[str]) -> None:
    """It takes whole lines, so the chunks wait for their line's end."""
    parser, renderer, line = termflow.Parser(), termflow.Renderer(output=Sink(), width=COLUMNS), ""
    for chunk in chunks:
        *ended, line = (line + chunk).split("\n")
        for text in ended:
            renderer.render_all(parser.parse_line(text))
    renderer.render_all([*parser.parse_line(line), *parser.finalize()])


def in_whole_lines(chunks: list[str]) -> None:
    """As in a pipe: styled, but with no preview of the partial line. That is what termflow does."""
    rillmark.show(chunks, file=io.StringIO(), color="always", width=COLUMNS)


def with_math(text: str) -> str:
    typeset_formulas.cache_clear()  # a later run must not find this one's
    return rillmark.to_html(text, hooks=COLOURS_AND_MATH)


def patches(source: Iterable[Any], **options: Any) -> None:
    deque(rillmark.patches(source, **options), 0)


def frames_as_json(chunks: list[str]) -> list[str]:
    typeset_formulas.cache_clear()
    return [json.dumps(frame) for frame in rillmark.patches(chunks, hooks=COLOURS_AND_MATH)]


def works(texts: list[str], chunk: int) -> dict[str, tuple[Job, dict[str, Job]]]:
    """Our job and the peers' for each row."""
    feeds, others = [cut(text, chunk) for text in texts], other_parsers()
    objects, bodies = list(map(as_objects, feeds)), list(map(as_bytes, feeds))
    rust = functools.partial(reparse, others["pyromark"])
    coloured = MarkdownIt("commonmark", {"highlight": with_pygments}).enable(["table", "strikethrough"])
    return {
        "Final HTML, bare": (Job(rillmark.to_html, texts), {"wenmode": Job(others["wenmode"], texts)}),
        "Final HTML, bare, from chunks": (Job(rillmark.to_html, feeds), {}),
        "Final HTML, highlighted": (
            Job(functools.partial(rillmark.to_html, hooks=COLOURS), texts),
            {"markdown-it-py with Pygments": Job(coloured.render, texts)},
        ),
        "Final HTML, highlighted, with MathML": (
            Job(with_math, texts),
            {"mordant (Rust)": Job(through_mordant, texts)},
        ),
        "Final Markdown": (Job(rillmark.to_markdown, texts), {}),
        "Final Telegram messages": (
            Job(messages.ours, texts),
            {"telegramify-markdown": Job(messages.theirs, texts)},
        ),
        "Live patches from OpenAI's objects": (
            Job(patches, objects),
            {"pyromark (Rust), re-parsing them": Job(lambda feed: rust(text_of_objects(feed)), objects)},
        ),
        "The same, async": (Job(functools.partial(on_a_loop, rillmark.apatches), objects), {}),
        "Live patches from SSE bytes": (
            Job(lambda feed: patches(rillmark.ModelStream(feed, "sse")), bodies),
            {"json and pyromark": Job(lambda feed: rust(text_of_bytes(feed)), bodies)},
        ),
        "Live patches from strings": (Job(patches, feeds), {"pyromark, re-parsing": Job(rust, feeds)}),
        "The same, with citations, a tag and heading ids": (
            Job(functools.partial(patches, extensions=USUAL), feeds),
            {},
        ),
        "The same, with the subscript plugin": (
            Job(functools.partial(patches, extensions=PLUGIN), feeds),
            {},
        ),
        "The same, with redaction": (Job(functools.partial(patches, extensions=REDACTION), feeds), {}),
        "Live frames as JSON, highlighted, with MathML": (Job(frames_as_json, feeds), {}),
        "Live Markdown": (Job(lambda feed: deque(rillmark.live_markdown(feed), 0), feeds), {}),
        "Sentences": (Job(lambda feed: deque(rillmark.sentences(feed), 0), feeds), {}),
        "Terminal, highlighted": (Job(stream_all, feeds), {}),
        "The same, without partial lines": (
            Job(in_whole_lines, feeds),
            {"termflow": Job(through_termflow, feeds)},
        ),
    }


def start_up() -> dict[str, str]:
    """An import and a first rendering, over markdown-it-py's. The two take turns, with cached bytecode."""
    statements = (
        "import rillmark; rillmark.to_html('*a*')",
        "import markdown_it as m; m.MarkdownIt().render('*a*')",
    )

    def seconds(statement: str, bytecode_folder: str) -> float:
        script = f"import time; start = time.process_time(); {statement}; print(time.process_time() - start)"
        environment = os.environ | {"PYTHONPYCACHEPREFIX": bytecode_folder, "PYTHONDONTWRITEBYTECODE": ""}
        return float(subprocess.check_output([sys.executable, "-c", script], env=environment))

    with tempfile.TemporaryDirectory() as folder:
        runs = [[seconds(statement, folder) for statement in statements] for _ in range(15)]
    ours, theirs = map(min, zip(*runs, strict=True))
    return {START_UP: f"{ours / theirs:.1f}"}


def ratios(jobs: dict[str, Job], texts: list[str], runs: int) -> dict[str, str]:
    seconds = best_seconds(jobs | {UNIT: Job(other_parsers()[UNIT], texts)}, runs)
    shares = {name: spent / seconds[UNIT] for name, spent in seconds.items()}
    return {name: f"{share:.{1 if share > 2 else 2}f}" for name, share in shares.items()}


def main() -> None:
    options = benchmark_options(__doc__)
    options.add_argument("--compiled", metavar="FOLDER", help="where the compiled wheel is installed")
    options.add_argument("--json", action="store_true", help="print only this build's ratios")
    args = options.parse_args()
    texts = args.corpus[::EVERY] if len(args.corpus) > 10 * EVERY else args.corpus
    rows = works(texts, args.chunk)
    ours = {name: job for name, (job, _) in rows.items()}
    if args.json:
        print(json.dumps(ratios(ours, texts, args.runs) | start_up()))
        return
    peers = {name: job for _, each in rows.values() for name, job in each.items()}
    pure, compiled = ratios(ours | peers, texts, args.runs) | start_up(), {}
    if args.compiled:
        command = [sys.executable, *sys.argv, "--json"]
        compiled = json.loads(
            subprocess.check_output(command, env=os.environ | {"PYTHONPATH": args.compiled})
        )
    print(f"{describe_machine()}; {describe_texts(texts)}; chunks of {args.chunk} characters.")
    print(
        f"CPU time, best of {args.runs}. 1 is {UNIT} given the same texts whole, with nothing switched on.\n"
    )
    table = [
        [name, ", ".join(f"{peer} {pure[peer]}" for peer in each), pure[name], compiled.get(name, "")]
        for name, (_, each) in rows.items()
    ]
    table.append([START_UP, "", pure[START_UP], compiled.get(START_UP, "")])
    print_table(["Work", "Peer", "Pure", "Compiled"], table, text_columns=2)


if __name__ == "__main__":
    main()
