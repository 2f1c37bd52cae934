"""What only the pixels of a formula show: that a mark reaches over all of its argument."""

import base64

import pytest
from browser import show, stored

#: Wider than the tiles in which Chromium paints.
TERM = "+".join("abcdefghijklmnop")
NAMES = """overline underline bar sout cancel bcancel xcancel boxed overbrace underbrace overbracket
    underbracket overparen overrightarrow overleftarrow overleftrightarrow underrightarrow xrightarrow
    xleftarrow xrightleftharpoons xlongequal"""
MARKS = [f"\\{name}" for name in NAMES.split()]
#: For each formula: the share of its letters' width above or below which anything is painted.
COVERED = """async (png) => {
  const bytes = Uint8Array.from(atob(png), (char) => char.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  return [...document.querySelectorAll(".math.block")].map((block) => {
    const letters = [...block.querySelectorAll("mi")].map((each) => each.getBoundingClientRect());
    const { top, height } = block.getBoundingClientRect();
    const left = letters[0].left, right = letters.at(-1).right;
    let painted = 0;
    for (let x = left; x < right; x++) {
      painted += canvas.getImageData(x, top, 1, height).data.some((value) => value < 200);
    }
    return painted / (right - left);
  });
}"""
INK = """(text) => {
  const all = new Range();
  all.selectNodeContents(text);
  return all.getBoundingClientRect();
}"""


def test_a_mark_covers_its_whole_argument(page, producer):
    formulas = [f"{mark}{{{TERM}}}" for mark in ["", *MARKS]]
    show(page, producer, stored("".join(f"$$\n{tex}\n$$\n\n" for tex in formulas)))
    page.add_style_tag(content="mi, mrow > mo { visibility: hidden }")
    shares = page.evaluate(COVERED, base64.b64encode(page.screenshot(full_page=True)).decode())
    assert len(shares) == len(formulas) and shares[0] == 0
    assert [mark for mark, share in zip(MARKS, shares[1:], strict=True) if share < 0.95] == []


@pytest.mark.parametrize("delimiter", ["$", "$$"])
def test_a_boxed_sentence_wraps_on_a_phone(page, producer, delimiter):
    page.set_viewport_size({"width": 390, "height": 500})
    words = "Both of the trains reach the bridge at noon, so neither has to wait for the other."
    show(page, producer, stored(rf"{delimiter}\boxed{{{words}}}{delimiter}"))
    box = page.locator("menclose").bounding_box()
    ink = page.locator("mtext").evaluate(INK)
    assert box["x"] + box["width"] < 390 and ink["height"] > 40
    assert ink["bottom"] <= box["y"] + box["height"] and ink["right"] <= box["x"] + box["width"]
