"""A session as one HTML file to take home. It has no script and fetches nothing."""

from collections import Counter
from collections.abc import Callable, Mapping
from html import escape
from urllib.parse import quote

from jeolai.ui.arena.markup import lesson_html
from jeolai.ui.chat_markup import chat_html
from jeolai.ui.exercises import exercises_html
from jeolai.ui.gauges import summary_html
from jeolai.ui.markup import receipt_html
from jeolai.ui.navigation import asset
from jeolai.ui.page import ShopPage
from jeolai.ui.trace_markup import trace_html
from jeolai_core.base.money import spend_text

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>{style}
:root {{ color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }}
body {{ max-width: 52rem; margin: 2rem auto; padding: 0 1rem }}
body > pre {{ white-space: pre-wrap; overflow-wrap: anywhere }}
.bars {{ display: grid; grid-template-columns: auto 1fr auto; gap: .2rem .75rem }}
.bars i {{ background: var(--accent); border-radius: .2rem; print-color-adjust: exact }}
</style><h1>{title}</h1>{body}</html>"""


def takeaway_html(page: ShopPage) -> str:
    app, by = page.app, page.by
    summary, steps = app.summary(by, page.session_id), app.trace(by, page.session_id)
    costs: Counter[str] = Counter()
    tokens: Counter[str] = Counter()
    for step in steps:
        if step.turn:
            costs[f"Turn {step.turn}"] += step.cost
            tokens[f"Turn {step.turn}"] += step.input_tokens + step.output_tokens
    sections = {
        "Arena": _arena(page),
        "Cost by turn": _bars(costs, spend_text),
        "Tokens by turn": _bars(tokens, "{:,}".format),
        "Orders": "".join(f"<b>{each.id}</b>{receipt_html(each)}" for each in summary.orders),
        "Chat": chat_html(steps),
        "Trace": trace_html(steps),
    }
    body = summary_html(app, summary)
    if app.exercises.all:
        body += exercises_html(app.exercises.all, app.exercises.done(by), opened=-1)
    body += "".join(f"<h2>{name}</h2>{html}" for name, html in sections.items() if html)
    title = escape(f"{app.sign_in.person(by).nickname} at {app.policy.shop.name}")
    return _PAGE.format(title=title, style=asset("style.css"), body=body)


def _arena(page: ShopPage) -> str:
    arena, who = page.app.arena, (page.by, page.session_id)
    standings = sorted(arena.standings(*who).values(), key=lambda each: each.number)
    scores = _bars({escape(each.title): each.score or 0 for each in standings}, "{} of 100".format)
    finished = {each.level for each in standings if each.step == "done"}
    levels = [each for each in arena.course.levels if each.name in finished] if finished else []
    scores += "".join(f"<h3>{escape(each.title)}</h3>{lesson_html(each)}" for each in levels)
    if not (policy := arena.policy_file(*who)):
        return scores
    link = f'<a download="policy.yaml" href="data:text/yaml;charset=utf-8,{quote(policy)}">'
    return f"{scores}<p>Your rules, as {link}policy.yaml</a>:</p><pre>{escape(policy)}</pre>"


def _bars(values: Mapping[str, int], worded: Callable[[int], str]) -> str:
    longest = max(values.values(), default=0) or 1
    rows = "".join(
        f'<span>{name}</span><i style="width: {100 * value / longest:.1f}%"></i>'
        f"<span>{worded(value)}</span>"
        for name, value in values.items()
    )
    return rows and f'<div class="bars">{rows}</div>'
