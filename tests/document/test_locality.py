"""An edit reads little of the text again, and its frames leave the rest of the page alone."""

import gc
import json
import tracemalloc
from contextlib import contextmanager
from unittest.mock import patch

import pytest

import rillmark
from rillmark import Document, Hooks, extensions
from rillmark.document import editing, reading

SHAPES = {
    "paragraphs": "Some *words* here.\n\n" * 600,
    "saved on Windows": "\ufeff" + "Some *words* here.\r\n\r\n" * 600,
    "a list": "- an item here\n" * 800,
    "a loose list": "1. an item here\n\n" * 800,
    "a list in a list": "- a\n" + "  - an item here\n" * 800,
    "a quote": "> a line here\n>\n" * 800,
    "a table": "a|b\n-|-\n" + "| a row here | *b* |\n" * 600,
    "a fence": "```python\n" + "x = f(1)  # here\n" * 2400 + "```\n",
    "indented code": "    a line here\n\n" * 800,
    "reasoning": "<think>\n" + "A thought here.\n\n" * 800 + "</think>\nYes.\n",
    "references": "".join(f"# Part {n}\n\nA [link][{n}r] here.\n\n" for n in range(400))
    + "".join(f"[{n}r]: /{n}\n" for n in range(400)),
    "notes": "".join(f"A claim.[^{n}]\n\n[^{n}]: Its proof is here.\n\n" for n in range(300)),
}
OPTIONS = {
    "hooks": Hooks(highlight=rillmark.pygments_highlighter),
    "extensions": [extensions.heading_ids(), extensions.tag("card"), extensions.redact("secret")],
}


@contextmanager
def work():
    """Each text that is read, and a mark for each pass over the whole document."""
    done, feed, survey = [], reading._Reading.feed, editing.Survey
    with (
        patch.object(reading._Reading, "feed", lambda self, text: done.append(text) or feed(self, text)),
        patch.object(editing, "Survey", lambda *arguments: done.append(None) or survey(*arguments)),
    ):
        yield done


@pytest.mark.parametrize("options", [{}, OPTIONS], ids=["plain", "extended"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_keystroke_reads_a_few_lines(shape, options):
    text = SHAPES[shape]
    document, at = Document(text, **options), text.index("here", len(text) // 2)
    changed = f"{text[:at]}x{text[at:]}"
    for change in lambda: document.update(changed), lambda: document.edit(at, at + 1, "y"):
        with work() as done:
            (frame,) = change()
        assert None not in done
        assert 0 < len("".join(done)) < 600
        assert len(frame["ops"]) == 1 and len(json.dumps(frame)) < 450


def test_a_whole_text_is_read_only_where_it_differs():
    lines = [f"Paragraph {number}.\n\n" for number in range(2000)]
    document = Document("".join(lines))
    lines[100], lines[1900] = "# New\n\n", ""
    with work() as done:
        (frame,) = document.update("".join(lines))
    assert len("".join(done)) < 1200
    assert sorted(op[0] for op in frame["ops"]) == ["after", "html", "remove", "remove"]


PARAGRAPHS = [f"Paragraph {number} has some words.\n\n" for number in range(1000)]
REWRITES = {
    "moved down": "".join(PARAGRAPHS[10:] + PARAGRAPHS[:10]),
    "moved up": "".join(PARAGRAPHS[-10:] + PARAGRAPHS[:-10]),
    "new at both ends": "".join(["New.\n\n", *PARAGRAPHS, "End.\n"]),
    "the same with CRLF": "".join(["New.\n\n", *PARAGRAPHS, "End.\n"]).replace("\n", "\r\n"),
}


@pytest.mark.parametrize("pasted", [False, True])
@pytest.mark.parametrize("name", REWRITES)
def test_a_rewritten_text_sends_only_what_is_new(name, pasted):
    document, text = Document("".join(PARAGRAPHS)), REWRITES[name]
    block = document.block_at(1001)
    with work() as done:
        (frame,) = document.edit(0, len(document.text), text) if pasted else document.update(text)
    assert len(frame["ops"]) <= 30
    assert text.splitlines()[document.line_of(block) - 1].startswith("Paragraph 500 ")
    assert "\r" in text or len("".join(done)) < 3000
    assert document.html() == rillmark.to_html(text)


def test_an_edit_that_changes_all_after_it_reads_that_once():
    text = SHAPES["paragraphs"]
    document, at = Document(text), text.index("Some", len(text) // 2)
    with work() as done:
        document.edit(at, at, "```\n")
    assert len(text) - at < len("".join(done)) < len(text) - at + 300


def test_a_definition_changes_only_its_users():
    text = "[a][r]\n\n" + SHAPES["paragraphs"]
    document = Document(text)
    with work() as done:
        (frame,) = document.edit(len(text), len(text), "[r]: /u\n")
    assert len("".join(filter(None, done))) < 600
    assert [op[0] for op in frame["ops"]] == ["html"]


def test_a_list_turns_loose_and_tight_in_one_operation():
    document, at = Document(SHAPES["a list"], dialect="gfm"), 400 * len("- an item here\n")
    assert document.edit(at, at, "\n")[0]["ops"] == [["loose", 2]]
    assert document.edit(at, at + 1, "")[0]["ops"] == [["tight", 2]]


def test_a_fold_stays_while_its_neighbours_and_its_content_change():
    document = Document("<think>\nOne.\n</think>\n\nTwo.\n")
    fold = document.block_at(1)
    for text in "<think>\n# Zero\n\nOne!\n</think>\n\nTwo.\n", "<think>\n- One\n</think>\n\n> Three\n":
        (frame,) = document.update(text)
        assert document.block_at(1) == fold
        assert ["remove", fold] not in frame["ops"]


@pytest.mark.parametrize("shape", ["paragraphs", "a list", "a table", "a fence"])
def test_memory_stays_within_twenty_times_the_text(shape):
    text = SHAPES[shape]
    Document(text)  # which loads what it needs
    tracemalloc.start()
    try:
        document = Document(text)
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(document.text) < held < 20 * len(text)
