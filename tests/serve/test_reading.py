"""Nothing moves under a reader who scrolls, selects or reloads, in Chromium."""

import pytest
from browser import AT_BOTTOM, LIVE, PAINTED, SELECT, see, show, stored, wait_for

LINES = "".join(f"Line {number} has some words.\n\n" for number in range(40))


def more(page, producer, last):
    producer.write(f"\n\n{LINES}{last}", 200)
    see(page, last)


def scroll_to(page, top):
    page.evaluate(f"scrollTo(0, {top}), {PAINTED}")


@pytest.mark.parametrize("dropped", [False, True])
@pytest.mark.parametrize("act", ["scroll", "select"])
def test_reasoning_does_not_fold_under_the_reader(page, live, act, dropped):
    live.write("<think>\nA thought")
    if act == "scroll":
        more(page, live, "Enough")
        scroll_to(page, 300)
    else:
        see(page, "A thought")
        page.evaluate(SELECT, "thought")
        page.evaluate(PAINTED)
    place = page.get_by_text("A thought").bounding_box()
    live.broadcast.fault = "drop" if dropped else None
    live.write("\n</think>\n\nThe answer", 99)
    see(page, "The answer")
    assert page.locator("details[open]").get_by_text("A thought").bounding_box() == place


@pytest.mark.parametrize(("thoughts", "folds"), [("Short\n\n", True), (LINES, False)], ids=["short", "long"])
def test_without_follow_reasoning_folds_if_its_end_is_in_sight(page, producer, thoughts, folds):
    show(page, producer, LIVE.replace(" follow", ""))
    producer.write(f"<think>\n{thoughts}Enough", 200)
    see(page, "Enough")
    producer.write("\n</think>\n\nThe answer", 99)
    see(page, "The answer")
    assert page.get_by_text("Enough").is_visible() != folds


def test_a_drag_selection_holds_the_page_and_end_resumes(page, live):
    more(page, live, "First")
    box, top = page.get_by_text("Line 37").bounding_box(), page.evaluate("scrollY")
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 1, y)
    page.mouse.down()
    more(page, live, "Second")
    page.mouse.move(box["x"] + 400, y, steps=3)
    page.mouse.up()
    more(page, live, "Third")
    assert page.evaluate("[String(getSelection()).trim(), scrollY]") == ["Line 37 has some words.", top]

    page.keyboard.press("End")
    more(page, live, "Fourth")
    assert page.evaluate(AT_BOTTOM)
    page.mouse.click(400, 300)
    more(page, live, "Fifth")
    assert page.evaluate(AT_BOTTOM)


def test_a_jump_to_an_end_that_has_moved_on_resumes(page, live):
    more(page, live, "First")
    scroll_to(page, 100)
    frames = live.stream.feed(" and") + live.stream.feed(f"\n\n{LINES}Second")
    page.evaluate(
        f"""async ([first, ...rest]) => {{
          const {{ view }} = await import("./page.js");
          view.apply(first);
          await new Promise(requestAnimationFrame);
          scrollTo(0, 1e6);
          rest.forEach((frame) => view.apply(frame));
          await {PAINTED};
        }}""",
        frames,
    )
    assert page.evaluate(AT_BOTTOM)


def test_an_end_from_before_a_block_was_opened_does_not_resume(page, live):
    page.evaluate("performance.now = ((now) => () => now)(performance.now()), null")  # a quick reader
    live.write(f"<think>\n{LINES}</think>", 200)
    more(page, live, "First")
    page.get_by_text("Reasoning").click()
    page.evaluate(PAINTED)
    scroll_to(page, 2000)
    more(page, live, "Second")
    assert page.evaluate("scrollY") == 2000


def test_a_turn_of_the_wheel_ends_following_before_the_page_has_moved(page, live):
    more(page, live, "First")
    top = page.evaluate("scrollY")
    page.dispatch_event("article", "wheel", {"deltaY": -3})
    more(page, live, "Second")
    assert page.evaluate("scrollY") == top


def test_end_in_a_text_field_is_left_to_the_field(page, producer):
    show(page, producer, "<input value=abc>" + LIVE)
    more(page, producer, "First")
    scroll_to(page, 0)
    page.locator("input").press("End")
    more(page, producer, "Second")
    assert page.evaluate("[scrollY, document.querySelector('input').selectionStart]") == [0, 3]


def test_a_reload_keeps_the_reading_position(page, live):
    def reload(status):
        page.reload()
        wait_for(page, status)
        page.evaluate(PAINTED)

    live.write(f"<think>\n{LINES}</think>", 200)
    more(page, live, "First")
    reload("streaming")
    assert page.evaluate(AT_BOTTOM)

    # A reader sees a paint between these steps. Without one, the page would see only a scroll down.
    scroll_to(page, 0)
    page.get_by_text("Reasoning").click()
    page.evaluate(PAINTED)
    scroll_to(page, 2000)
    place = page.get_by_text("First").bounding_box()
    reload("streaming")
    more(page, live, "Second")
    assert page.get_by_text("First").bounding_box() == place
    live.finish()
    reload("done")
    assert page.get_by_text("First").bounding_box() == place


def test_a_reload_before_the_text_has_come_back_keeps_the_position(page, live):
    more(page, live, "First")
    scroll_to(page, 700)
    loads = []
    page.on("framenavigated", lambda frame: loads.append(frame))
    page.route("**/events", lambda route: route.abort() if len(loads) < 2 else route.continue_())
    page.reload()
    wait_for(page, "reconnecting")
    page.keyboard.press("Control")  # as for Ctrl-R
    page.reload()
    see(page, "First")
    assert page.evaluate("scrollY") == 700


@pytest.mark.parametrize("last", [stored(LINES), LIVE], ids=["stored", "live"])
def test_a_reload_keeps_the_position_in_a_box_of_turns(page, producer, last):
    producer.write(LINES + "Last", 200)
    show(page, producer, f'<div id="box" style="height: 300px; overflow: auto">{stored(LINES)}{last}</div>')
    page.get_by_text("Line 39").nth(1).wait_for()
    page.evaluate(f"{PAINTED}.then(() => (box.scrollTo(0, 700), {PAINTED}))")
    page.reload()
    page.get_by_text("Line 39").nth(1).wait_for()
    assert page.evaluate(f"{PAINTED}.then(() => box.scrollTop)") == 700
