"""What the gate decided about a tool call, and the call's result."""

from dataclasses import dataclass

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

    @property
    def content(self) -> Json:
        """As the model reads it."""
        return self.result.as_json() if isinstance(self.result, JeolError) else self.result
