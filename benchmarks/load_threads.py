"""Separate streams on separate threads, from a cold start, so that they also race to fill the caches."""

import io
import sys
import threading
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter_ns
from typing import Any

from common import cut, evenly_spaced
from load_measures import LATENCY_HEADER, Latencies, WrongResult
from rich.console import Console

import rillmark

_SWITCH_SECONDS = 1e-4
_TEXTS_PER_THREAD = 8
TITLE = f"Threads, switched every {_SWITCH_SECONDS * 1e6:.0f} µs. Times include the wait for the interpreter"
HEADER = ["Stream", "Threads", "Streams", *LATENCY_HEADER, "Alone p50", "Alone p99"]
CASES = ["Parser", "HtmlStream", "HtmlStream with hooks", "TerminalStream"]


def new_stream(case: str, screen: io.StringIO) -> Any:
    if case == "TerminalStream":
        console = Console(file=screen, force_terminal=True, width=80, height=24, _environ={"TERM": "xterm"})
        return rillmark.TerminalStream(console=console)
    if case == "HtmlStream with hooks":
        hooks = rillmark.Hooks(highlight=rillmark.pygments_highlighter, math=rillmark.mathml)
        return rillmark.HtmlStream(hooks=hooks)
    return getattr(rillmark, case)()


def output_of(case: str, chunks: list[str], latencies: Latencies) -> list[Any]:
    screen, outputs = io.StringIO(), []
    stream = new_stream(case, screen)
    for chunk in chunks:
        start = perf_counter_ns()
        outputs.append(stream.feed(chunk))
        latencies.add(perf_counter_ns() - start)
    return [*outputs, stream.finish(), screen.getvalue()]


def run(case: str, args: Namespace) -> list[list[str]]:
    count = args.threads * _TEXTS_PER_THREAD
    texts = evenly_spaced(args.corpus, count)
    chunked = [cut(texts[number % len(texts)], args.chunk) for number in range(count)]
    shares = [chunked[first : first + _TEXTS_PER_THREAD] for first in range(0, count, _TEXTS_PER_THREAD)]
    ready = threading.Barrier(args.threads, timeout=60)

    def work(share: list[list[str]]) -> tuple[list[Any], Latencies]:
        latencies = Latencies()
        ready.wait()
        return [output_of(case, chunks, latencies) for chunks in share], latencies

    sys.setswitchinterval(_SWITCH_SECONDS)
    with ThreadPoolExecutor(args.threads) as pool:
        results = list(pool.map(work, shares))
    together, alone = Latencies(), Latencies()
    for share, (outputs, latencies) in zip(shares, results, strict=True):
        together.counts += latencies.counts
        for chunks, output in zip(share, outputs, strict=True):
            if output != output_of(case, chunks, alone):
                raise WrongResult(f"{''.join(chunks)[:40]!r} came out differently on a thread")
    return [[case, str(args.threads), str(count), *together.cells(), *alone.cells()[:2]]]
