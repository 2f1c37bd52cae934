"""What MathML and plain signs read alike: arguments, negations, marks, boxed words and chemistry."""

from xml.etree.ElementTree import fromstring

import pytest
from chat_apps import READERS, chat, seen_text

import rillmark
from rillmark.render.math.mathml import mathml
from rillmark.render.math.tex import readable_tex

_FORMS = {
    "msup": "{}^({})",
    "msub": "{}_({})",
    "msubsup": "{}_({})^({})",
    "mfrac": "({})/({})",
    "mroot": "root({}, {})",
    "mover": "over({}, {})",
    "munder": "under({}, {})",
    "munderover": "both({}, {}, {})",
}


def structure(element):
    """MathML in one line, which says what each part applies to."""
    parts = [structure(child) for child in element]
    if element.tag in _FORMS:
        return _FORMS[element.tag].format(*parts)
    text = (element.text or "").replace("\xa0", " ") + "".join(parts)
    return f"{element.get('notation', 'sqrt')}({text})" if element.tag in ("msqrt", "menclose") else text


ARGUMENTS = [
    (r"\sqrt23", "(√2)3", "sqrt(2)3"),
    (r"\sqrt 2.5", "(√2).5", "sqrt(2).5"),
    (r"\sqrt[3]27", "(∛2)7", "root(2, 3)7"),
    (r"\frac123", "(1/2)3", "(1)/(2)3"),
    (r"\frac{a}23", "(a/2)3", "(a)/(2)3"),
    (r"\dfrac\pi23", "(π/2)3", "(π)/(2)3"),
    (r"x^23 + y^ 45", "x²3 + y⁴5", "x^(2)3+y^(4)5"),
    (r"2^\sqrt23", "2^(√2) 3", "2^(sqrt(2))3"),
    (r"\binom52 + 1", "C(5, 2) + 1", "((5)/(2))+1"),
    (r"\hat xy", "x̂y", "over(x, ^)y"),
    (r"\mathbf12", "12", "𝟏2"),
    (r"0.\overline12", "0.1̅2", "0.top(1)2"),
    (r"\overset123", "(2, labelled 1)3", "over(2, 1)3"),
    (r"\abs{x} + \norm v", "|x| + ‖v‖", "|x|+‖v‖"),
    (r"n + ^{14}_6C", "n + ¹⁴₆C", "n+_(6)^(14)C"),
]
NEGATIONS = [
    (f"a {tex} b", f"a {sign} b", f"a{sign}b")
    for tex, sign in {
        r"\not{=}": "≠",
        r"\not =": "≠",
        r"\not { \in }": "∉",
        r"\not<": "≮",
        r"\not\le": "≰",
        r"\not{\equiv}": "≢",
        r"\not|": "∤",
        r"\not\mid": "∤",
        r"\centernot\implies": "⇏",
        r"\not\!\!\preceq": "⪯\u0338",
        r"\not{\propto}": "∝\u0338",
    }.items()
]
MARKS = [
    (r"\underline{abc}", "a̲b̲c̲", "bottom(abc)"),
    (r"\underline{a+b}", "underline(a + b)", "bottom(a+b)"),
    (r"x = \underline{\quad}", "x = ____", "x=bottom()"),
    (r"\sout{10} 8", "1̶0̶ 8", "horizontalstrike(10)8"),
    (r"\bcancel{2.5}", "(struck out: 2.5)", "downdiagonalstrike(2.5)"),
    (r"\xcancel{a+b}", "(struck out: a + b)", "updiagonalstrike downdiagonalstrike(a+b)"),
    (r"\cancelto0x", "(x̶, labelled 0)", "over(updiagonalstrike(x), 0)"),
    (r"\overleftrightarrow{AB}", "overleftrightarrow(AB)", "over(AB, ↔)"),
    (r"\overparen{AB}", "overparen(AB)", "over(AB, ⏜)"),
    (r"\utilde{ab}", "(ab, labelled ∼)", "under(ab, ~)"),
    (r"\fbox{a b}", "⟦a b⟧", "box(a b)"),
]
BOXES = [
    *[
        (rf"\boxed{{{words}}}", f"⟦{words}⟧", f"box({words})")
        for words in ("5", "Yes, it is", "It doesn't matter.", "12 apples", "5 kg", "Нет решений", "2 or 3")
    ],
    (r"\boxed{\text{some words}}", "⟦some words⟧", "box(some words)"),
    (r"\boxed{about \sqrt2 each}", "⟦about (√2) each⟧", "box(about sqrt(2) each)"),
    (r"\boxed{a b + e^{it}}", "⟦a b + eⁱᵗ⟧", "box(ab+e^(it))"),
]
CHEMISTRY = [
    (r"\ce{2H2 + O2 -> 2H2O}", "2H₂ + O₂ → 2H₂O", "2H_(2)+O_(2)over(→, )2H_(2)O"),
    (r"\ce{(NH4)2SO4(aq)}", "(NH₄)₂SO₄(aq)", "(NH_(4))_(2)SO_(4)(aq)"),
    (r"\ce{SO4^2- + Na+}", "SO₄²⁻ + Na⁺", "SO_(4)^(2−)+Na^(+)"),
    (r"\ce{[AgCl2]-(aq)}", "[AgCl₂]⁻(aq)", "[AgCl_(2)]^(−)(aq)"),
    (r"\ce{Fe^{3+}_{(aq)} + e-}", "Fe³⁺(aq) + e⁻", "Fe^(3+)(aq)+e^(−)"),
    (r"\ce{CuSO4.5H2O}", "CuSO₄·5H₂O", "CuSO_(4)·5H_(2)O"),
    (r"\ce{CaSO4 * 0.5H2O}", "CaSO₄·0.5H₂O", "CaSO_(4)·0.5H_(2)O"),
    (r"\ce{^227_90Th + 3^{1}_{0}n}", "²²⁷₉₀Th + 3 ¹₀n", "_(90)^(227)Th+3_(0)^(1)n"),
    (r"\ce{A -> ^0_-1e}", "A → ⁰₋₁e", "Aover(→, )_(−1)^(0)e"),
    (r"\ce{CH3-CH=CH-C#N}", "CH₃-CH=CH-C≡N", "CH_(3)-CH=CH-C≡N"),
    (r"\ce{O\bond{...}H}", "O⋯H", "O⋯H"),
    (r"\ce{1/2O2}", "(1/2)O₂", "(1)/(2)O_(2)"),
    (r"\ce{C_nH_{2n+2}}", "CₙH₂ₙ₊₂", "C_(n)H_(2n+2)"),
    (r"\ce{A <=>[H+][20 °C] B}", "A ⇌[H⁺; 20 °C] B", "Aboth(⇌, 20 °C, H^(+))B"),
    (r"\ce{A ->[\Delta] B v + C ^}", "A →[Δ] B↓ + C↑", "Aover(→, Δ)B↓+C↑"),
    (r"\ce{A <- B <-> $x_1$}", "A ← B ↔ x₁", "Aover(←, )Bover(↔, )x_(1)"),
    (r"\text{mol \ce{O2}} + n_\ce{N2}", "mol O₂ + n_(N₂)", "mol O_(2)+n_(N_(2))"),
    (r"\pu{1.2e-3 kJ*mol-1}", "1.2 × 10⁻³ kJ·mol⁻¹", "1.2×10^(−3)kJ·mol^(−1)"),
    (r"\pu{9.8 m//s2}", "9.8 m/s²", "9.8m/s^(2)"),
]
PACKAGES = [
    (r"\SI{3e8}{m.s^{-1}}", "3 × 10⁸ m·s⁻¹", "3×10^(8)m·s^(−1)"),
    (r"\qty{5}{kg} = \num{5e3}\,\si{g}", "5 kg = 5 × 10³ g", "5kg=5×10^(3)g"),
    (r"\set{1, 2}", "{1, 2}", "{1,2}"),
    (r"\uline{ab}", "a̲b̲", "bottom(ab)"),
    (r"\begin{alignat*}{2} x &= 1 \\ y &= 3 \end{alignat*}", "x = 1; y = 3", "x=1y=3"),
    (r"\begin{rcases} a \\ b \end{rcases} \to c", "a; b} → c", "ab}→c"),
]
CASES = [*ARGUMENTS, *NEGATIONS, *MARKS, *BOXES, *CHEMISTRY, *PACKAGES]


@pytest.mark.parametrize(("tex", "signs", "tree"), CASES, ids=[case[0] for case in CASES])
def test_both_readers(tex, signs, tree):
    assert readable_tex(tex, False) == signs
    assert structure(fromstring(mathml(tex, True))) == tree


def test_elements_are_upright_and_variables_are_not():
    tree = fromstring(mathml(r"\ce{x NO_x}", True))
    assert [token.text for token in tree.iter("mi")] == ["x", "x"]


def test_half_a_formula_shows_something():
    for tex, _, _ in CASES:
        assert all(readable_tex(tex[:end], False).strip() for end in range(1, len(tex)))
    assert readable_tex(r"\ce{H2SO4 + Na", False) == "H₂SO₄ + Na"


@pytest.mark.parametrize(
    ("tex", "spoken"),
    [
        (r"0.\overline{36}", "0. overline(36)"),
        (r"\sout{10} 8", "(struck out: 10) 8"),
        (r"\boxed{Yes, it is}", "Yes, it is"),
        (r"\ce{H2O}", "H₂O"),
    ],
)
def test_speech(tex, spoken):
    assert list(rillmark.sentences(rf"\({tex}\)")) == [spoken]


@pytest.mark.parametrize("target", READERS)
def test_chemistry_in_a_message(target):
    assert seen_text(chat(rillmark.messages(r"\(\ce{H2O}\)", target), target)[0]).strip() == "H₂O"


def test_other_renderers_get_boxed_words_as_text():
    answer, tex = r"\(\boxed{Yes, it is}\)", r"\boxed{\text{Yes, it is}}"
    assert rillmark.to_markdown(answer, to="gfm") == f"${tex}$\n"
    [block] = [*rillmark.messages(answer, "telegram-rich")][-1].payload["rich_message"]["blocks"]
    assert repr(tex) in repr(block)


def test_other_renderers_get_whole_arrows():
    answer = r"$\ce{A <-> B <- C <--> D <<=> E}$" + "\n"
    assert rillmark.to_markdown(answer, to="gfm") == answer
