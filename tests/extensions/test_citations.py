"""Citation markers and providers' citations, as links to their sources."""

import re
from types import MappingProxyType

import pytest
from outputs import every_way, replayed
from shared_data import corpus

import rillmark
from rillmark import Citation, extensions

SOURCES = {
    "1": "https://a.example/1",
    2: Citation("https://a.example/2", "Two"),
    "turn0x3": "https://a.example/x",
}
NAMES = {"doc1": "a", "doc2": "b", "source_2": "c", "Q&A, 2nd ed.": "d", "x": "e", "^n": "f", "9": "g"}
NAMED = {
    "extensions": [extensions.citations({label: f"https://a.example/{n}" for label, n in NAMES.items()})]
}
CITED = {"extensions": [extensions.citations(SOURCES)]}


def brief(page):
    """Each chip as its text and the end of its address."""
    page = re.sub(
        r'<sup class="citation"><a href="https://a.example/(\w+)"[^>]*>(.*?)</a></sup>', r"\2>\1", page
    )
    return page.replace("<p>", "").replace("</p>", "").strip()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Paris[1][2].", "Paris[1]>1[2]>2."),
        ("A [1, 7] and [1-2]", "A [1>1, 7] and [1]>1[2]>2"),
        ("[7] and [7, 8] and [2024]", "[7] and [7, 8] and [2024]"),
        ("A【1†source】【2】【注意】", "A[1]>1[2]>2【注意】"),
        ("A\ue200cite\ue202turn0x3\ue202other\ue201.", "A[3]>x[other]."),
        ("`a[1]` $a[1]$", '<code>a[1]</code> <span class="math inline">a[1]</span>'),
        ("    a[1]", "<pre><code>a[1]\n</code></pre>"),
        ("[1](/u) [[2]](/v)", '<a href="/u">1</a> <a href="/v">[2]</a>'),
        ("A [7; 2] and [1-3]", "A [7; 2>2] and [1>1-3]"),
        ("A [2, 1], [1, 2]", "A [2]>2[1]>1, [1]>1[2]>2"),
        ("**A[1]**", "<strong>A[1]>1</strong>"),
    ],
)
def test_markers(text, shown):
    assert brief(every_way(text, **CITED)) == shown


@pytest.mark.parametrize(
    "text",
    [
        "in [0, 1] or [0-2]",
        "about [1,000] or [1-100] or [2-1]",
        "sorted [1, 1, 2]",
        "x = [1, 2] and y=[1]",
        "The array [1, 2] and the interval [1, 2]",
        "[[1, 2], [2, 1]]",
    ],
)
def test_data_stays_text(text):
    assert brief(every_way(text, **CITED)) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Owls hunt [doc1].", "Owls hunt [10]>a."),
        ("A [doc1, doc2] [doc2;doc2; 9]", "A [10]>a[11]>b [11]>b[9]>g"),
        ("A[doc1][doc2][doc7]", "A[10]>a[11]>b[doc7]"),
        ("A [source_2] [Q&A, 2nd ed.]", "A [12]>c [13]>d"),
        ("A [doc7, doc1]", "A [doc7, doc1>a]"),
        ("A [doc1][doc2]\n\n[doc1]: /u\n[doc2]: /v", "A [10]>a[11]>b\n[doc1]: /u<br />\n[doc2]: /v"),
    ],
)
def test_named_labels(text, shown):
    assert brief(every_way(text, **NAMED)) == shown


@pytest.mark.parametrize(
    "text",
    [
        "[doc7] [Doc1] [see doc1] [i, 9] y = [9] [doc1, *a*] \\[doc1] [[doc1]]",
        "[doc1](/u) ![doc1](/v) `[doc1]` $a[x]$",
        "[a][doc1] [doc2][site] [doc1][] ![doc1]\n\n[doc1]: /u\n[site]: /v",
        "- [x] done",
        "a[^n]\n\n[^n]: b",
    ],
)
def test_names_leave_all_else_alone(text):
    assert every_way(text, **NAMED) == rillmark.to_html(text)


def test_a_named_source_may_arrive_late():
    sources = {}

    def model():
        yield "A [doc1, my notes].\n\nB [doc1]"
        yield Citation("https://a.example/a", label="doc1")
        sources["my notes"] = "https://a.example/n"

    page = replayed(rillmark.patches(model(), extensions=[extensions.citations(sources)])).html()
    assert brief(page) == "A [1]>a[2]>n.\nB [1]>a"


def previews(text, **options):
    stream, frames = rillmark.HtmlStream(**options), []
    for character in text:
        frames += stream.feed(character)
        yield replayed(frames).html()


def test_half_a_name_never_shows():
    text = "A [doc1, 9, source_2][doc2] B [Q&A, 2nd ed.]."
    assert all(brief(every_way(text, **NAMED)).startswith(brief(page)) for page in previews(text, **NAMED))
    assert not any("citation" in page for page in previews("A [doc1](/u).", **NAMED))


def test_other_text_in_brackets_waits_only_while_it_may_be_a_label():
    text = "A [document on owls] and [owls](/u)."
    pairs = zip(previews(text, **NAMED), previews(text), strict=True)
    assert [text[: at + 1] for at, (ours, plain) in enumerate(pairs) if ours != plain] == ["A [do", "A [doc"]


@pytest.mark.parametrize(
    "sources",
    [
        [{"url": "/a", "title": "A"}],
        (Citation("/a", "A"), "/b"),
        {"1": {"url": "/a", "title": "A", "score": 1}},
        MappingProxyType({1: Citation("/a", "A")}),
    ],
)
def test_forms_of_sources(sources):
    page = rillmark.to_html("x[1] [0]", extensions=[extensions.citations(sources)])
    assert page == '<p>x<sup class="citation"><a href="/a" title="A">[1]</a></sup> [0]</p>\n'


@pytest.mark.parametrize(
    "sources", ["/a", 3, {"/a"}, [3], [["/a"]], {"1": {"href": "/a"}}, [{"url": 3}], {1.5: "/a"}]
)
def test_other_forms_are_refused(sources):
    with pytest.raises(TypeError, match="source"):
        extensions.citations(sources)


def test_a_lone_surrogate_is_replaced():
    bad = "\ud800"
    parts = ["a[1][2]", Citation(f"/{bad}", bad, bad), Citation(f"/b{bad}", bad, bad, "2")]
    page = every_way(parts, extensions=[extensions.citations([Citation(f"/c{bad}", bad, bad)])])
    assert page.encode().count('title="\ufffd"'.encode()) == 3


def test_no_two_sources_share_a_number():
    parts = ["a [1]", Citation("https://a.example/u"), " b", Citation("https://a.example/v", label="1")]
    assert brief(every_way(parts, extensions=[extensions.citations()])) == "a [2]>v[1]>u b"
    assert brief(every_way(["a", Citation(SOURCES["1"])], **CITED)) == "a[1]>1"


def test_no_number_changes():
    sources = {"doc": "https://a.example/doc"}

    def model():
        yield "a【doc】\n\n"
        sources["1"] = "https://a.example/one"
        yield "b【doc】[1]"

    assert (
        brief(rillmark.to_html(model(), extensions=[extensions.citations(sources)]))
        == "a[1]>doc\nb[1]>doc[2]>one"
    )


def test_a_sources_address_passes_the_policy():
    assert "javascript" not in every_way("[1]", extensions=[extensions.citations({"1": "javascript:f()"})])


def test_sources_may_arrive_late():
    def model(sources):
        yield "A [1].\n\nB"
        sources["1"] = "https://a.example/1"
        yield " [2].\n\nC"
        yield Citation("https://a.example/2", label="2")

    for output in (
        rillmark.to_html,
        lambda *args, **options: replayed(rillmark.patches(*args, **options)).html(),
    ):
        sources = {}
        assert (
            brief(output(model(sources), extensions=[extensions.citations(sources)]))
            == "A [1]>1.\nB [2]>2.\nC"
        )


def test_a_providers_citations_get_markers_and_numbers():
    p, q, r = (Citation(f"https://a.example/{name}") for name in "pqr")
    parts = ["**Sky.**", p, " Sea\n", q, p, "\n```\nx", r, "\n```\n"]
    page = every_way(parts, extensions=[extensions.citations({"1": "https://a.example/1"})])
    assert brief(page) == "<strong>Sky.</strong>[2]>p Sea[3]>q[2]>p\n<pre><code>x\n</code></pre>\n[4]>r"
    assert rillmark.to_html(parts) == rillmark.to_html(part for part in parts if isinstance(part, str))


def test_half_a_marker_never_shows():
    text = "A [1, 2] B【1†source】 C\ue200cite\ue202turn0x3\ue201."
    for page in previews(text, **CITED):
        assert not re.search(r"[,【\ue200]|\[\d?(?![\d\]])", page)
    assert "turn" not in rillmark.to_html([text[:-4], rillmark.Finish(0, 0, 0, truncated=True)], **CITED)


def test_real_code_stays_as_it_is():
    every = {"extensions": [extensions.citations(dict.fromkeys(range(100), "https://a.example"))]}
    for text in (text for text in corpus() if re.search(r"\[\d\]", text)):
        code = (
            re.findall(r"<code.*?</code>", rillmark.to_html(text, **options), re.S) for options in (every, {})
        )
        assert next(code) == next(code)


def test_a_citation_is_no_part_of_a_headings_id():
    both = [extensions.citations(["https://a.example"]), extensions.heading_ids()]
    assert rillmark.to_html("# A[1] b", extensions=both).startswith('<h1 id="a-b">')
