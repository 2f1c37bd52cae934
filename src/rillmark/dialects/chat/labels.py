"""A label, or an outline's next letter, right under an item. The spec would add it to the item's text."""

from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item
from rillmark.dialects.chat.indents import WIDE_SPACES
from rillmark.engine.leaf import LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.patterns import pattern

_FIRST = r"[^\W\d_a-z]|\d{1,4} ?[^\W\d_]|[\u2600-\u27bf【\U0001f300-\U0001faff]"
#: `Green vegetables:`, `iOS:` or `10:00 AM:`, or a line in bold.
_LABEL = pattern(
    rf"(?:(?:(?:[*_`]{{1,3}}|(?={_FIRST}|\d))(?:[^:：。]|:\d){{1,80}}|[\w.-]{{1,30}})[:：][*_]{{0,3}}"
    r"|\*\*[^*]{1,80}\*\*(?: ?\([^()]{1,40}\))?:?)\s*\Z"
)
_TOTAL = pattern(r"\**(?:(?:Grand |Sub)?[Tt]otal|(?:Final )?[Aa]nswer|合[计計]|总计)[^:：]{0,24}[:：]")
#: `B. Tools`, `(b) Tools`, `IV. Tools`, `Step 2: Tools` and `二、工具`.
_OUTLINE = pattern(
    r"\*{0,2}(?:\(?([A-Za-z]|[IVX]{2,5}|[ivx]{2,5})"
    r"(?:\)|\.(?! ?[A-Za-z]\.)(?!(?<=[A-Z]\.) [a-z]))\*{0,2}[ \t]"  # not `e.g.` or `E. coli`
    r"|[A-Z][a-z]{0,11} ?(?:\d{1,3}|[A-Z])\*{0,2}(?: ?\([^()]{1,30}\))?(?::| [-–—] )"
    r"|(?:Day|Week|Step|Phase|Part) \d+\s*\Z"
    r"|\((\d{1,2})\) |\d{1,2}(?:\.\d{1,2})+\.? [A-Z]"
    r"|[（(]?([一二三四五六七八九十]{1,3})[、）)]|(\d{1,2})[．、]|第[\d一二三四五六七八九十]{1,3}[步章部节條条])"
)
_FIRST_OF_OUTLINE = ("A", "a", "I", "i", "1", "一")
#: `Total: 5`
_FIELD = pattern(rf"\*{{0,2}}(?={_FIRST})(?:[^\s:：。]{{1,20}}+ ?+){{1,4}}+(?::\*{{0,2}} |：)")
_BEGINNING = pattern(rf"\*{{0,2}}(?:{_FIRST})")
_SENTENCE = pattern(rf"\*{{0,2}}(?:{_FIRST}).*[.!?。:：]\*{{0,2}}\s*\Z")
#: An item that may break off in a sentence.
_GOES_ON = pattern(
    r"(?:[,，、(=→]| (?:an?|the|and|or|of|to|in|on|at|by|for|with|from|as|is|are|that|like|see))\s*\Z"
)
_OF_A_STEP = pattern(r"(?i)\b(?:this|these|following|example|output)\b")
_LEAD_IN = pattern(r"[:：]\**\s*\Z")
_TITLE = pattern(r"\A\*\*[^*]+\*\*\s*\Z")
_LONGEST = 400


def stands_apart(line: str) -> bool:
    line = line[:_LONGEST]
    return any(shape.match(line) for shape in (_LABEL, _OUTLINE, _FIELD, _SENTENCE))


def leaves_container(cursor: Cursor, plan: LinePlan, paragraph: ParagraphLeaf) -> bool:
    """Whether a lazy line begins a paragraph of its own. The further left of the item, the likelier."""
    line, above = cursor.text[cursor.first : cursor.first + _LONGEST], plan.above[-_LONGEST:]
    item, outline = plan.frames[-1], _OUTLINE.match(line)
    is_short_label = line.count(" ") < 3 and "," not in line and _LABEL.match(line)
    if cursor.char in WIDE_SPACES or (_GOES_ON.search(above[-20:]) and not (outline or is_short_label)):
        return False
    if type(item) is Item and cursor.gap < item.gap:
        if any(type(frame) is Item and frame.number is not None for frame in plan.frames[plan.kept : -1]):
            return stands_apart(line)  # or the list's next number would join it
        return _BEGINNING.match(line) is not None or line.rstrip().endswith(":") or stands_apart(line)
    if type(item) is Item and cursor.gap > item.gap and plan.kept == len(plan.frames) - 1:
        return False  # it is indented under the item, if too little
    if outline:  # unless it is one of the item's own choices
        is_first = outline.lastindex and outline[outline.lastindex] in _FIRST_OF_OUTLINE
        return not (is_first or any(map(_OUTLINE.match, paragraph.lines[-8:])))
    has_body = len(paragraph.lines) > 3 or any(map(stands_apart, paragraph.lines[1:]))
    if has_body or _LEAD_IN.search(above) or (_TITLE.match(above) and cursor.char != "*"):
        return False
    # A numbered item often has lines of its own, unindented.
    number = item.number if type(item) is Item else None
    if number is not None and (number == 1 or above.rstrip().endswith("?") or _OF_A_STEP.search(line)):
        return False
    return bool(_LABEL.match(line) or _TOTAL.match(line))
