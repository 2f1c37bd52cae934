"""The chats, in SQLite. Each query is short enough to run on the event loop."""

import json
import sqlite3
from dataclasses import astuple

from rillmark import ReasoningText, ToolCall, ToolResult

SCHEMA = """
pragma journal_mode = wal;
pragma synchronous = normal;
create table if not exists turns (
    number integer primary key, id text not null unique, user text not null, chat text not null,
    question text not null, outcome text, html text not null default '', text text not null default ''
);
create index if not exists by_chat on turns (user, chat);
create unique index if not exists one_running_answer on turns (user, chat) where outcome is null;
create table if not exists parts (turn text not null, part text not null);
create index if not exists by_turn on parts (turn);
create table if not exists refusals (id text primary key, refusal text not null);
"""
KINDS = {kind.__name__: kind for kind in (str, ReasoningText, ToolCall, ToolResult)}


class ChatIsBusy(Exception):
    pass


class History:
    """A turn is a question and its answer, whose outcome is None while it runs.

    Until then, each part of the answer is kept as it comes, so that a crash loses none.
    """

    def __init__(self, path):
        self._db = sqlite3.connect(path, isolation_level=None)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(SCHEMA)

    def add(self, user, chat, turn, question):
        query = "insert into turns (id, user, chat, question) values (?, ?, ?, ?)"
        try:
            self._db.execute(query, (turn, user, str(chat), question))
        except sqlite3.IntegrityError:
            raise ChatIsBusy from None

    def add_part(self, turn, part):
        if type(part) in KINDS.values():
            fields = [type(part).__name__, *([part] if isinstance(part, str) else astuple(part))]
            self._db.execute("insert into parts values (?, ?)", (turn, json.dumps(fields)))

    def parts(self, turn):
        rows = self._db.execute("select part from parts where turn = ? order by rowid", (turn,))
        return [KINDS[kind](*fields) for kind, *fields in (json.loads(row["part"]) for row in rows)]

    def add_refusal(self, turn, refusal):
        self._db.execute("insert into refusals values (?, ?)", (turn, refusal))

    def save(self, answer, overwrite=True):
        query = "update turns set outcome = ?, html = ?, text = ? where id = ? and (? or outcome is null)"
        self._db.execute(query, (answer.outcome, answer.html, answer.text, answer.id, overwrite))
        self._db.execute("delete from parts where turn = ?", (answer.id,))

    def owns(self, user, turn):
        return bool(
            self._db.execute("select 1 from turns where user = ? and id = ?", (user, turn)).fetchall()
        )

    def turns(self, user, chat):
        query = (
            "select * from turns left join refusals using (id) where user = ? and chat = ? order by number"
        )
        return self._db.execute(query, (user, str(chat))).fetchall()

    def chats(self, user):
        """Each with its first question, the latest chat first."""
        query = "select chat, question, min(number) from turns where user = ? group by chat order by 3 desc"
        return self._db.execute(query, (user,)).fetchall()

    def delete(self, user, chat):
        for turn in self.turns(user, chat):
            self._db.execute("delete from parts where turn = ?", (turn["id"],))
            self._db.execute("delete from refusals where id = ?", (turn["id"],))
        self._db.execute("delete from turns where user = ? and chat = ?", (user, str(chat)))
