"""Reads SEARCH/REPLACE markers."""

import re
from collections.abc import Iterator, Sequence

from ..engine.leaves.bare_edit import REPLACE_MARKER, SEARCH_MARKER
from .kinds import Replacement
from .problems import Refusal

_DIVIDER = re.compile(r"={5,9}[ \t]*\Z")
#: What a model may have meant as a marker.
MARKER_LIKE = re.compile(
    r"\s*(?:(?:<{2,}|>{2,})\s*(?i:search|replace|original|updated)\W*"
    r"|(?:<{4,}|>{4,})\s*(?:SEARCH|REPLACE)\b.*|-{5,} ?SEARCH\s*|[+=]{5,} ?REPLACE\s*)\Z"
)
MALFORMED = "malformed marker: expected <<<<<<< SEARCH, ======= and >>>>>>> REPLACE, each on its own line"


def read_replacements(lines: Sequence[str], first_line: int, path: str) -> Iterator[Replacement]:
    """`first_line` is the answer's line number for `lines[0]`."""
    opener: int | None = None
    for index, text in enumerate(lines):
        if opener is None:
            if SEARCH_MARKER.match(text):
                opener = index
            elif MARKER_LIKE.match(text):
                raise Refusal(MALFORMED, first_line + index)
            elif text.strip() and not _only_names(text, path):
                raise Refusal("text outside the SEARCH and REPLACE markers", first_line + index)
        elif REPLACE_MARKER.match(text):
            yield _replacement(lines[opener : index + 1], first_line + opener, path)
            opener = None
        elif SEARCH_MARKER.match(text):
            raise Refusal("a second SEARCH marker comes before >>>>>>> REPLACE", first_line + index)
    if opener is not None:
        raise Refusal("the SEARCH marker has no >>>>>>> REPLACE", first_line + opener)


def _only_names(text: str, path: str) -> bool:
    """Whether the line is the file's name, bare or in a comment."""
    label = r"(?i:(?:file ?(?:name|path)?|path)\s*[:=]\W*)?"
    return bool(re.fullmatch(rf"\W*{label}{re.escape(path)}\W*", text))


def _replacement(lines: Sequence[str], line: int, path: str) -> Replacement:
    dividers = [index for index, text in enumerate(lines) if _DIVIDER.match(text)]
    if not dividers:
        raise Refusal("no ======= between the SEARCH and REPLACE markers", line)
    if len(dividers) > 1:
        # A heading's underline is no divider if its length differs from that of both markers.
        widths = {lines[0].count("<"), lines[-1].count(">")}
        dividers = [index for index in dividers if {lines[index].count("=")} == widths]
    if len(dividers) != 1:
        raise Refusal("ambiguous: more than one ======= line could end the search text", line)
    return Replacement(line, path, tuple(lines[1 : dividers[0]]), tuple(lines[dividers[0] + 1 : -1]))
