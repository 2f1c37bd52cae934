"""A class whose members are generated on first use is a dataclass, whatever that use is."""

import copy
import dataclasses
import inspect
from typing import ClassVar

import pytest

from rillmark.inline.values import event_class, value_class


@pytest.fixture(params=[event_class, value_class])
def point(request):
    @request.param
    class Point:
        unit: ClassVar[str] = "px"
        x: int
        tags: list[str] = dataclasses.field(default_factory=list)
        _: dataclasses.KW_ONLY
        y: int = 2

    Point.is_frozen = request.param is value_class
    return Point


def test_it_is_first_called(point):
    made = point(1)
    assert (made.x, made.tags, made.y, made.unit) == (1, [], 2, "px")
    assert made == copy.deepcopy(made) == dataclasses.replace(made) != point(1, y=3)
    assert repr(made) == "Point(x=1, tags=[], y=2)"
    assert not hasattr(made, "__dict__")


def test_it_is_first_inspected(point):
    assert list(inspect.signature(point).parameters) == ["x", "tags", "y"]
    assert [each.name for each in dataclasses.fields(point)] == ["x", "tags", "y"]
    assert point.__match_args__ == ("x", "tags")


def test_it_is_first_subclassed(point):
    @dataclasses.dataclass(frozen=point.is_frozen)
    class Named(point):
        name: str = ""

    class Plain(point):
        pass

    assert dataclasses.astuple(Named(1, [], "a")) == (1, [], 2, "a")
    assert Plain(1) != point(1)


def test_only_a_value_is_frozen(point):
    made = point(1)
    if point.is_frozen:
        with pytest.raises(dataclasses.FrozenInstanceError):
            made.x = 2
    else:
        made.x = 2
        assert made == point(2)
