"""Runs targets under atheris, and goes on after a finding. docs/testing.md has the details."""

import argparse
import hashlib
import os
import random
import re
import subprocess
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import atheris
import probes
from mutation import mutated

_DIALECTS = ("commonmark", "gfm", "chat")
NAMES = (*_DIALECTS, "extensions", "parts", "writer", "messages", "wire", "info", "edits", "document")
_HANG_SECONDS = 20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(NAMES)}; default: all")
    parser.add_argument("--runs", type=int, default=1_000_000, help="executions of each (default: a million)")
    parser.add_argument("--seconds", type=int, default=86_400, help="stop each target after so long")
    parser.add_argument("--jobs", type=int, default=1, help="how many targets run at once (default: 1)")
    parser.add_argument("--folder", type=Path, default=Path(".cache/fuzz"), help="for corpora and findings")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.targets) - set(NAMES):
        parser.error(f"unknown target: {', '.join(sorted(unknown))}")
    budget = options.folder, options.runs, options.seconds
    if options.worker:
        return fuzz(options.targets[0], *budget)
    print("| Target | Executions | CPU minutes | A CPU second | Branches | Findings |", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(lambda name: supervise(name, *budget), dict.fromkeys(options.targets or NAMES))
        findings = [path for found in results for path in found]
    for path in findings:
        print(path)
    return int(bool(findings))


def supervise(name, folder, runs, seconds):
    """Starts the worker again after a hang or a crash, until the budget is spent. Returns the findings."""
    findings, log = folder / name / "findings", folder / name / "log"
    findings.mkdir(parents=True, exist_ok=True)
    deadline, done, cpu = time.monotonic() + seconds, 0, 0.0
    with log.open("w") as output:
        while done < runs and (left := round(deadline - time.monotonic())) > 0:
            known = len(os.listdir(findings))
            budget = [f"--folder={folder}", f"--runs={runs - done}", f"--seconds={left}"]
            command = [sys.executable, __file__, name, "--worker", *budget]
            with subprocess.Popen(command, stdout=output, stderr=output) as worker:
                _, status, usage = os.wait4(worker.pid, 0)
            if status and len(os.listdir(findings)) == known:
                sys.exit(f"{name}: the fuzzer failed: see {log}")
            cpu += usage.ru_utime + usage.ru_stime
            done = sum(_numbers_after("number_of_executed_units:", log))
    branches = max(_numbers_after(" ft:", log), default=0)
    found = sorted(path for path in findings.iterdir() if path.suffix != ".txt")
    row = f"| `{name}` | {done:,} | {cpu / 60:.1f} | {done / cpu:,.0f} | {branches:,} | {len(found)} |"
    print(row, flush=True)
    return found


def _numbers_after(label, log):
    return map(int, re.findall(rf"{label} +(\d+)", log.read_text(errors="replace")))


def fuzz(name, folder, runs, seconds):
    probes.probe_imports("rillmark")
    from all_targets import TARGETS  # only now, so that what it imports has probes

    target, rng = TARGETS[name], random.Random()
    corpus, findings = folder / name / "corpus", folder / name / "findings"
    corpus.mkdir(exist_ok=True)
    for seed in target.seeds:
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)

    def run_one(data):
        probes.connect()
        try:
            target.run(data)
        except Exception as error:
            keep(findings, data, error)

    def mutate(data, max_length, seed):
        return mutated(data, target, rng, atheris.Mutate)[:max_length]

    flags = {
        "artifact_prefix": f"{findings}/",
        "max_len": target.max_length,
        "runs": runs,
        "max_total_time": seconds,
        "timeout": _HANG_SECONDS,
        "print_final_stats": 1,
    }
    arguments = [sys.argv[0], str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, run_one, custom_mutator=mutate)
    atheris.Fuzz()


def keep(findings, data, error):
    """Keeps the shortest input for each place that raises, and its traceback."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    path = findings / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        path.with_suffix(".txt").write_text("".join(traceback.format_exception(error)), errors="replace")


if __name__ == "__main__":
    sys.exit(main())
