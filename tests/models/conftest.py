"""The whole application in front of a loopback server, with one shopper."""

from contextlib import ExitStack

import pytest

from jeolai_core import CLIENT
from jeolai_core.base.errors import ModelError
from tests.support import inside
from tests.support.adapters import serving
from tests.support.scripted import FakeClock


class Shopper:
    def __init__(self, server, open_app):
        self.server, self._open_app = server, open_app
        self.clock = FakeClock()
        self.app = open_app(self.clock)
        self.session = self.app.new_session(CLIENT, "sam")

    def say(self, message, *script, **options):
        """The answer, or the error that the turn ended in. The server must accept every request."""
        if script:
            self.server.play(script)
        try:
            outcome = self.app.chat(CLIENT, message, session_id=self.session, **options)
        except ModelError as error:
            outcome = error
        assert self.server.rejected == []
        assert inside.store(self.app).ledger.open_reservations() == []
        return outcome

    def restart(self, **settings):
        self.app.close()
        self.app = self._open_app(self.clock, **settings)

    def steps(self, kind):
        return [step for step in self.app.trace(CLIENT, self.session) if step.type == kind]

    @property
    def spent(self):
        return self.app.budget(CLIENT, self.session).real_spent

    @property
    def reserved(self):
        """What was held for each call, in nano-dollars."""
        return [round(step.result["reserved_usd"] * 10**9) for step in self.steps("reserve")]

    @property
    def cart(self):
        return [(item.sku, item.quantity) for item in self.app.cart(CLIENT, self.session).items]


@pytest.fixture
def shopper_on(make_app):
    with ExitStack() as servers:

        def start(provider, policy=None):
            server, fields = servers.enter_context(serving(provider))
            return Shopper(
                server,
                lambda clock, **other: make_app(policy=policy, clock=clock, **fields | other),
            )

        yield start
