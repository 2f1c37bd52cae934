"""The commands work when installed outside the checkout, with the declared dependencies alone.

Installing needs the package index, as it does for a user.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
LEFTOVERS = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info")
# These would lead Python or git back to the checkout, as when the tests run in a git hook.
CHECKOUT_VARIABLES = {"PYTHONPATH", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}


def run(*command, cwd, stdin=""):
    env = {name: value for name, value in os.environ.items() if name not in CHECKOUT_VARIABLES}
    env["GIT_CONFIG_GLOBAL"] = os.devnull
    done = subprocess.run(command, cwd=cwd, env=env, input=stdin, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_project(target):
    """Copy the top-level files and the package folders, without what an earlier build left."""
    for folder in FOLDERS.values():
        shutil.copytree(ROOT / folder, target / folder, ignore=LEFTOVERS)
    for path in ROOT.iterdir():
        if path.is_file() and path.name != ".git":
            shutil.copy(path, target)
    return target


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    tree = copy_project(tmp_path_factory.mktemp("tree"))
    # Given no target, `build` makes the sdist and then builds the wheel from it.
    run(sys.executable, "-m", "build", "--no-isolation", cwd=tree)
    [built] = (tree / "dist").glob("*.whl")
    return built


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    tree = copy_project(tmp_path_factory.mktemp("repository"))
    run("git", "init", cwd=tree)
    run("git", "add", ".", cwd=tree)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Copy", cwd=tree)
    return f"git+{tree.as_uri()}"


@pytest.fixture(scope="module", params=["wheel", "git_url"])
def installed(request, tmp_path_factory):
    """The root of a new virtual environment that holds rillmark."""
    requirement = request.getfixturevalue(request.param)
    home = tmp_path_factory.mktemp("venv")
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python", "--disable-pip-version-check"]
    run(*pip, "install", "--no-compile", requirement, cwd=home)
    return home


def files_under(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in paths if not LEFTOVERS(folder, path.parts)}


def test_the_wheel_has_one_top_level_name(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name.split("/")[0] for name in archive.namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"rillmark"}


def test_every_source_file_and_asset_is_installed(installed):
    [package] = installed.glob("lib/*/site-packages/rillmark")
    assert {f"rillmark/{name}" for name in files_under(package)} == {
        f"{module.replace('.', '/')}/{name}"
        for module, folder in FOLDERS.items()
        for name in files_under(ROOT / folder)
    }


def test_html_reads_a_file(installed, tmp_path):
    (tmp_path / "answer.md").write_text("# 雨\n\n- **a**\n", "utf-8")
    page = run(installed / "bin/rillmark", "html", "answer.md", cwd=tmp_path)
    assert page == "<h1>雨</h1>\n<ul>\n<li><strong>a</strong></li>\n</ul>\n"


def test_events_reads_a_pipe(installed, tmp_path):
    output = run(installed / "bin/rillmark", "events", cwd=tmp_path, stdin="```py\nx = 1\n```\n")
    events = [json.loads(line) for line in output.splitlines()]
    assert all(event["type"] for event in events)
    assert any(event.get("lang") == "py" for event in events)
    assert "x = 1" in output
