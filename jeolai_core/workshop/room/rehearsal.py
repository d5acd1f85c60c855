"""A room full of simulated attendees, so that one person can practise.

They go through the real loop on the offline planner, against a room budget of their own.
"""

import heapq
import logging
import random
import threading
import time
from contextlib import nullcontext, suppress

from jeolai_core.app.chat import Asked, Chat
from jeolai_core.base.access import SYSTEM, Caller
from jeolai_core.base.errors import BadRequest, Conflict, JeolError
from jeolai_core.base.events import CONTROLS, ROOM
from jeolai_core.base.terms import Tier
from jeolai_core.models.prompt import ChatContext
from jeolai_core.policy import sessions
from jeolai_core.policy.approvals import self_service
from jeolai_core.policy.sliders import set_slider
from jeolai_core.services import Services
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.room.simulated_attendee import script
from jeolai_core.workshop.sign_in import admit

log = logging.getLogger(__name__)
MOST_ATTENDEES = 100
PACE_S = 12.0
# Some have dragged their own slider, so that every tier and the approval queue have someone.
OWN_SLIDERS: tuple[Tier, ...] = ("gated", "normal", "downgraded", "normal", "normal")


class Rehearsal:
    def __init__(self, services: Services) -> None:
        self._services, self._store = services, services.store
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
                cast = [self._enter(number) for number in range(attendees)]
                self._store.audit.record(by.who, "rehearsal.start", None, {"attendees": attendees})
            self._stop.clear()
            self._thread = threading.Thread(
                target=self._run, args=(cast, pace_s), name="rehearsal", daemon=True
            )
            self._thread.start()
            self._services.store.announce(CONTROLS)

    def stop(self, by: Caller) -> None:
        """They fall silent, and stay in the room."""
        by.must_be_instructor()
        with self._lock:
            if self.running:
                self.close()
                before, after = {"running": True}, {"running": False}
                self._store.audit.record(by.who, "rehearsal.stop", before, after)

    def clear(self, by: Caller) -> None:
        """They leave, and what they bought goes back on the shelves. Their records stay."""
        store = self._store
        with self._lock:
            self.stop(by)
            with store.transaction():
                cast = store.people.rehearsing()
                for person in cast:
                    own = store.sessions.of_actor(person.actor)
                    self._services.approvals.deny_all(by, own, "The rehearsal is over.")
                    store.people.change(person.actor, removed=True)
                self.return_goods(by.who)
                if cast:
                    before, after = {"attendees": len(cast)}, {"attendees": 0}
                    store.audit.record(by.who, "rehearsal.clear", before, after)
                    self._services.store.announce(ROOM)

    def return_goods(self, who: str, actor: str | None = None) -> None:
        """Put back what this person bought if they are simulated, or what the whole cast did."""
        with self._store.transaction():
            if orders := self._store.goods.return_rehearsed(actor):
                after = {"orders": orders}
                self._store.audit.record(who, "rehearsal.return_goods", None, after, actor=actor)
                self._services.store.announce(ROOM)

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _enter(self, number: int) -> Session:
        services, meter = self._services, self._services.budgets
        caller = Caller("attendee", admit(self._store, simulated=True).actor)
        session = sessions.create(services.store, meter, caller, None, None)
        percent = services.config.policy.tiers[OWN_SLIDERS[number % len(OWN_SLIDERS)]].from_percent
        if percent and self_service(services.store, services.config.policy):
            spend = sessions.share_of(meter.tier(session).standing.session.cap, float(percent))
            set_slider(
                self._store, meter, session, caller.who, spend, session.floor, session.supervised
            )
        return session

    def _run(self, cast: list[Session], pace_s: float) -> None:
        try:
            with nullcontext(self._services.chat) as chat:
                self._play(chat, cast, pace_s)
        except Exception as error:  # such as the database closing under it
            log.warning("The rehearsal stopped: %s", error)
        self._stop.set()
        self._services.store.feed.deliver(CONTROLS, "session")

    def _play(self, chat: Chat, cast: list[Session], pace_s: float) -> None:
        """One thread plays everyone: whoever is due next speaks, until the scripts run out."""
        chance = random.Random()
        scripts = [script(self._services, session, chance) for session in cast]
        due = [(time.monotonic() + pace_s * n / len(cast), n) for n in range(len(cast))]
        while due and not self._stop.wait(due[0][0] - time.monotonic()):
            _, number = heapq.heappop(due)
            session = cast[number]
            # One who is muted, or is refused, just tries their next line later.
            with suppress(JeolError):
                message = next(scripts[number], "")
                if message == "":
                    continue
                if message:
                    asked = Asked(message, chance.random() < 0.2, ChatContext())
                    chat.start(Caller("attendee", session.actor), asked, session.id, None).result()
            if self._store.sessions[session.id].removed:  # perhaps in the middle of a checkout
                self.return_goods(SYSTEM, session.actor)
            heapq.heappush(due, (time.monotonic() + pace_s * chance.uniform(0.5, 1.5), number))
