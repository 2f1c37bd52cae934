"""Runs the installed command."""

import subprocess
import sys
from pathlib import Path

RILLMARK = str(Path(sys.executable).with_name("rillmark"))


def run(*arguments, data=b"", **options):
    return subprocess.run(
        [RILLMARK, *map(str, arguments)], input=data, capture_output=True, timeout=60, **options
    )


def start(*arguments, **options):
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [RILLMARK, *map(str, arguments)], stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, **options
    )
