"""The routes. The hub runs the answers and serves them; this decides whose they are, and stores them."""

import json
import os
import secrets
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated
from uuid import UUID, uuid4

import pages
from agent import answer
from fastapi import Body, Cookie, FastAPI, HTTPException
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from history import ChatIsBusy, History
from models import Endpoint, Refused, Replay

import rillmark

HOOKS = rillmark.Hooks(highlight=rillmark.pygments_highlighter, math=rillmark.mathml)
OPTIONS = {"hooks": HOOKS, "tools": True}
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# There is no login: a random cookie stands for the user. Put your own sign-in in its place.
User = Annotated[str, Cookie(alias="chat_user", min_length=16)]


def create_app():
    settings = json.loads(os.environ["CHAT_SETTINGS"])
    model = Replay()
    if settings["model"]:
        model = Endpoint(settings["model"], settings["base_url"], offer_tools=not settings["no_tools"])
    history = History(settings["history"])
    hub = rillmark.AnswerHub(settings["redis"], **OPTIONS)

    @asynccontextmanager
    async def lifespan(app):
        async with hub:
            yield

    def is_the_readers_own(request, turn, action):
        return history.owns(request.cookies.get("chat_user"), turn)

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    app.mount("/answers", hub.app(is_the_readers_own))
    app.mount("/assets", StaticFiles(directory=rillmark.ASSETS))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))

    @app.exception_handler(ConnectionError)
    async def redis_is_away(request, error):
        return JSONResponse({"detail": "The server cannot reach Redis. Try again in a moment."}, 503)

    @app.exception_handler(ChatIsBusy)
    async def chat_is_busy(request, error):
        return JSONResponse({"detail": "An answer is still running in this chat."}, 409)

    async def recorded(turn, messages):
        """Each part is in the history before it is on a screen."""
        try:
            async with aclosing(answer(model, messages)) as parts:
                async for part in parts:
                    history.add_part(turn, part)
                    yield part
        except Refused as refusal:
            history.add_refusal(turn, str(refusal))
            raise

    async def store_orphans(user, chat):
        """A worker that died could not store its answer, so whoever loads the chat next does that."""
        for turn in history.turns(user, chat):
            if turn["outcome"] is None:
                found = await hub.get(turn["id"])
                if not found or found.outcome == "failed":  # Redis may lack the last of what was shown.
                    found = broken_off(turn["id"], history.parts(turn["id"]))
                if found.outcome:
                    history.save(found, overwrite=False)

    def page(user, chat):
        html = pages.page(chat, history.turns(user, chat), history.chats(user), model)
        return HTMLResponse(html, headers=PAGE_HEADERS)

    @app.get("/")
    @app.get("/chats/{chat}")
    async def show_chat(chat: UUID | None = None, chat_user: Annotated[str, Cookie()] = ""):
        user, chat = chat_user or secrets.token_urlsafe(16), chat or uuid4()
        with suppress(ConnectionError):  # History still shows while Redis is away.
            await store_orphans(user, chat)
        response = page(user, chat)
        response.set_cookie("chat_user", user, max_age=365 * 86400, httponly=True, samesite="lax")
        return response

    @app.get("/chats/{chat}/{turn}")
    async def stored_answer(chat: UUID, turn: str, user: User):
        """For a page whose answer the hub no longer has."""
        await store_orphans(user, chat)
        for row in history.turns(user, chat):
            if row["id"] == turn:  # On 503 the page tries the hub again.
                return HTMLResponse(row["html"], 200 if row["outcome"] else 503, PAGE_HEADERS)
        raise HTTPException(404)

    @app.post("/chats/{chat}")
    async def ask(chat: UUID, user: User, question: Annotated[str, Body(embed=True, max_length=100_000)]):
        await store_orphans(user, chat)
        turn, earlier = uuid4().hex, history.turns(user, chat)
        if any(row["outcome"] is None for row in earlier):
            raise ChatIsBusy
        # The hub comes first, so that the history never has a turn that did not start.
        await hub.start(turn, recorded(turn, conversation(earlier, question)), on_end=history.save)
        try:
            history.add(user, chat, turn, question)
        except ChatIsBusy:  # Another tab asked in the same moment.
            await hub.stop(turn)
            raise
        return page(user, chat)

    @app.delete("/chats/{chat}", status_code=204)
    async def delete_chat(chat: UUID, user: User):
        for turn in history.turns(user, chat):
            if turn["outcome"] is None:
                await hub.stop(turn["id"])
        history.delete(user, chat)

    return app


def broken_off(turn, parts):
    html = rillmark.to_html([*parts, rillmark.Finish(0, 0, 0, reason="error")], **OPTIONS)
    return rillmark.StoredAnswer(
        turn, "failed", html, "".join(part for part in parts if isinstance(part, str))
    )


def conversation(turns, question):
    messages = []
    for turn in turns:
        # Models that reason expect their earlier answers without the reasoning.
        text = rillmark.to_markdown(turn["text"], reasoning=False).rstrip()
        if turn["outcome"] != "complete":
            text += "\n\n(The answer broke off.)"
        elif not text:  # Some endpoints refuse an empty message.
            text = "(The answer was empty.)"
        messages += [{"role": "user", "content": turn["question"]}, {"role": "assistant", "content": text}]
    return [*messages, {"role": "user", "content": question}]
