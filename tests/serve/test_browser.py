"""The module, the stylesheet and the served page, in Chromium."""

import socket
from pathlib import Path

import pytest
from browser import AT_BOTTOM, CANONICAL, PAINTED, SELECT, final, see, shown, wait_for
from pages import FAILED
from serving import HOOKS, interrupt, serve
from shared_data import corpus, cut

import rillmark

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = (ROOT / "src/rillmark/cli/sample.md").read_text("utf-8")
DOCUMENTS = [
    SAMPLE,
    "- a\n  - b\n\n    c\n- [x] d\n  ```\n\n  e\n  ```\n  f\n\n- g\n",
    "See [x] and [^n].\n\n[^n]: One\n\n    - two\n\n| [x] | b |\n|-|:-:|\n| 😀 | `c` |\n\n[x]: /late\n",
    "Title\n===\n\n    code\n\n<div>\nraw &amp; <b>\n</div>\n\n***\n> a\nb  \nc www.example.com d",
    "1. First paragraph\n\n   Second paragraph\n2. b\n",
    "<think>\n- never\n- closed",
    "A **long** paragraph with `code`, a[0] and\n$x^2$ in it. " * 30,
    "",
]
APPLY_WITH_LAYOUTS = """async (frames) => {
  const { view } = await import("./page.js");
  for (const frame of frames) view.apply(frame), document.body.offsetHeight;
}"""


def apply(page, frames):
    """The view's HTML after each frame."""
    script = f"(frames) => frames.map((frame) => (view.apply(frame), ({CANONICAL})(view.html())))"
    return page.evaluate(script, frames)


def check_every_frame(page, text, size):
    frames, view, wanted = list(rillmark.patches(cut(text, size), hooks=HOOKS)), rillmark.HtmlView(), []
    for frame in frames:
        view.apply(frame)
        wanted.append(view.html())
    assert apply(page, frames) == page.evaluate(f"(all) => all.map({CANONICAL})", wanted)
    assert apply(page, [view.snapshot()]) == [final(page, text)]


def test_the_dom_equals_the_python_view_after_every_frame(bare):
    for text in DOCUMENTS:
        check_every_frame(bare, text, 3 if len(text) < 200 else 11)


def test_the_dom_follows_items_that_are_sent_again(bare):
    hook = rillmark.Extension(html={"paragraph": lambda _, p: [rillmark.Element("section"), p]})
    text = "1. [r]\n   - a\n1. b\n   [^n]: c\n1. d\n\n2. e\n\n[r]: /u"
    for extensions in ([], [hook]):
        page = bare.evaluate(CANONICAL, rillmark.to_html(text, extensions=extensions))
        assert apply(bare, list(rillmark.patches(cut(text, 2), extensions=extensions)))[-1] == page


def test_a_fence_hook_starts_a_line_after_the_text_of_a_tight_item(bare):
    hooks = rillmark.Hooks(fences={"x": lambda block: "<kbd>b</kbd>"})
    for text in ["- a\n  ```x\n  ```\n  c\n", "- a\n  ```x\n  ```\n\n- loose\n"]:
        page = bare.evaluate(CANONICAL, rillmark.to_html(text, hooks=hooks))
        assert apply(bare, list(rillmark.patches(cut(text, 2), hooks=hooks)))[-1] == page
        assert apply(bare, [rillmark.Document(text, hooks=hooks).snapshot()]) == [page]


def test_the_dom_is_right_for_real_answers(bare):
    for text in corpus()[::120]:
        check_every_frame(bare, text[:2000], 23)


def test_the_command_shows_a_pipe(page):
    with serve() as process:
        page.goto(process.url)
        process.stdin.write(SAMPLE[:900].encode())
        see(page, "import")
        assert page.locator("[data-caret]").count() == 1
        process.stdin.write(SAMPLE[900:].encode())
        process.stdin.close()
        wait_for(page, "done")
        assert shown(page) == final(page, SAMPLE)
        assert page.locator("[data-caret]").count() == 0
        assert page.locator(".math.block mfrac, .math.block msub").first.is_visible()
        page.reload()
        wait_for(page, "done")
        assert shown(page) == final(page, SAMPLE)
        page.goto("about:blank")
        page.goto(process.url)
        wait_for(page, "done")
        assert page.evaluate(f"{PAINTED}.then(() => scrollY)") == 0


def test_an_input_error_shows_after_the_text(page):
    with serve() as process:
        page.goto(process.url)
        process.stdin.write(b"So **far** \xff")
        wait_for(page, "failed")
        assert shown(page) == "<p>So <strong>far</strong></p>" + FAILED.strip()
        assert "--encoding" in page.get_by_role("alert").inner_text()
        assert interrupt(process)[0] == 1


def test_frames_out_of_order(bare):
    first = {"v": 1, "seq": 1, "ops": [["html", 1, 0, "<p>a</p>"]]}
    second = {"seq": 2, "ops": [["text", 1, "<b>", 1]]}
    assert apply(bare, [first, second, second])[-1] == "<p>a&lt;b&gt;</p>"
    with pytest.raises(Exception, match="frame 4 follows 2"):
        apply(bare, [{"seq": 4, "ops": []}])
    with pytest.raises(Exception, match="version 3"):
        apply(bare, [{"v": 3, "seq": 1, "ops": []}])
    assert apply(bare, [first]) == ["<p>a</p>"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Keep these words", "\n\nAnother paragraph"),
        ("Keep these words", " and **bold**, `code`, [a link](/x) and more. " * 30),
        ("Some **bold, these words", " too** here\n"),
        ("- Keep these words", " here\n- b\n\n- loose\n"),
        ("Keep these words", "\n===\n"),
        ("Keep [these words] here\n\n", "[these words]: /late\n"),
        ("```python\n# these words", " here\nx = 1\n```\n"),
        ("| a | b |\n|-|-|\n| these words", " | c |\n| d | e |\n"),
    ],
    ids=["closed", "long", "bold", "loose", "heading", "revised", "code", "table"],
)
def test_a_selection_survives(page, live, before, after):
    live.write(before)
    see(page, "these words")
    page.evaluate(SELECT, "these words")
    live.write(after)
    live.finish()
    wait_for(page, "done")
    assert page.evaluate("String(getSelection())") == "these words"
    assert shown(page) == final(page, before + after)


def test_finished_nodes_are_left_alone(page, live):
    live.write("> Finished **words**\n\nOpen")
    see(page, "Open")
    page.evaluate("""() => {
      window.changes = [];
      const all = { subtree: true, childList: true, characterData: true, attributes: true };
      new MutationObserver((records) => changes.push(...records)).observe(window.quote = document.querySelector("blockquote"), all);
    }""")  # noqa: E501
    live.write("\n\n" + SAMPLE)
    live.finish()
    wait_for(page, "done")
    assert page.evaluate("[changes.length, quote.isConnected]") == [0, True]


@pytest.mark.parametrize("fault", ["drop", "gap"])
def test_a_reconnect_in_mid_stream_recovers(page, live, fault):
    live.write(SAMPLE[:900])
    see(page, "import")
    page.get_by_text("Reasoning").click()
    page.evaluate(SELECT, "short bursts")
    live.broadcast.fault = fault
    live.write(SAMPLE[900:1600])
    see(page, "monotonic")
    live.write(SAMPLE[1600:-20])
    see(page, "Before you ship")
    live.write(SAMPLE[-20:])
    live.finish()
    wait_for(page, "done")
    assert shown(page) == final(page, SAMPLE)
    assert page.evaluate("String(getSelection())") == "short bursts"
    assert page.get_by_text("They want to stop").is_visible()
    assert live.broadcast.connections == 2


def test_applying_frames_forces_no_layout(bare):
    frames = list(rillmark.patches(cut(SAMPLE), hooks=HOOKS))
    apply(bare, frames[:100])
    bare.evaluate(SELECT, "short bursts")
    bare.evaluate(PAINTED)
    tools = bare.context.new_cdp_session(bare)
    tools.send("Performance.enable")
    bare.evaluate("(frames) => frames.forEach((frame) => view.apply(frame))", frames[100:])
    metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
    assert len(frames) > 300 and metrics["LayoutCount"] < 10


def test_hostile_markdown_runs_no_script_and_makes_no_request(bare):
    with socket.create_server(("127.0.0.1", 0)) as trap:
        url, script = f"http://127.0.0.1:{trap.getsockname()[1]}/x", "window.ran=1"
        attacks = [
            f"<script>{script}</script>",
            f'a <img src="{url}" onerror="{script}"> <svg onload="{script}">',
            f'<iframe src="{url}"></iframe><link rel="stylesheet" href="{url}">',
            f"<style>@import '{url}';</style>",
            f'<details open ontoggle="{script}">',
            f"![a]({url}) ![b](/x) ![c][r]\n\n[r]: {url}",
            f"[click](javascript:{script}) [click](java&#9;script:{script}) <javascript:{script}>",
            f'[a](#a "\\" onfocus=\\"{script}\\" autofocus=\\"")',
            f'```"><img/src="{url}">\n</code></pre><img src="{url}">\n```',
            f"```html\n<img src=x onerror={script}>\n```",
            f"$\\href{{javascript:{script}}}{{click}}$ $\\text{{<img src={url} onerror={script}>}}$",
            f"$$\n\\style{{background:url({url})}}{{x}}\n$$",
            f'a[^"><img/src={url}>]\n\n[^"><img/src={url}>]: b',
            f"| <img src={url}> |\n|-|\n| </table><script>{script}</script> |",
        ]
        requests = []
        bare.on("request", lambda request: requests.append(request.url))
        for attack in attacks:
            html = "".join(apply(bare, list(rillmark.patches(attack, hooks=HOOKS))))
            html += "".join(apply(bare, list(rillmark.patches(list(attack), hooks=HOOKS))))
            assert "<img" not in html and 'href="javascript' not in html
            bare.evaluate(
                "document.querySelectorAll('a').forEach((a) => a.protocol === 'http:' || a.click())"
            )
            bare.evaluate(PAINTED)
        assert bare.evaluate("window.ran") is None
        assert [address for address in requests if not address.startswith("data:")] == []

        # The same checks do notice HTML that is let through.
        with bare.expect_request(url):
            apply(bare, list(rillmark.patches(f"![a]({url}) <img src=x onerror='{script}'>", unsafe=True)))
        bare.wait_for_function("window.ran")


def test_reasoning_folds_when_the_answer_starts(page, live):
    live.write("<think>\nA thought\n")
    page.get_by_text("A thought").wait_for()
    live.write("</think>\n\nThe answer")
    see(page, "The answer")
    assert not page.get_by_text("A thought").is_visible()


def test_reasoning_stays_as_the_reader_left_it(page, live):
    live.write("<think>\nA thought\n")
    page.get_by_text("Reasoning").click()
    page.get_by_text("Reasoning").click()
    live.write("</think>\n\nThe answer")
    see(page, "The answer")
    assert page.get_by_text("A thought").is_visible()


def test_reasoning_that_never_closed_stays_open(page, live):
    live.write("<think>\nA thought[^a]\n\n[^a]: Note")
    live.finish()
    wait_for(page, "done")
    assert page.get_by_text("A thought").is_visible()


def test_scrolling_follows_unless_the_reader_scrolled_up(page, live):
    live.write("<think>\n" + "Thought\n\n" * 30 + "Enough", 50)
    see(page, "Enough")
    # The page shrinks as the reasoning folds and grows again, with layouts between two paints.
    fold = "\n</think>\n" + "Line\n\n" * 40 + "First"
    frames = [frame for chunk in cut(fold, 20) for frame in live.stream.feed(chunk)]
    page.evaluate(APPLY_WITH_LAYOUTS, frames)
    live.publish(frames)
    see(page, "First")
    assert page.evaluate(AT_BOTTOM)
    page.evaluate("scrollTo(0, 100)")
    live.write("\n\nLine" * 20 + " Second", 50)
    see(page, "Second")
    assert page.evaluate("scrollY") == 100
    page.get_by_label("Scroll to the end").click()
    page.evaluate(PAINTED)
    live.write("\n\nLine" * 20 + " Third", 50)
    see(page, "Third")
    assert page.evaluate(AT_BOTTOM)


def test_the_copy_button_copies_the_code_alone(page, live):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    live.write('```python\nif a < b:\n\tprint("é")\n```\n\nAfter')
    see(page, "After")
    page.get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == 'if a < b:\n\tprint("é")'


def test_line_breaks_show_once(page, live):
    live.write("a\nb  \nc\n\n- d\n  e\n  - f\n")
    live.finish()
    wait_for(page, "done")
    lines = "(node) => Math.floor(node.offsetHeight / parseFloat(getComputedStyle(node).lineHeight) + 0.1)"
    assert [page.locator(f"article {name}").first.evaluate(lines) for name in ("p", "li")] == [3, 3]


def test_wide_content_does_not_widen_a_narrow_page(page, live):
    page.set_viewport_size({"width": 340, "height": 600})
    word, formula = "w" * 200, "x+" * 80 + "1"
    live.write(f"{word} `{word}` ${formula}$\n\n```{word}\n{word}\n```\n|{word}|\n|-|\n\n$${formula}$$\n", 99)
    live.finish()
    wait_for(page, "done")
    assert page.evaluate("document.scrollingElement.scrollWidth") <= 340
