"""Dense generated Markdown, built from a `random.Random` so that hypothesis and fuzzers can both drive it."""

from hypothesis import strategies as st

PREFIXES = [
    "> ",
    ">",
    "- ",
    "* ",
    "+ ",
    "-",
    "1. ",
    "2) ",
    "10. ",
    "-   ",
    " ",
    "  ",
    "   ",
    "    ",
    "\t",
    "-\t",
]
BLOCK_LINES = [
    *["", "", "", "a", "b c", "d  ", "# h", "## h #", "#", "===", "---", "-", "***", "_ _ _", "1."],
    *["```", "```py", "````", "~~~", "~~~ a`b", "<div>", "</div>", "<pre>", "</pre>", "<!-- c", "-->", "<x>"],
    *["[r]: /u", "[s]:", "/v 't'", "'t", "[r]", "[s] x"],
]
INLINE_PIECES = [
    *["a", "b", "é", "日本", " ", " ", " ", ".", ",", "(", ")", "!", '"', "\n", "  \n", "\\\n"],
    *[
        "*",
        "*",
        "**",
        "**",
        "***",
        "_",
        "__",
        "`",
        "``",
        "[",
        "[",
        "]",
        "]",
        "![",
        "](/u)",
        '](/u "t")',
        "][r]",
    ],
    *[
        "[r]",
        "[]",
        "](",
        "\\",
        "\\*",
        "&amp;",
        "&#35;",
        "&x;",
        "&",
        "<",
        ">",
        "<b>",
        "</b>",
        "<a:b>",
        "<xy:z>",
    ],
]


def block_document(random, prefixes=PREFIXES, lines=BLOCK_LINES):
    return "".join(
        "".join(random.choices(prefixes, k=random.choice([0, 0, 1, 1, 2, 3]))) + random.choice(lines) + "\n"
        for _ in range(random.randint(1, 8))
    )


def inline_document(random, pieces=INLINE_PIECES):
    return "x " + "".join(random.choices(pieces, k=random.randint(1, 14))) + "\n\n[r]: /r\n"


def generated(*builders):
    """A hypothesis strategy for the documents of any of `builders`."""
    randoms = st.randoms(use_true_random=True)
    return st.builds(lambda build, random: build(random), st.sampled_from(builders), randoms)


def random_cuts(text, random):
    """`text` in chunks of 0 to 7 characters or bytes."""
    chunks, position = [], 0
    while position < len(text):
        size = random.randint(0, 7)
        chunks.append(text[position : position + size])
        position += size
    return chunks
