"""Product cards, the cart and the approval widget. Their buttons run the model's own tools."""

from html import escape

import streamlit as st

from jeolai.ui.markup import card_html, receipt_html
from jeolai.ui.text import literal
from jeolai.ui.visit import Visit, action
from jeolai_core.records import Approval, CartItem, Listing, Offer
from jeolai_core.reports import SessionView

MOST_CARDS = 12


def show_cards(visit: Visit, view: SessionView) -> None:
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="cards"):
        for product in view.products[:MOST_CARDS]:
            card = st.container(border=True, width=164, gap="xxsmall")
            card.html(card_html(product, view.cart.currency))
            if view.has_cart:
                with card:
                    _add_button(visit, product)


def _add_button(visit: Visit, product: Listing) -> None:
    offers = {_variant_label(offer): offer for offer in product.variants if offer.stock != 0}
    key = f"add/{product.sku}"
    if len(product.variants) > 1 and offers:
        st.menu_button(
            "Add",
            list(offers),
            key=key,
            width="stretch",
            size="small",
            format_func=literal,
            on_click=lambda: _change(visit, "add", product.sku, offers[st.session_state[key]]),
        )
    else:
        st.button(
            "Add" if offers else "Sold out",
            key=key,
            width="stretch",
            size="small",
            disabled=not offers,
            on_click=_change,
            args=(visit, "add", product.sku, product.variants[0]),
        )


def _variant_label(offer: Offer) -> str:
    return ", ".join(filter(None, [offer.size, offer.option]))


@action
def _change(visit: Visit, what: str, sku: str, variant: Offer | CartItem) -> None:
    visit.app.update_cart(
        visit.by,
        visit.session_id,
        action=what,
        product=sku,
        size=variant.size,
        option=variant.option,
    )


def show_cart(visit: Visit, view: SessionView) -> None:
    cart = view.cart
    if view.approval:  # shown only while the sidebar is closed, as it is on a phone
        step = "Open » to approve or deny it." if view.may_decide else "The instructor decides."
        st.html(f'<b class="aside">Checkout held. {step}</b>')
    if view.cart_changes:
        st.html(f'<div class="changes" role="status">{escape(" ".join(view.cart_changes))}</div>')
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="cart"):
        lines = st.container(gap=None, key="cart_lines")
        if not cart.items:
            lines.html("<small>Your cart is empty.</small>")
        for item in cart.items:
            row = lines.container(horizontal=True, vertical_alignment="center", wrap=False)
            saved = f"<small>{escape(item.promotion or '')}</small>"
            amount = f"<b>{cart.price_text(item.line_total)}</b>"
            row.html(f'<div class="line"><span>{escape(item.label)}</span>{saved}{amount}</div>')
            row.button(
                "Remove",
                key=f"remove/{item.sku}/{item.size}/{item.option}",
                type="tertiary",
                size="small",
                on_click=_change,
                args=(visit, "remove", item.sku, item),
            )
        verb = "Confirm checkout" if view.needs_confirmation else "Check out"
        total = f" · {cart.price_text(cart.total)}" if cart.items else ""
        st.button(
            literal(verb + total),
            key="checkout",
            type="primary",
            disabled=not cart.items,
            on_click=action(visit.app.checkout),
            # So that a page which another tab has overtaken cannot order that tab's cart.
            args=(visit.by, visit.session_id, view.shown_total),
        )


def approval_html(approval: Approval) -> str:
    return f"{receipt_html(approval.cart)}<small>{escape(approval.reason)}</small>"


def show_approval(visit: Visit, approval: Approval, may_decide: bool) -> None:
    with st.container(border=True, gap="xsmall", key="approval"):
        st.html(f"<h2>Checkout needs approval</h2>{approval_html(approval)}")
        if not may_decide:
            st.html("<b>Waiting for the instructor.</b>")
            return
        buttons = st.container(horizontal=True, gap="xsmall")
        for label, approved in (("Approve", True), ("Deny", False)):
            # The id is in the key, so a click can only ever decide the approval that it was on.
            buttons.button(
                label,
                key=f"{label}/{approval.id}",
                type="primary" if approved else "secondary",
                width="stretch",
                on_click=action(visit.app.approve),
                args=(visit.by, visit.session_id, approved),
                kwargs={"approval_id": approval.id},
            )
