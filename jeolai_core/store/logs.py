"""The two logs that only grow: each session's steps, and the audit of every change."""

from collections.abc import Iterator, Sequence

from jeolai_core.base.records import AuditEntry, Step, StepType
from jeolai_core.store.database import Write
from jeolai_core.store.repository import body_of, lock_of, marks
from jeolai_core.store.sessions import Session, SessionRows, erased

EVERYTHING = 2**62
ENTRIES_PER_READ = 500
_DECISION = [name for name, field in Step.model_fields.items() if field.exclude]


class Trace(SessionRows):
    def append(self, session: Session, step: Step, **stamp: object) -> Step:
        """Add a step. The session keeps running totals, so a long one draws as fast as a short."""
        step = step.model_copy(update={"timestamp": self.clock.now(), **stamp})
        body = body_of(step, **{name: getattr(step, name) for name in _DECISION})
        writes = [self.insertion_for(session, "steps", turn=step.turn, type=step.type, body=body)]
        if step.type in ("model", "tool", "guard"):
            writes.append(self._new_totals(session, step))
        self.db.queue(lock_of(session.actor), *writes)
        return step

    def latest(
        self, session_id: str, count: int = EVERYTHING, types: Sequence[StepType] = ()
    ) -> list[Step]:
        """The last `count` steps, oldest first."""
        only = f" AND type IN ({marks(len(types))})" if types else ""
        condition = f"session_id = ?{only} ORDER BY id DESC LIMIT ?"
        return self.bodies(Step, "steps", condition, session_id, *types, count)[::-1]

    def of_turn(self, session_id: str, turn: int) -> list[Step]:
        condition = "session_id = ? AND turn = ? ORDER BY id"
        return self.bodies(Step, "steps", condition, session_id, turn)

    def after(self, session_id: str, position: int) -> list[tuple[int, Step]]:
        """The steps that came after a position in the log, each with its own."""
        sql = (
            "SELECT id, body FROM steps WHERE tenant = ? AND session_id = ? AND id > ? ORDER BY id"
        )
        rows = self.select(sql, session_id, position)
        return [(row["id"], Step.model_validate_json(row["body"])) for row in rows]

    def _new_totals(self, session: Session, step: Step) -> Write:
        sql = (
            "UPDATE sessions SET input_tokens = input_tokens + ?,"
            " output_tokens = output_tokens + ?, model_calls = model_calls + ?,"
            " tool_calls = tool_calls + ?, latency_ms = latency_ms + ?, active_at = ?,"
            " erased = 0 WHERE tenant = ? AND id = ?"
        )
        calls = int(step.type == "model"), int(step.type == "tool")
        added = step.input_tokens, step.output_tokens, *calls, step.latency_ms
        values = *added, step.timestamp, self.tenant, session.id
        return Write("sessions", sql, values, reads=["sessions"])


class Audit(SessionRows):
    def record(
        self,
        who: str,
        action: str,
        before: object,
        after: object,
        session: Session | None = None,
        actor: str | None = None,
    ) -> None:
        """Call this inside the transaction that makes the change."""
        entry = AuditEntry(
            who=who,
            action=action,
            before=before,
            after=after,
            actor_id=session.actor if session else actor,
            session_id=session.id if session else None,
            timestamp=self.clock.now(),
        )
        sql = (
            "INSERT INTO audit (tenant, actor, session_id, workshop, body)"
            " SELECT ?, ?, ?, (SELECT MAX(number) FROM workshops WHERE tenant = ?), ?"
        )
        values = self.tenant, entry.actor_id, entry.session_id, self.tenant, body_of(entry)
        if session:
            write = self.unless_erased(session, Write("audit", sql, values))
            self.db.queue(lock_of(session.actor), write)
        elif actor and not self.select(
            "SELECT 1 FROM people WHERE tenant = ? AND actor = ?", actor
        ):
            raise erased()
        else:
            self.db.write(sql, *values)

    def of_session(self, session_id: str) -> list[AuditEntry]:
        return self.bodies(AuditEntry, "audit", "session_id = ? ORDER BY id", session_id)

    def of_workshop(self, workshop: int) -> list[AuditEntry]:
        return self.bodies(AuditEntry, "audit", "workshop = ? ORDER BY id", workshop)

    def each_of_workshop(self, workshop: int) -> Iterator[AuditEntry]:
        """The same, read a few at a time."""
        sql = "SELECT id, body FROM audit WHERE tenant = ? AND workshop = ? AND id > ?"
        position = 0
        while rows := self.select(
            f"{sql} ORDER BY id LIMIT ?", workshop, position, ENTRIES_PER_READ
        ):
            yield from (AuditEntry.model_validate_json(row["body"]) for row in rows)
            position = rows[-1]["id"]
