"""A terminal for tests: pyte, with a scrollback."""

import re

import pyte
from rich.console import Console

from rillmark import TerminalStream

ESCAPES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\x1b\]8;;[^\x1b]*\x1b\\")


class _Screen(pyte.Screen):
    def __init__(self, columns, lines):
        self.scrollback = []
        super().__init__(columns, lines)

    def index(self):
        if self.cursor.y == self.lines - 1:
            self.scrollback.append(self.cells(0))
        super().index()

    def cursor_up(self, count=None):
        assert self.cursor.y >= (count or 1), "the tail reaches above the screen"
        super().cursor_up(count)

    def cells(self, row):
        cells = [self.buffer[row][column] for column in range(self.columns)]
        while cells and cells[-1].data == " ":
            cells.pop()
        return cells


class Terminal:
    """A file to write to, and a stream that writes to it."""

    def __init__(self, columns=40, lines=10, **options):
        self.screen = _Screen(columns, lines)
        self._input = pyte.Stream(self.screen)
        self.writes = []
        self.console = Console(
            file=self, force_terminal=True, color_system="256", width=columns, height=lines, _environ={}
        )
        self.stream = TerminalStream(console=self.console, **options)

    def write(self, text):
        self.writes.append(text)
        self._input.feed(text)

    def flush(self):
        pass

    def isatty(self):
        return True

    def resize(self, columns):
        """The rows keep their text, as if they had been scrolled away before the terminal cut them."""
        self.screen.columns = columns
        self.screen.cells = lambda row: _whole_row(self.screen.buffer[row])
        self.screen.cursor.x = min(self.screen.cursor.x, columns - 1)
        self.console.size = columns, self.screen.lines

    def feed(self, *chunks):
        for chunk in chunks:
            self.stream.feed(chunk)
        return self

    def finish(self):
        self.stream.finish()
        return self

    def cells(self):
        rows = [*self.screen.scrollback, *map(self.screen.cells, range(self.screen.lines))]
        while rows and not rows[-1]:
            rows.pop()
        return rows

    def rows(self):
        return ["".join(cell.data for cell in row).rstrip() for row in self.cells()]

    def cell_at(self, word):
        """The first cell of a word, in a row of narrow characters."""
        return next(
            cells[row.index(word)]
            for row, cells in zip(self.rows(), self.cells(), strict=True)
            if word in row
        )


def _whole_row(row):
    return [row[column] for column in range(max(row, default=-1) + 1)]
