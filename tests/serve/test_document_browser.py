"""Edits of a document in Chromium: the view, and the page of `rillmark serve --watch`."""

import json
from pathlib import Path
from random import Random

import pytest
from browser import CANONICAL, PAINTED, SELECT, final, npm_file, see, shown, wait_for
from editing import FAR_LINES, KEYS, OPTIONS, TEXTS, small_pieces
from serving import HOOKS, interrupt, serve

import rillmark

STORED = Path(__file__).resolve().parents[1] / "stored"
APPLY = "(frames) => frames.forEach((frame) => view.apply(frame))"
# An edited page must also equal a new one in what `html()` leaves out: buttons, sizes and line endings.
FIRST_DIFFERENCE = f"""(steps) => {{
  const canonical = {CANONICAL}, fresh = new rillmark.View(document.createElement("div"));
  const exact = (node) => {{
    const copy = node.cloneNode(true);
    for (const element of copy.querySelectorAll("*")) {{
      for (const name of element.getAttributeNames().sort()) {{
        element.setAttributeNode(element.removeAttributeNode(element.getAttributeNode(name)));
      }}
    }}
    return copy.innerHTML;
  }};
  const sorted = (innerHTML) => canonical(exact(Object.assign(document.createElement("div"), {{ innerHTML }})));
  for (const [text, frames, html, snapshot] of steps) {{
    for (const frame of frames) view.apply(frame);
    fresh.apply(snapshot);
    const pairs = [[sorted(view.html()), sorted(html)], [exact(view.element), exact(fresh.element)]];
    for (const [got, wanted] of pairs) if (got !== wanted) return {{ text, frames, got, wanted }};
  }}
  return null;
}}"""  # noqa: E501
LONG = "".join(f"Paragraph {number}.\n\n" for number in range(200))


class Shown:
    """A document on the bare page."""

    def __init__(self, page, text):
        self.page, self.document = page, rillmark.Document(text, hooks=HOOKS)
        page.evaluate(APPLY, [self.document.snapshot()])

    def replace(self, old, new):
        start = self.document.text.index(old)
        self.page.evaluate(APPLY, self.document.edit(start, start + len(old), new))


def random_steps(seed, options):
    random = Random(seed)
    document = rillmark.Document(random.choice(TEXTS)(random), **options)
    frames = [document.snapshot()]
    for _ in range(25):
        yield document.text, frames, document.html(), document.snapshot()
        start = random.randint(0, len(document.text))
        end = min(len(document.text), start + random.choice([0, 0, 1, 3, 12]))
        new = random.choice([random.choice(KEYS), f"\n{random.choice(FAR_LINES)}\n"])
        frames = document.edit(start, end, new)


@pytest.mark.parametrize("name", ["plain", "highlighted", "ready-made", "wrappers", "replacements"])
def test_the_dom_equals_the_document_after_random_edits(bare, name):
    with small_pieces(12):
        steps = [step for seed in range(12) for step in random_steps(f"{name} {seed}", OPTIONS[name])]
    difference = bare.evaluate(f"(json) => ({FIRST_DIFFERENCE})(JSON.parse(json))", json.dumps(steps))
    assert difference is None


@pytest.mark.parametrize("version", [1, 2])
def test_stored_streams_open(bare, version):
    bare.evaluate(APPLY, list(rillmark.read_patches((STORED / f"patches-v{version}.jsonl").read_bytes())))
    page = (STORED / f"page-v{version}.html").read_text("utf-8")
    assert bare.evaluate(CANONICAL, bare.evaluate("view.html()")) == bare.evaluate(CANONICAL, page)


def test_bare_paragraphs_keep_a_line_ending_between_them(bare):
    document = Shown(bare, "- a\n  # h\n  b\n- c\n")
    for old, new, words in [("# h", "[^n]: # h", "a\nb"), ("- c", "\n- c", "ab"), ("\n\n", "\n", "a\nb")]:
        document.replace(old, new)
        assert bare.locator("li").first.text_content() == words


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Keep these words here", "Keep", "New\n\nKeep"),
        ("Keep these words here", "Keep", "😀 Keep all of"),
        ("Keep these words here", "Keep", "**Keep** `all`"),
        ("Keep these words here", "Keep", "# Keep"),
        ("Keep *a* and these words here", "*a*", "a"),
        ("- a\n- these words\n", "a\n", "a\n\n"),
        ("- a\n\n- these words\n", "a\n\n", "a\n"),
        ("- [ ] these words\n", "[ ]", "[x]"),
        ("See [these words].\n\nEnd", "End", "[these words]: /u"),
        ("```py\nx = 1\n# these words\n```", "x = 1", "y = 2\nz = 3"),
        ("| a |\n|-|\n| these words |", "|-|", "|-:|"),
        ("| a |\n|-|\n| these words |", "|-|", "|-|\n| b |"),
    ],
)
def test_a_selection_stays(bare, text, old, new):
    document = Shown(bare, text)
    bare.evaluate(SELECT, "these words")
    bare.evaluate(PAINTED)
    document.replace(old, new)
    assert bare.evaluate("String(getSelection())") == "these words"


def test_folds_and_scrolling_stay(bare):
    fold = "<details>\n<summary>Title</summary>\n\nInside\n\n</details>\n\n"
    document = Shown(bare, f"<think>\nHm\n</think>\n\n{fold}```\n{'wide ' * 99}\nx\n```\n\n{LONG}")
    bare.evaluate("rillmark.follow(view) && null")
    bare.get_by_text("Title").click()
    bare.locator("code").evaluate("(code) => (code.scrollLeft = 90)")
    middle = bare.get_by_text("Paragraph 100.")
    middle.scroll_into_view_if_needed()
    bare.evaluate(PAINTED)
    top = middle.bounding_box()["y"]
    for old, new in [
        ("Title", "Name"),
        ("Inside", "More\n\nInside"),
        ("x\n", "y\nz\n"),
        ("199", "\nEnd"),
    ]:
        document.replace(old, new)
        bare.evaluate(PAINTED)
        assert middle.bounding_box()["y"] == pytest.approx(top, abs=2)
    assert bare.locator("details").evaluate_all("(all) => all.map(({ open }) => open)") == [False, True]
    assert bare.locator("code").evaluate("(code) => code.scrollLeft") == 90
    assert bare.locator("[data-caret], [aria-busy=true]").count() == 0


def test_buttons_give_the_edited_text(bare):
    bare.context.grant_permissions(["clipboard-read", "clipboard-write"])
    document = Shown(bare, f"```py\nx = 1\n```\n\n| a |\n|-|\n| {'long ' * 9}|\n")
    for old, new in [("py\n", "js\nfirst\n"), ("1", "2"), ("long " * 9, "b |\n| c")]:
        document.replace(old, new)
    for block, copied in [("pre", "first\nx = 2"), ("table", "a\nb\nc")]:
        bare.locator(f"{block} [data-icon=copy]").click()
        bare.locator(f"{block} [aria-label=Copied]").wait_for()
        assert bare.evaluate("navigator.clipboard.readText()") == copied
    assert bare.locator("pre > [data-lang=js]").count() == 1
    assert bare.locator("[data-length=long]").count() == 0


def test_code_that_turns_into_raw_html_loses_its_buttons(bare):
    document = rillmark.Document("```\na", html_blocks=True)
    bare.evaluate(APPLY, [document.snapshot(), *document.update("<div>\na")])
    assert bare.locator("pre").inner_html() == "&lt;div&gt;\na\n"


def test_a_diagram_follows_its_source(bare, producer):
    producer.files["mermaid.js"] = npm_file("mermaid/dist/mermaid.min.js").read_text("utf-8")
    bare.evaluate("void (view = new rillmark.View(view.element, { mermaid: 'mermaid.js' }))")
    document = Shown(bare, "```text\ngraph LR\nA --> First\n```")
    document.replace("text", "mermaid")
    bare.locator("img[src*=First]").wait_for()
    document.replace("First", "Second")
    bare.locator("img[src*=Second]").wait_for()
    bare.get_by_role("button", name="Source").click()
    document.replace("Second\n", "Second\nA --> Third\n")
    bare.locator("img[src*=Third]").wait_for(state="attached")
    assert bare.locator("code").is_visible() and bare.locator("img").count() == 1
    document.replace("mermaid", "text")
    bare.locator("img").wait_for(state="detached")
    assert bare.locator("[data-icon=swap]").count() == 0


def test_lines_lead_to_nodes_and_back(bare):
    text = "# One\n\n- Two\n- Three\n\n| Four |\n|-|\n| Five |\n\n```\nSix\nSeven\n"
    lines = text.split("\n")
    edited = Shown(bare, "\n".join(lines[2:]))
    edited.replace("- Two", "# One\n\n- Two")
    script = """(id) => {
      const box = view.boxOf(id), node = box.startContainer?.childNodes[box.startOffset] ?? box;
      return [node.textContent.trim(), view.idAt(node.firstChild ?? node), view.rectOf(id).top];
    }"""
    tops = []
    for number in (1, 3, 4, 6, 8, 11, 12):
        words, identity, top = bare.evaluate(script, edited.document.block_at(number))
        assert (words, edited.document.line_of(identity)) == (lines[number - 1].strip("#-| "), number)
        tops.append(top)
    assert tops == sorted(set(tops))
    assert bare.evaluate("[view.idAt(document.body), view.boxOf(999), view.rectOf(999)]") == [None] * 3


def test_the_view_tells_the_latest_change(bare):
    script = "view.changed.map((id) => view.boxOf(id).textContent ?? String(view.boxOf(id)))"
    document = Shown(bare, "[a]\n\nb\n\nc\n\nd\n")
    assert bare.evaluate(script) == []
    for old, new, changed in [("b", "B", {"B"}), ("c\n\n", "", {"d"}), ("d\n", "d\n\n[a]: /u", {"a"})]:
        document.replace(old, new)
        assert set(bare.evaluate(script)) == changed
    document.replace("d\n\n[a]: /u", "D\n\n[a]: /v")
    assert bare.evaluate(script) == ["D"]


def test_a_watched_file(page, tmp_path):
    def is_in_sight(words):
        see(page, words)
        return 40 < page.get_by_text(words).bounding_box()["y"] < 480

    (path := tmp_path / "<b>a.md").write_text(text := LONG)
    with serve("--watch", path) as process:
        page.goto(process.url)
        wait_for(page, "watching")
        assert is_in_sight("Paragraph 0.")
        path.write_text(text := text.replace("Paragraph 150.", "Changed far down."))
        assert is_in_sight("Changed far down.")
        top = page.evaluate("scrollY")
        path.write_text(text := text.replace("Paragraph 151.", "Changed in sight."))
        assert is_in_sight("Changed in sight.") and page.evaluate("scrollY") == top

        path.write_bytes(text.encode() + b"\xff")
        page.get_by_text("<b>a.md: line 401").wait_for()
        assert page.evaluate("scrollY") == top
        page.reload()
        page.get_by_text("--encoding").wait_for()
        page.wait_for_function("(top) => scrollY === top", arg=top)
        assert shown(page) == final(page, text)

        path.write_text(text := text.replace("Paragraph 20.", "Changed far up."))
        assert is_in_sight("Changed far up.") and not page.locator("#stage").is_visible()
        assert interrupt(process)[0] == 0
        page.get_by_text("No longer watching").wait_for()
        assert shown(page) == final(page, text)
