"""Reduces Pygments' token types to the few roles that pages and terminals colour."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby

from pygments.token import Comment, Generic, Keyword, Literal, Name, Number, Operator, String, _TokenType

from .lexing import Token

_TYPES: dict[str, tuple[_TokenType, ...]] = {
    "keyword": (Keyword, Operator.Word, Comment.Preproc),
    "string": (String, Comment.PreprocFile, Literal.Date),
    "comment": (Comment, Generic.Prompt),
    "number": (Number,),
    "function": (Name.Function, Name.Decorator),
    "type": (Keyword.Type, Name.Class, Name.Exception),
    "builtin": (Name.Builtin, Name.Constant, Name.Entity, Keyword.Constant),
    "attribute": (Name.Attribute, Name.Property),
    "tag": (Name.Tag,),
    "variable": (Name.Variable,),
    "inserted": (Generic.Inserted,),
    "deleted": (Generic.Deleted,),
    "heading": (Generic.Heading, Generic.Subheading),
}
ROLES = tuple(_TYPES)
_ROLE_OF = {kind: role for role, kinds in _TYPES.items() for kind in kinds}


@cache
def role_of(kind: _TokenType) -> str | None:
    """One of `ROLES`, or None for plain text."""
    return _ROLE_OF.get(kind) or (None if kind.parent is None else role_of(kind.parent))


def role_runs(tokens: Iterable[Token]) -> list[tuple[str | None, str]]:
    """(role, text) pairs, with neighbours of one role merged."""
    runs = groupby(tokens, lambda token: role_of(token[0]))
    return [(role, "".join(text for _, text in run)) for role, run in runs]
