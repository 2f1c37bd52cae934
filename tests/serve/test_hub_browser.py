"""The element on a real hub behind uvicorn, over HTTP/1.1, and on an origin that is no secure context."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from browser import NAMES, OWN_PAGE
from example_chat import wait_until
from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from hubs import Model
from playwright.sync_api import expect

import rillmark
from rillmark.serve.page.local_server import LocalServer

expect.set_options(timeout=30_000)
GONE = "The rest of this answer is no longer available."


class Site(LocalServer):
    """`seen` has all of each request that a proxy might log. `stored` has the responses of /stored/ID."""

    def __init__(self):
        self.hub, self.body, self.stored, self.seen = rillmark.AnswerHub(), "", {}, []
        self.away = False
        app = FastAPI()
        app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "DELETE"])
        app.get("/own")(lambda: HTMLResponse(OWN_PAGE + self.body))
        app.get("/stored/{identity}")(lambda identity: self.stored[identity].pop(0))
        app.mount("/answers", self.hub.app())
        app.mount("/mine", self.hub.app(lambda request, identity, action: isinstance(request, Request)))
        app.mount("/", StaticFiles(directory=rillmark.ASSETS))

        async def proxy(scope, receive, send):
            self.seen.append(f"{scope['method']} {scope['path']}?{scope['query_string']} {scope['headers']}")
            await (Response(status_code=502) if self.away else app)(scope, receive, send)

        super().__init__(proxy)
        self.origin = f"http://chat.test:{urlsplit(self.url).port}"

    def start(self, identity, *chunks):
        """The answer's model, and its address."""

        def store(answer):
            self.stored.setdefault(identity, []).append(HTMLResponse(answer.html))

        return (model := Model(*chunks)), "/answers/" + self.run(
            self.hub.start(identity, model, on_end=store)
        )

    def show(self, page, *attributes):
        self.body = "".join(f"<rillmark-answer {each}></rillmark-answer>" for each in attributes)
        page.goto(self.origin + "/own")
        return page.locator("rillmark-answer")

    def readers(self, identity):
        return self.run(self.hub._store.find(identity)).readers


@pytest.fixture(scope="module")
def browser(browser):
    path = next(filter(None, map(shutil.which, [os.environ.get("RILLMARK_CHROMIUM", ""), *NAMES])))
    arguments = ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP *.test 127.0.0.1"]
    with browser.browser_type.launch(executable_path=path, args=arguments) as launched:
        yield launched


@pytest.fixture
def site():
    with Site() as server:
        yield server
        server.run(server.hub.aclose())


def stop(answer):
    return answer.evaluate("(answer) => answer.stop()")


@pytest.mark.parametrize(("tabs", "mount"), [(1, "answers"), (10, "mine")])
def test_ten_answers_stream_and_stop(page, site, tabs, mount):
    models, addresses = zip(
        *(site.start(str(number), f"Answer {number}") for number in range(10)), strict=True
    )
    if mount == "mine":
        addresses = [f"/mine/{number}" for number in range(10)]
    answers, each = [], 10 // tabs
    for first in range(0, 10, each):
        tab = page.context.new_page() if first else page
        answers += site.show(tab, *(f'src="{address}"' for address in addresses[first : first + each])).all()
    assert page.evaluate("[isSecureContext, performance.getEntries()[0].nextHopProtocol]") == [
        False,
        "http/1.1",
    ]

    def all_say(words, text):
        for model in models:
            site.call(model.say, words)
        for number, answer in enumerate(answers):
            expect(answer).to_have_text(f"Answer {number}{text}")

    all_say(" goes", " goes")
    for answer in answers:
        answer.evaluate("(answer) => (answer.first = answer.firstChild)")
    all_say(" on", " goes on")
    assert all(answer.evaluate("(answer) => answer.first.isConnected") for answer in answers), (
        "a snapshot came"
    )

    for number in (0, 9, 4, 1, 8, 2, 3, 7, 6, 5):
        assert stop(answers[number])
        expect(answers[number]).to_have_text(f"Answer {number} goes onThe answer was stopped.")
        assert models[number].closed
    assert set(page.evaluate("heard")) == {"waiting", "streaming", "stopped"}


def test_an_answer_stops_polling_when_other_tabs_close(page, site):
    def polls():
        return sum("after=" in request for request in site.seen)

    model, address = site.start("old", "Old")
    answer = site.show(page, f'src="{address}"')
    expect(answer).to_have_text("Old")
    site.show(other := page.context.new_page(), *(f'src="{site.start(name)[1]}"' for name in "abcd"))
    wait_until(polls)
    other.close(run_before_unload=True)
    wait_until(lambda: sum(" /answers/old?b''" in request for request in site.seen) == 2)
    before = polls()
    site.call(model.say, " news", None)
    expect(answer).to_have_attribute("status", "done")
    assert polls() == before


def test_nothing_polls_over_http_2(page, site):
    page.add_init_script(
        "Object.defineProperty(PerformanceResourceTiming.prototype, 'nextHopProtocol', { value: 'h2' })"
    )
    models, addresses = zip(*(site.start(name, "One") for name in "abcde"), strict=True)
    answers = site.show(page, *(f'src="{address}"' for address in addresses))
    expect(answers).to_have_text(["One"] * 5)
    for model in models:
        site.call(model.say, " two")
    expect(answers).to_have_text(["One two"] * 5)
    assert sum(" /answers/" in request for request in site.seen) == 5


def test_no_request_shows_the_key_to_a_log(page, site):
    """Also from another origin, whose CORS rules allow no header."""
    addresses = [site.start(str(number), "Words")[1] for number in range(6)]
    hosts = ["", site.origin.replace("chat", "api")] * 3
    answers = site.show(page, *(f'src="{host}{each}"' for host, each in zip(hosts, addresses, strict=True)))
    expect(answers).to_have_text(["Words"] * 6)
    assert all(stop(answer) for answer in answers.all())
    expect(page.locator("[status=stopped]")).to_have_count(6)
    assert sum(request.startswith("DELETE") for request in site.seen) == 6
    assert not [each for each in addresses if each.partition("key=")[2] in str(site.seen)]


def miss_the_end(page, site, *rest, attributes='stored-src="/stored/a"'):
    """The page is cut off in mid-answer, until the hub has forgotten the answer."""
    model, address = site.start("a", "First half")
    answer = site.show(page, f'src="{address}" {attributes}')
    expect(answer).to_have_text("First half")
    site.away = True
    site.call(site.run(site.hub._store.find("a")).abandon)
    expect(answer).to_have_attribute("status", "reconnecting")
    site.call(model.say, *rest)
    wait_until(lambda: "a" in site.hub._store._finished)
    site.run(site.hub.aclose())
    site.away = False
    return answer


def test_an_answer_that_the_hub_has_forgotten_is_gone_and_not_failed(page, site):
    answer = miss_the_end(page, site, " and the rest", None, attributes="")
    expect(answer).to_have_attribute("status", "gone")
    assert answer.locator("p").all_inner_texts() == ["First half", GONE]
    assert page.evaluate("heard") == ["waiting", "streaming", "reconnecting", "gone"]
    assert answer.get_attribute("aria-busy") == "false" and page.locator("[data-caret]").count() == 0

    # An app may also supply it by script.
    answer.evaluate("(answer) => { answer.removeAttribute('src'); answer.innerHTML = '<p>Whole</p>' }")
    expect(answer).to_have_attribute("status", "done")
    expect(answer).to_have_text("Whole")


@pytest.mark.parametrize(
    ("ending", "status", "note"),
    [(None, "done", []), (OSError(), "failed", ["The answer failed before its end."])],
)
def test_the_stored_answer_takes_its_place(page, site, ending, status, note):
    site.stored["a"] = [Response(status_code=503)]
    answer = miss_the_end(page, site, " and the rest\n\n    code", ending)
    expect(answer).to_have_attribute("status", status)
    assert answer.locator("p").all_inner_texts() == ["First half and the rest", *note]
    assert answer.get_by_role("button", name="Copy").count() == 1
    assert page.evaluate("heard") == ["waiting", "streaming", "reconnecting", status]


@pytest.mark.parametrize("response", [Response(status_code=404), RedirectResponse("/page.html")])
def test_without_a_stored_answer_it_is_gone(page, site, response):
    site.stored["a"] = [response]
    answer = miss_the_end(page, site, None)
    expect(answer).to_have_attribute("status", "gone")
    assert answer.locator("p").all_inner_texts() == ["First half", GONE]


def test_a_connection_that_has_died_in_silence_is_replaced(page, site):
    page.clock.install()
    model, address = site.start("a", "One")
    answer = site.show(page, f'src="{address}"')
    expect(answer).to_have_text("One")
    for reader in site.readers("a"):
        reader.wake = lambda: None
    site.call(model.say, " two", None)
    page.clock.fast_forward(41_000)
    expect(answer).to_have_text("One two")
    assert page.evaluate("heard") == ["waiting", "streaming", "reconnecting", "done"]


def test_stop_tells_when_it_did_not_get_through(page, site):
    model, address = site.start("a", "One")
    answer = site.show(page, f'src="{address}"')
    expect(answer).to_have_text("One")
    site.away = True
    assert stop(answer) is False and not model.closed
