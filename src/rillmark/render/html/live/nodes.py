"""A client's page as a run of nodes in document order: the operations that make it, and its plain HTML."""

from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import chain
from typing import TypeAlias

from rillmark.inline.patterns import pattern
from rillmark.render.html.live.content import Operation

#: How many elements stand around it, the operation that makes it, its start tag, and its own content.
#: An element's own content is a segment with the next id.
Node: TypeAlias = tuple[int, str, str, str]

_TAG_NAME = pattern(r"<([\w-]+)")


def tag_name(opening: str) -> str:
    return found[1] if (found := _TAG_NAME.match(opening)) else ""


def appended(nodes: Iterable[tuple[int, Node]], parents: dict[int, int]) -> list[Operation]:
    """From each node with its id. `parents` has the id of the open element at each depth, and is kept so."""
    ops: list[Operation] = []
    for identity, (depth, kind, opening, html) in nodes:
        parent, parents[depth + 1] = parents[depth], identity
        if kind == "html":
            ops.append([kind, identity, parent, html])
            continue
        ops.append([kind, identity, parent, opening] if kind == "open" else [kind, identity, parent])
        if html:
            ops.append(["html", identity + 1, identity, html])
    return ops


def plain_html(nodes: Iterable[tuple[int, Node]], loose: Container[int]) -> str:
    """With the line endings of `to_html`. `loose` has the ids of the lists that are."""
    parts = ["\n"]
    path: list[tuple[int, str, str]] = []  # the id, the kind and the start tag of each open element
    for identity, (depth, kind, opening, html) in chain(nodes, [(0, (0, "html", "", ""))]):
        previous = ""
        while len(path) > depth:
            _, previous, ended = path.pop()
            if closing := _closing(ended):
                parts.append("\n" + closing if ended[-1] == "\n" and parts[-1][-1] != "\n" else closing)
        if kind != "html":
            if kind == "bare" and depth > 1 and path[-2][0] in loose:
                kind, opening = "open", "<p>"
            starts_line = previous == "bare" if kind == "bare" else not opening.startswith("<code")
            html = "\n" + opening + html if starts_line and parts[-1][-1] != "\n" else opening + html
            path.append((identity, kind, opening))
        if html:
            parts.append(html)
    return "".join(parts[1:])


@lru_cache(256)
def _closing(opening: str) -> str:
    name = tag_name(opening)
    return {"": "", "hr": "\n", "code": "</code>"}.get(name, f"</{name}>\n")
