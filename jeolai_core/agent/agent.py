"""Everything that answers a shopper: the models, the tools and the meter between them."""

from functools import partial

from jeolai_core.agent.charges import Purse
from jeolai_core.agent.meter import Meter
from jeolai_core.agent.prompt import ChatContext, system_prompt
from jeolai_core.agent.queues import FairQueue
from jeolai_core.clock import stopwatch
from jeolai_core.errors import JeolError, OutcomeUnknown
from jeolai_core.models.protocol import Json, Model, ToolCall
from jeolai_core.models.size import tools_bytes
from jeolai_core.policy.rules import Policy
from jeolai_core.records import Step
from jeolai_core.services import Services
from jeolai_core.store.sessions import Session
from jeolai_core.tools import ONLY_READ, ONLY_STORE
from jeolai_core.tools.output import read_output, shortened
from jeolai_core.tools.registry import Toolbox, ToolContext, result_of

SHORT_MESSAGE_BYTES = 80


class Agent:
    def __init__(self, services: Services, toolbox: Toolbox, model: Model, planner: Model) -> None:
        self.services = services
        self.toolbox = toolbox
        self.model = model
        self.planner = planner
        self.meter = Meter(services, self.smallest_input)
        self.queue = FairQueue(lambda: services.policy.models.concurrent_calls)
        self._measured: tuple[Policy, int, int] | None = None

    def smallest_input(self) -> int:
        """The bytes of a request that holds only the prompt, the tools and a short message."""
        policy = self.services.policy
        version = self.toolbox.borrowed.version if self.toolbox.borrowed else 0
        if not self._measured or self._measured[0] is not policy or self._measured[1] != version:
            prompt = system_prompt(policy, ChatContext(), self.services.shop_time())
            tools = tools_bytes(self.toolbox.offered(policy, "buyer"))
            self._measured = policy, version, len(prompt.encode()) + tools + SHORT_MESSAGE_BYTES
        return self._measured[2]

    def direct_context(self, session: Session, who: str) -> ToolContext:
        """For a tool that no model calls. A button or a token's holder speaks for the shopper."""
        log = partial(self.services.log, session)
        return ToolContext(
            self.services,
            session,
            who,
            role="buyer",
            read_tier=partial(self.meter.rule_for_tool, session),
            purse=Purse(self.services, self.meter, session, log),
            said=(),
            checkout_asked=True,
        )

    def use_tool(
        self, context: ToolContext, call: ToolCall, *, whole: bool = False
    ) -> tuple[Json | JeolError, Step]:
        """Run one call and describe it for the trace. A button wants a long result `whole`."""
        elapsed_ms = stopwatch()
        context.policy_note = None
        outcome = self.toolbox.run(context, call)
        ending = ""
        if isinstance(outcome, JeolError):
            if outcome.code == "tool_failed" and call.name not in ONLY_READ | ONLY_STORE:
                outcome = OutcomeUnknown("The tool stopped on an error.", code=outcome.code)
            ending = " may have run" if isinstance(outcome, OutcomeUnknown) else " was refused"
        if isinstance(outcome, dict) and not whole and call.name != read_output.spec.name:
            outcome = shortened(self.services, context.session, outcome)
        return outcome, Step(
            type="tool",
            label=call.name[:80] + ending,
            name=call.name,
            arguments=call.arguments,
            result=result_of(outcome),
            latency_ms=elapsed_ms(),
            policy=context.policy_note or f"On the {context.role}'s allowlist.",
        )
