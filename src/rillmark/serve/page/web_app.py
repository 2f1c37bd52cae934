"""The local page and its answer, as an ASGI application."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rillmark.render.html.assets import ASSETS
from rillmark.render.html.escaping import escape
from rillmark.stream.labels import LABELS

# Not `mimetypes`: on Windows it may call a script plain text, which a browser then refuses to run.
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_IMAGE_HOST = re.compile(r"(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]+)?", re.IGNORECASE | re.ASCII)


def create_app(token: str, answers: ASGIApp, page: str, image_hosts: Iterable[str] = ()) -> ASGIApp:
    """Serve the `page` at `/TOKEN/`, with the assets and a hub's `answers` beside it.

    `image_hosts` are those of the frames' `Policy`.
    """
    files = {f"/{path.relative_to(ASSETS).as_posix()}": path for path in ASSETS.rglob("*") if path.is_file()}
    index = Route("/", lambda request: HTMLResponse(page))
    routes = [index, *(_file_route(*each) for each in files.items()), Mount("", answers)]
    app = Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers={404: _not_found})
    headers = {
        "Content-Security-Policy": _content_security_policy(image_hosts),
        "Referrer-Policy": "no-referrer",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Cross-Origin-Opener-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "X-DNS-Prefetch-Control": "off",
        "Cache-Control": "no-store",
    }

    # A site that points its own name at the loopback address is turned away before it can try a token.
    return _with_headers(TrustedHostMiddleware(app, allowed_hosts=["127.0.0.1", "localhost"]), headers)


def page_in(language: str, labels: Mapping[str, str]) -> str:
    """The page's scripts know each label by its English."""
    words = json.dumps({LABELS.get(key, key): text for key, text in labels.items()}).replace("<", "\\u003c")
    script = f'<script type="application/json" id="rillmark-labels">{words}</script>'
    page = (ASSETS / "page.html").read_text("utf-8")
    if language:  # Otherwise the page is English, and its answer's language is unknown.
        page = page.replace(' lang=""', "").replace('lang="en"', f'lang="{escape(language)}"')
    return page.replace("</head>", f"{script}</head>")


def _file_route(address: str, path: Path) -> Route:
    content = path.read_bytes()

    async def file(request: Request) -> Response:
        return Response(content, media_type=_MEDIA_TYPES.get(path.suffix, "application/octet-stream"))

    return Route(address, file)


async def _not_found(request: Request, error: Exception) -> Response:
    return PlainTextResponse("Open the whole address that was printed, with the token at its end.", 404)


def _with_headers(app: ASGIApp, headers: dict[str, str]) -> ASGIApp:
    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        await app(scope, receive, send_with_headers)

    return respond


def _content_security_policy(image_hosts: Iterable[str]) -> str:
    images = ["data:"]
    for host in sorted(image_hosts):
        if not _IMAGE_HOST.fullmatch(host):
            raise ValueError(f"{host!r} is not a host, such as cdn.example.com or *.example.com")
        images.append("'self'" if host == "self" else f"http://{host} https://{host}")
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        f"img-src {' '.join(images)}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
