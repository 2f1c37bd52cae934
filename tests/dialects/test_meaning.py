"""The chat dialect keeps what an answer says. Each kind stands beside the near twins that must stay."""

import html
import re

import pytest
from readings import outline, page_of, taken_back

import rillmark

#: Only later text tells whether these stars are markup, so the preview has to guess.
DECIDED_LATE = ("def f", "Take char", "Merge", "Call handlers", "*so 2", "**Step 1", "**yes", "[1]: ")
AS_WRITTEN = r"""
Volume is 2*3*4 = 24.
So p = (1/6)*(5/6)*(1/6).
The range is (m - z*s, m + z*s).
a*b*c and 1.5*2.25*.5 and 3*-2*x
2 * 3 * 4 and 2 ** 8 and 3 ** 2
base*height*(1/2) or rate*time*2
length*width*height, or price*qty + tax*rate
2**8 and 2**16, x**2 + y**2, (a+b)**2 - (a-b)**2
2**(n-1) + 2**n and 10**-3 or 10**-6
a[i]*b[i] + a[j]*b[j], 2*π*r, 5%*3*$4, 4!*3!*2!
10cm*20cm*30cm and 3米*4米*5米
Use *.py and *.js, src/*.py or lib/*.js, and src/**/*.ts or **/*.md
Match *.*, a/*/b/*/c, src/**, lib/**, test_*.py and spec_*.js
COUNT(*) over COUNT(*), "*" or "*"
Try .*foo.* or ^a.*b.*c$ and */5 or */10
def f(*args, **kwargs) calls g(*args, **kwargs)
Take char** a and char** b, or char **argv, char **envp
Merge {**a, **b} with **kwargs and **options
The ** operator and the ** syntax
Edit pkg/__init__.py and check __name__.
if __name__ == "__main__": obj.__dict__, __post_init__ and __radd__
Call __frob__() or a.__frob__, in x/__frob__/y
See __FILE__, __VA_ARGS__ and __pycache__/
Saved to C:\work\_out\.cache\*.txt
In C:\Program Files (x86)\My App\_data\.x and D:\ or "C:\temp\" (E:\a\)
C:\Users\<name>\.ssh and C:\Users\[you]\_x and C:\$Recycle.Bin\#1
On \\server\share\_a\.b, \\wsl$\Ubuntu, \\?\C:\_x, \\.\pipe\_p and \\10.0.0.1
In %APPDATA%\.app\_x or $env:USERPROFILE\.ssh or HKLM\Software\_a
Run .\_build\.x or ..\..\_y or ~\.config
In src\_build\out, app\.venv, pkg\__init__.py and logs\*.txt
Delete C:\tmp\* and C:\log\*
See C:\my docs\_x\!y and site\.hidden
Look in C:\temp\
Call handlers[i](a, b.c) or read [this](see notes.md) and [that](not a link)
Use \begin{cases} and \end{cases} for that.
#42 is open
#travel #food
##ing is a token
##42
#include <a.h>
Fact [1][2].
""".strip().split("\n")


@pytest.mark.parametrize("text", AS_WRITTEN)
def test_shows_as_written(text):
    assert html.unescape(page_of(text)) == f"<p>{text}</p>"
    assert taken_back(text) == [] or text.startswith(DECIDED_LATE)


INLINE = [
    ("An *un*likely *n*th case.", "An <em>un</em>likely <em>n</em>th case."),
    ("un*believ*able, walk*ed* on", "un<em>believ</em>able, walk<em>ed</em> on"),
    ("次は*設定*を開く。", "次は<em>設定</em>を開く。"),
    ("*so 2*3 is six* and **2**8 it is**", "<em>so 2*3 is six</em> and <strong>2**8 it is</strong>"),
    (
        "**2*3*4** and **M**eiji, **1**st",
        "<strong>2*3*4</strong> and <strong>M</strong>eiji, <strong>1</strong>st",
    ),
    ("**Step 1**and**Step 2**", "<strong>Step 1</strong>and<strong>Step 2</strong>"),
    ("**Title**(note) *Book*[3]", "<strong>Title</strong>(note) <em>Book</em>[3]"),
    (
        "**yes**/**no** *a*/*b* **.env**",
        "<strong>yes</strong>/<strong>no</strong> <em>a</em>/<em>b</em> <strong>.env</strong>",
    ),
    ("**src/**, **/api/users** *Done.*", "<strong>src/</strong>, <strong>/api/users</strong> <em>Done.</em>"),
    ('"*a*" (*b*) **"c"**', '"<em>a</em>" (<em>b</em>) <strong>"c"</strong>'),
    ("This is __very important__.", "This is <strong>very important</strong>."),
    (
        "__bold__, __Note__: __yes__/__no__",
        "<strong>bold</strong>, <strong>Note</strong>: <strong>yes</strong>/<strong>no</strong>",
    ),
    ("**__init__** and _a_", "<strong>__init__</strong> and <em>a</em>"),
    (r"Write \*this\* and snake\_case\_name, 2\*3, a\.b.", "Write *this* and snake_case_name, 2*3, a.b."),
    (r"C:\\a\\b and \\\\host\\x, A:\_\_\_", r"C:\a\b and \\host\x, A:___"),
    (r"C:\temp and snake\_case", r"C:\temp and snake_case"),
    (r"**C:\a\_b\** *D:\c*", r"<strong>C:\a\_b\</strong> <em>D:\c</em>"),
    (r"C:\a<br>A:\(x\)", r'C:\a<br />A:<span class="math inline">x</span>'),
    ("a word\\\nmore", "a word<br />more"),
    ("**Note: **keep it", "<strong>Note:</strong> keep it"),
    ("**Note: ** keep **this**", "<strong>Note:</strong> keep <strong>this</strong>"),
    ("** Note:** a ** Other: **b", "<strong>Note:</strong> a <strong>Other:</strong> b"),
    ("** all of it **", "<strong>all of it</strong>"),
    ("It is ** Paris **.", "It is <strong>Paris</strong>."),
    ("a **bold **word, **Two\u202f**x", "a <strong>bold</strong> word, <strong>Two</strong>\u202fx"),
    ("***Note: ***a __Tip: __b", "<em><strong>Note:</strong></em> a <strong>Tip:</strong> b"),
    ('**"a"**b and **50%**of', '<strong>"a"</strong>b and <strong>50%</strong>of'),
    ("**a **b** c**", "<strong>a b c</strong>"),
    ("[**Note: **a](/u)", '<a href="/u"><strong>Note:</strong> a</a>'),
    ("See [plan](docs/road map.md).", 'See <a href="docs/road%20map.md">plan</a>.'),
    ('[plan](My Plan (2).pdf "t")', '<a href="My%20Plan%20(2).pdf" title="t">plan</a>'),
    ("[plan](https://a.example/b c)", '<a href="https://a.example/b%20c">plan</a>'),
    ("See [a.py](a.py:12).", 'See <a href="./a.py:12">a.py</a>.'),
    ("[make](Makefile:3-5) [me](tel:12)", '<a href="./Makefile:3-5">make</a> <a href="tel:12">me</a>'),
    ("From https://a.example/x[1][2].", 'From <a href="https://a.example/x">https://a.example/x</a>[1][2].'),
    ("https://a.example/?b[1]=2", '<a href="https://a.example/?b%5B1%5D=2">https://a.example/?b[1]=2</a>'),
    ("See <https://a.example>", 'See <a href="https://a.example">https://a.example</a>'),
    (
        "[1]: /a\n[2]: /b\n\nSo [1][2][3] [see][2]",
        'So [<a href="/a">1</a>][<a href="/b">2</a>][3] <a href="/b">see</a>',
    ),
    ("So [1][2].\n\n[1]: /a\n[2]: /b", 'So [<a href="/a">1</a>][<a href="/b">2</a>].'),
    ("Use ```ls -l``` here.", "Use <code>ls -l</code> here."),
]


@pytest.mark.parametrize(("text", "inner"), INLINE)
def test_inline(text, inner):
    assert html.unescape(page_of(text)) == f"<p>{inner}</p>"
    assert taken_back(text) == [] or text.startswith(DECIDED_LATE)


@pytest.mark.parametrize("text", ["长*宽*高", "总价=单价*数量*折扣", "2 *3* 4"])
def test_products_that_only_their_end_tells_from_emphasis(text):
    assert page_of(text) == f"<p>{text}</p>"


@pytest.mark.parametrize("address", ["javascript:1", "javascript:1 + a.js", "javascript:a b.js", "data:1"])
def test_no_script_becomes_a_link(address):
    assert "href" not in page_of(f"[go]({address})")


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("1. One\n  - sub\n2. Two", "[1:One[sub];Two]"),
        ("1. a\n - b\n - c\n   - d\n2. e", "[1:a[b;c[d]];e]"),
        ("1. a\n  1. b\n  2. c\n2. d", "[1:a[1:b;c];d]"),
        ("*   a\n  * b\n*   c", "[a[b];c]"),
        ("10. a\n  - b\n\n    c\n11. d", "[10:a[b¶c];d]"),
        ("1. a\n\n  b\n2. c", "[1:a¶b;c]"),
        ("1. a:\n- b\n- c\n\n2. d:\n- e", "[1:a:[b;c];d:[e]]"),
        ("1. a\n- b", "[1:a][b]"),
        ("1. a:\n\n- b", "[1:a:][b]"),
        ("- a\n - b\n- c", "[a;b;c]"),
        ("1. a\n  2. b\n 3. c", "[1:a;b;c]"),
        ("**3. Mix:**\n    * Heat the water.\n    * Stir.", "3. Mix:[Heat the water.;Stir.]"),
        ("The steps:\n\n    1. Collect **data**\n    2. Clean it", "The steps:[1:Collect data;Clean it]"),
        ("# T\n\t- a\n\t\t- b\n\t- c\n\nd", "T[a[b];c]d"),
        ("- a\n        - b\n        - c\n- d", "[a[b;c];d]"),
        ("Run:\n\n    make all", "Run:{make all}"),
        ("Set:\n\n    - name: a\n    - name: b", "Set:{- name: a\n- name: b}"),
        ("Run:\n\n    a\n    - b", "Run:{a\n- b}"),
        ("So\n    + a\n    + b", "So[a;b]"),
        ("x = a\n    + b\n    + c", "x = a\n+ b\n+ c"),
        ("So:\n\n    3. Go on\n    4. End", "So:[3:Go on;End]"),
        ("See:\n\n    + a", "See:{+ a}"),
        ("1. Plan\n\xa0\xa0 - scope\n\xa0\xa0 - dates\n2. Do", "[1:Plan[scope;dates];Do]"),
        ("- a\n\xa0\xa0- b\n\xa0\xa0\xa0\xa0- c\n\n\xa0\xa0d", "[a[b[c]]d]"),
        ("a\n\u2003\u2003• b\n\u2003\u2003• c", "a[b;c]"),
        ("-\xa0a\n-\xa0b\n\n1.\u3000c", "[a;b][1:c]"),
        ("**More:**\n3. a\n4. b", "More:[3:a;b]"),
        ("There are\n14. That is all.", "There are\n14. That is all."),
    ],
)
def test_lists(text, shape):
    assert outline(text) == shape
    assert taken_back(text) == []


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("Here it is:```python\nx = 1\n```\nDone **now**.", "Here it is:{x = 1}Done now."),
        ("One\nand two. ```\nx\n```\nb", "One\nand two.{x}b"),
        ("Here is the code ```py\nx\n```", "Here is the code{x}"),
        ("1. Run: ```sh\n   a\n     b\n   ```\n2. c", "[1:Run:{a\n  b};c]"),
        ("1. Run: ```sh\na\n```\n2. c", "[1:Run:{a};c]"),
        ("> 例：```py\n> x\n> ```", "例：{x}"),
        ('```json{"ok": true}```', '{{"ok": true}}'),
        ("```python print(1)```\nb", "{print(1)}b"),
        ("```bash ls -l```", "{ls -l}"),
        ("```python main.py```", "python main.py"),
        ('```json{\n"a": 1}\n```', '{{\n"a": 1}}'),
        ("```json {1,3}\n1\n```", "{1}"),
        ("A:```\n\nb\n```\nc", "A:{b}c"),
        ('```py\n  """\n  ```\n\n  x\n  ```\n  """\n```\nb', '{  """\n  ```\n\n  x\n  ```\n  """}b'),
        ('```sh\necho "Run:\n```\nx\n```\n"\n```\nb', '{echo "Run:\n```\nx\n```\n"}b'),
        ("```go build```", "go build"),
        ("```ls -l```", "ls -l"),
        ("```yaml\na: |\n  b\n  ```\n  c\n  ```\nd: [e]\n```\nf", "{a: |\n  b\n  ```\n  c\n  ```\nd: [e]}f"),
        ("```yml\n- a: >-\n   ```sh\n   c\n   ```\n```\nf", "{- a: >-\n   ```sh\n   c\n   ```}f"),
        ("```yaml\na: |\n  b\n```\nf", "{a: |\n  b}f"),
        ('```rust\nlet s = r#"\n```\na\n```\n"#;\n```\nf', '{let s = r#"\n```\na\n```\n"#;}f'),
        ("```js\nlet s = `\n```sh\na\n```\n`;\n```\nf", "{let s = `\n```sh\na\n```\n`;}f"),
        ("```js\nlet s = `\na`;\n```\nf", "{let s = `\na`;}f"),
        ("1. Build:\n   ```make\n   all:\n\tcc a.c\n   \tld\n   ```", "[1:Build:{all:\n\tcc a.c\n\tld}]"),
        ("1. a\n\t```py\n\tif b:\n\t\tc\n\t```", "[1:a{if b:\n\tc}]"),
        ("- a\n    ```py\n  if b:\n    c\n    ```", "[a{if b:\n  c}]"),
        ("1. a\n  ```py\n  if b:\n      c\n  ```\n2. d", "[1:a{if b:\n    c};d]"),
        ("1. a\n        ```py\n        if b:\n          c\n        ```\n2. d", "[1:a{if b:\n  c};d]"),
        ("1. a\n\xa0\xa0\xa0```py\n\xa0\xa0\xa0b\n\xa0\xa0\xa0```\n2. d", "[1:a{b};d]"),
    ],
)
def test_fences(text, shape):
    assert outline(text) == shape
    assert taken_back(text) == []


@pytest.mark.parametrize(
    "text",
    ["Start with ```python\nand go on.", "Type this: ```\n\nNext.", "a ```b\nc: ```\nd", "It ends:```py"],
)
def test_backticks_that_open_no_fence(text):
    assert "<pre>" not in page_of(text)


def test_a_closer_right_after_a_block_scalar():
    assert outline("```yaml\na: |\n  b\n  ```\n\nText.\n\n```sh\nc\n```") == "{a: |\n  b}Text.{c}"


@pytest.mark.parametrize(
    ("before", "tex", "after", "kind"),
    [
        ("", "\\begin{aligned}\nu &= 2 \\\\\nv &= 3\n\\end{aligned}", "", "block"),
        ("So:\n", "\\begin{cases}\n1 & x \\\\\n0 & if it is odd\n\\end{cases}", "\nb", "block"),
        (
            "",
            "\\begin{bmatrix}\n1\n\\end{bmatrix} = \\begin{Bmatrix}\n2 \\\\\n- 3\n\\end{Bmatrix}",
            "",
            "block",
        ),
        ("f = ", "\\begin{cases}\n1 & x \\\\\n- 1 & y\n\\end{cases}", " so", "inline"),
        ("$", "M = \\begin{pmatrix}\n1 & 0 \\\\\n0 & 1\n\\end{pmatrix}", "$", "inline"),
        ("So $\n", "\\begin{vmatrix}\n1 \\\\\n+ 2\n\\end{vmatrix}", "\n$.", "inline"),
    ],
)
def test_environments(before, tex, after, kind):
    text = before + tex + after
    found = re.findall(r'(?s)class="math (\w+)">(.*?)</', rillmark.to_html(text))
    assert found == [(kind, html.escape(tex))]
    assert "$" not in page_of(text)
    assert taken_back(text) == []


@pytest.mark.parametrize("row", ["| :--- | : |", "|:-||", "|:—|——|", "|:--+--|", "| :- - | == |", ":-- | :"])
def test_sloppy_delimiter_rows(row):
    text = f"| a | b |\n{row}\n| c | d |"
    assert '<td align="left">c</td>' in page_of(text)
    assert taken_back(text) == []


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("###安装步骤\n先下载。", "<h3>安装步骤</h3><p>先下载。</p>"),
        ("##Title", "<h2>Title</h2>"),
        ("###1. C# basics", "<h3>1. C# basics</h3>"),
        ("####**Bold**", "<h4><strong>Bold</strong></h4>"),
    ],
)
def test_headings_without_a_space(text, page):
    assert page_of(text) == page
    assert taken_back(text) == []
