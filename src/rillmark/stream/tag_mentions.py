"""Tells a reasoning tag that marks a section from one that a sentence talks about.

Each test gives None where more text must tell.
"""

import re
from typing import Literal

from rillmark.inline.patterns import pattern

#: After an opener in the middle of an answer: a sentence about the tag, or too little to tell.
_SENTENCE_GOES_ON = pattern(r"(?P<undecided>(?:\.| [a-z]{0,9})?\Z)|[,:;]|\.(?!\.)| (?P<word>[a-z]{1,10})")
#: Where the model has used the tag before, only these words make a sentence of it.
_WORDS_ABOUT_TAGS = frozenset(
    ("and", "block", "blocks", "is", "marks", "opens", "or", "tag", "tags", "token")
)
_AFTER_CLOSER = pattern(r"([ \t]{0,8}+)(.{0,2})", re.DOTALL)
_QUOTING = tuple("'“‘([{<（「『【/|=\\")
#: Not the number of an item, nor the end of a pattern.
_ENDS_THOUGHT = pattern(r"(?:[.!?。！？]|\A\s*`{3,})(?<!\A\d\.)(?<!\.[*+]\?)[\s*_)\"”]*\Z")
_NAMES_A_TAG = pattern(
    r"[,.:;?)\\，。、：；）を를는]|标签|標籤|标记|之[前后後]|[前后後]面|の[前後]|タグ|태그|이[후전]"
)
_SHOWS_BARE_FORMAT = pattern(r" analysis(?:[A-Z]|…|\.\.)")
_ENDS_QUOTING = tuple("'”’]}>」』】/|")
_CJK = pattern(r"[^\W\0-\u2e7f]{2}")
_AFTER_LAST_TAG = pattern(r"\s{0,8}+(?:(?P<header><\|(?:start|channel)\|>)|(?:<(?:\|[a-z]{0,7}\|?)?)?\Z)")


def opens(text: str, end: int, *, is_known: bool) -> bool | None:
    """For an opener that ends there, at the start of a line in the middle of an answer."""
    sentence = _SENTENCE_GOES_ON.match(text, end)
    if sentence is None:
        return True
    if sentence["undecided"] is not None:
        return None
    return is_known and sentence["word"] is not None and sentence["word"] not in _WORDS_ABOUT_TAGS


def closes_alone(before: str, text: str, end: int, *, last: bool) -> bool | None:
    """For a closer without an opener, with this much of its line before it."""
    has_ended = not before.strip() or _ENDS_THOUGHT.search(before) is not None
    is_within_marks = before.count('"') % 2 or before.count("**") % 2 or before.count("“") > before.count("”")
    if is_within_marks or (not has_ended and before.endswith(_QUOTING)):
        return False
    if text[end - 1].isalpha() and _SHOWS_BARE_FORMAT.search(before):
        return False
    after = _AFTER_CLOSER.match(text, end)
    assert after
    gap, following = after.groups()
    if not last and (not following or (len(following) < 2 and not following.isascii())):
        return None
    first = following[:1].strip()  # of the answer, if that goes on on this line
    if _NAMES_A_TAG.match(following) or (gap and first.islower()):
        return False
    if has_ended:
        return True
    if before[-1].isspace() or before[-1] in ",:，、：":  # as before a word of the sentence
        ends_result = before[-1].isspace() and (before.rstrip()[-1].isdigit() or before.rstrip()[-1] == "$")
        return (not gap and (first.isupper() or first in ("`", "#"))) or (ends_result and not first)
    # Chinese and Japanese put no spaces around a word.
    return not (following.startswith(_ENDS_QUOTING) or _CJK.match(before[-1] + first))


def what_follows(text: str, end: int, *, last: bool) -> Literal["text", "header", "nothing"] | None:
    """For a tag that ends a message."""
    after = _AFTER_LAST_TAG.match(text, end)
    if after is None or after["header"]:
        return "header" if after else "text"
    return "nothing" if last else None


def is_opened_in(line: str, opener: str) -> bool:
    """Whether a line has the opener, and not just a sentence about it."""
    tag = re.escape(opener)
    return re.search(rf"""(?i)\A *{tag}|{tag}(?![`'",.:;]| [a-z])""", line) is not None
