"""Guided exercises, ticked off from what a person's trace really holds."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field
from pydantic_core import to_json

from jeolai_core.base.access import Caller
from jeolai_core.base.records import Control, Step, StepType
from jeolai_core.base.settings import Settings
from jeolai_core.base.terms import Tier
from jeolai_core.base.yaml_file import Section, read_yaml
from jeolai_core.store import Store
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.stops import stopped_by

FILE_NAME = "exercises.yaml"
Outcome = Literal["done", "held", "refused", "repeated"]
"""A tool call's outcome, as the file names it. A repeated one gave nothing new."""


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


OneOrMany = BeforeValidator(_one_or_many)


class Pattern(Section):
    type: StepType
    name: Annotated[tuple[str, ...], OneOrMany] = ()
    own_tier: Annotated[tuple[Tier, ...], OneOrMany] = ()
    outcome: Annotated[tuple[Outcome, ...], OneOrMany] = ()
    arguments: dict[str, Any] = Field(default_factory=dict)
    result: dict[str, Any] = Field(default_factory=dict)
    includes: dict[str, Any] = Field(default_factory=dict)
    """For a list in the result, an item that it must have."""
    mentions: str = ""
    alternative: "Pattern | None" = Field(None, alias="or")

    def matches(self, step: Step, outcome: Outcome | None) -> bool:
        result = step.result or {}
        return (
            step.type == self.type
            and (not self.name or step.name in self.name)
            and (not self.own_tier or step.own_tier in self.own_tier)
            and (not self.outcome or outcome in self.outcome)
            and _holds(step.arguments or {}, self.arguments)
            and _holds(result, self.result)
            and all(_has(result.get(key), item) for key, item in self.includes.items())
            and (not self.mentions or self.mentions in f"{step.arguments} {step.result}")
        ) or bool(self.alternative and self.alternative.matches(step, outcome))


def _holds(value: object, part: object) -> bool:
    if isinstance(part, dict) and isinstance(value, dict):
        return all(_holds(value.get(key), wanted) for key, wanted in part.items())
    return value == part


def _has(items: object, part: object) -> bool:
    return isinstance(items, list) and any(_holds(item, part) for item in items)


class Exercise(Section):
    goal: str
    hint: str
    why: str
    done_when: tuple[Pattern, ...] = Field(min_length=1)
    in_one_turn: bool = False
    unless: Pattern | None = None

    def advance(self, matched: int, step: Step, outcome: Outcome | None) -> int:
        """How many of the patterns are matched once this step is read too."""
        if matched == len(self.done_when):
            return matched
        if self.in_one_turn and not step.turn:
            return matched
        if self.unless and self.unless.matches(step, outcome):
            return 0
        return matched + self.done_when[matched].matches(step, outcome)


class ExerciseFile(Section):
    exercises: tuple[Exercise, ...] = Field(max_length=50)


@dataclass
class _Progress:
    """How far one session's trace has been read, so that no step is read twice."""

    position: int = 0
    matched: dict[int, int] = field(default_factory=dict)
    """For each exercise, by its number, how many of its patterns are matched."""
    stopped: Counter[Control] = field(default_factory=Counter)
    _given: set[int] = field(default_factory=set)
    """Hashes of what this turn's tools have given."""
    _held: set[int] = field(default_factory=set)
    """The same for held calls, of any turn."""
    _unanswered: str | None = None
    """The message of a turn that has no reply yet."""

    def read(self, step: Step, exercises: Sequence[Exercise]) -> None:
        if step.type == "request":
            self._start_turn(step.arguments["message"], exercises)
        elif step.type == "reply":
            self._unanswered = None
        if control := stopped_by(step):
            self.stopped[control] += 1
        outcome = self._outcome(step)
        for number, exercise in enumerate(exercises):
            self.matched[number] = exercise.advance(self.matched.get(number, 0), step, outcome)

    def _start_turn(self, message: str, exercises: Sequence[Exercise]) -> None:
        """A failed turn goes on from where it stopped when its message is sent again."""
        if message != self._unanswered:
            self._given.clear()
            for number, exercise in enumerate(exercises):
                if exercise.in_one_turn and self.matched.get(number) != len(exercise.done_when):
                    self.matched[number] = 0
        self._unanswered = message

    def _outcome(self, step: Step) -> Outcome | None:
        """The step's own, except that a call which gives what an earlier one gave is repeated."""
        match step.outcome:
            case "asked" | "unknown":
                return "refused"
            case "held":
                return "held" if _is_new(step, self._held) else "repeated"
            case "done" if step.turn:
                return "done" if _is_new(step, self._given) else "repeated"
            case outcome:
                return outcome


def _is_new(step: Step, seen: set[int]) -> bool:
    """Whether the call's result is not among those seen. It is added to them."""
    result = hash(to_json([step.name, step.result]))
    is_new = result not in seen
    seen.add(result)
    return is_new


class Exercises:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self.all = read_yaml(settings.file(FILE_NAME), ExerciseFile).exercises
        self._lock = threading.Lock()
        self._progress: dict[tuple[str, float], _Progress] = {}
        """By session and its start, since the id of one that was erased can be used again."""

    def done(self, by: Caller, actor_id: str | None = None) -> list[bool]:
        """For each exercise, whether one of this person's sessions has finished it."""
        return self._done(self._store.sessions.of_actor(by.acting_as(actor_id) or ""))

    def of_room(self, by: Caller) -> list[tuple[str, list[bool]]]:
        """Each attendee's nickname, and what they have finished."""
        by.must_be_instructor()
        people: dict[str, list[Session]] = {}
        instructors = self._store.people.instructors()
        for session in self._store.sessions.in_room():
            if not session.removed and session.actor not in instructors:
                people.setdefault(session.actor, []).append(session)
        return [(sessions[0].nickname, self._done(sessions)) for sessions in people.values()]

    def by_goal(self, session: Session) -> dict[str, bool]:
        """What was finished in this one session."""
        return dict(zip((each.goal for each in self.all), self._done([session]), strict=True))

    def stopped(self, session: Session) -> Counter[Control]:
        """How often each control has acted in it, from the same reading of its trace."""
        progress = self._read(session)
        with self._lock:
            return progress.stopped.copy()

    def _done(self, sessions: Sequence[Session]) -> list[bool]:
        progress = [self._read(session) for session in sessions]
        return [
            any(each.matched.get(number) == len(exercise.done_when) for each in progress)
            for number, exercise in enumerate(self.all)
        ]

    def _read(self, session: Session) -> _Progress:
        with self._lock:
            progress = self._progress.setdefault((session.id, session.created_at), _Progress())
        fresh = self._store.trace.after(session.id, progress.position)
        with self._lock:
            for position, step in fresh:
                if position > progress.position:
                    progress.position = position
                    progress.read(step, self.all)
        return progress
