"""Runs the installed command."""

import os
import select
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

from forked import Forked

RILLMARK = str(Path(sys.executable).with_name("rillmark"))


def run(*arguments, data=b"", cwd=".", env=None):
    """In a fork, but for a long input, or an `env`, which Python may read as it starts."""
    command = [RILLMARK, *map(str, arguments)]
    if env or len(data) > select.PIPE_BUF:
        return subprocess.run(command, input=data, capture_output=True, timeout=60, cwd=cwd, env=env)
    with NamedTemporaryFile() as stdout, NamedTemporaryFile() as stderr:
        status = Forked(command, stdout.name, stderr.name, dict(os.environ), data, cwd).wait(60)
        return subprocess.CompletedProcess(command, status, stdout.read(), stderr.read())


def start(*arguments, **options):
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [RILLMARK, *map(str, arguments)], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, **options
    )
