"""What a reply is compared with: the chat so far, and the shop as it is now."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from jeolai_core.base.messages import Json, ToolCall, ToolResult


class Shop(NamedTuple):
    """Reads the present records. Each gives them as a tool would."""

    records: Callable[[], Json]
    """The session's `cart`, `orders` and `approvals`, and the `promotions` and `terms`."""
    product: Callable[[str], Json | None]
    """By SKU: its `prices`, and the `percents` and `amounts_off` that cover it."""
    stock: Callable[[str], list[Json]]
    """By SKU: each variant's `size` and `stock`."""
    named: Callable[[str], list[Json]]
    """The `sku` and `name` of each product whose whole name is in a text."""
    tools: frozenset[str]
    """Those that answer from these records. Any other tool is an outside one."""


class Exchange(NamedTuple):
    call: ToolCall
    result: ToolResult
    turn: int


@dataclass
class Evidence:
    """Oldest first. Nothing is read until a sentence needs it."""

    shop: Shop | None = None
    messages: list[str] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    """As they were shown, so their figures have passed."""
    own_terms: list[str] = field(default_factory=list)
    """Policies that a seller has stated."""

    def add_message(self, text: str) -> None:
        """The shopper's words, which start a turn."""
        self.messages.append(text)

    def add_exchange(self, call: ToolCall, result: ToolResult) -> None:
        parsed = {key: _parsed(value) for key, value in result.content.items()}
        self.exchanges.append(Exchange(call, replace(result, content=parsed), len(self.messages)))

    def add_result(self, content: Json) -> None:
        self.add_exchange(ToolCall("", "", {}), ToolResult("", "", content))

    def is_outside(self, exchange: Exchange) -> bool:
        return self.shop is not None and exchange.result.name not in self.shop.tools

    def is_this_turn(self, exchange: Exchange) -> bool:
        return exchange.turn == len(self.messages)


def _parsed(value: object) -> object:
    """Some tools give their JSON as a string."""
    try:
        return json.loads(value) if isinstance(value, str) and value[:1] in ("{", "[") else value
    except (ValueError, RecursionError):
        return value
