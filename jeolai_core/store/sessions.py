"""Sessions, and the history that their model reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from pydantic import TypeAdapter

from jeolai_core.base.errors import Conflict, LeaseExpired
from jeolai_core.base.messages import Message
from jeolai_core.base.money import Nanos
from jeolai_core.base.terms import Role
from jeolai_core.store.database import Write
from jeolai_core.store.repository import Repository, lock_of, marks

_MESSAGE = TypeAdapter(Message)
_MESSAGES = TypeAdapter(list[Message])
_CURRENT = "SELECT MAX(number) FROM workshops WHERE tenant = ?"
_SELECT = (
    "SELECT sessions.*, nickname, muted, removed, simulated, workshop <"
    " (SELECT MAX(number) FROM workshops WHERE tenant = sessions.tenant) AS archived"
    " FROM sessions JOIN people USING (tenant, actor) WHERE tenant = ?"
)


@dataclass(frozen=True, slots=True)
class Session:
    """A session and its person, as they were when read."""

    tenant: str
    id: str
    actor: str
    workshop: int
    created_at: float
    active_at: float
    floor: Nanos
    supervised: bool
    """The floor was set from the room, so a checkout that it holds goes to the instructor."""
    turns: int
    running: bool
    last_reply: str | None
    role: Role
    """Of the last message, or as the shopper has switched it since."""
    shown: str | None
    """The cart that the shopper was last shown, as JSON."""
    confirming: bool
    """The last thing said was code's question whether to order that cart."""
    unfinished: str | None
    """Messages that a running or interrupted turn has yet to put in the history."""
    rejections: int
    input_tokens: int
    output_tokens: int
    model_calls: int
    tool_calls: int
    latency_ms: float
    erased: bool
    """Its chat was erased, and it has not been used since."""
    nickname: str
    muted: bool
    removed: bool
    simulated: bool
    archived: bool
    """Its workshop has ended."""


def dump_messages(messages: Iterable[Message]) -> str:
    return _MESSAGES.dump_json(list(messages), exclude_defaults=True).decode()


def load_messages(text: str | None) -> list[Message]:
    return _MESSAGES.validate_json(text) if text else []


def erased() -> Conflict:
    return Conflict("This person's data has been erased.", code="erased")


class SessionRows(Repository):
    """Work that is under way while its person is erased must write nothing back."""

    def insert_for(self, session: Session, table: str, **row: object) -> None:
        self.db.queue(lock_of(session.actor), self.insertion_for(session, table, **row))

    def insertion_for(self, session: Session, table: str, **row: object) -> Write:
        row = {"tenant": self.tenant, "actor": session.actor, "session_id": session.id, **row}
        sql = f"INSERT INTO {table} ({', '.join(row)}) SELECT {marks(len(row))}"
        return self.unless_erased(session, Write(table, sql, list(row.values())))

    def unless_erased(self, session: Session, insert: Write) -> Write:
        """For an `INSERT ... SELECT`."""
        exists = "EXISTS (SELECT 1 FROM sessions WHERE tenant = ? AND id = ? AND created_at = ?)"
        values = *insert.values, self.tenant, session.id, session.created_at
        return Write(insert.table, f"{insert.sql} WHERE {exists}", values, insert.reads, erased)


class Sessions(Repository):
    def add(self, session_id: str, actor: str, workshop: int) -> Session:
        now = self.clock.now()
        self.insert(
            "sessions", id=session_id, actor=actor, workshop=workshop, created_at=now, active_at=now
        )
        return self[session_id]

    def find(self, session_id: str) -> Session | None:
        return next(iter(self._where("id = ?", session_id)), None)

    def __getitem__(self, session_id: str) -> Session:
        if not (session := self.find(session_id)):
            raise erased()
        return session

    def by_id(self, session_ids: Iterable[str]) -> dict[str, Session]:
        rows = self.select_in(_SELECT + " AND id IN ({})", session_ids)
        return {row["id"]: Session(**row) for row in rows}

    def of_actor(self, actor: str) -> list[Session]:
        """In the current workshop, the most recently used first."""
        condition = f"workshop = ({_CURRENT}) AND actor = ? ORDER BY active_at DESC"
        return self._where(condition, self.tenant, actor)

    def ever_of(self, actor: str) -> list[Session]:
        """In every workshop, oldest first."""
        every = "SELECT number FROM workshops WHERE tenant = ?"  # so that the index is used
        condition = f"workshop IN ({every}) AND actor = ? ORDER BY created_at"
        return self._where(condition, self.tenant, actor)

    def idle(self, days: int, limit: int) -> list[Session]:
        """Those that have a chat, and have not been used for so long. The oldest first."""
        since = self.clock.now() - timedelta(days).total_seconds()
        condition = "sessions.erased = 0 AND active_at < ? AND running = 0"
        return self._where(f"{condition} ORDER BY active_at LIMIT ?", since, limit)

    def in_room(self) -> list[Session]:
        """The current workshop's, oldest first, without those of a rehearsal that was cleared."""
        condition = f"workshop = ({_CURRENT}) AND simulated + removed < 2 ORDER BY created_at"
        return self._where(condition, self.tenant)

    def of_workshop(self, workshop: int) -> list[Session]:
        return self._where("workshop = ? ORDER BY created_at", workshop)

    def running(self) -> list[Session]:
        return self._where("running = 1")

    def change(self, session_id: str, **changes: object) -> None:
        self.update("sessions", {"id": session_id}, **changes)

    def begin_turn(self, session: Session, role: Role) -> None:
        """It fails if another turn has begun since the session was read."""
        self._change_if(
            session,
            {"turns": session.turns},
            turns=session.turns + 1,
            running=True,
            role=role,
            confirming=False,
            unfinished=None,
            active_at=self.clock.now(),
            erased=False,
        )

    def change_in_turn(self, session: Session, turn: int, **changes: object) -> None:
        """It fails if recovery has ended that turn, which may then no longer write."""
        self._change_if(session, {"turns": turn, "running": 1}, **changes)

    def stop_turn(self, session_id: str, turn: int) -> bool:
        """False if it was not running."""
        running = {"id": session_id, "turns": turn, "running": 1}
        return bool(self.update("sessions", running, running=False))

    def _change_if(self, session: Session, state: dict[str, object], **changes: object) -> None:
        write = self.updating("sessions", {"id": session.id, **state}, **changes)
        self.db.queue(lock_of(session.actor), write._replace(or_raise=LeaseExpired))

    def _where(self, condition: str, *values: object) -> list[Session]:
        return [Session(**row) for row in self.select(f"{_SELECT} AND {condition}", *values)]


class History(SessionRows):
    def append(self, session: Session, messages: Iterable[Message]) -> None:
        for message in messages:
            body = _MESSAGE.dump_json(message, exclude_defaults=True).decode()
            self.insert_for(session, "messages", body=body)

    def latest(self, session_id: str, count: int) -> list[Message]:
        condition = "session_id = ? ORDER BY id DESC LIMIT ?"
        return self.bodies(Message, "messages", condition, session_id, count)[::-1]
