"""<rillmark-answer> and its connection, in Chromium."""

import asyncio

import pytest
from browser import AT_BOTTOM, LIVE, PAINTED, reach, see, show, stored, wait_for
from playwright.sync_api import expect
from starlette.responses import HTMLResponse, Response, StreamingResponse

import rillmark

ELEMENT = "document.querySelector('rillmark-answer')"
LINES = "Line\n\n" * 40


def test_a_live_answer_tells_its_status(page, producer):
    show(page, producer, LIVE)
    reach(page, "waiting")
    producer.write("Some **words**")
    reach(page, "streaming")
    producer.finish()
    reach(page, "done")
    assert page.locator("strong").inner_text() == "words"
    assert page.evaluate("heard") == ["waiting", "streaming", "done"]


def test_stored_answers_get_their_buttons_and_status(page, producer):
    cut_off = ["<think>\nA thought", rillmark.Finish(0, 0, 0, truncated=True)]
    show(page, producer, stored("    code") + stored(cut_off) + stored("    code", "no-buttons"))
    assert page.evaluate("heard") == ["done", "truncated", "done"]
    assert page.get_by_role("button", name="Copy").count() == 1
    assert page.get_by_text("A thought").is_visible()
    assert page.get_by_text("cut off").is_visible() and not page.get_by_text("unfinished").is_visible()

    # As a framework does: the same markup, without its listeners.
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate(f"{ELEMENT}.innerHTML += ''")
    page.get_by_role("button", name="Copy").click()
    page.get_by_role("button", name="Copied").wait_for()
    assert producer.broadcast.connections == 0


def test_a_refusal_fails_for_good(page, producer):
    for refusal in [*(Response(status_code=code) for code in (204, 401, 403, 429)), HTMLResponse("Log in")]:
        producer.broadcast.refusals = [refusal] * 9
        show(page, producer, LIVE)
        reach(page, "failed")
        assert page.evaluate("heard") == ["waiting", "failed"]
        assert (
            page.locator("rillmark-answer[aria-busy=false]").inner_text() == "The answer could not be loaded."
        )
    page.wait_for_timeout(600)
    assert len(producer.broadcast.refusals) == 8


def test_any_servers_event_stream_is_read(page, producer):
    body = (
        '\ufeff: a comment\r\nid: 1\r\ndata:{"v": 1, "seq": 1,\r\n'
        'data: "ops": [["html", 1, 0, "<p>雨\u2028!</p>"]]}\r\n\r\n'
        "event: ping\rdata: no frame\r\r"
        'event: message\ndata: {"seq": 2, "ops": [["end"]]}\n\n'
    ).encode()

    async def bytewise():
        for byte in body:
            yield bytes([byte])
            await asyncio.sleep(0.001)

    producer.broadcast.refusals = [StreamingResponse(bytewise(), media_type="text/event-stream")]
    show(page, producer, LIVE)
    reach(page, "done")
    assert page.locator("rillmark-answer").text_content() == "雨\u2028!"
    assert producer.broadcast.connections == 1


def test_a_server_that_is_no_hub_keeps_its_key_and_is_never_polled(page, producer):
    asked = []
    page.on(
        "request", lambda request: "events" in request.url and asked.append((request.method, request.url))
    )
    show(page, producer, '<rillmark-answer src="events?key=a%20b"></rillmark-answer>' * 5)
    producer.write("Words")
    producer.finish()
    expect(page.locator("[status=done]")).to_have_count(5)
    assert asked == [("GET", producer.url + "events?key=a%20b")] * 5


def test_the_page_says_that_its_answer_is_gone(page, producer):
    producer.broadcast.refusals = [Response(status_code=404)]
    page.goto(producer.url)
    wait_for(page, "gone")
    assert page.locator("#status").inner_text() == "No longer available"
    assert page.evaluate("import('./page.js').then(({ view }) => view.outcome)") == "gone"


def test_a_server_error_is_tried_again(page, producer):
    producer.broadcast.refusals = [Response(status_code=503)] * 3
    producer.finish()
    show(page, producer, LIVE)
    reach(page, "done")
    assert page.evaluate("heard") == ["waiting", "reconnecting", "done"]


def test_a_failure_without_an_end_marks_the_text(page, live):
    live.write("So far")
    see(page, "So far")
    live.server.call(live.broadcast.close, "<b>Gone</b>")
    wait_for(page, "failed")
    said = ["So far", "The answer failed before its end.", "<b>Gone</b>"]
    assert page.locator("main p").all_inner_texts() == said
    assert page.locator("[data-caret]").count() == 0


@pytest.mark.parametrize(
    ("finish", "outcome", "label"),
    [({"truncated": True}, "truncated", "Cut off"), ({"error": "Gone"}, "failed", "Failed")],
)
def test_the_page_says_how_the_answer_ended(page, live, finish, outcome, label):
    assert page.locator("#status").inner_text() == "Waiting"
    live.publish(list(rillmark.patches(["```\ncode", rillmark.Finish(0, 0, 0, **finish)])))
    wait_for(page, outcome)
    assert page.locator("#status").inner_text() == label
    assert page.locator("main").inner_text().count("The answer") == 1


def test_moving_keeps_the_connection_and_removing_ends_it(page, producer):
    show(page, producer, LIVE + "<div></div>")
    producer.write("One")
    see(page, "One")
    page.evaluate(f"document.querySelector('div').append(window.answer = {ELEMENT})")
    producer.write(" two")
    see(page, "two")
    assert producer.broadcast.connections == 1

    page.evaluate("answer.remove()")
    producer.write(" three")
    assert page.evaluate(f"{PAINTED}.then(() => answer.textContent)") == "One two"
    page.evaluate("document.body.append(answer)")
    see(page, "three")

    page.evaluate("answer.removeAttribute('src')")
    reach(page, "stopped")
    assert page.locator("[data-caret]").count() == 0


def test_children_show_until_the_first_frame(page, producer):
    producer.broadcast.refusals = [Response(status_code=404)]
    show(page, producer, stored("Kept", 'src="events"'))
    reach(page, "gone")
    assert page.get_by_text("Kept").is_visible()
    producer.write("New")
    page.evaluate(f"{ELEMENT}.setAttribute('src', 'events?again')")
    see(page, "New")
    assert page.locator("rillmark-answer").inner_text() == "New"


@pytest.mark.parametrize(
    ("around", "at_end"),
    [
        ('<div style="overflow-x: hidden">', AT_BOTTOM),
        (
            '<div id="box" style="max-height: 200px; overflow: auto"><div style="overflow-x: hidden">',
            "box.scrollTop > 0 && box.scrollHeight - box.clientHeight - box.scrollTop < 2",
        ),
        (
            '<div style="padding-bottom: 3000px">',
            f"Math.abs({ELEMENT}.getBoundingClientRect().bottom - innerHeight / 2) < 2",
        ),
    ],
    ids=["page", "box", "long page"],
)
def test_follow_finds_what_scrolls(page, producer, around, at_end):
    show(page, producer, around + LIVE)
    producer.write(LINES + "Last", 50)
    see(page, "Last")
    assert page.evaluate(at_end)


def test_hidden_hides(page, live):
    assert page.locator("#stage").bounding_box() is None
    show(page, live, stored("a", "hidden") + '<p class="rillmark" hidden>b</p>')
    assert page.evaluate("document.body.offsetHeight") == 0


def test_a_note_is_found_in_its_own_answer(page, producer):
    answer = stored("Claim[^é]\n\n" + LINES + "[^é]: Note", dialect="gfm")
    show(page, producer, answer * 2 + '<div style="height: 900px"></div>')
    in_sight = "(node) => Math.abs(node.getBoundingClientRect().top) < 100"
    for index in (1, 0):
        own = page.locator("rillmark-answer").nth(index)
        own.locator("[data-footnote-ref]").click()
        assert own.locator(".footnotes li").evaluate(in_sight)
        own.locator(".footnote-backref").click()
        assert own.locator("[data-footnote-ref]").evaluate(in_sight)


def test_new_text_fades_in_unless_motion_is_reduced(bare):
    fading = """async (frames) => {
      const marked = () => [...CSS.highlights.values()].flatMap((ranges) => [...ranges])
        .map((range) => range.startContainer.data.slice(range.startOffset, range.endOffset));
      performance.now = ((now) => () => now)(performance.now());
      frames.forEach((frame) => view.apply(frame));
      await new Promise(requestAnimationFrame);
      const early = marked();
      delete performance.now;
      await new Promise((done) => setTimeout(() => requestAnimationFrame(done), 400));
      return [early.reverse().join(""), marked().join("")];
    }"""
    frames = list(rillmark.patches(["Old **words", " new** ones\n", "===\n"]))
    assert bare.evaluate(fading, frames) == [" new ones", ""]
    bare.emulate_media(reduced_motion="reduce")
    assert bare.evaluate(fading, frames) == ["", ""]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_new_text_fades_in_from_its_own_colour(page, producer, scheme):
    text = "###### Six\n\nA ~~b~~ [c](https://d.example)[^1]\n\n- e\n\n> f\n\n> [!TIP]\n> g\n\n[^1]: h"
    show(page, producer, f'<div style="color-scheme: {scheme}">{stored(text)}</div>')
    strays = """(all) => all.filter((node) => {
      const channels = (colour) => {
        const canvas = new OffscreenCanvas(1, 1).getContext("2d");
        canvas.fillStyle = `rgb(from ${colour} r g b / 1)`;
        canvas.fillRect(0, 0, 1, 1);
        return String(canvas.getImageData(0, 0, 1, 1).data);
      };
      const fading = getComputedStyle(node, "::highlight(rillmark-fade-0)").color;
      return fading.includes("currentcolor") || channels(fading) !== channels(getComputedStyle(node).color);
    }).map((node) => node.outerHTML)"""
    assert page.locator("rillmark-answer :is(h6, p, del, a, li)").evaluate_all(strays) == []
