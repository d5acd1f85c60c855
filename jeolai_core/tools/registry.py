"""What a tool is, and the one gate through which every call passes."""

import inspect
import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar, get_type_hints, overload

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from jeolai_core.base.errors import (
    BadRequest,
    Forbidden,
    JeolError,
    OutcomeUnknown,
    SetupError,
    StorageError,
)
from jeolai_core.base.messages import Json, ToolCall, ToolSpec
from jeolai_core.base.terms import WEB_SEARCH, Role, Tier
from jeolai_core.base.yaml_file import explain
from jeolai_core.guard.consent import Consent
from jeolai_core.policy.charges import Purse
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.tiers import TierDecision
from jeolai_core.services import Services
from jeolai_core.shop.shown import ShownCart
from jeolai_core.store.sessions import Session
from jeolai_core.tools.repeats import REPEATED, Write, Writes
from jeolai_core.tools.schema import portable_schema

log = logging.getLogger(__name__)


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

    services: Services
    session: Session
    who: str
    role: Role
    read_tier: Callable[[], TierDecision]
    purse: Purse
    said: Sequence[str]
    """The shopper's own messages, the current one last. Empty for a button."""
    consent: Consent
    """What the current message says about checking out. A button is a request."""
    shown: ShownCart
    """The cart that the shopper had last been shown when they sent it."""
    writes: Writes = field(default_factory=Writes)
    """What this turn has done or had held so far."""
    only: Collection[str] | None = None
    """Narrows the allowlist, for a caller who gets less than the model does."""
    policy_note: str | None = None
    """A tool sets this to say in the trace which rule shaped its result."""

    @property
    def actor_id(self) -> str:
        return self.session.actor

    @property
    def session_id(self) -> str:
        return self.session.id


Run = Callable[[ToolContext, Json], Json]


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    function: Callable[..., Json]
    """As it was written, so that the trace can show its source."""
    run: Run
    as_write: Callable[[ToolContext, Json], Write]
    read_only: bool
    """It changes nothing. So it may be repeated, and is not among a turn's actions."""
    transactional: bool
    """It waits for nothing but the database, so a call and its result can commit together."""


class Borrowed(Protocol):
    """Tools that come and go while JeolAI runs. They bring their own allowlists."""

    version: int
    """Changes when what is on offer does."""

    def get_ready(self) -> None:
        """Before a turn. It may wait a moment, which the others never do."""

    def offered(self, role: Role) -> list[ToolSpec]: ...

    def find(self, role: Role, name: str) -> Run | None: ...

    def is_read_only(self, role: Role, name: str) -> bool: ...


A = TypeVar("A", bound=Arguments)


@overload
def tool(function: Callable[[ToolContext, A], Json], /) -> Tool: ...


@overload
def tool(
    *,
    read_only: bool = False,
    transactional: bool = False,
    as_write: Callable[[ToolContext, Any], Write] = ...,
) -> Callable[[Callable[[ToolContext, A], Json]], Tool]: ...


def tool(
    function: Callable[[ToolContext, A], Json] | None = None,
    /,
    *,
    read_only: bool = False,
    transactional: bool = False,
    as_write: Callable[[ToolContext, Any], Write] = lambda context, arguments: Write.of(arguments),
) -> Tool | Callable[[Callable[[ToolContext, A], Json]], Tool]:
    """Make a tool of a typed function. The model is shown its name, docstring and arguments."""

    def make(function: Callable[[ToolContext, A], Json]) -> Tool:
        _, second = inspect.signature(function).parameters
        model: type[A] = get_type_hints(function)[second]
        description = " ".join((function.__doc__ or "").split())
        return Tool(
            ToolSpec(function.__name__, description, portable_schema(model)),
            function,
            lambda context, arguments: function(context, validated(model, arguments)),
            lambda context, arguments: as_write(context, validated(model, arguments)),
            read_only,
            transactional,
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


class Toolbox:
    def __init__(self, tools: Iterable[Tool], switched_off: Collection[str] = ()) -> None:
        self.borrowed: Borrowed | None = None
        self._switched_off = switched_off
        self._tools: dict[str, Tool] = {}
        for each in tools:
            if self._tools.setdefault(each.spec.name, each) is not each:
                raise SetupError(f"There are two tools named {each.spec.name}.")

    def offered(self, policy: Policy, role: Role, tier: Tier = "normal") -> list[ToolSpec]:
        """Every declaration is paid for in each call, so a tool that cannot run is left out."""
        off = {*self._switched_off, *[WEB_SEARCH] * (not policy.tiers[tier].web_search)}
        names = [name for name in dict.fromkeys(policy.tools.get(role, ())) if name not in off]
        borrowed = self.borrowed.offered(role) if self.borrowed else []
        own = [self._tools[name].spec for name in names]
        return own + [spec for spec in borrowed if spec.name not in self._tools]

    def run(self, context: ToolContext, call: ToolCall) -> Json | JeolError:
        """A refusal or a failure is returned, not raised: it is a result like any other."""
        if not (run := self._allowed(context, call.name)):
            context.policy_note = f"Refused: not on the {context.role}'s allowlist."
            return Forbidden("That tool is not available.", code="tool_not_allowed")
        if call.arguments is None:
            return BadRequest("The arguments must be a JSON object.", code="invalid_arguments")
        if self.is_read_only(context.role, call.name):
            return self._outcome(run, context, call.name, call.arguments)
        if context.writes.has(call.name, write := self.as_write(context, call)):
            context.policy_note = "An identical write runs once in a turn."
            return REPEATED
        outcome = self._outcome(run, context, call.name, call.arguments)
        if not isinstance(outcome, JeolError) or isinstance(outcome, OutcomeUnknown):
            context.writes.add(call.name, write)
        return outcome

    def as_write(self, context: ToolContext, call: ToolCall) -> Write:
        if (own := self._tools.get(call.name)) and call.arguments is not None:
            with suppress(JeolError):  # the call itself will say what is wrong with them
                return own.as_write(context, call.arguments)
        return Write.of(call.arguments)

    def is_read_only(self, role: Role, name: str) -> bool:
        if name in self._tools:
            return self._tools[name].read_only
        return self.borrowed is not None and self.borrowed.is_read_only(role, name)

    def is_local_read(self, name: str) -> bool:
        """Whether it reads only JeolAI's own records, and so is free to run again after a crash."""
        return name in self._tools and self._tools[name].read_only and name != WEB_SEARCH

    def is_transactional(self, name: str) -> bool:
        return name in self._tools and self._tools[name].transactional

    def _outcome(
        self, run: Run, context: ToolContext, name: str, arguments: Json
    ) -> Json | JeolError:
        try:
            return run(context, arguments)
        except StorageError:
            raise  # the operator's to mend, and the caller's transaction may be gone
        except JeolError as error:
            return error
        except Exception:
            log.exception("The tool %s failed", name)
            if self.is_read_only(context.role, name) or self.is_transactional(name):
                return JeolError("The tool failed.", code="tool_failed")
            return OutcomeUnknown("The tool stopped on an error.", code="tool_failed")

    def _allowed(self, context: ToolContext, name: str) -> Run | None:
        """JeolAI's own tools are looked up first, so no outside one can take the place of one."""
        if name in self._switched_off or (context.only is not None and name not in context.only):
            return None
        if name in self._tools:
            listed = name in context.services.config.policy.tools.get(context.role, ())
            return self._tools[name].run if listed else None
        return self.borrowed.find(context.role, name) if self.borrowed else None


def result_of(outcome: Json | JeolError) -> dict[str, Any]:
    return outcome.as_json() if isinstance(outcome, JeolError) else outcome
