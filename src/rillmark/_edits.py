"""An answer's edits to files."""

import os
from dataclasses import replace

from rillmark.edits.plan import EditOptions, EditPlan, plan_from
from rillmark.providers.errors import require_whole
from rillmark.providers.sources import AnySource, Source, rendered
from rillmark.stream.filters import Concealing
from rillmark.stream.options import Takes
from rillmark.stream.whole_answer import Received, WholeAnswer


@Takes(EditOptions)
def plan_edits(source: Source, root: str | os.PathLike[str], options: EditOptions) -> EditPlan:
    """Read the whole answer and check its edits against the files below `root`. Nothing is written.

    If the source raises or was cut off, so does this: there is no plan for part of an answer.
    """
    (answer,) = rendered(source, WholeAnswer(lambda answer: [answer]), _for_planning(options))
    return _plan(answer, root, options)


@Takes(EditOptions)
async def aplan_edits(source: AnySource, root: str | os.PathLike[str], options: EditOptions) -> EditPlan:
    from asyncio import to_thread

    from rillmark.providers.async_sources import collected

    (answer,) = await collected(source, WholeAnswer(lambda answer: [answer]), _for_planning(options))
    return await to_thread(_plan, answer, root, options)


def _for_planning(options: EditOptions) -> EditOptions:
    """The text holds reasoning and tools, so the events must say where they are. No mask may reach a file."""
    extensions = [each for each in options.extensions if not isinstance(each.filter, Concealing)]
    return replace(options, reasoning=True, tools=True, extensions=extensions)


def _plan(answer: Received, root: str | os.PathLike[str], options: EditOptions) -> EditPlan:
    require_whole(answer.finish)
    if answer.text is None:
        raise TypeError("edits are planned from an answer's text: events do not keep all of it")
    return plan_from(answer.text, answer.events, root, whole_files=options.whole_files)
