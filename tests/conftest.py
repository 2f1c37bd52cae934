import gc

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, HypothesisProvider

# At the default threshold, a tenth of the tests' time goes to looking for cycles among short-lived objects.
gc.set_threshold(50_000)


class FreshDraws(HypothesisProvider):
    """A hypothesis backend under which each example is new. Shrinking works as usual.

    The default one follows each example with six near copies, which more than halves the different lines
    that a property sees. It also draws numbers found in the loaded source, so any edit changes the examples.
    """

    def draw_integer(self, min_value=None, max_value=None, **constraints):
        if min_value is None or max_value is None or constraints.get("weights"):
            return super().draw_integer(min_value, max_value, **constraints)
        return self._random.randint(min_value, max_value)


AVAILABLE_PROVIDERS["fresh"] = FreshDraws
settings.register_profile(
    "seeded",
    backend="fresh",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=300,
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

#: These start first and in this order, so that no worker is left with a long file at the end.
SLOWEST = [
    "tests/engine/test_limits.py",
    "tests/serve/test_chat_browser.py",
    "tests/render/test_loops.py",
    "tests/serve/",
    "tests/test_docs.py",
    "tests/test_install.py",
    "tests/extensions/",
]


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the CPUs, to use the time in which another waits for a server or a lease."""
    return (yield) + 1


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in SLOWEST])


def pytest_collection_finish():
    # What is loaded by now stays to the end, so no search for cycles need visit it.
    gc.collect()
    gc.freeze()
