"""Taking a person's words, and their ids, out of a record that is kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

NICKNAME = "Erased"
_BLANKS: dict[str, Any] = {
    "arguments": {},
    "result": None,
    "note": None,
    "fingerprint": "",
    "payment_url": None,
}
"""The fields that can hold what a person said, or lead back to them, and what replaces each."""


def without_words(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    blanks = _BLANKS
    if "url" in value and "roles" in value and value["status"] != "installed":
        blanks = {"url": "", "name": ""}  # an install request. A server in use is the shop's.
    return {
        name: blanks[name] if each and name in blanks else without_words(each)
        for name, each in value.items()
    }


@dataclass(frozen=True)
class Aliases:
    """The random ids that take the place of an actor's, and of their sessions'."""

    actor: str
    alias: str
    sessions: Mapping[str, str]

    def applied_to(self, value: Any) -> Any:
        """By field, since an id can be any text, such as a product's name."""
        if not isinstance(value, dict):
            return value
        return {name: self._field(name, each) for name, each in value.items()}

    def _field(self, name: str, value: Any) -> Any:
        match name, value:
            case (("actor" | "actor_id"), self.actor):
                return self.alias
            case "session_id", str():
                return self.sessions.get(value, value)
            case (("who" | "decided_by"), str()) if value.endswith(f"attendee:{self.actor}"):
                return value.removesuffix(self.actor) + self.alias
            case "nickname", _:
                return NICKNAME
            case "shop_order_id", _:
                return None
        return self.applied_to(value)
