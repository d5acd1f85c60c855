"""Products, the cart, checkout and approvals: what the page's buttons do, with no model call."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from jeolai.api.requests import FOR_REVIEWERS, App, Body, By, Write, signed_router
from jeolai_core.base.records import Approval, Cart, Listing, Order, Outcome, ToolApproval
from jeolai_core.tools.builtin.browse import Search
from jeolai_core.tools.builtin.buy import CartChange
from jeolai_core.tools.tool import Numeric

router = signed_router("shop")


class ProductQuery(Search):
    limit: int = Field(20, ge=1, le=10_000)


class Products(BaseModel):
    products: list[Listing]


class Orders(BaseModel):
    orders: list[Order]


class Awaiting(BaseModel):
    approvals: list[Approval | ToolApproval]


class Checkout(Body):
    model_config = ConfigDict(extra="forbid")  # a misspelt total must not pass for none

    expected_total: Annotated[float, Field(ge=0, allow_inf_nan=False), Numeric] | None = None


class Decision(Body):
    session_id: str
    approved: StrictBool
    approval_id: str | None = None
    reason: str | None = None


@router.get("/products")
def products(wanted: Annotated[ProductQuery, Query()], app: App) -> Products:
    """Ranked as the `search_products` tool ranks them."""
    return Products(products=app.products(**wanted.model_dump()))


@router.get("/cart/{session_id}")
def cart(session_id: str, app: App, by: By) -> Cart:
    return app.cart(by, session_id)


@router.post("/cart/{session_id}", response_model=Cart)
def update_cart(session_id: str, body: CartChange, app: App, by: By, write: Write) -> Response:
    """If the product or size is unclear, the error lists the choices and nothing changes."""
    arguments = body.model_dump(exclude_none=True)
    return write(body, lambda: app.update_cart(by, session_id, **arguments))


@router.post("/checkout/{session_id}", response_model=Outcome)
def checkout(
    session_id: str, app: App, by: By, write: Write, body: Checkout | None = None
) -> Response:
    """Places the order, or holds it for approval if the session's tier says so.

    409 `cart_changed`, with the present `cart`, when its lines or prices are not those that the
    shopper was last shown, or its total is not `expected_total`.
    """
    total = body.expected_total if body else None
    asked = None if total is None else body
    run = write.calling_out if app.reviews.checkout_calls_out() else write
    return run(asked, lambda: app.checkout(by, session_id, total))


@router.get("/approvals", openapi_extra=FOR_REVIEWERS)
def awaiting(app: App, by: By) -> Awaiting:
    """For a reviewer or the instructor: held checkouts and tool calls, oldest first."""
    return Awaiting(approvals=app.reviews.waiting(by))


@router.get("/approvals/{approval_id}", openapi_extra=FOR_REVIEWERS)
def awaiting_one(approval_id: str, app: App, by: By) -> Approval | ToolApproval:
    """One of those. 404 once it no longer waits."""
    return app.reviews.one(by, approval_id)


@router.post("/approve", response_model=Outcome, openapi_extra=FOR_REVIEWERS)
def approve(body: Decision, app: App, by: By, write: Write) -> Response:
    """For a reviewer or the instructor: decides a held checkout or tool call.

    409 when nothing is pending or it has gone stale. Without `approval_id`, also when several wait,
    and once when the one that waits has replaced another.
    """

    def decide() -> Outcome:
        return app.approve(
            by, body.session_id, body.approved, approval_id=body.approval_id, reason=body.reason
        )

    if app.reviews.may_call_out(body.session_id, body.approval_id):
        return write.calling_out(body, decide)
    return write(body, decide)


@router.get("/orders/{session_id}")
def orders(session_id: str, app: App, by: By) -> Orders:
    return Orders(orders=app.orders(by, session_id))
