"""The `labels` option, in HTML and its frames."""

import html
import re

import pytest
from outputs import every_way
from pages import assert_safe_and_balanced, visible
from serving import viewed

import rillmark
from rillmark.stream.labels import LABELS

MARKED = {key: f'<λ{index}> & "{{}}"' for index, key in enumerate(LABELS)}
TEXT = "<think>\n1\n</think>\n\n> [!TIP]\n> 2[^3]\n\n[^3]: 4\n\n<details>\n\n5"


def keys_in(page):
    return {key for key, label in MARKED.items() if label.partition(" ")[0] in html.unescape(page)}


def test_no_english_is_left():
    parts = [rillmark.ToolCall("a", "_", "6"), rillmark.ToolResult("a", "_", "7", failed=True), TEXT]
    page = every_way(parts, tools=True, labels=MARKED)
    assert_safe_and_balanced(page)
    assert not re.search("[a-z]", visible(page)) and "Back to" not in page
    titles = {"tool_call", "tool_error", "reasoning", "alert_tip", "details"}
    assert keys_in(page) == titles | {"unfinished", "back_to_reference"}


def test_a_document_takes_them_too():
    page = rillmark.Document(TEXT, labels=MARKED).html()
    assert keys_in(page) == {"reasoning", "alert_tip", "details", "unfinished", "back_to_reference"}


def test_the_answers_own_words_stay():
    text = "<details><summary>Details</summary>\n\nReasoning\n</details>\n\n> Tip"
    assert rillmark.to_html(text, labels=MARKED) == rillmark.to_html(text)


@pytest.mark.parametrize(("reason", "outcome"), [("length", "truncated"), ("error", "failed")])
def test_the_closing_sentence_and_its_note(reason, outcome):
    view = viewed(rillmark.patches(["1", rillmark.Finish(0, 0, 0, reason, truncated=True)], labels=MARKED))
    assert visible(view.html()) == f"1\n{MARKED[outcome]}\n"
    assert view.notes == [(outcome, MARKED[outcome])]
