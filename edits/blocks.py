"""Decides which edits a code block asks for, if any."""

import re
from collections.abc import Sequence
from posixpath import normpath

from ..engine.code_blocks import CodeBlock
from ..engine.leaves.bare_edit import SEARCH_MARKER
from ..engine.targets.file_names import canonical_language
from .kinds import Edit, LineRange, WholeFile
from .problems import Refusal
from .search_replace import MALFORMED, MARKER_LIKE, read_replacements
from .unified_diff import DiffReader, starts_diff

_CONFLICT_MARKER = re.compile(r"(?:<{5,9}|>{5,9})(?: \S.*)?\Z")


def edits_of(block: CodeBlock, first_line: int) -> Sequence[Edit]:
    """`first_line` is the answer's line number for the block's first line of code."""
    if not block.closed:
        raise Refusal("the block is not closed: the answer may have been cut off")
    target, lines = block.target, block.lines
    if target and target.citation:
        if lines and SEARCH_MARKER.match(lines[0]):
            raise Refusal("the block holds an edit, but its target is a citation")
        return ()
    if any(map(SEARCH_MARKER.match, lines)):
        if not target:
            raise Refusal("the SEARCH/REPLACE block names no file")
        return list(read_replacements(lines, first_line, target.path))
    if not (target and target.path.lower().endswith((".patch", ".diff"))):
        if (start := _diff_start(block)) is not None:
            return _patches(block, start, first_line)
        _refuse_broken_edit(block, first_line)
    if not target:
        return ()
    if not target.lines:
        return [WholeFile(block.line, target.path, lines, target.inferred)]
    if target.inferred:
        raise Refusal("a line range must be named in the fence's info string")
    return [LineRange(block.line, target.path, lines, *target.lines)]


def _diff_start(block: CodeBlock) -> int | None:
    """The index of the diff's first line, after blank lines and one that names the file."""
    lines = block.lines
    start = next((index for index, text in enumerate(lines) if text.strip()), None)
    if start is None:
        return None
    if starts_diff(lines[start:]):
        return start
    labelled = canonical_language(block.lang) == "diff"
    if block.target and block.target.path in lines[start] and lines[start][0] not in " +-":
        start += 1
    return start if labelled or starts_diff(lines[start:]) else None


def _patches(block: CodeBlock, start: int, first_line: int) -> Sequence[Edit]:
    target = block.target
    path = target.path if target else None
    patches = list(DiffReader(block.lines[start:], first_line + start, path).patches())
    if target and not target.inferred and normpath(target.path) not in {normpath(p.path) for p in patches}:
        raise Refusal("the diff's headers do not name the file that the fence names")
    return patches


def _refuse_broken_edit(block: CodeBlock, first_line: int) -> None:
    for line, text in enumerate(block.lines, first_line):
        if MARKER_LIKE.match(text) or (block.target and _CONFLICT_MARKER.match(text)):
            raise Refusal(MALFORMED, line)
    rows = [text for text in block.lines if text]
    if block.target and rows and block.target.path in rows[0]:
        del rows[0]
    signs = {text[0] for text in rows}
    if block.target and "+" in signs and signs <= set(" +-@\\") and not _is_drawing(rows):
        raise Refusal("the block looks like a diff: label it `diff`")
    if not (block.target and is_prose(block.target.path)) and (block.target or not block.lang):
        for line, text in enumerate(block.lines, first_line):
            if re.match(r"@@ (?:-\d+(?:,\d+)? \+\d+(?:,\d+)?|\.\.\.) @@", text):
                raise Refusal("the block mixes a diff with other text", line)


def _is_drawing(rows: Sequence[str]) -> bool:
    return all(not text.strip("+-= ") for text in rows if text[0] == "+")


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".mdx", ".markdown", ".rst", ".txt"))
