"""What stays on screen in every section: the room's figures, and its slider."""

from functools import partial
from html import escape

import streamlit as st

from jeolai.ui.markup import TIER_SIGNS, metrics_html
from jeolai.ui.page import following, once
from jeolai.ui.room.page import RoomPage, control, remember, short_id
from jeolai.ui.text import literal
from jeolai_core.base.money import cap_text, spend_text
from jeolai_core.base.terms import TIERS
from jeolai_core.policy.schema import Policy
from jeolai_core.workshop.room.overview import RoomSummary


def show_figures(page: RoomPage, summary: RoomSummary, waiting: int) -> None:
    status = page.app.status()
    simulated = sum(each.latest.simulated for each in summary.attendees.values())
    states = {
        "Paid calls paused": summary.workshop.paused,
        "Self-service off": not status.self_service,
        f"{simulated} simulated": simulated,
    }
    flags = "".join(f'<span class="flag">{state}</span>' for state, on in states.items() if on)
    cap = f", of {cap_text(summary.budget.cap)}" if summary.budget.capped else ""
    is_notional = page.app.provider == "offline"
    figures = {
        "in the room": f"{len(summary.audience):,}",
        "to approve": f"{waiting:,}",
        f"{'notional' if is_notional else 'real'}{cap}": spend_text(summary.budget.real),
        "a minute": spend_text(summary.spend_per_minute),
    }
    title = f"<h1>Workshop {summary.workshop.number}</h1>"
    notional = "No LLM: cost is notional" if is_notional else ""
    st.html(
        f'<div class="room-top"><div>{title}<small>{notional}</small></div>'
        f"<div>{flags}</div>{metrics_html(figures)}</div>"
    )
    if notice := status.provider_out:
        st.warning(literal(f"{notice.text} {notice.advice}"))


def show_room_slider(page: RoomPage, policy: Policy) -> None:
    room, by, chosen = page.room, page.by, page.chosen

    def move(percent: float) -> None:
        room.budgets.set_spend(by, percent, chosen or None)

    whom = f"{len(chosen)} chosen" if chosen else "everyone"
    percent = int(room.budgets.slider_percent(by, next(iter(chosen), None)))
    slider = f"room_spend/{'/'.join(map(short_id, chosen))}"  # a drag is for those that it named
    st.slider(
        f"Pretend spend for **{whom}**",
        0,
        100,
        format="%d%%",
        **following(slider, percent, lambda moved: control(lambda: move(moved))()),
    )
    with st.container(gap="xxsmall", key="presets"):
        for tier in TIERS:
            start = float(policy.tiers[tier].from_percent)
            st.button(
                f"{TIER_SIGNS[tier]} {tier} · {start:g}%",
                size="small",
                width="stretch",
                **once(f"preset_{tier}", (chosen, start), control(partial(move, start))),
            )
    if not chosen:
        st.html("<small>To move it for a few, tick them under People.</small>")
        return
    names = [page.app.sign_in.person(by, actor).nickname for actor in chosen[:3]]
    more = " and more" if len(chosen) > 3 else ""
    st.html(f"<small>{escape(', '.join(names))}{more}</small>")
    st.button("Back to everyone", size="small", on_click=remember(room_chosen=[]))
