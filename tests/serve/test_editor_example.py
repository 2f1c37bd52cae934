"""examples/editor.py, in Chromium."""

import runpy
from pathlib import Path

import pytest
from browser import CANONICAL, PAINTED, final, see
from starlette.testclient import TestClient

from rillmark.serve.page.local_server import LocalServer

EXAMPLE = runpy.run_path(str(Path(__file__).resolve().parents[2] / "examples/editor.py"))
SECTIONS = "".join(f"## Title {number}\n\nWords 😀 {number}\n\n- a\n- b\n\n" for number in range(300))
#: How far below the top of its pane a section's title stands, in the text area and in the preview.
DISTANCES = """(number) => [
  20 + 7 * number * 22 - source.scrollTop,
  document.querySelectorAll("h2")[number].getBoundingClientRect().top - pane.getBoundingClientRect().top,
]"""


@pytest.fixture
def editor(page):
    with LocalServer(EXAMPLE["create_app"]()) as server:
        page.goto(server.url)
        page.get_by_role("heading", name="Edit anywhere").wait_for()
        yield page
        page.goto("about:blank")


def paste(page, text):
    """Playwright's `fill` takes seconds for a long text."""
    page.evaluate("(text) => (source.value = text, source.dispatchEvent(new Event('input')))", text)


def select(page, start, end):
    page.evaluate("([start, end]) => (source.focus(), source.setSelectionRange(start, end))", [start, end])


def preview(page):
    return page.evaluate(CANONICAL, page.evaluate("import('./editor.js').then(({ view }) => view.html())"))


def test_edits_beside_emoji_are_counted_in_code_points(editor):
    paste(editor, "😀😀 a 𝒳 b")
    see(editor, "𝒳")
    # The first two share their first half, and the next two their second.
    for start, end, new, edit in [
        (2, 4, "😁", [1, 2, "😁"]),
        (2, 4, "🈁", [1, 2, "🈁"]),
        (10, 11, "<c", [7, 8, "<c"]),
        (0, 0, "😀", [1, 1, "😀"]),
    ]:
        select(editor, start, end)
        with editor.expect_response("**/document") as sent:
            editor.keyboard.insert_text(new)
        assert sent.value.request.post_data_json["edit"] == edit
    editor.keyboard.type(" typed *fast* ")
    see(editor, "fast 😀🈁")
    assert preview(editor) == final(editor, "😀 typed *fast* 😀🈁 a 𝒳 <c")


def test_the_panes_scroll_together(editor):
    def wait_until_level(number):
        level = f"(number) => ({DISTANCES})(number).every((distance) => Math.abs(distance) < 30)"
        editor.wait_for_function(level, arg=number)

    paste(editor, SECTIONS)
    see(editor, "Title 299")
    editor.evaluate("source.scrollTop = 7 * 200 * 22 + 5")
    wait_until_level(200)
    editor.locator("#pane").click(position={"x": 5, "y": 5})
    editor.get_by_role("heading", name="Title 70", exact=True).evaluate("(title) => title.scrollIntoView()")
    wait_until_level(70)


def test_typing_out_of_the_previews_sight_brings_it_there(editor):
    paste(editor, f"{'Long words. ' * 900}\n\nEnd")
    see(editor, "Long words")
    select(editor, 99_999, 99_999)
    editor.keyboard.type("ing")
    see(editor, "Ending")
    assert 0 < editor.get_by_text("Ending").last.bounding_box()["y"] < 500


def test_every_block_stays_in_a_group_and_in_order(editor):
    grouped = """() => {
      const groups = [...preview.shadowRoot.children].map((slot) => slot.assignedNodes());
      const all = groups.flat(), isWhole = all.length === preview.childNodes.length;
      return isWhole && all.every((node, index) => node === preview.childNodes[index]) && groups.length;
    }"""
    for word, rest, groups in [
        ("Start", SECTIONS, range(12, 16)),
        ("Cut", SECTIONS[:2000] + SECTIONS[6000:], range(7, 12)),
        ("Alone", "", [1]),
        ("Above", "# Alone", [1]),
    ]:
        paste(editor, f"# {word}\n\n{rest}")
        editor.locator("h1", has_text=word).wait_for()
        assert editor.evaluate(grouped) in groups


def test_the_rows_of_a_long_table_stand_alone_and_line_up(editor):
    paste(editor, "| a | b |\n|-|-|\n| Many more words than the others | d |\n" + "| e | f |\n" * 499)
    see(editor, "Many more")
    assert editor.locator("tr").last.evaluate("(row) => getComputedStyle(row).contain") == "content"
    assert len({editor.locator("tr > :last-child").nth(row).bounding_box()["x"] for row in range(3)}) == 1


def test_the_preview_catches_up_after_a_refusal_a_lost_answer_and_a_reload(editor):
    paste(editor, "> " * 5000)
    editor.get_by_text("The preview is behind").wait_for()
    assert "Edit anywhere" in preview(editor)
    paste(editor, "Again")
    editor.locator("p", has_text="Again").wait_for()
    editor.route("**/document", lambda route: (route.fetch(), route.abort()), times=1)
    paste(editor, "Again once")
    editor.locator("p", has_text="once").wait_for()
    editor.evaluate(PAINTED)
    assert (preview(editor), editor.get_by_role("alert").text_content()) == ("<p>Again once</p>", "")
    editor.reload()
    editor.locator("p", has_text="Again once").wait_for()


def test_the_server_refuses_what_the_page_never_sends():
    with TestClient(EXAMPLE["create_app"](), "http://localhost") as client:
        keys = [client.post("/document", json={"open": "a"}).json()["key"] for _ in range(9)]
        messages = [{"key": keys[0], "line": 1}, {"key": keys[1], "edit": [0, 2, ""]}, {"key": keys[1]}, []]
        assert [client.post("/document", json=each).status_code for each in messages] == [410, 422, 422, 422]
        assert client.post("/document", content='{"open": ""}').status_code == 415
