"""Dense generated Markdown. Each grammar is written once, and gives documents in two ways.

`grammar.strategy()` is for properties: hypothesis draws every line and piece, so it can shrink a failure.
`grammar(random)` is for the fuzzers and the comparison with cmark, which need documents much faster.

A grammar is made of `OneOf`, `Either`, `Run` and `Built`. Most properties need only these strategies:

- `any_document`: a document of any grammar, of about 40 characters. `generated(*grammars)` chooses.
- `often_with_links`: the same, but one in four is made of links and images. `with_scripts` has mostly
  addresses that must not be linked.
- `chunk_sizes`: sizes from 0 to 7, which `in_chunks(text, sizes)` repeats until the text ends.
"""

from itertools import cycle

from hypothesis import strategies as st

# A failure shrinks towards the first entry of each list.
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
    *["*", "*", "**", "**", "***", "_", "__", "`", "``", "[", "[", "]", "]", "![", "](/u)", '](/u "t")'],
    *["][r]"],
    *["[r]", "[]", "](", "\\", "\\*", "&amp;", "&#35;", "&x;", "&", "<", ">", "<b>", "</b>", "<a:b>"],
    *["<xy:z>"],
]
GFM_PREFIXES = [*PREFIXES, "[^n]: ", "[^M]:"]
GFM_LINES = [
    *["", "", "a", "# h", "---", "```", "<div>", "<xmp>", "[^n]", "b[^m] [^n]", "- [ ] t", "1. [x] t"],
    *["- [ ]"],
    *["a|b", "| a | *b* |", "|a|", "-|-", "|:-|-:|", "|-|", ":-:", "a|b|c", "`a\\|b`|", "|", "||"] * 2,
]
GFM_PIECES = [
    *["a", "b", " ", " ", ".", ",", "(", ")", "\n", "*", "**", "_", "~", "~~", "~~", "`", "[", "]", "](/u)"],
    *["<"],
    *["www.", "http://", "https://", "a.b", "a.b", "/", "?", "@", "a@b.c", "mailto:", "xmpp:", "-", "+"],
    *["&a;", ";"],
]
CHAT_LINES = [
    *GFM_LINES,
    *["$$", "\\[", "\\]", "$$x$$", "x^2 $$ y", "• a", "```py", "```md", "```", "<think>", "a</think>b"],
    *['"""'],
    *["<<<<<<< SEARCH", "a:", "a```", "``` That is all.", "a $$", "```diff", "\\begin{align}"],
    *["</think><think>", ">>>>>>> REPLACE", "[!NOTE]", "a <sub>b</sub><br>", "$a|b$|c", "[r]: /u", "[r]"],
    *[
        "===",
        "a:```py",
        "a. ```",
        "```js{a}```",
        "```yaml",
        "a: |",
        "\ta",
        "\xa0\xa0- a",
        "\u20031. a",
        "-\xa0a",
    ],
    *[
        "\xa0\xa0a",
        "###a",
        "|:|—|",
        "3. a",
        "a \\begin{cases}",
        "\\begin{cases} a",
        "a \\end{cases} = a",
        "a $",
    ],
    *["```math", "```ls -l", "```a b", "```js a(b)", "a = `", "> 3", "a = b", "+ 2", "B. c", "A:", "[q]: /v"],
    *["<|channel|>analysis<|message|>", "a<|end|>", "<|channel|>final<|message|>", "a.<channel|>"],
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
    *["2", "2", ":", " **", "** ", "C:\\", "\\_", "__init__", "*.py", "[1]", "](a b.md)", "](a.py:1)"],
    *["\\begin{cases}", "\\end{cases}", "\\boxed{", "}", "%", "(\\)"],
]
#: Whole links and images, also inside each other. The pieces above seldom make one.
LINK_PIECES = [
    *["a", " a ", "\n", "*", "`", "<b>", "$", "[", "[a ", "![", "![a ", "![*a* ", "]", "[r]", "[^n]"],
    *["](/u)", "](/u)", "](a)", '](/u "a")', "][r]", "[a](/u)", "![a](/u)", "![](/u)", "![`a`](/u 'a')"],
]
#: Rarer syntax, so that it does not thin out the lists above.
RARE_LINES = [
    *["\xa0", "#\xa0h", "٣. a", "a\u2028", "\x85-", "```\u3000a", "[\xa0r]: /x", "<ſcript"],
    *["####### h", "#\th\t#", "# h \\#", "= =", "--", "**", "* * *\t", "0.", "1234567890. a", "007) a"],
    *["a\\"],
    *["``` a\\*&amp; b", "~~~~ ", "`` `", "<?p", "?>", "<!D", ">", "<![CDATA[", "]]>", "<!-->", "<script>"],
    *["</script> a", "<textarea", "<DIV/>", "<p", "</x >", "<x y='z'> ", "<x y=", "<search>", "\ta", "a\t"],
    *["[R]: <a b>", "[r]: <>", '[r]: /u "t" x', "[r]: /u (t)", '"t"', "t'", "[r", "s]: /w", "[]: /u"],
    *["[r][]"],
    *["[ẞ]: /u", "[ss]", "[r]:/u\\", "[a\\]]: (u)", "[a\\]]"],
]
RARE_PIECES = [
    *["\t", "\xa0", "\u3000", "£", "“", "😀", "\u0301", "1", "'", "-", "=", ":", "/", "%", "%2f", "#"],
    *["___", "```"],
    *["&#0;", "&#x110000;", "&#xD800;", "&#10;", "&#12345678;", "&nbsp;", "&ouml;", "&amp", "\\\\", "\\["],
    *["\\]"],
    *["\\`", "\\<", "\\)", "](<", ">)", "](<u v>)", "]()", " 't')", " (t))", "[R]", "[ r ]", "<a@b.c>"],
    *["<http://"],
    *["<!--", "-->", "<?", "?>", "<!A", "<![CDATA[", "]]>", "<a b='", '<a b="', "<a b=", "/>", "</a"],
]


class OneOf:
    def __init__(self, options):
        self.options = options

    def __call__(self, random):
        return random.choice(self.options)

    def strategy(self):
        return st.sampled_from(self.options)


class Either(OneOf):
    """One of several grammars."""

    def __call__(self, random):
        return random.choice(self.options)(random)

    def strategy(self):
        return st.one_of([grammar.strategy() for grammar in self.options])


class Built:
    """What `build` makes of one value from each of `parts`."""

    def __init__(self, build, *parts):
        self.build, self.parts = build, parts

    def __call__(self, random):
        return self.build(*[part(random) for part in self.parts])

    def strategy(self):
        return st.tuples(*[part.strategy() for part in self.parts]).map(lambda values: self.build(*values))


class Run:
    """The text of `part`, drawn as many times as one of `counts` says."""

    def __init__(self, part, counts):
        self.part, self.counts = part, counts

    def __call__(self, random):
        count = random.choice(self.counts)
        if isinstance(self.part, OneOf):
            return "".join(random.choices(self.part.options, k=count))
        return "".join([self.part(random) for _ in range(count)])

    def strategy(self):
        return lists_of(self.part.strategy(), min(self.counts), max(self.counts)).map("".join)


def lists_of(items, least, most):
    """Lists of middling length on average. `st.lists` alone adds about five items, however many it may."""
    if most - least <= 10:
        return st.lists(items, min_size=least, max_size=most)
    return st.integers(least, most).flatmap(lambda size: st.lists(items, min_size=size, max_size=size))


def blocks(prefixes, line):
    markers = Run(OneOf(prefixes), [0, 0, 1, 1, 2, 3])
    return Run(Built("{}{}\n".format, markers, line), range(1, 9))


def inlines(pieces):
    return Built("x {}\n\n[r]: /r\n".format, Run(OneOf(pieces), range(1, 15)))


class Mixed:
    """Inline markup that runs over the lines of containers, perhaps with no final line ending."""

    phrase = Run(OneOf(INLINE_PIECES), range(1, 5))

    def __call__(self, random):
        return self.of(OneOf(BLOCK_LINES + [self.phrase(random) for _ in range(20)]))(random)

    def strategy(self):
        # A store of phrases would be slow to draw and to shrink, so each line draws its own.
        return self.of(Either([OneOf(BLOCK_LINES), self.phrase])).strategy()

    @staticmethod
    def of(line):
        return Built(str.removesuffix, blocks(PREFIXES, line), OneOf(["", "\n"]))


def _under_a_table(prefix, tables, rest):
    return f"{prefix}a|b\n{prefix}-|-\n" * tables + rest


block_document = blocks(PREFIXES, OneOf(BLOCK_LINES))
inline_document = inlines(INLINE_PIECES)
rare_block_document = blocks(PREFIXES, OneOf(BLOCK_LINES + RARE_LINES))
rare_inline_document = inlines(INLINE_PIECES + RARE_PIECES)
mixed_document = Mixed()
gfm_block_document = Built(
    _under_a_table, OneOf(["", "", "> ", "  "]), OneOf([0, 1]), blocks(GFM_PREFIXES, OneOf(GFM_LINES))
)
gfm_inline_document = inlines(GFM_PIECES)
_chat_blocks = blocks(GFM_PREFIXES, OneOf(CHAT_LINES))
chat_block_document = Built("{}{}{}".format, OneOf(["", "", "", "<think>"]), _chat_blocks, _chat_blocks)
chat_inline_document = inlines(CHAT_PIECES)
link_document = inlines(LINK_PIECES)

COMMONMARK_DOCUMENTS = (
    block_document,
    inline_document,
    rare_block_document,
    rare_inline_document,
    mixed_document,
)
GFM_DOCUMENTS = (gfm_block_document, gfm_inline_document)
ALL_DOCUMENTS = (*COMMONMARK_DOCUMENTS, *GFM_DOCUMENTS, chat_block_document, chat_inline_document)


def generated(*grammars):
    """A strategy for the documents of any of `grammars`."""
    return Either(grammars).strategy()


any_document = generated(*ALL_DOCUMENTS)
often_with_links = generated(*ALL_DOCUMENTS, *[link_document] * 3)
with_scripts = st.builds(
    lambda text, address: text.replace("/u", address),
    often_with_links,
    st.sampled_from(["javascript:u", "/u", "JavaScript:u", "java&#9;script:u", "data:text/html,u"]),
)
chunk_sizes = st.lists(st.integers(0, 7), min_size=1).filter(any)


def in_chunks(text, sizes):
    """`text` in chunks of these sizes in characters or bytes, which repeat until it ends."""
    return _cut(text, cycle(sizes))


def random_cuts(text, random):
    """`text` in chunks of 0 to 7 characters or bytes."""
    return _cut(text, iter(lambda: random.randint(0, 7), None))


def _cut(text, sizes):
    chunks, position = [], 0
    while position < len(text):
        size = next(sizes)
        chunks.append(text[position : position + size])
        position += size
    return chunks
