"""The shop page as the push channel sends it, so that an ordinary turn reruns no script.

A script run draws the whole page. After that, the parts that are plain HTML and the gauge are
pushed, and paint.js puts them in place. Only a script run can draw the rest, such as the cart's
button or an approval. So a digest of the rest is pushed too, and the browser asks for a run when
that is not the digest of the page that it has.
"""

from collections.abc import Sequence
from hashlib import sha256

from jeolai.ui.chat import starters
from jeolai.ui.chat_markup import chat_rows
from jeolai.ui.exercises import exercise_rows
from jeolai.ui.gauges import gauge, gauge_text, standing_rows, totals_rows
from jeolai.ui.page import ShopPage
from jeolai.ui.slider import terms_rows
from jeolai.ui.trace_markup import latest_path_html, trace_rows
from jeolai_core import Caller, JeolAI
from jeolai_core.app.status import Status
from jeolai_core.shop.reports import SessionView


def widgets_digest(page: ShopPage, status: Status, view: SessionView) -> str:
    """Of all that pages/shop.py shows outside its parts. What is left out here goes stale."""
    app, by, session = page.app, page.by, view.session
    facts = app.memories.list(by, role=page.role)
    shown = (
        (status.config.policy.shop.name, status.provider_out, status.self_service),
        (session.id, session.role, session.nickname, session.removed),
        session.id in (each.session_id for each in app.sessions(by)),
        app.presenter.position(),
        (view.has_earlier, view.failed_message),
        not session.turns and starters(page, view, status.config.catalog),
        (view.has_cart, view.cart, view.cart_changes, view.shown_total, view.needs_confirmation),
        (view.approval, view.may_decide),
        [(held, app.outside.may_decide(by, held)) for held in view.held_calls],
        facts and (facts, app.memories.superseded(by, role=page.role)),
    )
    return sha256(repr(shown).encode()).hexdigest()[:16]


class Screen:
    """One open shop page. It remembers which rows that page has, so that none is sent twice."""

    def __init__(self, app: JeolAI, by: Caller, session_id: str, lines: int) -> None:
        self._app, self._by, self._session_id, self._lines = app, by, session_id, lines
        self._sent: dict[str, list[int]] = {}
        """The hashes of each part's rows."""

    def news(self, only_spend: bool = False) -> dict[str, object]:
        app, by, session_id = self._app, self._by, self._session_id
        status, (budget, totals) = app.status(), app.gauges(by, session_id)
        news: dict[str, object] = {
            "gauge": gauge(status.config.policy, budget).to_dict() | {"text": gauge_text(budget)},
            "slider": int(budget.percent_used),
        }
        parts = {
            "standing": standing_rows(status.config.policy, budget),
            "totals": totals_rows(app, budget, totals),
            "allowed": terms_rows(by, status, budget),
        }
        if not only_spend or not self._sent:
            view = app.view(by, session_id, self._lines)
            page, asked = ShopPage(app, by, session_id, view.session.role), view.last_request
            news |= {
                "widgets": widgets_digest(page, status, view),
                "turn": view.next_turn,
                "asked": asked and {"turn": asked.turn, "text": asked.arguments["message"]},
            }
            parts |= {
                "chat": chat_rows(view, view.has_cart),
                "stages": [latest_path_html(view.steps)],
                "trace": trace_rows(view.steps),
                "goals": exercise_rows(page),
            }
        return news | {"parts": self._changed(parts)}

    def forget(self) -> None:
        """The page has dropped what it was sent."""
        self._sent.clear()

    def _changed(self, parts: dict[str, list[str]]) -> dict[str, Sequence[str | int]]:
        """In place of a row that the page has, its place among the part's earlier rows."""
        changed: dict[str, Sequence[str | int]] = {}
        for name, rows in parts.items():
            earlier, self._sent[name] = self._sent.get(name), list(map(hash, rows))
            if earlier != self._sent[name]:
                places = {row: place for place, row in enumerate(earlier or ())}
                changed[name] = [places.get(hash(row), row) for row in rows]
        return changed
