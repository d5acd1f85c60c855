"""Each conversation goes through the whole app: guard, budgets, tools and grounding."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from jeolai_core.app.bootstrap import open_app
from jeolai_core.app.jeolai import JeolAI
from jeolai_core.base.access import CLIENT, INSTRUCTOR
from jeolai_core.base.errors import JeolError, SetupError
from jeolai_core.base.settings import Settings
from jeolai_core.models.protocol import Model
from jeolai_core.workshop.evaluation.conversations import Conversation, Turn
from jeolai_core.workshop.evaluation.scoring import (
    Ending,
    Exchange,
    Report,
    Score,
    faults,
    wrong_items,
)

VECTORS_WAIT_S = 120


def evaluate(
    settings: Settings,
    conversations: Sequence[Conversation],
    *,
    model: Model | None = None,
    on_score: Callable[[Score], None] = lambda score: None,
) -> Report:
    """Runs in a throw-away data folder, so the shop's own stock, orders and spend are untouched."""
    with (
        TemporaryDirectory(prefix="jeolai-eval-", ignore_cleanup_errors=True) as folder,
        open_app(settings.with_scratch_database(Path(folder)), model=model) as app,
    ):
        _check_products(app, conversations)
        # Or else the first conversations would search by words alone, and later ones not.
        app.status().config.snapshot.finder.wait_for_vectors(VECTORS_WAIT_S)
        scores = []
        for number, conversation in enumerate(conversations, start=1):
            scores.append(_run(app, conversation, f"eval-{number}"))
            on_score(scores[-1])
        return Report.of(app.provider, scores)


def _check_products(app: JeolAI, conversations: Sequence[Conversation]) -> None:
    """Before any money is spent on a file that was written for another shop."""
    snapshot = app.status().config.snapshot
    known = {label.casefold() for each in snapshot.catalog for label in (each.sku, each.name)}
    for conversation in conversations:
        for line in (*conversation.expect.cart, *conversation.expect.ordered):
            if line.product.casefold() not in known:
                raise SetupError(
                    f"The conversation {conversation.name!r} expects {line.product!r}, which is"
                    f" not in {snapshot.source}. Give a file of conversations for that catalog."
                )


def _run(app: JeolAI, conversation: Conversation, actor: str) -> Score:
    session = app.new_session(CLIENT, actor)
    transcript, errors = [], []
    for number, turn in enumerate(conversation.turns, start=1):
        try:
            transcript += _take(app, session, turn)
        except JeolError as error:
            errors.append(f"turn {number}: {error.message}")
            break
    budget, totals = app.gauges(CLIENT, session)
    ending = Ending(
        cart=app.cart(CLIENT, session).items,
        ordered=[item for order in app.orders(CLIENT, session) for item in order.items],
        pending=app.view(CLIENT, session).approval is not None,
        rejected=totals.rejections,
        tier=budget.tier,
        last_reply=transcript[-1].reply if transcript else "",
    )
    found = errors + faults(conversation.expect, ending)
    steps = app.trace(CLIENT, session)
    return Score(
        name=conversation.name,
        passed=not found,
        faults=found,
        wrong_items=wrong_items(conversation.expect, ending),
        withheld=sum(step.control == "reply check" for step in steps),
        cost=totals.cost,
        transcript=transcript,
    )


def _take(app: JeolAI, session: str, turn: Turn) -> list[Exchange]:
    if turn.say is not None:
        answer = app.chat(CLIENT, turn.say, session_id=session)
        return [Exchange(message=turn.say, reply=answer.reply)]
    if turn.spend_percent is not None:
        dollars = float(app.policy.budgets.session) * turn.spend_percent / 100
        app.set_spend(INSTRUCTOR, session, dollars)
    else:
        app.approve(INSTRUCTOR, session, bool(turn.approve))
    return []
