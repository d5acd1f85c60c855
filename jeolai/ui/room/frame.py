"""What stays on screen in every section: the room's figures, and its slider."""

from functools import partial
from html import escape

import streamlit as st

from jeolai.ui.markup import TIER_SIGNS, metrics_html
from jeolai.ui.room.lectern import Lectern, control, dollars, remember, short_id
from jeolai.ui.text import literal
from jeolai.ui.visit import following, once
from jeolai_core.base.terms import TIERS
from jeolai_core.models.outages import current_notice
from jeolai_core.policy.approvals import self_service
from jeolai_core.workshop.room.overview import Glance


def show_figures(lectern: Lectern, glance: Glance, waiting: int) -> None:
    simulated = sum(each.latest.simulated for each in glance.attendees.values())
    states = {
        "Paid calls paused": glance.workshop.paused,
        "Self-service off": not self_service(
            lectern.app.services.store, lectern.app.services.config.policy
        ),
        f"{simulated} simulated": simulated,
    }
    flags = "".join(f'<span class="flag">{state}</span>' for state, on in states.items() if on)
    cap = f", of {dollars(glance.budget.cap)}" if glance.budget.capped else ""
    is_notional = lectern.app.provider == "offline"
    figures = {
        "in the room": f"{len(glance.audience):,}",
        "to approve": f"{waiting:,}",
        f"{'notional' if is_notional else 'real'}{cap}": dollars(glance.budget.real),
        "a minute": dollars(glance.burn),
    }
    title = f"<h1>Workshop {glance.workshop.number}</h1>"
    notional = "No LLM: cost is notional" * is_notional
    st.html(
        f'<div class="room-top"><div>{title}<small>{notional}</small></div>'
        f"<div>{flags}</div>{metrics_html(figures)}</div>"
    )
    if notice := current_notice(lectern.app.services.store, lectern.app.services.config):
        st.warning(literal(f"{notice.text} {notice.advice}"))


def show_room_slider(lectern: Lectern) -> None:
    room, by, chosen = lectern.room, lectern.by, lectern.chosen

    def move(percent: float) -> None:
        room.set_spend(by, percent, chosen or None)

    whom = f"{len(chosen)} chosen" if chosen else "everyone"
    percent = int(room.slider_percent(by, next(iter(chosen), None)))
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
            start = float(lectern.app.policy.tiers[tier].from_percent)
            st.button(
                f"{TIER_SIGNS[tier]} {tier} · {start:g}%",
                size="small",
                width="stretch",
                **once(f"preset_{tier}", (chosen, start), control(partial(move, start))),
            )
    if not chosen:
        st.html("<small>To move it for a few, tick them under People.</small>")
        return
    names = [lectern.app.sign_in.person(by, actor).nickname for actor in chosen[:3]]
    st.html(f"<small>{escape(', '.join(names))}{' and more' * (len(chosen) > 3)}</small>")
    st.button("Back to everyone", size="small", on_click=remember(room_chosen=[]))
