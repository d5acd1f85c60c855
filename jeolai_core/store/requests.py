"""A request under way in a session, and where it writes: the trace, open pages and its caller."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Literal

from jeolai_core.base.events import Draft, Event
from jeolai_core.base.messages import Action, Json
from jeolai_core.base.records import Step
from jeolai_core.base.terms import Role, Tier
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session, load_messages

logger = logging.getLogger(__name__)
Via = Literal["chat", "button", "MCP"]


@dataclass
class SessionRequest:
    """A chat turn, a button press, or a call from a route or an MCP client."""

    store: Store
    session: Session
    who: str
    role: Role
    via: Via
    lease: str
    """If it ends with work still open, recovery closes that work."""
    own_tier: Tier | None = None
    """As last read. Every step is stamped with it."""

    def transaction(self) -> AbstractContextManager[None]:
        """It locks this person's records, and no other's."""
        return self.store.transaction(self.session.actor)

    def together(self) -> AbstractContextManager[None]:
        return self.store.together(self.session.actor)

    def log(self, step: Step) -> None:
        self.store.log(self.session, step.model_copy(update={"own_tier": self.own_tier}))


@dataclass(kw_only=True)
class Turn(SessionRequest):
    """What it logs between transactions is stored with the next one, or before it waits."""

    draft: Draft
    options: Json
    """What came with the message, for the trace."""
    masked: Sequence[str]
    """The kinds of secret that were taken out of the message."""
    listen: Callable[[Event], None]
    at_end: Callable[[], None] = lambda: None
    """Called in the transaction that ends the turn."""
    has_listener: bool = True
    """False once the listener has gone. The rest of the turn then shows the shopper nothing."""

    @property
    def message(self) -> str:
        return self.draft.message

    def begin(self) -> None:
        store, session = self.store, self.session
        self.draft.turn = session.turns + 1
        step = Step(
            type="request",
            label="Message received",
            arguments={"message": self.message, **self.options},
            result={"masked": list(self.masked)},
            control="secrets" if self.masked else None,
        )
        self.log(step)
        store.sessions.begin_turn(session, self.role)
        if session.unfinished:
            with self.transaction():
                store.history.append(session, load_messages(session.unfinished))

    def end(
        self, name: str, label: str, note: str | None, actions: Sequence[Action], **changes: object
    ) -> None:
        """This commit waits for the disk, and so makes all of the turn durable."""
        result = {"reply": self.draft.text, "actions": list(map(asdict, actions))}
        with self.store.db.syncing(True), self.together():
            self.change_session(running=False, **changes)
            self.log(Step(type="reply", label=label, name=name, result=result, policy=note))
            self.at_end()

    def change_session(self, **changes: object) -> None:
        """Its transaction fails if recovery has already ended this turn."""
        self.store.sessions.change_in_turn(self.session, self.draft.turn, **changes)

    def log(self, step: Step) -> None:
        stored = self.store.trace.append(
            self.session, step, turn=self.draft.turn, own_tier=self.own_tier
        )

        def show() -> None:
            self.draft.steps.append(stored)
            self._tell(Event("step", step=stored))

        self.store.db.after_commit(show)

    def say(self, text: str) -> None:
        if text:
            self.draft.text += text
            self._tell(Event("text", text))

    def add_paragraph(self, text: str) -> None:
        self.say(f"\n\n{text}" if text and self.draft.text else text)

    def think(self, text: str) -> None:
        self._stream(Event("thinking", text))

    def withdraw(self, standing_text: str) -> None:
        if self.draft.text != standing_text:
            self.draft.text = standing_text
            self._tell(Event("replace", standing_text))

    def wait(self, reason: str | None) -> None:
        if reason:
            self.store.db.commit_postponed()
        if self.draft.waiting != reason:
            self.draft.waiting = reason
            self._tell(Event("waiting", reason or ""))

    def _tell(self, event: Event) -> None:
        self._stream(event)
        self.store.feed.publish(self.session.id, "draft")

    def _stream(self, event: Event) -> None:
        """A caller who has gone cannot cut the turn short."""
        try:
            self.listen(event)
        except Exception as error:
            if not isinstance(error, ConnectionError):
                logger.exception("A turn's listener failed, and hears no more")
            self.listen, self.has_listener = lambda event: None, False
