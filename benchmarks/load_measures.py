"""What the parts of the load benchmark share: latencies, resident size and the verdict."""

import os
import subprocess
from collections import Counter
from pathlib import Path

LATENCY_HEADER = ["p50 µs", "p99 µs", "max µs"]


class WrongResult(Exception):
    """The run's output is not what the same text gives alone, or the run did not do what it claims."""


def percentile(counts: Counter[int], share: float) -> int:
    remaining = share * counts.total()
    for value in sorted(counts):
        remaining -= counts[value]
        if remaining <= 0:
            return value
    raise WrongResult("nothing was measured")


class Latencies:
    """Wall times, counted at 8 significant bits, so that millions of them take no memory to speak of."""

    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()

    def add(self, nanoseconds: int) -> None:
        dropped = (nanoseconds >> 8).bit_length()
        self.counts[nanoseconds >> dropped << dropped] += 1

    def cells(self) -> list[str]:
        return [f"{percentile(self.counts, share) / 1000:,.1f}" for share in (0.5, 0.99, 1)]


def resident_bytes(process: int | None = None) -> int:
    process = process or os.getpid()
    statm = Path(f"/proc/{process}/statm")
    if statm.exists():
        return int(statm.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)]))
