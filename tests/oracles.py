"""cmark as an oracle, and the inputs on which we have decided to differ from it."""

import re

import multimark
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
#: The same for cmark-gfm, which is built on CommonMark 0.29.
DECIDED_GFM_DIFFERENCES = {
    "task after another marker on its line": r"(?:>|[-+*.)][ \t]|\]:).*[-+*.)][ \t]+\[[ x]\]",
    "lone tag on a lazy line": r"(?s)[-+*>.:)].*\S[ \t]*\n[ \t>]*<xmp>",
    "escaped pipe above a table's header": r"\\\|.*\n.+\n(?:.+\n)*?.*(?:-\||:-)",
    "footnote defined inside its namesake": r"(?is)(\[\^\w\]:)(?:.*\n[ \t>]*\s)?[^\n]*\1",
    "empty footnote in a list item": r"[-+*.)]\s[\s\S]*\[\^\w\]:[ \t]*\n",
    "lazy header row": r"\n[ \t>]*[ \t]\|.*\n[ \t>]*[ \t][|:-]{2}",
    "malformed e-mail address": r"@\.|@\S*@|:@",
    "www. without a domain": r"www\.(?![a-z])",
}
_DECIDED_GFM = [re.compile(pattern) for pattern in DECIDED_GFM_DIFFERENCES.values()]
_STRAY_DELIMITER_ROW = re.compile(r"(?s)\n[|:-]{2}.*\n[|:-]{2}")
_DECIDED = [re.compile(pattern) for pattern in DECIDED_DIFFERENCES.values()]


def cmark(text):
    return paka.cmark.to_html(text, breaks=True, safe=False)


def decided_to_differ(text):
    return any(pattern.search(text) for pattern in _DECIDED)


def cmark_gfm(text):
    """cmark-gfm's HTML, with checkboxes spelled as the GFM spec prints them."""
    extensions = ["table", "strikethrough", "autolink", "tagfilter", "tasklist"]
    html = multimark.markdown_to_html(text, unsafe=True, footnotes=True, extensions=extensions)
    return re.sub(
        r'<input type="checkbox"( checked="")? disabled="" />', r'<input\1 disabled="" type="checkbox">', html
    )


def agrees_with_cmark_gfm(text, html):
    expected = cmark_gfm(text)
    # After one delimiter row that does not fit, cmark-gfm finds no table in the rest of the paragraph.
    missed_table = html.count("<table>") > expected.count("<table>") and _STRAY_DELIMITER_ROW.search(expected)
    return bool(
        html == expected or missed_table or any(pattern.search(text) for pattern in _DECIDED + _DECIDED_GFM)
    )
