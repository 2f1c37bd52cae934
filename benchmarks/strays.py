"""Counts the answers whose visible text still holds markup, or has lost letters, in each dialect.

python benchmarks/strays.py [CORPUS] [--show DIALECT]
"""

import html
import re
from collections import Counter

from common import benchmark_options, print_table

import rillmark

VERBATIM = re.compile(r'<code[ >].*?</code>|<(span|div) class="math \w+">.*?</\1>', re.DOTALL)
TAG = re.compile(r"<[^>]*>")
ATTRIBUTE = re.compile(r'(?:href|title)="([^"]*)"')
#: Letters that are markup: info strings, working tags, task boxes, alert markers and entities.
MARKUP_LETTERS = re.compile(
    r"(?m)(?:```|~~~).*$|</?(?:think|thinking|br|b|i|u|s|em|strong|sub|sup|kbd|mark|small|del|ins) ?/?>"
    r"|\[[xX]\]|\[![A-Z]+\]|\[\^\w+\]|&#?\w+;"
)
STRAYS = {"**": re.compile(r"\*\*"), "backticks": re.compile("`"), "pipes": re.compile(r"(?m)^\||\|.*\|.*\|")}


def faults(text: str, dialect: str) -> dict[str, str]:
    """For each kind of fault in one answer, a glimpse of it."""
    page = rillmark.to_html(text, dialect=dialect)
    prose = html.unescape(TAG.sub("", VERBATIM.sub("…", page)))
    found = {
        kind: prose[max(match.start() - 50, 0) : match.end() + 50]
        for kind, pattern in STRAYS.items()
        if (match := pattern.search(prose))
    }
    shown = html.unescape(TAG.sub("", page) + "".join(ATTRIBUTE.findall(page)))
    addresses_removed = re.sub(r"\]\([^)]*\)", "", MARKUP_LETTERS.sub("", text))
    if lost := Counter(filter(str.isalpha, addresses_removed)) - Counter(shown):
        found["lost letters"] = "".join(lost.elements())
    return found


def main() -> None:
    parser = benchmark_options(__doc__)
    parser.add_argument("--show", metavar="DIALECT", help="list the faults of this dialect")
    args = parser.parse_args()
    texts = args.corpus
    kinds = [*STRAYS, "lost letters"]
    rows = []
    for dialect in ("gfm", "chat"):
        results = [faults(text, dialect) for text in texts]
        counts = [sum(kind in found for found in results) for kind in kinds]
        rows.append([dialect, *map(str, counts), str(sum(map(bool, results)))])
        if dialect == args.show:
            for number, found in enumerate(results):
                for kind, glimpse in found.items():
                    print(number, kind, repr(glimpse))
    print_table([f"Of {len(texts)} answers", *kinds, "any"], rows)


if __name__ == "__main__":
    main()
