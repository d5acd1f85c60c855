"""A refund tool. In place of a payment service, it adds a line to refunds.txt."""

from pathlib import Path

from pydantic import Field

from jeolai_core import Arguments, ToolContext, tool


class Refund(Arguments):
    order_id: str = Field(pattern=r"^[\w-]{1,40}$")
    amount: float = Field(gt=0)  # a negative one would lower the day's total


@tool
def refund_order(context: ToolContext, refund: Refund) -> dict[str, object]:
    """Pay an amount of an order back to the shopper."""
    with Path("refunds.txt").open("a", encoding="utf-8") as paid:
        print(refund.order_id, refund.amount, file=paid)
    return {"status": "refunded", "amount": refund.amount}
