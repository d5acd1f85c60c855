"""What the lab needs and the trace leaves out: what each decision read, and what was sent.

It has tables of its own, so that steps stay small. A long text that many rows share (the rules,
a prompt, the declarations) is stored once, under its hash. Nothing personal is among those.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from pydantic import TypeAdapter

from jeolai_core.base.messages import Message, Request, ToolSpec
from jeolai_core.base.money import Nanos
from jeolai_core.base.records import Step, StepType
from jeolai_core.base.spend import Plan, Standing
from jeolai_core.base.terms import Tier
from jeolai_core.store.database import SHARED, Write
from jeolai_core.store.repository import lock_of, marks
from jeolai_core.store.sessions import Session, SessionRows

_HASHES_KEPT = 1000
_SESSIONS_PER_QUERY = 900


@dataclass(frozen=True, slots=True)
class CallAsked:
    bounds: Sequence[int]
    """The input bound of each history on offer, longest first."""
    wants_escalation: bool
    planner: bool
    """The offline planner is the provider, and is priced as the model that the plan names."""
    plan: Plan | None
    name: str | None
    """As the trace shows it. None when the call was refused."""
    passed_over: tuple[str, ...] = ()
    """Models that were out of quota or credit, or that could not finish earlier in the turn."""


@dataclass(frozen=True, slots=True)
class ChargeAsked:
    name: str
    worst_case: Nanos
    allowed: bool


@dataclass(frozen=True, slots=True)
class Reading:
    """The budgets as a decision found them. With none of the last three, a tool was asking."""

    standing: Standing
    tier: Tier
    rules: str
    """The hash of the policy and prices in force."""
    day: date
    smallest_input: int
    call: CallAsked | None = None
    charge: ChargeAsked | None = None
    slider: Nanos | None = None
    """Where the slider was put, right after this reading."""


@dataclass(frozen=True, slots=True)
class Sent:
    """A request by reference: its history is the session's last `stored` messages, and the rest."""

    turn: int
    model: str
    system: str
    tools: str
    stored: int
    unsaved: Sequence[Message]
    max_output_tokens: int
    thinking: str | int | None
    timeout_s: float
    system_end: str = ""
    """This turn's own part of the prompt. It is kept here, to be erased with its session."""


_READING, _SENT, _TOOLS = TypeAdapter(Reading), TypeAdapter(Sent), TypeAdapter(list[ToolSpec])


@dataclass(frozen=True)
class Recordings(SessionRows):
    _hashes: dict[str, str] = field(default_factory=dict)
    """Of the texts that are known to be stored."""

    def add(self, session: Session, reading: Reading, sent: Sent | None) -> None:
        sql = (
            "INSERT INTO readings"
            " (tenant, actor, session_id, body, turn, request, after_step, last_message)"
            " SELECT ?, ?, ?, ?, ?, ?, (SELECT COALESCE(MAX(id), 0) FROM steps),"
            " (SELECT MAX(id) FROM messages WHERE tenant = ? AND session_id = ?)"
        )
        values = (
            self.tenant,
            session.actor,
            session.id,
            _READING.dump_json(reading, exclude_defaults=True).decode(),
            sent and sent.turn,
            sent and _SENT.dump_json(sent).decode(),
            self.tenant,
            session.id,
        )
        write = Write("readings", sql, values, reads=["steps", "messages"])
        self.db.queue(lock_of(session.actor), self.unless_erased(session, write))

    def keep(self, text: str) -> str:
        """Store a text unless it is there already, and return its hash."""
        if known := self._hashes.get(text):
            return known
        digest = hashlib.sha256(text.encode()).hexdigest()[:32]
        sql = "INSERT INTO texts (tenant, hash, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        self.db.send(SHARED, Write("texts", sql, (self.tenant, digest, text)))
        if len(self._hashes) >= _HASHES_KEPT:
            self._hashes.clear()
        self.db.after_commit(lambda: self._hashes.update({text: digest}))
        return digest

    def text(self, digest: str) -> str:
        (row,) = self.select("SELECT body FROM texts WHERE tenant = ? AND hash = ?", digest)
        return str(row["body"])

    def log(
        self, session_ids: Sequence[str], types: Sequence[StepType]
    ) -> list[tuple[str, Step | Reading]]:
        """These sessions' steps and readings in the order in which they happened."""
        rows = []
        for start in range(0, len(session_ids), _SESSIONS_PER_QUERY):
            some = session_ids[start : start + _SESSIONS_PER_QUERY]
            among = f"tenant = ? AND session_id IN ({marks(len(some))})"
            # One statement, so that a turn that is running cannot slip between the two tables.
            rows += self.select(
                "SELECT id AS place, 0 AS reading, session_id, body FROM steps"
                f" WHERE {among} AND type IN ({marks(len(types))})"
                f" UNION ALL SELECT after_step, id, session_id, body FROM readings WHERE {among}",
                *some,
                *types,
                self.tenant,
                *some,
            )
        rows.sort(key=lambda row: (row["place"], row["reading"]))
        return [(row["session_id"], _entry(row["body"], row["reading"])) for row in rows]

    def requests(self, session_id: str, turn: int) -> list[Request]:
        """Each request of a turn, put together again."""
        rows = self.select(
            "SELECT request, last_message FROM readings WHERE tenant = ? AND session_id = ?"
            " AND turn = ? AND request IS NOT NULL ORDER BY id",
            session_id,
            turn,
        )
        return [
            self._request(session_id, _SENT.validate_json(row["request"]), row["last_message"] or 0)
            for row in rows
        ]

    def _request(self, session_id: str, sent: Sent, last_message: int) -> Request:
        condition = "session_id = ? AND id <= ? ORDER BY id DESC LIMIT ?"
        stored = self.bodies(Message, "messages", condition, session_id, last_message, sent.stored)
        return Request(
            model=sent.model,
            system=self.text(sent.system) + sent.system_end,
            history=[*reversed(stored), *sent.unsaved],
            tools=_TOOLS.validate_json(self.text(sent.tools)),
            max_output_tokens=sent.max_output_tokens,
            thinking=sent.thinking,
            timeout_s=sent.timeout_s,
        )


def _entry(body: str, is_reading: int) -> Step | Reading:
    return _READING.validate_json(body) if is_reading else Step.model_validate_json(body)
