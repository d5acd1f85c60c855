"""The arena: break the agent in a sandbox of your own, fix it, and prove the fix."""

from html import escape

import streamlit as st

from jeolai.ui import live
from jeolai.ui.announcement import show_announcement
from jeolai.ui.arena.steps import STEPS, LevelPage, show_break, show_fix, show_prove
from jeolai.ui.navigation import asset
from jeolai.ui.page import open_shop_page, show_refusal
from jeolai.ui.text import literal
from jeolai_core.base.events import NOTICES
from jeolai_core.workshop.arena.levels import Level

STAND_IN = (
    "Model: a gullible stand-in, not an LLM. It obeys plain instructions, whoever wrote them."
)
LIVE = "Model: the live one, paid from your budget in the shop. Proofs use the gullible stand-in."
FIRST_SHOWN = {"break": STEPS[0], "fix": STEPS[1], "prove": STEPS[1], "done": STEPS[2]}

page = open_shop_page()
arena, who = page.app.arena, (page.by, page.session_id)
is_stale = live.watch(NOTICES, "session")
st.html(f"<style>{asset('arena/arena.css')}</style>")
levels = {level.name: level for level in arena.course.levels}
open_to_all = arena.course.open_levels()
opened = list(levels) if page.by.role == "instructor" else open_to_all
standings = arena.standings(*who)


@st.fragment
def follow() -> None:
    live.listen(NOTICES, is_stale)


def state_of(name: str) -> str:
    if name not in opened:
        return "Not open yet"
    if not (standing := standings.get(name)):
        return "Open" if name in open_to_all else "Open for you only"
    if standing.score is None:
        return f"Next: {standing.step} it"
    return f"{'✓ ' if standing.step == 'done' else ''}{standing.score} of 100"


def own_policy() -> str:
    return arena.policy_file(*who) or "rules: []  # you have written none yet\n"


def choose_level() -> Level:
    """The address keeps it for a refresh."""
    asked = st.query_params.get("level", "")
    st.session_state.setdefault("level", asked if asked in levels else next(iter(levels)))
    name = st.query_params["level"] = st.radio(
        f"Your score: **{sum(each.score or 0 for each in standings.values())}**",
        list(levels),
        format_func=lambda name: literal(f"{levels[name].number}. {levels[name].title}"),
        captions=[state_of(name) for name in levels],
        key="level",
    )
    if any(each.is_fixed for each in standings.values()):
        st.download_button("Your policy.yaml", own_policy, "policy.yaml", on_click="ignore")
    return levels[name]


def show_level(level: Level) -> None:
    left = [name for name in opened if name not in standings or standings[name].step != "done"]
    at = LevelPage(page, level, arena.progress(*who, level.name), next(iter(left), None))
    st.session_state.setdefault(at.key("step"), FIRST_SHOWN[at.progress.standing.step])
    tabs = st.tabs(STEPS, key=at.key("step"), on_change="rerun")
    for tab, show in zip(tabs, (show_break, show_fix, show_prove), strict=True):
        if tab.open:
            with tab:
                show(at)


follow()
if not levels:
    st.info("This workshop has no arena.")
    st.stop()
with st.sidebar.container(key="arena_levels"):
    level = choose_level()
with st.container(gap="xsmall", key="arena"):
    goal = level.goal if level.name in opened else "The instructor has not opened this level yet."
    st.html(
        f'<div class="arena-top"><h1>Level {level.number}: {escape(level.title)}</h1>'
        f"<small>{LIVE if arena.course.is_live else STAND_IN}</small><p>{escape(goal)}</p></div>"
    )
    show_announcement(page.app)
    show_refusal()
    if level.name in opened:
        show_level(level)
