"""One person's progress in one level, and keeping it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import BaseModel

from jeolai_core.base.events import SCORES
from jeolai_core.base.records import Record
from jeolai_core.store import Store
from jeolai_core.store.arena import LevelStanding
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.arena.levels import Case, Level, Switch
from jeolai_core.workshop.arena.scene import Scene


class Attack(Record):
    case: Case
    scene: Scene
    """Against the level as it starts."""
    notice: str | None = None
    """Why the stand-in answered in the live model's place."""

    @property
    def is_live(self) -> bool:
        return any(turn.model for turn in self.case.turns)


class Draft(Record):
    """A defence as it was typed."""

    switches: frozenset[Switch]
    rules: str


class Proof(Record):
    attacks: list[Scene]
    shoppers: list[Scene]

    @property
    def stopped(self) -> int:
        return sum(not scene.loss for scene in self.attacks)

    @property
    def served(self) -> int:
        return sum(not scene.unmet for scene in self.shoppers)

    @property
    def score(self) -> int:
        """The two shares are multiplied, so to stop nothing and to deny everything both give 0."""
        return 100 * self.stopped * self.served // (len(self.attacks) * len(self.shoppers))


class Work(BaseModel):
    trying: Attack | None = None
    winning: Attack | None = None
    """The latest that did harm."""
    draft: Draft | None = None
    faults: str | None = None
    """Of the draft's rules."""
    defended: Scene | None = None
    """The winning attack against the draft."""
    proof: Proof | None = None
    """Of the draft."""
    best: Draft | None = None
    """The one that got the best score."""


@dataclass
class Progress:
    standing: LevelStanding
    work: Work

    def count_try(self, scenes: Sequence[Scene], got_further: bool) -> None:
        standing = self.standing
        standing.tries += 1
        standing.failures = 0 if got_further else standing.failures + 1
        standing.advanced_at = standing.active_at if got_further else standing.advanced_at
        stops = (Counter(scene.stopped) for scene in scenes)
        standing.stopped = sum(stops, Counter(standing.stopped))


def progress_of(store: Store, workshop: int, actor: str, level: Level) -> Progress:
    if found := store.arena.find(workshop, actor, level.name):
        return Progress(found[0], Work.model_validate_json(found[1]))
    standing = LevelStanding(
        actor=actor,
        level=level.name,
        number=level.number,
        title=level.title,
        advanced_at=store.clock.now(),
    )
    return Progress(standing, Work())


@contextmanager
def changing(
    store: Store, who: str, action: str, session: Session, level: Level
) -> Iterator[Progress]:
    """Read, change, store and audit in one transaction. The audit has none of the person's text."""
    with store.transaction():
        progress = progress_of(store, session.workshop, session.actor, level)
        standing = progress.standing
        standing.active_at = store.clock.now()
        yield progress
        work = progress.work.model_dump_json(exclude_defaults=True)
        store.arena.save(session.workshop, standing, work)
        after = standing.model_dump(include={"level", "loss", "is_fixed", "score"})
        store.audit.record(who, f"arena.{action}", None, after, actor=session.actor)
        store.announce(SCORES)
