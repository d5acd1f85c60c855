"""What each of the instructor's jobs works with."""

from jeolai_core.store.sessions import Session
from jeolai_core.tools.agent import Agent


class Desk:
    def __init__(self, agent: Agent) -> None:
        self._agent, self._meter = agent, agent.meter
        self._services, self._store = agent.services, agent.services.store

    def _sessions(self) -> list[Session]:
        return self._store.sessions.in_room()
