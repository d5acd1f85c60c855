"""Sends JeolAI's orders to the shop in shop.py, and asks it how they stand."""

import os

import httpx2

from jeolai_core import JeolError, Order, OrderSystem, Placed

shop = httpx2.Client(base_url=os.environ.get("SHOP_URL", "http://127.0.0.1:8600"), timeout=10)


def place(actor_id: str, order: Order) -> Placed:
    lines = [{"variant": item.variant_id, "quantity": item.quantity} for item in order.items]
    sent = {"customer": actor_id, "lines": lines, "total": order.in_units(order.total)}
    try:
        response = shop.post("/orders", json=sent, headers={"Idempotency-Key": order.id})
    except httpx2.ConnectError:  # nothing was sent. After a timeout, the order may exist.
        raise JeolError("The shop cannot take orders just now.") from None
    if response.is_client_error:
        raise JeolError(response.json()["error"])
    made = response.raise_for_status().json()
    return Placed(order_id=made["number"], payment_url=made["pay_at"])


def statuses(actor_id: str) -> dict[str, str]:
    orders = shop.get("/orders", params={"customer": actor_id}).raise_for_status().json()
    return {order["number"]: order["status"] for order in orders}


orders = OrderSystem(place, statuses)
