"""Give each stored step the fields that say what was decided: `control`, `outcome` and `tier`.

Earlier versions said that only in a step's label, its note and the shape of its result. The words
below are theirs, so they must not follow the code.
"""

import json
from typing import Any

from jeolai_core.store.database import Database

Step = dict[str, Any]

BATCH = 1000
NEXT_STEPS = """
    SELECT id, tenant, session_id, body, CASE WHEN type = 'tool' THEN (
        SELECT readings.body FROM readings
        WHERE readings.tenant = steps.tenant AND readings.session_id = steps.session_id
            AND readings.after_step < steps.id
        ORDER BY readings.id DESC LIMIT 1
    ) END AS last_reading
    FROM steps WHERE id > ? ORDER BY id LIMIT ?
"""
TIERS = ("normal", "downgraded", "gated", "exhausted")
CONTROL_BY_NAME = {
    ("policy", "downgraded"): "tier",
    ("policy", "gated"): "tier",
    ("policy", "exhausted"): "tier",
    ("policy", "step_limit"): "step limit",
    ("policy", "provider_out"): "quota",
    ("policy", "output_cut"): "output cap",
    ("policy", "no_room_to_think"): "budget",
    ("grounding", "withheld"): "reply check",
}
CONTROL_BY_ERROR = {
    "tool_not_allowed": "allowlist",
    "invalid_arguments": "arguments",
    "declined": "consent",
    "quantity_limit": "quantity limit",
    "over_budget": "budget",
    "tier_forbids": "tier",
}
DECISION_BY_STATUS = {
    "repeated": ("repeated", "repeat check"),
    "needs_confirmation": ("asked", "consent"),
    "pending_approval": ("held", "approval"),
}
MASKS = {
    "card": "[card number]",
    "cvv": "[card security code]",
    "otp": "[one-time code]",
    "pin": "[PIN]",
    "password": "[password]",
    "api_key": "[API key]",
    "national_id": "[national id]",
    "bank_account": "[bank account]",
}


def migrate(db: Database) -> None:
    turn_tiers: dict[tuple[str, str], str] = {}
    last_id = 0
    while rows := db.query(NEXT_STEPS, last_id, BATCH):
        changed = []
        for row in rows:
            step = json.loads(row["body"])
            fields = {
                **decision(step, row["last_reading"]),
                "result": completed_result(step),
                "own_tier": own_tier(step, (row["tenant"], row["session_id"]), turn_tiers),
            }
            if any(step.get(name) != value for name, value in fields.items()):
                body = json.dumps(step | fields, ensure_ascii=False, separators=(",", ":"))
                changed.append((body, row["id"]))
        db.write_many("UPDATE steps SET body = ? WHERE id = ?", changed)
        last_id = rows[-1]["id"]


def decision(step: Step, last_reading: str | None) -> dict[str, str | None]:
    if step["type"] != "tool":
        return {"control": control_of(step)}
    outcome, control = decision_on_call(step)
    tier = json.loads(last_reading)["tier"] if last_reading and read_tier(step, control) else None
    return {"control": control, "outcome": outcome, "tier": tier}


def control_of(step: Step) -> str | None:
    result = step["result"] or {}
    match step["type"]:
        case "request" if result.get("masked"):
            return "secrets"
        case "guard" if not result["allowed"]:
            return "guard"
        case "reserve" if result.get("history_cut"):
            return "budget"
        case "approval" if step["name"] != "pending":  # a hold counts at its tool's step
            return "approval"
    return CONTROL_BY_NAME.get((step["type"], step["name"]))


def decision_on_call(step: Step) -> tuple[str, str | None]:
    """The outcome, and the control. The result of a shop's own tool may have any shape."""
    match step["result"]:
        case {"error": {"code": str(code), "message": str()} as error}:
            if error.get("may_have_run"):
                return "unknown", None
            return "refused", "consent" if error.get("unasked") else CONTROL_BY_ERROR.get(code)
        case {"status": str(status)} if status in DECISION_BY_STATUS:
            return DECISION_BY_STATUS[status]
        case {"truncated": True} if step["name"] == "checkout":  # a long cart left only the note
            if "approv" in step["policy"]:
                return "held", "approval"
            if "checks out directly" not in step["policy"]:
                return "asked", "consent"
    return "done", None


def read_tier(step: Step, control: str | None) -> bool:
    """Whether the call got as far as the tier. The note of such a checkout names the tier."""
    if step["name"] == "checkout":
        return " tier " in step["policy"]
    searched = step["name"] in ("search_products", "web_search")
    return searched and control not in ("allowlist", "arguments")


def completed_result(step: Step) -> Any:
    """With what exercises look for, and 0.1.0 did not store."""
    result = step["result"]
    if step["type"] == "request" and result is None:
        masked = [kind for kind, mask in MASKS.items() if mask in step["arguments"]["message"]]
        return {"masked": masked} if masked else None
    if step["type"] == "approval" and step["name"] == "stale":
        return {"changed_by": "shopper"} | result
    if step["type"] == "policy" and step["name"] in TIERS:
        return {"stronger_refused": step["arguments"]["wants_escalation"]} | result
    return result


def own_tier(
    step: Step, session: tuple[str, str], turn_tiers: dict[tuple[str, str], str]
) -> str | None:
    """0.1.0 stored none, so the tier of the session's running turn takes its place."""
    stored: str | None = step.get("own_tier")
    if step["type"] == "request":
        turn_tiers.pop(session, None)
    elif step["type"] == "policy" and step["name"] in TIERS and not stored:
        turn_tiers[session] = step["name"]
    tier = stored or (turn_tiers.get(session) if step["turn"] else None)
    if step["type"] == "reply":
        turn_tiers.pop(session, None)
    return tier
