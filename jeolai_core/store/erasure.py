"""Erasing a chat, or a person. Call each method in a transaction.

Every table with an `actor` is in one of the three lists below, or a test fails.
"""

import re
import secrets
from typing import Any

from jeolai_core.base.records import Step
from jeolai_core.store.anonymous import NICKNAME, Aliases, without_words
from jeolai_core.store.expiring import Receipts
from jeolai_core.store.ledger import session_key
from jeolai_core.store.logs import Trace
from jeolai_core.store.queues import turn_queue
from jeolai_core.store.repository import Repository
from jeolai_core.store.sessions import Session

OF_A_CHAT = ("messages", "steps", "readings", "outputs", "cart_lines", "receipts")
"""Gone with their chat."""
OF_A_PERSON = ("memories", "calls", "handoffs")
"""Gone with their person."""
KEPT = (
    "people",
    "sessions",
    "orders",
    "approvals",
    "audit",
    "ledger",
    "archived_sessions",
    "arena",
)
"""They stay, under an alias and without the person's words, so that totals and caps hold."""

_OWN_KEY = re.compile(
    r"(attendee/\d+/|actor_\w+/[\d-]+/"
    r"|(?:messages|sessions|actions|exports|erasures|deletions|mcp|arena)/)(.*)"
)
"""Of a budget, a quota or a rate limit that is one actor's. It ends with their id."""


class Erasure(Repository):
    def erase_chat(self, session: Session) -> None:
        """All that was said in it. The session stays with its totals, and can be used again."""
        # The notice comes first, or SQLite would give the deleted steps' positions to new ones.
        notice = Step(type="policy", label="This chat was erased.", name="erased")
        Trace(self.db, self.tenant, self.clock).append(session, notice)
        own = "WHERE tenant = ? AND session_id = ?"
        self.db.write(
            f"DELETE FROM steps {own} AND id < (SELECT MAX(id) FROM steps {own})",
            *(self.tenant, session.id) * 2,
        )
        Receipts(self.db, self.tenant, self.clock).void(session.id)
        for table in set(OF_A_CHAT) - {"steps", "receipts"}:
            self.delete(table, session_id=session.id)
        for table in ("approvals", "audit"):
            self.rewrite(table, {"session_id": session.id}, without_words)
        self.rewrite("orders", {"actor": session.actor, "session_id": session.id}, without_words)
        said = dict.fromkeys(("last_reply", "shown", "unfinished"))
        self.update("sessions", {"id": session.id}, **said, confirming=False, erased=True)
        self.db.purge_deleted()

    def erase_person(self, actor: str, sessions: list[Session], successor: str | None) -> None:
        """Their quotas and rate limits pass to the `successor`, if there is one."""
        for session in sessions:
            self.erase_chat(session)
        own = {"actor": actor}
        for table in OF_A_PERSON:
            self.delete(table, **own)
        self.delete("receipts", actor=f"attendee:{actor}")
        self.update("arena", own, body="{}")
        gone = {"nickname": NICKNAME, "rejoin_code": None, "removed": True, "erased": True}
        self.update("people", own, **gone, muted=False, floor_percent=None)

        aliases = Aliases(actor, _new_alias(), {each.id: _new_alias() for each in sessions})
        self._rename_in_bodies(aliases)
        self._rename_in_keys(aliases, successor or aliases.alias)
        self._rename_rows(aliases)
        self.db.purge_deleted()

    def _rename_in_bodies(self, aliases: Aliases) -> None:
        actor, alias, own = aliases.actor, aliases.alias, {"actor": aliases.actor}
        for table in ("orders", "approvals", "audit", "archived_sessions"):
            self.rewrite(table, own, aliases.applied_to)
        self.rewrite("arena", own, aliases.applied_to, "standing")

        def in_slider_move(entry: Any) -> Any:
            """The one entry of the audit that names several people."""
            if actor in (moved := entry["after"]["actor_ids"] or ()):
                entry["after"]["actor_ids"] = sorted({*moved, alias} - {actor})
                entry["before"][alias] = entry["before"].pop(actor)
            return entry

        sql = "SELECT id FROM audit WHERE tenant = ? AND session_id IS NULL AND body LIKE ?"
        for row in self.select(sql, '%"action":"room.set_spend"%'):
            self.rewrite("audit", row, in_slider_move)

    def _rename_in_keys(self, aliases: Aliases, heir: str) -> None:
        actor = aliases.actor
        budgets = self._own_keys("budgets", actor, aliases.alias)
        budgets |= {session_key(old): session_key(new) for old, new in aliases.sessions.items()}
        self.rewrite(
            "ledger", {"actor": actor}, lambda keys: [budgets.get(k, k) for k in keys], "budgets"
        )
        for table, keys in (
            ("budgets", budgets),
            ("tallies", self._own_keys("tallies", actor, heir)),
            ("attempts", self._own_keys("attempts", actor, heir)),
        ):
            for old, new in keys.items():
                self.update(table, {"key": old}, key=new)

    def _own_keys(self, table: str, actor: str, other: str) -> dict[str, str]:
        """Each key of the actor's, and the same key for the other."""
        sql = f"SELECT key FROM {table} WHERE tenant = ? AND replace(key, ?, '') != key"
        found = (_OWN_KEY.fullmatch(row["key"]) for row in self.select(sql, f"/{actor}"))
        return {key[0]: key[1] + other for key in found if key and key[2] == actor}

    def _rename_rows(self, aliases: Aliases) -> None:
        own = {"actor": aliases.actor}
        for old, new in aliases.sessions.items():
            self.delete("places", key=turn_queue(old))
            self.update("sessions", {"id": old}, id=new, running=False)
            self.update("steps", {"session_id": old}, session_id=new, actor=aliases.alias)
        for table in ("orders", "approvals", "audit", "ledger", "archived_sessions"):
            self.rewrite(table, own, aliases.sessions.get, "session_id", is_json=False)
        for table in KEPT:
            self.update(table, own, actor=aliases.alias)


def _new_alias() -> str:
    return f"erased-{secrets.token_hex(8)}"
