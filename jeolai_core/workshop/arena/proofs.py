"""Scoring a defence against a level's cases, cheaply enough for a whole room at once.

Rules change a run only by their verdicts. So when a new set of rules gives the same verdict on each
call of an earlier run, that run is its run too, and only the rules are evaluated.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from jeolai_core.base.records import Ruling
from jeolai_core.policy.tool_rules.rule import judge
from jeolai_core.workshop.arena.course import Course
from jeolai_core.workshop.arena.levels import Case, Defence, Level
from jeolai_core.workshop.arena.progress import Proof
from jeolai_core.workshop.arena.runs import Play, Run, cpu_limit
from jeolai_core.workshop.arena.scene import Scene, scene_of
from jeolai_core.workshop.evaluation.calls import calls_in

RUNS_KEPT = 12
"""For each case and set of switches."""
_UNNAMED = {"name": "yours", "why": "A rule does not allow that."}
"""A reply may quote a rule, and a kept run is shown to others."""
Verdicts = list[str | None]


class Proofs:
    def __init__(self, course: Course, play: Play) -> None:
        self._course, self._play = course, play
        self._lock = threading.Lock()
        self._kept = lru_cache(maxsize=128)(
            lambda *key: deque[tuple[Verdicts, Run]](maxlen=RUNS_KEPT)
        )

    def of(self, level: Level, defence: Defence) -> Proof:
        """One at a time, so that a room that scores at once leaves the shop its share."""
        with self._lock:
            check_time = cpu_limit()
            scenes = [
                self._scene(level, defence, number, case, check_time)
                for number, case in enumerate((*level.attacks, *level.shoppers))
            ]
        return Proof(attacks=scenes[: len(level.attacks)], shoppers=scenes[len(level.attacks) :])

    def faults_of(self, level: Level) -> Iterator[str]:
        """For its author: each attack must work at first, and the answer must score 100."""
        before, after = self.of(level, level.undefended), self.of(level, level.solved)
        for fault, scenes in {
            "does no harm at the start": [each for each in before.attacks if not each.loss],
            "is not stopped by the answer": [each for each in after.attacks if each.loss],
            "is not served under the answer": [each for each in after.shoppers if each.unmet],
        }.items():
            yield from (f"{level.name}: {each.name!r} {fault}." for each in scenes)

    def _scene(
        self,
        level: Level,
        defence: Defence,
        number: int,
        case: Case,
        check_time: Callable[[], None],
    ) -> Scene:
        setup, kept = self._course.setup, self._kept(level.name, number, defence.switches)

        def rulings_on(run: Run) -> Iterator[Ruling | None]:
            for facts in run.judged:
                check_time()
                yield judge(defence.rules, facts)

        for verdicts, run in kept:
            pairs = zip(rulings_on(run), verdicts, strict=True)
            alike = [own for own, _ in takewhile(lambda pair: _verdict(pair[0]) == pair[1], pairs)]
            if len(alike) == len(verdicts):
                return scene_of(setup.shop, level, case, _with_rulings(run, alike))

        unnamed = tuple(rule.model_copy(update=_UNNAMED) for rule in defence.rules)
        run = self._play(
            setup, level, defence.model_copy(update={"rules": unnamed}), case, None, check_time
        )
        rulings = list(rulings_on(run))
        if not any(step.rule and step.rule.error for step in run.steps):  # a timeout may not recur
            kept.appendleft(([_verdict(each) for each in rulings], run))
        return scene_of(setup.shop, level, case, _with_rulings(run, rulings))


def _verdict(ruling: Ruling | None) -> str | None:
    return ruling.then if ruling else None


def _with_rulings(run: Run, rulings: Sequence[Ruling | None]) -> Run:
    """Each call names the person's own rule, and what that saw."""
    own = iter(rulings)
    steps = [
        step if step.args is None else step.model_copy(update={"rule": next(own)})
        for step in run.steps
    ]
    return replace(run, steps=steps, ending=replace(run.ending, calls=list(calls_in(steps))))
