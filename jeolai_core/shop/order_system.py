"""What a shop writes to take orders in its own system. Without one, an order is simulated."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from jeolai_core.base.records import Order

_WEB_ADDRESS = r"^https?://[A-Za-z0-9.-]+(:[0-9]+)?([/?#][!-~]*)?$"


class Placed(BaseModel):
    """The shop's answer: its own id for the order, a link at which the shopper pays, or both."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    order_id: str | None = Field(None, pattern=r"^[\w#/.:-]{1,100}$")
    payment_url: str | None = Field(None, pattern=_WEB_ADDRESS, max_length=2_000)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.order_id or self.payment_url):
            raise ValueError("give an order_id, a payment_url or both")
        return self


@dataclass(frozen=True)
class OrderSystem:
    """Each function is given the shopper's actor id. No transaction is open while it runs."""

    place: Callable[[str, Order], Placed]
    """The last step of checkout. `order.id` is its idempotency key.

    A `JeolError` means that nothing was ordered. After any other error, the order may exist.
    """
    statuses: Callable[[str], Mapping[str, str]] | None = None
    """The status of each of that shopper's orders, by its id, oldest first."""
