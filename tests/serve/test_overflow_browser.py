"""Over many answers in Chromium: all text can be seen, and nothing scrolls for no reason."""

import pytest
from browser import show, stored
from playwright.sync_api import expect
from shared_data import corpus, cut

WIDTHS = [1100, 390]
SUM = " + ".join(f"a_{power} x^{power}" for power in range(9))
SAMPLES = [
    "| Name | Value |\n|-|-|\n| Energy | $E = mc^2$ |\n| Bytes | $1048576$ |\n| Unknown | $x$ |",
    "| $x$ | $f(x)$ | $n$ |\n|-|-|-|\n| $1$ | $\\frac{a}{b}$ | **$f$** |",
    f"| Kind | Formula |\n|-|-|\n| Sum | It is ${SUM}$ in all |\n| Root | $\\sqrt{{{SUM}}}$ |",
    f"| Address |\n|-|\n| See https://example.com/{'long' * 30} for $x$ |",
    "| WWW | MMM |\n|-|-|\n| **WOW MOM WOW** | `0000000000000000` |\n| 8888888888888888 | 都市計画都市計画 |",
    "| Language | Share |\n|-|-|\n| ഔദ്യോഗിക ഭാഷകളും | 5% |",
    f"# On $f$\n\n> - So $f$, $V$ and $\\sqrt{{{SUM}}}$.\n\n$${SUM} = {SUM}$$\n\n```\n{'code ' * 40}\n```",
]
FAULTS = """async (html) => {
  document.querySelector("main").innerHTML = html;
  await null; // for the elements to start
  const faults = [], note = (what, node) => faults.push([what, node.textContent.slice(0, 60)]);
  const inside = (box) => {
    const { paddingLeft, paddingRight } = getComputedStyle(box);
    return box.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  };
  if (document.scrollingElement.scrollWidth > innerWidth) note("the page scrolls", document.body);
  for (const details of document.querySelectorAll("details")) details.open = true;
  for (const box of document.querySelectorAll("rillmark-answer :not(math *)")) {
    const wider = box.scrollWidth > box.clientWidth + 1, higher = box.scrollHeight > box.clientHeight + 2;
    if (!wider && !higher) continue;
    const { overflowX, overflowY } = getComputedStyle(box);
    // The line of a stretched sign is higher than its ink, which its element has.
    const sticksOut = (sign) => sign.getBoundingClientRect().bottom > box.getBoundingClientRect().bottom + 1;
    if (overflowY === "hidden" && [...box.querySelectorAll("*")].some(sticksOut)) note("cut off below", box);
    if (!wider) continue;
    if (overflowX === "hidden" || box.matches("th,td")) note("cut off at the side", box);
    if (overflowX !== "auto") continue;
    // A cell can grow, so the room is that of the block around its table. A formula leaves some for a comma.
    const room = inside(box.parentElement.closest("p,li,dd,pre,div,blockquote,details,h1,h2,h3,h4,h5,h6,rillmark-answer"));
    if (box.getBoundingClientRect().width < room - 24) note("scrolls with room to spare", box);
    else if (box.scrollWidth < room - 24) note("scrolls though it fits", box);
  }
  document.querySelector("main").replaceChildren(); // before it is painted
  return faults;
}"""  # noqa: E501


@pytest.mark.parametrize("answers", [lambda: SAMPLES, corpus], ids=["samples", "corpus"])
def test_no_text_is_cut_off_and_nothing_scrolls_that_has_room(page, producer, answers):
    pages = [stored(text) for text in answers()]
    show(page, producer, '<main style="max-width: 46rem; padding: 0 12px"></main>')
    faults = []
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 700})
        for batch in cut(pages, 50):
            faults += [(width, *fault) for fault in page.evaluate(FAULTS, "".join(batch))]
    assert faults == []


@pytest.mark.parametrize(
    "text", ["| n |\n|-|\n| 1", "| i | j |\n|-|-|\n| 1 | 2", "| Why? | % |\n|-|-|\n| So | 62.5%"]
)
def test_a_small_table_fills_its_frame_and_holds_the_caret(page, live, text):
    page.set_viewport_size({"width": 390, "height": 700})
    live.write(text)
    expect(page.locator("td").last).to_have_text(text.split()[-1])
    widths = "(table) => [table.scrollWidth, table.clientWidth, table.tHead.offsetWidth]"
    content, frame, row = page.locator("table").evaluate(widths)
    assert content == frame == pytest.approx(row, abs=1)


def test_a_formula_with_an_accent_is_no_stop_for_the_tab_key(page, producer):
    accents = r"$\bar x$ $\vec f$ $\hat f$"
    show(page, producer, stored(f"{accents}\n\n| {accents} |\n|-|", "no-buttons") + "<button>Next</button>")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Next")).to_be_focused()
