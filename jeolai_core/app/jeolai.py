"""The application object. Pages, API and command line call it, and hold no rule of their own."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

from jeolai_core.app.chat import Asked, Chat
from jeolai_core.app.hosting.tenants.serving import Tenants
from jeolai_core.app.idempotency import Idempotency
from jeolai_core.app.memories import Memories
from jeolai_core.app.outside import Outside
from jeolai_core.app.privacy import Privacy
from jeolai_core.app.reviews import Reviews
from jeolai_core.app.served_tools import ServedTools
from jeolai_core.app.status import Diagnostics, Status, read_status
from jeolai_core.app.updates import Updates
from jeolai_core.app.usage import UsageReports
from jeolai_core.base.access import Caller
from jeolai_core.base.clock import Clock
from jeolai_core.base.errors import BadRequest, Conflict, Forbidden, JeolError
from jeolai_core.base.events import Event
from jeolai_core.base.messages import Json, Message, Tools
from jeolai_core.base.money import to_nanos
from jeolai_core.base.records import (
    Answer,
    AuditEntry,
    BudgetStatus,
    Cart,
    Listing,
    Order,
    Outcome,
    SessionInfo,
    Step,
    Summary,
    Totals,
)
from jeolai_core.base.settings import Settings
from jeolai_core.base.terms import Role
from jeolai_core.models.prompt import ChatContext
from jeolai_core.policy import rates, sessions
from jeolai_core.policy.approvals import Approvals, self_service
from jeolai_core.policy.schema import MAX_DOLLARS, Policy
from jeolai_core.policy.sliders import set_slider
from jeolai_core.policy.standing import Budgets, status
from jeolai_core.shop import browsing, reports
from jeolai_core.shop.carts import cart_of, has_cart
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session
from jeolai_core.tools.builtin.browse import Search
from jeolai_core.tools.direct import DirectCalls
from jeolai_core.tools.tool import validated
from jeolai_core.workshop.arena.arena import Arena
from jeolai_core.workshop.exercises import Exercises
from jeolai_core.workshop.lab import Lab
from jeolai_core.workshop.presenter import Presenter
from jeolai_core.workshop.room import Room
from jeolai_core.workshop.sign_in import SignIn


@dataclass(kw_only=True, eq=False, repr=False)
class JeolAI:
    """One tenant's shop. Every method takes its caller first, and checks what they may do."""

    settings: Settings
    clock: Clock
    provider: str
    tools: Tools
    tenants: "Tenants[JeolAI]"
    sign_in: SignIn
    room: Room
    lab: Lab
    exercises: Exercises
    arena: Arena
    presenter: Presenter
    memories: Memories
    privacy: Privacy
    outside: Outside
    reviews: Reviews
    served_tools: ServedTools
    usage: UsageReports
    idempotency: Idempotency
    updates: Updates
    diagnostics: Diagnostics

    _store: Store
    _configuration: Callable[[], Configuration]
    _budgets: Budgets
    _approvals: Approvals
    _chat: Chat
    _direct: DirectCalls
    _resources: ExitStack

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let running turns finish, then release the data folder. The home closes every tenant."""
        self._resources.close()

    @property
    def policy(self) -> Policy:
        return self._configuration().policy

    def status(self) -> Status:
        return read_status(self._store, self._configuration())

    def ping(self) -> None:
        """Raise `StorageError` if the database does not answer promptly."""
        self._store.db.ping()

    def new_session(self, by: Caller, actor_id: str | None = None) -> str:
        return sessions.create(self._store, self._budgets, by, actor_id, None).id

    def resume(self, by: Caller, session_id: str | None = None) -> str:
        """The caller's own session to carry on with: this one, their latest, or a new one."""
        with self._store.transaction(by.actor_id):
            own = [session.session_id for session in self.sessions(by)]
            if session_id not in own:
                return own[0] if own else self.new_session(by)
            self._store.sessions.change(session_id, active_at=self._store.clock.now())
            return session_id

    def sessions(self, by: Caller, actor_id: str | None = None) -> list[SessionInfo]:
        """An actor's sessions in this workshop, the most recently used first."""
        actor = sessions.checked_actor(by.acting_as(actor_id) or "")
        return [reports.info(session) for session in self._store.sessions.of_actor(actor)]

    def set_role(self, by: Caller, session_id: str, role: Role) -> None:
        """The buttons act in this role. A message brings its own, which then replaces it."""
        with self._store.transaction(self._visible(by, session_id).actor):
            session = self._visible(by, session_id)
            if role != session.role:
                rates.count_action(self._store, self.policy, session.actor)
                self._store.sessions.change(session.id, role=role, confirming=False)
                before, after = {"role": session.role}, {"role": role}
                self._store.audit.record(by.who, "session.role", before, after, session)
                self._store.announce(session.id)

    def chat(
        self,
        by: Caller,
        message: str,
        *,
        session_id: str | None = None,
        actor_id: str | None = None,
        wants_escalation: bool = False,
        context: ChatContext | None = None,
    ) -> Answer:
        """Run one turn. A session that is absent or unknown is created."""
        return self.start_chat(
            by,
            message,
            session_id=session_id,
            actor_id=actor_id,
            wants_escalation=wants_escalation,
            context=context,
        ).result()

    def start_chat(
        self,
        by: Caller,
        message: str,
        *,
        session_id: str | None = None,
        actor_id: str | None = None,
        wants_escalation: bool = False,
        context: ChatContext | None = None,
        listen: Callable[[Event], None] = lambda event: None,
        keep: Callable[[Answer], None] | None = None,
        script: Sequence[Message] | None = None,
    ) -> Future[Answer]:
        """As `chat`, without waiting.

        `listen` is called on the turn's own thread, and `keep` in the transaction that ends it.
        A `script` has the replies that stand in for the model's.
        """
        asked = Asked(message, wants_escalation, context or ChatContext(), listen, keep, script)
        return self._chat.start(by, asked, session_id, actor_id)

    def products(self, query: str = "", limit: int = 20, **filters: object) -> list[Listing]:
        """Ranked as `search_products` ranks them, and with the same filters."""
        wanted = validated(Search, {"query": query, **filters})
        found = browsing.listed(
            self._store,
            self._configuration(),
            wanted.query,
            wanted.filters,
            max(0, limit),
            wanted.sort,
        )
        return [browsing.listing(product) for product in found]

    def cart(self, by: Caller, session_id: str) -> Cart:
        return cart_of(self._store, self._configuration(), self._visible(by, session_id))

    def update_cart(self, by: Caller, session_id: str, /, **arguments: object) -> Cart:
        """The add and remove buttons: the `update_cart` tool, with no model call.

        It raises `pending_approval` if a rule holds the change.
        """
        session = sessions.writable(self._store, by, session_id)
        if held := self._press(by, session, "update_cart", arguments).get("approval"):
            message = f"The change waits for approval. {held['reason']}"
            raise Conflict(message, code="pending_approval", approval=held)
        return cart_of(self._store, self._configuration(), session)

    def checkout(self, by: Caller, session_id: str, expected_total: float | None = None) -> Outcome:
        """The checkout button: the `checkout` tool and its gate, with no model call.

        It raises `cart_changed` if the cart is not the one last shown, and so shows it. It also
        does if `expected_total`, in whole currency units, is not the total.
        """
        session = sessions.writable(self._store, by, session_id)
        if expected_total is not None and not 0 <= expected_total < math.inf:
            raise BadRequest("expected_total: give a number of 0 or more.")
        result = self._press(by, session, "checkout", {}, expected_total)
        if result["order"]:
            orders = {order.id: order for order in self._store.orders.of_session(session)}
            return Outcome(status="placed", order=orders[result["order"]["id"]])
        held = self._store.approvals.find(result["approval"]["id"])
        return Outcome.model_validate({"status": "pending_approval", "approval": held})

    def approve(
        self,
        by: Caller,
        session_id: str,
        approved: bool,
        *,
        approval_id: str | None = None,
        reason: str | None = None,
    ) -> Outcome:
        """Decide a held checkout or tool call. With several waiting, the id says which."""
        return self.reviews.decide(by, session_id, approved, approval_id, reason)

    def set_spend(self, by: Caller, session_id: str, dollars: float) -> BudgetStatus:
        """The slider. What the instructor sets is a floor that the attendee cannot go under."""
        if by.role != "instructor" and not (
            by.role == "attendee" and self_service(self._store, self.policy)
        ):
            raise Forbidden("Only the instructor can set the spend.")
        if not 0 <= dollars <= MAX_DOLLARS:
            raise BadRequest(f"dollars: give a number from 0 to {MAX_DOLLARS:,}.")
        spend = to_nanos(dollars)
        with self._store.transaction(self._visible(by, session_id).actor):
            session = sessions.writable(self._store, by, session_id)
            if by.role == "attendee":
                rates.count_action(self._store, self.policy, session.actor)
            floor = spend if by.role == "instructor" else session.floor
            return set_slider(
                self._store, self._budgets, session, by.who, spend, floor, session.supervised
            )

    def budget(self, by: Caller, session_id: str) -> BudgetStatus:
        session = self._visible(by, session_id)
        return status(session, self._budgets.tier(session))

    def trace(self, by: Caller, session_id: str) -> list[Step]:
        return self._store.trace.latest(self._visible(by, session_id).id)

    def orders(self, by: Caller, session_id: str) -> list[Order]:
        return self._store.orders.of_session(self._visible(by, session_id))

    def audit(self, by: Caller, session_id: str) -> list[AuditEntry]:
        return self._store.audit.of_session(self._visible(by, session_id).id)

    def gauges(self, by: Caller, session_id: str) -> tuple[BudgetStatus, Totals]:
        session = self._visible(by, session_id)
        budget = status(session, self._budgets.tier(session))
        return budget, reports.totals(session, budget)

    def summary(self, by: Caller, session_id: str) -> Summary:
        _, totals = self.gauges(by, session_id)
        history = reports.utterances(self._store.trace.latest(session_id, types=reports.SPOKEN))
        session = self._visible(by, session_id)
        is_hidden = by.role == "attendee" and not has_cart(self.policy, session.role)
        orders = [] if is_hidden else self._store.orders.of_session(session)
        return Summary(**dict(totals), history=history, orders=orders)

    def view(
        self, by: Caller, session_id: str, lines: int = reports.LATEST_LINES
    ) -> reports.SessionView:
        return reports.view(
            self._store,
            self._configuration(),
            self._approvals,
            by,
            self._visible(by, session_id),
            lines,
        )

    def deliveries(
        self, by: Caller, session_id: str, messages: Sequence[str], since_turn: int
    ) -> list[reports.Delivery]:
        """What became of messages that were sent in this order, from that turn on."""
        session = self._visible(by, session_id)
        return reports.deliveries(self._store, session.id, messages, since_turn)

    def _visible(self, by: Caller, session_id: str) -> Session:
        return sessions.visible(self._store, by, session_id)

    def _press(
        self, by: Caller, session: Session, tool: str, arguments: Json, total: float | None = None
    ) -> Json:
        rates.count_action(self._store, self.policy, session.actor)
        outcome = self._direct.run(session, by.who, "button", tool, arguments, total)
        if isinstance(outcome, JeolError):
            raise outcome
        return outcome
