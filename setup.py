"""With RILLMARK_COMPILE=1, as under `make wheel`, mypyc compiles the hot modules."""

import contextlib
import os
import shutil
import sys
import tomllib
from pathlib import Path

from setuptools import setup

#: Paths within the installed package.
HOT = """
    containers/*.py engine/**/*.py inline/*.py dialects/**/*.py stream/**/*.py
    extensions/api/block_rules.py extensions/api/tags.py extensions/front_matter_block.py
    providers/fields.py providers/framing.py providers/plain_deltas.py providers/reader.py
    render/footnotes.py render/layout/item_numbers.py render/html/**/*.py
"""
#: These subclass what mypyc cannot, or are read and subclassed by users, or seldom run.
INTERPRETED = """
    containers/events.py
    engine/commonmark.py engine/errors.py engine/events.py engine/grammar.py engine/limits.py
    inline/compiling.py inline/library.py inline/nodes.py inline/patterns.py inline/state.py inline/values.py
    dialects/*.py dialect.py alerts.py details.py
    stream/code_blocks.py stream/event_list.py stream/filters.py stream/json_form.py stream/nesting.py
    stream/options.py stream/parts.py stream/previews.py stream/replay.py stream/tree*.py
    stream/whole_answer.py
    render/html/assets.py render/html/highlight.py render/html/hooks.py
    render/html/live/view.py render/html/options.py
    __init__.py
"""


def compiled_modules():
    from mypyc.build import mypycify

    staging = Path("build/mypyc").resolve()
    # mypy needs the folders where they are installed: inside one package.
    shutil.rmtree(staging / "rillmark", ignore_errors=True)
    folders = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
    for package, folder in folders.items():
        shutil.copytree(
            folder, staging / package.replace(".", "/"), ignore=shutil.ignore_patterns("__pycache__", "*.pyi")
        )
    with contextlib.chdir(staging):
        hot = {path for pattern in HOT.split() for path in Path("rillmark").glob(pattern)}
        paths = sorted(path.as_posix() for path in hot if not any(map(path.match, INTERPRETED.split())))
        modules = mypycify(
            paths, group_name="rillmark._compiled", debug_level="0", target_dir=str(staging / "c")
        )
    if sys.platform == "linux":
        for module in modules:
            # Most of the time goes in calls to the interpreter.
            module.extra_compile_args = [*module.extra_compile_args, "-fno-plt"]
    return modules


setup(ext_modules=compiled_modules() if os.environ.get("RILLMARK_COMPILE") else [])
