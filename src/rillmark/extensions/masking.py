"""Masks the matches of patterns in text, in inline content as it reads, and in the fields of a value."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import cache, cached_property
from html import unescape
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import unquote

from rillmark.extensions.partial_matches import partial_pattern, spans_lines
from rillmark.inline import nodes
from rillmark.inline.nodes import Inline, merge_text, plain_text
from rillmark.vocabulary import INLINE_ENDS, INLINE_STARTS, FootnoteRef, Math

_Range: TypeAlias = tuple[int, int]
#: Each range with its mask.
_Found: TypeAlias = dict[_Range, str]

#: In growing text, a pattern can look behind by so many characters.
CONTEXT = 100
#: A possible match that is this long is read again only when it has grown by a quarter.
COSTLY = 400
#: Markup that shows as text until it is complete: a link's address, a tag, an entity, a delimiter.
_OPEN_MARKUP = re.compile(r"\]\([^()\s]*\)?|</?[a-z]{0,8}(?:>|\Z)|&#?\w*\Z|==|[*_~`$^\\\[\]]")
#: What an output or a browser decodes or drops: in an address, in TeX and in raw HTML. Also a citation.
_ENCODED = re.compile(r"%[0-7][0-9a-fA-F]|&#?\w{1,32};|\\(?=[\W_])|</?[a-zA-Z][^<>]*>|\[\d{1,4}\]")
#: Both of those begin with one of these.
_SIGN = re.compile(r"[][<&=*_~`$^\\%]")
#: Underscores of a secret that the parser took for emphasis.
_UNDERSCORES = {"em": "_", "strong": "__"}
#: The field that holds a node's words, for the nodes that stay what they are with other words.
_WORDS = {nodes.CodeSpan: "text", nodes.Image: "alt", Math: "tex"}
#: Fields that the text does not fill, and inline content, which is read as a whole.
_SKIPPED = frozenset(("alignments", "cells", "inlines", "kind", "marker", "name", "role", "style"))
#: Fields in which the parser or an extension may have changed the case.
_FOLDED = frozenset(("attributes", "label", "lang", "unresolved"))


class Secret(NamedTuple):
    pattern: re.Pattern[str]
    mask: str


class Masking:
    """Text that is `arriving` also loses its end, as far as that may be the beginning of a match.

    `before` is the text ahead of some inline content, for a pattern that looks behind.
    """

    def __init__(self, secrets: Sequence[Secret]) -> None:
        self.secrets, self.is_ascii = secrets, all(each.mask.isascii() for each in secrets)
        self._partials = [partial_pattern(each.pattern) for each in secrets]
        self.spanning = [each for each in secrets if spans_lines(each.pattern)]
        self.looks_behind = any("(?<=" in each.pattern.pattern for each in self.spanning)

    def value(self, value: Any, *, arriving: bool = False) -> Any:
        """A string, or all the strings in an event, a node or a collection."""
        if isinstance(value, str):
            found, held = self._found([value], ""), self._held([value], "") if arriving else []
            return "".join(self._shown(value, found, held)) if found or held else value
        if isinstance(value, dict):
            return {self.value(key): self.value(item, arriving=arriving) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(self.value(item, arriving=arriving) for item in value)
        changes = {}
        for name in _written_fields(value.__class__):
            masking, old = self._in_any_case if name in _FOLDED else self, getattr(value, name)
            if (new := masking.value(old, arriving=arriving)) != old:
                changes[name] = new
        return replace(value, **changes) if changes else value

    def inlines(self, inlines: Sequence[Inline], before: str = "", *, arriving: bool = False) -> list[Inline]:
        words = list(map(words_of, inlines))
        text, found = "".join(words), self._found(words, before)
        written = [
            _UNDERSCORES.get(getattr(node, "style", ""), word)
            for node, word in zip(inlines, words, strict=True)
        ]
        for pattern, mask in self.secrets if written != words else ():
            if more := _spans(pattern, "".join(written), before):
                spans = _as_written(zip(words, written, strict=True), more)
                found |= {span: mask for span in spans if span[0] < span[1]}
        held = self._held(words, before) if arriving else []
        if found or held:
            inlines = _reworded(inlines, words, self._shown(text, found, held))
        return [node if isinstance(node, str) else self.value(node) for node in inlines]

    def lines(self, lines: list[str], before: str, ending: str) -> list[str]:
        """What shows in place of each character and line feed. Each line is also matched on its own."""
        words = [piece for line in lines for piece in (line, "\n")][: -1 if ending == "cut" else None]
        text, found = "".join(words), self._found(words, before)
        if ending == "cut":
            return [*self._shown(text, found, self._held(words, before)), ""]
        held = []
        for pattern, mask in self.spanning:
            for start, _ in _matches(partial_pattern(pattern), text, before, at_end=True):
                if ending == "line":
                    held.append((start, len(text)))
                elif "\n" in text[start:].strip() and not any(at <= start < end for at, end in found):
                    found[start, len(text)] = mask  # most likely a secret that lacks its end
        return self._shown(text, found, held)

    def undecided(self, words: list[str], before: str) -> int:
        """How many of the last characters more text may yet make part of a match."""
        held = self._held(words, before)
        if not held:
            return 0
        start, end = _merged([*self._found(words, before), *held])[-1]
        return end - start

    @cached_property
    def _in_any_case(self) -> "Masking":
        return Masking(
            [Secret(re.compile(old.pattern, old.flags | re.I), mask) for old, mask in self.secrets]
        )

    def _found(self, words: list[str], before: str) -> _Found:
        """Markup may split a match, or be all that parts it from the word before."""
        text, found = "".join(words), {}
        for pattern, mask in self.secrets:
            spans, offset = list(_matches(pattern, text, before)), 0
            for piece in filter(None, words) if len(words) > 1 else ():
                if piece != "\n":
                    spans += ((offset + start, offset + end) for start, end in _matches(pattern, piece))
                offset += len(piece)
            for start, end in spans:
                if text.find(mask, max(end - len(mask), 0), start + len(mask)) < 0:  # it is no mask already
                    found[start, end] = mask
        return found

    def _held(self, words: list[str], before: str) -> list[_Range]:
        text, last = "".join(words), next(filter(None, reversed(words)), "")
        starts: list[int] = []
        for partial in self._partials:
            starts += (start for start, _ in _matches(partial, text, before, at_end=True))
            if len(last) < len(text):
                starts += (len(text) - len(last) + start for start, _ in _matches(partial, last, at_end=True))
        return [(min(starts), len(text))] if starts else []

    def _shown(self, text: str, found: _Found, held: list[_Range]) -> list[str]:
        """What shows in place of each character."""
        shown, masks = list(text), {start: found[start, end] for start, end in sorted(found)}
        for start, end in _merged([*found, *held]):
            shown[start:end] = [""] * (end - start)
            shown[start] = "" if held and end == len(text) else masks[start]
        return shown


def words_of(node: Inline) -> str:
    """Tags and footnote marks may stand inside a word."""
    return "" if isinstance(node, nodes.RawHtml | FootnoteRef) else plain_text([node])


def _spans(pattern: re.Pattern[str], text: str, before: str, at_end: bool = False) -> list[_Range]:
    skip, least = len(before), len(before) + len(text) if at_end else 0
    found = pattern.finditer(before + text, skip)
    return [(each.start() - skip, each.end() - skip) for each in found if each[0] and each.end() >= least]


def _matches(pattern: re.Pattern[str], text: str, before: str = "", at_end: bool = False) -> Iterator[_Range]:
    """In the text as it stands, as it will read once its open markup has closed, and once it is decoded."""
    if before.endswith("\n"):  # for `^`
        yield from _matches(pattern, text, "", at_end)
    yield from _spans(pattern, text, before, at_end)
    for markup, read in ((_OPEN_MARKUP, lambda _: ""), (_ENCODED, _decoded)) if _SIGN.search(text) else ():
        bare = markup.sub(read, text)
        if bare != text and (found := _spans(pattern, bare, before, at_end)):
            pieces: list[tuple[str, ...]] = []
            at = 0
            for each in markup.finditer(text):
                pieces += (each.string[at : each.start()],) * 2, (each[0], read(each))
                at = each.end()
            yield from _as_written([*pieces, (text[at:], text[at:])], found)


def _decoded(encoded: re.Match[str]) -> str:
    return "" if encoded[0][0] in "\\<[" else unescape(unquote(encoded[0]))


def _as_written(pieces: Iterable[tuple[str, ...]], found: list[_Range]) -> Iterator[_Range]:
    """Each piece is a text and its reading. These ranges of the readings become ranges of the texts."""
    places: list[_Range] = []
    at = 0
    for text, read in pieces:
        end = at + len(text)
        places += pairwise(range(at, end + 1)) if text == read else [(at, end)] * len(read)
        at = end
    return ((places[start][0], places[end - 1][1]) for start, end in found)


def _merged(ranges: Iterable[_Range]) -> list[_Range]:
    merged: list[_Range] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _reworded(inlines: Sequence[Inline], words: list[str], shown: list[str]) -> list[Inline]:
    """A link or a span whose words change becomes plain text, since its address or markup may repeat them."""
    result: list[Inline] = []
    opened: list[int] = []
    changed_at = -1  # the length of the result at the latest change
    places = pairwise(accumulate(map(len, words), initial=0))
    for node, old, (start, end) in zip(inlines, words, places, strict=True):
        if (new := "".join(shown[start:end])) != old:
            changed_at, field = len(result), _WORDS.get(type(node))
            result += [replace(node, **{field: new}) if field else new] if new else []  # type: ignore[type-var]
        elif isinstance(node, INLINE_STARTS):
            opened.append(len(result))
            result.append(node)
        elif isinstance(node, INLINE_ENDS) and opened and changed_at > (first := opened.pop()):
            if isinstance(node, nodes.StyleEnd) and len(result) > first + 1:
                result.append(node)
            else:
                del result[first]
                changed_at -= 1
        else:
            result.append(node)
    return merge_text(result)


@cache
def _written_fields(kind: type) -> list[str]:
    given = [each for each in fields(kind) if each.init] if is_dataclass(kind) else []
    return [each.name for each in given if each.name not in _SKIPPED and each.type not in (int, bool)]
