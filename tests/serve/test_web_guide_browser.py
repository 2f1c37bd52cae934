"""The program of docs/guides/web-chat.md, in Chromium."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from hubs import Model
from playwright.sync_api import expect

import rillmark
from rillmark.serve.page.local_server import LocalServer

GUIDE = Path(__file__).resolve().parents[2] / "docs/guides/web-chat.md"

expect.set_options(timeout=30_000)


@pytest.fixture
def chat():
    """The running program, whose model stalls after its first word. `prompts` are what that was asked."""

    def model(messages):
        chat.prompts.append([message["content"] for message in messages])
        chat.model = Model("Word")
        return chat.model

    (program,) = (
        each for each in rillmark.code_blocks(GUIDE.read_text("utf-8")) if "file" in each.attributes
    )
    exec(program.code, module := {})
    module["model"] = model
    with LocalServer(module["app"]) as server:
        yield (chat := SimpleNamespace(server=server, hub=module["hub"], prompts=[]))
        server.run(chat.hub.aclose())


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.get_by_role("button", name="Ask").dblclick()


def test_a_second_question_waits_in_the_box_until_the_answer_has_ended(page, chat):
    page.goto(chat.server.url)
    ask(page, "One?")
    expect(page.locator("rillmark-answer")).to_have_text("Word")
    ask(page, "Two?")
    expect(page.get_by_role("alert")).to_contain_text("Wait for the answer")
    page.get_by_role("button", name="Stop").press("Enter")
    expect(page.locator("rillmark-answer")).to_have_attribute("status", "stopped")
    expect(page.get_by_role("button", name="Stop")).to_be_focused()
    page.get_by_label("Question").press("Enter")
    expect(page.locator("b")).to_have_text(["One?", "Two?"])
    assert chat.prompts == [["One?"], ["One?", "Word", "Two?"]]


@pytest.mark.parametrize(
    "failure", [lambda route: route.abort(), lambda route: route.fulfill(status=502, body="<p>Bad")]
)
def test_a_failed_send_keeps_the_question(page, chat, failure):
    page.goto(chat.server.url)
    page.route("**/ask", failure)
    ask(page, "One?")
    expect(page.get_by_role("alert")).to_contain_text("not sent")
    expect(page.locator("#turns")).to_be_empty()
    page.unroute("**/ask")
    page.get_by_label("Question").press("Enter")
    expect(page.locator("b")).to_have_text("One?")
    expect(page.get_by_label("Question")).to_have_value("")
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_page_that_missed_the_end_gets_the_stored_answer(page, chat):
    page.goto(chat.server.url)
    page.route("**/answers/*", lambda route: route.abort())
    ask(page, "One?")
    expect(page.locator("rillmark-answer")).to_have_attribute("status", "reconnecting")
    chat.server.run(chat.hub.aclose())
    page.unroute("**/answers/*")
    expect(page.locator("rillmark-answer")).to_have_attribute("status", "stopped")
    expect(page.locator("rillmark-answer p")).to_have_text(["Word", "The answer was stopped."])


def test_a_phone_gets_a_page_of_its_own_width(browser, chat):
    with browser.new_context(viewport={"width": 390, "height": 800}, is_mobile=True) as phone:
        (page := phone.new_page()).goto(chat.server.url)
        assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.lang]") == [
            390,
            "en",
        ]
