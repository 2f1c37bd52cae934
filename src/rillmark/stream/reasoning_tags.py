"""The tags that models put around their reasoning, as their chat templates spell them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rillmark.inline.patterns import pattern

#: Either closer ends either of these.
_THINK = ("think", "thinking")
_EVERYDAY = ("thought", "reason", "reasoning")
#: An answer's own XML may have these too.
EVERYDAY_OPENERS = tuple(f"<{name}>" for name in _EVERYDAY)
_PAIRS = {
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",  # MiniMax
    "<|channel>thought": "<channel|>",  # Gemma
    "<unused94>thought": "<unused95>",  # MedGemma
    "<|start_thinking|>": "<|end_thinking|>",  # Command
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "[think]": "[/think]",  # Magistral
    "◁think▷": "◁/think▷",  # Kimi
}
#: Harmony, the format of gpt-oss. Each message has a header, which names its channel and any tool.
HEADER_STARTS = ("<|start|>", "<|channel|>")
_FIELDS = r"(?:<\|(?:start|channel|constrain)\|>[^<>\r\n]{0,120}+){1,4}+"
_HEADER = pattern(rf"{_FIELDS}<\|message\|>")
_PARTIAL_HEADER = pattern(rf"{_FIELDS}(?:<(?:\|[a-z]{{0,9}}\|?)?)?")
#: A model that writes these is showing the format.
_OF_A_PROMPT = pattern(r"<\|start\|>(?:user|system|developer)")
_TO_THE_USER = pattern(r"(?!.* to=).*<\|channel\|>(?:final|commentary)\b")
MESSAGE_ENDS = ("<|end|>", "<|call|>", "<|return|>")
#: Those that frame the answer after its reasoning, and say nothing.
_ANSWER_STARTS = ("<|start_response|>", "<|begin_of_solution|>")
_ANSWER_ENDS = (*MESSAGE_ENDS, "<turn|>", "<|end_response|>", "<|end_of_solution|>")
_NAME = r"[^\s<>/]+"
#: What is left of Harmony's last header where a server strips its tokens.
BARE_CLOSER = "assistantfinal"
#: Within a line, these are sought only once it has ended, so that they cost a chunk nothing.
LATE_CLOSERS = pattern(
    r"(?ai:\[/think\]|◁/think▷)|(?<=[.!?])assistantfinal(?!_)|(?<![_/-])assistantfinal(?=[^\s_a-z])"
)
#: Each occurs only at the start of a tag, but for the `a` of the bare closer, which therefore comes last.
_BEGINNINGS = ("<", "[", "◁", "ass", "a")


class Tags(NamedTuple):
    """A set of tags, in any case. `partials` are their proper beginnings."""

    pattern: re.Pattern[str]
    partials: frozenset[str]
    longest: int
    only_angle_brackets: bool

    def may_follow(self, text: str, position: int) -> bool:
        """Whether the text ends in the beginning of a tag at `position`."""
        return len(text) - position < self.longest and text[position:].lower() in self.partials

    def partial_at_end(self, text: str, start: int) -> int:
        """Where the beginning of a tag ends the text, or else the text's length."""
        start = max(start, len(text) - self.longest)
        for first in _BEGINNINGS:
            if (at := text.rfind(first, start)) >= 0 and self.may_follow(text, at):
                return at
        return len(text)


@lru_cache(64)
def tags(*spellings: str) -> Tags:
    partials = frozenset(tag[:end] for tag in spellings for end in range(1, len(tag)))
    # With each first character outside the group of its tags, `re` skips other text in its tightest loop.
    branches = (
        f"{re.escape(first)}(?ai:{rests})"
        for first in _BEGINNINGS
        if (rests := "|".join(re.escape(tag[1:]) for tag in spellings if tag[0] == first))
    )
    only_angle_brackets = all(tag[0] == "<" for tag in spellings)
    longest = max(map(len, spellings), default=0)
    return Tags(pattern("|".join(branches) or "(?!)"), partials, longest, only_angle_brackets)


class Header(NamedTuple):
    end: int
    is_answer: bool


def read_header(text: str, start: int) -> Header | bool:
    """The header of a Harmony message, or else whether more text may complete one.

    A call of a tool is no part of the answer, so it counts as reasoning.
    """
    if _OF_A_PROMPT.match(text, start):
        return False
    if found := _HEADER.match(text, start):
        return Header(found.end(), _TO_THE_USER.match(found[0]) is not None)
    return _PARTIAL_HEADER.fullmatch(text, start) is not None


class ReasoningTags(NamedTuple):
    """`closers` are those of each opener. A `lone` closer may end reasoning that began in the prompt."""

    closers: dict[str, tuple[str, ...]]
    lone: dict[str, str]  # with the opener of each
    answer_starts: tuple[str, ...]
    answer_ends: tuple[str, ...]
    every: Tags
    angled: Tags

    def find(self, text: str, start: int) -> int:
        """Where the next tag is, or the beginning of one that ends the text, or else the text's length."""
        # The others count only at the start of a line, and one first character is found much faster.
        has_bracket = "[" in text and (text.startswith("[", start) or "\n[" in text or "\r[" in text)
        has_others = has_bracket or "◁" in text
        if not (has_others or "<" in text):
            return len(text)
        sought = self.every if has_others else self.angled
        found = sought.pattern.search(text, start)
        return found.start() if found else sought.partial_at_end(text, start)


def reasoning_tags(usual: bool, names: Sequence[str]) -> ReasoningTags:
    if isinstance(names, str):
        raise TypeError(f"reasoning_tags is a sequence of names, such as [{names!r}]")
    return _reasoning_tags(usual, tuple(names))


@lru_cache(16)
def _reasoning_tags(usual: bool, names: tuple[str, ...]) -> ReasoningTags:
    if wrong := [name for name in names if not re.fullmatch(_NAME, name)]:
        raise ValueError(f"a reasoning tag is a name without brackets, such as 'think', not {wrong[0]!r}")
    pairs = {f"<{name}>": f"</{name}>" for name in (*(*_THINK, *_EVERYDAY) * usual, *map(str.lower, names))}
    pairs |= _PAIRS if usual else {}
    closers: dict[str, tuple[str, ...]] = {opener: (closer,) for opener, closer in pairs.items()}
    closers |= {f"<{name}>": tuple(f"</{each}>" for each in _THINK) for name in _THINK * usual}
    everyday = set(EVERYDAY_OPENERS) - {f"<{name.lower()}>" for name in names}
    lone = {closer: opener for opener, closer in pairs.items() if opener not in everyday}
    starts, ends = _ANSWER_STARTS * usual, _ANSWER_ENDS * usual
    every = *closers, *lone, *starts, *ends, *HEADER_STARTS * usual
    angled = (tag for tag in every if tag[0] == "<")
    return ReasoningTags(closers, lone, starts, ends, tags(*every), tags(*angled))
