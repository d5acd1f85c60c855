"""The cart and the approval widget. Their buttons, and the cards', run the model's own tools."""

from collections.abc import Callable
from functools import cache, partial
from html import escape
from typing import Any

import streamlit as st

from jeolai.ui.card_markup import cart_html
from jeolai.ui.markup import receipt_html
from jeolai.ui.navigation import asset
from jeolai.ui.page import ShopPage, action, once
from jeolai.ui.text import literal
from jeolai_core.base.records import Approval
from jeolai_core.shop.reports import SessionView


@cache
def _buttons() -> Callable[..., Any]:
    return st.components.v2.component("jeolai_buttons", js=asset("buttons.js"))


def hear_cart_buttons(page: ShopPage) -> None:
    @action
    def change() -> None:
        pressed = dict(st.session_state.cart_buttons.get("pressed") or {})
        if pressed.pop("session", None) == page.session_id:
            page.app.update_cart(page.by, page.session_id, **pressed)

    data = {"session": page.session_id}
    _buttons()(key="cart_buttons", data=data, on_pressed_change=change, height=0)


def show_held(what: str, may_decide: bool) -> None:
    """Shown only while the sidebar, which has the buttons, is closed, as it is on a phone."""
    step = "Approve or deny »" if may_decide else "The instructor decides »"
    st.html(f'<button class="aside held" data-opens-sidebar>{what} held. {step}</button>')


def show_cart(page: ShopPage, view: SessionView) -> None:
    cart = view.cart
    if view.cart_changes:
        st.html(f'<div class="changes" role="status">{escape(" ".join(view.cart_changes))}</div>')
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="cart"):
        st.html(cart_html(cart))
        verb = "Confirm checkout" if view.needs_confirmation else "Check out"
        total = f" · {cart.price_text(cart.total)}" if cart.items else ""
        # With its total, so that a page which another tab has overtaken cannot order that cart.
        check_out = action(partial(page.app.checkout, page.by, page.session_id, view.shown_total))
        st.container(key="checkout", width="content").button(
            literal(verb + total),
            type="primary",
            disabled=not cart.items,
            **once("checkout", (view.shown_total, cart.total), check_out),
        )


def approval_html(approval: Approval) -> str:
    return f"{receipt_html(approval.cart)}<small>{escape(approval.reason)}</small>"


def show_approval(page: ShopPage, approval: Approval, may_decide: bool) -> None:
    with st.container(border=True, gap="xsmall", key="approval"):
        st.html(f"<h2>Checkout needs approval</h2>{approval_html(approval)}")
        show_decision(page, approval.id, may_decide)


def show_decision(page: ShopPage, approval_id: str, may_decide: bool) -> None:
    if not may_decide:
        st.html("<b>Waiting for the instructor.</b>")
        return
    buttons = st.container(horizontal=True, gap="xsmall")
    for label, approved in (("Approve", True), ("Deny", False)):
        # The id is in the key, so a click can only ever decide the approval that it was on.
        buttons.button(
            label,
            key=f"{label}/{approval_id}",
            type="primary" if approved else "secondary",
            width="stretch",
            on_click=action(page.app.approve),
            args=(page.by, page.session_id, approved),
            kwargs={"approval_id": approval_id},
        )
