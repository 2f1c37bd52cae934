"""Where the browser's modules and stylesheet are."""

from pathlib import Path

# An editable install has a link for each file, and servers follow none that leaves their folder.
ASSETS = (Path(__file__).parents[1] / "assets" / "rillmark.js").resolve().parent
