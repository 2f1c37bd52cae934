"""The options that commands share."""

import argparse
from dataclasses import fields
from typing import TypedDict

from rillmark.cli.extension_names import NAMES, extension_named
from rillmark.dialects.by_name import DEFAULT_DIALECT, DIALECTS
from rillmark.engine.limits import DEFAULT_LIMITS, Limits
from rillmark.extensions.api.extension import Extension
from rillmark.render.policy import DEFAULT_POLICY, Policy
from rillmark.stream.labels import all_labels
from rillmark.stream.reasoning_tags import reasoning_tags


class InputKeywords(TypedDict):
    dialect: str
    limits: Limits
    reasoning_tags: list[str]
    starts_in_reasoning: bool
    extensions: list[Extension]


class ParserKeywords(InputKeywords):
    reasoning: bool
    tools: bool | None
    labels: dict[str, str]


class HtmlKeywords(ParserKeywords):
    policy: Policy


def text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"unknown text encoding {name!r}") from None
    return name


def limit_list(text: str) -> Limits:
    names = [field.name for field in fields(Limits)]
    try:
        return Limits(**{name: int(value) for name, value in (pair.split("=") for pair in text.split(","))})
    except (TypeError, ValueError):
        raise argparse.ArgumentTypeError(
            f"expected NAME=NUMBER above 0, with a name from {', '.join(names)}"
        ) from None


def tag_name(name: str) -> str:
    try:
        reasoning_tags(False, [name])
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return name


def label(text: str) -> tuple[str, str]:
    key, _, words = text.partition("=")
    try:
        return key, all_labels({key: words})[key]
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard input")
    parser.add_argument("--dialect", choices=DIALECTS, default=DEFAULT_DIALECT, help="default: %(default)s")
    parser.add_argument(
        "--from",
        dest="input_format",
        choices=("markdown", "sse", "jsonl", "log"),
        default="markdown",
        help="sse or jsonl reads a model provider's stream, and log stored events; default: %(default)s",
    )
    parser.add_argument(
        "--unwrap",
        action="store_true",
        help="take the answer out of a Markdown fence or of unclosed reasoning",
    )
    parser.add_argument(
        "--limits", type=limit_list, default=DEFAULT_LIMITS, metavar="NAME=N,...", help="such as depth=5000"
    )
    parser.add_argument(
        "--reasoning-tag",
        action="append",
        default=[],
        type=tag_name,
        metavar="NAME",
        help="a further tag around reasoning",
    )
    parser.add_argument(
        "--starts-in-reasoning", action="store_true", help="the opening tag was in the prompt"
    )
    parser.add_argument(
        "--extension",
        action="append",
        default=[],
        type=extension_named,
        metavar="NAME",
        help=f"repeatable: {NAMES}",
    )
    parser.add_argument("--encoding", type=text_encoding, default="utf-8", help="default: %(default)s")


def add_reasoning_option(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--reasoning", choices=("show", "hide"), default=default, help="default: %(default)s")


def add_section_options(parser: argparse.ArgumentParser, reasoning: str = "show") -> None:
    add_reasoning_option(parser, reasoning)
    parser.add_argument("--tools", action="store_true", help="show tool calls and their results")
    parser.add_argument(
        "--label",
        action="append",
        default=[],
        type=label,
        metavar="KEY=TEXT",
        help="repeatable: replace words that rillmark adds, as in reasoning=Thoughts",
    )


def add_html_options(parser: argparse.ArgumentParser) -> None:
    add_section_options(parser)
    parser.add_argument(
        "--link-scheme",
        action="append",
        default=[],
        metavar="SCHEME",
        help="also link addresses with this scheme",
    )
    parser.add_argument(
        "--image-host", action="append", default=[], metavar="HOST", help="load images from this host"
    )


def input_options(args: argparse.Namespace) -> InputKeywords:
    return {
        "dialect": args.dialect,
        "limits": args.limits,
        "extensions": getattr(args, "extension", []),
        "reasoning_tags": args.reasoning_tag,
        "starts_in_reasoning": args.starts_in_reasoning,
    }


def parser_options(args: argparse.Namespace) -> ParserKeywords:
    tools, labels = getattr(args, "tools", False) or None, dict(getattr(args, "label", ()))
    return {**input_options(args), "reasoning": args.reasoning == "show", "tools": tools, "labels": labels}


def html_options(args: argparse.Namespace) -> HtmlKeywords:
    policy = Policy([*DEFAULT_POLICY.link_schemes, *args.link_scheme], args.image_host)
    return {**parser_options(args), "policy": policy}
