"""What compiling the hot modules with mypyc gains. A trial: the package itself stays pure Python.

python benchmarks/compiled.py [CORPUS] [--keep FOLDER]

It compiles a temporary copy of the package, checks that both builds give the same output, and prints
their CPU time, where 1.0 is markdown-it-py given the whole text. It needs mypy, setuptools and a C compiler.
"""

import ast
import hashlib
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from common import Job, benchmark_options, cpu_seconds, cut, describe_machine, describe_texts, print_table
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ["conformance", "containers", "edits", "engine", "inline", "render", "streams"]
HOT = ["containers/*.py", "engine/**/*.py", "inline/*.py", "render/*html*.py", "render/live/*.py"]
HOT += ["render/tags.py"]
LEFT_OUT = {
    "engine/reasoning.py": "subclasses str",
    "engine/errors.py": "subclasses ValueError",
    "engine/targets/inferred.py": "mypyc crashes on a starred expression",
    "engine/dialects.py": "cached_property needs an instance dictionary",
    "engine/code_blocks.py": "a compiled dataclass takes a ClassVar for a field",
    "engine/targets/target.py": "a compiled dataclass takes a ClassVar for a field",
    "engine/events.py": "a compiled dataclass takes a ClassVar for a field",
    "containers/events.py": "a compiled dataclass takes a ClassVar for a field",
    "inline/nodes.py": "a compiled dataclass takes a ClassVar for a field",
    "engine/limits.py": "subclasses ValueError",
    "inline/patterns.py": "sets attributes by name",
    "inline/library.py": "subclasses markdown-it-py's parser",
    "inline/state.py": "subclasses markdown-it-py's state",
}
#: Changes to the copy that mypyc needs, as (file, old, new). None changes what the code does.
RETYPED = [
    ("engine/leaves/chat_fence.py", "self.unread: list[Cursor] = []", "self.unread = []"),
]
#: mypyc cannot call a class attribute from the class body, as `@_on(...)` does.
WITH_HANDLERS = ["render/html_writer.py", "render/live/builder.py"]


def copy_package(build: Path) -> Path:
    package = build / "rillmark"
    for folder in ["api", *FOLDERS]:
        target = package if folder == "api" else package / folder
        shutil.copytree(ROOT / folder, target, ignore=shutil.ignore_patterns("__pycache__"))
    return package


def register_handlers_after_class(source: str) -> str:
    module, calls = ast.parse(source), []
    for owner in (node for node in module.body if isinstance(node, ast.ClassDef)):
        for member in owner.body:
            match member:
                case ast.AnnAssign(target=ast.Name("_on")):
                    member.annotation = ast.Name(f"ClassVar[{ast.unparse(member.annotation)}]")
                case ast.FunctionDef(decorator_list=[ast.Call(func=ast.Name("_on")) as decorator]):
                    calls.append(f"{owner.name}.{ast.unparse(decorator)}({owner.name}.{member.name})")
                    member.decorator_list = []
    return "\n".join(["from typing import ClassVar", ast.unparse(module), *calls, ""])


def compile_package(package: Path) -> list[str]:
    """Returns the names of the compiled modules."""
    for name, old, new in RETYPED:
        (package / name).write_text((package / name).read_text("utf-8").replace(old, new), "utf-8")
    for name in WITH_HANDLERS:
        (package / name).write_text(
            register_handlers_after_class((package / name).read_text("utf-8")), "utf-8"
        )
    found = {path.relative_to(package) for pattern in HOT for path in package.glob(pattern)}
    hot = sorted(
        Path("rillmark", path)
        for path in found
        if path.stem != "__init__" and path.as_posix() not in LEFT_OUT
    )
    command = [sys.executable, "-m", "mypyc", *map(str, hot)]
    # Debugging symbols only slow the C compiler down.
    environment = {"MYPYC_DEBUG_LEVEL": "0", **os.environ}
    done = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"mypyc failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return [".".join(path.with_suffix("").parts) for path in hot]


def load_build(build: Path) -> None:
    sys.path.insert(0, str(build))


def count_compiled(modules: list[str]) -> int:
    return sum(str(import_module(name).__file__).endswith(tuple(EXTENSION_SUFFIXES)) for name in modules)


def all_patches(chunks: list[str]) -> list[Any]:
    stream = import_module("rillmark").HtmlStream()
    return [frame for chunk in chunks for frame in stream.feed(chunk)] + stream.finish()


def output_digests(texts: list[str], size: int) -> list[bytes]:
    """For each text: its events and HTML in every dialect, and its patches."""
    rillmark = import_module("rillmark")
    digests = []
    for text in texts:
        outputs = [all_patches(cut(text, size)), rillmark.to_html(cut(text, size))]
        for dialect in ("commonmark", "gfm", "chat"):
            outputs.append(rillmark.to_html(text, dialect=dialect, unsafe=True))
            outputs += map(rillmark.to_json, rillmark.events(text, dialect=dialect))
        digests.append(hashlib.sha256(ascii(outputs).encode()).digest())
    return digests


def time_jobs(texts: list[str], size: int) -> dict[str, tuple[float, float]]:
    """Each job's seconds, and markdown-it-py's for the same texts."""
    to_html = import_module("rillmark").to_html
    render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    chunked, unit = [cut(text, size) for text in texts], cpu_seconds(Job(render, texts))
    return {
        "speed: whole text": (cpu_seconds(Job(to_html, texts)), unit),
        f"speed: {size}-character chunks": (cpu_seconds(Job(to_html, chunked)), unit),
        "live: patches": (cpu_seconds(Job(all_patches, chunked[::4])), cpu_seconds(Job(render, texts[::4]))),
    }


def compare(builds: list[Path], modules: list[str], texts: list[str], size: int, runs: int) -> None:
    context = multiprocessing.get_context("spawn")
    with (
        ProcessPoolExecutor(1, context, load_build, (builds[0],)) as pure,
        ProcessPoolExecutor(1, context, load_build, (builds[1],)) as compiled,
    ):

        def in_turn(function: Callable[..., Any], *arguments: object) -> list[Any]:
            return [process.submit(function, *arguments).result() for process in (pure, compiled)]

        if in_turn(count_compiled, modules) != [0, len(modules)]:
            sys.exit("the processes did not import the builds under test")
        digests = zip(*in_turn(output_digests, texts, size), strict=True)
        if differing := [number for number, (left, right) in enumerate(digests, 1) if left != right]:
            sys.exit(f"the builds differ on {len(differing)} texts, first on number {differing[0]}")
        print("Both builds give the same events, HTML and patches.\n")
        rounds = [in_turn(time_jobs, texts, size) for _ in range(runs)]
    rows = []
    for name in rounds[0][0]:
        unit = min(times[name][1] for both in rounds for times in both)
        before, after = (min(both[build][name][0] for both in rounds) / unit for build in (0, 1))
        rows.append([name, f"{before:.2f}", f"{after:.2f}", f"{before / after:.2f}x"])
    print_table(["markdown-it-py = 1.0", "Pure Python", "mypyc", "Gain"], rows)


def main() -> None:
    options = benchmark_options(__doc__)
    options.add_argument("--keep", type=Path, help="build in this new folder, and leave it there")
    args = options.parse_args()
    if args.keep and args.keep.exists():
        options.error(f"{args.keep} exists already")
    print(f"{describe_machine()}\n{describe_texts(args.corpus)}", flush=True)
    with tempfile.TemporaryDirectory() as temporary:
        builds = [(args.keep or Path(temporary)).resolve() / name for name in ("pure", "compiled")]
        package = shutil.copytree(copy_package(builds[0]), builds[1] / "rillmark")
        modules = compile_package(package)
        print(f"Compiled {len(modules)} modules. Left out:")
        print(*(f"- {name}: {reason}" for name, reason in LEFT_OUT.items()), sep="\n", flush=True)
        compare(builds, modules, args.corpus, args.chunk, args.runs)


if __name__ == "__main__":
    main()
