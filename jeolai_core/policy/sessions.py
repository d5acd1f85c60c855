"""Opening sessions, and finding one for a caller who may see it."""

import re
import secrets
from contextlib import AbstractContextManager

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest, Conflict, Forbidden, NotFound
from jeolai_core.base.money import Nanos
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.policy import rates
from jeolai_core.policy.sliders import set_slider
from jeolai_core.policy.standing import Budgets
from jeolai_core.store import Store
from jeolai_core.store.database import SHARED
from jeolai_core.store.sessions import Session, erased

SESSION_ID = re.compile(r"\w[\w.:@+=-]{0,127}")
ACTOR_CHARACTERS = 200


def find(store: Store, session_id: str) -> Session | None:
    return store.sessions.find(session_id) if SESSION_ID.fullmatch(session_id) else None


def visible(store: Store, by: Caller, session_id: str) -> Session:
    """To an attendee, someone else's session looks like one that does not exist."""
    by.must_not_be_reviewer()
    return _visible(by, find(store, session_id))


def writable(store: Store, by: Caller, session_id: str) -> Session:
    return _writable(by, visible(store, by, session_id))


def _visible(by: Caller, session: Session | None) -> Session:
    if not session or not by.sees(session.actor):
        raise _unknown()
    if session.removed and by.role == "attendee":
        raise removed()
    return session


def _writable(by: Caller, session: Session) -> Session:
    _check_current(session)
    if session.removed and by.role != "instructor":
        raise removed()
    if session.muted and by.role != "instructor":
        raise _muted()
    return session


def under_review(store: Store, by: Caller, session_id: str) -> Session:
    """The session whose approvals are to be read or decided. Nothing else of it may be shown."""
    by.must_review()
    if not (session := find(store, session_id)):
        raise _unknown()
    return session


def decidable(store: Store, by: Caller, session_id: str) -> Session:
    if not by.reviews:
        return writable(store, by, session_id)
    session = under_review(store, by, session_id)
    _check_current(session)
    return session


def _check_current(session: Session) -> None:
    if session.archived:
        raise Conflict("This session's workshop has ended. Start a new session.", code="archived")


def _unknown() -> NotFound:
    return NotFound("There is no such session.", code="unknown_session")


def _muted() -> Forbidden:
    return Forbidden("The instructor has muted you for now.", code="muted")


def removed() -> Forbidden:
    return Forbidden("The instructor has removed you from this room.", code="removed")


def checked_actor(actor_id: str) -> str:
    if not actor_id.strip() or len(actor_id) > ACTOR_CHARACTERS or not actor_id.isprintable():
        raise BadRequest(f"An actor id is 1 to {ACTOR_CHARACTERS} printable characters.")
    return actor_id


def create(
    store: Store,
    budgets: Budgets,
    by: Caller,
    actor_id: str | None,
    session_id: str | None,
) -> Session:
    """Without an actor the session is a guest's own, so strangers never share a budget."""
    if session_id and not SESSION_ID.fullmatch(session_id):
        raise BadRequest("A session id is up to 128 letters, digits and the signs _ . : @ + = -")
    named = by.acting_as(actor_id)
    actor = checked_actor(named or f"guest-{secrets.token_hex(6)}")
    with store.together(actor):
        if named and store.people.successor_of(actor):  # a tab has yet to hear of the erasure
            raise erased()
        known = store.people.find(actor) if named else None
        person = known or store.people.add(actor, nickname=mask(actor))
        if person.removed:
            raise removed()
        if person.muted and by.role != "instructor":
            raise _muted()
        if known:  # one token speaks for a whole shop, so its new actors are not counted
            policy, is_attendee = budgets.rules().policy, by.role == "attendee"
            limit = (
                policy.limits.messages_per_minute
                if is_attendee
                else rates.actions_per_minute(policy)
            )
            rates.count(store, f"sessions/{actor}", limit, "new sessions")
        workshop = store.workshops.current()
        session = store.sessions.add(session_id or secrets.token_hex(12), actor, workshop.number)
        store.audit.record(by.who, "session.start", None, {"workshop": workshop.number}, session)
        percent = workshop.floor_percent if person.floor_percent is None else person.floor_percent
        if percent:
            floor = share_of(budgets.tier(session).standing.session.cap, percent)
            set_slider(store, budgets, session, "instructor", floor, floor, supervised=True)
            session = store.sessions[session.id]
        store.announce(session.id)
        return session


def opening(store: Store, session_id: str | None) -> AbstractContextManager[None]:
    """A transaction beside which no other creates a session with this id."""
    return store.db.transaction(f"session/{session_id}" if session_id else SHARED)


def get_or_create(
    store: Store,
    budgets: Budgets,
    by: Caller,
    actor_id: str | None,
    session_id: str | None,
) -> Session:
    """The session to write to, created if it is absent or unknown. Call this in `opening`."""
    by.must_not_be_reviewer()
    found = find(store, session_id) if session_id else None
    session = _writable(by, _visible(by, found or create(store, budgets, by, actor_id, session_id)))
    if actor_id and actor_id != session.actor:
        raise Forbidden("That session belongs to another actor.", code="wrong_actor")
    return session


def share_of(cap: Nanos, percent: float) -> Nanos:
    """Rounded up, so that 95% of any cap is in the tier that starts at 95%."""
    return -(-cap * round(percent * 1_000_000) // 100_000_000)
