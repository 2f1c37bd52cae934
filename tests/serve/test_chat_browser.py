"""The example chat in Chromium, on one worker and on two."""

import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from example_chat import EXAMPLE, Endpoint, chat, wait_until
from hubs import redis_server
from playwright.sync_api import expect
from redis import Redis

expect.set_options(timeout=30_000)


@pytest.fixture
def endpoint():
    with Endpoint() as server:
        yield server


@pytest.fixture
def start(tmp_path):
    """Starts the example. All that a test starts share their history, and with `redis` their answers."""
    with ExitStack() as running:
        shared = []

        def start(*arguments, redis=False, **options):
            if redis and not shared:
                shared.extend(["--redis", running.enter_context(redis_server()).url])
            return running.enter_context(chat(tmp_path / "chat.db", *arguments, *shared, **options))

        yield start


def ask(page, question):
    expect(page.get_by_label("Send")).to_be_enabled()
    turns = page.locator("article").count()
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_have_count(turns + 1)


def shows(page, status, text):
    answer = page.locator("rillmark-answer").last
    expect(answer).to_have_attribute("status", status)
    expect(answer).to_have_text(text, use_inner_text=True)


def move_to(page, worker):
    """A reload that reaches this worker."""
    address = worker.url + urlsplit(page.url).path
    page.reload() if address == page.url else page.goto(address)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_answer_survives_a_reload_and_a_stop_with_the_model_asked_once(page, endpoint, start, workers):
    started = [start(*endpoint.arguments, redis=workers > 1) for _ in range(workers)]
    first, last = started[0], started[-1]
    page.goto(first.url)
    ask(page, "What is <b>rain</b>?")
    expect(page.locator("#status")).to_have_text("Waiting")
    endpoint.say(0, "Water that **fal")
    shows(page, "streaming", "Water that fal")

    move_to(page, last)
    shows(page, "streaming", "Water that fal")
    endpoint.say(0, "ls** from")
    shows(page, "streaming", "Water that falls from")
    assert not endpoint.streams[0].closed

    page.get_by_label("Stop").click()
    for worker in (last, first):
        shows(page, "stopped", "Water that falls from The answer was stopped.")
        expect(page.locator("rillmark-answer strong")).to_have_text("falls")
        expect(page.locator(".question")).to_have_text("What is <b>rain</b>?")
        move_to(page, worker)
    wait_until(lambda: endpoint.streams[0].closed)
    assert len(endpoint.requests) == 1

    ask(page, "Go on")
    endpoint.say(1, "Clouds.", "stop")
    shows(page, "done", "Clouds.")
    assert [message["content"] for message in endpoint.requests[1]["messages"]] == [
        "What is <b>rain</b>?",
        "Water that **falls** from\n\n(The answer broke off.)",
        "Go on",
    ]


def test_reasoning_stays_out_of_the_next_prompt(page, endpoint, start):
    page.goto(start(*endpoint.arguments).url)
    ask(page, "Sum?")
    endpoint.say(0, "<think>Two and two.</think>\nIt is **4**.", "stop")
    shows(page, "done", "Reasoning It is 4.")
    ask(page, "Sure?")
    wait_until(lambda: len(endpoint.requests) == 2)
    assert endpoint.requests[1]["messages"][1] == {"role": "assistant", "content": "It is **4**."}


def test_a_dead_workers_answer_fails_and_is_stored_by_the_other(page, endpoint, start):
    first, second = (start(*endpoint.arguments, redis=True) for _ in range(2))
    page.goto(first.url)
    ask(page, "Why?")
    endpoint.say(0, "Because")
    move_to(page, second)
    shows(page, "streaming", "Because")
    first.kill()
    shows(page, "failed", "Because The answer failed before its end.")
    page.reload()
    shows(page, "failed", "Because The answer failed before its end.")
    assert page.locator("rillmark-answer").get_attribute("src") is None
    page.get_by_text("Ask again").click()
    endpoint.say(1, "It is so.", "stop")
    shows(page, "done", "It is so.")


def test_tools_errors_and_other_users(page, browser, endpoint, start):
    server = start(*endpoint.arguments)
    page.goto(server.url)
    ask(page, "How long is February?")
    call = {"name": "days_between", "arguments": '{"start": "2024-02-01", '}
    endpoint.say(0, "Counting.", tool_calls=[{"index": 0, "id": "c1", "type": "function", "function": call}])

    source = server.url + page.locator("rillmark-answer").get_attribute("src")
    with browser.new_context() as stranger:
        assert "February" not in stranger.request.get(page.url).text()
        assert stranger.request.get(source).status == stranger.request.delete(source).status == 404
    assert page.request.post(page.url, data={"question": "Twice"}).status == 409

    endpoint.say(
        0, None, "tool_calls", tool_calls=[{"index": 0, "function": {"arguments": '"end": "2024-03-01"}'}}]
    )
    endpoint.say(1, "It has 29 days.", "stop")
    shows(page, "done", "Counting. Tool call: days_between Tool result: days_between It has 29 days.")
    assert endpoint.requests[1]["messages"][-1] == {"role": "tool", "tool_call_id": "c1", "content": "29"}

    endpoint.refusal = "The key sk-123 is wrong"
    ask(page, "And March?")
    shows(page, "failed", "The answer failed before its end.")
    page.reload()
    assert "sk-123" not in page.content()

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Chats").click()
    page.get_by_label("Delete this chat").click()
    expect(page.get_by_text("What would you like to know?")).to_be_visible()
    expect(page.locator("#chats li")).to_have_count(0)


def test_one_command_replays_on_two_workers_and_history_outlasts_it(page, start):
    server = start(redis=True, workers=2)
    page.goto(server.url)
    page.get_by_text("How long after Sputnik").click()
    page.get_by_text("Sputnik 1 was").wait_for()
    page.reload()
    answer = page.locator("rillmark-answer")
    expect(answer).to_have_attribute("status", "done")
    assert "4307" in answer.locator(".tool-result").text_content()
    text = answer.inner_text()
    assert "4,307 days" in text
    server.terminate()
    server.wait(30)
    move_to(page, start())
    shows(page, "done", text)


def test_a_question_while_redis_is_down_can_be_asked_again(page, endpoint, start):
    with redis_server() as redis:
        page.goto(start(*endpoint.arguments, "--redis", redis.url).url)
    page.get_by_label("Question").fill("Why?")
    page.get_by_label("Send").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot reach Redis")
    expect(page.get_by_label("Question")).to_have_value("Why?")
    with redis_server(redis.port):
        page.get_by_label("Send").click()
        endpoint.say(0, "Because.", "stop")
        shows(page, "done", "Because.")
        expect(page.locator("article")).to_have_count(1)
        expect(page.get_by_role("alert")).to_be_hidden()


def test_double_clicks_do_one_thing_and_the_focus_stays_at_the_box(page, endpoint, start):
    def click_twice(name, between):
        place = page.get_by_label(name).bounding_box()
        page.mouse.click(place["x"] + 18, place["y"] + 18)
        between()
        page.mouse.click(place["x"] + 18, place["y"] + 18)

    page.goto(start(*endpoint.arguments).url)
    box, stop = page.get_by_label("Question"), page.get_by_label("Stop")
    box.fill("Why?")
    click_twice("Send", stop.wait_for)
    endpoint.say(0, "Because")
    shows(page, "streaming", "Because")

    box.fill("A draft")
    click_twice("Stop", lambda: expect(box).to_be_focused())
    shows(page, "stopped", "Because The answer was stopped.")
    page.get_by_text("Ask again").press("Enter")
    expect(page.locator(".question")).to_have_text(["Why?", "Why?"])
    expect(box).to_be_focused()
    expect(box).to_have_value("A draft")


def test_a_crash_of_the_one_worker_loses_nothing_that_was_shown(page, endpoint, start):
    server = start(*endpoint.arguments)
    page.goto(server.url)
    ask(page, "When?")
    endpoint.say(0, reasoning_content="Hm.")
    call = {"index": 0, "id": "c1", "type": "function", "function": {"name": "today", "arguments": "{}"}}
    endpoint.say(0, "Looking.", "tool_calls", tool_calls=[call])
    endpoint.say(1, "It is **today** and")
    text = "Reasoning Looking. Tool call: today Tool result: today It is today and"
    shows(page, "streaming", text)
    server.kill()
    shows(page, "reconnecting", text)
    start(*endpoint.arguments, port=server.port)
    for _ in range(2):
        shows(page, "failed", f"{text} The answer failed before its end.")
        expect(page.get_by_text("Ask again")).to_be_visible()
        page.reload()
    ask(page, "Go on")
    wait_until(lambda: len(endpoint.requests) == 3)
    assert "It is **today** and" in endpoint.requests[2]["messages"][1]["content"]


@pytest.mark.parametrize("restarted", ["server", "redis"])
def test_an_answer_that_ended_before_a_restart_shows_whole(page, endpoint, start, restarted):
    with ExitStack() as running:
        redis = running.enter_context(redis_server())
        server = start(*endpoint.arguments, *["--redis", redis.url] * (restarted == "redis"))
        page.goto(server.url)
        page.route("**/answers/*", lambda route: route.abort())
        ask(page, "Why?")
        endpoint.say(0, "Because it is so.", "stop")
        wait_until(lambda: "it is so" in page.request.get(page.url).text())
        if restarted == "redis":
            with Redis.from_url(redis.url) as client:  # Until Redis has the end, the worker keeps the answer.
                (stream,) = client.keys("rillmark:frames:*")
                wait_until(lambda: b"end" in client.xrevrange(stream, count=1)[0][1])
            running.close()
            running.enter_context(redis_server(redis.port))
        else:
            server.kill()
            server.wait()
            start(*endpoint.arguments, port=server.port)
        with page.expect_response(lambda response: response.status == 404):
            page.unroute("**/answers/*")
        shows(page, "done", "Because it is so.")
        expect(page.get_by_text("Ask again")).to_be_hidden()


def test_the_history_corrects_a_redis_that_went_back_to_a_backup(page, endpoint, start):
    with redis_server() as redis, Redis.from_url(redis.url) as client:
        first, second = (start(*endpoint.arguments, "--redis", redis.url) for _ in range(2))
        page.goto(first.url)
        ask(page, "Why?")
        endpoint.say(0, "Because")
        shows(page, "streaming", "Because")
        backup = {key: client.dump(key) for key in client.keys("rillmark:[af]*")}
        page.route("**/answers/*", lambda route: route.abort())
        move_to(page, second)
        endpoint.say(0, " it is so.", "stop")
        wait_until(lambda: "it is so" in page.request.get(page.url).text())
        first.kill()
        first.wait()
        client.flushall()
        for key, value in backup.items():
            client.restore(key, 600_000, value)
        page.unroute("**/answers/*")
        shows(page, "done", "Because it is so.")
        expect(page.get_by_text("Ask again")).to_be_hidden()


def test_a_stop_that_failed_is_forgotten_once_the_answer_has_ended(page, endpoint, start):
    page.goto(start(*endpoint.arguments).url)
    ask(page, "Why?")
    endpoint.say(0, "Because")
    shows(page, "streaming", "Because")
    page.route("**/answers/*", lambda route: route.abort())
    page.get_by_label("Stop").click()
    expect(page.get_by_role("alert")).to_contain_text("could not be stopped")
    endpoint.say(0, ".", "stop")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_an_empty_reply_and_a_refusal_say_what_they_are(page, endpoint, start):
    def says(notice, again):
        for _ in range(2):
            expect(
                page.locator(f'article:last-child[data-again="{str(again).lower()}"] .notice')
            ).to_contain_text(notice)
            expect(page.get_by_text("Ask again")).to_be_visible(visible=again)
            turn, form = (page.locator(name).last.bounding_box() for name in ("article", "form"))
            assert turn["y"] + turn["height"] <= form["y"]
            page.reload()

    page.goto(start(*endpoint.arguments).url)
    for number, nothing in enumerate([None, " \n", "<think>Hm.</think>"]):
        ask(page, "Well?")
        endpoint.say(number, nothing, "stop")
        says("empty reply", again=True)
    endpoint.refusal = "No, sk-123"
    for endpoint.status, notice in [
        (401, "API key is wrong"),
        (404, "no such model"),
        (400, "refused"),
        (503, ""),
    ]:
        ask(page, "And now?")
        says(notice, again=not notice)
    assert "sk-123" not in page.content()


def test_a_second_tab_keeps_up(page, endpoint, start):
    page.goto(start(*endpoint.arguments).url)
    ask(page, "One?")
    endpoint.say(0, "First.", "stop")
    (other := page.context.new_page()).goto(page.url)
    ask(page, "Two?")
    endpoint.say(1, "Second")
    shows(other, "streaming", "Second")
    other.get_by_label("Stop").click()
    ask(other, "Three?")
    endpoint.say(2, "Third.", "stop")
    shows(page, "done", "Third.")
    expect(page.locator(".question")).to_have_text(["One?", "Two?", "Three?"])

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Chats").click()
    page.get_by_label("Delete this chat").click()
    expect(other.locator("article, #chats li")).to_have_count(0)


def test_several_workers_need_redis():
    result = subprocess.run(
        [sys.executable, EXAMPLE, "--workers", "2"], capture_output=True, text=True, timeout=60
    )
    assert result.returncode == 2 and "need --redis" in result.stderr
