"""cmark as an oracle, and the inputs on which we have decided to differ from it."""

import re

import paka.cmark

_PREFIX = r"(?:[ \t>]|[-+*][ \t]|\d+[.)][ \t])*"
#: Each pattern is wider than the fault that it names. docs/conformance.md explains them.
DECIDED_DIFFERENCES = {
    "space-only line after an empty item": r"(?:[-+*]|\d[.)])[ \t]*\n(?:[ \t>]*\n)*[ \t>]*[ \t]\n",
    "tab-indented fence": r"\t *(?:```|~~~)",
    "indent of a lazy line": (
        rf"(?m)^[ \t]*[-+*>\d].*(?:\n.+)*?(?:[`<].*(?:\n.+)*?\n[ \t>]*[ \t](?:.+\n)*?.*[`>]|\\\n[ \t])"
        rf"|^{_PREFIX}\[\w\]:.*(?:\n.+)*?\n[ \t>]*[ \t][^ \t\n]"
    ),
    "item that opens with only definitions": r"[-+*.)]\s[\s>]*\[\w\]:.*(?:\n.+)*?\n[ \t>]*\n",
    "code span after an unmatched backtick run": r"(?s)(?<!`)(`+)(?!`)(?!.*(?<!`)\1(?!`)).*`.*`.*`.*`",
    "blank label after a reference": r"\]\[\s+\]",
    "link around a link and brackets": r"(?s)\[.*\[.*\].*\[.*\].*\][(\[]",
}
_DECIDED = [re.compile(pattern) for pattern in DECIDED_DIFFERENCES.values()]


def cmark(text):
    return paka.cmark.to_html(text, breaks=True, safe=False)


def decided_to_differ(text):
    return any(pattern.search(text) for pattern in _DECIDED)
