"""The words that outputs add to an answer. The `labels` option replaces any of them."""

from collections.abc import Mapping

from rillmark.vocabulary import TOOL_BLOCKS, AlertStart, BlockStart

#: Each is text, which an output escapes as it does the answer's. `{}` is the place of a number.
LABELS: Mapping[str, str] = {
    "truncated": "The answer was cut off.",
    "stopped": "The answer was stopped.",
    "failed": "The answer failed before its end.",
    "only_reasoning": "The model gave only its reasoning, and no answer.",
    "text_withdrawn": "The text above was withdrawn.",
    "text_was_reasoning": "The text above was reasoning.",
    "withdrawn": "withdrawn",
    "unfinished": "unfinished",
    "reasoning": "Reasoning",
    "details": "Details",
    "tool_call": "Tool call",
    "tool_result": "Tool result",
    "tool_error": "Tool error",
    "alert_note": "Note",
    "alert_tip": "Tip",
    "alert_important": "Important",
    "alert_warning": "Warning",
    "alert_caution": "Caution",
    "task_done": "Done",
    "task_open": "To do",
    "image": "image",
    "struck_out": "struck out",
    "labelled": "labelled",
    "rows_above": "{} rows above",
    "back_to_reference": "Back to reference {}",
}


def all_labels(chosen: Mapping[str, object]) -> Mapping[str, str]:
    """The whole table, with the `chosen` labels in place of ours, each on one line."""
    if not isinstance(chosen, Mapping):
        raise TypeError('labels is a mapping, such as {"reasoning": "Überlegung"}')
    labels = dict(LABELS)
    for key, text in chosen.items():
        if key not in LABELS:
            raise ValueError(f"there is no label {key!r}. The labels are: {', '.join(LABELS)}")
        if not (isinstance(text, str) and text.strip()):
            raise ValueError(f"the label {key!r} needs some text, not {text!r}")
        labels[key] = " ".join(text.strip().splitlines())
    return labels


def title_of(start: AlertStart | BlockStart, labels: Mapping[str, str]) -> str:
    """Events name a tool's block in English, so that one log can be shown in any language."""
    if isinstance(start, AlertStart):
        return labels.get(f"alert_{start.kind.lower()}", start.kind.capitalize())
    key = "tool_error" if "failed" in start.attributes else start.name
    kind, colon, tool = start.title.partition(":")
    return labels[key] + colon + tool if start.name in TOOL_BLOCKS and kind == LABELS[key] else start.title
