"""Load: many streams in one process, one very long stream, threads, and many SSE clients.

python benchmarks/load.py [CORPUS] [--part interleaved|long|threads|sse]

Times are wall time for one chunk. Every result is compared with that of the same text alone, and a
difference ends the run with status 1. It needs the web extra.
"""

import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import load_interleaved
import load_long
import load_sse
import load_threads
from common import benchmark_options, describe_machine, describe_texts, positive, print_table
from load_measures import WrongResult

PARTS = {"interleaved": load_interleaved, "long": load_long, "threads": load_threads, "sse": load_sse}
SIZES = {
    "--streams": (10_000, "interleaved streams"),
    "--megabytes": (100, "length of the first long stream; the others are a tenth or less"),
    "--long-chunk": (32, "characters in a chunk of the long stream"),
    "--threads": (8, "threads"),
    "--clients": (200, "SSE clients, with the stalled one"),
    "--rate": (50, "chunks a second for the SSE clients"),
    "--seconds": (6, "length of the SSE phases before and during the stall"),
}


def children_cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    options = benchmark_options(__doc__)
    options.set_defaults(runs=1)
    options.add_argument("--part", choices=PARTS, action="append", help="may be repeated (default: all)")
    for name, (default, meaning) in SIZES.items():
        options.add_argument(name, type=positive, default=default, help=f"{meaning} (default: {default})")
    args = options.parse_args()
    if args.runs != 1:
        options.error("--runs does not apply: this reports the percentiles of one run")
    if args.clients < 2:
        options.error("--clients must be at least 2: one of them stalls")
    print(f"{describe_machine()}\n{describe_texts(args.corpus)}")
    for name in args.part or PARTS:
        part, rows, start, cpu_before = PARTS[name], [], time.monotonic(), children_cpu_seconds()
        print(f"\n{part.TITLE}\n", flush=True)
        for case in part.CASES:
            # A fresh process, so that no case reuses the memory or the caches of another.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                try:
                    rows += process.submit(part.run, case, args).result()
                except WrongResult as error:
                    sys.exit(f"{name}, {case}: {error}")
        print_table(part.HEADER, rows)
        seconds, cpu = time.monotonic() - start, children_cpu_seconds() - cpu_before
        print(f"\nAll results are right. This part took {seconds:.0f} s, and {cpu:.0f} s of CPU time.")


if __name__ == "__main__":
    main()
