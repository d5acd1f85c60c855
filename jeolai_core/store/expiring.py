"""Rows that expire: rate limits, quotas, single-use links, idempotency keys and tool outputs."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from jeolai_core.store.database import SHARED, Write
from jeolai_core.store.repository import Repository, lock_of
from jeolai_core.store.sessions import Session, SessionRows, erased

MINUTE_S = 60
DAY_S = 24 * 60 * MINUTE_S
RECEIPT_DAYS = 7
OUTPUT_DAYS = 7
_SESSION_ID = re.compile(r'"session_id": ?"([^"]+)"')
_SEVERAL = "*"


class Receipt(NamedTuple):
    fingerprint: str
    body: str


class Page(NamedTuple):
    text: str
    characters: int
    """Of the whole output."""


class Attempts(Repository):
    """Counts requests by key, for rate limits and quotas."""

    def in_last_minute(self, key: str) -> int:
        sql = "SELECT COUNT(*) AS count FROM attempts WHERE tenant = ? AND key = ? AND at > ?"
        return int(self.select(sql, key, self.clock.now() - MINUTE_S)[0]["count"])

    def add(self, key: str) -> None:
        self.insert("attempts", key=key, at=self.clock.now())

    def allow(self, key: str, per_minute: int) -> bool:
        """Count one attempt, unless there have been enough. Call this inside a transaction."""
        now = self.clock.now()
        sql = (
            "INSERT INTO attempts (tenant, key, at) SELECT ?, ?, ? WHERE"
            " (SELECT COUNT(*) FROM attempts WHERE tenant = ? AND key = ? AND at > ?) < ?"
        )
        own = self.tenant, key
        values = *own, now, *own, now - MINUTE_S, per_minute
        return bool(self.db.send(SHARED, Write("attempts", sql, values, reads=["attempts"])))

    def tally(self, expiries: Mapping[str, float]) -> dict[str, int]:
        """Add one under each key, and give the new counts. Call this inside a transaction."""
        rows = self.db.query(
            "INSERT INTO tallies (tenant, key, count, expires_at) VALUES "
            + ", ".join(["(?, ?, 1, ?)"] * len(expiries))
            + " ON CONFLICT (tenant, key) DO UPDATE SET count = tallies.count + 1"
            " RETURNING key, count",
            *(value for key, at in expiries.items() for value in (self.tenant, key, at)),
        )
        return {row["key"]: row["count"] for row in rows}

    def sweep(self) -> None:
        sql = "DELETE FROM attempts WHERE tenant = ? AND at < ?"
        self.db.write(sql, self.tenant, self.clock.now() - MINUTE_S)
        # A day late, since another replica's clock may not have reached midnight.
        sql = "DELETE FROM tallies WHERE tenant = ? AND expires_at < ?"
        self.db.write(sql, self.tenant, self.clock.now() - DAY_S)


class Links(Repository):
    """Sign-in links that work once."""

    def add(self, digest: str, minutes: float) -> None:
        self.insert("links", hash=digest, expires_at=self.clock.now() + minutes * MINUTE_S)

    def use(self, digest: str) -> bool:
        sql = "DELETE FROM links WHERE tenant = ? AND hash = ? AND expires_at > ?"
        return bool(self.db.write(sql, self.tenant, digest, self.clock.now()))


class Receipts(Repository):
    """The response to each request that came with an idempotency key.

    A key is stored as its hash, since a client may build it from a person's id.
    """

    def find(self, who: str, key: str) -> Receipt | None:
        sql = "SELECT fingerprint, body FROM receipts WHERE tenant = ? AND actor = ? AND key = ?"
        return next((Receipt(**row) for row in self.select(sql, who, _digest(key))), None)

    def add(self, who: str, key: str, receipt: Receipt) -> None:
        """A write that waited for another server can end just after its person was erased."""
        named = set(_SESSION_ID.findall(receipt.body))
        with self.db.together(SHARED):
            sql = "SELECT id FROM sessions WHERE tenant = ? AND id IN ({})"
            if named and not self.select_in(sql, named):
                named, receipt = set(), receipt._replace(body=json.dumps(erased().as_json()))
            self.insert(
                "receipts",
                actor=who,
                key=_digest(key),
                session_id=_SEVERAL if len(named) > 1 else next(iter(named), None),
                at=self.clock.now(),
                **receipt._asdict(),
            )

    def void(self, session_id: str) -> None:
        """A refusal replaces each response that names the session, so that no retry runs again."""
        self.db.write(
            "UPDATE receipts SET body = ?, session_id = NULL"
            " WHERE tenant = ? AND session_id IN (?, ?) AND replace(body, ?, '') != body",
            json.dumps(erased().as_json()),
            *(self.tenant, session_id, _SEVERAL, f'"{session_id}"'),
        )

    def sweep(self) -> None:
        sql = "DELETE FROM receipts WHERE tenant = ? AND at < ?"
        self.db.write(sql, self.tenant, self.clock.now() - RECEIPT_DAYS * DAY_S)


class Outputs(SessionRows):
    """Tool results that are too long to send whole, and the outcomes of approved calls."""

    def add(self, session: Session, output_id: str, text: str) -> None:
        """A call that recovery has closed may still answer. Its answer replaces what was stored."""
        row = {"id": output_id, "at": self.clock.now(), "characters": len(text), "text": text}
        with self.db.together(lock_of(session.actor)):
            self.delete("outputs", id=output_id)
            self.insert_for(session, "outputs", **row)

    def page(self, session_id: str, output_id: str, offset: int, limit: int) -> Page | None:
        rows = self.db.query(
            "SELECT SUBSTR(text, ?, ?) AS text, characters FROM outputs"
            " WHERE tenant = ? AND session_id = ? AND id = ?",
            offset + 1,
            limit,
            self.tenant,
            session_id,
            output_id,
        )
        return next((Page(**row) for row in rows), None)

    def sweep(self) -> None:
        sql = "DELETE FROM outputs WHERE tenant = ? AND at < ?"
        self.db.write(sql, self.tenant, self.clock.now() - OUTPUT_DAYS * DAY_S)


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
