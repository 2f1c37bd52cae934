"""One very long stream: the answers over and over, with a rule after each."""

import gc
from argparse import Namespace
from itertools import cycle
from time import perf_counter_ns
from typing import Any

from common import cut
from load_measures import LATENCY_HEADER, Latencies, WrongResult, resident_bytes

import rillmark

TITLE = """One long stream. Resident MB as it passes, and its growth for each MB of the last three quarters.
Leaves with an undefined label, such as [1], are kept for a late definition. HtmlView keeps the document."""
HEADER = ["Output", "Answers", "MB", *LATENCY_HEADER, "Start", "25%", "50%", "75%", "End", "Growth"]
#: Each case's output, whether undefined labels occur, and its share of --megabytes.
_CASES = {
    "events, no undefined labels": ("events", False, 1.0),
    "events": ("events", True, 0.1),
    "patches, no undefined labels": ("patches", False, 0.05),
    "patches": ("patches", True, 0.03),
    "patches into one HtmlView": ("view", True, 0.02),
}
CASES = list(_CASES)
_RULE = "\n\n***\n\n"
_FAR_REACHING = (rillmark.Definition, rillmark.FootnoteStart, rillmark.ReasoningStart)


def independent_answers(texts: list[str], with_labels: bool) -> list[str]:
    """Those that leave nothing open or defined, so that each must come out as it does alone."""
    answers = []
    for answer in (text + _RULE for text in texts):
        events = rillmark.Parser().feed(answer)
        if (
            events
            and isinstance(events[-1], rillmark.ThematicBreak)
            and not any(isinstance(event, _FAR_REACHING) for event in events)
            and (with_labels or not any(getattr(event, "unresolved", ()) for event in events))
        ):
            answers.append(answer)
    if not answers:
        raise WrongResult("no text of the corpus can be repeated in one document")
    return answers


def events_digest(events: list[Any], offset: int) -> int:
    return hash(
        tuple(
            (
                e.type,
                e.start - offset,
                e.end - offset,
                *(getattr(e, n, 0) for n in ("inlines", "cells", "text")),
            )
            for e in events
        )
    )


def html_digest(frames: list[Any]) -> int:
    view = rillmark.HtmlView()
    for frame in [{**frames[0], "v": view.snapshot()["v"]}, *frames[1:]]:
        view.apply(frame)
    return hash(view.html())


def run(case: str, args: Namespace) -> list[list[str]]:
    output, with_labels, share = _CASES[case]
    answers = independent_answers(args.corpus, with_labels)
    stream: Any
    if output == "events":
        stream, expected = rillmark.Parser(), [events_digest(list(rillmark.events(a)), 0) for a in answers]
    else:
        stream, expected = rillmark.HtmlStream(), [hash(rillmark.to_html(answer)) for answer in answers]
    view, latencies, total = rillmark.HtmlView(), Latencies(), args.megabytes * share * 1e6
    gc.collect()
    sizes, marks, offset, fed = [resident_bytes()], [0], 0, 0
    for answer, digest in cycle(zip(answers, expected, strict=True)):
        results = []
        for chunk in cut(answer, args.long_chunk):
            start = perf_counter_ns()
            result = stream.feed(chunk)
            latencies.add(perf_counter_ns() - start)
            results += result
        if digest != (events_digest(results, offset) if output == "events" else html_digest(results)):
            raise WrongResult(f"{answer[:40]!r} came out differently at character {offset:,}")
        for frame in results if output == "view" else ():
            view.apply(frame)
        offset, fed = offset + len(answer), fed + len(answer.encode(errors="replace"))
        if fed >= total * len(sizes) / 4:
            sizes.append(resident_bytes())
            marks.append(fed)
            if len(sizes) == 5:
                break
    if (rest := stream.finish()) and (output == "events" or rest[0]["ops"] != [["end"]]):
        raise WrongResult(f"the end of the stream gave {rest}")
    growth = (sizes[-1] - sizes[1]) / (marks[-1] - marks[1])
    counts = [f"{len(answers):,}", f"{fed / 1e6:.1f}"]
    return [[case, *counts, *latencies.cells(), *(f"{size / 1e6:.1f}" for size in sizes), f"{growth:.3f}"]]
