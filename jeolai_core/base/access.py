"""Who is calling, and what that lets them do."""

from dataclasses import dataclass
from typing import Literal

from jeolai_core.base.errors import Forbidden


@dataclass(frozen=True, slots=True)
class Caller:
    """An attendee acts only as themselves, a client for any actor, and the instructor freely.

    A reviewer passes no check but `must_review`, so a new method is closed to them by default.
    """

    role: Literal["attendee", "client", "instructor", "reviewer"]
    actor_id: str | None = None
    holder: str | None = None
    """The name that a stored token was made for."""

    @property
    def who(self) -> str:
        """The name in the audit log."""
        if self.role == "attendee":
            return f"attendee:{self.actor_id}"
        return f"{self.role}:{self.holder}" if self.holder else self.role

    @property
    def reviews(self) -> bool:
        """Whether they decide other people's approvals."""
        return self.role in ("instructor", "reviewer")

    def sees(self, actor_id: str) -> bool:
        self.must_not_be_reviewer()
        return self.role != "attendee" or actor_id == self.actor_id

    def acting_as(self, actor_id: str | None) -> str | None:
        self.must_not_be_reviewer()
        if actor_id and not self.sees(actor_id):
            raise Forbidden("An attendee can only act as themselves.")
        return actor_id or self.actor_id

    def must_be_instructor(self) -> None:
        if self.role != "instructor":
            raise Forbidden("Only the instructor can do this.")

    def must_review(self) -> None:
        if not self.reviews:
            raise Forbidden("Only the instructor or a reviewer can do this.")

    def must_not_be_reviewer(self) -> None:
        if self.role == "reviewer":
            raise Forbidden("A reviewer only decides approvals.")


CLIENT = Caller("client")
INSTRUCTOR = Caller("instructor")
SYSTEM = "system"
"""The name in the audit log for what JeolAI does by itself."""
