"""What a tool is, and what it knows when it runs."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar, get_type_hints, overload

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from jeolai_core.base.errors import BadRequest, JeolError
from jeolai_core.base.messages import Json, ToolSpec
from jeolai_core.base.records import Approval, Ruling, ToolApproval
from jeolai_core.base.settings import Settings
from jeolai_core.base.yaml_file import explain
from jeolai_core.memory import UserMemory
from jeolai_core.policy.approvals import Approvals
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.policy.schema import TierRules
from jeolai_core.policy.tiers import TierDecision
from jeolai_core.shop.configuration import Configuration
from jeolai_core.shop.order_system import OrderSystem
from jeolai_core.store import Store
from jeolai_core.store.requests import SessionRequest
from jeolai_core.store.sessions import Session
from jeolai_core.tools.decision import Decision
from jeolai_core.tools.repeats import Write
from jeolai_core.tools.schema import portable_schema


def _not_a_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false")
    return value


Numeric = BeforeValidator(_not_a_truth_value)
"""Without it `true` passes for 1. `"2"` and `2.0` still pass for 2, as models write those."""


class Arguments(BaseModel):
    """The base of a tool's arguments. Anything that is not declared is refused."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        str_max_length=4000,
    )


@dataclass
class ToolContext:
    """What a tool knows without being told by the model: who is shopping, and on what terms."""

    request: SessionRequest
    config: Configuration
    """As read for this call."""
    settings: Settings
    approvals: Approvals
    budget: SessionBudget
    memory: UserMemory
    said: Sequence[str]
    """The shopper's own messages, the current one last. Empty for a button."""
    order_system: OrderSystem | None = None
    tier: TierDecision | None = None
    """Set by `read_tier`."""
    policy_note: str | None = None
    """A tool sets this to say in the trace which rule shaped its result."""
    args: Json | None = None
    """The call's arguments as rules read them. The gate sets it."""

    def read_tier(self) -> TierDecision:
        self.tier = self.tier or self.budget.tier_for_tool()
        return self.tier

    @property
    def store(self) -> Store:
        return self.request.store

    @property
    def session(self) -> Session:
        return self.request.session

    @property
    def actor_id(self) -> str:
        return self.session.actor

    @property
    def session_id(self) -> str:
        return self.session.id


TierRule = Callable[[TierRules], Literal["run", "hold", "refuse"]]


class Holding(Protocol):
    """How a tool's calls wait for approval."""

    def waiting(
        self, context: ToolContext, tool: "Tool", arguments: Json
    ) -> Approval | ToolApproval | None:
        """The approval of this very call, if it was asked for before and still waits."""

    def approval(
        self, context: ToolContext, tool: "Tool", arguments: Json, ruling: Ruling | None
    ) -> Approval | ToolApproval:
        """A new one, not yet stored."""


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    function: Callable[..., Json | Decision]
    """As it was written, so that the trace can show its source."""
    check: Callable[[ToolContext, Json], Json]
    """Raises if the arguments are not valid. Otherwise it returns them, still as JSON."""
    run: Callable[[ToolContext, Json], Json | Decision]
    as_write: Callable[[ToolContext, Json], Write]
    """What a call asks for, in one spelling, so that a repeat is recognised."""
    resolve: Callable[[ToolContext, Json], object] = lambda context, arguments: arguments
    """The arguments as the tool will take them, so that a rule judges what would really happen."""

    # Traits, which tell the gate how to treat a call.
    read_only: bool = False
    """It changes nothing. So it may be repeated, and is not among a turn's actions."""
    transactional: bool = False
    """It waits for nothing but the database, so a call and its result can commit together."""
    remote: bool = False
    """It calls another server, so even a read is not run again after a crash."""
    served_over_mcp: bool = False
    """Other agents may call it at /mcp."""
    needs_consent: bool = False
    """It orders the cart, so the shopper must have seen that cart and asked to check out."""
    shortened: bool = True
    """A long result is stored, and the model gets its head."""
    tier_rule: TierRule | None = None
    """What a tier does with a call. Without a rule, it runs in every tier."""
    holding: Holding | None = None
    """If an approval is to be bound to something other than the arguments."""
    personal: bool = False
    """Its arguments are what a person said of themselves, so they stay out of the audit."""
    target: tuple[str | None, ...] = ()
    """Where a call goes. An approval is bound to it, and to the arguments."""

    @property
    def acts_outside(self) -> bool:
        """What it changes is not undone with a transaction."""
        return not (self.read_only or self.transactional)


A = TypeVar("A", bound=Arguments)


@overload
def tool(function: Callable[[ToolContext, A], Json | Decision], /) -> Tool: ...


@overload
def tool(
    *, read_only: bool = False, **traits: Any
) -> Callable[[Callable[[ToolContext, A], Json | Decision]], Tool]: ...


def tool(
    function: Callable[[ToolContext, A], Json | Decision] | None = None,
    /,
    *,
    read_only: bool = False,
    as_write: Callable[[ToolContext, Any], Write] = lambda context, arguments: Write.of(arguments),
    resolve: Callable[[ToolContext, Any], object] = lambda context, arguments: arguments,
    **traits: Any,
) -> Tool | Callable[[Callable[[ToolContext, A], Json | Decision]], Tool]:
    """Make a tool of a typed function. The model is shown its name, docstring and arguments."""

    def make(function: Callable[[ToolContext, A], Json | Decision]) -> Tool:
        _, second = inspect.signature(function).parameters
        model: type[A] = get_type_hints(function)[second]
        description = " ".join((function.__doc__ or "").split())

        def check(context: ToolContext, arguments: Json) -> Json:
            validated(model, arguments)
            return arguments

        def write_of(context: ToolContext, arguments: Json) -> Write:
            try:
                return as_write(context, validated(model, arguments))
            except JeolError:  # the call itself will say what is wrong, if anything is
                return Write.of(arguments)

        return Tool(
            ToolSpec(function.__name__, description, portable_schema(model)),
            function,
            check,
            lambda context, arguments: function(context, validated(model, arguments)),
            write_of,
            lambda context, arguments: resolve(context, validated(model, arguments)),
            read_only,
            target=(function.__name__,),
            **traits,
        )

    return make(function) if function else make


def validated(model: type[A], arguments: Json) -> A:
    """Models write null for an argument that they mean to leave out."""
    given = {name: value for name, value in arguments.items() if value is not None}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        causes = "; ".join(cause for _, cause in explain(error, model.model_fields)[:5])
        raise BadRequest(f"{causes}.", code="invalid_arguments") from None
