"""The spend slider, and what the tier that it sets allows."""

from functools import partial
from html import escape

import streamlit as st

from jeolai.ui.markup import part_html
from jeolai.ui.page import ShopPage, action, following
from jeolai_core import Caller
from jeolai_core.app.status import Status
from jeolai_core.base.money import from_nanos
from jeolai_core.base.records import BudgetStatus
from jeolai_core.base.terms import Tier
from jeolai_core.policy.schema import Policy
from jeolai_core.policy.sessions import share_of


def show_slider(page: ShopPage, status: Status, budget: BudgetStatus) -> None:
    st.slider(
        "Pretend spend",
        0,
        100,
        format="%d%%",
        disabled=not (page.by.role == "instructor" or status.self_service),
        help="It only pretends: real spend is never forgiven, and nothing is billed.",
        **following("spend", int(budget.percent_used), partial(_move, page, budget)),
    )
    if page.by.role == "instructor":
        st.segmented_control(
            "Move it for",
            ["Me", "Everyone"],
            default="Me",
            required=True,
            key="spend_for",
            width="stretch",
            label_visibility="collapsed",
        )
    st.html(part_html("allowed", page.session_id, terms_rows(page.by, status, budget)))


def terms_rows(by: Caller, status: Status, budget: BudgetStatus) -> list[str]:
    note = ""
    if by.role != "instructor" and not status.self_service:
        note = "The instructor holds the slider."
    elif by.role != "instructor" and budget.floor:
        note = f"The instructor has set at least {100 * budget.floor // budget.budget_cap}%."
    return [terms_html(status.config.policy, budget.tier), f"<small>{note}</small>"]


@action
def _move(page: ShopPage, budget: BudgetStatus, percent: int) -> None:
    if st.session_state.get("spend_for") == "Everyone":
        page.app.room.budgets.set_spend(page.by, percent)
    else:
        dollars = from_nanos(share_of(budget.budget_cap, percent))
        page.app.set_spend(page.by, page.session_id, dollars)


def terms_html(policy: Policy, tier: Tier) -> str:
    """What this tier allows. What differs from the normal tier is marked."""
    normal = _terms(policy, "normal")
    rows = []
    for name, now in _terms(policy, tier).items():
        style = "changed" if now != normal[name] else ""
        rows.append(f'<div class="{style}"><small>{name}</small>{escape(now)}</div>')
    return f'<div class="terms">{"".join(rows)}</div>'


def _terms(policy: Policy, tier: Tier) -> dict[str, str]:
    rules = policy.tiers[tier]
    model = "Economy, or stronger on request" if rules.capable_model else "Economy only"
    return {
        "Model": "No paid call" if tier == "exhausted" else model,
        "Search": f"Up to {rules.search_results} results",
        "Checkout": "Needs approval" if rules.needs_approval else "Direct",
    }
