"""A hub's answers over HTTP. A refusal looks like an answer that does not exist, and nothing lists them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from inspect import isawaitable
from secrets import compare_digest
from typing import Any, Literal, TypeAlias

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route, Router
from starlette.types import Message, Receive, Scope, Send

from rillmark.serve.hub.keys import digest, hide_keys
from rillmark.serve.hub.live_answer import LiveAnswer, compact
from rillmark.serve.hub.store import Store

#: Takes Starlette's request, the answer's id and what is asked.
Authorize: TypeAlias = Callable[[Any, str, Literal["read", "stop"]], bool | Awaitable[bool]]

# The second keeps nginx from holding frames back.
_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
#: This header offers polling, to a browser that has few connections left. Its value goes in `?after=`.
_CURSOR = "Rillmark-Cursor"
_MAX_BODY_BYTES = 100
_WSGI_SEND_SECONDS = 30.0


class _EventStream(StreamingResponse):
    """Under a2wsgi, a `send` to a reader who has left never returns, and nothing cancels it."""

    body_iterator: Any

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            async with asyncio.timeout(_WSGI_SEND_SECONDS):
                await send(message)

        async with aclosing(self.body_iterator):
            await super().__call__(scope, receive, send_in_time if "wsgi_environ" in scope else send)


def hub_app(store: Store, authorize: Authorize | None) -> Router:
    logging.getLogger("uvicorn.access").addFilter(hide_keys)

    async def permitted_answer(request: Request) -> LiveAnswer | None:
        identity = request.path_params["answer"]
        if authorize is None:
            key, answer = await _key(request), await store.find(identity)
            return answer if answer and compare_digest(digest(key), answer.digest) else None
        verdict = authorize(request, identity, "stop" if request.method == "DELETE" else "read")
        # Not any true value: a response that was meant as a refusal is one.
        permitted = (await verdict if isawaitable(verdict) else verdict) is True
        return await store.find(identity) if permitted else None

    async def respond(request: Request) -> Response:
        try:
            answer = await permitted_answer(request)
            if answer is None:
                return PlainTextResponse("There is no such answer.", 404, _HEADERS)
            if request.method == "DELETE":
                await store.stop(answer)
                return Response(None, 202, _HEADERS)
        except ConnectionError:
            return PlainTextResponse("The answers cannot be reached at the moment.", 503, _HEADERS)
        headers = _HEADERS | {_CURSOR: "0", "Access-Control-Expose-Headers": _CURSOR}
        if after := request.query_params.get("after"):
            run, headers[_CURSOR] = answer.poll(after)
            return Response(_events(answer, run), headers=headers, media_type="text/event-stream")
        body = () if request.method == "HEAD" else _stream(answer)
        return _EventStream(body, headers=headers, media_type="text/event-stream")

    # Another site cannot send DELETE with the reader's cookies, as it could a form's POST, which only reads.
    return Router([Route("/{answer:path}", respond, methods=["GET", "POST", "DELETE"])])


async def _key(request: Request) -> bytes:
    """Proxies log addresses, and some log headers, but none a body."""
    body = b""
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            if len(body := body + chunk) > _MAX_BODY_BYTES:
                break
    return request.query_params.get("key", "").encode() or body


async def _stream(answer: LiveAnswer) -> AsyncIterator[bytes]:
    with suppress(ConnectionError):  # The response ends without `end`, so the client comes again.
        async with aclosing(answer.read()) as runs:
            async for run in runs:
                yield _events(answer, run)


def _events(answer: LiveAnswer, run: list[bytes]) -> bytes:
    body = b"".join([b"data: %b\n\n" % message for message in run]) or b": keep-alive\n\n"
    if answer.closed and answer.failure is not None:
        body = b"event: failure\ndata: %b\n\n%b" % (compact({"message": answer.failure}), body)
    return body
