"""The third tab: write rules, and see which recorded calls they would have held or denied."""

import json
from html import escape

import streamlit as st

from jeolai.ui.lab.files import show_files
from jeolai.ui.lab.page import LabPage, show_heading
from jeolai.ui.rule_markup import EXAMPLE, faults_html, variables_html
from jeolai_core.base.errors import BadRequest
from jeolai_core.base.records import Ruling
from jeolai_core.workshop.lab import JudgedCall

ROWS_SHOWN = 200


def show_rules(page: LabPage) -> None:
    editor, findings = st.columns([9, 11], gap="medium")
    with editor, st.container(gap="xsmall"):
        text = _edit(page)
        try:
            changes = {"rules": page.app.lab.read_rules(page.by, text)}
            calls = (
                page.app.lab.judged_calls(page.by, page.session_id, changes)
                if page.sessions
                else []
            )
        except BadRequest as error:
            st.html(faults_html(error.message, text))
            calls = None
        else:
            in_force = page.app.policy.model_dump(mode="json", include={"rules"})
            show_files(page, {} if changes == in_force else changes)
    with findings, st.container(gap="xsmall"):
        if calls is not None:
            _show_calls(page, calls)
        st.html(variables_html())


def _edit(page: LabPage) -> str:
    """It follows the rules in force until it has a draft, which outlasts a visit to another tab."""
    has_rules, state = bool(page.app.policy.rules), st.session_state
    in_force = page.app.lab.rules_text(page.by) if has_rules else EXAMPLE
    start = state.get("lab_rules_draft") or in_force
    key = f"lab_rules_field/{hash(start)}"
    label = "Rules, as in policy.yaml" if has_rules else "No rule is in force. Try this one:"
    with st.container(key="lab_rules"), st.form("lab_rules_form", border=False):
        st.text_area(label, start, height=380, key=key)
        st.form_submit_button(
            "Try on the recording",
            type="primary",
            on_click=lambda: state.update(lab_rules_draft=state[key] or "rules: []"),
        )
    return start


def _show_calls(page: LabPage, calls: list[JudgedCall]) -> None:
    rulings = [call.what_if.then for call in calls if call.what_if]
    title = f"{rulings.count('hold'):,} held and {rulings.count('deny'):,} denied"
    show_heading(title, f"of {len(calls):,} recorded call{'' if len(calls) == 1 else 's'}")
    if not calls:
        st.html('<p class="hint">No tool call is recorded yet. Shop a little, then come back.</p>')
        return
    # Those that a rule touches come first.
    shown = sorted(calls, key=lambda call: not (call.what_if or call.recorded))[:ROWS_SHOWN]
    rows = "".join(_row(page, call) for call in shown)
    st.html(f'<div class="lab-calls" tabindex="0">{rows}</div>')


def _row(page: LabPage, call: JudgedCall) -> str:
    who = page.who(call.session_id)
    when = f"turn {call.turn}" if call.turn else "a button"
    given = {name: value for name, value in call.args.items() if value not in (None, "", [])}
    args = json.dumps(given, ensure_ascii=False)[:160] if given else ""
    notes = [f"{call.what_if.name}: {call.what_if.evidence[:400]}"] if call.what_if else []
    if call.recorded and _verdict(call.recorded) != _verdict(call.what_if):
        notes.append(f"As recorded: {_verdict(call.recorded)} by {call.recorded.name}")
    verdict = _verdict(call.what_if)
    return (
        f'<div><span class="verdict {verdict}">{verdict}</span><p><b>{escape(call.tool)}</b> '
        f"{escape(args)} <small>{escape(who)}{when}</small>"
        f"{''.join(f'<code>{escape(note)}</code>' for note in notes)}</p></div>"
    )


def _verdict(ruling: Ruling | None) -> str:
    return {"hold": "held", "deny": "denied"}[ruling.then] if ruling else "passes"
