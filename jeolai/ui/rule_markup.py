"""What stands beside a rule editor: an example, its faults, and what a condition can read."""

import re
from html import escape

EXAMPLE = """\
rules:
  - name: big-order
    tool: checkout
    when: cart.total > 500
    then: hold
    why: A person checks orders over $500.
"""
VARIABLES = {
    "tool, args": 'the call: args.quantity > 3, args.product == "SKU"',
    "cart": "cart.total, cart.items.exists(i, i.quantity > 5)",
    "tier, role, actor": 'texts: tier != "normal"',
    "calls": "this person's earlier ones, each with tool and args: "
    "size(calls.filter(c, c.tool == tool))",
    "sum(list)": "sum(cart.items.map(i, i.quantity))",
}


def variables_html(more: dict[str, str] | None = None) -> str:
    uses = ((more or {}) | VARIABLES).items()
    rows = "".join(f"<dt>{escape(name)}</dt><dd>{escape(use)}</dd>" for name, use in uses)
    return f'<dl class="variables">{rows}</dl>'


def faults_html(faults: str, text: str) -> str:
    """The editor shows no line numbers, so each fault is followed by the line that it names."""
    lines, told = dict(enumerate(text.splitlines(), start=1)), []
    for fault in faults.splitlines():
        number = re.match(r"[^:]*, line (\d+)", fault)
        line = lines.get(int(number[1]), "") if number else ""
        told.append(f"{escape(fault)}<code>{escape(line.strip()[:200])}</code>")
    return f'<div class="refusal faults" role="alert">{"".join(told)}</div>'
