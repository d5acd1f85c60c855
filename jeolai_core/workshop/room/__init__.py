"""The instructor's side of a workshop, one class for each job.

Every method takes its caller first, and is for the instructor. The queue is also for reviewers.
"""

from dataclasses import dataclass

from jeolai_core.base.settings import Settings
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.standing import Budgets
from jeolai_core.shop.configuration.source import ConfigurationSource
from jeolai_core.store import Store
from jeolai_core.tools.direct import DirectCalls
from jeolai_core.workshop.arena.arena import Arena
from jeolai_core.workshop.arena.leaderboard import Leaderboard
from jeolai_core.workshop.exercises import Exercises
from jeolai_core.workshop.room.archive import Archive
from jeolai_core.workshop.room.budgets import RoomBudgets
from jeolai_core.workshop.room.catalog import RoomCatalog
from jeolai_core.workshop.room.export import Exports
from jeolai_core.workshop.room.forecast import Forecasts
from jeolai_core.workshop.room.overview import Overview
from jeolai_core.workshop.room.people import RoomPeople
from jeolai_core.workshop.room.queue import ApprovalQueue
from jeolai_core.workshop.room.rehearsal import Rehearsal, SendMessage
from jeolai_core.workshop.room.rules import RoomRules
from jeolai_core.workshop.room.variants import RoomVariants
from jeolai_core.workshop.room.workshops import RoomWorkshops


@dataclass(frozen=True)
class Room:
    """`app.room`."""

    overview: Overview
    budgets: RoomBudgets
    queue: ApprovalQueue
    people: RoomPeople
    rules: RoomRules
    catalog: RoomCatalog
    variants: RoomVariants
    workshops: RoomWorkshops
    exports: Exports
    forecasts: Forecasts
    rehearsal: Rehearsal
    leaderboard: Leaderboard


def open_room(
    settings: Settings,
    store: Store,
    configuration: ConfigurationSource,
    budgets: Budgets,
    approvals: Approvals,
    chat: SendMessage,
    buttons: DirectCalls,
    exercises: Exercises,
    arena: Arena,
) -> Room:
    """Close its `rehearsal` when done."""
    rehearsal = Rehearsal(store, configuration.current, budgets, approvals, chat, buttons, arena)
    archive = Archive(store, budgets, exercises)
    return Room(
        overview=Overview(store, budgets, exercises),
        budgets=RoomBudgets(store, budgets),
        queue=ApprovalQueue(store, approvals),
        people=RoomPeople(store, approvals),
        rules=RoomRules(settings, store, configuration, approvals),
        catalog=RoomCatalog(settings, store, configuration, approvals),
        variants=RoomVariants(store, configuration.current, approvals),
        workshops=RoomWorkshops(store, archive, approvals, rehearsal),
        exports=Exports(archive),
        forecasts=Forecasts(budgets, store.clock),
        rehearsal=rehearsal,
        leaderboard=Leaderboard(store),
    )
