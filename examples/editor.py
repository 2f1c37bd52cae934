"""A text area beside its preview. Each keystroke is one small edit, and the two scroll together.

It needs rillmark's web extra, listens on this machine only, and reads and writes no file of yours.
"""

import argparse
import secrets
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

import rillmark

HOOKS = rillmark.Hooks(highlight=rillmark.pygments_highlighter, math=rillmark.mathml)
MAX_DOCUMENTS = 8  # A page whose document has been dropped sends its text again.


def create_app() -> Starlette:
    documents: dict[str, rillmark.Document] = {}

    def answer(message: object) -> object:
        match message:
            case {"open": str(text)}:
                key = secrets.token_urlsafe()
                documents[key] = rillmark.Document(text, hooks=HOOKS)
                if len(documents) > MAX_DOCUMENTS:
                    del documents[next(iter(documents))]
                return {"key": key, "frames": [documents[key].snapshot()]}
            case {"key": str(key)} if key not in documents:
                raise HTTPException(410, "The server no longer has this document.")
            case {"key": str(key), "edit": [int(start), int(end), str(new)]}:
                return {"frames": documents[key].edit(start, end, new)}
            case {"key": str(key), "line": int(line)}:
                block = documents[key].block_at(line)
                return {"id": block, "line": block and documents[key].line_of(block)}
            case {"key": str(key), "id": int(block)}:
                return {"id": block, "line": documents[key].line_of(block)}
        raise ValueError("This is no message of the editor's.")

    async def respond(request: Request) -> JSONResponse:
        # Another site's page cannot send this type without asking first.
        if request.headers.get("content-type") != "application/json":
            raise HTTPException(415)
        try:
            return JSONResponse(answer(await request.json()))
        except (ValueError, rillmark.LimitError) as error:  # The document is as it was.
            raise HTTPException(422, str(error)) from None

    routes = [
        Route("/document", respond, methods=["POST"]),
        Mount("/assets", StaticFiles(directory=rillmark.ASSETS)),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("editor_page"), html=True)),
    ]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return Starlette(routes=routes, middleware=[hosts])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    uvicorn.run(create_app(), host="127.0.0.1", port=parser.parse_args().port, access_log=False)
