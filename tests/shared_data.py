"""Access to ../shared, which holds other people's data and may be absent."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared_path(name):
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is not beside this checkout")
    return path


def read_rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def corpus():
    return [row["text"] for row in read_rows(shared_path("corpus/answers.jsonl"))]


def cut(text, size=4):
    return [text[i : i + size] for i in range(0, len(text), size)]
