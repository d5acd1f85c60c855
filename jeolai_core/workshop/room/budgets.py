"""The room's spend slider, pausing paid calls, and raising or lowering a cap."""

from collections.abc import Collection

from jeolai_core.base.access import Caller
from jeolai_core.base.clock import utc_day
from jeolai_core.base.errors import BadRequest, Conflict
from jeolai_core.base.events import CONTROLS, ROOM
from jeolai_core.base.money import Nanos, from_nanos, spend_text, to_nanos
from jeolai_core.base.records import BudgetStatus
from jeolai_core.base.spend import Budget, WorkshopScope
from jeolai_core.policy import sessions
from jeolai_core.policy.schema import MAX_DOLLARS
from jeolai_core.policy.sliders import set_slider
from jeolai_core.policy.standing import Budgets, budget_keys, budget_of, room_key
from jeolai_core.policy.tiers import rescaled
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.sign_in import known_person


class RoomBudgets:
    def __init__(self, store: Store, budgets: Budgets) -> None:
        self._store, self._budgets = store, budgets

    def set_spend(
        self, by: Caller, percent: float, actor_ids: Collection[str] | None = None
    ) -> list[BudgetStatus]:
        """The slider for everyone, or for some. It also covers the sessions they start later."""
        by.must_be_instructor()
        if not 0 <= percent <= 100:
            raise BadRequest("percent: give a number from 0 to 100.")
        if actor_ids is not None and not actor_ids:
            raise BadRequest("actor_ids: name someone, or leave it out for the whole room.")
        store = self._store
        with store.transaction():
            moved = store.sessions.in_room()
            before: dict[str, object]
            if actor_ids is None:
                before = {"percent": store.workshops.current().floor_percent}
                store.workshops.change(floor_percent=percent)
                store.people.clear_floors()
            else:
                before = {actor: known_person(store, actor).floor_percent for actor in actor_ids}
                moved = [session for session in moved if session.actor in before]
                for actor in before:
                    store.people.change(actor, floor_percent=percent)
            after = {"percent": percent, "actor_ids": actor_ids and sorted(actor_ids)}
            store.audit.record(by.who, "room.set_spend", before, after)
            store.announce(CONTROLS)
            statuses = []
            for session, tier in zip(moved, self._budgets.tiers(moved), strict=True):
                floor = sessions.share_of(tier.standing.session.cap, percent)
                statuses.append(
                    set_slider(store, self._budgets, session, by.who, floor, floor, True)
                )
            return statuses

    def slider_percent(self, by: Caller, actor_id: str | None = None) -> float:
        """Where the instructor last put the slider, for the room or for this person."""
        by.must_be_instructor()
        own = known_person(self._store, actor_id).floor_percent if actor_id else None
        return self._store.workshops.current().floor_percent if own is None else own

    def pause(self, by: Caller, paused: bool) -> None:
        """No paid call starts while it lasts. One that is under way finishes."""
        by.must_be_instructor()
        with self._store.transaction():
            before = {"paused": bool(self._store.workshops.current().paused)}
            self._store.workshops.change(paused=paused)
            self._store.audit.record(by.who, "room.pause", before, {"paused": paused})
            self._store.announce(ROOM, "spend")

    def raise_budget(
        self, by: Caller, scope: WorkshopScope, dollars: float, session_id: str | None = None
    ) -> None:
        """Add to a cap for this workshop: the room's, a session's, or that of its attendee."""
        by.must_be_instructor()
        self._change_cap(by, scope, _amount(dollars), session_id)

    def lower_budget(
        self, by: Caller, scope: WorkshopScope, dollars: float, session_id: str | None = None
    ) -> None:
        """Take from a cap, but never what is already spent or reserved."""
        by.must_be_instructor()
        self._change_cap(by, scope, -_amount(dollars), session_id)

    def _change_cap(
        self, by: Caller, scope: WorkshopScope, amount: Nanos, session_id: str | None
    ) -> None:
        store = self._store
        with store.transaction():
            session, key = None, room_key(store.workshops.current().number)
            if scope != "room":
                session = sessions.writable(store, by, session_id or "")
                key = budget_keys(session, utc_day(store.clock.now()))[scope]
            balance = store.ledger.balances([key])[key]
            rules = self._budgets.rules()
            budget = budget_of(rules, scope, balance)
            if not budget.capped:
                raise Conflict(f"The {scope} budget is off, so there is no cap to change.")
            cap, used = budget.cap + amount, budget.real + budget.held
            if amount < 0 and cap <= used:
                raise Conflict(
                    f"The {scope} budget of {spend_text(budget.cap)} must stay above the"
                    f" {spend_text(used)} that is spent."
                )
            raised = cap - rules.caps[scope]
            store.ledger.add([key], raised=raised - balance.raised)
            before = {"scope": scope, "cap_usd": from_nanos(budget.cap)}
            after = {"scope": scope, "cap_usd": from_nanos(cap)}
            action = "budget.lower" if amount < 0 else "budget.raise"
            store.audit.record(by.who, action, before, after, session)
            if not session:
                self._store.announce(ROOM, "spend")
                return
            if scope == "session" and (session.floor or budget.pretended):
                self._keep_floor(by, session, budget, cap)
            self._store.announce_to(session.actor)

    def _keep_floor(self, by: Caller, session: Session, was: Budget, cap: Nanos) -> None:
        """The floor keeps its percentage. Above it, a raise makes room, as it is meant to."""
        floor = rescaled(session.floor, was.cap, cap)
        pretended = min(was.pretended, rescaled(was.pretended, was.cap, cap))
        set_slider(
            self._store,
            self._budgets,
            session,
            by.who,
            was.real + pretended,
            floor,
            session.supervised,
        )


def _amount(dollars: float) -> Nanos:
    if not 0 < dollars <= MAX_DOLLARS:
        raise BadRequest(f"dollars: give a number above 0, up to {MAX_DOLLARS:,}.")
    return to_nanos(dollars)
