"""Styled text, and what makes the model's text inert."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

#: The escape sequences before and after a text.
Pen: TypeAlias = tuple[str, str]
Span: TypeAlias = tuple[str, Pen]
Range: TypeAlias = tuple[int, int]

PLAIN: Pen = ("", "")

_ACTIVE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PICTURES = {chr(code): chr(0x2400 + code) for code in range(32)} | {"\x7f": "␡"}


def inert(text: str) -> str:
    """Replace what a terminal would obey with a visible sign. Tabs and line feeds stay."""
    if text.isprintable():
        return text
    return _ACTIVE.sub(lambda found: _PICTURES.get(found[0], "\ufffd"), text)


def inert_line(text: str) -> str:
    return inert(text).replace("\n", " ").replace("\t", " ")


def text_of(spans: Iterable[Span]) -> str:
    return "".join([text for text, _ in spans])


def painted(text: str, pen: Pen) -> str:
    return f"{pen[0]}{text}{pen[1]}" if text else ""


def after(spans: Sequence[Span], offset: int) -> list[Span]:
    for index, (text, pen) in enumerate(spans):
        if offset < len(text):
            return [(text[offset:], pen), *spans[index + 1 :]]
        offset -= len(text)
    return []


def paint_ranges(spans: Iterable[Span], ranges: Iterable[Range]) -> Iterator[str]:
    """Each of the ascending ranges with its escape sequences, so that it stands on its own."""
    unread = iter(spans)
    text, pen = "", PLAIN
    span_start = span_end = 0
    for start, end in ranges:
        parts: list[str] = []
        current = PLAIN
        while start < end:
            while span_end <= start:
                text, pen = next(unread)
                span_start, span_end = span_end, span_end + len(text)
            if pen != current:
                parts += current[1], pen[0]
                current = pen
            parts.append(text[start - span_start : end - span_start])
            start = span_end
        yield "".join(parts) + current[1]
