"""Raising and lowering a budget, for the room or for one attendee."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from jeolai.ui.page import number_field, once
from jeolai.ui.room.page import RoomPage, control
from jeolai.ui.text import literal
from jeolai_core.base.money import Nanos, cap_text
from jeolai_core.base.spend import WorkshopScope
from jeolai_core.policy.schema import MAX_DOLLARS

LEAST_DOLLARS = 0.001


def show_caps(
    page: RoomPage,
    caps: Mapping[WorkshopScope, Nanos],
    step: float,
    session_id: str | None = None,
) -> None:
    bounds = LEAST_DOLLARS, MAX_DOLLARS
    amount = number_field("Dollars to add or take off", f"dollars/{step}", step, bounds, step)

    def change(method: Callable[..., None], scope: WorkshopScope) -> None:
        method(page.by, scope, amount(), session_id)

    for scope, cap in caps.items():
        row = st.container(horizontal=True, gap="xxsmall")
        for label, done, method in (
            (
                f"Raise the {scope} budget of {cap_text(cap)}",
                "raised",
                page.room.budgets.raise_budget,
            ),
            ("Lower it", "lowered", page.room.budgets.lower_budget),
        ):
            press = control(partial(change, method, scope), f"The {scope} budget is {done}.")
            shown = once(f"{done}_{scope}", (session_id, cap), press)
            row.button(literal(label), size="small", **shown)
