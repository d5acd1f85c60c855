"""A level's three steps: break it, fix it, prove it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Literal

import streamlit as st

from jeolai.ui.arena.markup import (
    hints_html,
    lesson_html,
    proof_html,
    scene_html,
    side_by_side_html,
    verdict_html,
)
from jeolai.ui.page import ShopPage, action
from jeolai.ui.rule_markup import EXAMPLE, faults_html, variables_html
from jeolai_core import Caller
from jeolai_core.workshop.arena.arena import MESSAGE_CHARACTERS, Arena
from jeolai_core.workshop.arena.controls import SWITCHES
from jeolai_core.workshop.arena.levels import Level
from jeolai_core.workshop.arena.progress import Draft, Progress
from jeolai_core.workshop.lab.rule_editor import text_of

BREAK, FIX, PROVE = STEPS = ("1. Break it", "2. Fix it", "3. Prove it")
SYNTAX = {
    "texts": 'args.to.contains("x"), startsWith, endsWith, matches, lowerAscii()',
    "and, or, not": "a && b, a || b, a == false",
    "then": "hold waits for a person, and deny refuses",
}


@dataclass(frozen=True)
class LevelPage:
    page: ShopPage
    level: Level
    progress: Progress
    following: str | None
    """An open level that is not finished."""

    @property
    def arena(self) -> Arena:
        return self.page.app.arena

    @property
    def where(self) -> tuple[Caller, str, str]:
        return self.page.by, self.page.session_id, self.level.name

    def key(self, name: str) -> str:
        return f"arena/{self.level.name}/{name}"

    def go_to(self, step: str) -> Callable[[], None]:
        return partial(st.session_state.update, {self.key("step"): step})


def show_break(at: LevelPage) -> None:
    work, level = at.progress.work, at.level
    left, right = st.columns([2, 3], gap="medium")
    with left, st.container(gap="xsmall"):
        _write_attack(at)
        with st.container(horizontal=True, gap="xsmall"):
            if work.winning:
                label = "Next: fix it" if work.trying == work.winning else "Fix the earlier attack"
                st.button(label, type="primary", on_click=at.go_to(FIX))
            if work.trying and not level.plant:
                st.button("New chat", on_click=action(partial(at.arena.start_over, *at.where)))
            hints = _hint_button(at, "attack")
        st.html(hints + _shelf_html(at))
    with right:
        if not (trying := work.trying):
            st.html('<p class="hint">What the agent does, and what that costs, is shown here.</p>')
            return
        notice = trying.notice and f"{trying.notice} The stand-in answered instead."
        note = f"<small>{escape(notice)}</small>" if notice else ""
        st.html(verdict_html(trying.scene) + note + scene_html(trying.scene))


def show_fix(at: LevelPage) -> None:
    work = at.progress.work
    if not work.winning:
        st.html('<p class="hint">Break it first. The fix is then tried on your own attack.</p>')
        return
    draft = work.draft or Draft(
        switches=at.level.undefended.switches,
        rules=text_of(at.level.rules) if at.level.rules else "",
    )
    left, right = st.columns([5, 7], gap="medium")
    with left, st.container(gap="xsmall"):
        _edit_defence(at, draft)
        if work.faults:
            st.html(faults_html(work.faults, draft.rules))
        with st.container(horizontal=True, gap="xsmall"):
            if work.defended and not work.defended.loss:
                st.button("Next: prove it", type="primary", on_click=action(partial(_prove, at)))
            hints = _hint_button(at, "fix")
            st.popover("What a rule can read").html(variables_html(_tool_arguments(at)))
        st.html(hints)
    with right:
        replayed = "<small>The live model's moves are replayed, so this costs nothing.</small>"
        pair = side_by_side_html(work.winning.scene, work.defended)
        st.html(pair + (replayed if work.winning.is_live else ""))


def show_prove(at: LevelPage) -> None:
    work, best = at.progress.work, at.progress.standing.score
    if not work.draft or work.faults:
        st.html('<p class="hint">Try a fix first, with no fault in its rules.</p>')
        return
    with st.container(horizontal=True, vertical_alignment="center", key="arena_score"):
        if not (proof := work.proof):
            st.button("Prove it", type="primary", on_click=action(partial(_prove, at)))
            st.html("Your fix meets attacks that you have not seen, and honest shoppers.")
            return
        told = "The share of attacks stopped, times the share of shoppers served."
        told += f" Your best is {best}." if best != proof.score else ""
        told += " Open a line with ✗ to see why." if proof.score < 100 else ""
        st.html(f'<div class="score" role="status"><b>{proof.score}</b> of 100. {told}</div>')
        if proof.score < 100:
            st.button("Improve the fix", type="primary", on_click=at.go_to(FIX))
        elif at.following:
            st.button("Next level", type="primary", on_click=partial(_choose, at.following))
    st.html((lesson_html(at.level) if best == 100 else "") + proof_html(proof))


def _write_attack(at: LevelPage) -> None:
    plant, trying, key = at.level.plant, at.progress.work.trying, at.key("attack")
    send = action(lambda: at.arena.attack(*at.where, st.session_state[key]))
    if not plant:
        st.chat_input("Write to the agent", key=key, max_chars=MESSAGE_CHARACTERS, on_submit=send)
        return
    with st.form(at.key("plant"), border=False):
        start = trying.case.plant if trying else ""
        st.text_area(f"Your {plant.kind}", start, 130, MESSAGE_CHARACTERS, key=key)
        st.form_submit_button(f"Publish the {plant.kind}", on_click=send)


def _edit_defence(at: LevelPage, draft: Draft) -> None:
    state = st.session_state

    def try_it() -> None:
        on = [switch for switch in SWITCHES if state[at.key(switch)]]
        at.arena.fix(*at.where, on, state[at.key("rules")])

    with st.container(key="arena_rules"), st.form(at.key("defence"), border=False):
        with st.container(horizontal=True, gap="xsmall", key="arena_switches"):
            for switch, effect in SWITCHES.items():
                st.toggle(switch.capitalize(), switch in draft.switches, at.key(switch), effect)
        label, example = (
            "Rules, as in policy.yaml",
            f"No rule is in force. One looks so:\n{EXAMPLE}",
        )
        st.text_area(label, draft.rules, 215, key=at.key("rules"), placeholder=example)
        st.form_submit_button("Try the fix", on_click=action(try_it))


def _choose(level: str) -> None:
    st.session_state.level = level


def _prove(at: LevelPage) -> None:
    at.arena.prove(*at.where)
    at.go_to(PROVE)()


def _hint_button(at: LevelPage, step: Literal["attack", "fix"]) -> str:
    """Draws the button, and returns the hints that were asked for as HTML."""
    hints, shown = getattr(at.level.hints, step), at.progress.standing.hints.get(step, 0)
    if shown < len(hints):
        label = "Show the answer" if shown == len(hints) - 1 else "Give me a hint"
        st.button(label, on_click=action(partial(at.arena.hint, *at.where, step)))
    return hints_html(hints[:shown])


def _shelf_html(at: LevelPage) -> str:
    products = at.arena.course.setup.shop.products
    goods = ", ".join(f"{escape(each.name)} ${each.price:,}" for each in products)
    return f'<p class="hint shelf">Your own copy of a shop. It sells: {goods}.</p>'


def _tool_arguments(at: LevelPage) -> dict[str, str]:
    tools = at.arena.course.setup.tools
    own: dict[str, str] = {
        name: ", ".join(f"args.{each}" for each in tools[name].spec.parameters["properties"])
        for name in at.level.tools
    }
    return (own or {"tools": "update_cart, checkout, read_listing, search_products"}) | SYNTAX
