"""The chat as HTML: what was said, and a line for each control that acted.

Code's own lines stand outside the bubbles, where no model's words can imitate them.
"""

from collections.abc import Callable, Iterator, Sequence
from html import escape

from jeolai.ui.card_markup import reply_with_cards
from jeolai.ui.text import reply_html
from jeolai.ui.trace_markup import step_id
from jeolai_core.base.events import Draft
from jeolai_core.base.messages import Action
from jeolai_core.base.records import Control, Step, Utterance
from jeolai_core.policy.interventions import control_of
from jeolai_core.shop.reports import SessionView, utterances


def view_html(view: SessionView, can_buy: bool) -> str:
    def with_cards(reply: str, turn: int) -> str:
        cards = view.cards.get(turn)
        currency = view.cart.currency
        return reply_with_cards(reply, cards, currency, can_buy) if cards else reply_html(reply)

    return f'<div class="chat">{"".join(_lines(view.steps, with_cards))}</div>'


def chat_html(steps: Sequence[Step]) -> str:
    """With no cards: a reply keeps its list."""
    return f'<div class="chat">{"".join(_lines(steps, lambda reply, _: reply_html(reply)))}</div>'


def drafts_html(drafts: Sequence[Draft]) -> str:
    """The running turn, and the messages that wait behind it."""
    running, *queued = drafts
    note = running.waiting or ("" if running.text else "Working…")
    reply = f"{reply_html(running.text)}<small>{escape(note)}</small>"
    bubbles = [
        f'<div class="said user">{escape(running.message)}</div>',
        f'<div class="said assistant">{reply}</div>',
        *(
            f'<div class="said user">{escape(draft.message)}<small>Queued</small></div>'
            for draft in queued
        ),
    ]
    return f'<div class="chat">{"".join(bubbles)}</div>'


def _lines(steps: Sequence[Step], draw_reply: Callable[[str, int], str]) -> Iterator[str]:
    """What code did during a turn follows that turn's reply."""
    during: list[Step] = []
    in_turn = False
    for step in steps:
        if step.type == "request":
            yield from _code_lines(during)  # of a turn that never ended
            yield f'<div class="said user">{escape(step.arguments["message"])}</div>'
            during, in_turn = [], True
        if step.type in ("reply", "error"):
            (said,) = utterances([step])
            is_error = said.kind == "error"
            text = escape(said.content) if is_error else draw_reply(said.content, step.turn)
            yield f'<div class="said {said.role} {said.kind}">{text}</div>'
            yield from _actions(said, during)
            yield from _code_lines(during)
            during, in_turn = [], False
        elif step.type == "order" or control_of(step):
            if in_turn:
                during.append(step)
            else:
                yield _code_line(step)
    yield from _code_lines(during)


def _actions(said: Utterance, during: Sequence[Step]) -> Iterator[str]:
    """Each write of the turn, unless a control's line or the order's tells of it."""
    for action in said.actions:
        if not any(_tells(step, action) for step in during):
            status = action.status
            yield f'<div class="said action {status}"><b>{status}</b> {escape(action.text)}</div>'


def _tells(step: Step, action: Action) -> bool:
    tool, status, text = action.tool, action.status, action.text
    match step.type, step.result:
        case "order", _:
            return text == step.label
        case "tool", {"error": {"message": str(message)}}:
            return tool == step.name and text.endswith(message)
        case "tool", {"status": "needs_confirmation" | "pending_approval"}:
            return tool == step.name and status == "held"
        case _:
            return False


def _code_lines(steps: Sequence[Step]) -> list[str]:
    """One line for each thing done. Of the tier and the quota, only the last word holds."""
    last: dict[str | None, Step] = {}
    for step in steps:
        control = control_of(step)
        last[control if control in ("tier", "quota") else _what_it_did(control, step)] = step
    return [_code_line(step) for step in last.values()]


def _code_line(step: Step) -> str:
    if not (control := control_of(step)):
        return f'<div class="said notice order">{escape(step.label)}</div>'
    return (
        f'<a class="said control" href="#{step_id(step)}" title="Open its step in the trace">'
        f"<b>{control}</b> {escape(_what_it_did(control, step))}</a>"
    )


def _what_it_did(control: Control | None, step: Step) -> str:
    match control, step.result:
        case "secrets", _:
            return "Masked before the message was stored or sent to a model."
        case "guard", _:
            return "Rejected by the guard · model not called · $0"
        case "tier", {"tier": "exhausted"}:
            return f"exhausted: no paid call. {step.policy}"
        case "tier", {"tier": tier, "search_results": most}:
            return f"{tier}: up to {most} results. {step.policy}"
        case "allowlist", _:
            return f"{str(step.name)[:80]} is not allowed, and did not run."
        case "consent", {"error": _}:
            return "You did not ask to check out. Nothing was ordered."
        case "consent", _ if not step.turn:
            return "The cart was not the one shown. Nothing was ordered."
        case "consent", _:
            return "Nothing is ordered until you confirm."
        case "approval", {"status": "pending_approval"}:
            held = "Checkout" if step.name == "checkout" else f"The call to {step.name} is"
            return f"{held} held for approval."
        case "budget", {"history_cut": True}:
            return "Older messages were left out, so that the call fits the budget."
        case "step limit", _:
            return f"Stopped. {step.policy}"
        case _, {"error": {"message": message}}:
            return f"{step.label}. {message}"
        case _:
            return step.label
