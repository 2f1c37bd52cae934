"""The manual's Python samples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import rillmark

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page):
    blocks = rillmark.code_blocks(page.read_text("utf-8"), dialect="commonmark")
    return [block.code for block in blocks if block.lang == "python"]


@pytest.mark.parametrize("page", [page for page in PAGES if samples(page)], ids=lambda page: page.name)
def test_samples_run(page, tmp_path):
    script = tmp_path / "sample.py"
    script.write_text("\n\n".join(samples(page)), "utf-8")
    result = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, timeout=120)
    assert result.returncode == 0, result.stderr.decode()


def test_links_between_pages():
    for page in PAGES:
        html = rillmark.to_html(page.read_text("utf-8"), dialect="commonmark")
        for target in re.findall(r'href="([^":#]+)[#"]', html):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
