"""A server on the loopback interface, for the providers' own clients."""

import asyncio
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

ENVIRONMENT = {
    "no_proxy": "127.0.0.1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "AWS_EC2_METADATA_DISABLED": "true",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "true",
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        bodies = self.server.bodies
        body = bodies.pop(0) if len(bodies) > 1 else bodies[0]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def serve():
    """Gives the address of a server that answers with these bodies in turn, and then repeats the last."""
    resolve = socket.getaddrinfo

    def only_loopback(host, *rest, **named):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"a client asked for {host}"
        return resolve(host, *rest, **named)

    def answer_with(*bodies):
        server.bodies = list(bodies)
        return f"http://127.0.0.1:{server.server_port}"

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        patch.setattr(socket, "getaddrinfo", only_loopback)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield answer_with
        server.shutdown()


@pytest.fixture(scope="module")
def run():
    """One loop for all, since some SDKs keep their connections."""
    with asyncio.Runner() as runner:
        yield runner.run


def sdk(name):
    return pytest.importorskip(name, reason=f"{name} is not installed")
