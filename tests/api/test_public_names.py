"""The public names load on first use, and the stub and the manual know them all."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rillmark

ROOT = Path(__file__).resolve().parents[2]


def test_the_stub_declares_what_the_package_loads():
    imports = ast.parse((ROOT / "src/rillmark/__init__.pyi").read_text("utf-8")).body
    assert {alias.name: line.module for line in imports for alias in line.names} == rillmark._MODULES


def test_every_name_loads_and_is_in_the_manual():
    words = set(re.findall(r"\w+", " ".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))))
    assert [name for name in rillmark._MODULES if getattr(rillmark, name) and name not in words] == []


def test_the_public_packages_need_no_import_of_their_own():
    script = "import rillmark; print(rillmark.extensions.tag.__name__, rillmark.conformance.run.__name__)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "tag run\n"


def test_an_unknown_name():
    with pytest.raises(AttributeError, match="to_htm"):
        _ = rillmark.to_htm


def test_making_html_loads_no_heavy_library():
    script = "import sys, rillmark; rillmark.to_html('*a*'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "markdown_it" in loaded
    assert not {"rich", "pygments", "asyncio", "starlette", "latex2mathml"} & set(loaded)


@pytest.mark.parametrize(
    ("use", "package", "extra"),
    [
        ("mathml", "latex2mathml", "web"),
        ("LocalPage()", "starlette", "web"),
        ("AnswerHub().app()", "starlette", "web"),
        ("AnswerWidget", "textual", "textual"),
    ],
)
def test_a_missing_package_names_its_extra(use, package, extra):
    script = f"import sys, rillmark; sys.modules[{package!r}] = None; rillmark.{use}"
    assert (
        f"pip install '.[{extra}]'"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )
