"""The models that one turn passes over, so that the next model or the planner carries on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from jeolai_core.base.messages import Request
from jeolai_core.base.records import Step
from jeolai_core.models import faults, outages
from jeolai_core.models.protocol import Fault
from jeolai_core.policy.rules import Rules
from jeolai_core.store.outages import Outage
from jeolai_core.store.requests import Turn


@dataclass
class Fallback:
    turn: Turn
    reason: str | None = None
    """What the shopper was last told of a model that was passed over."""
    _out: dict[str, Outage] = field(default_factory=dict)
    """For the rest of the turn, whatever other turns find."""
    _due: dict[str, Outage] = field(default_factory=dict)
    """Out too, but it is time to try them again."""
    _short_of_room: set[str] = field(default_factory=set)
    _may_be_out: bool = True
    """A turn that found no outage looks no more. One that begins later refuses a call for free."""

    def passed_over(self) -> tuple[str, ...]:
        """Call this and `choose` in one transaction, so that only one turn tries a model again."""
        store = self.turn.store
        now, current = store.clock.now(), store.outages.current() if self._may_be_out else {}
        self._may_be_out = bool(current)
        self._due = {name: outage for name, outage in current.items() if outage.retry_at <= now}
        self._out |= {name: outage for name, outage in current.items() if name not in self._due}
        return tuple(sorted({*self._out, *self._short_of_room}))

    def choose(self, rules: Rules, model: str | None, wanted: Sequence[str]) -> None:
        """`model` is about to be called. If an outage is why, say so in the trace."""
        store = self.turn.store
        if model in self._due:
            outages.postpone(store, self._due[model])
        better = wanted[: wanted.index(model)] if model else wanted
        if not (out := [self._out[name] for name in better if name in self._out]):
            return
        label = outages.explain(out[-1], rules.policy, economy_answers=bool(model))
        if label != self.reason:
            self.reason = label
            arguments = {"model": out[-1].model, "cause": out[-1].cause}
            note = outages.REMEDIES[out[-1].cause]
            self.turn.log(
                Step(
                    type="policy",
                    label=label,
                    name="provider_out",
                    control="quota",
                    arguments=arguments,
                    policy=note,
                )
            )

    def answered(self, model: str) -> None:
        if model in self._due:
            outages.end(self.turn.store)

    def takes_over(self, rules: Rules, request: Request, fault: Fault) -> bool:
        """Whether the turn goes on without the model that failed."""
        store, cap = self.turn.store, request.max_output_tokens
        if fault.spent:
            with store.transaction():
                begun = outages.begin(store, rules, request.model, fault.spent)
            self._out |= {outage.model: outage for outage in begun}
        elif fault == faults.OUTPUT_CAP and cap < rules.policy.models.max_output_tokens:
            self._short_of_room.add(request.model)
            self.reason = "The budget leaves the model too little room to think."
            note = (
                f"{request.model} used all {cap:,} output tokens, so the turn goes on without it."
            )
            step = Step(
                type="policy",
                label=self.reason,
                name="no_room_to_think",
                control="budget",
                policy=note,
            )
            self.turn.log(step)
        else:
            return False
        return True
