"""The programs of docs/guides/web-chat.md, with its real client, under real servers and in Chromium."""

import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hubs import Model, free_port, redis_server, until
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import StreamingResponse
from starlette.routing import Route
from wire import chat as chunk

import rillmark
from rillmark.serve.page.local_server import LocalServer

GUIDE = Path(__file__).resolve().parents[2] / "docs/guides/web-chat.md"
SERVERS = {
    "fastapi": "-m uvicorn app:app --port {}",
    "flask": "-m flask --app flask_app run --port {}",
    "django": "manage.py runserver --noreload {}",
    "gunicorn": "-m gunicorn --threads 8 -w 2 --preload --no-control-socket -b 127.0.0.1:{} mysite.wsgi",
}
MIGRATE = """import django
from django.core.management import call_command
django.setup()
call_command("makemigrations", "mysite")
call_command("migrate", "mysite")"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder that is set up as the guide says."""
    from django.core.management import call_command

    folder = tmp_path_factory.mktemp("project")
    call_command("startproject", "mysite", str(folder))
    with (folder / "mysite/settings.py").open("a") as settings:
        settings.write('INSTALLED_APPS += ["mysite"]\n')
    blocks = list(rillmark.code_blocks(GUIDE.read_text("utf-8")))
    for block in blocks:
        if "file" in block.attributes:
            (folder / block.attributes["file"]).write_text(block.code + "\n", "utf-8")
    with (folder / "chat.py").open("a") as chat:
        chat.write(next(block.code for block in blocks if "from openai import" in block.code))
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "mysite.settings"}
    subprocess.run([sys.executable, "-c", MIGRATE], cwd=folder, env=environment, check=True)
    return folder


@pytest.fixture
def provider():
    """It says "Word", and then what its latest `model` is told to. It keeps the `prompts` that it got."""

    async def events(model):
        try:
            async for each in model:
                yield f"data: {json.dumps(each)}\n\n"
        finally:
            await model.aclose()

    async def complete(request):
        server.prompts.append([message["content"] for message in (await request.json())["messages"]])
        server.model = Model(chunk("Word"))
        return StreamingResponse(events(server.model), media_type="text/event-stream")

    with LocalServer(Starlette(routes=[Route("/chat/completions", complete, methods=["POST"])])) as server:
        server.prompts = []
        server.say = lambda *chunks: server.call(server.model.say, *chunks)
        yield server


@contextmanager
def serving(name, project, folder, provider, **environment):
    """The address of one of the `SERVERS`, which must log no error."""
    shutil.copytree(project, folder, dirs_exist_ok=True)
    port, log = free_port(), folder / "log"
    environment |= {"OPENAI_API_KEY": "unused", "OPENAI_BASE_URL": provider.url, "no_proxy": "127.0.0.1"}
    environment = {name: value for name, value in os.environ.items() if name != "REDIS_URL"} | environment
    command = [sys.executable, *SERVERS[name].format(port).split()]
    with log.open("w") as file:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=file, stderr=file, start_new_session=True
        )
    try:
        while not listens(port):
            assert server.poll() is None, log.read_text()
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}/"
        assert "Traceback" not in log.read_text() and "rillmark_" not in log.read_text()
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.get_by_role("button", name="Ask").dblclick()


def reload_and_stop(page, url, provider):
    answer = page.locator("rillmark-answer").last
    page.goto(url)
    ask(page, "<One>?")
    expect(answer).to_have_text("Word")
    page.reload()
    expect(answer).to_have_text("Word")
    provider.say(chunk(" by **word"))
    expect(answer.locator("strong")).to_have_text("word")
    provider.say(chunk("**.", "stop"), None)
    expect(answer).to_have_attribute("status", "done")

    ask(page, "Two?")
    expect(answer).to_have_text("Word")
    page.get_by_role("button", name="Stop").press("Enter")
    expect(answer).to_have_attribute("status", "stopped")
    expect(page.get_by_role("button", name="Stop")).to_be_focused()
    provider.say(chunk(" too late"))
    provider.run(asyncio.wait_for(until(lambda: provider.model.closed), 20))
    assert "The answer was stopped." in page.request.get(url + answer.get_attribute("stored-src")[1:]).text()

    page.reload()
    texts = ["<One>?", "Word by word.", "Two?", "Word", "The answer was stopped."]
    expect(page.locator("#turns p")).to_have_text(texts)
    expect(page.locator("rillmark-answer[src]")).to_have_count(0)
    assert provider.prompts == [["<One>?"], ["<One>?", "Word by **word**.", "Two?"]]


@pytest.mark.parametrize("name", ["flask", "django"])
def test_an_answer_survives_a_reload_and_can_be_stopped(name, page, project, provider, tmp_path):
    with serving(name, project, tmp_path, provider) as url:
        reload_and_stop(page, url, provider)
        if name == "django":
            assert page.request.post(url + "ask", data={"question": "No token?"}).status == 403


def test_workers_that_were_forked_share_answers(page, project, provider, tmp_path):
    with (
        redis_server() as redis,
        serving("gunicorn", project, tmp_path, provider, REDIS_URL=redis.url) as url,
    ):
        reload_and_stop(page, url, provider)


def test_fastapi_and_the_page(browser, page, project, provider, tmp_path):
    """The checks of the page share one server, since its start takes longer than they do."""
    with serving("fastapi", project, tmp_path, provider) as url:
        reload_and_stop(page, url, provider)
        a_failed_send_keeps_the_question(page)
        a_second_question_waits_in_the_box(page)
        a_page_that_missed_the_end_gets_the_stored_answer(page)
        with browser.new_context(viewport={"width": 390, "height": 800}, is_mobile=True) as phone:
            (small := phone.new_page()).goto(url)
            assert small.evaluate("document.documentElement.scrollWidth") == 390


def a_failed_send_keeps_the_question(page):
    for failure in (lambda route: route.abort(), lambda route: route.fulfill(status=502, body="<p>Bad")):
        page.reload()
        page.route("**/ask", failure)
        ask(page, "Three?")
        expect(page.get_by_role("alert")).to_contain_text("not sent")
        page.unroute("**/ask")
    page.get_by_label("Question").press("Enter")
    expect(page.locator("b")).to_have_text(["<One>?", "Two?", "Three?"])
    expect(page.get_by_label("Question")).to_have_value("")
    expect(page.get_by_role("alert")).to_be_empty()


def a_second_question_waits_in_the_box(page):
    expect(page.locator("rillmark-answer").last).to_have_text("Word")
    ask(page, "Four?")
    expect(page.get_by_role("alert")).to_contain_text("Wait for the answer")
    expect(page.get_by_label("Question")).to_have_value("Four?")


def a_page_that_missed_the_end_gets_the_stored_answer(page):
    answer = page.locator("rillmark-answer").last
    page.route("**/answers/*", lambda route: route.abort())
    page.reload()
    expect(answer).to_have_attribute("status", "reconnecting")
    page.request.delete(address := page.url + answer.get_attribute("src")[1:])
    page.request.get(address)  # It returns once the answer is stored.
    page.route("**/answers/*", lambda route: route.fulfill(status=404))
    expect(answer.locator("p")).to_have_text(["Word", "The answer was stopped."])
