"""How calm live HTML is.

python benchmarks/live.py [CORPUS]
"""

import html
import re
from itertools import pairwise

from common import benchmark_options, cut, describe_machine, describe_texts

import rillmark


def visible_texts(chunks: list[str]) -> list[str]:
    """After each chunk and at the end, without whitespace."""
    stream, view, texts = rillmark.HtmlStream(), rillmark.HtmlView(), []
    for chunk in [*chunks, None]:
        for frame in stream.finish() if chunk is None else stream.feed(chunk):
            view.apply(frame)
        texts.append("".join(html.unescape(re.sub(r"<[^>]*>", "", view.html())).split()))
    return texts


def main() -> None:
    args = benchmark_options(__doc__).parse_args()
    print(describe_machine())
    texts = args.corpus[::20]
    steps = [pair for text in texts for pair in pairwise(["", *visible_texts(cut(text, args.chunk))])]
    back = sum(not now.startswith(before) for before, now in steps)
    print(f"{1000 * back / len(steps):.1f} in 1,000 frames take text back, on {describe_texts(texts)}.")


if __name__ == "__main__":
    main()
