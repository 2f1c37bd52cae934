"""The HTML around the answers. An answer's own HTML is rillmark's, and safe; all else is escaped here."""

from html import escape
from pathlib import Path
from string import Template

import rillmark

PAGE = Template(Path(__file__).with_name("page.html").read_text("utf-8"))


def page(chat, turns, chats, model):
    return PAGE.substitute(
        chat=chat,
        title=escape(turns[0]["question"][:80] if turns else "New chat"),
        model=escape(model.name),
        note=escape(model.note),
        suggestions="".join(f'<button dir="auto">{escape(each)}</button>' for each in model.suggestions),
        chats=chat_list(chat, chats),
        turns="".join(map(turn, turns)),
    )


def turn(row):
    if row["outcome"] is None:
        sources = f'src="/answers/{row["id"]}" stored-src="/chats/{row["chat"]}/{row["id"]}"'
        answer = f"<rillmark-answer {sources} follow></rillmark-answer>"
    else:
        answer = f'<rillmark-answer class="rillmark">{row["html"]}</rillmark-answer>'
    empty = row["outcome"] == "complete" and is_empty(row["text"])
    notice = "The model sent an empty reply." if empty else row["refusal"] or ""
    again = empty or (row["outcome"] not in (None, "complete") and not row["refusal"])
    state = f'data-outcome="{row["outcome"] or ""}" data-again="{str(again).lower()}"'
    return (
        f'<article id="turn-{row["id"]}" {state}>'
        f'<p class="question" dir="auto">{escape(row["question"])}</p>{answer}'
        f'<p class="notice" role="status">{escape(notice)}</p></article>'
    )


def is_empty(text):
    """Reasoning alone is no reply. Without it, only a closing sentence is left."""
    html = rillmark.to_html(text, reasoning=False)
    return not html or html.startswith('<p class="outcome"')


def chat_list(current, chats):
    return "".join(
        f'<li><a href="/chats/{row["chat"]}" aria-current="{str(row["chat"] == str(current)).lower()}">'
        f"<bdi>{escape(row['question'][:80])}</bdi></a>"
        '<button class="icon" aria-label="Delete this chat"><svg><use href="#bin"/></svg></button></li>'
        for row in chats
    )
