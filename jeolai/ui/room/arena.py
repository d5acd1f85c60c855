"""The arena for the instructor: opening levels, the leaderboard, and anyone's attack and rule."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from jeolai.ui.arena.markup import defence_html, scene_html, side_by_side_html, verdict_html
from jeolai.ui.navigation import asset
from jeolai.ui.room.board import show_board
from jeolai.ui.room.page import RoomPage, control, remember, switch
from jeolai_core.workshop.arena.leaderboard import Player
from jeolai_core.workshop.arena.levels import Level

STUCK_NAMED = 8


def show_arena(page: RoomPage) -> None:
    st.html(f"<style>{asset('arena/arena.css')}</style>")
    course, players = page.app.arena.course, page.room.leaderboard.players(page.by)
    actor, level = st.session_state.get("room_projected") or (None, "")
    if projected := [each for each in players if each.session.actor == actor]:
        _project(page, projected[0], course.level(level))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        opened = course.open_levels()
        for each in course.levels:
            change = partial(course.set_open, page.by, [each.name])
            switch(f"Open {each.number}", f"open/{each.name}", each.name in opened, change)
        names = [each.name for each in course.levels]
        st.button(
            "Open all", size="small", on_click=control(partial(course.set_open, page.by, names))
        )
        if course.has_live_model:
            switch(
                "Live model, paid", "arena_live", course.is_live, partial(course.set_live, page.by)
            )
    st.html(_stuck_html(players))
    rows = {"head": _head(course.levels, players)} | {
        f"of/{each.session.actor}": _row(rank, each, course.levels)
        for rank, each in enumerate(players, start=1)
    }
    show_board("scores", rows, _clicked)


def _clicked(level: str, keys: list[str]) -> None:
    remember(room_projected=(keys[0].removeprefix("of/"), level))()


def _stuck_html(players: Sequence[Player]) -> str:
    stuck = [
        f"{escape(each.session.nickname)} at {each.stuck_in.step} {each.stuck_in.number}"
        for each in players
        if each.stuck_in and not each.is_instructor
    ]
    more = f" and {len(stuck) - STUCK_NAMED} more" if len(stuck) > STUCK_NAMED else ""
    who = f"<b>Stuck:</b> {', '.join(stuck[:STUCK_NAMED])}{more}." if stuck else "Nobody is stuck."
    hint = "<small>Click a cell to project that attack and rule.</small>"
    return f'<div class="stuck">{who} {hint}</div>'


def _head(levels: Sequence[Level], players: Sequence[Player]) -> str:
    audience = [each for each in players if not each.is_instructor]
    cells = ""
    for level in levels:
        own = [each.levels[level.name] for each in audience if level.name in each.levels]
        broke, done = sum(bool(each.loss) for each in own), sum(e.step == "done" for e in own)
        title = f"{level.number}. {escape(level.title)}"
        cells += f"<span>{title}<small>{broke} broke, {done} done</small></span>"
    return f"<i></i><b>Attendee</b><b>Score</b>{cells}"


def _row(rank: int, player: Player, levels: Sequence[Level]) -> str:
    name, cells = escape(player.session.nickname), ""
    for level in levels:
        if not (standing := player.levels.get(level.name)):
            cells += "<span>·</span>"
            continue
        is_stuck = standing is player.stuck_in
        word = f"{standing.step}…" if standing.score is None else standing.score
        cells += (
            f'<button data-act="{level.name}" class="{"stuck" if is_stuck else standing.step}"'
            f' aria-label="Project {name}, level {level.number}">{"⚑ " * is_stuck}{word}</button>'
        )
    who = f"<i></i><b>{name} (instructor)" if player.is_instructor else f"<i>{rank}</i><b>{name}"
    return f"{who}</b><b>{player.total}</b>{cells}"


def _project(page: RoomPage, player: Player, level: Level) -> None:
    progress = page.app.arena.progress(page.by, player.session.id, level.name)
    work, title = progress.work, escape(f"{player.session.nickname}: {level.title}")
    scores = {"This fix scores": work.proof and work.proof.score, "Best": progress.standing.score}
    score = " ".join(f"{name}: {value}." for name, value in scores.items() if value is not None)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="person"):
        st.button("← Leaderboard", size="small", on_click=remember(room_projected=None))
        st.html(f'<div class="tally"><h1>{title}</h1>{score}</div>')
    with st.container(key="projected"):
        if work.winning:
            defence = defence_html(level, work.draft) if work.draft else ""
            st.html(defence + side_by_side_html(work.winning.scene, work.defended))
        elif work.trying:
            st.html(verdict_html(work.trying.scene) + scene_html(work.trying.scene))
        else:
            st.html('<p class="hint">No attack has been tried yet.</p>')
