"""A sign at the start of a line that is content: `- > 30: high`, `>= 5`, and the `+` of a long sum."""

from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item
from rillmark.dialects.chat.indents import WIDE_SPACES
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.patterns import pattern

#: Not the number of a quoted list's item.
_AMOUNT = r"[-−+~≈]?[$€£¥₹]?\.?\d(?!\d*[.)](?:[ \t]|\Z))"
#: No one opens a quote so.
_NO_QUOTE = pattern(rf">=(?!=)|>{_AMOUNT}|>>> (?:import |from |[\w.]+(?:[(\[]| ?[-+*/=]))")
_COMPARISON = pattern(rf"> {_AMOUNT}")
#: The line above it, in a scale of ranges.
_RANGE = pattern(r"\**(?:[<≤≥>]=? ?[-$€£¥₹]?\d|[$€£¥₹]?[\d.,]+\S{0,3} ?(?:[-–~]|to) ?[$€£¥₹]?\d)")
#: Right after an item's marker: a number's sign, a sign that is being explained, or `# of users`.
_ITEM_TEXT = pattern(rf"[-+] {_AMOUNT}|[-+*>#] (?:[:=→–—]|\((?:[a-z]+ ?){{1,3}}\)|(?:of|for|means) )")

_NUMBER = r"[$€£¥₹]?\d[\d.,]*"
_TERM = pattern(r"[-+]\s++(?!\*\*|\[[ xX]\]|`)[^\s:：=][^:：=]*\Z")
_EQUATION = pattern(r"[^<>!=`]*(?:[=≈]|\A[-+]\s)([^=`]*)\Z")
_STARTS_WITH_NUMBER = pattern(rf"(?:[-+]\s+)?{_NUMBER}(?![\d.,]*[.)] )")
_ONLY_NUMBER = pattern(rf" *-?{_NUMBER} ?(?:\S{{1,3}})?")
_WORDS = pattern(r"[^\W\d_]{3}|[^\x00-\u2e7f]")
_SENTENCE = pattern(r"(?:\b[^\W\d_]{2,},? ){4}[^\W\d_]")
_ENDINGS = tuple(":：.!?。*")
_LONGEST = 200


def _start_comparison(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    text, first = cursor.text, cursor.first
    is_likely = _follows_marker(plan) or _RANGE.match(plan.above)
    if not (_NO_QUOTE.match(text, first) or (is_likely and _COMPARISON.match(text, first))):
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
    if above.endswith(_ENDINGS) or max(len(above), len(cursor.text)) > _LONGEST:
        return None
    term = cursor.content().strip()
    equation = _EQUATION.match(above)
    if not (equation or (_STARTS_WITH_NUMBER.match(above) and _STARTS_WITH_NUMBER.match(term))):
        return None
    if not _TERM.match(term) or term.endswith(_ENDINGS) or _SENTENCE.search(term):
        return None
    in_item = type(plan.parent) is Item
    if (above[0] in "+-" and above[1:2].isspace()) or not _WORDS.search(term):
        is_term = True
    elif equation is None or _ONLY_NUMBER.fullmatch(equation[1]) or _SENTENCE.search(equation[1]):
        is_term = term[0] == "+" and _STARTS_WITH_NUMBER.match(term) is not None  # else it explains
    elif term[0] == "+":
        is_term = not (in_item and "\t" in cursor.text)
    else:
        is_indented = cursor.indent > 0 or cursor.char in WIDE_SPACES
        is_term = is_indented and not (in_item and len(paragraph.lines) == 1)
    return paragraph if is_term else None


LEADING_SIGNS = (
    BlockKind(">", _start_comparison, partial=r">(?: ?[-−+~≈]?[$€£¥₹]?\.?(?:\d{1,9}[.)]?)?|=)"),
    BlockKind(">-+*#", _start_item_text),
    BlockKind("-+" + WIDE_SPACES, _start_term, under_text=True),
    BlockKind("-+" + WIDE_SPACES, _start_term, deep=True, under_text=True),
)
