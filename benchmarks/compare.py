"""Compare rillmark's cost of turning Markdown into HTML with that of other parsers."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib.metadata import version

import cmarkgfm
import mistune
import pyromark
import wenmode
from common import (
    Job,
    benchmark_options,
    best_seconds,
    cut,
    describe_machine,
    describe_texts,
    evenly_spaced,
    positive,
    print_table,
)
from markdown_it import MarkdownIt

import rillmark

Render = Callable[[str], str]
UNIT = "markdown-it-py"


def other_parsers() -> dict[str, Render]:
    """By distribution name. Each has CommonMark, tables and strikethrough, and nothing more."""
    wenmode_rules = [
        wenmode.rules.Table(require_body_pipe=False),
        *wenmode.presets.commonmark(),
        wenmode.rules.Strikethrough,
    ]
    return {
        UNIT: MarkdownIt("commonmark").enable(["table", "strikethrough"]).render,
        "mistune": mistune.create_markdown(plugins=["table", "strikethrough"]),
        "wenmode": wenmode.Wenmode(wenmode_rules).render,
        "cmarkgfm": partial(cmarkgfm.markdown_to_html_with_extensions, extensions=["table", "strikethrough"]),
        "pyromark": pyromark.Markdown(
            options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
        ).html,
    }


def note_missing_extensions(parsers: Mapping[str, Render]) -> None:
    """A parser that skipped an extension would look faster than it is."""
    for name, render in parsers.items():
        page = render("| a |\n|---|\n| ~~b~~ |\n")
        if "<table" not in page or not ("<del>" in page or "<s>" in page):
            print(f"Not like for like: {name} does not render both tables and strikethrough.")


def reparse(render: Render, chunks: Iterable[str]) -> None:
    received = ""
    for chunk in chunks:
        received += chunk
        render(received)


def compare(title: str, jobs: Mapping[str, Job], unit: str, runs: int) -> None:
    print(f"\n{title}\n", flush=True)
    seconds = best_seconds(jobs, runs)
    rows = [
        (name, f"{spent * 1000:,.2f}", f"{spent / seconds[unit]:,.3f}") for name, spent in seconds.items()
    ]
    print_table(("Parser", "CPU ms", "Ratio"), rows)


def main() -> None:
    options = benchmark_options(__doc__)
    options.add_argument(
        "--subset", type=positive, default=12, help="how many texts to re-parse per chunk (default: 12)"
    )
    args = options.parse_args()
    texts, others = args.corpus, other_parsers()
    parsers: dict[str, Render] = {"rillmark": rillmark.to_html, **others}

    print(describe_machine())
    print("Against", ", ".join(f"{name} {version(name)}" for name in others))
    print("rillmark runs its default dialect; the others, CommonMark with tables and strikethrough.")
    print(f"CPU time, best of {args.runs}. Ratio 1 is {UNIT} given the same texts whole.")
    note_missing_extensions(parsers)

    jobs = {name: Job(render, texts) for name, render in parsers.items()}
    compare(f"One-shot: {describe_texts(texts)}", jobs, UNIT, args.runs)

    subset = evenly_spaced(texts, args.subset)
    chunked = [cut(text, args.chunk) for text in subset]
    unit = f"{UNIT}, one-shot"
    jobs = {
        unit: Job(others[UNIT], subset),
        "rillmark, streaming": Job(rillmark.to_html, chunked),
        **{f"{name}, re-parsing": Job(partial(reparse, render), chunked) for name, render in others.items()},
    }
    title = f"Per {args.chunk}-character chunk: {describe_texts(subset)}, evenly spaced through the corpus"
    compare(title, jobs, unit, args.runs)
    print(
        "\nRe-parsing renders a page after every chunk. Streaming takes each chunk once and renders one page."
    )


if __name__ == "__main__":
    main()
