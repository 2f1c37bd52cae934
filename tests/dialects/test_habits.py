"""The chat dialect is never worse than GFM, and loses nothing. Each kind stands beside its near twins."""

import html
import re

import pytest
from outputs import every_way
from readings import outline, page_of, taken_back
from shared_data import corpus

import rillmark


def blocks_of(text, **options):
    every_way(text, **options)
    return [(block.lang, block.code) for block in rillmark.code_blocks(text, **options)]


#: Lines that leave a string open, or seem to.
STRAY_MARKS = [
    ("jsx", '<nav className={`a ${\n  b ? "c" : "d"\n} lg:flex`} />'),
    ("js", "let a = `"),
    ("output", '  File "'),
    ("", '  File "'),
    ("sh", 'echo "a'),
    ("python", 'quotes = \'"""\''),
    ("python", "    ends here.'''"),
    ("sh", "cat <<EOF"),
    ("rust", 'let a = r#"'),
]
AFTERWARDS = [
    "Now use `Menu` on the **page**:\n```{lang}\nb\n```\n",
    'That "failed":\n```py\nb\n```\n```{lang}\n{code}\n```\nStill failing.\n',
    "Again:\n```\n{code}\n```\nDone.\n",
    "Next.\n```\nb\n```\n\nDone.\n",
    "Next.\n```py\nb\n```\nAnd\n```\nc\n```",
    '\nText `a` and "b".\n\n```{lang}\n{code}\n```\n',
    "Done.\n",
]


@pytest.mark.parametrize(("lang", "code"), STRAY_MARKS)
@pytest.mark.parametrize("after", AFTERWARDS)
def test_a_stray_quote_mark_overrules_no_closer(lang, code, after):
    text = f"```{lang}\n{code}\n```\n" + after.replace("{lang}", lang).replace("{code}", code)
    assert every_way(text) == rillmark.to_html(text, dialect="gfm")


def test_a_stray_quote_mark_in_real_answers_changes_only_its_own_line():
    tried = 0
    for text in corpus()[::3]:
        text = re.sub(r"(?m)^```\n\n", "```\n", text)
        blocks = [block.code for block in rillmark.code_blocks(text)]
        if len(blocks) > 1 and '"""' not in text and (opener := re.search(r"(?m)^```python\n", text)):
            marred = f'{text[: opener.end()]}stray = """\n{text[opener.end() :]}'
            found = [block.code.replace('stray = """\n', "") for block in rillmark.code_blocks(marred)]
            tried += 1
            assert found == blocks or "<<<<<<<" in text
    assert tried > 10


@pytest.mark.parametrize(
    "code",
    [
        'a = """\nRun:\n```\nb\n```\nor\n```sh\nc\n```\n"""',
        'a = """\nAnswer:\n```\n"""\nb = 1',
        'a = """Fix:\n```\ndef f():\n```\n"""',
        'a = """\nAnswer:\n```json\n"""',
    ],
)
def test_a_string_that_ends_holds_its_fences(code):
    assert blocks_of(f"```py\n{code}\n```\nDone.") == [("py", code)]


def test_a_fence_in_an_item_keeps_its_closer():
    assert blocks_of("10. - ```js\n      (`\n      ```\n1. ```\n") == [("js", "(`"), ("", "")]


@pytest.mark.parametrize(
    ("opener", "lang", "code"),
    [
        ("jq -r '.name' data.json", "", "jq -r '.name' data.json"),
        ("pip install rich", "", "pip install rich"),
        ("js console.log(1)", "js", "console.log(1)"),
        ("bash python app.py", "bash", "python app.py"),
        ("mermaid graph TD", "mermaid", "graph TD"),
        ("python -m venv .venv", "", "python -m venv .venv"),
        ("docker run nginx", "", "docker run nginx"),
        ("bash npm install", "bash", "npm install"),
        ("python print(1)", "python", "print(1)"),
        ("python import os", "python", "import os"),
        ("js const a = 1;", "js", "const a = 1;"),
        ("SELECT a FROM b", "", "SELECT a FROM b"),
        ("def f(x):", "", "def f(x):"),
        ("#include <a.h>", "", "#include <a.h>"),
        ("<html>", "", "<html>"),
        ("{", "", "{"),
        ('json {"a": 1}', "json", '{"a": 1}'),
    ],
)
def test_code_on_the_openers_line(opener, lang, code):
    assert blocks_of(f"Run:\n```{opener}\n```\nDone.") == [(lang, code)]
    assert blocks_of(f"1. Run:\n   ```{opener}\n   more\n   ```") == [(lang, f"{code}\nmore")]
    assert taken_back(f"```{opener}\nmore\n```") == []


@pytest.mark.parametrize(
    ("opener", "code"),
    [
        ("jq '.name' data.json", "jq '.name' data.json"),
        ("python manage.py migrate", "python manage.py migrate"),
        ("python app.py", "python app.py"),
        ("make all", "make all"),
        ("git", "git"),
        ("./configure", "./configure"),
        ("gcc main.c", "gcc main.c"),
        ("pytest tests/test_a.py", "pytest tests/test_a.py"),
        ("bash npm", "npm"),
        ("git diff", "git diff"),
        ("js function example", "function example"),
        ("bash macOS | Linux", "macOS | Linux"),
        ("text Hello there", "Hello there"),
    ],
)
def test_words_on_the_openers_line_are_code_if_the_block_has_no_other(opener, code):
    [block] = rillmark.code_blocks(f"```{opener}\n```")
    assert (block.code, block.target, block.closed) == (code, None, True)
    assert [code for _, code in blocks_of(f"```{opener}\nx\n```")] == ["x"]
    assert taken_back(f"```{opener}\nx\n```") == []


@pytest.mark.parametrize(
    "info",
    [
        "python",
        'python title="a b.py" {1,3}',
        'js title="f(x) = 1"',
        "{r setup, echo = FALSE}",
        "python pkg/__init__.py",
        "python a.py:3-5",
        "py a.py (lines 3-5)",
        "js [config.js]",
        "rust,ignore",
        'python title = "a.py"',
        "python file=a.py",
        "bash # run.sh",
        "html <!-- index.html -->",
    ],
)
def test_an_info_string_stays_one(info):
    for body in ("", "x\n"):
        [block] = rillmark.code_blocks(f"```{info}\n{body}```")
        assert (block.info, block.code) == (info, body.strip())


A, B = "https://a.example/x", "https://b.example/y"


def link(address, text=None):
    return f'<a href="{address}">{text or address}</a>'


@pytest.mark.parametrize(
    ("text", "page"),
    [
        (
            f'Sources:\n\n[1]: {A}\n[The Docs]: <{B}> "Title"\n\nBye.',
            f'<p>Sources:</p><p>[1]: {link(A)}<br />[The Docs]: {link(B)} "Title"</p><p>Bye.</p>',
        ),
        (f"See [it][1].\n\n[1]: {A}\n[2]: {B}", f"<p>See {link(A, 'it')}.</p><p>[2]: {link(B)}</p>"),
        (f"[1]: {A}\n[2]: {B}\n\nSee [it][1].", f"<p>[2]: {link(B)}</p><p>See {link(A, 'it')}.</p>"),
        (f"A\n\n[1]: {A}\n\n# See [1]\nB", f"<p>A</p><h1>See {link(A, '1')}</h1><p>B</p>"),
        (f"So [1].\n- [1]: {A}", f"<p>So {link(A, '1')}.</p><ul><li>[1]: {link(A)}</li></ul>"),
        (f"[1]: {A}\nBye.", f"<p>[1]: {link(A)}<br />Bye.</p>"),
        (f"So [1].\n\n[1]: {A}\n[1]: {B}", f"<p>So {link(A, '1')}.</p><p>[1]: {link(B)}</p>"),
        (f"[1]: {A}\n\n[1]: {B}\n\nSo [1].", f"<p>[1]: {link(B)}</p><p>So {link(A, '1')}.</p>"),
        (f"So [1].\n\n[1]: {A}\n[1]: {A}", f"<p>So {link(A, '1')}.</p>"),
        ("[//]: # (a remark)\n\nA", "<p>A</p>"),
    ],
)
def test_definitions_show_unless_they_are_used(text, page):
    assert html.unescape(page_of(text)) == page
    assert rillmark.Document(text).html() == rillmark.to_html(text)
    assert page_of(rillmark.to_markdown(text)) == page_of(text)


def test_a_definition_that_is_used_later_leaves_no_trace():
    text, twin = f"A\n\n[1]: {A}\n\nSee [it][1].", f"A\n\nSee [it]({A})."
    for output in (rillmark.to_text, rillmark.to_markdown):
        assert output(text) == output(twin)
    assert len(rillmark.parse(text).find(rillmark.Paragraph)) == 2


def test_sources_show_as_they_arrive_and_are_not_spoken():
    text = f"See [it][2].\n\n[1]: {A}\n[2]: {B}\n[3]: {A}\n"
    assert taken_back(text) == ["Seeit", f"See[it][2].[1]:{A}[3]:{A}"]  # the link's brackets alone
    assert list(map(str, rillmark.sentences(text))) == ["See it."]
    assert list(map(str, rillmark.sentences("- > 30: high"))) == ["> 30: high"]


def test_an_edit_far_away_shows_or_hides_a_definition():
    document = rillmark.Document("Start.\n\n" + "Filler.\n\n" * 60 + f"[1]: {A}\n\n" + "Filler.\n\n" * 60)
    for at in (0, len(document.text)):
        assert "[1]:" in document.html()
        document.edit(at, at, "[1]")
        assert "[1]:" not in document.html()
        assert document.html() == rillmark.to_html(document.text)
        document.edit(at, at + 3, "")


@pytest.mark.parametrize(
    "text",
    [
        r"Put a backslash (\) before it.",
        r"""Type "\" or '\', [\] or {\}.""",
        r"Use a slash (/ or \) here, not \, / or :",
        r"It ends in \.",
        ">= 5 is high",
        ">30 is high",
        ">>> print(1)",
        "< 10: low\n> 30: high",
        "Scores:\n> 90: A\n80-89: B\n< 80: C",
        "Thresholds:\n> 0.8: strong",
        "> 90: A",
        "> 65 years: reduce the dose",
        "> 38.5 °C: call a doctor",
        "> 80%: good",
        "B = base\n+ rate × hours\n+ travel",
        "y = 3x\n- 2z\n+ 7",
        "50 cents\n+ 25 cents (a quarter)\n= 75 cents",
        "120\n- 45\n-----\n75",
        "From $5,$6 or $a,$b and $x=$y or $a=$(b), $5-$ 10",
        r"Put it in \boxed{} or \boxed{...}, and use \frac{a}{b}.",
    ],
)
def test_shows_as_written(text):
    assert html.unescape(page_of(text)) == f"<p>{text}</p>"


@pytest.mark.parametrize(
    "text",
    [
        r"\(\) and \"\"\" and \{\}, a\, b",
        "- > To be brief, it works.",
        "- > 1. A quoted list",
        "> 30 years ago, it began.",
        "> 2023: a year of change",
        "Scores:\n> 2023: a year of change",
        "> 1 Corinthians 13: love is patient",
        "> 10:30 we left",
        "> 16: For God so loved the world",
        "> 90: A year to remember",
        "> 5 minutes: warm up",
        "The server says:\n> 404: Not Found",
        ">>> deep",
        "- - a\n  - b",
        "- # Title",
        "x = 5\n- a note about it",
        "x = 5\n- y = 3",
        "Let x = a + b.\n+ first\n+ second",
        "Where F = ma:\n  - F is force",
        "Score = 5\n  - Good clarity",
        "- Total = a + b\n  - apples\n  - pears",
        "* a = b\n\t+ Online",
        "+ a = 1\n+ b",
        "y = mx + b\n  - m is the slope\n  - b is the intercept",
        "F = ma, where\n  - F force",
        "The roots of x² = 4 are\n- 2\n- -2",
        "当 x = 1 时\n- A\n- B",
        "[Docs](https://a.example/?v=abc)\n  - Intro\n  - Setup",
        "Set mode = fast\n  - Faster builds",
        "2020-2023 report says\n> 80% stayed.",
        "1. Install it.\nRun this:\n2. Start it.\nRun this:",
        "3 sizes\n- 10 cm\n- 20 cm",
        "- Option A = cheap\n  + Fast\n  + Simple",
        "1. - 2 cups flour\n   - 1 egg",
        "- Name: Bo\nAge: 3\n- Name: Al\nAge: 4",
        "- We used the bacterium\nE. coli in tests",
        "2024 results\n- 20 sales",
        "- an item that wraps\nonto the next line",
        "- We met in\nParis, as follows:",
        "- One sentence.\nAnd another of the same item.",
        "- **Paris**\nPopulation: 2 million",
        "1. Ann\nAge: 30\n2. Bo\nAge: 40",
        "1. Install it\nRun:\n2. Go",
        "1. Which?\nA. this\nB. that\n2. Why?",
        "1. Note:\nThis belongs to it.",
        "> A quote that\nruns on",
        "```latex\na^2\n```",
        "It is $5 at [the shop](https://a.example), or 6$.",
    ],
)
def test_reads_as_in_gfm(text):
    assert every_way(text) == rillmark.to_html(text, dialect="gfm")


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("- < 10: low\n- > 30: high\n- >= 40\n1. >$5", "[< 10: low;> 30: high;>= 40][1:>$5]"),
        ("- > 0.5 is good\n- > -3 °C", "[> 0.5 is good;> -3 °C]"),
        ("- + 5\n- - 3 °C\n- # of users\n- * (star)", "[+ 5;- 3 °C;# of users;* (star)]"),
        ("Net = Revenue\n  - Cost of Goods\n  - Taxes", "Net = Revenue\n- Cost of Goods\n- Taxes"),
        ("1. B = base\n   + rate\n   - discount\n2. c", "[1:B = base\n+ rate\n- discount;c]"),
        ("B = base\n      + rate\n      - 2 * c", "B = base\n+ rate\n- 2 * c"),
    ],
)
def test_signs_stay(text, shape):
    assert outline(text) == shape


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        (
            "Fruit:\n    - pears\nVegetables:\n    - leeks",
            "Fruit:[pears]Vegetables:[leeks]",
        ),
        ("- pears\nVegetables:\n- leeks", "[pears]Vegetables:[leeks]"),
        ("- pears  \n**Green vegetables**\n- leeks", "[pears]Green vegetables[leeks]"),
        ("- 梨\n蔬菜：\n- 葱", "[梨]蔬菜：[葱]"),
        ("1. a\n2. b\nNotes:\n1. c", "[1:a;b]Notes:[1:c]"),
        ("- Is it ripe?\nvegetables:", "[Is it ripe?]vegetables:"),
        ("- **Pears**\n**Greens:**", "[Pears]Greens:"),
        ("- Log in\nStep 2: Pay\n- Turn it on\n10:00 AM:", "[Log in]Step 2: Pay[Turn it on]10:00 AM:"),
        ("- one that\n  wraps\nDay 2", "[one that\nwraps]Day 2"),
        ("- a\n- b\nTotal: 5", "[a;b]Total: 5"),
        (
            "A. Basics\n    1. Loops\nB. Tools\n    1. Vi",
            "A. Basics[1:Loops]B. Tools[1:Vi]",
        ),
        ("I. One\n- a\nII. Two\n- b", "I. One[a]II. Two[b]"),
        ("(a) One\n1. x\n(b) Two", "(a) One[1:x](b) Two"),
        ("Step 1: One\n- a\nStep 2: Two", "Step 1: One[a]Step 2: Two"),
        ("一、甲\n1. a\n二、乙", "一、甲[1:a]二、乙"),
        ("1. Top\n   a. x\n      - p\n   b. y\n2. Next", "[1:Top\na. x[p]b. y;Next]"),
        ("1. a\n   - b\nEffect: none\n2. c", "[1:a[b]]Effect: none[2:c]"),
        ("Fruit\n  - apples\n  - pears\nVegetables\n  - leeks", "Fruit[apples;pears]Vegetables[leeks]"),
        ("fruit:\n  - pears\nvegetables:\n  - leeks", "fruit:[pears]vegetables:[leeks]"),
    ],
)
def test_a_label_ends_the_list_above_it(text, shape):
    assert outline(text) == shape
    assert taken_back(text) == []


def test_a_label_never_shows_inside_the_item():
    stream, view = rillmark.HtmlStream(), rillmark.HtmlView()
    for char in "- pears\nVegetables:\n- leeks":
        for frame in stream.feed(char):
            view.apply(frame)
        assert "pears\nV" not in view.html()


def formulas(text):
    every_way(text)
    return [node.value.tex for node in rillmark.parse(text).walk() if node.type in ("math", "math_block")]


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        (r"**Answer:** \boxed{\frac{3}{8}}.", [r"\boxed{\frac{3}{8}}"]),
        (r"**\boxed{a_1 * b_1 * c}**", [r"\boxed{a_1 * b_1 * c}"]),
        ("\\boxed{\n\\{1, 2\\}\n}", ["\\boxed{\n\\{1, 2\\}\n}"]),
        (r"\boxed{50% of $5} or \boxed{$x$}", [r"\boxed{50\% of \$5}", r"\boxed{x}"]),
        (r"Water is \ce{H2O}.", [r"\ce{H2O}"]),
        (r"`\boxed{1}` and \boxed{open", []),
        (r"Put $t = \sqrt{5},$ and $1,$ $2,$ in.", [r"t = \sqrt{5},", "1,", "2,"]),
        ("So $x=$ 5, $f(x) =$ __ and $a+$ b", ["x=", "f(x) =", "a+"]),
        ("So $[(a+b)c](d+e)$, $[a](1/2)$ and $f^{**}$.", ["[(a+b)c](d+e)", "[a](1/2)", "f^{**}"]),
        ("```math\na^2\n\n- b\n```\nText.", ["a^2\n- b"]),
        ("1. So\n   ```math\n   $$a = b$$\n   ```\n2. c", ["a = b"]),
        ("```math\na\nis the sum of all parts\n```", ["a\nis the sum of all parts"]),
        ("```math\nthe sum of all parts\n````\nText.", ["the sum of all parts"]),
        ("```math\n$$x = 1$$\n$$y = 2$$\n``` and so on", ["x = 1 \\\\\ny = 2"]),
        (r"答案是\boxed{4}。x=2\boxed {\ce{H2}}", [r"\boxed{4}", r"\boxed {\ce{H2}}"]),
        (
            "\\boxed{\n\\begin{cases}\na & b\n\\end{cases}\n}",
            ["\\boxed{\n\\begin{cases}\na & b\n\\end{cases}\n}"],
        ),
        ("So $2x=$ 4, ($x=$) and $ x = 1, $", ["2x=", "x=", "x = 1,"]),
        ("```math\na\n```py\nb\n```", ["a"]),
    ],
)
def test_tex(text, tex):
    assert formulas(text) == formulas(rillmark.to_markdown(text)) == tex
    assert "`" not in page_of(text).replace("<code>", "")


@pytest.mark.parametrize("text", [r"So \boxed{\frac{1}{2}} it is.", "```math\na + b\n```\nSo."])
def test_tex_never_shows_raw(text):
    assert taken_back(text) == []


def test_an_equation_is_written_back_in_its_plainest_spelling():
    assert rillmark.to_markdown("y = *a* + b_1 < c") == "y = *a* + b_1 < c\n"
