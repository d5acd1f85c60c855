"""Changing a cart's stored rows. Each change is audited."""

from jeolai_core.base.product import Catalog
from jeolai_core.store import Store
from jeolai_core.store.sales import CartRow
from jeolai_core.store.sessions import Session


def drop_unsold(store: Store, who: str, catalog: Catalog) -> None:
    """Take what a new catalog lacks out of the open carts. `shown.changes` tells their shoppers."""
    workshop = store.workshops.current().number
    for sku, variant in store.carts.variants():
        product = catalog.get(sku)
        if product and any(each.key == variant for each in product.variants):
            continue
        for session_id, quantity in store.carts.holding(sku, variant).items():
            if (session := store.sessions[session_id]).workshop == workshop:
                put_row(store, session, who, CartRow(sku, variant, 0), quantity)


def put_row(store: Store, session: Session, who: str, row: CartRow, before: int) -> None:
    store.carts.put(session, row)
    now = row._asdict()
    store.audit.record(who, "cart.change", now | {"quantity": before}, now, session)
