"""Keystroke to paint in Chromium, in the middle of a long text in examples/editor.py.

It needs the web extra, playwright, and Chromium on PATH.
"""

import argparse
import runpy
import shutil
from pathlib import Path
from statistics import median

from common import SAMPLES, describe_machine, load_corpus, positive, print_table
from playwright.sync_api import Page, sync_playwright

from rillmark.serve.page.local_server import LocalServer

EDITOR = Path(__file__).resolve().parents[1] / "examples/editor.py"
MARK = "typed here"
# A task that is posted from an animation frame runs once that frame has been painted.
PREPARE = """async () => {
  window.view = (await import("./editor.js")).view;
  window.painted = () => new Promise((done) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(performance.now());
    port2.postMessage(0);
  }));
  window.next = (target, type) => new Promise((done) => target.addEventListener(type, done, { once: true }));
  if (!view.seq) await next(view, "change");
}"""
LOAD = """async (text) => {
  const start = performance.now();
  source.value = text;
  source.dispatchEvent(new Event("input"));
  await next(view, "change");
  return (await painted()) - start;
}"""
PLACE_CARET = """async (mark) => {
  await painted();
  const at = source.value.indexOf(mark), line = source.value.slice(0, at).split("\\n").length;
  source.focus();
  source.setSelectionRange(at, at);
  source.scrollTop = (line - 5) * parseFloat(getComputedStyle(source).lineHeight);
  await next(pane, "scroll");
}"""
AWAIT_BOTH = """() => void (window.time = Promise.all([next(source, "keydown"), next(view, "change")])
  .then(async ([key]) => (await painted()) - key.timeStamp))"""
AWAIT_BURST = """(last) => void (window.time = next(source, "keydown").then(async (key) => {
  const words = (box) => box.textContent ?? String(box);
  do await next(view, "change");
  while (!view.changed.some((id) => words(view.boxOf(id)).includes(last)));
  return (await painted()) - key.timeStamp;
}))"""
AWAIT_TEXT_AREA = """() => {
  addEventListener("input", (event) => event.stopPropagation(), { capture: true, once: true });
  window.time = next(source, "keydown").then(async (key) => (await painted()) - key.timeStamp);
}"""
# The editor reads a plain string in place of the text area's, which therefore has nothing to do.
EDIT_PREVIEW = """async ([mark, letter]) => {
  const value = source.value.replace(mark, letter + mark);
  Object.defineProperty(source, "value", { value, configurable: true });
  const start = performance.now();
  source.dispatchEvent(new Event("input"));
  await next(view, "change");
  return (await painted()) - start;
}"""


def texts(size: int) -> dict[str, str]:
    """A list or table has a line for each 33 characters."""
    answers = "\n\n".join(load_corpus(SAMPLES)) + "\n\n"
    rows = range(size * 3 // 200)
    halves = {
        "Answers": ("", answers * max(1, round(size / 2 / len(answers))), f"{MARK}\n\n"),
        "Prose": (
            "",
            ("Some *plain* words in a row, and then more.\n" * 5 + "\n") * (size // 442),
            f"{MARK}\n\n",
        ),
        "One list": ("", "".join(f"- Item {row:5} with **some** words\n" for row in rows), f"- {MARK}\n"),
        "One table": (
            "| Row | Words | More |\n|-|-|-|\n",
            "".join(f"| {row:5} | some words | *others* |\n" for row in rows),
            f"| 0 | {MARK} | x |\n",
        ),
        "One fence": (
            "```\n",
            "".join(f"value_{row:05} = compute(a, b) + 123\n" for row in rows),
            f"{MARK}\n",
        ),
    }
    return {name: head + half + middle + half for name, (head, half, middle) in halves.items()}


def measure(page: Page, url: str, text: str, keys: int) -> list[str]:
    page.goto(url)
    page.evaluate(PREPARE)
    load = page.evaluate(LOAD, text)
    page.evaluate(PLACE_CARET, MARK)
    page.wait_for_timeout(2000)
    letters = [" " if number % 6 == 3 else "a" for number in range(keys)]

    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def thread_time() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(1000 * metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    def typed(script: str, letter: str) -> float:
        page.evaluate(script)
        page.keyboard.press(letter)
        return page.evaluate("time")

    def summary(time_of) -> str:
        times, work = [], []
        for letter in letters:
            page.wait_for_timeout(100)
            before = thread_time()
            times.append(time_of(letter))
            work.append(thread_time() - before)
        return f"{median(times):,.0f} ({max(times):,.0f}) / {median(work):,.0f}"

    both = summary(lambda letter: typed(AWAIT_BOTH, letter))
    page.evaluate(AWAIT_BURST, "Z")
    page.keyboard.type("".join(letters[1:]) + "Z")
    rate = 1000 * keys / page.evaluate("time")
    text_area = summary(lambda letter: typed(AWAIT_TEXT_AREA, letter))
    preview = summary(lambda letter: page.evaluate(EDIT_PREVIEW, [MARK, letter]))
    return [f"{len(text):,}", text_area, preview, both, f"{rate:.1f}", f"{load:,.0f}"]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--size", type=positive, default=1_000_000, help="characters (default: %(default)s)")
    options.add_argument("--keys", type=positive, default=20, help="keystrokes (default: %(default)s)")
    options.add_argument("--only", choices=texts(1), help="one kind of text")
    args = options.parse_args()
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        options.error("Chromium is not on PATH")
    with LocalServer(runpy.run_path(str(EDITOR))["create_app"]()) as server, sync_playwright() as playwright:
        browser, rows = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]), []
        for name, text in texts(args.size).items():
            if args.only in (None, name):
                with browser.new_page(viewport={"width": 1280, "height": 800}) as page:
                    page.set_default_timeout(300_000)
                    rows.append([name, *measure(page, server.url, text, args.keys)])
        print(f"{describe_machine()}, Chromium {browser.version} without a GPU")
    print("Milliseconds to the next paint: median (worst) / median CPU time of the page's thread.")
    print("Keys a second: typed without a pause, until the preview shows the last.\n")
    headings = ["Text", "Characters", "Text area alone", "Preview alone", "Both", "Keys a second", "Opening"]
    print_table(headings, rows)


if __name__ == "__main__":
    main()
