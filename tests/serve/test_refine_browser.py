"""Draft, refine and lit words on the served page, in Chromium."""

import asyncio
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from browser import PAINTED, final, shown, wait_for
from models import model
from pages import FAILED

import rillmark

ROOT = Path(__file__).resolve().parents[2]
KEEP_SOURCE = """window.fetch = ((fetch) => (url, options) => {
  window.source = new AbortController();
  return fetch(url, { ...options, signal: AbortSignal.any([options.signal, source.signal]) });
})(fetch);
Date.now = ((now) => () => now() - 86_400_000)(Date.now);"""


def seconds(page):
    return float(page.get_by_role("timer").inner_text().removesuffix(" s"))


def wait_for_clock(page, goal):
    """Polled from here, since the page's content security policy forbids the `eval` of older Playwrights."""
    deadline = time.monotonic() + 30
    while seconds(page) < goal:
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)


def test_the_example_with_a_reconnect_in_the_middle(page):
    command = [sys.executable, "-u", ROOT / "examples/draft_refine.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as example:
        try:
            assert "scripted stand-ins" in example.stdout.readline()
            page.add_init_script(KEEP_SOURCE)
            page.goto(re.search(r"http://\S+", example.stdout.readline())[0])
            print(file=example.stdin, flush=True)
            page.get_by_text("Waiting for a draft").wait_for()
            page.get_by_text("Refining").wait_for()
            draft, top = shown(page), page.locator("article").bounding_box()["y"]
            assert "¿Me trae agua?" in draft and "<mark" not in draft

            wait_for_clock(page, 1)
            page.evaluate("source.abort()")
            wait_for(page, "streaming")
            assert shown(page) == draft
            assert page.locator("[data-state]").inner_text() == "Draft"
            assert 1 <= seconds(page) < 60

            wait_for(page, "done")
            assert page.locator("article").bounding_box()["y"] == top
            for _ in range(2):
                assert page.locator("strong mark").all_inner_texts() == ["un vaso de", "por favor"]
                assert page.locator("td mark").all_inner_texts() == ["del grifo"]
                assert page.locator("#stage").inner_text() == "Refined"
                page.reload()
                wait_for(page, "done")
            example.communicate("\n", timeout=20)
            assert example.returncode == 0
        finally:
            example.kill()


def test_a_late_client_joins_the_running_clock_and_a_failure_stops_it(page, producer):
    producer.publish([{"v": 1, "seq": 1, "ops": [["wait", "refine", time.time() - 20, 0]]}])
    page.add_init_script(KEEP_SOURCE)
    page.goto(producer.url)
    wait_for(page, "streaming")
    assert 20 <= seconds(page) < 60
    wait_for_clock(page, later := seconds(page) + 1.5)
    page.reload()
    wait_for(page, "streaming")
    assert seconds(page) >= later - 0.1
    producer.server.call(producer.broadcast.close, "Gone")
    wait_for(page, "failed")
    assert page.locator("#stage").inner_text() == ""


def test_the_reader_keeps_their_place_when_the_draft_is_replaced(page, producer):
    draft = "".join(f"Line {number}\n\n" for number in range(60))
    run = rillmark.draft_then_refine("Task", draft=model([draft]), refine=model([draft + "More\n\n" * 30]))
    frames = list(run.patches())
    page.goto(producer.url)
    producer.publish(frames[:-3])  # all but the end of the wait, the swap and the end
    page.get_by_text("Refining").wait_for()
    page.evaluate(PAINTED)
    place = page.get_by_text("Line 59").bounding_box()
    assert page.evaluate("scrollY") > 0
    producer.publish(frames[-3:])
    page.get_by_text("Refined").wait_for()
    page.evaluate(PAINTED)
    assert page.get_by_text("Line 59").bounding_box() == place


def test_a_failed_refine_shows_the_draft_and_its_reason_as_text(page):
    run = rillmark.draft_then_refine("Task", draft=model("A **draft**"), refine=model([OSError("<b>no</b>")]))
    with rillmark.LocalPage() as served:
        served.show(run.patches(show_errors=True))
        page.goto(served.url)
        wait_for(page, "done")
    assert shown(page) == final(page, "A **draft**")
    assert page.locator("[data-note]").inner_text() == "Refining failed: <b>no</b>"


def test_a_local_page_shows_and_raises_an_error(page):
    run = rillmark.repair("Task", model(["Some", OSError("offline")]))
    with rillmark.LocalPage() as served, ThreadPoolExecutor() as pool:  # Playwright has this thread's loop.
        with pytest.raises(OSError, match="offline"):
            pool.submit(asyncio.run, served.ashow(run.apatches())).result()
        page.goto(served.url)
        wait_for(page, "failed")
    assert (shown(page), page.get_by_role("alert").inner_text()) == (
        "<p>Some</p>" + FAILED.strip(),
        "offline",
    )
