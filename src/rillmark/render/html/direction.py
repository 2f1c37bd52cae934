"""Which way a leaf runs. Its words decide, since an Arabic sentence may open with `Python`."""

from collections.abc import Sequence

from rillmark.inline.growing import GrowingInlines
from rillmark.inline.nodes import Inline, LineBreak
from rillmark.inline.patterns import pattern
from rillmark.render.html.escaping import escape

#: Hebrew, Arabic, Syriac, Thaana, N'Ko and their neighbours, with presentation forms, and Adlam.
_LETTERS = r"\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U0001e900-\U0001e95f"
RIGHT_TO_LEFT = pattern(f"[{_LETTERS}]")
_WORD = pattern(rf"([{_LETTERS}]+)|[^\W\d_{_LETTERS}]+")
#: Only the head of a leaf is read, so that a long one costs no more and does not turn round.
_HEAD_NODES, _HEAD_LENGTH = 24, 240
_DEFINITION = pattern(r"\[[^\[\]]+\]:")
RTL, LTR = ' dir="rtl"', ' dir="ltr"'

_LTR_CHARACTER = rf"[^\W{_LETTERS}]"
_INSIDE = rf"[^()\[\]<>{_LETTERS}]*"
_TERM = rf"(?:{_LTR_CHARACTER}|<{_INSIDE}>)(?:{_LTR_CHARACTER}|\({_INSIDE}\)|\[{_INSIDE}\]|<{_INSIDE}>)*+"
_BETWEEN_TERMS = r"[ .,:'=&°~/\\+#*%@$?|−-]++"
# A hyphen that touches a word only joins it, as in Hebrew's prefixes.
_SIGN_BEFORE = r"(?<![\w.-])(?:(?:~|\.\.?)?[/\\]{1,2}\.?|\*?\.|--|[-+−±][$€£.]?|[#@$%])"
_SIGN_AFTER = r"[+#*%]++|[/\\-]++(?!\w)|:[/\\]"
# A mere number belongs to the sentence around it.
_WORD_START = rf"(?<!{_LTR_CHARACTER})(?!\d++(?!{_LTR_CHARACTER}))"
#: A browser lays such a run out from left to right, but for the signs at its ends, as in `.NET` and `C++`.
_RUN = pattern(rf"(?:{_SIGN_BEFORE}|{_WORD_START}){_TERM}(?:{_BETWEEN_TERMS}{_TERM})*+(?:{_SIGN_AFTER})?")
#: Text with none of these can neither begin nor lengthen a run.
IN_RUN = pattern(rf"[^\s.,{_LETTERS}]")


def direction_of(inlines: Sequence[Inline]) -> str:
    """The attribute. Left to right needs one only where a browser would go by a first word that is not."""
    if type(inlines) is GrowingInlines:
        if inlines.is_ascii:
            return ""
        count = inlines.count_settled
        inlines = [*inlines.settled[: min(count, _HEAD_NODES)], *inlines.tail] if count else inlines.tail
    for node in inlines:
        if type(node) is str and not node.isascii() and RIGHT_TO_LEFT.search(node, 0, _HEAD_LENGTH):
            break
    else:
        return ""
    start = _after_definitions(inlines)
    text = "".join(
        [node[:_HEAD_LENGTH] for node in inlines[start : start + _HEAD_NODES] if type(node) is str]
    )
    words = _WORD.findall(text, 0, _HEAD_LENGTH)
    others = words.count("")
    if len(words) > others and (len(words) - others) * (3 if words[0] else 1) >= others:
        return RTL
    return LTR if words and words[0] else ""


def _after_definitions(inlines: Sequence[Inline]) -> int:
    """Those that show above a paragraph have no say: a later use removes them, and its tag stays."""
    start = 0
    for index, node in enumerate(inlines):
        if index == start and not (type(node) is str and _DEFINITION.match(node)):
            break
        if type(node) is LineBreak:
            start = index + 1
    return start


def right_to_left_html(text: str) -> str:
    """Prose in a leaf that runs that way."""
    parts: list[str] = []
    end = 0
    for run in _RUN.finditer(text):
        if not (run[0][0].isalnum() and run[0][-1].isalnum()):
            parts += escape(text[end : run.start()]), f"<span{LTR}>{escape(run[0])}</span>"
            end = run.end()
    return "".join(parts) + escape(text[end:])


def no_direction(inlines: Sequence[Inline]) -> str:
    return ""
