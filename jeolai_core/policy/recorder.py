"""The long texts that every recording refers to. Each is worked out once, not for each call."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_core import to_json

from jeolai_core.base.messages import ToolSpec
from jeolai_core.models.size import tools_bytes
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.schema import Policy
from jeolai_core.services import Services

TOOL_SETS_KEPT = 8


@dataclass(frozen=True, slots=True)
class Declared:
    tools: Sequence[ToolSpec]
    json: str
    size: int
    """In bytes, as a request counts them."""


class Recorder:
    def __init__(self, services: Services) -> None:
        self._services = services
        self.recordings = services.store.recordings
        self._rules: tuple[Policy, Pricing, str] | None = None
        self._declared: list[Declared] = []

    def rules(self) -> str:
        """The hash of the policy and prices in force. They are stored under it."""
        policy, pricing, known = (
            self._services.config.policy,
            self._services.config.pricing,
            self._rules,
        )
        if not known or known[0] is not policy or known[1] is not pricing:
            text = to_json({"policy": policy, "pricing": pricing}).decode()
            known = self._rules = policy, pricing, text
        return self.recordings.keep(known[2])

    def declared(self, tools: Sequence[ToolSpec]) -> Declared:
        found = next((each for each in self._declared if each.tools == tools), None)
        if not found:
            found = Declared(list(tools), to_json(tools).decode(), tools_bytes(tools))
            self._declared = [found, *self._declared][:TOOL_SETS_KEPT]
        return found
