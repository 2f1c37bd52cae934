"""Public names that load their module on first use. A package's stub lists them, as type checkers need."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

#: The packages that each extra installs.
EXTRAS = {
    "web": ("starlette", "uvicorn", "latex2mathml", "watchfiles"),
    "redis": ("redis",),
    "textual": ("textual",),
}


def how_to_install(extra: str) -> str:
    return f"In rillmark's folder, run: pip install '.[{extra}]'"


@contextmanager
def naming_the_extra() -> Iterator[None]:
    """Around an import that needs a package which only some users install."""
    try:
        yield
    except ModuleNotFoundError as error:
        for extra, packages in EXTRAS.items():
            if (error.name or "").partition(".")[0] in packages:
                error.add_note(f"This needs the {extra} extra. {how_to_install(extra)}")
        raise


def modules_in_stub(package: str) -> dict[str, str]:
    """The module of each name that the package's `__init__.pyi` imports."""
    spec: Any = sys.modules[package].__spec__
    stub = spec.loader.get_data(os.path.splitext(spec.origin)[0] + ".pyi").decode()
    modules, module = {}, ""
    for keyword, word in re.findall(r"\b(from|as) ([\w.]+)", stub):
        if keyword == "from":
            module = word
        else:
            modules[word] = module
    return modules


def loader(package: str, modules: Mapping[str, str], packages: Sequence[str] = ()) -> Callable[[str], object]:
    """The `__getattr__` of a package, given the module of each name, and the public packages in it."""

    def load(name: str) -> object:
        if name in packages:
            return import_module(f"{package}.{name}")
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        with naming_the_extra():
            value = getattr(import_module(modules[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    return load
