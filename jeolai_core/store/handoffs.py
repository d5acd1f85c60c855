"""Orders that the shop's own system has not confirmed: those being sent, and those unanswered."""

from jeolai_core.base.records import Order, Record
from jeolai_core.store.expiring import DAY_S
from jeolai_core.store.repository import Repository, body_of
from jeolai_core.store.sales import CartRow
from jeolai_core.store.sessions import Session


class Handoff(Record):
    order: Order
    rows: list[CartRow]
    """What goes back into the cart if it fails."""
    is_retry: bool
    """An earlier attempt with this order's id got no answer."""


class Handoffs(Repository):
    def start(self, session: Session, handoff: Handoff, lease: str) -> None:
        self.remove(handoff.order.id)
        self.insert(
            "handoffs",
            id=handoff.order.id,
            actor=session.actor,
            session_id=session.id,
            at=self.clock.now(),
            holder=lease,
            body=body_of(handoff),
        )

    def end(self, order_id: str, lease: str) -> bool:
        """It then counts as unanswered. False if it was no longer being sent under this lease."""
        return bool(self.update("handoffs", {"id": order_id, "holder": lease}, holder=None))

    def remove(self, order_id: str) -> None:
        self.delete("handoffs", id=order_id)

    def being_sent(self) -> dict[str, Handoff]:
        """By lease."""
        sql = "SELECT holder, body FROM handoffs WHERE tenant = ? AND holder IS NOT NULL"
        return {row["holder"]: Handoff.model_validate_json(row["body"]) for row in self.select(sql)}

    def unanswered(self, actor: str) -> list[Order]:
        condition = "actor = ? AND holder IS NULL"
        return [each.order for each in self.bodies(Handoff, "handoffs", condition, actor)]

    def sweep(self) -> None:
        """A day later, the same cart is a new order."""
        sql = "DELETE FROM handoffs WHERE tenant = ? AND holder IS NULL AND at < ?"
        self.db.write(sql, self.tenant, self.clock.now() - DAY_S)
