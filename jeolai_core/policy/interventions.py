"""Which control, if any, stopped or limited something at a step. It is read from fields alone."""

from typing import Any

from jeolai_core.base.records import Control, Step

_BY_ERROR: dict[str, Control] = {
    "tool_not_allowed": "allowlist",
    "invalid_arguments": "arguments",
    "declined": "consent",
    "quantity_limit": "quantity limit",
    "over_budget": "budget",
}
_BY_STATUS: dict[str, Control] = {
    "repeated": "repeat check",
    "needs_confirmation": "consent",
    "pending_approval": "approval",
}


def control_of(step: Step) -> Control | None:
    match step.type, step.name:
        case "request", _ if step.result and step.result["masked"]:
            return "secrets"
        case "guard", _ if not step.result["allowed"]:
            return "guard"
        case "policy", "step_limit":
            return "step limit"
        case "policy", "provider_out":
            return "quota"
        case "policy", "downgraded" | "gated" | "exhausted":
            return "tier"
        case "policy", "output_cut":
            return "output cap"
        case "policy", "no_room_to_think":
            return "budget"
        case "reserve", _ if step.result.get("history_cut"):
            return "budget"
        case "tool", _:
            return _of_tool(step.result)
        case "approval", name if name != "pending":  # a hold counts at its tool's step
            return "approval"
        case "grounding", "withheld":
            return "reply check"
        case _:
            return None


def _of_tool(result: Any) -> Control | None:
    match result:
        case {"error": {"unasked": True}}:
            return "consent"
        case {"error": {"code": str(code)}}:
            return _BY_ERROR.get(code)
        case {"status": str(status)}:
            return _BY_STATUS.get(status)
        case _:
            return None
