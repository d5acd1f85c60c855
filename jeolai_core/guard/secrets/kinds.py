"""The kinds of secret, and the label that takes the place of each."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["card", "cvv", "otp", "pin", "password", "api_key", "national_id", "bank_account"]

LABELS: dict[Kind, str] = {
    "card": "[card number]",
    "cvv": "[card security code]",
    "otp": "[one-time code]",
    "pin": "[PIN]",
    "password": "[password]",
    "api_key": "[API key]",
    "national_id": "[national id]",
    "bank_account": "[bank account]",
}


@dataclass(frozen=True, slots=True)
class Secret:
    kind: Kind
    start: int
    end: int
