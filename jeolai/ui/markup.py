"""Small pieces of HTML that several pages share."""

from collections.abc import Iterable, Mapping
from html import escape

from jeolai_core.base.records import Cart
from jeolai_core.base.terms import Tier

TIER_SIGNS: dict[Tier, str] = {"normal": "●", "downgraded": "▼", "gated": "◆", "exhausted": "■"}


def tier_badge(tier: Tier) -> str:
    return f'<span class="tier {tier}">{TIER_SIGNS[tier]} {tier}</span>'


def live_region(name: str, session_id: str, turn: int) -> str:
    """An empty place that the push channel fills while this turn runs."""
    return f'<div data-live="{name}" data-session="{escape(session_id)}" data-turn="{turn}"></div>'


def part_html(name: str, session_id: str, rows: Iterable[str]) -> str:
    """A part of the shop page that the push channel keeps up to date. A row is one element."""
    marks = f'class="{name}" data-part="{name}" data-session="{escape(session_id)}"'
    return f"<div {marks}>{''.join(rows)}</div>"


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
