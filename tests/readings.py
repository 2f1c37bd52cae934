"""What an answer shows, in forms that are short to compare."""

import re
from itertools import pairwise

from pages import visible

import rillmark


def page_of(text):
    """The HTML without the line ends around its tags, which must be the same however it is made."""
    page = rillmark.to_html(text)
    view = rillmark.HtmlView()
    for frame in rillmark.patches(list(text)):
        view.apply(frame)
    assert view.html() == rillmark.to_html(list(text.replace("\n", "\r\n"))) == page
    return re.sub(r"\n(?=<)|(?<=>)\n", "", page)


def taken_back(text):
    """What the preview showed and then withdrew, when the text came by the character."""
    stream, view, shown = rillmark.HtmlStream(), rillmark.HtmlView(), []
    for char in [*text, None]:
        for frame in stream.feed(char) if char else stream.finish():
            view.apply(frame)
        shown.append("".join(visible(view.html()).split()))
    return [before for before, now in pairwise(shown) if not now.startswith(before)]


def outline(text):
    """Lists as brackets and items parted by `;`, with the first number of an ordered list."""
    page = re.sub(r'<ol(?: start="(\d+)")?>', lambda tag: f"[{tag[1] or 1}:", page_of(text))
    page = (
        re.sub(r"</li><li[^>]*>", ";", page).replace("<ul>", "[").replace("<pre>", "{").replace("</pre>", "}")
    )
    return visible(re.sub(r"</[ou]l>", "]", page.replace("</p><p>", "¶")))
