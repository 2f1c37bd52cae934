"""An inline parser that runs the rules of plugins beside a dialect's, in the library's order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

from markdown_it.rules_inline import fragments_join, link, newline
from markdown_it.rules_inline.state_inline import StateInline
from markdown_it.token import Token

from rillmark.extensions.api.guarded import guarded, warn_of_failure
from rillmark.extensions.bridge.first_characters import may_start_at
from rillmark.extensions.bridge.leaf_rules import run_on_leaf
from rillmark.extensions.bridge.loading import added_rules, leaf_rules, load, restyled_kinds
from rillmark.extensions.bridge.tokens import SOURCE, PluginTokens, with_library_links
from rillmark.extensions.bridge.trust import guard_renderer, vet_core_tokens, vet_inline_tokens
from rillmark.inline.links import normalize_label
from rillmark.inline.parser import InlineParser
from rillmark.inline.rules import Finisher, Rule
from rillmark.inline.state import InlineState, References

_LibraryRule: TypeAlias = Callable[[InlineState, bool], bool]

#: The library's rule that stands for ours, by its first character.
_LIBRARY_RULES = {
    "\n": "newline",
    "\\": "escape",
    "`": "backticks",
    "~": "strikethrough",
    "*": "emphasis",
    "_": "emphasis",
    "[": "link",
    "<": "html_inline",
    "&": "entity",
}


class _PluginState(InlineState):
    """A plugin may read any field of a token, so these are whole."""

    push = StateInline.push


class PluginParser(InlineParser):
    """`added` are the rules of other extensions, which come first. `finishers` replace the dialect's."""

    def __init__(
        self,
        dialect: InlineParser,
        added: Sequence[Rule],
        finishers: Sequence[Finisher],
        setups: Sequence[Callable[[Any], object]],
    ) -> None:
        has_gfm = "~" in dialect.triggers
        self._md = md = load(setups, has_gfm=has_gfm)
        self._restyled = restyled_kinds(md)
        guard_renderer(md)
        if has_gfm:  # the dialect strikes text out itself, with the library's rule
            md.disable("strikethrough").options["strikethrough_single_tilde"] = True
        elif "strikethrough" in added_rules(md, "inline"):
            self._restyled.add("s")
        self._pairers = added_rules(md, "inline2").values()
        self._leaf_rules = list(leaf_rules(md).values()) if added_rules(md, "core") else []
        before, after = self._placed(added_rules(md, "inline"))
        if self._leaf_rules or md.options["breaks"]:
            after.append(Rule("\n", newline, when="(?=.)"))  # in a preview, a line must follow
        super().__init__(
            (*added, *before, *dialect.rules, *after),
            flanking=dialect.flanking,
            pairers=dialect.pairers,
            finishers=finishers,
        )
        self.skips_plain_text = not self._leaf_rules

    def new_state(self, source: str, references: References) -> InlineState:
        state = _PluginState(source, self._md, references, self.scan)
        state.env["references"] = _LibraryReferences(references)
        state.open_ended = bool(self._leaf_rules)  # any text to come may change what they do
        return state

    def final_tokens(self, state: InlineState) -> Iterable[Token]:
        for pair in self._pairers:
            guarded(pair, state)
        vet_inline_tokens(state.tokens, state.src)
        state.tokens = with_library_links(state.tokens)
        if self._leaf_rules:
            fragments_join(state)
            tokens = guarded(run_on_leaf, self._leaf_rules, self._md, state.src, state.tokens, state.env)
            if tokens is not None:
                state.tokens = tokens
                vet_core_tokens(tokens, state.src)
        return PluginTokens(self._md, self._restyled, state).converted()

    def _placed(self, rules: dict[str, _LibraryRule]) -> tuple[list[Rule], list[Rule]]:
        """Those before the dialect's rules and those after, at each character that may be theirs."""
        before: list[Rule] = []
        after: list[Rule] = []
        names, stops = self._md.inline.ruler.get_all_rules(), self._md.inline.terminator_re
        for char in sorted(filter(stops.match, set(stops.pattern[1:-1]))):
            ours = names.index(_LIBRARY_RULES[char]) if char in _LIBRARY_RULES else len(names)
            for name, rule in rules.items():
                if not may_start_at(rule, char):
                    continue
                run = partial(_run, rule)
                if name == "linkify":
                    before.append(Rule(char, partial(_run_if, _is_outside_brackets, run), open_ended=True))
                elif names.index(name) <= ours:
                    before.append(Rule(char, run, open_ended=True))
                elif char in _DECLINES:  # ours would take every one, where the library's declines some
                    before.append(Rule(char, partial(_run_if, _DECLINES[char], run), open_ended=True))
                else:
                    after.append(Rule(char, run, open_ended=True))
        return before, after


def _run(rule: _LibraryRule, state: InlineState, silent: bool) -> bool:
    place = state.pos, state.posMax, state.level
    pending, count = state.pending, len(state.tokens)
    try:
        found = rule(state, silent) and state.pos > place[0]
    except Exception as error:
        warn_of_failure(error)
        state.pos, state.posMax, state.level = place
        state.pending = pending
        del state.tokens[count:]
        return False
    if found and len(state.tokens) == count + bool(pending) + 1:
        state.tokens[-1].meta[SOURCE] = state.src[place[0] : state.pos]
    return found


def _run_if(
    holds: Callable[[InlineState], bool], rule: _LibraryRule, state: InlineState, silent: bool
) -> bool:
    return holds(state) and rule(state, silent)


def _is_outside_brackets(state: InlineState) -> bool:
    """Inside, it may be a link's text. If it is not, the core rule of `linkify` finds the address."""
    return not state.brackets or state.html_terminator_last("]") < state.pos


def _is_no_link(state: InlineState) -> bool:
    position = state.pos
    is_link = state.src.endswith("!", 0, position) or link(state, True)
    state.pos = position
    return not is_link


_DECLINES: dict[str, Callable[[InlineState], bool]] = {
    "[": _is_no_link,
    "~": lambda state: not state.src.startswith("~~", state.pos),
}


class _LibraryReferences(Mapping[str, dict[str, str]]):
    """The document's link definitions, as the library's rules look them up in `env`."""

    def __init__(self, references: References) -> None:
        self._references = references

    def __getitem__(self, label: str) -> dict[str, str]:
        destination = self._references.link(normalize_label(label)) if label else None
        if destination is None:
            raise KeyError(label)
        return {"href": destination.url, "title": destination.title}

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0
