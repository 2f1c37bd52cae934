"""Runs a Python program in a fork of one process that has done the slow imports already."""

import multiprocessing
import os
import runpy
import sys

_COMMANDS = ("apply", "check", "code", "events", "html", "main", "markdown", "show", "text")
multiprocessing.set_forkserver_preload(
    [
        *(f"rillmark.cli.{name}" for name in _COMMANDS),
        "rillmark.dialects.chat.dialect",
        # for examples/chat
        *("fastapi", "latex2mathml.converter", "openai.resources.chat", "redis.asyncio", "uvicorn"),
        *("rillmark.render.highlight.lexing", "rillmark.serve.hub.hub", "rillmark.serve.hub.web"),
    ]
)


class Forked(multiprocessing.get_context("forkserver").Process):
    """Like a `Popen` in a new session. It reads `data` from a pipe, which must hold it all at once.

    `stdout` and `stderr` are paths.
    """

    def __init__(self, command, stdout, stderr, env, data=b"", cwd="."):
        stdin, writer = multiprocessing.Pipe(duplex=False)
        with stdin:
            with writer:
                os.write(writer.fileno(), data)
            super().__init__(target=_run, args=([*map(str, command)], stdin, stdout, stderr, env, cwd))
            self.start()

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        if self.exitcode is None:
            self.kill()
            raise TimeoutError
        return self.exitcode


def _run(command, stdin, stdout, stderr, env, cwd):
    os.setsid()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    os.dup2(stdin.fileno(), 0)
    os.dup2(os.open(stdout, os.O_WRONLY | os.O_APPEND), 1)
    os.dup2(os.open(stderr, os.O_WRONLY | os.O_APPEND), 2)
    with open(0, closefd=False) as sys.stdin:
        sys.argv = command
        runpy.run_path(command[0], run_name="__main__")
