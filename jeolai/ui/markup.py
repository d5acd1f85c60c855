"""The chat, the trace and a cart as HTML. The page and the push channel both draw with these."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape

from jeolai.ui.text import duration, reply_html
from jeolai_core.live import Draft
from jeolai_core.money import price_text, spend_text
from jeolai_core.policy.rules import Tier
from jeolai_core.records import Cart, Listing, Step, Utterance

DETAIL_CHARACTERS = 2000
TIER_SIGNS: dict[Tier, str] = {"normal": "●", "downgraded": "▼", "gated": "◆", "exhausted": "■"}
_STOPPED = ("rejected", "refused", "withheld", "denied", "stale", "expired", "step_limit")


def tier_badge(tier: Tier) -> str:
    return f'<span class="tier {tier}">{TIER_SIGNS[tier]} {tier}</span>'


def chat_html(utterances: Sequence[Utterance]) -> str:
    notices = {said.content for said in utterances if said.kind == "order"}
    return f'<div class="chat">{"".join(_utterance(said, notices) for said in utterances)}</div>'


def _utterance(said: Utterance, notices: Collection[str]) -> str:
    """Its actions stand outside the bubble, where no model's words can imitate them."""
    text = reply_html(said.content) if said.role == "assistant" else escape(said.content)
    if said.kind == "rejected":
        text += "<small>Rejected by the guard · model not called · $0</small>"
    actions = "".join(
        f'<div class="said action {each.status}"><b>{each.status}</b> {escape(each.text)}</div>'
        for each in said.actions
        if each.text not in notices
    )
    return f'<div class="said {said.role} {said.kind}">{text}</div>{actions}'


def trace_html(steps: Iterable[Step]) -> str:
    return f'<div class="trace">{"".join(map(_step, steps))}</div>'


def _step(step: Step) -> str:
    figures = []
    if step.type == "model":
        figures = [
            f"{step.input_tokens:,} in",
            f"{step.output_tokens:,} out",
            spend_text(step.cost),
        ]
    if step.type in ("model", "tool", "guard"):
        figures.append(duration(step.latency_ms))
    note = step.arguments["message"] if step.type == "request" else step.policy or ""
    if step.type == "request" and step.arguments.get("mischief"):
        note = f"[misbehaving on request: {step.arguments['mischief']}] {note}"
    if step.type == "tool" and step.arguments:
        note = f"{json.dumps(step.arguments, ensure_ascii=False)[:200]} {note}"
    details = "".join(
        f"<pre><b>{name}</b> {escape(_shortened(value))}</pre>"
        for name, value in (("arguments", step.arguments), ("result", step.result))
        if value is not None
    )
    return (
        f'<details class="step {step.type} {"stopped" * _stopped(step)}"><summary>'
        f'<span class="kind">{step.type}</span><b>{escape(step.label)}</b>'
        f'<span class="figures">{" · ".join(figures)}</span>'
        f'<span class="note">{escape(note[:400])}</span></summary>{details}</details>'
    )


def _stopped(step: Step) -> bool:
    result = step.result if isinstance(step.result, dict) else {}
    failed = "error" in result or result.get("allowed") is False
    return failed or step.type == "error" or step.name in _STOPPED


def _shortened(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text[:DETAIL_CHARACTERS] + " …" * (len(text) > DETAIL_CHARACTERS)


def live_region(name: str, session_id: str, turn: int) -> str:
    """An empty place that the push channel fills while this turn runs."""
    return f'<div data-live="{name}" data-session="{escape(session_id)}" data-turn="{turn}"></div>'


def draft_frame(drafts: Sequence[Draft]) -> dict[str, object] | None:
    if not drafts or not drafts[0].turn:
        return None
    running = drafts[0]
    note = running.waiting or ("" if running.text else "Working…")
    reply = f"{reply_html(running.text)}<small>{escape(note)}</small>"
    bubbles = [
        f'<div class="said user">{escape(running.message)}</div>',
        f'<div class="said assistant">{reply}</div>',
        *(
            f'<div class="said user">{escape(draft.message)}<small>Queued</small></div>'
            for draft in drafts[1:]
        ),
    ]
    chat = f'<div class="chat">{"".join(bubbles)}</div>'
    return {"turn": running.turn, "chat": chat, "trace": trace_html(list(running.steps))}


def card_html(product: Listing, currency: str) -> str:
    varies = any(offer.price != product.price for offer in product.variants)
    price = price_text(product.in_units(product.price), currency)
    facts = " · ".join(filter(None, [product.brand, product.gender, *product.attributes[:2]]))
    return (
        f'<div class="card" title="{escape(product.description[:300])}">'
        f"<b>{escape(product.name)}</b><small>{escape(facts)}</small>"
        f"<span>{'from ' * varies}{price}</span></div>"
    )


def receipt_html(cart: Cart) -> str:
    rows = []
    for item in cart.items:
        rows.append((item.label, cart.price_text(item.unit_price * item.quantity)))
        if item.discount:
            rows.append((f"  {item.promotion}", f"−{cart.price_text(item.discount)}"))
    return table_html([*rows, ("Total", cart.price_text(cart.total))], "receipt")


def table_html(rows: Iterable[tuple[str, str]], kind: str) -> str:
    cells = "".join(f"<tr><td>{escape(a)}</td><td>{escape(b)}</td></tr>" for a, b in rows)
    return f'<table class="{kind}">{cells}</table>'


def metrics_html(metrics: Mapping[str, str]) -> str:
    cells = (f"<div><b>{escape(value)}</b>{escape(name)}</div>" for name, value in metrics.items())
    return f'<div class="metrics">{"".join(cells)}</div>'
