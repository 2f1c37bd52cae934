"""What TeX's commands look like in Unicode."""

import re
import unicodedata
from contextlib import suppress


def _table(entries: str) -> dict[str, str]:
    words = entries.split()
    return {f"\\{name}": text for name, text in zip(words[::2], words[1::2], strict=True)}


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


#: A pattern for the content of a group, with up to six levels of groups inside it.
IN_BRACES = r"(?:[^\\{}]|\\.|\{" * 6 + r"[^{}]*" + r"\})*+" * 6

ORDINARY = _table("""
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ
    lambda λ mu μ nu ν xi ξ omicron ο pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ
    varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ
    Omega Ω infty ∞ partial ∂ nabla ∇ hbar ℏ ell ℓ aleph ℵ Re ℜ Im ℑ wp ℘ emptyset ∅ varnothing ∅ forall ∀
    exists ∃ nexists ∄ neg ¬ lnot ¬ angle ∠ triangle △ square □ Box □ blacksquare ■ checkmark ✓ top ⊤ bot ⊥
    dagger † prime ′ degree ° dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ uparrow ↑ downarrow ↓ backslash \\
    vert | Vert ‖ | ‖ $ $ % % # # & & _ _ yen ¥ pounds £ euro € dotsb ⋯ dotsc … imath ı S § ddagger ‡
    complement ∁ measuredangle ∡ Diamond ◇ bigcirc ◯ bigstar ★ heartsuit ♡ spadesuit ♠ clubsuit ♣ flat ♭
    diamondsuit ♢ sharp ♯ frown ⌢ nearrow ↗ searrow ↘ updownarrow ↕ Uparrow ⇑ Downarrow ⇓ textdegree ° AA Å
""")
OPENING = _table("{ { lbrace { lbrack [ langle ⟨ lfloor ⌊ lceil ⌈ lvert | lVert ‖") | {c: c for c in "(["}
CLOSING = _table("} } rbrace } rbrack ] rangle ⟩ rfloor ⌋ rceil ⌉ rvert | rVert ‖") | {c: c for c in ")]"}
OPERATORS = _table("""
    times × cdot · cdotp · div ÷ pm ± mp ∓ ast ∗ star ⋆ circ ∘ bullet ∙ oplus ⊕ ominus ⊖ otimes ⊗ odot ⊙
    cup ∪ cap ∩ setminus ∖ land ∧ wedge ∧ lor ∨ vee ∨ bmod mod mod mod sqcup ⊔ uplus ⊎ bowtie ⋈ diamond ⋄
""") | {c: c for c in "+-−×÷·±"}
RELATIONS = _table("""
    leq ≤ le ≤ leqslant ≤ leqq ≦ geq ≥ ge ≥ geqslant ≥ geqq ≧ lt < gt > neq ≠ ne ≠ ll ≪ gg ≫ approx ≈ sim ∼
    simeq ≃ cong ≅ equiv ≡ propto ∝ coloneqq ≔ triangleq ≜ lesssim ≲ gtrsim ≳ prec ≺ succ ≻ preceq ⪯ succeq ⪰
    in ∈ notin ∉ ni ∋ subset ⊂ subseteq ⊆ subsetneq ⊊ supset ⊃ supseteq ⊇ mid | nmid ∤ parallel ∥ perp ⊥
    vdash ⊢ models ⊨ to → rightarrow → longrightarrow → gets ← leftarrow ← longleftarrow ← leftrightarrow ↔
    longleftrightarrow ↔ Rightarrow ⇒ Longrightarrow ⇒ implies ⇒ Leftarrow ⇐ Longleftarrow ⇐ impliedby ⇐
    Leftrightarrow ⇔ Longleftrightarrow ⇔ iff ⇔ mapsto ↦ hookrightarrow ↪ rightleftharpoons ⇌ therefore ∴
    because ∵ doteq ≐ asymp ≍ nleq ≰ ngeq ≱ nless ≮ ngtr ≯ nsim ≁ ncong ≇ nparallel ∦ nsubseteq ⊈ supsetneq ⊋
    sqsubseteq ⊑ vDash ⊨ dashv ⊣ longmapsto ↦ leadsto ⇝ rightsquigarrow ⇝ twoheadrightarrow ↠ nrightarrow ↛
    nRightarrow ⇏ rightleftarrows ⇄ leftrightharpoons ⇋
""") | {c: c for c in "=<>≠≢≮≯≰≱∉⇍⇏⇎↛"}
#: What applies to the term after it.
FUNCTIONS = _table("""
    sum ∑ prod ∏ coprod ∐ int ∫ iint ∬ iiint ∭ oint ∮ bigcup ⋃ bigcap ⋂ bigoplus ⨁ bigotimes ⨂
""") | {
    command: command[1:]
    for command in _commands("""
        sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg lim limsup liminf
        min max sup inf arg deg det dim gcd hom ker Pr
    """)
}
SPACES = dict.fromkeys([*_commands(", : ; > enspace thinspace space"), "\\ ", "\\\n", "~"], " ") | {
    r"\quad": "  ",
    r"\qquad": "    ",
}

#: Size and placement, which a terminal cannot show.
LAYOUT = _commands("""
    ! displaystyle textstyle scriptstyle limits nolimits nonumber notag hline tiny small normalsize large
    Large LARGE huge Huge mathop mathrel mathbin mathord smash
""")
LAYOUT_WITH_ARGUMENT = _commands("color textcolor phantom hphantom vphantom hspace vspace")
DELIMITER_SIZES = _commands("left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr")
FRACTIONS = _commands("frac dfrac tfrac cfrac")
BINOMIALS = _commands("binom dbinom tbinom")
#: These stand between their two parts, which reach to the ends of their group. `\\over` is a fraction.
INFIXES = {
    r"\choose": "C({}, {})",
    r"\atop": "({}; {})",
    r"\brace": "brace({}, {})",
    r"\brack": "brack({}, {})",
}
#: A label is the script of one of these.
BRACES = _commands("overbrace underbrace overbracket underbracket")
#: These take a label and then what it is set over or under.
STACKS = _table("overset ^ stackrel ^ underset _")
LABELLED_ARROWS = _table("""
    xrightarrow → xleftarrow ← xleftrightarrow ↔ xRightarrow ⇒ xLeftarrow ⇐ xLeftrightarrow ⇔ xmapsto ↦
    xhookrightarrow ↪ xrightleftharpoons ⇌ xlongequal = xtofrom ⇄
""")
TEXT = _commands("text textrm textbf textit textsf texttt textnormal emph mbox")
PLAIN_FONTS = _commands("mathrm mathit mathsf mathtt mathnormal substack")
#: Each sets the font of the rest of its group.
FONT_SWITCHES = _table(r"bf \mathbf cal \mathcal rm \mathrm it \mathit sf \mathsf tt \mathtt")
#: Each font's name among Unicode's mathematical letters.
ALPHABETS = {
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathfrak": "FRAKTUR",
    **dict.fromkeys(_commands("mathcal mathscr"), "SCRIPT"),
    **dict.fromkeys(_commands("mathbf boldsymbol bm pmb"), "BOLD"),
}
ACCENTS = _table("""
    hat \u0302 widehat \u0302 tilde \u0303 widetilde \u0303 bar \u0304 dot \u0307 ddot \u0308 check \u030c
    acute \u0301 grave \u0300 breve \u0306 vec \u20d7 overrightarrow \u20d7 overleftarrow \u20d6
    overleftrightarrow \u20e1 underrightarrow \u20ef underleftarrow \u20ee underleftrightarrow \u034d
    widecheck \u030c mathring \u030a dddot \u20db overparen \u0311 underparen \u032e overgroup \u0311
    undergroup \u032e
""")
#: Marks that run along every character of their argument.
STRIKES = _commands("cancel bcancel xcancel sout")
STROKES = _table("overline \u0305 underline \u0332") | dict.fromkeys(STRIKES, "\u0336")
ENCLOSURES = {
    r"\boxed": ("⟦", "⟧"),
    r"\ket": ("|", "⟩"),
    r"\bra": ("⟨", "|"),
    r"\braket": ("⟨", "⟩"),
    r"\pmod": (" (mod ", ")"),
    r"\tag": ("    (", ")"),
}
ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}

SCRIPTS = {
    "^": dict(
        zip(
            "0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ⊤",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡᵀ",
            strict=True,
        )
    ),
    "_": dict(
        zip("0123456789+-−=()aehijklmnoprstuvxβγρφχ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ", strict=True)
    ),
}
#: Superscripts that stand high by themselves.
RAISED = {"∘": "°", "°": "°", "′": "′", "′′": "″", "†": "†"}

#: The environments that are grids, with their brackets.
MATRICES = {
    "matrix": ("", ""),
    "smallmatrix": ("", ""),
    "array": ("", ""),
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": ("{", "}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": ("‖", "‖"),
    "cases": ("{", ""),
    "dcases": ("{", ""),
    "rcases": ("", "}"),
}
EQUATIONS = frozenset(["align", "aligned", "eqnarray", "equation", "gather", "gathered", "multline", "split"])
#: A tall bracket's top, side, middle and bottom.
TALL = {
    "(": "⎛⎜⎜⎝",
    ")": "⎞⎟⎟⎠",
    "[": "⎡⎢⎢⎣",
    "]": "⎤⎥⎥⎦",
    "{": "⎧⎪⎨⎩",
    "}": "⎫⎪⎬⎭",
    "|": "││││",
    "‖": "‖‖‖‖",
}


def styled_letter(char: str, alphabet: str) -> str | None:
    letter = re.sub("^(?:LATIN|GREEK) | LETTER", "", unicodedata.name(char, ""))
    # A few letters, such as ℝ, had their place in Unicode before the rest of their alphabet.
    for prefix in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {letter}")
    return "ℎ" if (char, alphabet) == ("h", "ITALIC") else None
