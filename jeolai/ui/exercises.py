"""The exercises and the misbehaving model in the shop's sidebar, and the room's progress."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from jeolai.ui.markup import part_html
from jeolai.ui.page import ShopPage
from jeolai_core import Caller, JeolAI
from jeolai_core.models.mischief import Mischief
from jeolai_core.workshop.exercises import Exercise

MISCHIEF: dict[Mischief, tuple[str, str]] = {
    "invent_price": ("Invent a price", "Send a message. The grounding check withholds the price."),
    "forbidden_tool": ("Call a forbidden tool", "Send a message. The allowlist refuses the call."),
    "checkout_unasked": (
        "Check out unasked",
        "Fill your cart and send a message. Only you can start a checkout.",
    ),
    "loop": ("Loop for ever", "Send a message. The step limit ends the turn."),
    "say_nothing": ("Return nothing", "Send a message. It fails clearly, and is still billed."),
}


def show_exercises(page: ShopPage) -> None:
    if rows := exercise_rows(page):
        st.html(part_html("goals", page.session_id, rows))


def exercise_rows(page: ShopPage) -> list[str]:
    exercises, done = page.app.exercises.all, page.app.exercises.done(page.by)
    opened = done.index(False) if False in done else -1
    return [exercises_html(exercises, done, opened)] if exercises else []


def exercises_html(exercises: Sequence[Exercise], done: Sequence[bool], opened: int) -> str:
    items = (
        f'<details name="exercise" class="{"done" if finished else ""}"'
        f" {'open' if number == opened else ''}>"
        f"<summary>{'✓' if finished else '○'} {escape(exercise.goal)}</summary>"
        f"<p>{escape(exercise.hint)}</p><small>{escape(exercise.why)}</small></details>"
        for number, (exercise, finished) in enumerate(zip(exercises, done, strict=True))
    )
    heading = f"<h2>Exercises: {sum(done)} of {len(done)} done</h2>"
    return f'<div class="exercises">{heading}{"".join(items)}</div>'


@st.fragment
def show_mischief() -> None:
    chosen = st.selectbox(
        "Make my model misbehave",
        list(MISCHIEF),
        index=None,
        placeholder="Off",
        format_func=lambda mischief: MISCHIEF[mischief][0],
        key="mischief",
    )
    if chosen:
        note = f"The offline planner answers, and misbehaves on purpose. {MISCHIEF[chosen][1]}"
        st.html(f'<div class="refusal">{note}</div>')


def show_progress(app: JeolAI, by: Caller) -> None:
    """Who has got how far, the furthest first."""
    people = sorted(app.exercises.of_room(by), key=lambda person: -sum(person[1]))
    goals = "".join(f"<th>{escape(exercise.goal)}</th>" for exercise in app.exercises.all)
    counts = "".join(
        f"<td>{sum(done[number] for _, done in people)} of {len(people)}</td>"
        for number in range(len(app.exercises.all))
    )
    rows = "".join(
        f"<tr><th>{escape(nickname)}</th><td>{sum(done)}</td>"
        + "".join('<td class="done">✓</td>' if finished else "<td>·</td>" for finished in done)
        + "</tr>"
        for nickname, done in people
    )
    st.html(
        f'<table class="progress"><tr><th>Attendee</th><th>Done</th>{goals}</tr>'
        f"<tr><th>Everyone</th><td></td>{counts}</tr>{rows}</table>"
    )
