"""The what-if, as controls. Each starts at today's rule, and starts again when that changes."""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import cycle
from typing import Any, get_args

import streamlit as st

from jeolai.ui.page import number_field
from jeolai_core import JeolAI
from jeolai_core.base.clock import utc_day
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.money import from_nanos, to_nanos
from jeolai_core.base.spend import PERIODS, scope_text
from jeolai_core.base.terms import TIERS
from jeolai_core.base.yaml_file import merged
from jeolai_core.guard.topic.rules import Strictness
from jeolai_core.policy.schema import MAX_DOLLARS, Policy
from jeolai_core.workshop.lab import Replay
from jeolai_core.workshop.lab.overrides import Key
from jeolai_core.workshop.lab.tight_budget import tight_budget

LEAST_DOLLARS = 0.000001


@dataclass
class WhatIf:
    changes: dict[str, Any] = field(default_factory=dict)
    """Where the controls differ from today's rules."""
    faults: list[str] = field(default_factory=list)

    def note(self, path: Key, today: object, chosen: Any) -> None:
        if chosen != today:
            for name in reversed(path):
                chosen = {name: chosen}
            self.changes = merged(self.changes, chosen)

    def number(
        self,
        label: str,
        paths: list[Key],
        today: Decimal | int | None,
        bounds: tuple[float, float],
        step: float,
        may_be_off: bool = False,
    ) -> None:
        """Draw a field whose number goes to each of the paths."""
        key, start = _key(paths[0], today), None if today is None else float(today)
        whole, placeholder = isinstance(today, int), "off" if may_be_off else None
        read = number_field(label, key, start, bounds, step, whole=whole, placeholder=placeholder)
        try:
            chosen = None if may_be_off and st.session_state[key] is None else round(read(), 9)
        except BadRequest as error:
            self.faults.append(error.message)
            return
        for path in paths:
            self.note(path, start, chosen)


def show_controls(app: JeolAI) -> WhatIf:
    policy, what_if = app.policy, WhatIf()
    _budget(what_if, policy, "session")
    _thresholds(what_if, policy)
    _result_caps(what_if, policy)
    path, today = ("guard", "strictness"), policy.guard.strictness
    chosen = st.select_slider("Guard", get_args(Strictness), today, key=_key(path, today))
    what_if.note(path, today, chosen)
    with st.expander("Models and prices"):
        _models(what_if, app)
    with st.expander("More on budgets"):
        for scope in ("attendee", "room", *PERIODS):
            _budget(what_if, policy, scope)
        refuses = policy.when_exhausted == "refuse"
        refuse = st.toggle("Refuse when out of money", refuses, key=_key(("refuse",), refuses))
        what_if.note(("when_exhausted",), policy.when_exhausted, "refuse" if refuse else "offline")
        share = st.toggle("The slider keeps its share, not its dollars", key=_key(("share",), None))
        what_if.note(("sliders",), "dollars", "share" if share else "dollars")
    return what_if


def show_shortcuts(policy: Policy, replay: Replay) -> None:
    """A few turns use little of the shipped budget, so one button sets a cap that they reach."""
    today = policy.budgets.session
    budget, tight = _key(("budgets", "session"), today), tight_budget(replay)
    for label, nanos in (("Half the budget", to_nanos(today / 2)), ("Tight budget", tight)):
        st.button(
            label,
            size="small",
            on_click=st.session_state.update,
            args=({budget: max(LEAST_DOLLARS, from_nanos(nanos or 0))},),
            disabled=nanos is None,
            help="This recording has no paid call to cut." if nanos is None else None,
        )
    no_guard = {_key(("guard", "strictness"), policy.guard.strictness): "off"}
    st.button("No guard", size="small", on_click=st.session_state.update, args=(no_guard,))
    show_reset()


def show_reset() -> None:
    next_round = {"lab_round": st.session_state.get("lab_round", 0) + 1}
    st.button("Reset", size="small", on_click=st.session_state.update, args=(next_round,))


def _key(path: Key, today: object) -> str:
    return f"lab_{'.'.join(path)}/{today}/{st.session_state.get('lab_round', 0)}"


def _budget(what_if: WhatIf, policy: Policy, scope: str) -> None:
    label, today = f"{scope_text(scope).capitalize()} budget, $", getattr(policy.budgets, scope)
    bounds, step = (LEAST_DOLLARS, MAX_DOLLARS), float((today or Decimal(1)) / 10)
    what_if.number(label, [("budgets", scope)], today, bounds, step, may_be_off=scope != "session")


def _thresholds(what_if: WhatIf, policy: Policy) -> None:
    starts = [policy.tiers[tier].from_percent for tier in TIERS[1:]]
    downgraded, gated, end = map(float, starts)
    if not end:
        return  # every tier starts at 0%
    decimals = max(len(f"{start.normalize():f}".partition(".")[2]) for start in starts)
    chosen = st.slider(
        "Downgrade and gate from",
        0.0,
        end,
        (downgraded, gated),
        step=10.0**-decimals,
        format=f"%.{decimals}f%%",
        key=_key(("tiers",), (downgraded, gated, end)),
    )
    for tier, was, now in zip(("downgraded", "gated"), (downgraded, gated), chosen, strict=True):
        what_if.note(("tiers", tier, "from_percent"), was, round(now, decimals))


def _result_caps(what_if: WhatIf, policy: Policy) -> None:
    """The lower tiers share a field as long as they share a cap."""
    fields = {"Result cap": TIERS[:1], "Lower cap": TIERS[1:]}
    if len({policy.tiers[tier].search_results for tier in TIERS[1:]}) > 1:
        fields = {f"{tier.capitalize()} cap": (tier,) for tier in TIERS}
    for place, (label, tiers) in zip(cycle(st.columns(2, gap="xsmall")), fields.items()):
        paths: list[Key] = [("tiers", tier, "search_results") for tier in tiers]
        with place:
            what_if.number(label, paths, policy.tiers[tiers[0]].search_results, (1, 50), 1)


def _models(what_if: WhatIf, app: JeolAI) -> None:
    pricing, day = app.status().config.pricing, utc_day(app.clock.now())
    priced = [model for model in pricing.models if pricing.has(model, day)]
    shown = set()
    for role in ("economy", "capable"):
        path, today = ("models", role), getattr(app.policy.models, role)
        label = f"{role.capitalize()} model"
        model = st.selectbox(label, priced, priced.index(today), key=_key(path, today))
        what_if.note(path, today, model)
        if model in shown:
            continue
        shown.add(model)
        for place, rate in zip(st.columns(2, gap="xsmall"), ("input", "output"), strict=True):
            listed = getattr(pricing.price(model, day), rate)
            with place:
                paths: list[Key] = [("prices", model, rate)]
                what_if.number(f"$/M {rate}", paths, listed, (0, MAX_DOLLARS), 0.05)
