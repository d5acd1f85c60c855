"""Carts, approvals and orders."""

from typing import NamedTuple

from jeolai_core.base.records import Approval, Order
from jeolai_core.store.repository import Repository, body_of
from jeolai_core.store.sessions import Session


class CartRow(NamedTuple):
    sku: str
    variant: str
    quantity: int


class Carts(Repository):
    def rows(self, session_id: str) -> list[CartRow]:
        rows = self.select(
            "SELECT sku, variant, quantity FROM cart_lines"
            " WHERE tenant = ? AND session_id = ? ORDER BY id",
            session_id,
        )
        return [CartRow(**row) for row in rows]

    def put(self, session: Session, row: CartRow) -> None:
        """A quantity of zero takes the line out."""
        line: dict[str, object] = {"session_id": session.id, "sku": row.sku, "variant": row.variant}
        if not row.quantity:
            self.db.write(
                "DELETE FROM cart_lines"
                " WHERE tenant = ? AND session_id = ? AND sku = ? AND variant = ?",
                self.tenant,
                *line.values(),
            )
        elif not self.update("cart_lines", line, quantity=row.quantity):
            self.insert("cart_lines", actor=session.actor, quantity=row.quantity, **line)

    def variants(self) -> list[tuple[str, str]]:
        """The SKU and variant of everything that is in any cart."""
        rows = self.select("SELECT DISTINCT sku, variant FROM cart_lines WHERE tenant = ?")
        return [(row["sku"], row["variant"]) for row in rows]

    def holding(self, sku: str, variant: str) -> dict[str, int]:
        """The quantity of it in each cart that has it, by session."""
        sql = "SELECT * FROM cart_lines WHERE tenant = ? AND sku = ? AND variant = ?"
        return {row["session_id"]: row["quantity"] for row in self.select(sql, sku, variant)}

    def empty(self, session_id: str) -> None:
        sql = "DELETE FROM cart_lines WHERE tenant = ? AND session_id = ?"
        self.db.write(sql, self.tenant, session_id)


class Approvals(Repository):
    def add(self, approval: Approval) -> None:
        self.insert(
            "approvals",
            id=approval.id,
            actor=approval.actor_id,
            session_id=approval.session_id,
            status=approval.status,
            at=approval.created_at,
            body=body_of(approval),
        )

    def close(self, approval: Approval) -> None:
        self.update(
            "approvals", {"id": approval.id}, status=approval.status, body=body_of(approval)
        )

    def latest(self, session_id: str, approval_id: str | None = None) -> Approval | None:
        """The session's approval with this id, or without one its most recent."""
        condition = "session_id = ? AND id = COALESCE(?, id) ORDER BY at DESC LIMIT 1"
        return next(iter(self._where(condition, session_id, approval_id)), None)

    def find(self, approval_id: str) -> Approval | None:
        return next(iter(self._where("id = ?", approval_id)), None)

    def pending(self, session_id: str) -> Approval | None:
        return next(iter(self._where("status = 'pending' AND session_id = ?", session_id)), None)

    def all_pending(self) -> list[Approval]:
        return sorted(self._where("status = 'pending'"), key=lambda each: each.created_at)

    def _where(self, condition: str, *values: object) -> list[Approval]:
        rows = self.select(f"SELECT body FROM approvals WHERE tenant = ? AND {condition}", *values)
        return [Approval.model_validate_json(row["body"]) for row in rows]


class Orders(Repository):
    def add(self, session: Session, order: Order) -> None:
        self.insert(
            "orders",
            id=order.id,
            actor=session.actor,
            session_id=session.id,
            at=order.created_at,
            body=body_of(order),
        )

    def of_actor(self, actor: str) -> list[Order]:
        """Oldest first."""
        sql = "SELECT body FROM orders WHERE tenant = ? AND actor = ? ORDER BY at"
        return [Order.model_validate_json(row["body"]) for row in self.select(sql, actor)]

    def of_session(self, session: Session) -> list[Order]:
        return [order for order in self.of_actor(session.actor) if order.session_id == session.id]
