"""Closing what a killed process, or a lost connection to the database, left open."""

from jeolai_core.base.errors import may_have_run
from jeolai_core.base.records import Step
from jeolai_core.base.settings import Settings
from jeolai_core.base.terms import WEB_SEARCH
from jeolai_core.policy.budget import UNKNOWN_COST, bill
from jeolai_core.shop.handoff import recover_handoffs
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.queues import turn_queue
from jeolai_core.store.sessions import Session, load_messages
from jeolai_core.tools.held_calls import HeldCalls


def recover(store: Store, heartbeats: Heartbeats, calls: HeldCalls, settings: Settings) -> None:
    """Safe at any time, on any replica: work whose lease has not expired is left alone."""
    with store.transaction():
        _bill_interrupted_calls(store, heartbeats, settings)
        calls.recover(heartbeats)
        recover_handoffs(store, heartbeats)
        _end_interrupted_turns(store, heartbeats)


def _bill_interrupted_calls(store: Store, heartbeats: Heartbeats, settings: Settings) -> None:
    charged = (WEB_SEARCH, settings.memory_embedding_model)
    reservations = store.ledger.open_reservations()
    expired = heartbeats.expired(each.lease for each in reservations)
    for reservation in (each for each in reservations if each.lease in expired):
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


def _end_interrupted_turns(store: Store, heartbeats: Heartbeats) -> None:
    tickets = store.queues.all()
    expired = heartbeats.expired(ticket.lease for ticket in tickets)
    at_front = {ticket.queue: ticket.lease for ticket in reversed(tickets)}
    for session in store.sessions.running():
        lease = at_front.get(turn_queue(session.id))
        if lease is None or lease in expired:
            store.sessions.change(session.id, running=False)
            label = _stopped_text(session)
            step = Step(type="error", label=label, name="interrupted", turn=session.turns)
            store.log(session, store.feed.failure(session.id, session.turns) or step)
    for ticket in tickets:
        if ticket.lease in expired:
            store.queues.leave(ticket)


def _stopped_text(session: Session) -> str:
    results = [
        result for message in load_messages(session.unfinished) for result in message.results
    ]
    unknown = [result.name for result in results if may_have_run(result.content)]
    warning = "".join(f" The call to {name} may have run." for name in unknown)
    return f"The server stopped during this turn.{warning} Send the message again."
