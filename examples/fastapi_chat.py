"""A live answer in a page. With fastapi installed, run: uvicorn --app-dir examples fastapi_chat:app"""

import asyncio

from fastapi import FastAPI
from fastapi.responses import HTMLResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

import rillmark

PAGE = """<!doctype html><meta name="color-scheme" content="light dark">
<link rel="stylesheet" href="/assets/rillmark.css">
<body style="max-width: 46rem; margin: 2rem auto; font-family: system-ui"><article></article>
<script type="module">
  import { View, connect, follow } from "/assets/rillmark.js";
  const view = new View(document.querySelector("article"));
  follow(view);
  connect(view, "/answer");
</script>"""
HOOKS = rillmark.Hooks(highlight=rillmark.pygments_highlighter, math=rillmark.mathml)

app = FastAPI()
app.mount("/assets", StaticFiles(directory=rillmark.ASSETS, follow_symlink=True))


async def model():  # Put your model's text stream here.
    for character in "# Circles\n\nThe **area** is $\\pi r^2$:\n\n```python\narea = math.pi * r**2\n```\n":
        await asyncio.sleep(0.01)
        yield character


@app.get("/")
def page():
    return HTMLResponse(PAGE)


@app.get("/answer")
async def answer():
    events = rillmark.aencode(rillmark.apatches(model(), hooks=HOOKS), "sse")
    return StreamingResponse(events, media_type="text/event-stream", headers={"Cache-Control": "no-store"})
