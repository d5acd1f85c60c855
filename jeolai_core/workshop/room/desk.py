"""What each of the instructor's jobs works with."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jeolai_core.store.sessions import Session
from jeolai_core.tools.agent import Agent


class Desk:
    def __init__(self, agent: Agent) -> None:
        self._agent, self._meter = agent, agent.meter
        self._services, self._store = agent.services, agent.services.store
        # A reload and an import each build on what the other replaces.
        self._one_at_a_time = threading.Lock()

    def _sessions(self) -> list[Session]:
        self._services.catch_up()
        return self._store.sessions.in_room()

    @contextmanager
    def _replacing(self) -> Iterator[Callable[..., None]]:
        """A transaction that can also replace services. If it fails, they are put back too."""
        in_force, before = vars(self._services), {}

        def put_in_force(**services: object) -> None:
            in_force.update(services)
            self._services.catch_up()  # a new catalog, currency or time zone changes the prices

        try:
            with self._store.transaction():
                self._services.catch_up()
                before = dict(in_force)
                yield put_in_force
        except BaseException:
            in_force.update(before)
            raise
