"""One code block's HTML, through the caller's hooks."""

from rillmark.engine.events import CodeEnd
from rillmark.extensions.api.guarded import guarded
from rillmark.render.html.escaping import escape
from rillmark.render.html.hooks import BlockHighlighter
from rillmark.render.html.markup import code_tag
from rillmark.render.html.options import HtmlOptions
from rillmark.vocabulary import CodeStart

#: A longer partial line stays plain until it ends, since all its HTML is made and sent each time.
MAX_HIGHLIGHTED_PARTIAL = 200
#: A larger block is only highlighted line by line. This bounds the wait for final HTML, the work at a
#: block's end, and what a lexer that is slower than linear can cost.
MAX_WHOLE_BLOCK = 16_000


class CodeHtml:
    """Lines are kept while the block is `correctable`, or `replaceable`: a fence hook wants it whole."""

    def __init__(self, start: CodeStart, options: HtmlOptions) -> None:
        hooks = options.hooks
        self._start, self._reveal = start, options.reveal
        self.tag = self._reveal(code_tag(start, options.grammar))
        self._highlighter = guarded(hooks.highlight, start.lang) if hooks.highlight and start.fenced else None
        self._replace = hooks.fences.get(start.lang) if start.fenced else None
        self.replaceable = self._replace is not None
        self.correctable = isinstance(self._highlighter, BlockHighlighter)
        self.lines: list[str] = []
        self._size = 0

    def keep(self, text: str) -> None:
        if self.correctable or self.replaceable:
            self.lines.append(text)
            self._size += len(text) + 1
            if self._size > MAX_WHOLE_BLOCK:
                self.correctable = False

    def state(self) -> tuple[str | None, object] | None:
        """The highlighted language, if any, and the highlighter's state. None while lines are kept."""
        if self.correctable or self.replaceable:
            return None
        if self._highlighter is None:
            return None, None
        state = self._highlighter.state() if isinstance(self._highlighter, BlockHighlighter) else None
        return None if state is None else (self._start.lang, state)

    @classmethod
    def resumed(cls, state: tuple[str | None, object], options: HtmlOptions) -> "CodeHtml":
        lang, colours = state
        code = cls(CodeStart(0, 0, 0, lang is not None, lang or ""), options)
        if isinstance(code._highlighter, BlockHighlighter):
            code._highlighter.resume(colours)
        code.correctable = False
        return code

    def line(self, text: str) -> str:
        html = (self._highlighter and guarded(self._highlighter.line, text)) or escape(text)
        return (html if text.isascii() else self._reveal(html)) + "\n"

    def plain(self, text: str) -> str:
        return escape(text) if text.isascii() else self._reveal(escape(text))

    def highlights(self, partial: str) -> bool:
        return self._highlighter is not None and len(partial) <= MAX_HIGHLIGHTED_PARTIAL

    def partial(self, text: str) -> str:
        if self._highlighter is None:
            return self.plain(text)
        head, rest = text[:MAX_HIGHLIGHTED_PARTIAL], text[MAX_HIGHLIGHTED_PARTIAL:]
        return self._reveal((guarded(self._highlighter.partial, head) or escape(head)) + escape(rest))

    def continues(self, added: str) -> bool:
        return isinstance(self._highlighter, BlockHighlighter) and self._highlighter.continues(added)

    def corrected(self) -> list[str] | None:
        """The ended block's lines, or None if they are to be those of `line`."""
        if self.correctable and self.lines and isinstance(self._highlighter, BlockHighlighter):
            lines = guarded(self._highlighter.block, self.lines)
            return lines and [self._reveal(html) + "\n" for html in lines]
        return None

    def replacement(self, end: CodeEnd) -> str | None:
        if self._replace is None:
            return None
        from rillmark.stream.code_blocks import CodeBlock  # which loads the file targets

        html = guarded(self._replace, CodeBlock.of(self._start, self.lines, end))
        return None if html is None else self._reveal(html).removesuffix("\n") + "\n"
