"""A sign at the start of a line that is content: `- > 30: high`, `>= 5`, and the `+` of a long sum."""

from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item
from rillmark.dialects.chat.indents import WIDE_SPACES
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.patterns import pattern

#: Not the number of a quoted list's item.
_AMOUNT = r"\**[-−+~≈]?[$€£¥₹]?\.?\d(?!\d*[.)](?:[ \t]|\Z))"
#: No one opens a quote so.
_NO_QUOTE = pattern(rf">=(?!=)|>{_AMOUNT}|>>> (?:import |from |[\w.]+(?:[(\[]| ?[-+*/=]))")
_COMPARISON = pattern(rf"> (?:{_AMOUNT}|[a-zα-ω][^:,]{{0,16}}: )")
#: The line above it, in a scale of ranges.
_RANGE = pattern(r"\**(?:[<≤≥>]=? ?[-$€£¥₹]?\d|[$€£¥₹]?[\d.,]+\S{0,3} ?(?:[-–~]|to) ?[$€£¥₹]?\d.*[:=→])")
#: A measure with a colon. Not a duration, since a quoted schedule has those.
_THRESHOLD = pattern(
    r"> (?:\d[\d.,]{0,8} ?(?:%|°[CF]?|years(?: old)?|[mk]g|lbs|[mck]m|mmHg|bpm|ms|[KMGT]B|(?:mg|mmol)/d?L): "
    r"|[5-9]\d: [A-D][-+]?\s*\Z)"
)
#: A bare number may be a year, a verse or a status code, so it takes a line above that announces a scale.
_BARE_THRESHOLD = pattern(r"> (?:\d{2,3}|\d\.\d+): ")
_SCALE = pattern(r"(?i).{0,60}\b(?:scores?|grades?|grading|scale|ranges|thresholds?|cutoffs?|bmi)\**:\**\s*")
#: Right after an item's marker: a number's sign, a sign that is being explained, or `# of users`.
_ITEM_TEXT = pattern(
    r"[-+] [$€£¥₹]?[\d.,]+ ?(?:[°%:]|\Z)"
    r"|[-+*>#] (?:[:=→–—]|\((?:[a-z]+ ?){1,3}\)|(?:of|for|means) |(?:add|subtract|multiplic)[a-z]*ion\b)"
)

_TERM = pattern(r"[-+]\s++(?!\*\*|\[|`|\$[^\d])([^\s:：=][^:：=]*)")
#: A few words, and no link, code or TeX. Its group is the right side.
_EQUATION = pattern(r"(?:[^\s<>!=`$\[?]+ ){0,5}[^\s<>!=`$\[?]*[=≈](?!=)([^`]*)")
_NUMBER = pattern(r"[$€£¥₹]?\d[\d.,]*+(?<!\.)(?!\) )")
_VALUE = pattern(r" *-?[$€£¥₹]?\d[\d.,]*(?: [^\s\d]{1,3}|[%€]|[^\x00-\u2e7f]{1,3})?")
_WORDS = pattern(r"[^\W\d_]{3}|[^\x00-\u2e7f]")
_SENTENCE = pattern(r"(?:\b[^\W\d_]{2,},? ){4}[^\W\d_]|, |\b(?:is|are|means|where|the|if)\b|[:：!?。*]\Z")
_RULE = pattern(r"-{3,}[ \t]*")
_LONGEST = 200
_UNDECIDED = (
    r">(?: ?[-−+~≈]?[$€£¥₹]?\.?(?:\d{1,9}[.)]?)?|="
    r"| \d[\d.,]{0,8}(?<!\.) ?(?:[%°/A-Za-z]{0,6}|years o?l?d?):?| [5-9]\d: (?:[A-D][-+]? ?)?)"
)


def _start_comparison(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    text, first = cursor.text, cursor.first
    is_likely = _follows_marker(plan) or _RANGE.match(plan.above)
    if not (
        _NO_QUOTE.match(text, first)
        or _THRESHOLD.match(text, first)
        or (is_likely and _COMPARISON.match(text, first))
        or (_BARE_THRESHOLD.match(text, first) and _SCALE.fullmatch(plan.above))
    ):
        return None
    return plan.previous if type(plan.previous) is ParagraphLeaf else ParagraphLeaf(cursor.line)


def _start_item_text(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    is_text = plan.opened and _ITEM_TEXT.match(cursor.text, cursor.first) and _follows_marker(plan)
    return ParagraphLeaf(cursor.line) if is_text else None


def _follows_marker(plan: LinePlan) -> bool:
    return bool(plan.opened) and type(plan.opened[-1]) is Item


def _start_term(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    """`+` is a rare bullet, and `-` the usual one, so that needs more to be a term."""
    above, paragraph = plan.above.strip(), plan.previous
    assert isinstance(paragraph, ParagraphLeaf)
    if above.endswith((":", "：", ".", "*")) or max(len(above), len(cursor.text)) > _LONGEST:
        return None
    if _RULE.fullmatch(cursor.text, cursor.first):  # under a column of numbers, and no heading's underline
        return paragraph if _TERM.fullmatch(above) else None
    term = _TERM.fullmatch(cursor.content().strip())
    if term is None or _SENTENCE.search(term[1]):
        return None
    if _TERM.fullmatch(above):
        return paragraph
    is_plus, has_words = term[0][0] == "+", _WORDS.search(term[1]) is not None
    two_above = paragraph.lines[-2].rstrip() if len(paragraph.lines) > 1 else ""
    equation = _EQUATION.fullmatch(f"{two_above} {above}" if two_above.endswith("=") else above)
    if equation is None or _VALUE.fullmatch(equation[1]):  # a column of numbers, or a value with remarks
        number = equation[1].strip() if equation else above
        is_column = _NUMBER.match(number) and _NUMBER.match(term[1])
        is_bare = not equation and _VALUE.fullmatch(above) and _VALUE.fullmatch(term[1])
        return paragraph if is_column and (is_plus or is_bare) else None
    is_remark = has_words and term[1][0].isupper() and equation[1].strip().islower()
    if is_remark or _SENTENCE.search(equation[1]) or term[0].endswith("."):
        return None
    opens_item = type(plan.parent) is Item and len(paragraph.lines) == 1  # under which bullets are usual
    if is_plus:
        return None if opens_item and "\t" in cursor.text else paragraph
    is_indented = cursor.indent > 0 or cursor.char in WIDE_SPACES
    return paragraph if not has_words or (is_indented and not opens_item) else None


LEADING_SIGNS = (
    BlockKind(">", _start_comparison, partial=_UNDECIDED),
    BlockKind(">-+*#", _start_item_text),
    BlockKind("-+" + WIDE_SPACES, _start_term, under_text=True),
    BlockKind("-+" + WIDE_SPACES, _start_term, deep=True, under_text=True),
)
