"""Where a running turn writes: the stored trace, the open pages, and a streaming caller."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from jeolai_core.base.events import Draft, Event
from jeolai_core.base.records import Step, TurnUsage
from jeolai_core.base.terms import Tier
from jeolai_core.guard.secrets.kinds import Kind
from jeolai_core.services import Services
from jeolai_core.store.sessions import Session

logger = logging.getLogger(__name__)


@dataclass
class Journal:
    services: Services
    session: Session
    draft: Draft
    listen: Callable[[Event], None] = field(default=lambda event: None)
    masked: Sequence[Kind] = ()
    """The secrets that were taken out of the message."""
    is_heard: bool = True
    """False once the listener has gone. The rest of the turn then shows the shopper nothing."""
    own_tier: Tier | None = None
    """As last read in this turn."""

    def log(self, step: Step) -> None:
        store, stamp = self.services.store, {"turn": self.draft.turn, "own_tier": self.own_tier}
        stored = store.trace.append(self.session, step.model_copy(update=stamp))

        def show() -> None:
            self.draft.steps.append(stored)
            self._tell(Event("step", step=stored))

        store.db.after_commit(show)

    def say(self, text: str) -> None:
        if text:
            self.draft.text += text
            self._tell(Event("text", text))

    def think(self, text: str) -> None:
        self._stream(Event("thinking", text))

    def withdraw(self, standing_text: str) -> None:
        if self.draft.text != standing_text:
            self.draft.text = standing_text
            self._tell(Event("replace", standing_text))

    def wait(self, reason: str | None) -> None:
        if self.draft.waiting != reason:
            self.draft.waiting = reason
            self._tell(Event("waiting", reason or ""))

    @property
    def usage(self) -> TurnUsage:
        steps = self.draft.steps
        return TurnUsage(
            input_tokens=sum(step.input_tokens for step in steps),
            output_tokens=sum(step.output_tokens for step in steps),
            cost=sum(step.cost for step in steps),
        )

    def _tell(self, event: Event) -> None:
        self._stream(event)
        self.services.store.feed.publish(self.session.id, "draft")

    def _stream(self, event: Event) -> None:
        """A caller who has gone cannot cut the turn short."""
        try:
            self.listen(event)
        except Exception as error:
            if not isinstance(error, ConnectionError):
                logger.exception("A turn's listener failed, and hears no more")
            self.listen, self.is_heard = lambda event: None, False
