"""cmark as an oracle, and the inputs on which we have decided to differ from it.

A document that differs is shrunk until every character is needed, without bringing in the pattern of a
decided difference. It must then match such a pattern. The character that caused the difference is removed
from the whole document, and the rest is compared again.
"""

import re
from functools import partial

import multimark
import paka.cmark

import rillmark

_MARKER = r"(?:[-+*]|\d+[.)])"
_CONTAINER = rf"(?:>|{_MARKER}\s|\[\^[^\]]+\]:)"
_BLANK_LINE = r"\n[ \t>]*\n"
_DELIMITER_ROW = r"\n[ \t>]*(?!-\s)(?=[ \t|:]*-)[|:-][ \t]*[|:-][ \t|:-]*(?![^\n])"
#: Each pattern ends at a character that the difference needs. docs/conformance.md explains them.
DECIDED_DIFFERENCES = {
    "space-only line after an empty item": rf"{_MARKER}[ \t]*\n[ \t>]*[ \t](?=\n)",
    "tab-indented fence": r"(?s)\t(?= *(?:```|~~~).*\n[ \t>]*[ \t])",
    "indent of a lazy line": (
        rf"(?s){_CONTAINER}.*(?:\\\n|\]:(?:(?!{_BLANK_LINE}).)*\n|`.*\n(?=.*`)|<.*\n(?=.*>)|\]\(.*\n(?=.*\)))"
        r"[ \t>]*[ \t](?=\S)"
    ),
    "definition beside a blank line in an item": (
        rf"(?s){_MARKER}\s(?:.*\s)?\[.+\]:.+{_BLANK_LINE}|{_MARKER}\s.*{_BLANK_LINE}[ \t>]+\[[^\n]+\]:"
    ),
    "code span after an unmatched backtick run": r"(?s)(?<!`)(`+)(?!`)(?=(?:.*?[^`]`){4})",
    "blank label after a reference": r"\]\[\s+(?=\])",
    "link around a link and brackets": r"(?s)\[(?=.*\[.*\].*\[.*\].*\][(\[])",
    "raw HTML that cmark's scanner misses": (
        r"(?s)<!--(?=.*<!)|<!--.*-(?=-->)|<!\[CDATA\[.*\](?=\]\]>)|<\?.*\?(?=\?>)"
    ),
    "escaped reference outside text": r"(?s)(?:\][(:]|```|~~~).*\\&(?=#?\w+;)",
    "line ending in an image's description": r"(?s)!\[.*(?:&#10;|<.*\n(?=.*>.*\]))",
    "empty title": r"(?s)\][(:].*\s(?:\"\"|''|\(\))",
    "whitespace in a pointed address": r"\][(:][\s>]*<(?:[ \t]|.*(?:[ \t](?=>)|\\\n))",
    "control character": r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f]",
}
#: The same for cmark-gfm, which is built on CommonMark 0.29.
DECIDED_GFM_DIFFERENCES = {
    "task with another marker on its line": (
        rf"{_CONTAINER}[ \t]*{_MARKER}[ \t]+\[(?=[ xX]\][ \t])|{_MARKER}[ \t]+\[ \].*\[[xX]\]"
        rf"|\S[ \t]*\n(?: {{4}}| *\t)[ \t]*\w?{_MARKER} \[(?=[ xX]\][ \t])"
    ),
    "lone tag on a lazy line": rf"(?s){_CONTAINER}.*\S[ \t]*\n[ \t>]*<(?=/?\w+\s*>(?![^\n]))",
    "definition or escaped pipe above a header": rf"(?:\\\||\]:)(?=.*(?:\n.+)+{_DELIMITER_ROW})",
    "table after a delimiter row that did not fit": rf"{_DELIMITER_ROW}(?=(?:\n.+)*{_DELIMITER_ROW})",
    "lazy header row": rf"(?s){_CONTAINER}.*\n[ \t>]*[ \t](?=\|[^\n]*{_DELIMITER_ROW})",
    "malformed address": r"www\.(?![a-zA-Z0-9])|@(?=\.|\S*@)|(?:mailto|xmpp):@|[.+_:-](?=mailto:|xmpp:)",
    "tightness after an empty footnote, a table without rows or a rule": (
        rf"(?s){_MARKER}\s.*(?:\[\^\w+\]:(?=[ \t]*\n)|{_DELIMITER_ROW}(?=\n)|(?:- *){{3}}(?={_BLANK_LINE}))"
    ),
    "emphasis by the older rules": r"(?s)\*.*_.*\*\*.*_.*\*\*",
    "space-only line in a footnote": r"(?s)\[\^\w+\]:.*\n[ \t>]*[ >](?=\n)",
    "footnote defined inside its namesake": r"(?is)(\[\^\w+\]:).*\1",
    "bracket or whitespace in a footnote's label": r"\[\^(?=[^\]]*[\[\s])|\[\s+\^",
}


def cmark(text):
    return paka.cmark.to_html(text, breaks=True, safe=False)


def cmark_gfm(text):
    """cmark-gfm's HTML, with checkboxes spelled as the GFM spec prints them."""
    extensions = ["table", "strikethrough", "autolink", "tagfilter", "tasklist"]
    html = multimark.markdown_to_html(text, unsafe=True, footnotes=True, extensions=extensions)
    return re.sub(
        r'<input type="checkbox"( checked="")? disabled="" />', r'<input\1 disabled="" type="checkbox">', html
    )


ORACLES = {
    "commonmark": (cmark, DECIDED_DIFFERENCES),
    "gfm": (cmark_gfm, DECIDED_GFM_DIFFERENCES | DECIDED_DIFFERENCES),
}


def differences(text, dialect):
    """Each difference from the oracle: its name, or None if it is not a decided one, and a small example.

    A decided difference must not hide another. So shrinking may not bring in a pattern that the text
    lacks, and once a cause is known, it is taken out and the rest compared again.
    """
    oracle, decided = ORACLES[dialect]

    def differs(candidate):
        return rillmark.to_html(candidate, dialect=dialect, unsafe=True) != oracle(candidate)

    def differs_without(patterns, candidate):
        return differs(candidate) and not any(re.search(pattern, candidate, re.ASCII) for pattern in patterns)

    while differs(text):
        lacking = [pattern for pattern in decided.values() if not re.search(pattern, text, re.ASCII)]
        small, places = shrink(text, partial(differs_without, lacking))
        for name, pattern in decided.items():
            if found := re.search(pattern, small, re.ASCII):
                yield name, small
                cause = places[found.end() - 1]
                text = text[:cause] + text[cause + 1 :]
                break
        else:
            yield None, small
            return


def undecided_differences(text, dialect):
    return [small for name, small in differences(text, dialect) if name is None]


def shrink(text, holds):
    """A part of `text` that `holds` and needs all its characters, and their places in `text`."""
    places, length = list(range(len(text))), None
    while length != len(text):
        length = len(text)
        for size in (16, 8, 4, 3, 2, 1):
            start = 0
            while start + size <= len(text):
                if holds(shorter := text[:start] + text[start + size :]):
                    text = shorter
                    del places[start : start + size]
                else:
                    start += size if size > 4 else 1
    return text, places
