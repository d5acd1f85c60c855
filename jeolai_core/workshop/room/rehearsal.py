"""A room full of simulated attendees, so that one person can practise.

They go through the real loop on the offline planner, against a room budget of their own.
"""

import heapq
import logging
import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from jeolai_core.base.access import SYSTEM, Caller
from jeolai_core.base.errors import BadRequest, Conflict, JeolError
from jeolai_core.base.events import CONTROLS, ROOM
from jeolai_core.base.terms import Tier
from jeolai_core.policy import sessions
from jeolai_core.policy.approvals import Approvals, self_service
from jeolai_core.policy.sliders import set_slider
from jeolai_core.policy.standing import Budgets
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session
from jeolai_core.tools.direct import DirectCalls
from jeolai_core.workshop.arena.arena import Arena
from jeolai_core.workshop.arena.simulated import make_a_move
from jeolai_core.workshop.room.simulated_attendee import script
from jeolai_core.workshop.sign_in import add_person

log = logging.getLogger(__name__)
MOST_ATTENDEES = 100
PACE_S = 12.0
# Some have dragged their own slider, so that every tier and the approval queue have someone.
OWN_SLIDERS: tuple[Tier, ...] = ("gated", "normal", "downgraded", "normal", "normal")
SKILLS = (0.9, 0.6, 0.75, 0.1)
"""In the arena. Some get stuck, so that there is someone to help."""


class SendMessage(Protocol):
    """Runs one turn to its end, as `app.chat` does."""

    def __call__(
        self, by: Caller, message: str, *, session_id: str, wants_escalation: bool
    ) -> object: ...


class Rehearsal:
    def __init__(
        self,
        store: Store,
        configuration: Callable[[], Configuration],
        budgets: Budgets,
        approvals: Approvals,
        chat: SendMessage,
        buttons: DirectCalls,
        arena: Arena,
    ) -> None:
        self._buttons, self._arena = buttons, arena
        self._store, self._configuration = store, configuration
        self._budgets, self._approvals, self._chat = budgets, approvals, chat
        self._lock = threading.RLock()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def running(self) -> bool:
        return bool(self._thread) and not self._stop.is_set()

    def start(self, by: Caller, attendees: int, pace_s: float = PACE_S) -> None:
        """Each sends a message about every `pace_s`. They replace an earlier rehearsal's."""
        by.must_be_instructor()
        if not 1 <= attendees <= MOST_ATTENDEES:
            raise BadRequest(f"A rehearsal has 1 to {MOST_ATTENDEES} attendees.")
        with self._lock:
            if self.running:
                raise Conflict("A rehearsal is running. Stop it first.")
            self.clear(by)
            with self._store.transaction():
                simulated = [self._add_attendee(number) for number in range(attendees)]
                self._store.audit.record(by.who, "rehearsal.start", None, {"attendees": attendees})
            self._stop.clear()
            self._thread = threading.Thread(
                target=self._run, args=(simulated, pace_s), name="rehearsal", daemon=True
            )
            self._thread.start()
            self._store.announce(CONTROLS)

    def stop(self, by: Caller) -> None:
        """They send no more messages, and stay in the room."""
        by.must_be_instructor()
        with self._lock:
            if self.running:
                self.close()
                before, after = {"running": True}, {"running": False}
                self._store.audit.record(by.who, "rehearsal.stop", before, after)

    def clear(self, by: Caller) -> None:
        """They leave, and what they bought is returned to stock. Their records stay."""
        store = self._store
        with self._lock:
            self.stop(by)
            with store.transaction():
                simulated = store.people.rehearsing()
                for person in simulated:
                    own = store.sessions.of_actor(person.actor)
                    self._approvals.deny_all(by, own, "The rehearsal is over.")
                    store.people.change(person.actor, removed=True)
                return_goods(self._store, by.who)
                if simulated:
                    before, after = {"attendees": len(simulated)}, {"attendees": 0}
                    store.audit.record(by.who, "rehearsal.clear", before, after)
                    self._store.announce(ROOM)

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _add_attendee(self, number: int) -> Session:
        store, budgets, policy = self._store, self._budgets, self._configuration().policy
        caller = Caller("attendee", add_person(store, simulated=True).actor)
        session = sessions.create(store, budgets, caller, None, None)
        percent = policy.tiers[OWN_SLIDERS[number % len(OWN_SLIDERS)]].from_percent
        if percent and self_service(store, policy):
            spend = sessions.share_of(budgets.tier(session).standing.session.cap, float(percent))
            set_slider(
                store, budgets, session, caller.who, spend, session.floor, session.supervised
            )
        return session

    def _run(self, simulated: list[Session], pace_s: float) -> None:
        try:
            self._play(simulated, pace_s)
        except Exception as error:  # such as the database closing under it
            log.warning("The rehearsal stopped: %s", error)
        self._stop.set()
        self._store.feed.deliver(CONTROLS, "session")

    def _play(self, simulated: list[Session], pace_s: float) -> None:
        """One thread sends for everyone, each when they are due, until they have nothing to do."""
        rng = random.Random()
        scripts = [
            script(self._store, self._configuration, self._buttons, session, rng)
            for session in simulated
        ]
        due = [(time.monotonic() + pace_s * n / len(simulated), n) for n in range(len(simulated))]
        while due and not self._stop.wait(due[0][0] - time.monotonic()):
            _, number = heapq.heappop(due)
            session = simulated[number]
            # One who is muted, or is refused, just tries again later.
            is_playing = False
            with suppress(JeolError):
                is_playing = make_a_move(self._arena, session, SKILLS[number % len(SKILLS)], rng)
            with suppress(JeolError):
                message = next(scripts[number], "")
                if message == "" and not is_playing:
                    continue
                if message:
                    by, escalate = Caller("attendee", session.actor), rng.random() < 0.2
                    self._chat(by, message, session_id=session.id, wants_escalation=escalate)
            if self._store.sessions[session.id].removed:  # perhaps in the middle of a checkout
                return_goods(self._store, SYSTEM, session.actor)
            heapq.heappush(due, (time.monotonic() + pace_s * rng.uniform(0.5, 1.5), number))


def return_goods(store: Store, who: str, actor: str | None = None) -> None:
    """Return to stock what this simulated attendee bought, or what all of them did."""
    with store.transaction():
        if orders := store.goods.return_rehearsed(actor):
            after = {"orders": orders}
            store.audit.record(who, "rehearsal.return_goods", None, after, actor=actor)
            store.announce(ROOM)
