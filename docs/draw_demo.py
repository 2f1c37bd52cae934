"""Draw docs/demo.svg from what `rillmark demo` leaves in a tmux pane. Needs tmux."""

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.terminal_theme import MONOKAI
from rich.text import Text

COLUMNS, ROWS = 88, 24
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 17, 16
# Each piece is placed by itself, so the columns hold in whatever font the reader has.
PIECE = re.compile(r"[!-~]+(?: [!-~]+)*|(\S)\1*")


def capture() -> str:
    """The scrollback and the screen, with their styles."""
    demo = shlex.join([str(Path(sys.executable).with_name("rillmark")), "demo", "--speed", "20"])
    with tempfile.TemporaryDirectory() as folder:
        tmux = ["tmux", "-u", "-f", "/dev/null", "-S", f"{folder}/socket"]
        script = f"env -u NO_COLOR {demo} && tmux wait-for -S shown; sleep 60"
        subprocess.run([*tmux, "new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), script], check=True)
        try:
            subprocess.run([*tmux, "wait-for", "shown"], check=True, timeout=30)
            return subprocess.check_output([*tmux, "capture-pane", "-p", "-e", "-S", "-"], encoding="utf-8")
        finally:
            subprocess.run([*tmux, "kill-server"], check=True)


def attributes(style: Style) -> str:
    fill = f' fill="{style.color.get_truecolor(MONOKAI).hex}"' if style.color else ""
    effects = {
        ' font-weight="bold"': style.bold,
        ' font-style="italic"': style.italic,
        ' opacity=".6"': style.dim,
        ' text-decoration="underline"': style.underline,
    }
    return fill + "".join(effect for effect, wanted in effects.items() if wanted)


def elements(line: Text, row: int, console: Console) -> Iterator[str]:
    column = 0
    for text, style, _ in line.render(console):
        for piece in PIECE.finditer(text):
            x = MARGIN + (column + cell_len(text[: piece.start()])) * CELL_WIDTH
            yield (
                f'<text x="{x:.1f}" y="{MARGIN + row * CELL_HEIGHT + 13}" '
                f'textLength="{cell_len(piece[0]) * CELL_WIDTH:.1f}"{attributes(style or Style())}>'
                f"{escape(piece[0])}</text>"
            )
        column += cell_len(text)


def picture(output: str) -> str:
    lines, console = Text.from_ansi("$ rillmark demo\n" + output.rstrip()).split(), Console()
    width, height = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN, len(lines) * CELL_HEIGHT + 2 * MARGIN
    rows = ("".join(elements(line, row, console)) for row, line in enumerate(lines))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="14" fill="{MONOKAI.foreground_color.hex}" '
            'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">',
            "<title>The output of rillmark demo in a terminal</title>",
            f'<rect width="100%" height="100%" rx="8" fill="{MONOKAI.background_color.hex}"/>',
            *filter(None, rows),
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    Path(__file__).with_name("demo.svg").write_text(picture(capture()), "utf-8")
