"""What must hold for any text under any options. Each check takes the text, the options and a `Random`."""

import io
import json
import re
import warnings

from documents import random_cuts
from rich.console import Console
from target import assert_safe, outcome, text_of

import rillmark

#: All that the terminal sends of its own: styles, moves, erasing a row, and links.
_OWN_SEQUENCES = re.compile(r"\x1b\[[0-9;]*m|\x1b\[2?[ACK]|\x1b\]8;;[!-~]*\x1b\\|[\r\n]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PARAGRAPH_TAGS = re.compile(r"</?p>|\n")
_CLOSER = re.compile(r"</|\|>")
_HOOKS = rillmark.Hooks(highlight=rillmark.pygments_highlighter, math=rillmark.mathml)


def with_options(checks, choose_options):
    """The checks as a `Target` takes them."""

    def on_bytes(check):
        return lambda data, rng: check(text_of(data), choose_options(rng), rng)

    return {on_bytes(check): share for check, share in checks.items()}


def events_of(source, options, **more):
    return outcome(rillmark.events(source, **options, **more))


def committed(events):
    return [event for event in events if event.type != "preview"]


def assert_same_unless_withdrawn(output_for, text, rng):
    """An output that cannot take text back warns instead, when that turns out to be reasoning."""
    with warnings.catch_warnings(record=True, action="always", category=rillmark.ResetWarning) as caught:
        whole, cut = output_for(text), output_for(random_cuts(text, rng))
    is_withdrawn = any(each.category is rillmark.ResetWarning for each in caught) and _CLOSER.search(text)
    assert cut == whole or is_withdrawn
    return cut


def cut_text(text, options, rng):
    events, refusal = events_of(random_cuts(text, rng), options, preview=True)
    assert (committed(events), refusal) == events_of(text, options), "cut text, with previews"


def safe_page(text, options, rng):
    assert_safe(rillmark.to_html(text, **options))


def safe_frames(text, options, rng):
    view = rillmark.HtmlView()
    for frame in rillmark.patches(random_cuts(text, rng), **options):
        view.apply(frame)
        assert_safe(view.html())
    assert view.ended
    assert view.html() == rillmark.to_html(text, **options), "replayed patches"


def trusted_frames(text, options, rng):
    options = options | rng.choice([{"unsafe": True}, {"unsafe": True}, {"hooks": _HOOKS}])
    view = rillmark.HtmlView()
    for frame in json.loads(json.dumps(list(rillmark.patches(random_cuts(text, rng), **options)))):
        view.apply(frame)
    assert view.html() == rillmark.to_html(text, **options), "replayed patches"


def html_in_pieces(text, options, rng):
    options = options | {"unsafe": rng.random() < 0.2}

    def page_for(source):
        return (
            rillmark.to_html(text, **options)
            if source is text
            else "".join(rillmark.iter_html(source, **options))
        )

    assert_same_unless_withdrawn(page_for, text, rng)


def event_log(text, options, rng):
    events = list(rillmark.events(random_cuts(text, rng), preview=rng.random() < 0.5, **options))
    log = "".join(rillmark.encode(events, rng.choice(["jsonl", "sse"])))
    assert list(rillmark.read_events(log)) == events, "event log"


def _tiny_limits(rng):
    """Inputs are too short to reach most of the default ones."""
    return rillmark.Limits(**{rng.choice(["depth", "block", "references"]): rng.choice([1, 2, 3, 8, 20])})


def events_before_a_limit(text, options, rng):
    cut_text(text, options | {"limits": _tiny_limits(rng)}, rng)


def frames_before_a_limit(text, options, rng):
    options, view = options | {"limits": _tiny_limits(rng)}, rillmark.HtmlView()
    for frame in outcome(rillmark.patches(random_cuts(text, rng), **options))[0]:
        view.apply(frame)
    with warnings.catch_warnings(record=True, action="always", category=rillmark.ResetWarning) as caught:
        pieces, refusal = outcome(rillmark.iter_html(text, **options))
    page, live = "".join(pieces), view.html()
    assert_safe(page)
    assert_safe(live)
    if any(each.category is rillmark.ResetWarning for each in caught) and _CLOSER.search(text):
        return  # the pieces could not be taken back
    if refusal and "<li" in page:  # the start of the refused line may have made a list loose
        page, live = _PARAGRAPH_TAGS.sub("", page), _PARAGRAPH_TAGS.sub("", live)
    assert live == page, "patches before a limit"


def piped_terminal(text, options, rng):
    options = options | {"width": rng.choice([1, 7, 20, 80]), "color": "never"}

    def piped(source):
        rillmark.show(source, file=(pipe := io.StringIO()), **options)
        return pipe.getvalue()

    assert not _CONTROL.search(assert_same_unless_withdrawn(piped, text, rng)), "control character in a pipe"


def live_terminal(text, options, rng):
    screen, width = io.StringIO(), rng.choice([1, 7, 20, 80])
    console = Console(
        file=screen, force_terminal=True, color_system="256", width=width, height=6, _environ={}
    )
    rillmark.show(random_cuts(text, rng), console=console, **options)
    sent = screen.getvalue()
    assert not _CONTROL.search(_OWN_SEQUENCES.sub("", sent)), "control character on a terminal"
    assert "\x1b[2J" not in sent and "\x1b[8m" not in sent, "the text's own sequence"


def tree_as_text(text, options, rng):
    render = rng.choice([rillmark.to_html, rillmark.to_text])
    assert render(rillmark.parse(text, **options), **options) == render(text, **options), "the tree"


#: With each one's share of the inputs.
OUTPUT_CHECKS = {
    cut_text: 16,
    safe_page: 12,
    safe_frames: 20,
    trusted_frames: 6,
    html_in_pieces: 8,
    event_log: 3,
    events_before_a_limit: 4,
    frames_before_a_limit: 3,
    piped_terminal: 2,
    live_terminal: 2,
    tree_as_text: 4,
}
