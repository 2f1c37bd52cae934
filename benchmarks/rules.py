"""Switches each of the chat dialect's rules off in turn, and lists the answers whose HTML changes.

python benchmarks/rules.py [CORPUS] [--rule NAME]... [--diff]

A rule is a guess. Read the answers that it changes, and count those that it makes better and worse.
"""

import difflib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any
from unittest.mock import patch

from common import benchmark_options, print_table

import rillmark
from rillmark.dialects.by_name import find_dialect
from rillmark.dialects.chat import dialect as chat, fence, fence_quoting
from rillmark.dialects.gfm import dialect as gfm
from rillmark.engine.leaves.fence import FENCE
from rillmark.inline.library import spec_flanking
from rillmark.inline.parser import InlineParser

CHAT, GFM = chat.DIALECT, gfm.DIALECT
Switch = Callable[[], AbstractContextManager[object]]


def without(*parts: Any, instead: Iterable[Any] = (), flanking: Any = None, **fields: Any) -> Switch:
    """The table lacks these parts. GFM's own stand in the place of the first, and `fields` are replaced."""

    def kept(entries: Iterable[Any]) -> list[Any]:
        swapped = (instead if parts and entry is parts[0] else [entry] for entry in entries)
        return [entry for group in swapped for entry in group if not any(entry is part for part in parts)]

    @contextmanager
    def switch() -> Iterator[None]:
        inline = InlineParser(
            kept(CHAT.inline.rules),
            flanking=flanking or CHAT.inline.flanking,
            pairers=kept(CHAT.inline.pairers),
            finishers=kept(CHAT.inline.finishers),
        )
        table = {"blocks": kept(CHAT.blocks), "leniencies": kept(CHAT.leniencies), "inline": inline}
        with patch.object(chat, "DIALECT", replace(CHAT, **table, **fields)):
            yield

    return switch


RULES: dict[str, Switch] = {
    "alerts": without(*chat.ALERT_KINDS, instead=GFM.blocks[:1]),
    "autolinks": without(*chat.AUTOLINKS, instead=gfm.AUTOLINKS),
    "backslashes": without(*chat.BACKSLASHES),
    "bare_edit": without(chat.BARE_EDIT),
    "bare_tex": without(*chat.BARE_TEX),
    "adjacent_citations": without(chat.CITATIONS),
    "cjk": without(flanking=spec_flanking),
    "code_on_opener": without(*chat.CODE_ON_OPENER),
    "definitions": without(definitions=None),
    "details": without(*(tag.kind for tag in CHAT.tags), tags=()),
    "double_tildes": without(chat.DOUBLE_TILDES, instead=gfm.STRIKETHROUGH),
    "fence": without(*chat.CHAT_FENCES, instead=[FENCE]),
    "fence_outdent": lambda: patch.object(fence, "is_in_item", lambda frames: False),
    "fence_quoting": lambda: patch.object(fence_quoting.Quoting, "read", lambda self, cursor: False),
    "file_links": without(chat.FILE_LINKS, chat.anchor_file_links),
    "html_tags": without(*chat.HTML_TAGS, chat.pair_tags),
    "indents": without(chat.forgive_indent),
    "inline_math": without(*chat.INLINE_MATH),
    "items": without(*chat.ITEMS),
    "labels": without(ends_laziness=None),
    "leading_signs": without(*chat.LEADING_SIGNS),
    "loose_bold": without(chat.pair_loose_bold),
    "math_block": without(chat.MATH_BLOCK, chat.OPEN_FORMULA),
    "math_fence": without(*chat.MATH_FENCE),
    "reasoning_tags": without(reasoning_tags=False),
    "special_names": without(chat.SPECIAL_NAMES),
    "stars": without(chat.STARS),
    "table": without(chat.CHAT_TABLE, instead=[gfm.TABLE]),
    "tight_heading": without(chat.TIGHT_HEADING),
    "trailing_fence": without(chat.ARRIVING_OPENER, paragraph_ending=None),
}


def pages(texts: Iterable[str]) -> list[str]:
    find_dialect.cache_clear()
    try:
        return [rillmark.to_html(text, dialect="chat") for text in texts]
    finally:
        find_dialect.cache_clear()


def changes(name: str, texts: list[str], usual: list[str]) -> dict[int, tuple[str, str]]:
    """By each answer's number: its HTML without the rule, and with it."""
    with RULES[name]():
        pairs = zip(pages(texts), usual, strict=True)
    return {number: pair for number, pair in enumerate(pairs, 1) if pair[0] != pair[1]}


def main() -> None:
    options = benchmark_options(__doc__)
    options.add_argument("--rule", action="append", choices=RULES, help="only this rule (default: all)")
    options.add_argument("--diff", action="store_true", help="show what the rule does to each answer")
    args = options.parse_args()
    if not fence.__file__.endswith(".py"):
        options.error("the rules of a compiled build cannot be switched off")
    usual, rows = pages(args.corpus), []
    for name in args.rule or sorted(RULES):
        changed = changes(name, args.corpus, usual)
        rows.append([name, " ".join(map(str, changed)), str(len(changed))])
        for number, (off, on) in changed.items() if args.diff else ():
            titles = f"answer {number} without {name}", f"answer {number}"
            print(*difflib.unified_diff(off.split("\n"), on.split("\n"), *titles, n=1, lineterm=""), sep="\n")
    print_table(["Rule", "Answers"], [[name, count] for name, _, count in rows])
    for name, numbers, _ in rows:
        if numbers:
            print(f"\n{name}: {numbers}")


if __name__ == "__main__":
    main()
