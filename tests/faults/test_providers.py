"""A provider that fails a third of its calls. `TURNS=300 pytest -s` runs longer, with figures."""

import os
import random
from collections import Counter
from dataclasses import replace
from itertools import count

import pytest

from jeolai_core import CLIENT, Settings
from jeolai_core.base.errors import ModelError
from jeolai_core.models.providers import open_model
from tests.faults.books import Books
from tests.faults.crowd import SKUS, open_shop, serve
from tests.faults.invoice import PRICING_YAML, owed
from tests.support.adapters import serving
from tests.support.script import html, status, tokens
from tests.support.scripted import FakeClock

pytestmark = pytest.mark.fuzz

TURNS = int(os.environ.get("TURNS", 30))
SEED = int(os.environ.get("TURNS_SEED", 8))
RETRIES = 1
BASKET = 5
STALL_S = 2
FAULTS = {
    "429": ("model_busy", lambda good: status(429, retry_after=1)),
    "503": ("model_unavailable", lambda good: status(503)),
    "500": ("model_unavailable", lambda good: status(500)),
    "502": ("model_unavailable", lambda good: html(status=502)),
    "stall": ("model_timeout", lambda good: replace(good, stall=True)),
    "cut": ("model_cut", lambda good: replace(good, cut=True)),
    "html": ("model_unreadable", lambda good: html()),
}
"""The error that each one is, and what it makes of a good reply."""


class Unreliable:
    """Scripts the server, and wraps the adapter so that only a stall has a short timeout."""

    def __init__(self, adapter):
        self._adapter, self.provider = adapter, adapter.provider
        self._dice = random.Random(SEED)
        self._deck = self._deal()
        self.played, self.invoice = [], []

    def _deal(self):
        while True:
            deck = [*FAULTS, *[None] * 2 * len(FAULTS)]
            yield from self._dice.sample(deck, len(deck))

    def generate(self, request, listen):
        self.played.append(next(self._deck))
        if self.played[-1] == "stall":
            request = replace(request, timeout_s=STALL_S)
        return self._adapter.generate(request, listen)

    def answer(self, seen):
        number = self._dice.randint
        usage = tokens(number(500, 3000), number(1, 300), number(1, 200), number(0, 500))
        reply = serve(seen, usage=usage)
        if fault := self.played[-1]:
            reply = FAULTS[fault][1](reply)
        self.invoice.append((seen.model, *owed(seen, reply)))
        return reply


@pytest.mark.parametrize("provider", ["gemini", "openai"])
def test_faults_in_a_third_of_calls_are_billed_to_the_nano_dollar(provider, make_app, tmp_path):
    open_shop(tmp_path, economy="gemini-cheap", capable="gemini-dear", retries=RETRIES)
    books, endings = Books(tmp_path / ".jeolai"), Counter()
    with serving(provider) as (server, fields):
        model = Unreliable(open_model(Settings(**fields)))
        server.play(model.answer)
        app = make_app(model, clock=FakeClock(), files={"pricing.yaml": PRICING_YAML})
        for ending in shop(app, model):
            endings[ending] += 1
            assert books.open_reservations == {}
            if endings.total() == TURNS:
                break
        assert server.rejected == []
    app.close()

    books.check()
    bills = [(name, amount) for name, _, amount in model.invoice]
    assert books.sql("SELECT model, cost FROM ledger ORDER BY id") == bills
    assert set(model.played) == {None, *FAULTS}
    assert {"answered", "model_timeout"} < endings.keys()
    print(f"\n{provider}: {TURNS} turns, {len(bills)} calls, {dict(endings)}")
    print(f"faults: {dict(Counter(filter(None, model.played)))}")
    print(f"billed: {dict(Counter(rule for _, rule, _ in model.invoice))}")
    print(f"nano-dollars: {sum(amount for _, amount in bills):,}")


def shop(app, model):
    """Yields how each turn ended. A failed message is sent again, and must add its item once."""
    for number in count():
        session, basket = app.new_session(CLIENT, f"shopper{number}"), Counter()
        for line in range(BASKET):
            basket[sku := SKUS[line % len(SKUS)]] += 1
            ending = None
            while ending != "answered":
                message = f"Add 1 {sku} as line {line}"
                yield (ending := take_turn(app, model, message, session, bool(number % 2)))
            assert {each.sku: each.quantity for each in app.cart(CLIENT, session).items} == basket


def take_turn(app, model, message, session, escalate):
    before = len(model.played)
    try:
        answer = app.chat(CLIENT, message, session_id=session, wants_escalation=escalate)
    except ModelError as error:
        faults = list(filter(None, model.played[before:]))
        counted = [fault for fault in faults if fault != "503"]
        assert faults[-1] == "stall" or len(counted) == RETRIES + 1
        assert error.code == FAULTS[model.played[-1]][0]
        assert "try again" in error.message.lower()
        return error.code
    assert (answer.reply, model.played[-1]) == ("That is done.", None)
    assert answer.usage.cost == sum(amount for *_, amount in model.invoice[before:])
    return "answered"
