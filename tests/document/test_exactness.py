"""After any edits, a document and a client's view are what `to_html` gives for the text."""

from contextlib import ExitStack

import pytest
from documents import generated
from editing import DIALECTS, FAR_LINES, KEYS, OPTIONS, TEXTS, Edited, small_pieces
from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

places = st.integers(0, 999)


class Editing(RuleBasedStateMachine):
    """`Edited` checks each change."""

    def __init__(self, options):
        super().__init__()
        self.options, self.undone, self.patches = options, [], ExitStack()

    @initialize(text=generated(*TEXTS), dialect=st.sampled_from(DIALECTS), piece=st.sampled_from([1, 1, 12]))
    def open(self, text, dialect, piece):
        self.patches.enter_context(small_pieces(piece))
        self.edited = Edited(text, {"dialect": dialect, **self.options})

    @rule(place=places, length=st.sampled_from([0, 0, 1, 3, 30]), key=st.sampled_from(KEYS))
    def type(self, place, length, key):
        start = place % (len(self.edited.text) + 1)
        self.change(start, start + length, key)

    @rule(place=places, lines=st.integers(0, 1), line=st.sampled_from(FAR_LINES), whole=st.booleans())
    def write_a_line(self, place, lines, line, whole):
        text = self.edited.text
        start = text.rfind("\n", 0, place % (len(text) + 1)) + 1
        self.change(start, max(text.find("\n", start) + 1, start) if lines else start, f"{line}\n", whole)

    @rule(first=places, second=places, pasted=generated(*TEXTS))
    def save_with_two_changes(self, first, second, pasted):
        text = self.edited.text
        start, end = sorted([first % (len(text) + 1), second % (len(text) + 1)])
        self.change(0, len(text), text[:start] + pasted + text[start:end] + text[end + 4 :], whole=True)

    @rule()
    def undo(self):
        self.edited.change(0, len(self.edited.text), self.undone.pop() if self.undone else "", whole=True)

    @rule()
    def look_up_positions(self):
        self.edited.check_positions()

    def change(self, start, end, new, whole=False):
        self.undone.append(self.edited.text)
        self.edited.change(start, min(end, len(self.edited.text)), new, whole=whole)

    def teardown(self):
        self.patches.close()


@pytest.mark.parametrize("name", OPTIONS)
def test_any_edits(name):
    budget = settings(max_examples=150 if name == "plain" else 20, stateful_step_count=10)
    run_state_machine_as_test(lambda: Editing(OPTIONS[name]), settings=budget)


FILLER = "Some words.\n\n" * 40
ITEMS = "- an item\n" * 60
#: An edit puts the second text in the place of `@`, and the next one takes it away again.
FAR_EDITS = {
    "a fence opens": (f"@{FILLER}```\n{FILLER}", "```\n"),
    "a definition comes later": (f"[r]\n\n{FILLER}@", "[r]: /u\n"),
    "a definition comes before another": (f"@{FILLER}[r]\n\n{FILLER}[r]: /u\n", "[R]: /v\n\n"),
    "a note is cited earlier": (f"@{FILLER}[^a] [^b]\n\n{FILLER}[^a]: x\n\n[^b]: y\n", "[^b]\n\n"),
    "a note is reworded": (f"[^a] [^a]\n\n{FILLER}[^a]: x@\n\n{FILLER}", " *y*"),
    "a repeated note is reworded": (f"[^a]\n\n[^a]: w\n\n{FILLER}[^a]: x@\n\n{FILLER}", " *y*"),
    "a list turns loose": (f"{ITEMS}@{ITEMS}", "\n"),
    "a list is split": (f"{ITEMS}@{ITEMS}\n- last\n", "\nText.\n\n"),
    "a table loses its head": ("a|b\n-|-@\n" + "c|d\n" * 100, "x"),
    "a column is aligned": ("a|b\n-|-@\n" + "c|d\n" * 100, ":"),
    "all before turns out to be reasoning": (f"{FILLER}@{FILLER}", "</think>\n\n"),
    "a heading turns out to be reasoning": (f"# Plan\n@\n{FILLER}# Plan\n", "</think>\n"),
    "a heading takes another's id": (f"@{FILLER}# Title\n\n{FILLER}# Title\n", "# Title\n\n"),
}


@pytest.mark.parametrize("options", ["plain", "ready-made", "positions"])
@pytest.mark.parametrize("name", FAR_EDITS)
def test_an_edit_that_reaches_far(name, options):
    text, new = FAR_EDITS[name]
    at = text.index("@")
    for dialect in DIALECTS:
        edited = Edited(text.replace("@", ""), {"dialect": dialect, **OPTIONS[options]})
        edited.change(at, at, new)
        edited.change(at, at + len(new), "")
