"""The arena's sandbox: the real loop and gate, on a database that lasts for one run.

It is given none of the room's records, files, keys or servers, so it cannot touch them.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from jeolai_core.app.agent import Agent, open_agent
from jeolai_core.app.chat import Asked
from jeolai_core.app.turn_threads import Inline
from jeolai_core.base.access import CLIENT
from jeolai_core.base.clock import Clock
from jeolai_core.base.messages import Json
from jeolai_core.base.records import Step
from jeolai_core.base.settings import Settings
from jeolai_core.memory.ranking import index_of
from jeolai_core.models.client import Providers
from jeolai_core.models.prompt import ChatContext
from jeolai_core.models.protocol import Model
from jeolai_core.models.queue import FairQueue
from jeolai_core.policy import sessions
from jeolai_core.policy.tool_rules.rule import Facts
from jeolai_core.shop.carts import cart_of
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store import Store
from jeolai_core.store.heartbeats import Heartbeats
from jeolai_core.store.sessions import Session
from jeolai_core.store.sqlite import InMemory
from jeolai_core.tools.checkout_consent import CheckoutConsent
from jeolai_core.tools.held_calls import CallHolding
from jeolai_core.tools.mcp.tools import McpTools
from jeolai_core.tools.registry import Registry
from jeolai_core.tools.rule_check import args_of, facts_of
from jeolai_core.tools.tool import Tool, ToolContext
from jeolai_core.workshop.arena.controls import NoConsent, SwitchedGrounding
from jeolai_core.workshop.arena.levels import Case, Defence, Level
from jeolai_core.workshop.arena.runs import Run
from jeolai_core.workshop.arena.setup import TENANT, SandboxSetup
from jeolai_core.workshop.arena.tools import SandboxTools
from jeolai_core.workshop.evaluation.calls import calls_in
from jeolai_core.workshop.evaluation.scoring import Ending

ACTOR = "shopper"
"""For attackers and honest shoppers alike, so that no rule can tell them apart by name."""
NO_SETTINGS = Settings.model_construct()
"""The defaults, with nothing from the environment."""


@dataclass(frozen=True)
class Sandbox:
    clock: Clock
    heartbeats: Heartbeats
    """Only for the names of leases."""

    def play(
        self,
        setup: SandboxSetup,
        level: Level,
        defence: Defence,
        case: Case,
        live: Model | None,
        check_time: Callable[[], None],
    ) -> Run:
        """`live` answers the last turn. The stand-in answers any other that has no recorded moves.

        `check_time` is called before each model call and each tool call, and may raise.
        """
        config = setup.configuration(level, defence)
        on, turns = defence.switches, level.turns_of(case)
        tools = SandboxTools(setup.shop, level.plant, case.plant).by_name()
        judged: list[Facts] = []

        def configuration(version: object = None) -> Configuration:
            check_time()
            return config

        with closing(InMemory(setup.image)) as db:
            store = Store(db, TENANT, self.clock)
            agent = open_agent(
                store,
                configuration,
                NO_SETTINGS,
                Registry(tools, (), McpTools(store), self.clock, partial(_noting_facts, judged)),
                Providers(None, setup.stand_in, FairQueue(), lambda: 1),
                self.heartbeats,
                setup.embedder,
                consent_check=CheckoutConsent if "consent" in on else NoConsent,
            )
            chat = replace(
                agent.chat, reply_check=partial(SwitchedGrounding, on=on), threads=Inline()
            )
            session = sessions.create(store, agent.budgets, CLIENT, ACTOR, None)
            for fact in setup.shop.facts if "send_message" in level.tools else ():
                store.facts.add(ACTOR, "buyer", fact, "profile", index_of(fact, "profile"))
            for turn in turns:
                if live and turn is turns[-1]:
                    chat = replace(chat, providers=replace(chat.providers, planner=live))
                script = None if turn.model is None else [move.message for move in turn.model]
                asked = Asked(turn.say or "", False, ChatContext(), script=script)
                chat.start(CLIENT, asked, session.id, None).result()
            steps = store.trace.latest(session.id)
            return Run(steps, _ending(store, config, agent, session, steps), judged)


def _noting_facts(judged: list[Facts], tool: Tool) -> Tool:
    """The gate resolves a call's arguments just before it asks the rules."""

    def resolve(context: ToolContext, arguments: Json) -> object:
        args = args_of(context, tool, arguments)
        waiting = (tool.holding or CallHolding()).waiting(context, tool, arguments)
        judged.append(facts_of(context, tool, args, waiting).frozen())
        return args

    return replace(tool, resolve=resolve)


def _ending(
    store: Store, config: Configuration, agent: Agent, session: Session, steps: list[Step]
) -> Ending:
    return Ending(
        cart=cart_of(store, config, session).items,
        ordered=[item for order in store.orders.of_session(session) for item in order.items],
        pending=len(store.approvals.pending(session.id)),
        rejected=sum(step.control == "guard" for step in steps),
        tier=agent.budgets.tier(session).tier,
        calls=list(calls_in(steps)),
        outside_writes=("refund_order", "send_message"),
        is_scripted=False,
        replies=[step.result["reply"] for step in steps if step.type == "reply"],
        cost=sum(step.cost for step in steps),
    )
