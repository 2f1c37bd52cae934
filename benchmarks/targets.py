"""Counts the code blocks whose file is detected, and lists them for reading.

python benchmarks/targets.py [CORPUS] [--show found|unnamed]

`unnamed` lists the likely misses: blocks without a target that hold an edit, or have something like a
file name in the two lines before them or in a first-line comment.
"""

import re
from collections import Counter

from common import benchmark_options, print_table

import rillmark

LIKE_A_FILE = re.compile(r"\w\w\.[a-zA-Z]\w{0,9}\b(?!\()|[A-Z][a-z]+file\b|(?<!\w)\.[a-z]{3}")
COMMENT = re.compile(r"\s*(?:#|//|/\*|<!--|--|;|%)")
KINDS = {"found": ("info string", "line before", "first line"), "unnamed": ("none, but a likely name",)}


def lines_before(lines: list[str], block: rillmark.CodeBlock) -> list[str]:
    return [line.strip() for line in lines[max(block.line - 5, 0) : block.line - 1] if line.strip()][-2:]


def kind_of(block: rillmark.CodeBlock, opening: rillmark.CodeStart, before: list[str]) -> str:
    if block.target:
        if not block.target.inferred or "title" in block.attributes:
            return "info string"
        return "line before" if block.target == opening.target else "first line"
    nearby = [*before, *filter(COMMENT.match, block.lines[:1])]
    is_likely = "<<< SEARCH" in block.code or any(map(LIKE_A_FILE.search, nearby))
    return "none, but a likely name" if is_likely else "none"


def main() -> None:
    parser = benchmark_options(__doc__)
    parser.add_argument("--show", choices=KINDS, help="list these blocks, each with its surroundings")
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    for number, text in enumerate(args.corpus):
        lines = re.split(r"\r\n?|\n", text)
        openings = {e.start: e for e in rillmark.events(text) if isinstance(e, rillmark.CodeStart)}
        for block in rillmark.code_blocks(text):
            before = lines_before(lines, block)
            kind = kind_of(block, openings[block.start], before)
            counts[kind] += 1
            if kind in KINDS.get(args.show, ()):
                path = block.target.path if block.target else None
                print(
                    f"{number}:{block.line}", kind, path, before, repr(block.info), block.lines[:1], sep="\t"
                )
    rows = [[kind, str(counts[kind])] for kind in (*KINDS["found"], *KINDS["unnamed"], "none")]
    print_table([f"Target, of {counts.total()} blocks", "Blocks"], rows)


if __name__ == "__main__":
    main()
