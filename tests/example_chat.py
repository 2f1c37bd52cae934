"""Runs examples/chat as its user does, against a stand-in for an OpenAI-compatible endpoint."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from forked import Forked
from hubs import Model, free_port
from starlette.applications import Starlette
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

from rillmark.serve.page.local_server import LocalServer

EXAMPLE = Path(__file__).resolve().parents[1] / "examples/chat"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Endpoint(LocalServer):
    """`requests` are the bodies received. Each response stalls but for what the test has it `say`."""

    def __init__(self):
        super().__init__(Starlette(routes=[Route("/chat/completions", self._respond, methods=["POST"])]))
        self.arguments = ["--model", "stand-in", "--base-url", self.url]
        self.requests, self.streams, self.refusal = [], [], None
        self.status = 401  # of a refusal

    def say(self, number, content=None, reason=None, **delta):
        """Go on with the response to request `number`, once that has come. A `reason` ends it."""
        wait_until(lambda: len(self.streams) > number)
        chunk = {"choices": [{"index": 0, "delta": {"content": content, **delta}, "finish_reason": reason}]}
        ending = ["data: [DONE]\n\n", None] if reason else []
        self.call(self.streams[number].say, f"data: {json.dumps(chunk)}\n\n", *ending)

    async def _respond(self, request):
        self.requests.append(await request.json())
        self.streams.append(stream := Model())
        if self.refusal:
            return JSONResponse(
                {"error": {"message": self.refusal}}, self.status, {"x-should-retry": "false"}
            )

        async def body():
            try:
                async for chunk in stream:
                    yield chunk
            finally:
                await stream.aclose()

        return StreamingResponse(body(), media_type="text/event-stream")


@contextmanager
def chat(history, *arguments, workers=1, port=None):
    """The running program, with its address as `url`. To save time, a lone worker is forked."""
    port = port or free_port()
    command = [EXAMPLE, "--port", str(port), "--history", history, "--workers", str(workers), *arguments]
    env = os.environ | {"OPENAI_API_KEY": "unused", "no_proxy": "127.0.0.1"}
    with tempfile.NamedTemporaryFile() as log:
        if workers == 1:
            process = Forked(command, log.name, log.name, env)
        else:
            process = subprocess.Popen(
                [sys.executable, *command], stdout=log, stderr=log, env=env, start_new_session=True
            )

        def is_ready():
            said = Path(log.name).read_text()
            assert process.poll() is None, said
            return "running on" in said and said.count("startup complete") == workers

        try:
            wait_until(is_ready)
            process.port, process.url = port, f"http://127.0.0.1:{port}"
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()  # A fork may not have its session yet.
            process.wait()
