"""The cost of one keystroke in a long text: a `Document` beside the parsers that a user could install."""

import gc
import json
import random
import re
import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from importlib.metadata import version

import tree_sitter
import tree_sitter_markdown
from common import benchmark_options, describe_machine, print_table
from compare import other_parsers

import rillmark

#: It gets the text with a new letter, and that letter's offset. Only the call that it returns is timed.
Typist = Callable[[str, int], Callable[[], object]]
SIZES = {"1 KB": 1_000, "200 KB": 200_000, "1 MB": 1_000_000}
KEYSTROKES = 40
LONGEST_SECONDS = 3
BLOCKS = {
    "One list": ("", "- an item of the **long** list\n"),
    "One table": ("| a | b |\n|---|---|\n", "| a row of the long | *table* |\n"),
    "One fence": ("```python\n", "total = add(total, one)  # and so on\n"),
}


def book(texts: list[str], size: int) -> str:
    """Answers that leave nothing open, repeated as needed."""
    whole = [
        text
        for text in texts
        if "<" not in text and all(block.closed for block in rillmark.code_blocks(text, dialect="gfm"))
    ]
    text = "".join(f"{each}\n\n# Chapter\n\n" for each in whole or texts)
    return (text * (size // len(text) + 1))[:size]


def ours(text: str) -> Typist:
    document = rillmark.Document(text, dialect="gfm")
    return lambda _, at: partial(document.edit, at, at, "x")


def reparsing(render: Callable[[str], str], _: str) -> Typist:
    return lambda text, _: partial(render, text)


def sitter(text: str) -> Typist:
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_markdown.language()))
    trees = [parser.parse(text.encode())]

    def reparse(source: bytes, at: int, row: int, column: int) -> None:
        trees[0].edit(at, at, at + 1, (row, column), (row, column), (row, column + 1))
        trees[0] = parser.parse(source, trees[0])

    def prepare(text: str, at: int) -> Callable[[], object]:
        head = text[:at].encode()
        return partial(
            reparse, text.encode(), len(head), head.count(b"\n"), len(head) - head.rfind(b"\n") - 1
        )

    return prepare


def keystroke(start: Callable[[str], Typist], text: str) -> tuple[float, list[object]]:
    """The median seconds for a letter before a word anywhere, and what each call gave."""
    typist, rng, seconds, results = start(text), random.Random(1), [], []
    words = [found.end() for found in re.finditer(r"\w (?=\w)", text)] or [0]
    places = rng.choices(words, k=KEYSTROKES)
    for index, place in enumerate(places):
        at = place + sum(earlier < place for earlier in places[:index])
        text = f"{text[:at]}x{text[at:]}"
        call = typist(text, at)
        before = time.process_time()
        results.append(call())
        seconds.append(time.process_time() - before)
        if sum(seconds) > LONGEST_SECONDS:
            break
    return statistics.median(seconds), results


def seconds_of(call: Callable[[], object]) -> float:
    gc.collect()
    before = time.process_time()
    call()
    return time.process_time() - before


def other_costs(name: str, text: str) -> list[str]:
    parse = min(seconds_of(partial(rillmark.to_html, text, dialect="gfm")) for _ in range(2))
    key, frames = keystroke(ours, text)
    opening = seconds_of(partial(rillmark.Document, text, dialect="gfm"))
    tracemalloc.start()
    document = rillmark.Document(text, dialect="gfm")
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    middle = text.index("\n", len(text) // 2) - 3
    update = seconds_of(partial(document.update, f"{text[:middle]}x{text[middle:]}"))
    document.edit(0, 0, "~~~~~~\n")
    far = seconds_of(partial(document.edit, 0, 7, ""))
    sent = statistics.median(len(json.dumps(each)) for each in frames)
    times = [
        f"{key * 1000:.2f}",
        f"{update * 1000:.1f}",
        *(f"{1000 * each:.0f}" for each in (far, opening, parse)),
    ]
    return [name, f"{sent:.0f}", *times, f"{held / len(text):.0f}"]


def main() -> None:
    texts, others = benchmark_options(__doc__).parse_args().corpus, other_parsers()
    typists = {
        "markdown-it-py": partial(reparsing, others["markdown-it-py"]),
        "tree-sitter-markdown": sitter,
        "pyromark": partial(reparsing, others["pyromark"]),
        "rillmark": ours,
    }
    print(
        f"\n{describe_machine()}\nCPU ms for one letter typed anywhere, the median of up to {KEYSTROKES}.\n"
    )
    books = [book(texts, size) for size in SIZES.values()]
    rows = [
        [f"{name} {version(name)}", *(f"{1000 * keystroke(start, text)[0]:.3f}" for text in books)]
        for name, start in typists.items()
    ]
    print_table(["Parser", *SIZES], rows)
    print("\nA `Document` of 1 MB. The far edit takes away a fence that held all of the text.\n")
    shapes = {name: head + line * (SIZES["1 MB"] // len(line)) for name, (head, line) in BLOCKS.items()}
    header = ["Text", "Frame bytes", "edit ms", "update ms", "Far edit ms", "Opening ms", "to_html ms"]
    rows = [other_costs(name, text) for name, text in ({"Answers": books[-1]} | shapes).items()]
    print_table([*header, "Bytes held a character"], rows)


if __name__ == "__main__":
    main()
