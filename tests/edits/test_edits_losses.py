"""A file never loses a line that the answer did not name."""

import random

import pytest
from edit_answers import fence, swap
from edit_projects import FILES, block, changed, outcome, part

from rillmark import plan_edits
from rillmark.edits.counterparts import Counterparts

EXPORT = part("shop.py", "def legacy_export", "str(orders))")
LOOP = part("shop.py", "    result = 0", "return result")
FORMAT = part("cart.js", "function oldFormat", "}\n\n")
REPORT = part("Bank.java", "    @Deprecated", "    }\n")
SHOUT = part("user.rb", "  def shout", "end\n")
INSTALL = part("README.md", "## Install", "yourself.")
#: For each file, a run of lines to leave out, and a real change elsewhere.
RUNS = {
    "shop.py": (EXPORT, ("0.2", "0.25")),
    "cart.js": (part("cart.js", "export function names", "found;\n}"), ("10;", "20;")),
    "main.go": (part("main.go", "func describe", "label\n}"), ("start", "begin")),
    "Bank.java": (REPORT.strip(), ("<= 0", "< 1")),
    "user.rb": (SHOUT.strip(), ("user ", "person ")),
    "site.css": (part("site.css", "#menu", "}"), ("8px", "9px")),
    "index.html": (part("index.html", "<nav>", "</nav>"), ("Welcome", "Welcome back")),
    "compose.yml": (part("compose.yml", "cache:", "always"), ("web:1", "web:2")),
    "package.json": (part("package.json", '"scripts"', "},"), ("1.0.0", "1.1.0")),
    "schema.sql": (part("schema.sql", "CREATE TABLE orders", ");"), ("TEXT", "TEXT NOT NULL")),
    "README.md": (INSTALL, ("small", "tiny")),
    ".env": ("DB=postgres\nPORT=80", ("dev", "prod")),
}
STAND_INS = """\

# el resto sigue igual
// le reste ne change pas
/* Rest wie gehabt */
<!-- 以下同じ -->
-- остальное без изменений
; phần còn lại giữ nguyên
# باقي الكود كما هو
// 나머지는 그대로
// helpers live here
# TODO
…
...
[ ... ]
(geri kalanı aynı)
<the other parts>
"..." : "...",
\"\"\"See the earlier version.\"\"\"
/*\\n * as it was\\n */
pass
KEEP WHAT YOU HAD HERE
⍝ comme avant"""


@pytest.mark.parametrize("stand_in", STAND_INS.split("\n"))
def test_a_run_left_out_is_refused_in_every_language(tmp_path, stand_in):
    for name, (run, change) in RUNS.items():
        text = changed(name, (run, stand_in.replace("\\n", "\n")), change)
        assert name in str(outcome(tmp_path, FILES, block(name, text))).partition(": ")[2][: len(name)], text


NEW = "def extra(order):\n    return order.id"


TEST = "def test_{0}():\n    assert {0}({1}) == {2}\n"
LONG = "The installer asks where to put the files, and remembers that for later. "
LONG += "It needs no rights of an administrator unless you choose a system folder."


@pytest.mark.parametrize(
    ("name", "swaps"),
    [
        *[("shop.py", [(LOOP, f"    {body}")]) for body in ("...", "pass", "return ...", "SAME", "省略")],
        ("shop.py", [(LOOP, "    # wie zuvor\n    return round(result)")]),
        ("shop.py", [(LOOP, "    return sum(item.price for item in items)")]),
        *[
            ("shop.py", [('    return "Hello " + user', f"    {body}")])
            for body in ("...", "# 同上", "return ...", "return user  # igual", "raise NotImplementedError")
        ],
        ("shop.py", [(EXPORT, NEW)]),
        ("shop.py", [(EXPORT, ""), ('greet("you"))\n', f'greet("you"))\n\n\n{NEW}\n')]),
        ("shop.py", [(EXPORT, "from exports import legacy_export")]),
        ("shop.py", [("import os\n", "")]),
        ("shop.py", [("import os\n", "import sys\n")]),
        ("shop.py", [('    """Read the orders."""\n', "")]),
        ("shop.py", [("    print(total(orders))\n", ""), ("0.2", "0.3")]),
        ("shop.py", [('(folder, "orders.txt")', "(...)")]),
        ("cart.js", [(FORMAT, ""), ("oldFormat(reply.total)", "money.format(reply.total)")]),
        ("cart.js", [(FORMAT, "function oldFormat(price) { /* pareil */ }\n")]),
        ("package.json", [(part("package.json", '"scripts"', "},"), '"scripts": { ... },')]),
        ("package.json", [('"test": "jest"', '"lint": "jest"')]),
        ("README.md", [(part("README.md", "Download", "yourself."), "Sin cambios.")]),
        (".env", [("DB=postgres", "CACHE=postgres")]),
        ("requirements.txt", [("flask", "numpy")]),
        ("user.rb", [("  end\nend\n", "  end\n")]),
        ("user.rb", [("  end\nend\n", "  end\n"), ("User\n", "User\n  def size() @name.size end\n")]),
        ("Bank.java", [("    }\n}\n", "    }\n")]),
        ("index.html", [("  </nav>\n", '  <nav class="more">Help</nav>\n')]),
    ],
)
def test_a_block_that_lacks_a_line(tmp_path, name, swaps):
    assert "the block leaves out line" in outcome(tmp_path, FILES, block(name, changed(name, *swaps)))


@pytest.mark.parametrize("prose", ["I removed `legacy_export`.", "Nothing else changed.", "我删除了它。"])
def test_neither_prose_nor_another_file_excuses_a_loss(tmp_path, prose):
    answer = f"{prose}\n\n{block('shop.py', changed('shop.py', (EXPORT, '')))}{block('export.py', EXPORT)}"
    assert "shop.py: the block leaves out lines 21-24" in outcome(tmp_path, FILES, answer)


@pytest.mark.parametrize(
    ("name", "run", "around"),
    [
        *[("shop.py", EXPORT, each) for each in ("# ", "#", "pass  # ", ('"""', '"""'))],
        *[("cart.js", FORMAT.strip(), each) for each in ("// ", "//", ("/*", "*/"), ("/* ", " */"))],
        ("schema.sql", RUNS["schema.sql"][0], "-- "),
        ("index.html", RUNS["index.html"][0], ("<!--", "-->")),
        ("README.md", INSTALL, ("<!--", "-->")),
        (".env", "DB=postgres", "#"),
    ],
)
def test_lines_that_are_commented_out(tmp_path, name, run, around):
    is_prefix = isinstance(around, str)
    hidden = around + run.replace("\n", f"\n{around}") if is_prefix else f"\n{run}\n".join(around)
    assert "leaves out" in outcome(tmp_path, FILES, block(name, changed(name, (run, hidden))))


@pytest.mark.parametrize("at_end", [False, True])
def test_a_sibling_is_no_counterpart(tmp_path, at_end):
    tests = [
        TEST.format(*each) for each in [("add", 1, 2), ("halve", 8, 4), ("negate", 3, -3), ("root", 9, 3)]
    ]
    new = [tests[0], tests[2]]
    new.insert(2 if at_end else 1, TEST.format("square", 5, 25))
    answer = block("t.py", "\n".join([*new, tests[3]]))
    assert ("lines 4-5" if at_end else "line 5") in outcome(tmp_path, {"t.py": "\n".join(tests)}, answer)


def test_only_a_line_nearby_may_both_move_and_change(tmp_path):
    first, second = "from shop.core.orders import load\n", "from shop.data.orders import load\n"
    for count, is_written in ((3, True), (50, False)):
        between = "".join(f"import m{number}\n" for number in range(count))
        result = outcome(tmp_path, {"a.py": first + between}, block("a.py", between + second))
        assert (result == {"a.py": between + second}) == is_written


def test_loosely_alike_lines_must_keep_their_order(tmp_path):
    files = {"a.py": "send(report, boss)\nwait(reply, hours)\n"}
    first, second = "send(notes, boss.desk)", "wait(sign, all.hours.left)"
    assert outcome(tmp_path, files, block("a.py", f"{first}\n{second}")) == {"a.py": f"{first}\n{second}\n"}
    assert "leaves out" in outcome(tmp_path, files, block("a.py", f"{second}\n{first}"))


def test_a_changed_line_stands_for_one_line_only(tmp_path):
    old = "move(arm, 10)\nmove(arm, 10)\nstop()\n"
    assert "leaves out" in outcome(tmp_path, {"a.py": old}, block("a.py", "move(arm, 20)\nstop()"))


def test_a_long_line_may_not_lose_a_sentence(tmp_path):
    assert "leaves out" in outcome(tmp_path, {"a.md": LONG}, block("a.md", LONG.partition(" It")[0]))


@pytest.mark.parametrize(
    ("name", "swaps"),
    [
        *[(name, [change]) for name, (_, change) in RUNS.items()],
        ("shop.py", [('"Hello " + user', 'f"Hello {user}"')]),
        ("shop.py", [("return result", "return round(result * (1 + TAX), 2)")]),
        ("shop.py", [("TAX = 0.2", "TAX = 0.2  # the usual rate")]),
        ("shop.py", [("Read the orders.", "Read all orders from a file.")]),
        ("shop.py", [("orders", "sales")]),
        ("shop.py", [("result", "amount")]),
        ("shop.py", [("item", "row")]),
        ("shop.py", [("    ", "\t"), ('"', "'"), ("\n\n\n", "\n")]),
        ("shop.py", [(EXPORT, ""), ("TAX = 0.2\n", f"TAX = 0.2\n\n\n{EXPORT}\n")]),
        ("shop.py", [(EXPORT, ""), ("TAX = 0.2\n", f"TAX = 0.2\n\n\n{EXPORT}\n"), ("str(orders)", "dump()")]),
        ("shop.py", [("TAX = 0.2\n", "TAX = 0.2\n\n\nclass Store(Protocol):\n    def get(self): ...\n")]),
        ("shop.py", [('(folder, "orders.txt")', '(\n        folder,\n        "orders.txt",\n    )')]),
        ("shop.py", [("TAX = 0.2\n", 'TAX = 0.2\nSMILE = ":)"  # see 1) above\n')]),
        ("cart.js", [("10;\n", "10;\nconst OPEN = /^[:;{]\\(/;\n")]),
        ("site.css", [("{\n  ", "{ "), (";\n  ", "; "), (";\n}", "; }")]),
        ("site.css", [("black", "white")]),
        ("package.json", [('"MIT"', '"Apache-2.0",\n  "private": true')]),
        ("README.md", [("it.\nThen run", "it. Then\nrun"), ("MIT", "MIT\n\n1) Keep this notice")]),
        ("README.md", [("Download", "- Download"), ("Then", "- Then")]),
        ("README.md", [("## Install", "## Installation")]),
        (".env", [("postgres", "sqlite:///shop.db")]),
        ("requirements.txt", [("3.0", "3.1"), ("2.31", "2.32\nnumpy")]),
    ],
)
def test_a_block_that_adds_moves_and_changes_lines(tmp_path, name, swaps):
    text = changed(name, *swaps)
    assert outcome(tmp_path, FILES, block(name, text)) == FILES | {name: text}


def test_a_comment_may_become_code(tmp_path):
    assert outcome(tmp_path, {"a.ini": "# port = 80\n"}, block("a.ini", "port = 80")) == {
        "a.ini": "port = 80\n"
    }


def test_the_refusal_lists_the_lines_and_tells_the_model_what_to_send(tmp_path):
    text = changed("shop.py", (EXPORT, ""), ("import os\n", ""))
    assert outcome(tmp_path, FILES, block("shop.py", text)) == (
        "line 1: shop.py: the block leaves out line 2 ('import os'),"
        " lines 21-24 (from 'def legacy_export(orders, folder):')."
        " Keep every line, or send a diff or a SEARCH/REPLACE that names the lines to remove or rewrite"
    )


def test_the_caller_allows_a_loss_for_one_path_or_for_all(tmp_path):
    text = changed("shop.py", (EXPORT, ""))
    for whole_files in (False, ["cart.js"]):
        assert "leaves out" in outcome(tmp_path, FILES, block("shop.py", text), whole_files=whole_files)
    for whole_files in (True, ["./shop.py"]):
        for answer in (block("shop.py", text), "shop.py\n" + fence("python", text[:-1])):
            assert outcome(tmp_path, FILES, answer, whole_files=whole_files)["shop.py"] == text
    with pytest.raises(TypeError):
        plan_edits("", tmp_path, whole_files="shop.py")


@pytest.mark.parametrize(
    "answer",
    [
        "Add this to `shop.py`:\n" + fence("python", NEW),
        "Voilà pour `shop.py` :\n" + fence("python", NEW),
        "For example:\n" + fence("python", "# shop.py", NEW),
        "shop.py\n" + fence("python", "    return 1"),
        "shop.py\n" + fence("python", EXPORT),
        "shop.py\n" + fence("python"),
        fence("python file=shop.py", "<< SEARCH", "TAX = 0.2", "==", "TAX = 0.3", ">> REPLACE"),
        block("shop.py", "TAX = 0.3\n# ... existing code ..."),
    ],
)
def test_allowing_all_paths_makes_no_file_of_a_snippet(tmp_path, answer):
    assert isinstance(outcome(tmp_path, FILES, answer, whole_files=True), str)


@pytest.mark.parametrize("whole_files", [False, True])
@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("shop.py", "    return result", "-    return result\n+    return 0", "diff's marks"),
        ("shop.py", "    return result", "    - return result", "diff's marks"),
        ("shop.py", "import os", "import os\n+import sys", "diff's marks"),
        ("compose.yml", "    image: web:1", "-    image: web:1", "diff's marks"),
        ("README.md", "MIT", "- MIT\n+ BSD", "diff's marks"),
        ("README.md", "MIT", "MIT\n+Or BSD, as you choose.", "diff's marks"),
        ("cart.js", "10;\n", "10;\nfunction more() {\n  go();\n", "a } is missing"),
        ("cart.js", "10;\n", "10;\n}\n", "a { is missing"),
        ("shop.py", 'greet("you"))', 'greet("you")', "a ) is missing"),
        ("package.json", '"MIT"', '["MIT"', "a ] is missing"),
    ],
)
def test_a_damaged_file(tmp_path, name, old, new, cause, whole_files):
    assert cause in outcome(tmp_path, FILES, block(name, changed(name, (old, new))), whole_files=whole_files)


@pytest.mark.parametrize(
    ("name", "old", "more"),
    [
        ("a.m", "@interface A\n", "+ (id)make;\n@end\nvoid f();\n"),
        ("a.py", "x = 1\n", 'PATCH = """\n-y = 1\n+y = 2\n"""\n'),
        ("a.js", "total = one\n", "  + two\n"),
        ("a.md", "x = 1\n", "+ an item\n"),
        ("a.md", "x = 1\n", "~~~diff\n-x = 1\n+x = 2\n~~~\n"),
        ("a.yml", "a: 1\n", "---\n- b\n"),
        ("a.sh", "case $1 in\n  a) go ;;\n", "  b) stop ;;\n"),
    ],
)
def test_signs_and_brackets_of_the_files_own(tmp_path, name, old, more):
    assert outcome(tmp_path, {name: old}, block(name, old + more)) == {name: old + more}


SECTION = INSTALL.replace("Then", "Restart the terminal.\nThen").split("\n")


@pytest.mark.parametrize(
    "answer",
    [
        fence("py shop.py:13-18", "def total(items):", "    # el resto sigue igual"),
        swap(LOOP.split("\n"), ["    # 其余不变", "    return result"], "py file=shop.py"),
        swap(LOOP.split("\n"), ["    pass  # removed"], "py file=shop.py"),
        swap(EXPORT.split("\n"), ["def legacy_export(orders, folder): ..."], "py file=shop.py"),
        swap(FORMAT.strip().split("\n"), ["function oldFormat(price) { /* pareil */ }"], "js file=cart.js"),
        fence("diff shop.py", "@@", *(f"-{line}" for line in EXPORT.split("\n")), "+# comme avant"),
        swap(SECTION, ["## Setting up", "", "The steps stay the same."], "md file=a.md"),
        swap(SECTION, ["Setting up", "==========", "其余不变。"], "md file=a.md"),
        swap([LONG * 2], ["Comme avant."], "md file=b.md"),
        fence("md a.md:2-6", "Rest wie gehabt."),
    ],
)
def test_a_remark_in_the_place_of_named_lines(tmp_path, answer):
    files = FILES | {"a.md": "\n".join(["# Tool", *SECTION]), "b.md": LONG * 2}
    assert "an elision stands in" in outcome(tmp_path, files, answer)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("shop.py", EXPORT, ""),
        ("shop.py", EXPORT, "# " + EXPORT.replace("\n", "\n# ")),
        ("shop.py", LOOP, "    pass"),
        ("shop.py", LOOP, "    kinds: tuple[int, ...]"),
        ("shop.py", LOOP, "    # One pass will do.\n    return sum(item.price for item in items)"),
        ("shop.py", LOOP, "    # Billing has added it up.\n    return result.cached"),
        ("shop.py", LOOP, '    raise Busy("wait ...")'),
        ("README.md", INSTALL, "## Setting up\n\nGet it with pip.\nThat is all there is to it."),
        ("README.md", "A small shop.", "It sells pens."),
    ],
)
def test_a_search_may_remove_or_rewrite_what_it_names(tmp_path, name, old, new):
    answer = swap(old.split("\n"), new.split("\n"), f"text file={name}")
    assert outcome(tmp_path, FILES, answer) == FILES | {name: changed(name, (old, new))}


DELETE = fence("", "*** Begin Patch", "*** Delete File: .env", "*** End Patch")


@pytest.mark.parametrize(
    "answer",
    [
        fence("text .env:1-5", "KEY=abc"),
        DELETE + block(".env", "KEY=abc"),
        DELETE + swap([], ["KEY=abc"], "text file=.env"),
        DELETE + fence("diff", "--- /dev/null", "+++ b/.env", "@@", "+KEY=abc"),
    ],
)
def test_a_whole_file_in_another_form(tmp_path, answer):
    assert "leaves out lines 2-5" in outcome(tmp_path, FILES, answer)
    assert outcome(tmp_path, FILES, answer, whole_files=True)[".env"] == "KEY=abc\n"


def test_a_file_that_is_deleted_and_added_again_is_no_quotation(tmp_path):
    assert outcome(tmp_path, FILES, DELETE + block(".env", FILES[".env"])) == FILES


def test_a_miscounted_range_shows_in_the_brackets(tmp_path):
    assert "a } is missing" in outcome(tmp_path, FILES, fence("js cart.js:5-6", "  return cents;"))
    both = fence("js cart.js:4-4", "  try {", "  const cents = 1;") + fence("js cart.js:6-6", "} finally {}}")
    assert "finally" in outcome(tmp_path, FILES, both)["cart.js"]


@pytest.mark.parametrize("old_lines", [20, 1000])
def test_each_line_is_compared_with_few_others(tmp_path, monkeypatch, old_lines):
    pairs = []
    monkeypatch.setattr(Counterparts, "_shared", lambda self, *pair: pairs.append(pair) or set())
    old = "".join(f"old({number})\n" for number in range(old_lines))
    new = "".join(f"new[{number}]\n" for number in range(1000))
    (tmp_path / "a.py").write_text(old)
    assert plan_edits(block("a.py", new), tmp_path).problems
    assert len(pairs) < 60 * (old_lines + 1000)


def generated_file(rng):
    words = ["order", "price", "count", "name", "user", "total", "index", "value"]
    shapes = [
        ("f.py", "def {}(x):", "    {} = {}(x, {})", "", "# {}"),
        ("f.js", "function {}(x) {{", "  const {} = {}(x, {});", "}", "// {}"),
        ("f.lua", "function {}(x)", "  local {} = {}(x, {})", "end", "-- {}"),
        ("f.yaml", "{}:", "  {}: {} {}", "", "# {}"),
        ("f.md", "## {}", "The {} of a {} is {}.", "", "<!-- {} -->"),
    ]
    name, head, row, tail, comment = rng.choice(shapes)
    lines = []
    for number in range(rng.randint(2, 8)):
        lines.append(head.format(f"{rng.choice(words)}_{number}"))
        lines += [row.format(*rng.sample(words, 2), rng.randrange(9)) for _ in range(rng.randint(1, 6))]
        lines += [tail, ""] if tail else [""]
    return name, lines[:-1], comment


def test_no_fragment_and_no_elision_costs_a_file_content(tmp_path):
    rng = random.Random(11)
    for _ in range(300):
        name, lines, comment = generated_file(rng)
        (tmp_path / name).write_text("\n".join([*lines, ""]))
        start, end = sorted(rng.sample(range(len(lines) + 1), 2))
        remark = rng.choice(["...", comment.format("".join(rng.choices("abcdé字ж ", k=12)).strip() or "x")])
        blocks = [lines[start:end]]
        if any(char.isalnum() for char in "".join(lines[start:end])):
            blocks.append([*lines[:start], rng.choice(["", "  ", "    "]) + remark, *lines[end:]])
            blocks += [["first(1)", *blocks[-1]]] if start > 2 else []
        if sum(map(bool, lines[start:end])) > 1:
            blocks.append(lines[:start] + lines[end:])
        for rows in blocks:
            plan = plan_edits(block(name, "\n".join(rows)), tmp_path)
            is_whole = list(filter(None, rows)) == list(filter(None, lines))
            assert plan.problems or is_whole, "\n".join([*lines, "=====", *rows])


def test_a_listed_file_may_show_markers(tmp_path):
    text = "# Edits\n\nWrite so:\n\n<<<<<<< SEARCH\n=======\n>>>>>>> REPLACE\n"
    assert "outside" in outcome(tmp_path, {}, block("e.md", text))
    assert outcome(tmp_path, {}, block("e.md", text), whole_files=["e.md"]) == {"e.md": text}


@pytest.mark.parametrize("whole_files", [True, ["a.py"]])
@pytest.mark.parametrize("remark", ["# g and h as before", "# Rest bleibt gleich"])
@pytest.mark.parametrize("rest", ["def g():\n    return 2\n\ndef h():\n    return 3\n", "g = 2\nh = 3\n"])
def test_a_whole_file_may_not_put_a_remark_for_code(tmp_path, whole_files, remark, rest):
    files, kept = {"a.py": f"def f():\n    return 1\n\n{rest}"}, "def f():\n    return 10\n"
    assert remark in outcome(tmp_path, files, block("a.py", f"{kept}\n{remark}\n"), whole_files=whole_files)
    assert outcome(tmp_path, files, block("a.py", kept), whole_files=whole_files) == {"a.py": kept}
