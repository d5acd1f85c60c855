"""A turn's steps, read as the operations of the GenAI semantic conventions."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from jeolai_core.base.events import Draft
from jeolai_core.base.money import Nanos, from_nanos
from jeolai_core.base.records import Step
from jeolai_core.base.terms import TIERS
from jeolai_core.models.call import UNMETERED
from jeolai_core.store.sessions import Session

Attributes = dict[str, str | int | float | bool]
AGENT = "JeolAI"
OPERATION = "gen_ai.operation.name"
PROVIDERS = {"gemini": "gcp.gemini", "vertex": "gcp.vertex_ai", "openai": "openai"}
WAITING: dict[str | None, str] = {"held": "pending_approval", "asked": "needs_confirmation"}


@dataclass
class Operation:
    name: str
    labels: Attributes = field(default_factory=dict)
    """Each has few values, and no shopper or model can add one. Metrics carry only these."""
    details: Attributes = field(default_factory=dict)
    content: dict[str, Any] = field(default_factory=dict)
    """Anything that a shopper, a model or a tool wrote. It is exported only if a variable asks."""
    start: float = 0
    end: float = 0
    cost: Nanos = 0
    tokens: dict[str, int] = field(default_factory=dict)

    def attributes(self, with_content: bool) -> Attributes:
        attributes = self.labels | self.details
        attributes |= {f"gen_ai.usage.{kind}_tokens": n for kind, n in self.tokens.items()}
        if self.cost or self.tokens:
            attributes["jeolai.cost_usd"] = from_nanos(self.cost)
        if with_content:
            attributes |= {name: _text(value) for name, value in self.content.items() if value}
        return attributes


def read_turn(
    session: Session, draft: Draft, provider: str, tool_names: Collection[str], now: float
) -> tuple[Operation, list[Operation]]:
    """The turn as a whole, and its parts in order."""
    parts, tier = [], None
    for step in draft.steps:
        if part := _part(step, provider, tool_names):
            # A step is stamped as it ends.
            part.start, part.end = step.timestamp - step.latency_ms / 1000, step.timestamp
            part.cost, part.content["jeolai.reason"] = step.cost, step.policy
            if tier := part.labels.get("jeolai.tier", tier):
                part.labels["jeolai.tier"] = tier
            parts.append(part)

    turn = _whole_turn(draft, parts, provider, now)
    for each in (turn, *parts):
        each.labels |= {
            "jeolai.tenant": session.tenant,
            "jeolai.simulated": bool(session.simulated),
        }
        each.details["gen_ai.conversation.id"] = session.id
    return turn, parts


def _whole_turn(draft: Draft, parts: list[Operation], provider: str, now: float) -> Operation:
    steps = draft.steps
    moments = [step.timestamp for step in steps] or [now]
    turn = Operation(
        f"invoke_agent {AGENT}",
        labels={
            OPERATION: "invoke_agent",
            "gen_ai.provider.name": PROVIDERS.get(provider, "offline"),
        },
        details={"gen_ai.agent.name": AGENT, "jeolai.turn": draft.turn},
        content={"gen_ai.input.messages": [_message("user", draft.message)]},
        start=min(moments + [part.start for part in parts]),
        end=max(moments),
        cost=sum(step.cost for step in steps),
        tokens={
            "input": sum(step.input_tokens for step in steps),
            "output": sum(step.output_tokens for step in steps),
        },
    )
    for part in parts:
        latest = ("jeolai.tier", "gen_ai.provider.name")
        turn.labels |= {name: part.labels[name] for name in latest if name in part.labels}

    last = steps[-1] if steps else None
    if last and last.type == "reply":
        turn.labels["jeolai.outcome"] = str(last.name)
        reply = _message("assistant", draft.text) | {"finish_reason": "stop"}
        turn.content["gen_ai.output.messages"] = [reply]
    else:
        # Only a database that is down keeps a turn from logging how it ended.
        code = last.name if last and last.type == "error" else "storage"
        turn.labels |= {"jeolai.outcome": "failed", "error.type": str(code)}
        turn.end = max(turn.end, now)
    return turn


def _part(step: Step, provider: str, tool_names: Collection[str]) -> Operation | None:
    name = str(step.name)
    match step.type:
        case "model":
            return _chat(step, provider)
        case "tool":
            return _tool(step, tool_names)
        case "guard":
            verdict = {"jeolai.guard.allowed": step.result["allowed"], "jeolai.guard.rule": name}
            return Operation("guard", details=verdict)
        case "policy" if name in TIERS:
            return Operation("tier", labels={"jeolai.tier": name})
        case "policy":
            return Operation(name)
        case "charge":
            return Operation(f"charge {name}", labels={"jeolai.charge": name})
        case "memory":
            return Operation("recall", details={"jeolai.memories": len(step.result["memories"])})
        case "grounding":
            withheld = step.result["withheld"] if step.result else []
            return Operation(
                "grounding",
                details={"jeolai.grounding.withheld": len(withheld)},
                content={"jeolai.grounding.sentences": withheld},
            )
    return None


def _chat(step: Step, provider: str) -> Operation:
    model, result = str(step.name), step.result
    is_planner = model.partition(":")[0] == UNMETERED
    provider = "offline" if is_planner else PROVIDERS.get(provider, "custom")
    chat = Operation(
        f"chat {model}",
        labels={OPERATION: "chat", "gen_ai.provider.name": provider, "gen_ai.request.model": model},
        details={"gen_ai.request.max_tokens": step.arguments["max_output_tokens"]},
    )
    if not result.get("usage_unknown"):
        chat.tokens = {"input": step.input_tokens, "output": step.output_tokens}
    if "cached_tokens" in result:
        chat.details["gen_ai.usage.cache_read.input_tokens"] = result["cached_tokens"]
    if "cache_write_tokens" in result:
        chat.details["gen_ai.usage.cache_creation.input_tokens"] = result["cache_write_tokens"]
    if "model_version" in result:
        chat.details["gen_ai.response.model"] = result["model_version"]
    if "error" in result:
        chat.labels["error.type"] = result["error"]
    return chat


def _tool(step: Step, tool_names: Collection[str]) -> Operation:
    """Only a registered tool's name is a label: a model can invent one, and MCP tools vary."""
    asked = str(step.name)
    error = step.result["error"]["code"] if step.outcome == "refused" else None
    if asked in tool_names:
        name = label = asked
    elif step.control == "allowlist":
        name = label = "unknown"
    else:
        name, label = asked, "outside"
    tool = Operation(
        f"execute_tool {name}",
        labels={OPERATION: "execute_tool", "gen_ai.tool.name": label},
        details={"gen_ai.tool.name": name, "gen_ai.tool.type": "function"},
        content={
            "gen_ai.tool.call.arguments": step.arguments,
            "gen_ai.tool.call.result": step.result,
            "jeolai.tool.asked_for": asked if asked != name else None,
        },
    )
    if error:
        tool.labels["error.type"] = error
    elif step.outcome in WAITING:
        tool.details["jeolai.tool.status"] = WAITING[step.outcome]
    return tool


def _message(role: str, text: str) -> dict[str, Any]:
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
