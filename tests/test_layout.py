"""The folders form layers, the core stands alone, and all of them are packaged."""

import ast
import json
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CORE = ["containers", "engine", "inline"]
FOLDERS = {"src/rillmark": "rillmark"} | {folder: f"rillmark.{folder}" for folder in [*CORE, "conformance"]}
# A part imports from itself and from later rows only. "" is the public names, and their modules beside them.
LAYERS = [
    ["cli"],
    [""],
    ["conformance"],
    ["serve"],
    ["answers", "document"],
    ["extensions"],
    ["providers", "render", "edits"],
    ["stream"],
    ["dialects.chat"],
    ["dialects.gfm"],
    ["dialects"],
    ["extensions.bridge"],
    ["extensions.api"],
    ["vocabulary"],
    ["engine"],
    ["containers", "inline"],
    ["inline.values"],
    ["_lazy"],
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
INLINE_LIBRARIES = {"markdown_it", "mdit_py_plugins"}
PARTS_WITH_INLINE_RULES = {"inline", "dialects.gfm", "dialects.chat", "extensions", "extensions.bridge"}
SOURCES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(
        ".__init__"
    ): path
    for folder, package in FOLDERS.items()
    for path in (ROOT / folder).rglob("*.py")
}


def part_of(module):
    return max((part for part in DEPTH if f"{module}.".startswith(f"rillmark.{part}.")), key=len, default="")


def imported_names(source):
    """Also those that are imported inside a function, or only for the type checker."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module or ''}.{alias.name}" for alias in node.names)


def may_import(part, name):
    top = name.split(".")[0]
    if top == "rillmark":
        return part_of(name) == part or DEPTH[part_of(name)] > DEPTH[part]
    if top in INLINE_LIBRARIES:
        return part in PARTS_WITH_INLINE_RULES
    # A relative import cannot be searched for, and a bare `import engine` works in a checkout alone.
    return top not in DEPTH


def forbidden_imports(module, source):
    return [name for name in imported_names(source) if not may_import(part_of(module), name)]


def test_imports_run_down_the_layers():
    found = {module: forbidden_imports(module, path.read_bytes()) for module, path in SOURCES.items()}
    assert found
    assert {module: names for module, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("module", "source", "allowed"),
    [
        ("cli.a", "from rillmark import Parser", True),
        ("_html", "from rillmark.engine import events", True),
        ("engine.a", "from rillmark.containers import stack", True),
        ("render.a", "from rillmark import vocabulary", True),
        ("inline.a", "import markdown_it.token", True),
        ("engine.a", "from ..containers import stack", False),
        ("engine.leaves.a", "from . import fence", False),
        ("_html", "from rillmark import cli", False),
        ("conformance.a", "import rillmark", False),
        ("engine.a", "from rillmark import Parser", False),
        ("engine.a", "from rillmark import vocabulary", False),
        ("engine.a", "def late():\n    from rillmark.render import html", False),
        ("engine.a", "import containers.stack", False),
        ("dialects.gfm.a", "from rillmark.dialects.chat import cjk", False),
        ("stream.a", "from rillmark.extensions import citing", False),
        ("render.a", "import rillmark.edits", False),
        ("containers.a", "from rillmark.inline import parser", False),
        ("render.a", "from markdown_it.token import Token", False),
        ("cli.a", "import mdit_py_plugins", False),
    ],
)
def test_the_rule_sees_every_form_of_import(module, source, allowed):
    assert (not forbidden_imports(f"rillmark.{module}", source)) == allowed


def test_no_modules_import_each_other_in_a_circle():
    def module_of(name):
        return name if name in SOURCES else name.rpartition(".")[0]

    imports = {
        module: set(map(module_of, imported_names(path.read_bytes()))) & SOURCES.keys()
        for module, path in SOURCES.items()
    }
    assert set(TopologicalSorter(imports).static_order()) == SOURCES.keys()


def test_the_core_does_not_know_what_is_built_on_it():
    words = re.compile(r"reasoning|citation|target|chat|gfm|footnote|alert", re.IGNORECASE)
    core = [path for module, path in SOURCES.items() if part_of(module) in CORE]
    assert core
    assert [(path.name, word) for path in core for word in words.findall(path.read_text("utf-8"))] == []


def run(script):
    """What the script prints, and the modules of ours that it loads."""
    script += (
        "\nimport json, sys; print(json.dumps([m[9:] for m in sys.modules if m.startswith('rillmark.')]))"
    )
    *printed, loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    return printed, json.loads(loaded)


def test_the_core_parses_with_nothing_else():
    printed, loaded = run("""
from rillmark.engine.commonmark import COMMONMARK
from rillmark.engine.document import Document
from rillmark.engine.limits import Limits
from rillmark.engine.lines import Lines
from rillmark.engine.machine import Machine

machine = Machine(COMMONMARK, Document(COMMONMARK.inline, COMMONMARK.code_start, Limits()))
Lines(machine).feed("> *a*\\n~~~py x\\nb\\n")
machine.finish()
events = machine.drain()
print(*(event.type for event in events), events[1].inlines[0].style, events[3].lang)
""")
    assert printed == ["quote_start paragraph quote_end code_start code_line code_end em py"]
    assert {name.split(".")[0] for name in loaded if not name.startswith("_")} == set(CORE)


@pytest.mark.parametrize(
    ("dialect", "unused"),
    [
        (
            "commonmark",
            ("dialects.gfm", "dialects.chat", "dialects.targets", "stream.sections", "stream.cit"),
        ),
        ("gfm", ("dialects.chat", "dialects.targets", "stream.sections", "stream.cit")),
        ("chat", ("stream.cit", "extensions.bridge", "stream.replay", "engine.preview")),
    ],
)
def test_what_a_text_does_not_use_is_not_loaded(dialect, unused):
    _, loaded = run(f"import rillmark; rillmark.to_html('# A\\n\\n- *b*', dialect={dialect!r})")
    assert "engine.machine" in loaded
    assert [name for name in loaded if name.startswith(unused)] == []


def test_only_the_core_and_conformance_are_packages_at_the_top():
    packages = {path.parent.name for path in ROOT.glob("*/__init__.py")}
    assert packages == {*CORE, "conformance"}


def test_every_package_folder_is_listed_in_pyproject():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    folders = {
        module if path.stem == "__init__" else module.rpartition(".")[0] for module, path in SOURCES.items()
    }
    assert set(setuptools["packages"]) == folders
    assert setuptools["package-dir"] == {package: folder for folder, package in FOLDERS.items()}
