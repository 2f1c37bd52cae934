"""Peak memory between a source and a consumer 100 times slower, with the default bounds and with none."""

import argparse
import asyncio
import sys
import tracemalloc
from collections.abc import AsyncIterator, Callable

from common import describe_machine, positive, print_table

import rillmark

#: The source takes a turn of the event loop for each line, and the consumer this many.
SLOWER = 100
MOST_GROWTH = 1.5
LINE = "step_{0:07} keeps the average rate low, and then waits for the next token to come"
#: A shape's opening and what ends each line.
SHAPES = {"code": ("```\n", "\n"), "prose": ("", "\n\n")}
STREAMS: dict[str, Callable[..., AsyncIterator[object]]] = {
    "aevents": rillmark.aevents,
    "apatches": rillmark.apatches,
}
UNBOUNDED = {"max_items": sys.maxsize, "max_size": sys.maxsize}


async def measure(stream: str, shape: str, lines: int, bounds: dict[str, int]) -> tuple[float, int]:
    """The peak of Python's allocations in MB, and the most lines that the source was ahead."""
    opening, ending = SHAPES[shape]
    sent = handled = lead = 0

    async def source() -> AsyncIterator[str]:
        nonlocal sent, lead
        yield opening
        for sent in range(1, lines + 1):
            lead = max(lead, sent - handled)
            yield LINE.format(sent) + ending

    tracemalloc.start()
    # `chat` would also keep the text's first megabyte, for a lone `</think>`.
    async for item in STREAMS[stream](source(), dialect="gfm", **bounds):
        # Each line costs the same, so that merging does not let the consumer catch up.
        for _ in range(repr(item).count("step_")):
            handled += 1
            if sent < lines:  # after that, memory only falls
                for _ in range(SLOWER):
                    await asyncio.sleep(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    if handled != lines:
        raise SystemExit(f"{stream}, {shape}: {handled} of {lines} lines arrived")
    return peak / 1e6, lead


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--lines", type=positive, default=2_000, help="in the short text; the long has 4 times"
    )
    short = parser.parse_args().lines
    print(describe_machine(), end="\n\n")
    rows, flat = [], True
    for stream in STREAMS:
        for shape in SHAPES:
            asyncio.run(measure(stream, shape, 3, {}))  # imports and caches
            results = [
                asyncio.run(measure(stream, shape, lines, bounds))
                for bounds in ({}, UNBOUNDED)
                for lines in (short, 4 * short)
            ]
            flat &= results[1][0] <= MOST_GROWTH * results[0][0]
            rows.append([f"{stream}, {shape}", *(f"{peak:.2f} MB ({lead:,})" for peak, lead in results)])
    header = [f"{kind}, {lines:,} lines" for kind in ("Bounded", "Unbounded") for lines in (short, 4 * short)]
    print_table(["Peak (lines ahead)", *header], rows)
    return 0 if flat else 1


if __name__ == "__main__":
    sys.exit(main())
