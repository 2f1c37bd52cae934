"""What the benchmarks share: the corpus, cutting, timing and the printed report."""

import argparse
import gc
import json
import os
import platform
import re
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

SAMPLES = Path(__file__).parent / "samples"


class Job(NamedTuple):
    """`work` is called once for each of `inputs`, which are prepared outside the timing."""

    work: Callable[[Any], object]
    inputs: Sequence[Any]


def positive(value: str) -> int:
    if int(value) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(value)


def benchmark_options(description: str | None) -> argparse.ArgumentParser:
    """The options of every benchmark. `corpus` is parsed into its list of texts."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument(
        "corpus",
        nargs="?",
        type=_corpus_argument,
        default=str(SAMPLES),
        help="JSON Lines with a `text` field, or a folder of .md files (default: the bundled samples)",
    )
    options.add_argument("--chunk", type=positive, default=4, help="characters in a chunk (default: 4)")
    options.add_argument("--runs", type=positive, default=3, help="report the best of this many (default: 3)")
    return options


def _corpus_argument(path: str) -> list[str]:
    try:
        return load_corpus(Path(path).expanduser())
    except (OSError, ValueError) as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def load_corpus(path: Path) -> list[str]:
    """The non-empty texts of a JSON Lines file, or of the .md files under a folder."""
    if path.is_dir():
        texts = [_read(file) for file in sorted(path.rglob("*.md")) if file.is_file()]
    else:
        lines = enumerate(_read(path).split("\n"), 1)
        texts = [_text_field(line, f"{path}, line {number}") for number, line in lines if line.strip()]
    if not any(texts):
        raise ValueError(f"{path} holds no text")
    return [text for text in texts if text]


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 (byte {error.start})") from error


def _text_field(line: str, place: str) -> str:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"{place}: not JSON Lines ({error.msg})") from error
    match row:
        case {"text": str(text)}:
            return text
    raise ValueError(f"{place}: expected an object with a string in `text`")


def cut(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(0, len(text), size)]


def evenly_spaced(texts: Sequence[str], count: int) -> list[str]:
    """The middle text of each of `count` equal parts, or all texts where there are fewer."""
    count = min(count, len(texts))
    return [texts[(2 * part + 1) * len(texts) // (2 * count)] for part in range(count)]


def cpu_seconds(job: Job, at_least: float = 0.1) -> float:
    """CPU time of one pass over the inputs. A pass too short to time alone is repeated and averaged."""
    gc.collect()
    passes, start = 0, time.process_time()
    while True:
        for item in job.inputs:
            job.work(item)
        passes += 1
        if (spent := time.process_time() - start) >= at_least:
            return spent / passes


def best_seconds(jobs: Mapping[str, Job], runs: int) -> dict[str, float]:
    """Each job's best time. Jobs take turns, so that a busy spell does not fall on one of them alone."""
    rounds = [{name: cpu_seconds(job) for name, job in jobs.items()} for _ in range(runs)]
    return {name: min(times[name] for times in rounds) for name in jobs}


def describe_texts(texts: Sequence[str]) -> str:
    return f"{len(texts):,} text{'s' * (len(texts) != 1)}, {sum(map(len, texts)):,} characters"


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.+)", cpuinfo.read_text(), re.M) if cpuinfo.exists() else None
    return (
        f"{model[1] if model else platform.processor() or 'Unnamed CPU'}, {os.cpu_count()} logical CPUs, "
        f"{platform.system()} {platform.machine()}, "
        f"{platform.python_implementation()} {platform.python_version()}"
    )


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> None:
    """Print a Markdown table. The columns after the first `text_columns` are figures, set right."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * (width - 1) + ("-" if index < text_columns else ":") for index, width in enumerate(widths)]
    for row in (header, rule, *rows):
        cells = (
            cell.ljust(width) if index < text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print(f"| {' | '.join(cells)} |", flush=True)
