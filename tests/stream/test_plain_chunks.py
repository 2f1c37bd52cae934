"""A chunk that only lengthens the preview takes the short way, also with filters and plugins."""

from unittest.mock import patch

import pytest
from documents import any_document, chunk_sizes, in_chunks
from hypothesis import given
from markdown_it import MarkdownIt
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.subscript import sub_plugin
from showings import LIVE, OUTPUTS

import rillmark
from rillmark import Extension, extensions
from rillmark.extensions.bridge.first_characters import may_start_at
from rillmark.extensions.bridge.loading import added_rules
from rillmark.render.html.live.frames import PatchRenderer


class Watching:
    """Drops a leaf once it says "secret", and leaves all else as it is."""

    def feed(self, event):
        return [] if "secret" in rillmark.plain_text(getattr(event, "inlines", ())) else [event]

    def preview(self, events):
        return [new for old in events for new in self.feed(old)]

    def finish(self):
        return []


def pages(chunks, *given):
    stream, view, shown = rillmark.HtmlStream(extensions=given), rillmark.HtmlView(), []
    for chunk in chunks:
        for frame in stream.feed(chunk):
            view.apply(frame)
        shown.append(view.html())
    return shown


@pytest.mark.parametrize(
    "extension",
    [
        extensions.heading_ids(),
        extensions.deflist(),
        extensions.redact("sk-[0-9]+"),
        extensions.plugin(sub_plugin),
        Extension(filter=Watching),
    ],
)
def test_plain_chunks_are_not_rendered_again(extension):
    chunks = ["Note: a-b", *[" and"] * 15]
    with patch.object(PatchRenderer, "_show", autospec=True, side_effect=PatchRenderer._show) as show:
        assert pages(chunks, extension)[-1] == f"<p>{''.join(chunks)}</p>\n"
    assert show.call_count <= 2


@pytest.mark.parametrize("output", LIVE)
def test_a_filter_without_passes_sees_each_of_them(output):
    chunks = ["A", " s", "ec", "r", "et", " wo", "rd", "\n\nEnd."]
    shown = list(OUTPUTS[output](chunks, extensions=[Extension(filter=Watching)]))
    assert not any("secret" in text for text in shown)
    assert "End." in "".join(shown)


def test_a_filter_whose_passes_raises_fails_the_answer():
    failing = type("Failing", (Watching,), {"passes_plain_text": lambda self, text: 1 / 0})
    with pytest.raises(ZeroDivisionError):
        pages(["A", " b"], Extension(filter=failing))


@given(any_document, chunk_sizes)
def test_redaction_passes_only_what_it_would_show(text, sizes):
    chunks, redact = in_chunks(text.replace("<", "").replace("@", ""), sizes), extensions.redact(r"\ba ?b")
    with_short_way = pages(chunks, redact)
    with patch("rillmark.extensions.redaction._Redaction.passes_plain_text", lambda self, text: False):
        assert pages(chunks, redact) == with_short_way


@pytest.mark.parametrize(("plugin", "first"), [(sub_plugin, "~"), (attrs_plugin, "{")])
def test_a_plugins_rule_is_tried_only_at_its_own_character(plugin, first):
    (rule,) = added_rules(MarkdownIt("commonmark").use(plugin), "inline").values()
    assert [char for char in "!:~{-\n" if may_start_at(rule, char)] == [first]


def careful_rule(state, silent):
    try:
        return state.src[state.pos] == ":" and state.src[state.pos + 1].isalpha()
    except Exception:
        return False


@pytest.mark.parametrize(
    ("rule", "characters"),
    [
        (lambda state, silent: state.src.startswith("::", state.pos), ":"),
        (lambda state, silent: state.src[state.pos] == "!" and state.pos == 0, "!"),
        (lambda state, silent: state.src[state.pos : state.pos + 2] == "::", "!:"),
        (lambda state, silent: state.pos + 2 < state.posMax and state.src[state.pos] == ":", "!:"),
        (lambda state, silent: state.env.get("on") and state.src[state.pos] == ":", "!:"),
        (lambda state, silent: False, "!:"),
        (careful_rule, ":"),
    ],
)
def test_a_rule_that_reads_anything_else_first_is_tried_everywhere(rule, characters):
    assert "".join(char for char in "!:" if may_start_at(rule, char)) == characters


def test_the_address_of_a_link_is_no_plain_chunk():
    assert not any("htt<" in page for page in pages(["ret[x]", "(htt", "p://a"]))


@pytest.mark.parametrize("start", ["$$$\n- ", ">     - "])
def test_a_long_line_shows_as_what_it_has_turned_out_to_be(start):
    text = start + "long words go on and on without any mark at all " * 3
    previews = [each for each in rillmark.events(list(text), preview=True) if each.type == "preview"]
    assert [each.type for each in previews[-1].events][-2:] == ["item_start", "paragraph"]
