"""Writes a change as the diff that `git apply` turns into the same bytes."""

import re
from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice

from .files import Change


def git_diff(change: Change) -> Iterator[str]:
    old, new = _quoted(f"a/{change.path}"), _quoted(f"b/{change.path}")
    yield f"diff --git {old} {new}\n"
    mode = "100755" if change.mode & 0o100 else "100644"
    if change.before is None:
        yield f"new file mode {mode}\n"
    if change.after is None:
        yield f"deleted file mode {mode}\n"
    if not (change.before or change.after):
        return
    tab = "\t" * (" " in change.path)  # It tells patch tools where the name ends.
    yield "--- /dev/null\n" if change.before is None else f"--- {old}{tab}\n"
    yield "+++ /dev/null\n" if change.after is None else f"+++ {new}{tab}\n"
    for row in islice(unified_diff(_lines(change.before), _lines(change.after)), 2, None):
        yield row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n"


def _lines(data: bytes | None) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", (data or b"").decode())


def _quoted(name: str) -> str:
    # Backslashes and control characters never get this far.
    return '"' + name.replace('"', '\\"') + '"' if '"' in name else name
