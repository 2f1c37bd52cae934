"""Many streams in one process, fed a chunk each in turn."""

import gc
import tracemalloc
from argparse import Namespace
from collections import Counter
from time import perf_counter_ns
from typing import Any

from common import cut, evenly_spaced
from load_measures import LATENCY_HEADER, Latencies, WrongResult, percentile, resident_bytes

import rillmark

TITLE = "Interleaved streams. KB for one stream in mid-answer: resident (mean), and traced by Python"
HEADER = ["Stream", "Streams", "Chunks", *LATENCY_HEADER, "Resident KB", "p50 KB", "p99 KB", "max KB"]
CASES = ["Parser", "HtmlStream"]
_TRACED_TEXTS = 200


def outputs_alone(stream: Any, text: str, size: int) -> list[Any]:
    return [stream.feed(chunk) for chunk in cut(text, size)] + [stream.finish()]


def traced_sizes(kind: type, texts: list[str], size: int) -> Counter[int]:
    """The bytes that are freed when a stream is dropped half-way through each text."""
    sizes: Counter[int] = Counter()
    tracemalloc.start()
    for text in texts:
        stream = kind()
        for chunk in cut(text[: len(text) // 2], size):
            stream.feed(chunk)
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        del stream
        gc.collect()
        sizes[held - tracemalloc.get_traced_memory()[0]] += 1
    tracemalloc.stop()
    return sizes


def feed_in_turn(turns: list[tuple[Any, str, list[Any], range]], size: int, latencies: Latencies) -> None:
    """Each turn is a stream, its text, the outputs of that text alone, and the chunks to feed."""
    for step in range(max(len(turn[3]) for turn in turns)):
        turns = [turn for turn in turns if step < len(turn[3])]
        for stream, text, expected, numbers in turns:
            number = numbers[step]
            chunk = text[number * size : (number + 1) * size]
            start = perf_counter_ns()
            output = stream.feed(chunk) if chunk else stream.finish()
            latencies.add(perf_counter_ns() - start)
            if output != expected[number]:
                raise WrongResult(f"chunk {number} of {text[:40]!r} gave {output}, not {expected[number]}")


def run(case: str, args: Namespace) -> list[list[str]]:
    kind, texts = getattr(rillmark, case), evenly_spaced(args.corpus, args.streams)
    alone = [(text, outputs_alone(kind(), text, args.chunk)) for text in texts]
    answers = [alone[number % len(alone)] for number in range(args.streams)]
    gc.collect()
    gc.freeze()  # The collector's pauses should come from the streams, not from the expected outputs.
    traced = traced_sizes(kind, evenly_spaced(texts, _TRACED_TEXTS), args.chunk)

    before, latencies = resident_bytes(), Latencies()
    streams = [(kind(), *answer) for answer in answers]
    feed_in_turn([(*row, range(len(row[2]) // 2)) for row in streams], args.chunk, latencies)
    resident = (resident_bytes() - before) / len(streams)
    feed_in_turn([(*row, range(len(row[2]) // 2, len(row[2]))) for row in streams], args.chunk, latencies)

    sizes = [resident, *(percentile(traced, share) for share in (0.5, 0.99, 1))]
    counts = [f"{len(streams):,}", f"{latencies.counts.total():,}"]
    return [[case, *counts, *latencies.cells(), *(f"{size / 1000:.1f}" for size in sizes)]]
