"""Carts and orders."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from jeolai_core.base.records import Order
from jeolai_core.store.repository import Repository, body_of
from jeolai_core.store.sessions import Session


class CartRow(NamedTuple):
    sku: str
    variant: str
    quantity: int


class Carts(Repository):
    def rows(self, session_id: str) -> list[CartRow]:
        return self.by_session([session_id])[session_id]

    def by_session(self, session_ids: Iterable[str]) -> dict[str, list[CartRow]]:
        sql = (
            "SELECT session_id, sku, variant, quantity FROM cart_lines"
            " WHERE tenant = ? AND session_id IN ({}) ORDER BY id"
        )
        carts = defaultdict(list)
        for row in self.select_in(sql, session_ids):
            carts[row["session_id"]].append(CartRow(row["sku"], row["variant"], row["quantity"]))
        return carts

    def put(self, session: Session, row: CartRow) -> None:
        """A quantity of zero takes the line out."""
        line: dict[str, object] = {"session_id": session.id, "sku": row.sku, "variant": row.variant}
        if not row.quantity:
            self.delete("cart_lines", **line)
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

    def empty(self, session_id: str) -> list[CartRow]:
        """Returns what it held."""
        rows = self.rows(session_id)
        self.delete("cart_lines", session_id=session_id)
        return rows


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

    def find(self, order_id: str) -> Order | None:
        return next(iter(self.bodies(Order, "orders", "id = ?", order_id)), None)

    def of_actor(self, actor: str) -> list[Order]:
        """Oldest first."""
        return self.bodies(Order, "orders", "actor = ? ORDER BY at", actor)

    def of_session(self, session: Session) -> list[Order]:
        return [order for order in self.of_actor(session.actor) if order.session_id == session.id]
