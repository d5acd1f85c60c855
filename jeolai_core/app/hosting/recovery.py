"""Closing what a killed process, or a lost connection to the database, left open."""

from jeolai_core.base.errors import may_have_run
from jeolai_core.base.records import Step
from jeolai_core.base.settings import Settings
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.policy.budget import UNKNOWN_COST, bill
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.queueing import turns_key
from jeolai_core.store.sessions import Session, unpacked
from jeolai_core.tools.held_calls import HeldCalls


def recover(store: Store, heartbeats: Heartbeats, calls: HeldCalls, settings: Settings) -> None:
    """Safe at any time, on any replica: work whose holder is alive is left alone."""
    with store.transaction():
        _bill_lost_calls(store, heartbeats, settings)
        calls.recover(heartbeats)
        _end_lost_turns(store, heartbeats)


def _bill_lost_calls(store: Store, heartbeats: Heartbeats, settings: Settings) -> None:
    charged = (WEB_SEARCH, settings.memory_embedding_model)
    reservations = store.ledger.open_reservations()
    lost = heartbeats.abandoned(each.holder for each in reservations)
    for reservation in (each for each in reservations if each.holder in lost):
        session = store.sessions[reservation.session_id]
        bill(store, session, reservation, reservation.amount)
        step = Step(
            type="charge" if reservation.model in charged else "model",
            label=f"{reservation.model} was interrupted",
            name=reservation.model,
            result={"error": "interrupted"},
            cost=reservation.amount,
            policy=UNKNOWN_COST,
            turn=session.turns,
        )
        store.log(session, step)


def _end_lost_turns(store: Store, heartbeats: Heartbeats) -> None:
    places = store.places.all()
    lost = heartbeats.abandoned(place.holder for place in places)
    first = {place.key: place.holder for place in reversed(places)}
    for session in store.sessions.running():
        holder = first.get(turns_key(session.id))
        if holder is None or holder in lost:
            store.sessions.change(session.id, running=False)
            label = _stopped_text(session)
            step = Step(type="error", label=label, name="interrupted", turn=session.turns)
            store.log(session, store.feed.failure(session.id, session.turns) or step)
    for place in places:
        if place.holder in lost:
            store.places.remove(place)


def _stopped_text(session: Session) -> str:
    results = [result for message in unpacked(session.unfinished) for result in message.results]
    unknown = [result.name for result in results if may_have_run(result.content)]
    warning = "".join(f" The call to {name} may have run." for name in unknown)
    return f"The server stopped during this turn.{warning} Send the message again."
