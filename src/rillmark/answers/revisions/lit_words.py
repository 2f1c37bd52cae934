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
#: An operator is one word, so that `<` in place of `<=` is lit.
_SIGNS = re.compile(r"[-+*/%=<>!&|^~?]+|\S")


class _Word(NamedTuple):
    """`spans` are its parts in the HTML. A formula is one word, with an empty span where a class may go.

    A sign has no `key`.
    """

    text: str
    key: str
    spans: list[tuple[int, int]]
    in_code: bool = False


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
    old, new = list(_words(old_html)), list(_words(new_html))
    places = [index for index, word in enumerate(new) if word.key]
    old_keys = [word.key for word in old if word.key]
    lit = {places[index] for index in changed_indexes(old_keys, [new[index].key for index in places])}
    if any(word.in_code for word in new):  # where signs and case count too
        exactly = changed_indexes([word.text for word in old], [word.text for word in new])
        lit.update(index for index in exactly if new[index].in_code)
    return [new[index] for index in sorted(lit)]


def _words(html: str) -> Iterator[_Word]:
    run: list[tuple[re.Match[str], bool]] = []
    tokens, in_code = _TOKEN.finditer(html), False
    for token in tokens:
        if token["text"]:
            run.append((token, in_code))
            continue
        if token["name"] == "code":
            in_code = not token["slash"]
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


def _words_and_signs(text: str) -> Iterator[re.Match[str]]:
    position = 0
    for word in find_words(text):
        yield from (*_SIGNS.finditer(text, position, word.start()), word)
        position = word.end()
    yield from _SIGNS.finditer(text, position)


def _words_of_run(run: list[tuple[re.Match[str], bool]]) -> Iterator[_Word]:
    texts = [unescape(token[0]) for token, _ in run]
    starts = list(accumulate(map(len, texts), initial=0))
    for word in _words_and_signs("".join(texts)):
        spans = []
        for index in range(bisect_right(starts, word.start()) - 1, bisect_right(starts, word.end() - 1)):
            token, in_code = run[index]
            start, end = token.span()
            if texts[index] != token[0]:  # A character reference is never cut.
                spans.append((start, end))
            else:
                shift = start - starts[index]
                spans.append((max(start, word.start() + shift), min(end, word.end() + shift)))
        yield _Word(word[0], "" if word.re is _SIGNS else word_key(word[0]), spans, in_code)
