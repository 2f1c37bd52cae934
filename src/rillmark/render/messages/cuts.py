"""Where a line that is too long breaks: after a sentence, a clause or a word, and never inside a grapheme."""

import re
import unicodedata

from rillmark.render.layout.runs import FLAG_LETTERS, Runs, ends_in_half_a_flag, text_of

_SENTENCE = re.compile(r"[.!?…][\"'”’)\]]*\s+(?=[^\sa-z])|[。！？।][」』”）]*(?![」』”）。！？])\s*")
_CLAUSE = re.compile(r"[，、；]\s*")
_WORD = re.compile(r"[ \t\u3000]+")

#: Beside marks: joiners, Thai and Lao AM, Hangul vowels and finals, halfwidth voicing, skin tones and tags.
_JOINS_BACK = re.compile(
    "[\u200c\u200d\u0e33\u0eb3\u1160-\u11ff\ud7b0-\ud7ff\uff9e\uff9f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
)
#: Beside viramas: the joiner, Hangul initials, and signs that stand before a number or a consonant.
_JOINS_ON = re.compile("[\u200d\u1100-\u115f\ua960-\ua97f\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u0d4e]")
_VIRAMA = 9


def best_cut(runs: Runs, earliest: int, latest: int) -> int:
    """The best offset in a range. A link or a code span stays whole if it can."""
    text = text_of(runs)
    outside = "".join("X" * len(piece) if url or "code" in styles else piece for piece, (styles, url) in runs)
    for pattern, within in ((_SENTENCE, outside), (_WORD, outside), (_CLAUSE, outside), (_WORD, text)):
        ends = [found.end() for found in pattern.finditer(within, earliest, latest + 1)]
        for end in reversed(ends):
            if end <= latest and _is_boundary(text, end):
                return end
    return grapheme_end(text, latest)


def grapheme_end(text: str, latest: int) -> int:
    """0 if the first grapheme goes on beyond `latest`."""
    return next((end for end in range(latest, 0, -1) if _is_boundary(text, end)), 0)


def _is_boundary(text: str, offset: int) -> bool:
    """Stricter than Unicode's rules (UAX #29), which need tables that Python lacks."""
    if offset >= len(text):
        return True
    # A space that carries a mark cannot open a message, which would be trimmed.
    before, after = text[offset - 1], text[offset : offset + 2].removeprefix(" ")[:1] or " "
    if unicodedata.category(after) in ("Mn", "Mc", "Me") or _JOINS_BACK.match(after):
        return False
    if _JOINS_ON.match(before) or unicodedata.combining(before) == _VIRAMA:
        return False
    return not (after in FLAG_LETTERS and ends_in_half_a_flag(text[:offset]))
