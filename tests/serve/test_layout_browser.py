"""Direction, math and tables as Chromium lays them out."""

import pytest
from browser import PAINTED, see, show, stored
from serving import HOOKS
from shared_data import cut, read_rows, shared_path

import rillmark

PHONE = {"width": 375, "height": 700}
ARABIC = """<think>
In English.
</think>

Python هي لغة سهلة، ونكتب `add(a, b)` أو $a - b$ هكذا.

1. Python
2. الخطوة الأولى.
   ```
   def add(a, b):
   ```

> שלום עולם.

| # | الاسم |
|-|-|
| 1 | لغة |

Some English.

- An item.

$$c - d$$
"""
# Whether the first character of an element's text stands to the right of its last one.
RUNS_LEFTWARD = """(element) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), lefts = [];
  while (walker.nextNode()) {
    for (const { index } of walker.currentNode.data.matchAll(/\\S/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, index), range.setEnd(walker.currentNode, index + 1);
      lefts.push(range.getBoundingClientRect().left);
    }
  }
  return lefts[0] > lefts.at(-1);
}"""
# The furthest that a row moved within its table in one frame.
ROW_JUMP = """(frames) => {
  const tops = new Map();
  let jump = 0;
  for (const frame of frames) {
    view.apply(frame);
    for (const row of document.querySelectorAll("tr")) {
      const top = row.getBoundingClientRect().top - row.closest("table").getBoundingClientRect().top;
      jump = Math.max(jump, Math.abs(top - (tops.get(row) ?? top)));
      tops.set(row, top);
    }
  }
  return jump;
}"""


def direction(page, selector):
    return page.locator(selector).first.evaluate("(node) => getComputedStyle(node).direction")


@pytest.mark.parametrize("around", ["ltr", "rtl"])
def test_each_block_takes_its_own_direction(page, producer, around):
    show(page, producer, f'<div dir="{around}">{stored(ARABIC)}</div>')
    leftward = ["p:has(code)", "ol > li > p[dir]", "blockquote", "thead"]
    rightward = ["p > code", "pre > code", ".math.inline", ".math.block", "ul > li", "p:text('Some English')"]
    found = [name for name in leftward + rightward if page.locator(name).first.evaluate(RUNS_LEFTWARD)]
    assert found == leftward
    sides = [direction(page, name) for name in ("ol > li", "blockquote", "table", "ul > li")]
    assert sides == ["rtl", "rtl", "rtl", "ltr"]
    assert page.locator("table").bounding_box()["x"] > 400


def test_a_first_word_does_not_turn_a_sentence_round(page, producer):
    line = "مرحبا is how you say hello to a friend"
    show(page, producer, stored(f"# {line}\n\n{line}\n\n- {line}\n- Two\n\n> {line}\n\n|{line}|\n|-|"))
    leaves = page.locator("h1, p, li > div, th").all()
    assert len(leaves) >= 4 and not any(leaf.evaluate(RUNS_LEFTWARD) for leaf in leaves)
    assert {direction(page, name) for name in ("ul", "blockquote", "table")} == {"ltr"}


def test_direction_needs_no_script_and_no_chat_dialect(page, producer):
    plain = f'<div class="rillmark">{rillmark.to_html(ARABIC)}</div>'
    show(page, producer, plain + stored("שלום עולם.\n\n- אחת.", dialect="gfm"))
    assert [direction(page, name) for name in ("ol", "blockquote", "table", "pre")] == ["rtl"] * 3 + ["ltr"]
    assert page.locator("rillmark-answer p").evaluate(RUNS_LEFTWARD)
    assert direction(page, "rillmark-answer li") == "rtl"


def test_signs_stay_on_their_side_of_a_latin_word(bare):
    runs = [
        "C++",
        "C#",
        "F#",
        ".NET",
        "-5",
        "-5 °C",
        "-$3",
        "Visual C++",
        "/usr/bin/",
        "~/.bashrc",
        "C:\\Temp\\",
    ]
    runs += ["--force", "@user", "main()", "List<T>", "A+", "+1 555 0100", "`i++`", "$-x$"]
    text = "".join(f"نكتب هنا كلمة {run} ثم نكمل.\n\n- **שלום רב {run}**, עולם\n\n" for run in runs)
    bare.evaluate(
        "(frames) => frames.forEach((frame) => view.apply(frame))",
        list(rillmark.patches(cut(text, 1), hooks=HOOKS)),
    )
    from_the_left = """(all) => all.map((paragraph) => {
      const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT), signs = [];
      while (walker.nextNode()) {
        for (const { 0: sign, index } of walker.currentNode.data.matchAll(/[^ \\u0590-\\u06ff]/g)) {
          const range = new Range();
          range.setStart(walker.currentNode, index), range.setEnd(walker.currentNode, index + 1);
          signs.push([range.getBoundingClientRect().left, sign]);
        }
      }
      return signs.sort(([a], [b]) => a - b).map(([, sign]) => sign).join("");
    })"""
    shown = [*(run.replace(" ", "") for run in runs[:-2]), "i++", "−x"]
    # The sentence's own punctuation comes after the run, so to its left.
    assert bare.locator("p").evaluate_all(from_the_left) == [mark + run for run in shown for mark in ".,"]


@pytest.mark.parametrize("opening", [r"So \(", "$$\n"], ids=["inline", "block"])
def test_arriving_tex_shows_as_a_placeholder_that_keeps_still(page, live, opening):
    live.write(opening + r"\frac{a")
    see(page, "frac")
    placeholder = page.locator(".arriving")
    early = placeholder.bounding_box()
    live.write(r"}{b} + \sum_{i=1}^{n} x_i" * 9 + r" \omega")
    see(page, "omega")
    assert placeholder.bounding_box() == early and early["width"] > 10
    assert "frac" not in page.locator("main").inner_text() + page.locator("main").aria_snapshot()


def test_a_long_formula_wraps_or_shows_that_it_scrolls(page, producer):
    page.set_viewport_size(PHONE)
    terms = " + ".join(f"a_{power} x^{power}" for power in range(10))
    show(page, producer, stored(rf"So ${terms}$ ends." + "\n\n" + rf"And $\sqrt{{{terms}}}$, $x$."))
    page.evaluate(PAINTED)
    boxes = "(all) => all.map((box) => [box.scrollWidth > box.clientWidth + 1, getComputedStyle(box).boxShadow != 'none'])"  # noqa: E501
    *wrapped, unbreakable = page.locator(".math-piece").evaluate_all(boxes)
    assert len(wrapped) > 2 and not any(map(any, wrapped)) and unbreakable == [True, True]
    assert page.evaluate("document.scrollingElement.scrollWidth") == PHONE["width"]


def test_a_formula_keeps_its_punctuation_at_every_width(page, producer):
    text = "Take ($x^2$), then $y$. 即$z$。 And $aaaa + bbbb + cccc + dddd + eeee$; done"
    show(page, producer, stored(text))
    torn = """() => {
      const paragraph = document.querySelector("p"), torn = [];
      const apart = (formula, node, index) => {
        const range = new Range(), box = formula.getBoundingClientRect();
        range.setStart(node, index), range.setEnd(node, index + 1);
        const { top, bottom } = range.getBoundingClientRect(), middle = (top + bottom) / 2;
        return middle < box.top || middle > box.bottom;
      };
      for (let width = 140; width < 600; width += 3) {
        paragraph.style.width = `${width}px`;
        if (paragraph.scrollWidth > width) torn.push([width, "too wide"]);
        for (const span of paragraph.children) {
          const formulas = [...span.querySelectorAll("math")], before = span.previousSibling;
          if (apart(formulas.at(-1), span.nextSibling, 0)) torn.push([width, span.textContent]);
          if (before.data.endsWith("(") && apart(formulas[0], before, before.length - 1)) torn.push([width, "("]);
        }
      }
      return torn;
    }"""  # noqa: E501
    assert page.evaluate(torn) == []


def check_table(page, text):
    page.set_viewport_size(PHONE)
    assert page.evaluate(ROW_JUMP, list(rillmark.patches(cut(text, 3), hooks=HOOKS))) < 1
    cells = "(all) => all.filter((cell) => cell.textContent.length > 12).map((cell) => cell.offsetWidth)"
    assert min(page.locator("td").evaluate_all(cells)) > 100
    assert page.evaluate("document.scrollingElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("columns", [2, 4])
@pytest.mark.parametrize("word", ["some words ", "都市計画"], ids=["latin", "cjk"])
def test_rows_keep_still_on_a_phone(bare, word, columns):
    counts = [[1, 9, 1, 2], [2, 1, 12, 1], [14, 3, 1, 8], [1, 20, 2, 1]]
    rows = [["a"] * 4, ["-"] * 4, *([word * count for count in row] for row in counts)]
    check_table(bare, "".join(f"|{'|'.join(row[:columns])}|\n" for row in rows))


@pytest.mark.parametrize("case", [str, str.upper, "**{}**".format], ids=["plain", "capitals", "bold"])
def test_a_column_of_questions_does_not_swing(bare, case):
    questions = [
        "How many women would recommend the new menu?",
        "Was it warm?",
        "Do you know who made $1/2$ of it?",
    ]
    rows = "".join(f"| {case(question)} | {index * 19}% |\n" for index, question in enumerate(questions * 2))
    check_table(bare, "| Question | Yes |\n|-|-|\n" + rows)
    assert bare.locator("table").evaluate("(table) => table.scrollWidth == table.clientWidth")


@pytest.mark.parametrize("name", ["8890448aa27d", "0bd2f66e3339"])
def test_rows_of_real_answers_keep_still(bare, name):
    (text,) = (row["text"] for row in read_rows(shared_path("corpus/answers.jsonl")) if name in row["id"])
    check_table(bare, "".join(line for line in text.splitlines(keepends=True) if line.startswith("|")))
