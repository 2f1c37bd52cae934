"""Marks changed words in rendered HTML. Only what a reader sees is compared, so markup is never a word."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from html import unescape
from itertools import accumulate
from typing import NamedTuple

from rillmark.answers.revisions.word_diff import changed_indexes, find_words, word_key

_TOKEN = re.compile(
    r"""<!--.*?(?:-->|\Z)|<[!?][^>]*>?|<(?P<slash>/?)(?P<name>[a-z][^\s/<>]*+)(?:[^<>"']|"[^"]*"|'[^']*')*+>"""
    r"|(?P<text>&#?\w+;|[^<&]+|.)",
    re.DOTALL | re.IGNORECASE,
)
#: A word runs on through these, as in `**un**do` or highlighted code. Any other tag ends it.
_INLINE = {"a", "b", "code", "del", "em", "i", "ins", "kbd", "mark", "s", "small", "span", "strong", "u"}
#: Elements that are not the answer's words, or in which a mark is not allowed.
_SKIPPED = re.compile(
    r"<(?:svg|math|script|style|textarea|title|select|xmp|iframe|noembed|noframes|noscript|template)[\s>]"
    r'|<\w+ [^>]*?class="(?:reasoning|markdown-alert-title|footnote-ref|footnote-backref)"',
    re.IGNORECASE,
)
_MATH = re.compile(r'<(?:span|div) class="math \w+(?="[ >])')


class _Word(NamedTuple):
    """`spans` are its parts in the HTML. A formula is one word, with an empty span where a class may go."""

    text: str
    key: str
    spans: list[tuple[int, int]]


def lit_words(old_html: str, new_html: str) -> list[str]:
    return [word.text for word in _changed(old_html, new_html)]


def mark_changes(old_html: str, new_html: str) -> str:
    """`new_html` with `<mark class="changed">` around changed words, and that class on changed formulas."""
    spans: list[tuple[int, int]] = []
    for word in _changed(old_html, new_html):
        for start, end in word.spans:
            # Neighbours share a mark, so that a phrase reads as one.
            joined = spans and start - spans[-1][1] <= 1 and new_html[spans[-1][1] : start] in ("", " ")
            spans.append((spans.pop()[0] if joined else start, end))
    parts: list[str] = []
    position = 0
    for start, end in spans:
        marked = f'<mark class="changed">{new_html[start:end]}</mark>' if start < end else " changed"
        parts += new_html[position:start], marked
        position = end
    return "".join(parts) + new_html[position:]


def _changed(old_html: str, new_html: str) -> list[_Word]:
    words = list(_words(new_html))
    old_keys = [word.key for word in _words(old_html)]
    return [words[index] for index in changed_indexes(old_keys, [word.key for word in words])]


def _words(html: str) -> Iterator[_Word]:
    run: list[re.Match[str]] = []
    tokens = _TOKEN.finditer(html)
    for token in tokens:
        if token["text"]:
            run.append(token)
            continue
        formula, skipped = _MATH.match(token[0]), _SKIPPED.match(token[0])
        if formula or skipped or token["name"] not in _INLINE:
            yield from _words_of_run(run)
            run = []
        if formula:
            content = html[token.end() : _content_end(token, tokens)]
            place = token.start() + formula.end()
            # Case and punctuation matter in a formula.
            yield _Word(unescape(content), "<" + "".join(content.split()), [(place, place)])
        elif skipped and not token[0].endswith("/>"):
            _content_end(token, tokens)
    yield from _words_of_run(run)


def _content_end(opening: re.Match[str], tokens: Iterator[re.Match[str]]) -> int:
    """Reads `tokens` through the element's end tag."""
    depth = 1
    for token in tokens:
        if token["name"] and token["name"].lower() == opening["name"].lower():
            depth += -1 if token["slash"] else 1
            if not depth:
                return token.start()
    return len(opening.string)


def _words_of_run(run: list[re.Match[str]]) -> Iterator[_Word]:
    texts = [unescape(token[0]) for token in run]
    starts = list(accumulate(map(len, texts), initial=0))
    for word in find_words("".join(texts)):
        spans = []
        for index in range(bisect_right(starts, word.start()) - 1, bisect_right(starts, word.end() - 1)):
            start, end = run[index].span()
            if texts[index] != run[index][0]:  # A character reference is never cut.
                spans.append((start, end))
            else:
                shift = start - starts[index]
                spans.append((max(start, word.start() + shift), min(end, word.end() + shift)))
        yield _Word(word[0], word_key(word[0]), spans)
