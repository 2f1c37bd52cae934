"""The manual's samples run, the guides' programs do what they say, and every link leads somewhere."""

import ast
import json
import os
import re
import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

import rillmark
from rillmark.serve.page.local_server import LocalServer

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))
PAGES = [README, *sorted(ROOT.glob("docs/*.md")), *GUIDES]
WEB_CHAT = ROOT / "docs/guides/web-chat.md"
ENVIRONMENT = {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
    "PYTHONUTF8": "1",
    "OPENAI_API_KEY": "unused",
    "OPENAI_BASE_URL": "http://127.0.0.1:0",  # No sample can reach the real service.
}


def named(page):
    return str(page.relative_to(ROOT))


@cache
def blocks(page):
    return list(rillmark.code_blocks(page.read_text("utf-8"), dialect="commonmark"))


def samples(page):
    """The Python that is no file of its own."""
    return [block.code for block in blocks(page) if block.lang == "python" and "file" not in block.attributes]


def files(page):
    return {block.attributes["file"]: block.code for block in blocks(page) if "file" in block.attributes}


def transcript(page):
    """Each command of the page's `console` blocks, with what it prints."""
    text = "\n".join(block.code for block in blocks(page) if block.lang == "console")
    return [step.partition("\n")[::2] for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]


def real_model(page):
    """The sample that takes the place of the program's stand-in."""
    return next((sample for sample in samples(page) if "from openai import" in sample), None)


def with_real_model(page):
    (program,) = files(page).values()
    lines = program.split("\n")
    (stand_in,) = (node for node in ast.parse(program).body if getattr(node, "name", None) == "model")
    lines[stand_in.lineno - 1 : stand_in.end_lineno] = [real_model(page)]
    return "\n".join(lines)


def run(command, folder, **environment):
    options = {"cwd": folder, "env": ENVIRONMENT | environment, "encoding": "utf-8", "timeout": 120}
    result = subprocess.run(command, shell=True, capture_output=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def trimmed(text):
    return [line.rstrip() for line in text.rstrip().split("\n")]


@pytest.fixture
def provider():
    """A server that speaks OpenAI's chat completions, and keeps the `prompts` that it got."""

    async def complete(request):
        server.prompts.append((await request.json())["messages"])
        deltas = [{"delta": {"content": "From the **ser"}}, {"delta": {"content": "ver**."}}]
        choices = [*deltas, {"delta": {}, "finish_reason": "stop"}]
        body = "".join(f"data: {json.dumps({'choices': [{'index': 0, **each}]})}\n\n" for each in choices)
        return Response(f"{body}data: [DONE]\n\n", media_type="text/event-stream")

    with LocalServer(Starlette(routes=[Route("/chat/completions", complete, methods=["POST"])])) as server:
        server.prompts = []
        yield server


@pytest.mark.parametrize(
    "page", [page for page in PAGES if set(samples(page)) - {real_model(page)}], ids=named
)
def test_samples_run(page, tmp_path):
    code = "\n\n".join(sample for sample in samples(page) if sample != real_model(page))
    (tmp_path / "sample.py").write_text(code, "utf-8")
    run("python sample.py", tmp_path)


@pytest.mark.parametrize("guide", [guide for guide in GUIDES if guide != WEB_CHAT], ids=named)
def test_a_program_prints_what_its_guide_shows(guide, tmp_path):
    for name, code in files(guide).items():
        (tmp_path / name).write_text(code, "utf-8")
    assert transcript(guide)
    for command, output in transcript(guide):
        assert trimmed(run(command, tmp_path)) == trimmed(output)


@pytest.mark.parametrize(
    "guide", [page for page in PAGES if real_model(page) and page != WEB_CHAT], ids=named
)
def test_a_program_takes_the_real_client(guide, provider, tmp_path):
    (name,) = files(guide)
    (tmp_path / name).write_text(with_real_model(guide), "utf-8")
    command, _ = transcript(guide)[0]
    assert "From the server." in run(command, tmp_path, OPENAI_BASE_URL=provider.url)


CHAT_TWICE = r"""
import re
from app import app
from starlette.testclient import TestClient

with TestClient(app) as client:
    for question in ["100% <sure>?", "Again"]:
        turn = client.post("/ask", json={"question": question}).text
        client.get(re.search('src="(.*?)"', turn)[1])
    print(client.get("/").text)
"""


def test_the_web_chat_runs_with_its_stand_in(tmp_path):
    for name in ("page.html", "chat.py", "app.py"):
        (tmp_path / name).write_text(files(WEB_CHAT)[name].replace("sleep(0.05)", "sleep(0)"), "utf-8")
    (tmp_path / "twice.py").write_text(CHAT_TWICE, "utf-8")
    page = run("python twice.py", tmp_path)
    assert "100% &lt;sure&gt;?" in page and "<rillmark-answer><h2>Message 3</h2>" in page and "<math" in page


@cache
def rendered(page):
    """With the ids that GitHub gives to headings."""
    return MarkdownIt().enable("table").use(anchors_plugin, max_level=6).render(page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each link and image that stays in the project."""
    for path, anchor in re.findall(r'<(?:a href|img src)="([^":#]*)(?:#([^"]*))?"', rendered(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=named)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or f' id="{anchor}"' in rendered(target), f"{named(target)} has no #{anchor}"


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {target for target, _ in links(README)} <= {README}


def test_the_api_page_has_every_public_name():
    words = set(re.findall(r"`(\w+)", (ROOT / "docs/api.md").read_text("utf-8")))
    assert {*rillmark._MODULES, *rillmark.extensions.__all__} - words == set()


def test_the_recording_shows_text_as_it_arrives_and_rests_on_the_last_frame(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    animation = runpy.run_path(str(ROOT / "docs/record_demo.py"))["animation"]
    picture = ElementTree.fromstring(animation("Some **bold** a<b"))
    texts = picture.findall(".//{*}text")
    assert "".join(text.text for text in texts) == "$ rillmark demoSomebolda<b"
    assert [text.text for text in texts if text.get("font-weight") == "bold"] == ["b", "old"]
    assert not picture.findall(".//{*}g[@opacity]")
