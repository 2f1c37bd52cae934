"""What a fuzz target is, and what all of them share.

An execution runs one check. A checksum of the input picks that check, its cuts and its options, so a finding
repeats. Any exception is a finding, except an `InputError` for broken input or under a tiny limit.
"""

import random
import zlib
from functools import lru_cache

from pages import assert_safe_and_balanced

import rillmark

#: Short inputs give the same pages again and again.
assert_safe = lru_cache(maxsize=1 << 16)(assert_safe_and_balanced)


class Target:
    """`checks` maps each check to its share of the inputs. A check takes bytes and a `random.Random`.

    `words` are spliced into inputs. Most inputs are kept to `usual_length` bytes, and all to `max_length`.
    """

    def __init__(self, checks, seeds, words, *, usual_length, max_length):
        self.checks = checks
        self.seeds = [seed.encode() if isinstance(seed, str) else seed for seed in seeds]
        self.lines = [line for seed in self.seeds for line in seed.split(b"\n")]
        self.words = [word.encode() for word in words if word]
        self.usual_length, self.max_length = usual_length, max_length
        self._lots = [check for check, share in checks.items() for _ in range(share)]

    def run(self, data):
        """The check, its cuts and its options follow from the input, so a saved one repeats its finding."""
        rng = random.Random(zlib.crc32(data))
        rng.choice(self._lots)(data, rng)


def text_of(data):
    return data.decode(errors="ignore")


def outcome(items):
    """The items before any refusal of the input, and the refusal's message."""
    delivered = []
    try:
        delivered.extend(items)
    except rillmark.InputError as error:
        return delivered, str(error)
    return delivered, None
