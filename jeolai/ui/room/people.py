"""Everyone at a glance."""

from collections import Counter
from html import escape

import streamlit as st

from jeolai.ui.markup import TIER_SIGNS, tier_badge
from jeolai.ui.room.board import age_html, show_board
from jeolai.ui.room.page import RoomPage, remember
from jeolai_core.base.money import spend_text
from jeolai_core.base.terms import TIERS
from jeolai_core.workshop.room.overview import Attendee, RoomSummary


def show_people(page: RoomPage, summary: RoomSummary) -> None:
    tiers = Counter(attendee.latest.tier for attendee in summary.audience)
    counts = "".join(f"<span>{tier_badge(tier)}<b>{tiers[tier]}</b></span>" for tier in TIERS)
    hint = "Click someone to open their chat." if tiers else "Nobody has joined yet."
    st.html(f'<div class="tally">{counts}<small>{hint}</small></div>')
    tiles = {
        actor: _tile(attendee, own=actor == page.by.actor_id)
        for actor, attendee in summary.attendees.items()
    }
    show_board("people", tiles, _clicked, page.chosen)


def _clicked(act: str, actors: list[str]) -> None:
    (remember(room_chosen=actors) if act == "choose" else remember(room_opened=actors[0]))()


def _tile(attendee: Attendee, own: bool) -> str:
    now = attendee.latest
    name = escape(now.nickname)
    if own:
        name += " (you)"
    elif attendee.instructor:
        name += " (instructor)"
    muted = '<span class="flag">muted</span>' if now.muted else ""
    return (
        f'<button class="tile {now.tier}" data-act="open" title="{name}"><b>{name}</b>'
        f"<span><em>{TIER_SIGNS[now.tier]} {now.tier} {int(now.percent_used)}%</em>"
        f"{muted or spend_text(now.attendee_spent)}</span>"
        f"<small><span>{attendee.messages} sent, {attendee.rejections} rejected</span>"
        f"{age_html(now.active_at)}</small></button>"
        f'<input type="checkbox" data-act="choose" aria-label="Choose {name}">'
    )
