"""The copies that chats have made of a remembered fact."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from jeolai_core.store.repository import Repository
from jeolai_core.store.sessions import Session

DELETED = "[deleted]"
_PROSE = {"fact", "args.fact", "text", "message", "reply", "label", "policy", "query", "system_end"}
"""The fields that can quote a fact. Others are left alone, since a fact can be any word."""


class FactCopies(Repository):
    def erase(self, actor: str, sessions: Sequence[Session], facts: Collection[str]) -> None:
        """Wherever the actor's records have one of them word for word. Call it in a transaction."""
        wordings = (r"\s+".join(map(re.escape, fact.split())) for fact in facts)
        any_fact = "|".join(sorted(wordings, key=len, reverse=True))
        pattern = re.compile(rf"(?<!\w)({any_fact})(?!\w)", re.IGNORECASE)

        def without_facts(value: Any, field: str = "text") -> Any:
            match value:
                case {"json": str(raw)} if field == "original" and pattern.search(raw):
                    return None  # a provider's signed copy of a message cannot be edited
                case dict():
                    return {name: without_facts(each, name) for name, each in value.items()}
                case list():
                    return [without_facts(each, field) for each in value]
                case str() if field in _PROSE:
                    return pattern.sub(DELETED, value)
            return value

        self.rewrite("calls", {"actor": actor}, without_facts)
        for session in sessions:
            own = {"session_id": session.id}
            for table in ("steps", "messages", "approvals", "audit", "receipts"):
                self.rewrite(table, own, without_facts)
            self.rewrite("readings", own, without_facts, "request")
            self.rewrite("outputs", own, without_facts, "text", is_json=False)
            self.rewrite("sessions", {"id": session.id}, without_facts, "unfinished")
            self.rewrite("sessions", {"id": session.id}, without_facts, "last_reply", is_json=False)
        self.db.purge_deleted()
