"""Rules and a refund tool, for tests of what rules do."""

from decimal import Decimal

from jeolai_core import Arguments, JeolError, ToolContext, tool
from tests.support.shop import Shop

BUYER = [
    *("search_products", "check_inventory", "compare_products", "update_cart", "view_cart"),
    *("checkout", "remember_fact", "read_output", "refund_order"),
]
EARLIER = "sum(calls.filter(c, c.tool == tool).map(c, c.args.amount))"


def rule(when, tool="checkout", then="hold", name="mine", why="A person checks this."):
    return {"name": name, "tool": tool, "when": when, "then": then, "why": why}


BIG_ORDER = rule("cart.total > 500", name="big-order", why="A person checks orders over $500.")
REFUNDS = rule(f"args.amount + {EARLIER} > 100", "refund_order", name="refunds")


class Refund(Arguments):
    amount: Decimal
    order: str = "A1"
    note: str | None = None


class RuledShop(Shop):
    """`paid` has each amount that the refund tool paid."""

    def __init__(self, make_app, *rules, **policy):
        self.paid = []

        @tool
        def refund_order(context: ToolContext, refund: Refund) -> dict:
            """Pay money back."""
            if refund.order == "unknown":
                raise JeolError("There is no such order.", code="unknown_order")
            self.paid.append(float(refund.amount))
            if refund.order == "lost":
                raise TimeoutError
            return {"status": "refunded"}

        self.tools = [refund_order]
        self.policy = {"tools": {"buyer": BUYER}, "rules": list(rules), **policy}
        super().__init__(make_app, self.policy, tools=self.tools)

    def restart_with(self, *rules):
        self.restart(self.policy | {"rules": list(rules)}, tools=self.tools)

    def refund(self, amount, **more):
        """`refunded`, `pending_approval`, or an error's code."""
        result = self.use("refund_order", amount=amount, **more)
        return result.get("status") or result["error"]["code"]
