"""benchmarks/rules.py can switch off every rule of the chat dialect."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from rillmark.dialects.chat import fence

ROOT = Path(__file__).parents[2]
#: Files that hold parts of other rules, or the table itself.
NO_RULES = {"__init__", "dialect", "open_runs", "table_cells", "tex_or_text"}
EXAMPLES = re.findall(r"(?ms)^````example\n(.*?)^\.$", (ROOT / "docs/dialects.md").read_text("utf-8"))


@pytest.mark.skipif(not fence.__file__.endswith(".py"), reason="compiled code cannot be patched")
def test_each_rule_has_a_switch_that_changes_an_example_of_the_manual(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    rules = import_module("rules")
    files = {path.stem for path in (ROOT / "src/rillmark/dialects/chat").glob("*.py")}
    assert set(rules.RULES) == files - NO_RULES | {"reasoning_tags"}
    usual = rules.pages(EXAMPLES)
    assert [name for name in rules.RULES if not rules.changes(name, EXAMPLES, usual)] == []
    assert rules.pages(EXAMPLES) == usual
