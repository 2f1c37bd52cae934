"""What the terminal shows."""

import asyncio
import io
import re
import subprocess
import sys

import pytest
from emulator import ESCAPES, Terminal
from rich.cells import cell_len

import rillmark
from rillmark.render.highlight.token_roles import ROLES
from rillmark.render.terminal.themes import theme_styles


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "FORCE_HYPERLINK", "COLUMNS", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "screen-256color")


def piped(source, **options):
    file = io.StringIO()
    rillmark.show(source, file=file, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("42.", ["42."]),
        ("one\ntwo", ["one", "two"]),
        ("3. a\n7. b\n   - c\n     - d", ["3. a", "7. b", "   • c", "     ◦ d"]),
        ("- a\n\n- b\n\n  c", ["• a", "", "• b", "", "  c"]),
        ("- [x] a\n- [ ] b", ["[✓] a", "[ ] b"]),
        ("> a\n>\n> ```py\n> x\n> ```", ["│ a", "│", "│ ─── py", "│ x", "│ ───"]),
        ("> [!TIP]\n> a", ["┃ Tip", "┃ a"]),
        ("a[^n]\n\n[^n]: b", ["a[^n]", "", "[^n] b"]),
        ("<think>a</think>b", ["┆ Reasoning", "┆ a", "", "b"]),
        ("[a](http://b.c) <http://d.e>", ["a (http://b.c) http://d.e"]),
        ("[a][b]\n\n[b]: /c\n[unused]: /d", ["[a][b]", "", "[b]: /c", "", "[unused]: /d"]),
        ("![a](http://b.c/d.png)", ["[image: a] (http://b.c/d.png)"]),
        ("H<sub>2</sub>O, x<sup>ab</sup>, $\\alpha^2$", ["H₂O, x^(ab), α²"]),
        ("|a|b|\n|-|-:|\n|日本|10|x|", ["a    │  b │", "─────┼────┼──", "日本 │ 10 │ x"]),
        ("あ" * 20 + "。い", ["あ" * 19, "あ。い"]),
    ],
)
def test_blocks(text, rows):
    assert Terminal().feed(*text).finish().rows() == rows
    assert piped(text, width=40) == "".join(f"{row}\n" for row in rows)


def test_the_partial_line_shows_at_once_with_its_style():
    terminal = Terminal().feed("Some **bo")
    assert terminal.rows() == ["Some bo"]
    assert terminal.cell_at("bo").bold and not terminal.cell_at("Some").bold
    assert terminal.feed("ld**\n\n|a|b|\n|-|-|\n|c|d").rows()[-1] == "c │ d"


def test_plain_text_is_appended_in_one_write():
    assert Terminal().feed("one", " two").writes == ["one", " two"]
    assert Terminal().feed("**one", "two").writes[1:] == ["\x1b[1mtwo\x1b[0m"]


def test_code_is_highlighted_across_lines_as_it_arrives():
    terminal = Terminal().feed(*'```py\ns = "text"\n"""\nwhile\n"""\nreturn x')
    assert terminal.cell_at("while").fg == terminal.cell_at("text").fg != "default"
    assert terminal.cell_at("return").fg not in ("default", terminal.cell_at("text").fg)


def test_top_level_code_is_sent_as_it_is():
    line = "\tx = 1  # " + "long " * 30
    text = f"```py\n{line}\n```"
    assert f"\n{line}\n" in piped(text, width=20)
    assert f"\n{line}\r\n" in ESCAPES.sub("", "".join(Terminal().feed(text).finish().writes))


@pytest.mark.parametrize("width", [4, 12, 20, 33, 80])
def test_a_table_fits_and_keeps_every_character(width):
    cells = ["名前", "b", "👍 ok", "日本語のとても長い文章", "x" * 50, "some words here"]
    output = piped("|{}|{}|{}|\n|-|:-:|-:|\n|{}|{}|{}|".format(*cells), width=width)
    assert max(map(cell_len, output.split("\n"))) <= width
    assert all(
        output.count(letter) >= "".join(cells).count(letter) for letter in "".join(cells).replace(" ", "")
    )
    bars = {
        tuple(cell_len(row[: bar.start()]) for bar in re.finditer("[│┼]", row)) for row in output.splitlines()
    }
    assert len(bars) == 1


def test_deep_nesting_leaves_room_for_the_text():
    output = piped("> " * 50 + "7. several words of text", width=20)
    assert max(map(len, output.split("\n"))) <= 20
    assert output.replace("│", "").split() == ["7.", "several", "words", "of", "text"]


@pytest.mark.parametrize(
    "control", ["\x1b]52;c;eA==\x07", "\x9b2J", "\x08", "\x7f", "\u202e", "\ud800", "&#27;[2J", "&#13;"]
)
@pytest.mark.parametrize(
    "template",
    [
        "a@ `@` $x@$ <b @>",
        "# @",
        "```a@\n@\n```",
        "[@](<http://a/@> '@') ![@](<@>)",
        "[a@]\n\n[a@]: <http://a/@> '@'",
        "[^a@]\n\n[^a@]: b",
        "|@|\n|-|\n|@|",
        "$$\n@\n$$",
    ],
)
def test_control_characters_are_inert(template, control):
    sent = "".join(Terminal().feed(*template.replace("@", control)).finish().writes)
    assert "\x1b[2J" not in sent
    assert ESCAPES.sub("", sent).replace("\r", "").replace("\n", "").isprintable()
    assert all(re.fullmatch("[!-~]*", target) for target in re.findall("\x1b]8;;(.*?)\x1b", sent))
    assert piped(template.replace("@", control)).replace("\n", "").isprintable()


def test_links_follow_the_policy_and_the_terminal(monkeypatch):
    monkeypatch.setenv("FORCE_HYPERLINK", "1")
    terminal = Terminal(80).feed("[a](<http://b/c d>) [e](file:///f) [http://g](http://h)").finish()
    assert terminal.rows() == ["a e (file:///f) http://g (→ http://h)"]
    assert set(re.findall("\x1b]8;;(.*?)\x1b", "".join(terminal.writes))) == {
        "",
        "http://b/c%20d",
        "http://h",
    }


def test_colour_choices(monkeypatch):
    text = "**a** `b` ~~c~~"
    assert piped(text) == "a b (struck out: c)\n"
    assert "\x1b[38;5;166mb" in piped(text, color="always")
    assert "\x1b[31mb" in piped(text, color="always", theme={"code": "red"})
    assert "\x1b" not in "".join(Terminal(color="never").feed(text + "\n\n").finish().writes)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert not re.search(r"\r|\x1b\[\d*[A-K]", piped(text))
    monkeypatch.setenv("NO_COLOR", "1")
    assert piped(text) == "\x1b[1ma\x1b[0m b \x1b[9mc\x1b[0m\n"


@pytest.mark.parametrize("theme", ["default", "dark", "light", "monokai"])
def test_a_theme_has_every_role_of_code(theme):
    assert {f"code.{role}" for role in ROLES} <= theme_styles(theme).keys()


@pytest.mark.parametrize(
    "options",
    [{"theme": "none"}, {"theme": {"h9": "red"}}, {"theme": {"h1": "rde"}}, {"width": 0}, {"color": "yes"}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError):
        piped("a", **options)


@pytest.mark.parametrize(
    ("failure", "ending"), [(KeyboardInterrupt, "was stopped"), (OSError, "failed before its end")]
)
def test_a_failing_source_leaves_the_text_so_far(failure, ending):
    terminal = Terminal()

    def source():
        yield b"**so** far\xe6"
        terminal.write("^C")
        raise failure

    with pytest.raises(failure):
        rillmark.show(source(), console=terminal.console)
    assert terminal.rows() == ["so far", "", f"The answer {ending}."]
    assert (terminal.screen.cursor.x, terminal.screen.cursor.y) == (0, 3)


def test_a_bad_byte_leaves_the_text_before_it():
    terminal = Terminal()
    with pytest.raises(rillmark.DecodeError):
        terminal.feed(b"good \xff")
    assert terminal.rows() == ["good", "", "The answer failed before its end."]
    with pytest.raises(rillmark.InputError):
        terminal.feed("more")


def test_async_use():
    file = io.StringIO()

    async def main():
        async with rillmark.TerminalStream(file=file, reasoning=False) as stream:
            stream.feed("<think>a</think>*b*")

    asyncio.run(main())
    assert file.getvalue() == "b\n"


def test_importing_the_package_loads_neither_library():
    code = "import rillmark, sys; print(sorted({'rich', 'pygments'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_an_interrupt_inside_feed_leaves_the_screen_as_it_is(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    terminal = Terminal().feed("- so far")
    monkeypatch.setattr("rillmark.render.terminal.layout.rows_of", interrupt)
    with pytest.raises(KeyboardInterrupt), terminal.stream:
        terminal.feed("\n\nmore\n")
    assert terminal.rows() == ["• so far"]
    assert (terminal.screen.cursor.x, terminal.screen.cursor.y) == (0, 1)


def test_a_fixed_column_widens_for_a_late_word():
    table = "|a|b|\n|-|-|\n" + "|9|some more text to fill up the row to the end of it|\n" * 110 + "|12345|x|"
    assert piped(table, width=40).splitlines()[-1] == "12345 │ x"


def test_a_matrix_too_wide_for_the_screen_is_written_in_line():
    text = piped(r"$$\begin{pmatrix}a+b+c+d&e+f+g+h&i+j+k+l\\1&2&3\end{pmatrix}$$", width=30)
    assert "⎛" not in text
    assert "1, 2, 3" in " ".join(text.split())


def test_a_leaf_of_very_many_rows_is_written_in_parts():
    writes = []

    class Pipe(io.StringIO):
        def write(self, text):
            writes.append(text)

    rillmark.show("- " + "a\n" * 45_000, file=Pipe())
    assert "".join(writes) == "• a\n" + "  a\n" * 44_999
    assert max(text.count("\n") for text in writes) == 20_000


def test_a_table_does_not_multiply_a_long_name_or_pad_a_huge_cell():
    for text in (
        f"|{'n' * 5000}{'|n' * 40}\n|-|\n" + ("|b" * 41 + "\n") * 20,
        f"{'|n' * 15}\n|-|\n{'|b' * 14}|{'c ' * 10_000}\n",
    ):
        rillmark.show(text, file=(screen := io.StringIO()), width=80)
        assert len(screen.getvalue()) < 3 * len(text)
        assert all(screen.getvalue().count(letter) >= text.count(letter) for letter in "nbc")
