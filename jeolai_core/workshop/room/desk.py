"""What each of the instructor's jobs works with."""

from jeolai_core.services import Services
from jeolai_core.store.sessions import Session


class Desk:
    def __init__(self, services: Services) -> None:
        self._meter = services.budgets
        self._services, self._store = services, services.store

    def _sessions(self) -> list[Session]:
        return self._store.sessions.in_room()
