"""A document and its edits. Each `§` starts the text that an edit puts somewhere."""

from editing import DIALECTS, FAR_LINES, KEYS, OPTIONS, Edited, small_pieces
from markdown_target import CHAT_WORDS
from target import Target, text_of


def _edited(data, rng, options):
    text, *typed = text_of(data).split("§")
    with small_pieces(rng.choice([1, 1, 12])):
        edited = Edited(text, {"dialect": rng.choice(DIALECTS), **options})
        for new in typed[:8]:
            start = rng.randint(0, len(edited.text))
            if rng.random() < 0.5:
                start = edited.text.rfind("\n", 0, start) + 1
            end = min(start + rng.choice([0, 0, 1, 3, 20]), len(edited.text))
            edited.change(start, end, new, whole=rng.random() < 0.3)
        edited.check_positions()


def plain(data, rng):
    _edited(data, rng, {})


def with_options(data, rng):
    _edited(data, rng, rng.choice(list(OPTIONS.values())))


_SEEDS = [
    "- a\n- b\n- c\n\nd\n§\n§```\n§",
    "[r] [^n]\n\na\n\n[^n]: b\n\n[r]: /u\n§[^m]\n\n§[^m]: c\n§x§[r]: /v\n\n",
    "a|b\n-|-\nc|d\ne|f\n\n> g\n> h\n§|§> §\n",
    "# h\n\n<card>\n1. a\n1. b\n</card>\n\n# h\n§# h\n\n§</think>§<think>\n",
    'a.py\n```py\nx = 1\ny = 2\n```\nb\n§"""§`§\r',
]
_WORDS = [*CHAT_WORDS, *[f"{line}\n" for line in FAR_LINES], *[f"§{key}" for key in KEYS] * 4]
DOCUMENT = Target({plain: 1, with_options: 2}, _SEEDS, _WORDS, usual_length=80, max_length=400)
