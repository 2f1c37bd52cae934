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
GFM_PREFIXES = [*PREFIXES, "[^n]: ", "[^M]:"]
GFM_LINES = [
    *[
        "",
        "",
        "a",
        "# h",
        "---",
        "```",
        "<div>",
        "<xmp>",
        "[^n]",
        "b[^m] [^n]",
        "- [ ] t",
        "1. [x] t",
        "- [ ]",
    ],
    *["a|b", "| a | *b* |", "|a|", "-|-", "|:-|-:|", "|-|", ":-:", "a|b|c", "`a\\|b`|", "|", "||"] * 2,
]
GFM_PIECES = [
    *[
        "a",
        "b",
        " ",
        " ",
        ".",
        ",",
        "(",
        ")",
        "\n",
        "*",
        "**",
        "_",
        "~",
        "~~",
        "~~",
        "`",
        "[",
        "]",
        "](/u)",
        "<",
    ],
    *[
        "www.",
        "http://",
        "https://",
        "a.b",
        "a.b",
        "/",
        "?",
        "@",
        "a@b.c",
        "mailto:",
        "xmpp:",
        "-",
        "+",
        "&a;",
        ";",
    ],
]
CHAT_LINES = [
    *GFM_LINES,
    *[
        "$$",
        "\\[",
        "\\]",
        "$$x$$",
        "x^2 $$ y",
        "• a",
        "```py",
        "```md",
        "```",
        "<think>",
        "a</think>b",
        '"""',
    ],
    *[
        "<<<<<<< SEARCH",
        "a:",
        "a```",
        "``` That is all.",
        "a $$",
        "```diff",
        "\\begin{align}",
        "</think><think>",
        ">>>>>>> REPLACE",
        "[!NOTE]",
        "a <sub>b</sub><br>",
        "$a|b$|c",
        "[r]: /u",
        "[r]",
        "===",
    ],
]
CHAT_PIECES = [
    *INLINE_PIECES,
    *GFM_PIECES,
    "$",
    "$",
    "$$",
    "\\(",
    "\\)",
    "\\[",
    "\\]",
    "「",
    "」",
    "<br>",
    "<i>",
    "</i>",
]


def block_document(random, prefixes=PREFIXES, lines=BLOCK_LINES):
    return "".join(
        "".join(random.choices(prefixes, k=random.choice([0, 0, 1, 1, 2, 3]))) + random.choice(lines) + "\n"
        for _ in range(random.randint(1, 8))
    )


def inline_document(random, pieces=INLINE_PIECES):
    return "x " + "".join(random.choices(pieces, k=random.randint(1, 14))) + "\n\n[r]: /r\n"


def gfm_block_document(random):
    prefix = random.choice(["", "", "> ", "  "])
    table = f"{prefix}a|b\n{prefix}-|-\n" * random.randint(0, 1)
    return table + block_document(random, GFM_PREFIXES, GFM_LINES)


def gfm_inline_document(random):
    return inline_document(random, GFM_PIECES)


def chat_block_document(random):
    return random.choice(["", "", "", "<think>"]) + "".join(
        block_document(random, GFM_PREFIXES, CHAT_LINES) for _ in range(2)
    )


def chat_inline_document(random):
    return inline_document(random, CHAT_PIECES)


ALL_DOCUMENTS = (
    block_document,
    inline_document,
    gfm_block_document,
    gfm_inline_document,
    chat_block_document,
    chat_inline_document,
)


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
