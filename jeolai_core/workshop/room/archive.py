"""Snapshots of an ended workshop's sessions, so that its export never changes again."""

from dataclasses import replace

from jeolai_core.policy.standing import Budgets
from jeolai_core.policy.tiers import read_tier
from jeolai_core.shop import reports
from jeolai_core.store import Store
from jeolai_core.store.archives import SessionSnapshot
from jeolai_core.store.people import Workshop
from jeolai_core.workshop.room.overview import room_session


def snapshots(store: Store, budgets: Budgets, workshop: Workshop) -> list[SessionSnapshot]:
    """As things are now, under today's rules and the workshop's own pause."""
    sessions = store.sessions.of_workshop(workshop.number)
    last_steps = store.archives.last_steps(workshop.number)  # second, so that it has them all
    found = []
    for session, now in zip(sessions, budgets.tiers(sessions), strict=True):
        standing = replace(now.standing, paused=bool(workshop.paused))
        shown = room_session(session, read_tier(standing, now.rules, now.smallest_input))
        row = shown.as_json() | reports.totals(session, shown).as_json()
        order_ids = [order.id for order in store.orders.of_session(session)]
        found.append(SessionSnapshot(row, last_steps[session.id], order_ids))
    return found


def archive(store: Store, budgets: Budgets, workshop: Workshop) -> list[SessionSnapshot]:
    """The stored snapshots. They are taken now if there are none."""
    with store.transaction():
        if not store.archives.of_workshop(workshop.number):
            store.archives.add(workshop.number, snapshots(store, budgets, workshop))
        return store.archives.of_workshop(workshop.number)
