"""A session budget under which a recording would have run out of money."""

from collections import Counter

from jeolai_core.base.money import Nanos
from jeolai_core.workshop.lab.findings import Replay


def tight_budget(replay: Replay) -> Nanos | None:
    """What the dearest session really cost, in two digits. None if nothing was paid for.

    What a slider pretends is no guide: at 100% it is the budget that there already was.
    """
    if not replay.recorded_cost:
        return None
    cost, budget = Counter[str](), 0
    for turn in replay.turns:
        was = turn.recorded
        cost[turn.session_id] += was.cost
        # A raise is replayed too. A session that did run out needs much less than it had.
        budget = max(
            budget, min(cost[turn.session_id] - was.raised, (was.budget_cap - was.raised) // 2)
        )
    unit: int = 10 ** max(0, len(str(budget)) - 2)
    return budget // unit * unit
