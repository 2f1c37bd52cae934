"""Untrusted TeX becomes safe and complete MathML, or nothing."""

import random
from xml.etree.ElementTree import fromstring

import pytest

from rillmark.render.math.mathml import mathml


def shown(tex):
    return "".join(fromstring(mathml(tex, True)).itertext()).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\mathbf{Ab1} \mathbb R \mathcal{LA} \boldsymbol{\theta}", "𝐀𝐛𝟏ℝℒ𝒜𝜽"),
        (r"\text{<script>alert(1)</script> &lt;}", "<script>alert(1)</script> &lt;"),
        (r"50% + \text{5\% of \$3}", "50%+5% of $3"),
        (r"\text{if $x>0$}", "if x>0"),
        (r"\boxed{\text{a \textbf{5}}}", "a 𝟓"),
        (r"\textbf{a {b} \text{c} \textit{d $x^{2}$}}", "𝐚 𝐛 𝐜 𝑑 x2"),
        (r"\text{5 \mu m, \(y\) \{1,000\} \textcolor{red}{z}}", "5 μm, y {1,000} z"),
        (r"\text{$\text{in \textbf{1}}$}^2 x_\text{}", "in 𝟏2x"),
        (r"\arg\max_x f + \arg z", "arg\u2009maxxf+argz"),
        (r"\operatorname*{arg\,min}_x \mathop{\arg \min}\limits_y", "arg\u2009minxarg\u2009miny"),
        (r"\operatorname{top-k}(x) \sgn y \in \R", "top-k(x)sgny∈ℝ"),
        (r"\langle 0\middle|a\rangle \label{eq:one} \nonumber", "⟨0|a⟩"),
        (r"a \not= b \not\in c", "a≠b∉c"),
        (r"\begin{align} a &= b \\[2pt] &= c \tag{7} \end{align}", "a=b=c(7)"),
        (r"\begin{array}{r@{\quad}l} a & b \end{array}", "ab"),
        (r"\begin{matrix} [c] & {l} \end{matrix}", "[c]l"),
        (r"\begin{pmatrix} a \\ b \end{pmatrix}^T \binom{n}{k}^2", "(ab)T(nk)2"),
        (r"\begin{cases} 1 & x < 0 \\ 2 \end{cases}", "{1x<02"),
    ],
)
def test_shows_its_content(tex, text):
    assert shown(tex) == text


@pytest.mark.parametrize(
    ("tex", "markup"),
    [
        (r"\boxed{1}", '<menclose notation="box">'),
        (r"\begin{aligned} a &= b \end{aligned}", '<mtd columnalign="right">'),
        (r"a \\ b", "</mtr><mtr>"),
        (r"a \pm b", "<mo>±</mo>"),
        (r"\mathrm{d}", '<mi mathvariant="normal">d</mi>'),
        (r"\sin x", "<mi>sin</mi><mspace"),
        (r"\big\lfloor x", 'stretchy="true" lspace="0" rspace="0">⌊'),
        (r"\lvert x \uparrow \frac12", 'stretchy="false">|</mo><mi>x</mi><mo stretchy="false">↑'),
        (r"x^{a+b}", '<mo lspace="0" rspace="0">+'),
        (r"\ket{0}", '<mo lspace="0" rspace="0">∣'),
        (r"a := b", "<mo>≔</mo>"),
        (r"\bar{AB}", 'notation="top"'),
        (
            r"\begin{array}{|cc|c} \hline 1 & 2 & 3 \\ 4 \end{array}",
            'left"><mn>3</mn></mtd></mtr><mtr><mtd columnalign="center">',
        ),
        (r"\lim_{x} a", "<munder>"),
        (r"\arg\max_{x} a", "<munder>"),
        (r"\limsup_{x} a", "<munder>"),
        (r"\operatorname{softmax}(x)", 'rspace="0">softmax'),
        (r"\begin{array}{c|c} 1 & 2 \\ \hline 3 & 4 \end{array}", 'notation="left top"'),
    ],
)
def test_layout(tex, markup):
    assert markup in mathml(tex, True)


@pytest.mark.parametrize(
    ("tex", "spaced", "tight"),
    [
        *[("(3, 200)", 1, 0), (r"\{1, 100, 200\}", 2, 0), ("x = 1, 100", 1, 0), (r"1,\ 200", 1, 0)],
        *[("[0,255]", 1, 0), ("f(3,200)", 1, 0), (r"\{1,100,200\}", 2, 0), (r"\left(3,200\right)", 1, 0)],
        *[("1,2,300", 2, 0), ("1,100,20", 2, 0), ("0.5,100", 1, 0), ("1000,200", 1, 0), ("1,2345", 1, 0)],
        *[("1,234,567.5", 0, 2), ("(25,000)", 0, 1), ("2(1,250)", 0, 1), ("(1,200 + 3)", 0, 1)],
        *[("15,37,090", 0, 2), ("3{,}14", 0, 1), (r"1,\!000", 0, 1), ("(1,000, 2,500)", 1, 2)],
    ],
)
def test_a_comma_is_tight_only_inside_a_number(tex, spaced, tight):
    markup = mathml(tex, False)
    assert (markup.count("<mo>,</mo>"), markup.count("<mn>,</mn>")) == (spaced, tight)


def test_a_long_inline_formula_can_break_after_its_operators():
    tex = r"f(x, y) = -12345 + \frac{a + b + c + d}{e} \times 67890 \le (p + q)"
    pieces = ["".join(piece.itertext()) for piece in fromstring(mathml(tex, False)).iter("math")]
    assert pieces == ["f(x,y)=", "−12345+", "a+b+c+de×", "67890≤", "(p+q)"]
    for whole in (mathml(tex, True), mathml(rf"\left[{tex}\right]", False), mathml("a+b+c+d=e+f+g", False)):
        assert whole.count("<math") == 1


def test_display_mode():
    assert [fromstring(mathml("x", display)).get("display") for display in (True, False)] == [
        "block",
        "inline",
    ]


@pytest.mark.parametrize(
    "tex",
    [
        *["", "{a", "a}", "x^", r"\frac{a}", r"\left( a", r"\unknown{a}", r"\begin{tikz} a \end{tikz}"],
        *[r"\href{javascript:a}{b}", r"\style{top:0}{a}", r"\class{a}{b}", r"\unicode{x3c}", "a\x00"],
        *[r"\def\a{\a\a}\a", r"\newcommand{\a}{b}\a", r"\rule{99em}{99em}", r"\llap{a}"],
        *[r"\text{a \unknown b}", r"\text{\phantom{a secret}}", r"\label{a secret}", r"\text{$a}$"],
        *[r"\phantom{a secret}", r"\sqrt\leftroot{lost}{a}", r"\hspace{1em lost} a", r"\color{a secret} b"],
        pytest.param("x+" * 5000, id="huge"),
        pytest.param("{" * 500 + "}" * 500, id="deep groups"),
        pytest.param(r"\sqrt" * 900 + " x", id="deep commands"),
    ],
)
def test_leaves_the_source_visible(tex):
    assert mathml(tex, True) is None


@pytest.mark.parametrize("tex", [r"\hspace{9999em}a", r"\hspace{-9em}a", r"\color{transparent}a", r"\Huge a"])
def test_nothing_grows_moves_or_fades_without_limit(tex):
    assert [element.tag for element in fromstring(mathml(tex, True))[0].iter() if element.attrib] == []


def test_random_tex_is_well_formed_and_inert():
    pieces = r"""x 1 ^ _ {a} {"><b>} < & \\ " ' \text \color \frac \sqrt \left( \right) \big \middle \not
        \ce{-> }
        \hspace \verb \operatorname \overline \mathbf \begin{cases} \end{cases} \tag \lim \text{</math>}"""
    rng = random.Random(1)
    results = [mathml(" ".join(rng.choices(pieces.split(), k=4)), True) for _ in range(2000)]
    elements = [element for markup in results if markup for element in fromstring(markup).iter()]
    assert len(elements) > 500
    assert all(element.tag.startswith("m") for element in elements)
    assert not {"href", "style", "src", "id", "class"} & {name for item in elements for name in item.attrib}
