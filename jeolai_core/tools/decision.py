"""What the gate decided about a tool call, and the call's result."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from jeolai_core.base.errors import JeolError
from jeolai_core.base.messages import Json
from jeolai_core.base.records import CallOutcome, Control, Ruling


@dataclass(frozen=True)
class Decision:
    outcome: CallOutcome
    result: Json | JeolError
    """A refusal or a failure is a result like any other."""
    control: Control | None = None
    """The one that kept the tool from running."""
    note: str | None = None
    """Why, for the trace."""
    ruling: Ruling | None = None
    filed: bool = False
    """An approval was filed for it just now."""
    told: str | None = None
    """What code tells the shopper of it, if that has more than the model may read."""
    rest: "Callable[[], Decision] | None" = None
    """The part that waits for another server. It runs after the commit, and has the last word."""

    def then(self, step: "Callable[[Decision], Decision]") -> "Decision":
        """Apply `step` to the final decision: now, or after the `rest`."""
        rest = self.rest
        return replace(self, rest=lambda: step(rest())) if rest else step(self)

    def finished(self) -> "Decision":
        return self.rest() if self.rest else self

    @property
    def content(self) -> Json:
        """As the model reads it."""
        return self.result.as_json() if isinstance(self.result, JeolError) else self.result
