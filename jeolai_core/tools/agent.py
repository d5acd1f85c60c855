"""Everything that answers a shopper: the models, the tools and the meter between them."""

from jeolai_core.base.clock import stopwatch
from jeolai_core.base.errors import JeolError, OutcomeUnknown
from jeolai_core.base.messages import Action, Json, ToolCall
from jeolai_core.base.records import Step
from jeolai_core.models.prompt import ChatContext, system_prompt
from jeolai_core.models.protocol import Model
from jeolai_core.models.queue import FairQueue
from jeolai_core.models.size import tools_bytes
from jeolai_core.policy.budget import Meter
from jeolai_core.policy.schema import Policy
from jeolai_core.services import Services
from jeolai_core.tools.actions import action_of
from jeolai_core.tools.output import read_output, shortened
from jeolai_core.tools.registry import Toolbox, ToolContext, result_of
from jeolai_core.tools.repeats import REPEATED

SHORT_MESSAGE_BYTES = 80


class Agent:
    def __init__(self, services: Services, toolbox: Toolbox, model: Model, planner: Model) -> None:
        self.services = services
        self.toolbox = toolbox
        self.model = model
        self.planner = planner
        self.meter = Meter(services, self.smallest_input)
        self.queue = FairQueue(lambda: services.config.policy.models.concurrent_calls)
        self._measured: tuple[Policy, int, int] | None = None

    def smallest_input(self) -> int:
        """The bytes of a request that holds only the prompt, the tools and a short message."""
        policy = self.services.config.policy
        version = self.toolbox.borrowed.version if self.toolbox.borrowed else 0
        if not self._measured or self._measured[0] is not policy or self._measured[1] != version:
            prompt = system_prompt(
                policy,
                ChatContext(),
                self.services.store.clock.local(self.services.config.policy.shop.timezone),
            )
            tools = tools_bytes(self.toolbox.offered(policy, "buyer"))
            self._measured = policy, version, len(prompt.encode()) + tools + SHORT_MESSAGE_BYTES
        return self._measured[2]

    def use_tool(
        self, context: ToolContext, call: ToolCall, *, whole: bool = False
    ) -> tuple[Json | JeolError, Step, Action | None]:
        """Run one call, and describe it for the trace and, if it is a write, for the shopper."""
        elapsed_ms = stopwatch()
        context.policy_note = None
        outcome = self.toolbox.run(context, call)
        is_write = not (outcome is REPEATED or self.toolbox.is_read_only(context.role, call.name))
        action = action_of(call.name, outcome) if is_write else None
        if isinstance(outcome, dict) and not whole and call.name != read_output.spec.name:
            outcome = shortened(self.services.store, self.services.config, context.session, outcome)
        step = Step(
            type="tool",
            label=call.name[:80] + _ending(outcome),
            name=call.name,
            arguments=call.arguments,
            result=result_of(outcome),
            latency_ms=elapsed_ms(),
            policy=context.policy_note or f"On the {context.role}'s allowlist.",
        )
        return outcome, step, action


def _ending(outcome: Json | JeolError) -> str:
    if outcome is REPEATED:
        return " was not run again"
    if isinstance(outcome, OutcomeUnknown):
        return " may have run"
    return " was refused" if isinstance(outcome, JeolError) else ""
