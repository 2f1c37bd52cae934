import re
from collections import Counter

import pytest
from hypothesis import given, settings, strategies as st

from rillmark.render.math.tex import readable_tex

INLINE = {
    r"\alpha\times\beta \leq \Delta t": "α × β ≤ Δt",
    r"x=-b+c": "x = -b + c",
    r"a \not= b \not\in C": "a ≠ b ∉ C",
    r"x^{-1}": "x⁻¹",
    r"x^2 _1": "x₁²",
    r"x^q_1": "x₁^q",
    r"x_by": "x_b y",
    r"e^{i\pi}": "e^(iπ)",
    r"x^{y^2}": "x^(y²)",
    r"{x^2}^3": "(x²)³",
    r"x^(n+1)": "x^(n + 1)",
    r"T_{\text{last}}": "T_(last)",
    r"90^\circ": "90°",
    r"\sum_{k=1}^n \frac1k": "∑ₖ₌₁ⁿ 1/k",
    r"\frac12": "1/2",
    r"\frac{a+b}{c}d": "((a + b)/c)d",
    r"\frac{(a+b)}{c}": "(a + b)/c",
    r"\frac{(a)+(b)}{(c)(d)}": "((a) + (b))/((c)(d))",
    r"\frac{a＋b}{c}": "(a ＋ b)/c",
    r"\frac{-b}{2a}": "-b/(2a)",
    r"1\frac{1}{2}": "1 1/2",
    r"1\frac{1}{2}x": "(1 1/2)x",
    r"2\frac{x}{3}": "2(x/3)",
    r"a \div \frac{b}{c}": "a ÷ (b/c)",
    r"\frac{\frac{a}{b}}{\frac{c}{d}}": "(a/b)/(c/d)",
    r"\frac{a}{b}^2": "(a/b)²",
    r"\frac{a}{b}!": "(a/b)!",
    r"\sin\frac{x}{2}": "sin (x/2)",
    r"\frac{dy}{dx}": "dy/dx",
    r"\frac{\text{net income}}{\text{sales}}": "(net income)/sales",
    r"2\sqrt{3}": "2√3",
    r"\sqrt{2}x": "(√2)x",
    r"\sqrt{2x}": "√(2x)",
    r"\sqrt{x^2}": "√(x²)",
    r"\sqrt[3]{8}": "∛8",
    r"x\sqrt[n]{y}": "x(ⁿ√y)",
    r"5\,\text{m/s, a_b-c at 5\% off}": "5 m/s, a_b-c at 5% off",
    r"\$1{,}000": "$1,000",
    r"\mathbf{v} \in \mathbb{R}^n": "𝐯 ∈ ℝⁿ",
    r"\mathrm{H_2O}": "H₂O",
    r"a\sin x": "a sin x",
    r"\left( x \right]": "(x]",
    r"\left. f \right|_0^1": "f|₀¹",
    r"\hat{x} + \vec{AB} + \overline{a+b}": "x\u0302 + vec(AB) + overline(a + b)",
    r"\boxed{42}": "⟦42⟧",
    r"a \equiv 1 \pmod{4}": "a ≡ 1 (mod 4)",
    r"\binom{n}{k}": "C(n, k)",
    r"\overbrace{1+1+1}^{3}": "(1 + 1 + 1, labelled 3)",
    r"2\underbrace{a+a} _{n\text{ times}}": "2(a + a, labelled n times)",
    r"\overbracket{x}^2 + \underbracket{a+b}": "(x, labelled 2) + (a + b)",
    r"{\underbrace{a+b}_c}^2": "(a + b, labelled c)²",
    r"\overset{+2}{Fe} + \underset{2}{x}": "(Fe, labelled +2) + (x, labelled 2)",
    r"a \stackrel{?}{=} b \overset{2}\le c": "a =[?] b ≤[2] c",
    r"\underset{x \to 0}{\lim} f": "lim_(x→0) f",
    r"\underset{k}{\mathrm{argmax}} f": "argmaxₖ f",
    r"\overset{n}{\underset{k}{\sum}} k": "∑ₖⁿ k",
    r"A \xrightarrow[t]{\text{heat}} B \xleftarrow{} C": "A →[heat; t] B ← C",
    r"{a \over b} + c": "a/b + c",
    r"a \over b + c": "a/(b + c)",
    r"{a \over b} c": "(a/b) c",
    r"\left( a \over b \right) + c": "(a/b) + c",
    r"1{1 \over 2} + 1{\frac12}": "1 1/2 + 1 1/2",
    r"{n \choose 3} \times 4": "C(n, 3) × 4",
    r"{n \choose 3 \times 4}": "C(n, 3 × 4)",
    r"{a \atop b} + c": "(a; b) + c",
    r"{n \brace k} + {n \brack k} + 1": "brace(n, k) + brack(n, k) + 1",
    r"\sum_{\substack{i<n \\ j<m}} x": "∑_(i<n ; j<m) x",
    r"{a \above 1pt b} + c": r"(a \above 1pt b) + c",
    r"{\bf v} \cdot v + {\cal O}": "𝐯 · v + 𝒪",
    r"{\bf a \over b} + c": "𝐚/𝐛 + c",
    r"{1 \over \rm kg} m": "(1/kg) m",
    r"√{a+b}": "√(a + b)",
    r"\textcolor{red}{x}": "x",
    r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}": "[1, 2; 3, 4]",
    r"\unknown{a_1}{b} + \other x": r"\unknown{a_1}{b} + \other x",
    r"\begin{odd} x \end{odd}": r"\begin{odd} x \end{odd}",
    r"x^": "x^",
    r"a}": "a}",
    "\\": "\\",
}
DISPLAY = {
    r"\begin{aligned} xy &= 1 \\[2pt] &= 2 \\ \end{aligned}": ["xy = 1", "   = 2"],
    r"a \\ b": ["a", "b"],
    "a\n+ b": ["a + b"],
    r"f = \begin{cases} 10 & \text{if } x \\ 0 & \text{else} \end{cases}": [
        "f = ⎧ 10  if x",
        "    ⎩ 0   else",
    ],
    r"2 \begin{pmatrix} \text{東} & 1 \\ a & 2 \end{pmatrix}^T x": ["2 ⎛ 東  1 ⎞ᵀ x", "  ⎝ a   2 ⎠"],
}


@pytest.mark.parametrize(("tex", "expected"), INLINE.items())
def test_inline(tex, expected):
    assert readable_tex(tex, False) == expected


@pytest.mark.parametrize(("tex", "expected"), DISPLAY.items())
def test_display(tex, expected):
    assert readable_tex(tex, True).split("\n") == expected


def test_every_prefix_shows_something():
    for tex in [*INLINE, *DISPLAY]:
        for end in range(1, len(tex) + 1):
            assert readable_tex(tex[:end], True).strip()
            assert "\n" not in readable_tex(tex[:end], False)


PIECES = r"""
    { } { } ^ _ & \\ [ ] ( ) ' + = \frac \sqrt \text \left \right \not \hat \mathbb \boxed \odd \, \binom
    \over \choose \bf \overbrace \underset \xrightarrow \lim √ \ce{ \pu{ -> \abs \cancelto \sout $
    \operatorname \begin{cases} \end{cases} \begin{aligned} \begin{pmatrix} 東 京 東 京
"""
around = st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]), max_size=6).map("".join)


@settings(max_examples=1500)
@given(st.tuples(around, around).map("東".join))
def test_malformed_tex_keeps_its_text(tex):
    for display in (False, True):
        shown = readable_tex(tex, display)
        assert Counter(re.findall("[東京]", shown)) == Counter(re.findall("[東京]", tex))


@pytest.mark.parametrize("opener", ["{", r"\frac{", r"\sqrt", "x^{", r"\text{", r"\begin{cases}", r"\left("])
def test_deep_nesting_stays_as_written(opener):
    tex = opener * 5000 + " x"
    assert readable_tex(tex, True) == tex


def test_a_huge_formula_stays_tex():
    assert readable_tex("x^2 " * 2500, True).startswith("x²")
    assert readable_tex("x^2\n" * 2501, True) == " ".join(["x^2"] * 2501)
