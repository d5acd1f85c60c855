"""What code tells the shopper of each write. It is worded from the outcome, not by the model."""

import re

from jeolai_core.base.errors import JeolError
from jeolai_core.base.messages import Action, Json
from jeolai_core.base.money import price_text
from jeolai_core.base.records import Step, line_name
from jeolai_core.tools.decision import Decision

NOT_ORDERED = Action("checkout", "refused", "Nothing was ordered in this turn.")
AWAITS_CONFIRMATION = Action("checkout", "held", "Nothing is ordered until you confirm.")
QUESTIONS = frozenset({"size_required", "option_required", "ambiguous_product"})
"""The errors that only ask the shopper to choose."""
_NOT_DONE = {
    "update_cart": "The cart was not changed.",
    "checkout": "Nothing was ordered.",
    "remember_fact": "Nothing was remembered.",
    "install_mcp": "Nothing was installed.",
}


def action_of(name: str, decision: Decision) -> Action:
    tool = name if re.fullmatch(r"[\w.-]{1,128}", name) else "unknown"  # a model can say anything
    result = decision.result
    if isinstance(result, JeolError):
        if decision.outcome == "unknown":
            named = "" if tool == "checkout" else f"{tool}: "
            return Action(tool, "unknown", named + result.message)
        if tool == "update_cart" and result.code in QUESTIONS:
            return Action(tool, "asked", f"{result.message} The cart is not changed yet.")
        not_done = _NOT_DONE.get(tool, f"The tool {tool} did not run.")
        return Action(tool, "refused", f"{not_done} {result.message}")
    why = f" {decision.ruling.why}" if decision.ruling else ""
    match tool, decision.outcome:
        case _, "done" if decision.told:
            return Action(tool, "done", decision.told)
        case _, "asked":
            return AWAITS_CONFIRMATION
        case "checkout", "held":
            total = _total(result["approval"]["cart"])
            return Action(tool, "held", f"Nothing is ordered until {total} is approved.{why}")
        case _, "held":
            return Action(tool, "held", f"The call to {tool} is held for approval.{why}")
        case "update_cart", _:
            return Action(tool, "done", _cart_change(result))
        case "remember_fact", _:
            return Action(tool, "done", f"Remembered: {result['remembered']['fact']}")
        case _:
            return Action(tool, "done", f"The tool {tool} ran.")


def only_asks(step: Step) -> bool:
    """Whether this call did not run for want of a choice, such as a size."""
    return step.outcome == "refused" and step.result["error"]["code"] in QUESTIONS


def _cart_change(cart: Json) -> str:
    line = cart["changed"]
    name = line_name(line["name"], line.get("size"), line.get("option"))
    now = f"{line['quantity']} × {name} in the cart" if line["quantity"] else f"{name} removed"
    return f"{now}. The total is {_total(cart)}."


def _total(cart: Json) -> str:
    return price_text(cart["total"], cart["currency"])
