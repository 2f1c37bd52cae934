"""An answer with citation chips and an artifact panel, live in a browser. Needs the web extra.

Run: python examples/citations_and_artifacts.py
It works offline: the "model" types out a fixed answer.
"""

import asyncio

import uvicorn
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

import rillmark
from rillmark import Citation, Element, extensions

ANSWER = """\
A token bucket lets short bursts through while it holds the **average** rate [1]. A leaky bucket smooths \
everything to one pace [1, 2], which suits hardware better than an API.

<artifact title="bucket.py">
```python
def allow(bucket, now):
    earned = (now - bucket.last) * bucket.rate
    bucket.tokens = min(bucket.size, bucket.tokens + earned)
    bucket.last = now
    if bucket.tokens < 1:
        return False
    bucket.tokens -= 1
    return True
```
</artifact>

When `allow` says no, answer with status 429 [3]. In code, `sizes[1]` is no citation.
"""
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Citations and artifacts</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<link rel="stylesheet" href="/assets/rillmark.css">
<script type="module" src="/assets/rillmark-answer.js"></script>
<style>
  body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem; font-family: system-ui }
  .artifact { border: 1px solid #8885; border-radius: .75rem; padding: 0 .75rem; margin: 1rem 0 }
  .artifact > header { font-weight: 600; padding: .6rem 0 0 }
  @media (min-width: 70rem) {
    body { margin-left: 6vw; max-width: 40vw }
    .artifact { position: fixed; inset: 2rem 4vw auto 52vw; margin: 0 }
  }
</style>
<rillmark-answer src="/answer"></rillmark-answer>"""


def panel(start, default):
    return Element("aside", {"class": "artifact"}, [Element("header", children=[start.title])])


SOURCES = {
    1: Citation("https://en.wikipedia.org/wiki/Token_bucket", "Token bucket"),
    2: Citation("https://en.wikipedia.org/wiki/Leaky_bucket", "Leaky bucket"),
}
EXTENSIONS = [extensions.citations(SOURCES), extensions.tag("artifact", html=panel), extensions.new_tab()]
HOOKS = rillmark.Hooks(highlight=rillmark.pygments_highlighter)


async def model():
    for start in range(0, len(ANSWER), 4):
        await asyncio.sleep(0.02)
        yield ANSWER[start : start + 4]
    yield Citation("https://www.rfc-editor.org/rfc/rfc6585", "RFC 6585", label="3")  # a source that is late


async def answer(request):
    frames = rillmark.apatches(model(), extensions=EXTENSIONS, hooks=HOOKS)
    return StreamingResponse(rillmark.aencode(frames, "sse"), media_type="text/event-stream")


app = Starlette(
    routes=[
        Route("/", lambda request: HTMLResponse(PAGE)),
        Route("/answer", answer),
        Mount("/assets", StaticFiles(directory=rillmark.ASSETS)),
    ]
)

if __name__ == "__main__":
    uvicorn.run(app)
