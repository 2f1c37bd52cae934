"""Where providers' citations stand among the text, and which have labels."""

import re

import pytest
from outputs import every_way
from wire import URL, chat, claude, gemini, message_item, parts, responses, text_block, typed

from rillmark import Citation, ModelStream, extensions

OTHER = "https://b.example"


def note(url, start, end):
    return typed("url_citation", url=url, start_index=start, end_index=end)


def test_perplexitys_list_is_given_once_and_before_the_text():
    listed = {"citations": [URL], "search_results": [{"url": URL, "title": "A", "snippet": "Wet"}]}
    events = [chat("Rain [") | listed, chat("1]") | listed, chat("[2]", "stop") | {"citations": [URL, OTHER]}]
    assert parts(events) == [Citation(URL, "A", "Wet", "1"), "Rain [1][2]", Citation(OTHER, label="2")]


def test_a_last_list_that_the_text_does_not_point_into_has_no_labels():
    assert parts([chat("Rain"), chat(finish="stop") | {"citations": [URL]}]) == [
        "Rain",
        Citation(URL, claim=""),
    ]


@pytest.mark.parametrize(
    ("marker", "labels"),
    [
        ("【4:0†source】", ["4:0", "4:0"]),
        ("\ue200cite\ue202turn0search1\ue202turn0news2\ue201", ["turn0search1", "turn0news2"]),
        ("[3]", ["3", "3"]),
        ("([a](https://a.example))", ["", ""]),
    ],
)
@pytest.mark.parametrize("cut", [list, lambda text: [text]], ids=["characters", "whole"])
def test_a_marker_in_the_text_gives_the_label(marker, labels, cut):
    text = f"😀 [x {marker}"
    notes = [note(url, 5, len(text)) for url in (URL, OTHER)]
    found = parts(responses(message_item("Before"), message_item(*cut(text), *notes, ".")))
    assert found == [
        f"Before\n\n{text}",
        Citation(URL, label=labels[0]),
        Citation(OTHER, label=labels[1]),
        ".",
    ]


def test_a_citation_waits_for_its_place_and_a_late_one_names_its_claim():
    events = responses(message_item(note(URL, 0, 3), "ab", "cd", "ef", note(OTHER, 0, 1), "g"))
    assert parts(events) == ["abc", Citation(URL), "def", Citation(OTHER, claim="a"), "g"]


def test_annotations_that_come_only_with_the_whole_item():
    item, text, _ = message_item("ab", typed("file_citation", file_id="f", filename="a.pdf", index=1))
    assert parts(responses([item, text])) == ["ab", Citation(title="a.pdf", claim="a")]
    assert parts(responses([item])) == ["a", Citation(title="a.pdf"), "b"]


def test_a_waiting_citation_outlives_a_cut():
    citation = typed("citations_delta", citation={"document_title": "A", "cited_text": "Wet"})
    events = claude([*text_block(citations=[]), citation, typed("text_delta", text="Ra")])
    assert parts(events[:-3]) == ["Ra", Citation("", "A", "Wet")]


def test_geminis_sources_are_given_once_repeated_or_not():
    def grounded(urls, *supports):
        return {
            "groundingChunks": [{"web": {"uri": url}} for url in urls],
            "groundingSupports": [
                {"segment": {"endIndex": end}, "groundingChunkIndices": [index]} for end, index in supports
            ],
        }

    first = gemini({"text": "é."}, groundingMetadata=grounded([URL], (2, 0)))
    for later in (grounded([URL, OTHER, "c"], (2, 0), (4, 1)), grounded([OTHER, "c"], (4, 1), (4, 9))):
        events = [first, gemini({"text": "ab"}, groundingMetadata=later, finishReason="STOP")]
        assert parts(events) == ["é", Citation(URL), ".a", Citation(OTHER), "b", Citation("c", claim="")]


def test_mistrals_references():
    content = [typed("text", text="a"), typed("tool_reference", url=URL, title="A")]
    content += [typed("reference", reference_ids=[0])]
    assert parts([{"data": chat(content, "stop")}]) == ["a", Citation(URL, "A"), Citation(title="0")]


def shown(events):
    """Each § is a link."""
    found = list(ModelStream(events).parts())[:-1]
    page = every_way(found, extensions=[extensions.citations()])
    return re.sub("<sup.*?</sup>", "§", page).replace("\n", "")


def supported(*chunks, **segment):
    supports = [{"segment": segment, "groundingChunkIndices": [0]}]
    grounding = {"groundingChunks": [{"web": {"uri": URL}}], "groundingSupports": supports}
    last = gemini({"text": chunks[-1]}, groundingMetadata=grounding, finishReason="STOP")
    return [*(gemini({"text": chunk}) for chunk in chunks[:-1]), last]


def late_in_gemini(text, start, end):
    return supported(*text, "", startIndex=len(text[:start].encode()), endIndex=len(text[:end].encode()))


def late_in_chat(text, start, end):
    return [*map(chat, text), chat(finish="stop", annotations=[note(URL, start, end)])]


def late_in_responses(text, start, end):
    return responses(message_item(*text, note(URL, start, end)))


def late_in_interactions(text, start, end):
    span = note(URL, len(text[:start].encode()), len(text[:end].encode()))
    deltas = [*(typed("text", text=each) for each in text), typed("text_annotation", annotations=[span])]
    return [
        typed("step.start", index=0, step=typed("model_output")),
        *(typed("step.delta", index=0, delta=delta) for delta in deltas),
        typed("interaction.completed", interaction={"status": "completed"}),
    ]


@pytest.mark.parametrize("late", [late_in_gemini, late_in_chat, late_in_responses, late_in_interactions])
@pytest.mark.parametrize(
    ("marked", "page"),
    [
        ("Où? {Là.} Été.", "<p>Où? Là.§ Été.</p>"),
        ("One.\n\n{Two.}", "<p>One.</p><p>Two.§</p>"),
        ("{*Où*?}\n\nÉté.", "<p><em>Où</em>?</p><p>Été.</p><p>§</p>"),
        ("{- One.}\n- Two.", "<ul><li>One.</li><li>Two.</li></ul><p>§</p>"),
        ("A? {Yes.} B? Yes. C", "<p>A? Yes.§ B? Yes. C</p>"),
        ("{Yes.}\n\nB? Yes. C", "<p>Yes.</p><p>B? Yes. C</p><p>§</p>"),
        ("One.{}\n\nTwo.", "<p>One.</p><p>Two.</p><p>§</p>"),
    ],
)
def test_a_late_link_is_only_on_the_text_that_it_supports(late, marked, page):
    assert shown(late(re.sub("[{}]", "", marked), marked.index("{"), marked.index("}") - 1)) == page


def test_geminis_last_chunk_has_text_and_a_support_for_earlier_text():
    events = supported("Paris is the capital.\n\n", "Bananas are yellow.", endIndex=21)
    assert shown(events) == "<p>Paris is the capital.</p><p>§</p><p>Bananas are yellow.</p>"


def test_a_segments_text_counts_for_more_than_its_offsets():
    assert shown(supported("One. Two.", "", endIndex=9, text="One.")) == "<p>One.§ Two.</p>"


@pytest.mark.parametrize("segment", [{}, {"text": "One."}])
def test_a_claim_that_is_too_far_back_to_be_kept(segment):
    assert shown(supported("One.\n\n", "a" * 70_000, "", endIndex=4, **segment)).endswith("a</p><p>§</p>")


def test_a_source_for_no_text_stands_apart():
    assert shown(supported("One.", "")) == shown(late_in_chat("One.", 0, 0)) == "<p>One.</p><p>§</p>"
