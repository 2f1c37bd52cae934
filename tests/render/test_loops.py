"""A model that loops costs every output the same at its end as at its beginning."""

import io
import sys

import pytest
from rich.console import Console
from shapes import LOOPS, SHAPES, repeated
from shared_data import cut

import rillmark
from rillmark.render.layout.runs import text_of
from rillmark.render.terminal import live_layout

#: These read all of their text in one call, which a count of calls alone would miss.
READ_IT_ALL = {"split", "replace", "isprintable", "encode", "translate", "lower", "count", "expandtabs"}


def work_of(output, text):
    """Calls, and a hundredth of one for each character that a method of `str` reads."""
    work = 0

    def note(frame, event, function):
        nonlocal work
        work += 1
        if event == "c_call" and function.__name__ in READ_IT_ALL and type(function.__self__) is str:
            work += len(function.__self__) / 100

    chunks = cut(text, 24)
    sys.setprofile(note)
    try:
        output(chunks)
    finally:
        sys.setprofile(None)
    return work


def console():
    return Console(file=io.StringIO(), force_terminal=True, width=40, height=8, _environ={})


def drawn_by_rich(chunks):
    answer, screen = rillmark.RichMarkdown(), console()
    for count, chunk in enumerate(chunks):
        answer.feed(chunk)
        if count % 4 == 0:
            screen.render_lines(answer)
    answer.finish()


def as_messages(platform):
    return lambda chunks: list(rillmark.messages(chunks, platform, interval=0, max_length=200))


OUTPUTS = {
    "patches": lambda chunks: list(rillmark.patches(chunks)),
    "live Markdown": lambda chunks: list(rillmark.live_markdown(chunks)),
    "text": rillmark.to_text,
    "sentences": lambda chunks: list(rillmark.sentences(chunks)),
    "terminal": lambda chunks: rillmark.show(chunks, console=console()),
    "Rich": drawn_by_rich,
    **{platform: as_messages(platform) for platform in ("telegram", "telegram-rich", "discord", "slack")},
}


PROSE = "Some **plain** words, and then more of them.\n\n" * 20


def is_flat(output, shape):
    """A character costs about the same in a longer text, and at most 15 times as much as one of prose."""
    output([PROSE, shape(100)])  # which loads what it needs
    ordinary, small, large = (work_of(output, text) / len(text) for text in (PROSE, shape(3000), shape(7500)))
    return large < min(max(1.5 * small, ordinary / 4), 15 * ordinary)


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("shape", LOOPS)
def test_every_output_is_flat_on_every_loop(shape, output):
    assert is_flat(OUTPUTS[output], LOOPS[shape])


#: Every word of these is a place where a sentence might end, and some hold theirs back for long.
RESTLESS = {
    **{
        unit: repeated(unit)
        for unit in ("a\n", "A\n", "A. ", "a\\\n", "[a\n", "<a. B", "a|\n", "a\n" * 30 + "*")
    },
    "open definition": SHAPES["open definition"],
}


@pytest.mark.parametrize("shape", RESTLESS)
def test_sentences_are_flat_where_each_word_may_end_one(shape):
    assert is_flat(OUTPUTS["sentences"], RESTLESS[shape])


def test_the_terminal_measures_only_a_screenful_of_text_that_cannot_settle(monkeypatch):
    counts = []
    monkeypatch.setattr(live_layout, "text_of", lambda runs: counts.append(len(runs)) or text_of(runs))
    OUTPUTS["terminal"](cut(SHAPES["nested emphasis"](10_000), 24))
    assert max(counts) <= 40 * 8


def test_the_measure_sees_an_output_that_reads_everything_again():
    def rereading(chunks):
        return ["".join(chunks[:count]).split() for count in range(len(chunks))]

    assert not is_flat(rereading, LOOPS["bold words"])
