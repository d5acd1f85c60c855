"""The chat as HTML: what was said, and a line for each control that acted.

Code's own lines stand outside the bubbles, where no model's words can imitate them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from html import escape
from urllib.parse import urlsplit

from jeolai.ui.card_markup import reply_with_cards
from jeolai.ui.text import link_html, reply_html
from jeolai.ui.trace_markup import step_id
from jeolai_core.base.events import Draft
from jeolai_core.base.messages import Action
from jeolai_core.base.records import Step
from jeolai_core.shop.reports import SessionView, utterances
from jeolai_core.tools.actions import only_asks


def chat_rows(view: SessionView, can_buy: bool) -> list[str]:
    def with_cards(reply: str, turn: int) -> str:
        cards = view.cards.get(turn)
        currency = view.cart.currency
        return reply_with_cards(reply, cards, currency, can_buy) if cards else reply_html(reply)

    return list(_lines(view.steps, with_cards))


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
            yield _line(step, "user", escape(step.arguments["message"]))
            during, in_turn = [], True
        if step.type in ("reply", "error"):
            (said,) = utterances([step])
            is_error = said.kind == "error"
            text = escape(said.content) if is_error else draw_reply(said.content, step.turn)
            yield _line(step, f"{said.role} {said.kind}", text)
            for action in _without_a_line(said.actions, during):
                status = action.status
                yield _line(step, f"action {status}", f"<b>{status}</b> {escape(action.text)}")
            yield from _code_lines(during)
            during, in_turn = [], False
        elif in_turn:
            during.append(step)
        else:
            yield from _code_lines([step])
    yield from _code_lines(during)


def _without_a_line(actions: Sequence[Action], during: Sequence[Step]) -> list[Action]:
    """The turn's writes, except those that a control's line or the order's tells of.

    Actions pair with calls from the end, because a resumed turn lists earlier attempts' first.
    """
    calls: dict[tuple[str | None, str | None], list[Step]] = defaultdict(list)
    for step in during:
        if step.type == "tool" and step.turn:
            status = "held" if step.outcome == "asked" else step.outcome
            calls[step.name, "asked" if only_asks(step) else status].append(step)
    left = []
    for action in reversed(actions):
        alike = calls[action.tool, action.status]
        call = alike.pop() if alike else None
        is_order = (action.tool, action.status) == ("checkout", "done")
        if not (call and (call.control or is_order)):
            left.append(action)
    return left[::-1]


def _line(step: Step, classes: str, html: str) -> str:
    """Its time tells aloud.js whether it is new."""
    return f'<div class="said {classes}" data-at="{step.timestamp}">{html}</div>'


def _code_lines(steps: Sequence[Step]) -> list[str]:
    """One line for each thing done. Of the tier and the quota, only the last word holds."""
    last: dict[str | None, Step] = {}
    for step in steps:
        if step.type == "policy" and step.control in ("tier", "quota"):
            last[step.control] = step
        elif step.control or step.type == "order":
            last[_what_it_did(step)] = step
    return [_code_line(step) for step in last.values()]


def _code_line(step: Step) -> str:
    if not step.control:
        return _order_line(step)
    return (
        f'<a class="said control" href="#{step_id(step)}" title="Open its step in the trace"'
        f' data-at="{step.timestamp}"><b>{step.control}</b> {escape(_what_it_did(step))}</a>'
    )


def _order_line(step: Step) -> str:
    if not step.result:  # the shop's own system did not take it
        return _line(step, "notice error", escape(step.label))
    address = step.result.get("payment_url") or ""
    link = address and link_html(str(urlsplit(address).hostname), address)
    return _line(step, "notice order", escape(step.label.removesuffix(address)) + link)


def _what_it_did(step: Step) -> str:
    match step.control, step.outcome:
        case "secrets", _:
            return "Masked before the message was stored or sent to a model."
        case "guard", _:
            return "Rejected by the guard · model not called · $0"
        case "tier", None if step.name == "exhausted":
            return f"exhausted: no paid call. {step.policy}"
        case "tier", None:
            return f"{step.name}: up to {step.result['search_results']} results. {step.policy}"
        case "allowlist", _:
            return f"{str(step.name)[:80]} is not allowed, and did not run."
        case "consent", "refused":
            return "You did not ask to check out. Nothing was ordered."
        case "consent", _ if not step.turn:
            return "The cart was not the one shown. Nothing was ordered."
        case "consent", _:
            return "Nothing is ordered until you confirm."
        case "approval" | "rule", "held":
            held = "Checkout" if step.name == "checkout" else f"The call to {step.name} is"
            why = f" {step.rule.why}" if step.rule else ""
            return f"{held} held for approval.{why}"
        case "budget", _ if step.type == "reserve":
            return "Older messages were left out, so that the call fits the budget."
        case "step limit", _:
            return f"Stopped. {step.policy}"
        case _, "refused":
            return f"{step.label}. {step.result['error']['message']}"
        case _:
            return step.label
