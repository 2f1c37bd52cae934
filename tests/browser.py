"""Headless Chromium, and pages that show a stream. RILLMARK_CHROMIUM names the browser and requires it."""

import asyncio
import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from serving import HOOKS
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

import rillmark
from rillmark.serve.page.local_server import LocalServer

PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
# The shell is the same engine without the browser's own windows, and opens a page for a fraction of the work.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# The shell would round the width of each letter, which the whole browser does not.
ARGUMENTS = ["--disable-gpu", "--disable-quic", "--font-render-hinting=none"]
POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:"
# It has no content security policy, so nothing but the HTML itself keeps it safe.
BARE_PAGE = """<!doctype html><link rel="icon" href="data:,"><link rel="stylesheet" href="rillmark.css">
<article id="answer"></article><script type="module">
import * as rillmark from "./rillmark.js";
Object.assign(window, { rillmark, view: new rillmark.View(document.querySelector("article")) });
</script>"""
OWN_PAGE = """<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<link rel="stylesheet" href="rillmark.css"><script type="module" src="rillmark-answer.js"></script>
<script>heard = [];
document.addEventListener("status", (event) => heard.push(event.detail.status))</script>"""
LIVE = '<rillmark-answer src="events" follow></rillmark-answer>'
SELECT = """(words) => {
  const walker = document.createTreeWalker(document.querySelector(".rillmark"), NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(words));
  const node = (window.selected = walker.currentNode), start = node.data.indexOf(words);
  getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""
AT_BOTTOM = "() => scrollY > 0 && document.scrollingElement.scrollHeight - innerHeight - scrollY < 2"
# HTML as the browser parses it, without the whitespace beside the tags of blocks.
CANONICAL = r"""(html) => {
  const template = document.createElement("template");
  template.innerHTML = html;
  const tags = /\s*(<\/?(?:p|[uo]l|li|pre|blockquote|table|thead|tbody|t[rhd]|d[ltd]|div|details|summary|section|h[r1-6])\b[^>]*>)\s*/g;
  return template.innerHTML.replace(tags, "$1");
}"""  # noqa: E501


@contextmanager
def chromium():
    required = os.environ.get("RILLMARK_CHROMIUM")
    path = next(filter(None, map(shutil.which, [required] if required else NAMES)), None)
    if not path and required:
        pytest.fail(f"RILLMARK_CHROMIUM names {required}, which is not installed")
    if not path:
        pytest.skip("Chromium is not on PATH: install it, or name it in RILLMARK_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=ARGUMENTS)


class Feed:
    """Server-sent events for any number of readers: a snapshot, then frames.

    `fault` strikes the next message: "drop" ends the connection and "gap" loses the message.
    `refusals` are the responses that the next connections get instead.
    """

    def __init__(self):
        self.fault, self.refusals, self.connections = None, [], 0
        self.view, self.readers, self.ending = rillmark.HtmlView(), set(), None

    def publish(self, frame):
        self.view.apply(frame)
        for reader in self.readers:
            reader.put_nowait(_message(frame))

    def close(self, failure=None):
        if self.ending is None:
            self.ending = ["event: failure\n" + _message({"message": failure})] if failure else []
            for reader in self.readers:
                self._end(reader)

    async def respond(self, request):
        self.connections += 1
        if self.refusals:
            return self.refusals.pop(0)
        return StreamingResponse(self._messages(), media_type="text/event-stream")

    def _end(self, reader):
        for message in [*self.ending, None]:
            reader.put_nowait(message)

    async def _messages(self):
        reader = asyncio.Queue()
        reader.put_nowait(_message(self.view.snapshot()))
        if self.ending is not None:
            self._end(reader)
        self.readers.add(reader)
        try:
            while message := await reader.get():
                fault, self.fault = self.fault, None
                if fault == "drop":
                    return
                if fault != "gap":
                    yield message
        finally:
            self.readers.remove(reader)


def _message(value):
    return f"data: {json.dumps(value)}\n\n"


class Producer:
    """Writes text to the served page at `url`. `files` are further pages and scripts beside it."""

    def __init__(self):
        self.stream = rillmark.HtmlStream(hooks=HOOKS)
        self.broadcast = Feed()
        self.files = {"bare": BARE_PAGE}
        page = (rillmark.ASSETS / "page.html").read_text("utf-8")
        routes = [
            Route("/", HTMLResponse(page, headers={"Content-Security-Policy": POLICY})),
            Route("/events", self.broadcast.respond),
            Route("/{name}", self._file),
        ]
        self.server = LocalServer(Starlette(routes=[Mount("/token", routes=routes)]))
        self.url = self.server.url + "token/"

    async def _file(self, request):
        name = request.path_params["name"]
        if name in self.files:
            kind = "text/javascript" if name.endswith(".js") else "text/html"
            return Response(self.files[name], media_type=kind)
        return await StaticFiles(directory=rillmark.ASSETS).get_response(name, request.scope)

    def write(self, text, size=4):
        for start in range(0, len(text), size):
            self.publish(self.stream.feed(text[start : start + size]))

    def finish(self):
        self.publish(self.stream.finish())
        self.server.call(self.broadcast.close)

    def publish(self, frames):
        for frame in frames:
            self.server.call(self.broadcast.publish, frame)


def wait_for(page, status):
    """A live page is "streaming" here also while it has no text yet."""
    statuses = ["streaming", "waiting"] if status == "streaming" else [status]
    page.wait_for_selector(",".join(f"body[data-status={name}]" for name in statuses))


def see(page, text):
    page.get_by_text(text).last.wait_for(state="attached")
    page.evaluate(PAINTED)


def show(page, producer, body):
    """Opens a page of one's own, with the element. Its `heard` lists the statuses that were fired."""
    producer.files["own"] = OWN_PAGE + body
    page.goto(producer.url + "own")


def stored(text, attributes="", **options):
    return f"<rillmark-answer {attributes}>{rillmark.to_html(text, hooks=HOOKS, **options)}</rillmark-answer>"


def reach(page, status):
    page.wait_for_selector(f"rillmark-answer[status={status}]", state="attached")


def npm_file(name):
    """RILLMARK_NODE_MODULES names a folder with the packages of tests/serve/package.json."""
    folder = os.environ.get("RILLMARK_NODE_MODULES")
    if not folder:
        pytest.skip("RILLMARK_NODE_MODULES is not set: see docs/testing.md")
    return Path(folder, name)


def serious_findings(page):
    """What axe-core finds serious or critical, in light and in dark."""
    page.evaluate(npm_file("axe-core/axe.min.js").read_text("utf-8"))
    # A box that is fading in has less contrast than it will.
    page.evaluate("document.getAnimations().forEach((each) => each.animationName || each.finish())")
    found = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.evaluate(PAINTED)
        for rule in page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]:
            if rule["impact"] in ("serious", "critical"):
                found += [(scheme, rule["id"], node["html"][:200]) for node in rule["nodes"]]
    return found


def shown(page):
    """The served page's document, in canonical form."""
    return page.evaluate(CANONICAL, page.evaluate("import('./page.js').then(({ view }) => view.html())"))


def final(page, text):
    return page.evaluate(CANONICAL, rillmark.to_html(text, hooks=HOOKS))
