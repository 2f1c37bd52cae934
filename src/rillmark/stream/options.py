"""The options of everything that reads an answer, and how a function comes to take them as keywords."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property, wraps
from inspect import signature
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from rillmark.dialects.by_name import DEFAULT_DIALECT, find_dialect
from rillmark.dialects.dialect import Dialect
from rillmark.engine.limits import DEFAULT_LIMITS, Limits
from rillmark.extensions.api.extension import EventFilter, Extension
from rillmark.stream.labels import LABELS, all_labels

_Keywords = ParamSpec("_Keywords")
_Options = TypeVar("_Options")
_First = TypeVar("_First")
_Second = TypeVar("_Second")
_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False, repr=False)
class Options:
    """docs/api.md explains them. With `tools=None`, tool parts are left out and tool events stay."""

    dialect: str = DEFAULT_DIALECT
    _: KW_ONLY
    reasoning: bool = True
    reasoning_tags: Sequence[str] = ()
    starts_in_reasoning: bool = False
    tools: bool | None = None
    html_blocks: bool = False
    limits: Limits = DEFAULT_LIMITS
    extensions: Sequence[Extension] = ()
    #: Once the options are made, it holds every label.
    labels: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", all_labels(self.labels) if self.labels else LABELS)
        if not self.extensions:
            return
        if not isinstance(self.extensions, Sequence) or not all(
            isinstance(each, Extension) for each in self.extensions
        ):
            raise TypeError("extensions is a list of Extension objects, such as [extensions.deflist()]")
        from rillmark.extensions.api.hook_names import check_hook_names

        check_hook_names(self.extensions)

    @cached_property
    def grammar(self) -> Dialect:
        grammar = find_dialect(self.dialect)
        grammar = grammar.with_html_blocks if self.reads_html_blocks else grammar
        if not self.extensions:
            return grammar
        from rillmark.dialects.extended import extended

        return extended(grammar, self.extensions)

    @property
    def reads_html_blocks(self) -> bool:
        return self.html_blocks

    @property
    def all_extensions(self) -> Sequence[Extension]:
        """The dialect's own, and then the caller's."""
        return (*find_dialect(self.dialect).extensions, *self.extensions)

    @property
    def filters(self) -> list[Callable[[], EventFilter]]:
        return [each.filter for each in self.extensions if each.filter]

    @property
    def styles(self) -> dict[str, str]:
        return {name: style for each in self.all_extensions for name, style in each.styles.items()}


class Takes(Generic[_Keywords, _Options]):
    """Decorates a function whose last parameter is an options object. Callers give its fields instead."""

    def __init__(self, kind: Callable[_Keywords, _Options]) -> None:
        self._kind: Any = kind

    @overload
    def __call__(
        self, function: Callable[[_First, _Options], _Result]
    ) -> Callable[Concatenate[_First, _Keywords], _Result]: ...
    @overload
    def __call__(
        self, function: Callable[[_First, _Second, _Options], _Result]
    ) -> Callable[Concatenate[_First, _Second, _Keywords], _Result]: ...
    def __call__(self, function: Any) -> Any:
        kind, declared = self._kind, signature(function)
        own = [*declared.parameters.values()][:-1]
        count, default = len(own), cache(kind)

        @wraps(function)
        def with_keywords(*args: Any, **keywords: Any) -> Any:
            if len(args) == count:
                return function(*args, kind(**keywords) if keywords else default())
            named = {each.name: keywords.pop(each.name) for each in own[len(args) :] if each.name in keywords}
            return function(*args[:count], **named, options=kind(*args[count:], **keywords))

        fields = signature(kind).parameters.values()
        vars(with_keywords)["__signature__"] = declared.replace(parameters=[*own, *fields])
        return with_keywords
