"""A stand-in for a shop's own back end, with its orders in memory. It has no sign-in.

Run `python shop.py`, or `python shop.py PORT`.
"""

import sys
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Header, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
    '<path d="M3 1h3l-.5 2Q9 5 6 8H3Q0 5 3.5 3z" fill="peru"/></svg>'
)
STOCK = {"APRON-S": 5, "APRON-M": 3, "APRON-L": 0, "TRIM-1": 20}
ORDERS: dict[str, dict[str, Any]] = {}
"""By idempotency key."""

api = FastAPI()


class Line(BaseModel):
    variant: str
    quantity: int


class NewOrder(BaseModel):
    customer: str
    lines: list[Line]
    total: float


@api.post("/orders")
async def create(
    order: NewOrder, request: Request, idempotency_key: Annotated[str, Header()]
) -> Response:
    if idempotency_key not in ORDERS:
        for line in order.lines:
            if STOCK.get(line.variant, 0) < line.quantity:
                return JSONResponse({"error": f"Too few of {line.variant} are left."}, 409)
        for line in order.lines:
            STOCK[line.variant] -= line.quantity
        number = str(1001 + len(ORDERS))
        made = {"number": number, "status": "unpaid", "pay_at": f"{request.base_url}pay/{number}"}
        ORDERS[idempotency_key] = order.model_dump() | made
    return JSONResponse(ORDERS[idempotency_key])


@api.get("/orders")
async def of_customer(customer: str) -> list[dict[str, Any]]:
    return [order for order in ORDERS.values() if order["customer"] == customer]


@api.get("/pay/{number}")
async def pay(number: str) -> str:
    """In place of a payment page: opening it pays."""
    for order in ORDERS.values():
        if order["number"] == number:
            order["status"] = "paid and shipped"
            return "Thank you."
    return "There is no such order."


@api.get("/pictures/{name}")
async def picture(name: str) -> Response:
    return Response(PICTURE, media_type="image/svg+xml")


if __name__ == "__main__":
    uvicorn.run(api, host="127.0.0.1", port=int(sys.argv[1]) if sys.argv[1:] else 8600)
