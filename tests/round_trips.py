"""Checks of the Markdown writer, which its tests and its fuzz target share."""

import html
import re
from itertools import pairwise

from oracles import cmark_gfm

import rillmark

_BLOCK_TAG = re.compile(r"\s*(</?(?:li|ul|ol|p|blockquote|pre|h\d|hr|table|t(?:head|body|r|d|h))\b[^>]*>)\s*")
_TAG = re.compile(r"<[^>]*>")
_FORMULA = re.compile(r'class="math \w+">[^<]*')
_INDENTED_HTML = re.compile(r"(?m)^[ \t]+(?=<)")
#: All that cmark-gfm makes of Markdown, and the tags that the writer adds.
_HARMLESS = re.compile(
    r"</?(?:p|[ou]l|li|blockquote|pre|code|h[1-6r]|br|table|t(?:head|body|r|d|h)|a|input|section"
    r"|b|del|em|i|ins|kbd|mark|s|small|strong|su[bp]|u)\b"
)


def page(source, dialect):
    """Without what no reader sees: space around blocks, and the digest in the ids of footnotes."""
    made = rillmark.to_html(source, dialect=dialect, unsafe=dialect != "chat")
    return re.sub(r"-[0-9a-f]{8}\b", "", re.sub(r"[ \t]+\n", "\n", _BLOCK_TAG.sub(r"\1", made)))


def reads_back(text, dialect):
    return page(rillmark.to_markdown(text, dialect=dialect), dialect) == page(text, dialect)


def reads_back_as_documented(text, dialect):
    """With the changes that docs/text.md allows, each only where the text calls for it."""
    pages = page(text, dialect), page(rillmark.to_markdown(text, dialect=dialect), dialect)
    if pages[0] == pages[1]:
        return True
    if dialect != "chat":
        return len({_INDENTED_HTML.sub("", made) for made in pages}) == 1
    tree = rillmark.parse(text)
    pages = [_FORMULA.sub(lambda tex: tex[0].replace("\n", " "), made) for made in pages]
    if any(
        _need_a_blank_line(*pair)
        for item in tree.find(rillmark.ItemStart)
        for pair in pairwise(item.children)
    ):
        pages = [re.sub(r"</?p>|\s", "", made) for made in pages]
    return pages[0] == pages[1]


def _need_a_blank_line(first, second):
    last = first
    while last.type in ("list", "item", "footnote") and last.children:
        last = last.children[-1]
    if last.type != "paragraph" or second.type != "list":
        return last.type == second.type == "paragraph"
    if first.type == "list":
        return first.value.number is not None and second.value.number is None
    return second.value.number not in (None, 1) or not second.children[0].children


def words(made):
    return re.sub(r"\s", "", html.unescape(_TAG.sub("", made)))


def outline(made):
    """The elements that carry meaning. Paragraphs are left out, since a list may have become loose."""
    made = re.sub(r'<a href="mailto:[^>]*>', "", made)  # GFM links any text that looks like an e-mail address
    return re.findall(r"<(li|blockquote|pre|code|h[1-6r]|br|table|tr|em|strong|del|a(?= href))\b", made)


def is_harmless(markdown):
    """Even for a renderer that passes raw HTML and every address."""
    try:
        made = cmark_gfm(markdown)
    except UnicodeDecodeError as error:  # cmark-gfm can cut a character in a footnote's label
        made = error.object.decode(errors="replace")
    tags = _TAG.findall(re.sub(r'<img src="data:image/[^>]*>', "", made))
    is_script = re.compile(r'<a href="(?:javascript|vbscript|data|file):', re.IGNORECASE).match
    return all(_HARMLESS.match(tag) and not is_script(tag) for tag in tags)


def has_only_gfm(text):
    kinds = {node.type for node in rillmark.parse(text).walk()}
    return not kinds & {"math", "math_block", "footnote", "alert", "reasoning", "block"}


def shows_alike_elsewhere(text):
    """cmark-gfm makes of the mended text what we make of the model's."""
    ours, theirs = rillmark.to_html(text), cmark_gfm(rillmark.to_markdown(text, to="gfm"))
    return (words(ours), outline(ours)) == (words(theirs), outline(theirs))
