"""What keyboards, screen readers and readers of other languages get, in Chromium."""

import json

import pytest
from browser import LIVE, PAINTED, reach, see, show, stored, wait_for
from playwright.sync_api import expect
from starlette.responses import Response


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
