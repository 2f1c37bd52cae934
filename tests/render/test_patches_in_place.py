"""Version 2 of the patch format in `HtmlView`: the operations that edit in place."""

import random
from collections import deque

import pytest

import rillmark
from rillmark.render.html.live.view import PatchError
from rillmark.serve.batching import FrameMerger

LIST = [["open", 1, 0, "<ul>\n"], ["open", 2, 1, "<li>"], ["bare", 3, 2], ["html", 4, 3, "a"]]


def document(*ops):
    view = rillmark.HtmlView()
    view.apply({"v": 2, "seq": 1, "ops": [["document"], *ops]})
    return view


def edited(view, *ops):
    """The HTML after `ops`, which a client that joins now has too."""
    view.apply({"seq": view.seq + 1, "ops": list(ops)})
    late = rillmark.HtmlView()
    late.apply(view.snapshot())
    assert (late.html(), late.snapshot()) == (view.html(), view.snapshot())
    return view.html()


def test_a_snapshot_has_the_version_that_the_view_was_given():
    view = document()
    assert view.snapshot() == {"v": 2, "seq": 1, "ops": [["document"]]}
    view.apply({"v": 1, "seq": 2, "ops": []})
    assert view.snapshot() == {"v": 1, "seq": 2, "ops": []}


def test_nodes_stand_where_they_were_put():
    view, order, choose = document(), [], random.Random(0)
    for identity in range(1, 300):
        place = choose.randint(0, len(order))
        ops = [["html", identity, 0, f"{identity} "]]
        if place < len(order) or identity % 2:
            ops = [["after", order[place - 1] if place else 0, *ops[0]]]
        order.insert(place, identity)
        if choose.random() < 0.7:
            ops.append(["remove", order.pop(choose.randrange(len(order)))])
        assert edited(view, *ops).split() == [str(identity) for identity in order]


def test_the_first_child_follows_the_fixed_content_which_retag_replaces():
    box = '<li><input disabled="" type="checkbox"> '
    view = document(["open", 1, 0, "<ul>\n"], ["open", 2, 1, box], ["open", 3, 2, "<hr />"])
    html = edited(view, ["after", 2, "bare", 4, 2], ["html", 5, 4, "a"])
    assert html == rillmark.to_html("- [ ] a\n  ***")
    html = edited(view, ["retag", 2, box.replace("disabled", 'checked="" disabled')])
    assert html == rillmark.to_html("- [x] a\n  ***")


def test_loose_lasts_until_tight_also_through_a_snapshot():
    view = document(*LIST, ["loose", 1])
    html = edited(view, ["after", 1, "open", 5, 1, "<li>"], ["bare", 6, 5], ["html", 7, 6, "b"])
    assert html == rillmark.to_html("- b\n\n- a")
    late = rillmark.HtmlView()
    late.apply(view.snapshot())
    assert edited(late, ["tight", 1]) == rillmark.to_html("- b\n- a")


def test_loose_leaves_a_nested_list_alone():
    inner = [["open", 5, 2, "<ul>\n"], ["open", 6, 5, "<li>"], ["bare", 7, 6], ["html", 8, 7, "b"]]
    assert edited(document(*LIST, *inner), ["loose", 1]) == rillmark.to_html("- a\n\n  - b")


def test_only_two_bare_paragraphs_in_a_row_have_a_line_feed_between_them():
    view = document(*LIST)
    assert "<li>b\na</li>" in edited(view, ["after", 2, "bare", 5, 2], ["html", 6, 5, "b"])
    assert "<li>\n<p>b</p>\n<p>a</p>\n</li>" in edited(view, ["loose", 1])
    assert "<li>b\n<hr />\na</li>" in edited(view, ["tight", 1], ["after", 5, "open", 7, 2, "<hr />"])
    assert "<li>b\na</li>" in edited(view, ["remove", 7])
    assert "<li>a</li>" in edited(view, ["remove", 5])


@pytest.mark.parametrize(
    "op",
    [
        ["after", 9, "bare", 5, 2],
        ["after", 4, "bare", 5, 2],
        ["after", 3, "bare", 3, 2],
        ["after", 3, "html", 4, 3, "b"],
        ["after", 3, "remove", 4],
        ["open", 2, 1, "<li>"],
        ["retag", 4, "<p>"],
        ["tight", 9],
        ["remove", 0],
    ],
)
def test_an_operation_that_does_not_fit_is_refused(op):
    view = document(*LIST)
    with pytest.raises(PatchError):
        edited(view, op)
    assert view.html() == rillmark.to_html("- a")


def test_merged_frames_keep_the_place_of_a_segment_that_changes_at_once():
    ops = [["after", 3, "html", 5, 3, "x"], ["html", 5, 3, "y"], ["html", 5, 3, "z"]]
    frames = deque([document(*LIST).snapshot(), *({"seq": 2 + n, "ops": [op]} for n, op in enumerate(ops))])
    view = rillmark.HtmlView()
    view.apply(FrameMerger().take(frames))
    assert view.html() == rillmark.to_html("- za")
    assert view.snapshot()["v"] == 2
