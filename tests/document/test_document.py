"""The methods of `Document`: frames, errors and positions."""

import pytest

import rillmark
from rillmark import Document, Extension, HtmlView, LimitError, Limits


def test_frames_are_numbered_on_from_the_snapshot():
    document = Document("a\n")
    assert document.snapshot() == {
        "v": 2,
        "seq": 1,
        "ops": [["document"], ["open", 2, 0, "<p>"], ["html", 3, 2, "a"]],
    }
    assert document.edit(1, 1, "b") == [{"seq": 2, "ops": [["html", 3, 2, "ab"]]}]
    assert document.snapshot()["seq"] == 2


def test_an_edit_that_leaves_the_page_as_it_is_gives_no_frame():
    document = Document("a\n")
    assert document.edit(2, 2, "\n\n") == document.update("a\n\n\n") == document.edit(0, 0, "") == []
    assert (document.text, document.snapshot()["seq"]) == ("a\n\n\n", 1)


def test_offsets_count_code_points():
    document = Document("😀 a", dialect="gfm")
    document.edit(2, 3, "*b*")
    assert document.html() == "<p>😀 <em>b</em></p>\n"


def test_a_source_that_gives_the_whole_text_so_far():
    document, view = Document(""), HtmlView()
    view.apply(document.snapshot())
    for text in "Hel", "Hello", "Hello there", "", "Bye":
        for frame in document.update(text):
            view.apply(frame)
        assert view.html() == rillmark.to_html(text)


@pytest.mark.parametrize(("start", "end"), [(-1, 0), (0, 4), (4, 4), (2, 1)])
def test_offsets_outside_the_text(start, end):
    document = Document("abc")
    with pytest.raises(ValueError, match=f"{start} to {end} is no range in a text of 3 code points"):
        document.edit(start, end, "x")
    assert document.text == "abc"


def test_text_is_a_string():
    document = Document("abc")
    for call in Document, document.update, lambda text: document.edit(0, 0, text):
        with pytest.raises(TypeError, match="is a str, not bytes"):
            call(b"x")
    with pytest.raises(TypeError, match="dialekt"):
        Document("", dialekt="gfm")


FILLER = "Some words.\n\n" * 40
PAST_A_LIMIT = {
    "depth": (Limits(depth=4), "> " * 5 + "a\n\n"),
    "block": (Limits(block=100), "a" * 101 + "\n\n"),
    "markup": (Limits(markup=8), "*a* " * 9 + "\n\n"),
    "references": (Limits(references=5000), "".join(f"[{n}]: /u\n\n{FILLER}" for n in range(20))),
    "amplification": (Limits(amplification=1), f"[r]: /{'u' * 2000}\n\n" + "[r]\n\n" * 3000),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_text_past_a_limit_leaves_the_document_as_it_was(limit):
    limits, text = PAST_A_LIMIT[limit]
    document = Document(FILLER * 2, limits=limits)
    before = document.snapshot()
    with pytest.raises(LimitError, match=limit):
        document.edit(len(FILLER), len(FILLER), text)
    with pytest.raises(LimitError, match=limit):
        document.update(f"# First\n\n{FILLER}{text}{FILLER}")
    with pytest.raises(LimitError, match=limit):
        Document(text, limits=limits)
    assert (document.text, document.snapshot()) == (FILLER * 2, before)
    document.edit(0, 0, "# ")
    assert document.html() == rillmark.to_html(f"# {FILLER * 2}")


def test_an_interrupted_edit_leaves_the_document_as_it_was():
    def refuse(event, default):
        raise KeyboardInterrupt

    document = Document(FILLER, extensions=[Extension(html={"heading": refuse})])
    before = document.snapshot()
    with pytest.raises(KeyboardInterrupt):
        document.update(f"New.\n\n{FILLER}# Last\n")
    assert (document.text, document.snapshot()) == (FILLER, before)


SAMPLE = """
# Title

One
paragraph.[^n]

- first
- second
  > quoted

```
code
```

a|b
-|-
c|d

[^n]: A note.
"""


def block_of(document, line):
    identity = document.block_at(line)
    html = next(op[3] for op in document.snapshot()["ops"][1:] if op[1] == identity)
    return html.split("\n")[0], document.line_of(identity)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_and_blocks(ending):
    document = Document(SAMPLE.replace("\n", ending), dialect="gfm")
    assert document.block_at(1) is None
    assert {line: block_of(document, line) for line in (2, 3, 5, 8, 9, 11, 12, 17, 19)} == {
        2: ("<h1>", 2),
        3: ("<h1>", 2),
        5: ("<p>", 4),
        8: ("<li>", 8),
        9: ("<p>", 9),
        11: ("<pre>", 11),
        12: ("code", 12),
        17: ("<tr>", 17),
        19: ('<li id="fn-n">', 19),
    }


def test_a_block_keeps_its_id_when_it_moves():
    document = Document(FILLER + SAMPLE, dialect="gfm")
    item = document.block_at(88)
    document.edit(0, 0, "New\nlines.\n\n")
    assert (document.line_of(item), document.block_at(91)) == (91, item)


def test_positions_that_do_not_exist():
    document = Document("a\n\nb")
    gone = document.block_at(3)
    document.update("a\n")
    with pytest.raises(ValueError, match=f"no block with the id {gone}"):
        document.line_of(gone)
    for line in 0, 3:
        with pytest.raises(ValueError, match=f"no line {line} in a text of 2 lines"):
            document.block_at(line)


def _caught(block):
    try:
        return f"<b>{block.line + 1}</b>"
    except Exception as error:
        return str(error)


def _kinds(block):
    return " ".join(f"{type(each) is rillmark.TableRow} {each.start}" for each in block.events)


def _titled(title):
    return [Extension(html={"heading": lambda event, tag: tag.with_attributes({"title": title(event)})})]


@pytest.mark.parametrize(
    "options",
    [
        {"extensions": _titled(lambda event: f"{event.line}")},
        {"extensions": _titled(repr)},
        {"extensions": [Extension(finished={"table": _kinds})]},
        {"hooks": rillmark.Hooks(fences={"py": _caught})},
    ],
)
def test_a_hook_may_use_positions_in_any_way(options):
    document = Document(FILLER + SAMPLE.replace("```\ncode", "```py\ncode"), dialect="gfm", **options)
    before = document.html()
    document.edit(0, 0, "\n\n")
    assert before != document.html() == rillmark.to_html(document.text, dialect="gfm", **options)


def test_a_filter_keeps_its_own_attributes():
    class Counting:
        tally = 0

        def feed(self, event):
            self.tally += 1
            return [event]

        def finish(self):
            return []

    assert Document("a", extensions=[Extension(filter=Counting)]).html() == "<p>a</p>\n"
