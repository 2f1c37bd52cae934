"""What keyboards, screen readers and readers of other languages get, in Chromium."""

import json

import pytest
from browser import LIVE, PAINTED, reach, see, serious_findings, show, stored, wait_for
from example_chat import Endpoint, chat
from playwright.sync_api import expect
from starlette.responses import Response

import rillmark

WIDE = " + ".join(f"a_{power} x^{power}" for power in range(12))
ANSWER = f"""<think>
A thought with `code` and a [link](https://a.example).
</think>

# Title

Words[^1], [](https://a.example) ~~old~~ and $\\sqrt{{{WIDE}}}$.

- [x] Done
- [ ] Open

> [!WARNING]
> Take `care` with [this](https://a.example).

| Name | Value |
|-|-|
| Energy | $E = mc^2$ |

```python
def f(a: int = 1):  # {"long " * 30}
    return "b"
```

$${WIDE}$$

[^1]: A note.

So $x^2 + """


def labels(translations):
    return f'<script type="application/json" id="rillmark-labels">{json.dumps(translations)}</script>'


def test_the_app_translates_the_labels(page, producer):
    german = {
        "Copy": "Kopieren",
        "Copied": "Kopiert",
        "The answer could not be loaded.": "Keine <Antwort>.",
        "The server answered with status {}.": "Der Server meldet {}.",
    }
    listener = "<script>addEventListener('status', (event) => (said = event.detail.message))</script>"
    producer.broadcast.refusals = [Response(status_code=401)] * 2
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    show(page, producer, '<html lang="de">' + listener + stored("    code") + LIVE + labels(german))
    reach(page, "failed")
    assert page.locator(".outcome").inner_text() == "Keine <Antwort>."
    assert page.evaluate("said") == "Der Server meldet 401."
    spoken = "(all) => all.map((button) => [button.ariaLabel, button.closest('[lang]').lang])"
    assert page.get_by_role("button").evaluate_all(spoken) == [["Download", "en"], ["Kopieren", "de"]]
    page.get_by_role("button", name="Kopieren").click()
    page.get_by_role("button", name="Kopiert").wait_for()


@pytest.mark.parametrize("removal", ["halt.hidden = true", "halt.remove()", "halt.disabled = true"])
def test_the_answer_takes_the_focus_from_a_stop_button_that_goes(page, producer, removal):
    script = f"addEventListener('status', ({{ detail }}) => detail.status == 'done' && ({removal}))"
    show(page, producer, f'{LIVE}<button id="halt">Stop</button><script>{script}</script>')
    page.get_by_role("button").focus()
    producer.write("Words")
    see(page, "Words")
    expect(page.get_by_role("button")).to_be_focused()
    producer.finish()
    expect(page.locator("rillmark-answer")).to_be_focused()


def test_scrolling_to_the_end_takes_the_focus_there(page, live):
    live.write("[First](https://a.example)\n\n" + "Line\n\n" * 40 + "[Last](https://b.example)", 80)
    live.finish()
    wait_for(page, "done")
    page.evaluate(f"{PAINTED}.then(() => scrollTo(0, 0))")
    button = page.get_by_role("button", name="Scroll to the end")
    button.wait_for()
    button.press("Enter")
    button.wait_for(state="hidden")
    expect(page.locator("#end")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("link", name="Last")).to_be_focused()


def test_an_answer_with_only_reasoning_is_done(page, producer):
    show(page, producer, stored("<think>\nHm.\n</think>\n", reasoning=False))
    assert page.locator(".outcome").get_attribute("data-outcome") == "complete"
    assert page.evaluate("heard") == ["done"]


def test_axe_finds_nothing_serious_on_the_served_page(page, live):
    page.set_viewport_size({"width": 390, "height": 700})
    live.write(ANSWER, 20)
    page.locator(".arriving").wait_for()
    assert serious_findings(page) == []
    live.write("y$.")
    live.finish()
    wait_for(page, "done")
    page.locator("details").evaluate("(details) => (details.open = true)")
    assert serious_findings(page) == []


def test_axe_finds_nothing_serious_in_the_example_chat(page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 700})
    with Endpoint() as endpoint, chat(tmp_path / "chat.db", *endpoint.arguments) as app:
        page.goto(app.url)
        assert serious_findings(page) == []
        page.get_by_label("Question").fill("Why?")
        page.keyboard.press("Enter")
        endpoint.say(0, ANSWER)
        page.locator(".arriving").wait_for()
        page.set_viewport_size({"width": 1100, "height": 700})
        assert serious_findings(page) == []
        page.get_by_label("Stop").press("Enter")
        reach(page, "stopped")
        assert serious_findings(page) == []
        assert page.evaluate("document.activeElement != document.body")


def test_a_screen_reader_gets_the_answer_and_no_more(page, live):
    live.write(ANSWER, 20)
    page.locator(".arriving").wait_for()
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    heard = [(node["role"]["value"], node["name"]["value"]) for node in tree if not node["ignored"]]
    assert {("table", ""), ("button", "Copy table"), ("checkbox", "Task"), ("columnheader", "Name")} <= set(
        heard
    )
    assert not any("x^2" in name for _, name in heard)


def test_only_what_scrolls_is_a_stop_for_the_tab_key(page, live):
    live.write("```\nshort\n```\n\n$$x$$\n\n```\nlong")
    see(page, "long")
    assert page.locator("article [tabindex]").count() == 0
    live.write("er" * 100, 50)
    expect(page.locator("article [tabindex='0']")).to_have_text(["long" + "er" * 100])


def test_a_tables_buttons_are_not_doubled_by_saving_the_page(page, producer):
    show(page, producer, stored("|a|\n|-|"))
    page.evaluate("document.querySelector('rillmark-answer').innerHTML += ''")
    assert page.get_by_role("button", name="Copy table").count() == 1


def test_a_local_page_speaks_the_programs_language(page):
    german = {"truncated": "Abgeschnitten.", "Cut off": "</script>Ab", "Copy": "Kopieren"}
    with rillmark.LocalPage(language="de", labels=german) as local:
        page.goto(local.url)
        local.show(rillmark.HtmlStream().feed("    code\n"))
        wait_for(page, "truncated")
        assert page.locator("#status, .outcome").all_inner_texts() == ["</script>Ab", "Abgeschnitten."]
        assert page.get_by_role("button", name="Kopieren").evaluate("(node) => node.matches(':lang(de)')")
