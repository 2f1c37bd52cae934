"""The public `plan_edits`, which makes no plan from an answer that a provider stopped early."""

from collections.abc import Callable

from ..edits import plan
from ..engine.sources import Source
from .entry_points import for_any_source, last_result
from .providers.model_stream import require_whole
from .sources import AnySource, finish_of


def _whole_plan(source: AnySource, run: Callable[[Source], plan.EditPlan]) -> plan.EditPlan:
    result = last_result(source, run)
    require_whole(finish_of(source))
    return result


plan_edits = for_any_source(plan.plan_edits, _whole_plan)
