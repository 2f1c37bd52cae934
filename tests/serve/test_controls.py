"""What the buttons and Ctrl+C hand over, in Chromium."""

import csv
import io
import re

from browser import show, stored

TABLE = r"""| Name | =Value |
|-|-|
| a, "b"<br>c | 日本[^1] |
| `=1+1` | @SUM(A1) |
| +cmd\|x | -2+3 |
| -1,200.5 | +3% |
| &#x200b;=1 | `<b>x</b>` |
| $\frac{1}{2} x^{n+1}$ | |
| $\overline{A}$ | $0.\overline{3}$ |
| ~~10~~ 8 | $-1048576$ |
| 2<sup>n+1</sup> | 101<sub>2</sub> |

[^1]: Note
"""
CELLS = [
    ["Name", "'=Value"],
    ['a, "b"\nc', "日本[1]"],
    ["'=1+1", "'@SUM(A1)"],
    ["'+cmd|x", "'-2+3"],
    ["-1,200.5", "+3%"],
    ["'\u200b=1", "<b>x</b>"],
    [r"$\frac{1}{2} x^{n+1}$", ""],
    [r"$\overline{A}$", r"$0.\overline{3}$"],
    ["~~10~~ 8", "-1048576"],
    ["2^(n+1)", "101_2"],
]


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.suggested_filename, started.value.path().read_bytes().decode()


def clipboard(page):
    """Its plain text and its HTML."""
    read = "async (type) => (await (await navigator.clipboard.read())[0].getType(type)).text()"
    return page.evaluate(read, "text/plain"), page.evaluate(read, "text/html")


def copy_table(page, producer, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    show(page, producer, stored(text))
    page.get_by_role("button", name="Copy table").click()
    page.get_by_role("button", name="Copied").wait_for()
    plain, html = clipboard(page)
    return list(csv.reader(io.StringIO(plain, newline=""), "excel-tab")), html


def test_a_table_reaches_a_spreadsheet_as_text(page, producer):
    cells, html = copy_table(page, producer, TABLE)
    assert cells == CELLS
    assert "<td>'<code>=1+1</code></td>" in html
    assert "&lt;b&gt;" in html and "<br" not in html and "<button" not in html
    assert "<del>10</del> 8" in html and r"$0.\overline{3}$" in html and "<math" not in html
    name, text = download(page, page.get_by_role("button", name="Download CSV"))
    assert (name, text[0]) == ("table.csv", "\ufeff")
    assert list(csv.reader(io.StringIO(text[1:], newline=""))) == CELLS


def test_only_what_a_spreadsheet_would_run_is_guarded(page, producer):
    text = [
        "-5 °C",
        "-5°C",
        "+3 dB",
        "-12% (est.)",
        "-$5M",
        "+1 555 0100",
        "-5 to -3",
        "-1e-3",
        "-",
        "+/-",
        "+5 km/h",
        *["-1,234.50 €", "-₹500", "-40…+85 °C", "-0.3 ± 0.1", "-2 × 10³", "-∞"],
    ]
    words = ["--dry-run", "- first", "@alice"]
    run = [
        "=A",
        "-2+3",
        "-1e5+A1",
        "-5 - 3",
        "+1-555-0100",
        "-A1",
        "@SUM(A1)",
        "- SUM (B:B)",
        "-1 x!A0",
        "-5%*2",
        "-5 €+SUM(A1)",
    ]
    cells, html = copy_table(
        page, producer, "|a|\n|-|\n" + "".join(f"|{cell}|\n" for cell in text + words + run)
    )
    assert [cell for (cell,) in cells[1:]] == text + [f"'{cell}" for cell in words + run]
    assert re.findall("<td[^>]*>(.*?)</td>", html) == text + words + [f"'{cell}" for cell in run]
    assert re.findall("<td[^>]*mso-number-format[^>]*>(.*?)</td>", html) == words


def copy_keys(page):
    page.keyboard.press("Control+C")
    return clipboard(page)


def test_the_keys_copy_formulas_as_their_source(page, producer):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    long = " + ".join(f"a_{index} x" for index in range(12))
    text = (
        "<think>\nFolded.\n</think>\n\n"
        f"Take **half**, $\\frac{{1}}{{2}}$, of ~~10~~ 10<sup>3</sup>.\nOr ${long}$."
        "\n\n$$\n\\frac{a}{b} < c\n$$\n\n- [x] Done\n\n```\nif a:\n    b\n```\n\n|a|b|\n|-|-|\n|$x^2$|c|"
    )
    show(page, producer, "<p>Question</p>" + stored(text) + "<p hidden>Hidden</p>")
    page.keyboard.press("Control+A")
    plain, html = copy_keys(page)
    assert [line for line in plain.split("\n") if line] == [
        "Question",
        r"Take half, $\frac{1}{2}$, of ~~10~~ 10^3.",
        f"Or ${long}$.",
        r"$$\frac{a}{b} < c$$",
        "[x] Done",
        "if a:",
        "    b",
        "a\tb",
        "$x^2$\tc",
    ]
    assert "<strong" in html and "<table" in html and r"\frac{a}{b} &lt; c" in html
    assert not re.search("Folded|Hidden|<math|<script", html)

    line = page.get_by_text("Take").bounding_box()
    page.mouse.click(0, 0)
    page.mouse.move(line["x"] + 1, line["y"] + 12)
    page.mouse.down()
    page.mouse.move(line["x"] + line["width"] - 1, line["y"] + 12)
    page.mouse.up()
    assert copy_keys(page)[0] == r"Take half, $\frac{1}{2}$, of ~~10~~ 10^3."
    page.evaluate("getSelection().selectAllChildren(document.querySelector('mfrac > *'))")
    assert copy_keys(page)[0] == r"$\frac{1}{2}$"
    page.locator("mfrac > *").first.dblclick()  # It selects only the gap after the numerator.
    assert copy_keys(page)[0] == r"$\frac{1}{2}$"


def test_a_paragraph_is_copied_without_the_formula_after_it(page, producer):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    show(page, producer, stored("Some words\n\n$$x$$") + "<textarea>Typed</textarea>")
    page.get_by_text("Some").click(click_count=3, position={"x": 5, "y": 5})
    assert copy_keys(page)[0].strip() == "Some words"
    page.locator("textarea").select_text()
    page.keyboard.press("Control+C")
    assert page.evaluate("navigator.clipboard.readText()") == "Typed"


def test_code_downloads_under_a_known_name(page, producer):
    names = {"Python": "code.py", "c++": "code.cpp", "exe": "code.txt", "../x": "code.txt", "": "code.txt"}
    show(page, producer, stored("".join(f"```{name}\na < é\n```\n" for name in names)))
    saved = [download(page, button) for button in page.get_by_role("button", name="Download").all()]
    assert saved == [(name, "a < é\n") for name in names.values()]
