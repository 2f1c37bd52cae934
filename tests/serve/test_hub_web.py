"""A hub that is mounted in FastAPI, behind a real server."""

import asyncio
import gc
import logging
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import Request
from wsgiref.util import setup_testing_defaults

import pytest
from a2wsgi import ASGIMiddleware
from fastapi import FastAPI, Response
from hubs import Model, redis_server, until
from pages import FAILED, STOPPED
from redis import Redis
from serving import get, messages, replay

from rillmark import AnswerHub, to_html
from rillmark.serve.hub import live_answer, web
from rillmark.serve.page.local_server import LocalServer


@contextmanager
def mounted(hub, authorize=None):
    """The server, with the hub's address as `answers`."""
    app = FastAPI()
    app.mount("/answers", hub.app(authorize))
    with LocalServer(app) as server:
        server.answers = server.url + "answers/"
        yield server
        server.run(hub.aclose())


def status(url, method="GET", body=None, **headers):
    try:
        with get(Request(url, body, method=method, headers=headers)) as response:
            return response.status
    except HTTPError as error:
        return error.code


@pytest.mark.parametrize("identity", ["1", "chat 7/turn?2#%41&雨"])
def test_by_default_only_the_address_from_start_opens_an_answer(identity):
    with mounted(hub := AnswerHub()) as server:
        address = server.answers + server.run(hub.start(identity, source := Model("So far")))
        other_key = server.run(hub.start("2", "Another")).partition("?")[2]
        bare = address.partition("?")[0]
        for wrong in (bare, f"{bare}?key=", f"{bare}?key=%C3%A9", f"{bare}?{other_key}", server.answers):
            assert status(wrong) == status(wrong, "DELETE") == 404
        assert (status(address, "HEAD"), status(address, "PUT"), source.closed) == (200, 405, False)
        with get(address) as response:
            assert response.headers["Content-Type"].startswith("text/event-stream")
            assert "no-store" in response.headers["Cache-Control"]
            assert status(address, "DELETE") == 202
            assert replay(messages(response)) == to_html("So far") + STOPPED
        assert source.closed


def test_the_key_may_come_in_the_body():
    with mounted(hub := AnswerHub()) as server:
        bare, key = (server.answers + server.run(hub.start("a", source := Model("So far")))).split("?key=")
        for wrong in (b"", b"\xff", key.encode()[:-1], key.encode() * 1000):
            assert status(bare, "POST", wrong) == status(bare, "DELETE", wrong) == 404
        with get(Request(bare, key.encode())) as response:
            assert not source.closed and status(bare, "DELETE", key.encode()) == 202
            assert replay(messages(response)) == to_html("So far") + STOPPED


def test_uvicorn_logs_no_key_of_an_address_that_is_sent_as_it_is(caplog, monkeypatch):
    with mounted(hub := AnswerHub()) as server:
        monkeypatch.setattr(logging.getLogger("uvicorn.access"), "handlers", [caplog.handler])
        address = server.run(hub.start("a", "Words"))
        with caplog.at_level(logging.INFO, "uvicorn.access"):
            asked = [status(server.answers + address, "DELETE"), status(f"{server.url}typo/{address}&b=1")]
    assert asked == [202, 404]
    assert "DELETE /answers/a?key=... " in caplog.text and "GET /typo/a?key=...&b=1 " in caplog.text


def test_redis_never_sees_the_key():
    with (
        redis_server() as redis,
        mounted(hub := AnswerHub(redis.url)) as server,
        Redis.from_url(redis.url) as client,
    ):
        client.config_set("slowlog-log-slower-than", 0)
        key = server.run(hub.start("a", "Words")).partition("key=")[2]
        commands = str(client.slowlog_get(100))
    assert "rillmark:answer:a" in commands and key[-22:] not in commands


def test_a_poll_gets_what_is_new_since_its_cursor(monkeypatch):
    def poll(cursor):
        with get(f"{address}&after={cursor}") as response:
            return list(messages(response)), response.headers["Rillmark-Cursor"]

    with mounted(hub := AnswerHub(interval=0)) as server:
        address = server.answers + server.run(hub.start("a", source := Model("One")))
        answer = server.run(hub._store.find("a"))
        server.run(until(lambda: "One" in answer.stored().html))
        snapshot, first = poll("0")
        nothing, second = poll(first)
        server.call(source.say, " two", None)
        server.run(hub.wait("a"))
        monkeypatch.setattr(live_answer, "_POLL_SECONDS", 0)
        news, _ = poll(second)
        assert nothing == [] and "v" not in news[0] and replay(snapshot + news) == to_html("One two")
        assert replay(poll(second)[0]) == to_html("One two")  # as after a response that was lost
        server.run(asyncio.wait_for(until(lambda: not answer.readers), 20))


def test_the_application_decides():
    async def authorize(request, identity, action):
        user = request.headers.get("user")
        if user == "banned":
            return Response(status_code=403)
        return user == identity or (user == "guest" and action == "read")

    with mounted(hub := AnswerHub(), authorize) as server:
        with_key = server.answers + server.run(hub.start("owner", Model()))
        bare = server.answers + "owner"
        assert status(with_key) == status(bare, user="banned") == status(bare, "DELETE", user="guest") == 404
        assert status(server.answers + "missing", user="guest") == 404
        assert status(bare, user="guest") == status(bare, user="owner") == 200
        assert server.run(hub.get("owner")).outcome is None
        assert status(bare, "DELETE", user="owner") == 202
        assert server.run(hub.wait("owner")).outcome == "stopped"


@pytest.mark.parametrize("show_errors", [False, True])
def test_an_errors_message_is_sent_only_if_asked(show_errors):
    with mounted(hub := AnswerHub(show_errors=show_errors)) as server:
        address = server.run(hub.start("a", Model("雨 \ud800", OSError("sk-123"))))
        server.run(hub.wait("a"))
        *failures, snapshot = messages(get(server.answers + address))
    assert failures == [{"message": "sk-123"}] * show_errors
    assert replay([snapshot]).endswith(FAILED) and "sk-123" not in str(snapshot)


def test_an_idle_stream_is_kept_alive_and_a_reader_who_leaves_is_forgotten(monkeypatch):
    monkeypatch.setattr(live_answer, "KEEP_ALIVE_SECONDS", 0.01)
    with mounted(hub := AnswerHub()) as server:
        with get(server.answers + server.run(hub.start("a", Model()))) as response:
            lines = [response.readline() for _ in range(6)]
            readers = server.run(hub._store.find("a")).readers
            assert len(readers) == 1
        server.run(asyncio.wait_for(until(lambda: not readers), 20))
    assert lines[::2] == [b'data: {"v":1,"seq":0,"ops":[]}\n', b": keep-alive\n", b": keep-alive\n"]


def test_under_wsgi_a_reader_who_leaves_is_forgotten(monkeypatch, caplog):
    monkeypatch.setattr(web, "_WSGI_SEND_SECONDS", 0.2)
    with mounted(hub := AnswerHub()) as server:
        query = server.run(hub.start("a", Model())).partition("?")[2]
        setup_testing_defaults(environ := {"PATH_INFO": "/a", "QUERY_STRING": query})
        body = ASGIMiddleware(hub.app(), loop=server.loop)(environ, lambda *response: None)
        assert next(body) == b'data: {"v":1,"seq":0,"ops":[]}\n\n'
        body.close()
        readers = server.run(hub._store.find("a")).readers
        server.run(asyncio.wait_for(until(lambda: not readers), 20))
        gc.collect()
    assert caplog.text == ""


def test_a_store_that_is_down_asks_readers_to_come_again():
    with redis_server() as redis, mounted(AnswerHub(redis.url)) as server:
        assert status(server.answers + "a") == 404
        redis.kill()
        redis.wait()
        assert status(server.answers + "a") == 503
