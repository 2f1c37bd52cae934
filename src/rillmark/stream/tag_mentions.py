"""Tells a reasoning tag that marks a section from one that a sentence talks about.

Each test gives None where more text must tell.
"""

import re

from rillmark.inline.patterns import pattern

#: After an opener in the middle of an answer: a sentence about the tag, or too little to tell.
_SENTENCE_GOES_ON = pattern(r"(?P<undecided>(?:\.| [a-z]{0,9})?\Z)|[,:;]|\.(?!\.)| (?P<word>[a-z]{1,10})")
#: Where the model has used the tag before, only these words make a sentence of it.
_WORDS_ABOUT_TAGS = frozenset(
    ("and", "block", "blocks", "is", "marks", "opens", "or", "tag", "tags", "token")
)
_AFTER_CLOSER = pattern(r"([ \t]{0,8}+)(.{0,2})", re.DOTALL)
_QUOTING = tuple("`'\"“‘([{<（「『【/|=\\")
#: Not the number of an item.
_ENDS_THOUGHT = pattern(r"(?:[.!?。！？]|\A\s*`{3,})(?<!\A\d\.)[\s*_)\"”]*\Z")
_NAMES_A_TAG = pattern(r"[,.:;?)，。、：；）]|标签|標籤|标记|タグ|태그")
_ENDS_QUOTING = tuple("`'\"”’]}>」』】/|")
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
    if not has_ended and before.endswith(_QUOTING):
        return False
    after = _AFTER_CLOSER.match(text, end)
    assert after
    gap, following = after.groups()
    if not last and (not following or (len(following) < 2 and not following.isascii())):
        return None
    touches = has_ended or not before[-1].isspace()
    if following[:1] in "\r\n":
        return touches
    if _NAMES_A_TAG.match(following) or (not has_ended and following.startswith(_ENDS_QUOTING)):
        return False
    if gap:
        return touches and not following[0].islower()
    # Chinese and Japanese put no spaces around a word, and nor does emphasis.
    is_within_text = not before[-1:].isascii() and before[-1].isalpha() and following[0].isalpha()
    return has_ended or not (is_within_text or before[-1] == following[0] == "*")


def ends_message(text: str, end: int, *, last: bool, may_be_last: bool) -> bool | None:
    """For a tag after which only another message can come."""
    after = _AFTER_LAST_TAG.match(text, end)
    if after is None or after["header"]:
        return after is not None
    return may_be_last if last else None


def is_opened_in(line: str, opener: str) -> bool:
    """Whether a line has the opener, and not just a sentence about it."""
    tag = re.escape(opener)
    return re.search(rf"""(?i)\A *{tag}|{tag}(?![`'",.:;]| [a-z])""", line) is not None
