"""The workshop's plans, and the step that the instructor has announced."""

from dataclasses import dataclass
from itertools import accumulate

from pydantic import Field

from jeolai_core.base.access import Caller
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.events import ROOM
from jeolai_core.base.settings import Settings
from jeolai_core.base.yaml_file import Section, read_yaml
from jeolai_core.store import Store
from jeolai_core.workshop.arena.course import Course
from jeolai_core.workshop.evaluation.conversations import Texts

FILE_NAME = "plans.yaml"


class PlanStep(Section):
    minutes: int = Field(ge=1, le=600)
    title: str = Field(min_length=1, max_length=60)
    announce: str = Field(max_length=200)
    """What attendees are to do. Their pages show it."""
    notes: Texts = ()
    opens: Texts = ()
    """Levels of the arena."""


class Plan(Section):
    name: str
    steps: tuple[PlanStep, ...] = Field(min_length=1, max_length=100)

    @property
    def starts(self) -> list[int]:
        """The minute at which each step starts, and last the plan's length."""
        return list(accumulate((step.minutes for step in self.steps), initial=0))


class _File(Section):
    plans: tuple[Plan, ...] = Field(max_length=20)


@dataclass(frozen=True)
class Position:
    plan: Plan
    number: int
    """Of the step, from 0."""
    plan_started_at: float
    step_started_at: float

    @property
    def step(self) -> PlanStep:
        return self.plan.steps[self.number]


class Presenter:
    def __init__(self, store: Store, settings: Settings, course: Course) -> None:
        self._store, self._course = store, course
        self.plans = {plan.name: plan for plan in read_yaml(settings.file(FILE_NAME), _File).plans}

    def position(self) -> Position | None:
        """Anyone may read it. None unless a plan is running."""
        now = self._store.workshops.current()
        plan = self.plans.get(now.plan or "")
        if not plan or now.plan_step >= len(plan.steps):
            return None
        return Position(plan, now.plan_step, now.plan_started_at, now.step_started_at)

    def go_to(self, by: Caller, plan: str, number: int) -> None:
        """Announce a step, start its timer and open its levels and those of steps skipped."""
        by.must_be_instructor()
        if plan not in self.plans or not 0 <= number < len(self.plans[plan].steps):
            raise BadRequest("There is no such step.")
        store, now = self._store, self._store.clock.now()
        with store.transaction():
            running, chosen = self.position(), self.plans[plan]
            if not running or running.plan is not chosen:
                store.workshops.change(plan_started_at=now - 60 * chosen.starts[number])
            first = min(running.number + 1, number) if running else 0
            if opens := [name for step in chosen.steps[first : number + 1] for name in step.opens]:
                self._course.set_open(by, opens)
            self._announce(by, plan=plan, plan_step=number, step_started_at=now)

    def end(self, by: Caller) -> None:
        by.must_be_instructor()
        with self._store.transaction():
            self._announce(by, plan=None)

    def _announce(self, by: Caller, **changes: object) -> None:
        self._store.workshops.change(**changes)
        self._store.audit.record(by.who, "room.plan", None, changes)
        self._store.announce(ROOM)
