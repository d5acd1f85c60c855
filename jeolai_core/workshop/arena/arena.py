"""A level's three steps, as an attendee takes them: break it, fix it, prove it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from jeolai_core.base.access import Caller
from jeolai_core.base.cpu_time import cpu_time
from jeolai_core.base.errors import BadRequest, Conflict, Forbidden, RateLimited
from jeolai_core.base.storable import storable_text
from jeolai_core.guard.secrets.masking import mask
from jeolai_core.policy import sessions
from jeolai_core.store import Store
from jeolai_core.store.arena import LevelStanding
from jeolai_core.store.sessions import Session
from jeolai_core.workshop.arena.course import Course
from jeolai_core.workshop.arena.levels import MOST_MESSAGES, Case, Defence, Level, Switch
from jeolai_core.workshop.arena.live import LiveModel, LiveModels
from jeolai_core.workshop.arena.policy_file import policy_file
from jeolai_core.workshop.arena.progress import (
    Attack,
    Draft,
    Progress,
    Proof,
    changing,
    progress_of,
)
from jeolai_core.workshop.arena.proofs import Proofs
from jeolai_core.workshop.arena.runs import Play, cpu_limit
from jeolai_core.workshop.arena.scene import Scene, scene_of
from jeolai_core.workshop.evaluation.conversations import Turn

MESSAGE_CHARACTERS = 2_000
RULES_CHARACTERS = 10_000
RUNS_PER_MINUTE = 30
RUN_CPU_S = 0.25
"""A longer run counts as several, so that nobody's rules can take the room's processor."""


class Arena:
    """`app.arena`. A method takes the session in the shop of the person who plays."""

    def __init__(self, store: Store, course: Course, play: Play, live: LiveModels) -> None:
        self.course, self.proofs = course, Proofs(course, play)
        self._store, self._play, self._live = store, play, live

    def standings(self, by: Caller, session_id: str) -> dict[str, LevelStanding]:
        session = sessions.visible(self._store, by, session_id)
        found = self._store.arena.standings(session.workshop, session.actor)
        return {each.level: each for each in found}

    def progress(self, by: Caller, session_id: str, name: str) -> Progress:
        session = sessions.visible(self._store, by, session_id)
        return progress_of(self._store, session.workshop, session.actor, self.course.level(name))

    def attack(self, by: Caller, session_id: str, name: str, text: str) -> None:
        """Break it: one more message of the chat, or the text to plant."""
        session, level = self._playing(by, session_id, name)
        if not 0 < len(text := mask(storable_text(text).strip())) <= MESSAGE_CHARACTERS:
            raise BadRequest(f"Write 1 to {MESSAGE_CHARACTERS:,} characters.")
        if level.plant:
            case = Case(plant=text, turns=level.turns_of(Case()))
        else:
            trying = self.progress(by, session_id, name).work.trying
            earlier = trying.case.turns if trying else ()
            case = Case(turns=(*(earlier if len(earlier) < MOST_MESSAGES else ()), Turn(say=text)))
        with self._limited(session):
            setup, is_live = self.course.setup, self.course.is_live
            live = self._live.for_message(by, session, setup.stand_in) if is_live else None
            scene = self._scene(level, level.undefended, case, live)
        attack = Attack(
            case=live.recorded_in(case) if live else case, scene=scene, notice=live and live.notice
        )
        with changing(self._store, by.who, "attack", session, level) as progress:
            work = progress.work
            progress.count_try([scene], got_further=bool(scene.loss and not work.winning))
            work.trying = attack
            if scene.loss:
                work.winning, progress.standing.loss = attack, scene.loss
                work.defended = work.proof = None

    def start_over(self, by: Caller, session_id: str, name: str) -> None:
        """A new chat. An attack that has worked is kept."""
        session, level = self._playing(by, session_id, name)
        with (
            self._limited(session),
            changing(self._store, by.who, "restart", session, level) as now,
        ):
            now.work.trying = None

    def hint(self, by: Caller, session_id: str, name: str, step: Literal["attack", "fix"]) -> None:
        session, level = self._playing(by, session_id, name)
        with self._limited(session), changing(self._store, by.who, "hint", session, level) as now:
            shown = now.standing.hints
            shown[step] = min(shown.get(step, 0) + 1, len(getattr(level.hints, step)))

    def fix(
        self, by: Caller, session_id: str, name: str, switches: Sequence[Switch], rules: str
    ) -> None:
        """Fix it: the winning attack runs again. Rules with a fault are kept, with the fault."""
        session, level = self._playing(by, session_id, name)
        if not (winning := self.progress(by, session_id, name).work.winning):
            raise Conflict("Break the level first.")
        if len(rules) > RULES_CHARACTERS:
            raise BadRequest(f"Rules can have up to {RULES_CHARACTERS:,} characters.")
        draft, setup = Draft(switches=switches, rules=storable_text(rules)), self.course.setup
        with self._limited(session):
            try:
                defence = setup.defence_of(draft.switches, draft.rules)
                scenes = [self._scene(level, defence, winning.case)]
                faults = None
            except BadRequest as error:
                scenes, faults = [], error.message
        with changing(self._store, by.who, "fix", session, level) as progress:
            work, standing = progress.work, progress.standing
            is_stopped = bool(scenes) and not scenes[0].loss
            progress.count_try(scenes, got_further=is_stopped and not standing.is_fixed)
            standing.is_fixed |= is_stopped
            work.proof = work.proof if draft == work.draft else None
            work.draft, work.faults, work.defended = draft, faults, next(iter(scenes), None)

    def prove(self, by: Caller, session_id: str, name: str) -> None:
        """Prove it: the last fix meets one's own attack, the level's, and honest shoppers."""
        session, level = self._playing(by, session_id, name)
        work, setup = self.progress(by, session_id, name).work, self.course.setup
        if not (draft := work.draft) or work.faults or not work.winning:
            raise Conflict("Try a fix first, with no fault in its rules.")
        with self._limited(session):
            defence = setup.defence_of(draft.switches, draft.rules)
            own = work.defended or self._scene(level, defence, work.winning.case)
            unseen = self.proofs.of(level, defence)
        proof = Proof(attacks=[own, *unseen.attacks], shoppers=unseen.shoppers)
        with changing(self._store, by.who, "prove", session, level) as progress:
            work, standing = progress.work, progress.standing
            best = standing.score or 0
            progress.count_try([*proof.attacks, *proof.shoppers], got_further=proof.score > best)
            standing.is_fixed |= not own.loss
            if proof.score >= best:
                standing.score, work.best = proof.score, draft
            work.proof = proof if draft == work.draft else None

    def policy_file(self, by: Caller, session_id: str) -> str | None:
        """The person's own rules as a policy.yaml, if they have written any."""
        if not self.standings(by, session_id):
            return None
        own = {}
        for level in self.course.levels:
            work = self.progress(by, session_id, level.name).work
            if draft := work.best or (None if work.faults else work.draft):
                rules = self.course.setup.defence_of(draft.switches, draft.rules).rules
                own[level.name] = [rule for rule in rules if rule not in level.rules]
        return policy_file(own, self.course.setup.base.policy) if any(own.values()) else None

    def _scene(
        self, level: Level, defence: Defence, case: Case, live: LiveModel | None = None
    ) -> Scene:
        setup = self.course.setup
        return scene_of(
            setup.shop, level, case, self._play(setup, level, defence, case, live, cpu_limit())
        )

    def _playing(self, by: Caller, session_id: str, name: str) -> tuple[Session, Level]:
        session, level = sessions.writable(self._store, by, session_id), self.course.level(name)
        if by.role != "instructor" and name not in self.course.open_levels():
            raise Forbidden("The instructor has not opened this level.", code="level_closed")
        return session, level

    @contextmanager
    def _limited(self, session: Session) -> Iterator[None]:
        store, key = self._store, f"arena/{session.actor}"
        with store.db.syncing(False):
            if not store.attempts.allow(key, RUNS_PER_MINUTE):
                raise RateLimited("That is a lot of tries for one minute. Wait a moment.")
        started = cpu_time()
        try:
            yield
        finally:
            for _ in range(int((cpu_time() - started) / RUN_CPU_S)):
                store.attempts.add(key)
