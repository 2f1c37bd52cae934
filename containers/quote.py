"""Block quotes (spec 5.1)."""

from rillmark.containers.container import Container
from rillmark.containers.cursor import CODE_INDENT, Cursor
from rillmark.containers.events import Event, QuoteEnd, QuoteStart
from rillmark.containers.plan import Plan


class Quote(Container):
    __slots__ = ()
    marks_every_line = True

    def continues(self, cursor: Cursor) -> bool:
        if cursor.char != ">" or cursor.indent >= CODE_INDENT:
            return False
        cursor.skip(1)
        cursor.take_indent(1)
        cursor.margin = cursor.column - cursor.indent
        return True

    def prefix(self) -> str:
        return "> "

    def state(self) -> object:
        return ()

    def start_event(self) -> Event:
        return QuoteStart(self.line, self.start, self.end)

    def end_event(self, end: int) -> Event:
        return QuoteEnd(self.line, self.start, end)


def start_quote(cursor: Cursor, plan: Plan) -> Container:
    quote = Quote(cursor, 1)
    quote.continues(cursor)
    return quote
