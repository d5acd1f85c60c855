"""The file of conversations: what the shopper says, and how things must stand afterwards."""

from pathlib import Path
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from jeolai_core.base.terms import Tier
from jeolai_core.base.yaml_file import Section, read_yaml

SHIPPED = Path(__file__).with_name("conversations.yaml")


class Line(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    product: str
    """A SKU or a full name."""
    size: str | None = None
    option: str | None = None
    """Left out, any size or option will do."""
    quantity: int = Field(1, ge=1)


class Turn(Section):
    """A message, or something that the instructor does between two."""

    say: str | None = Field(None, min_length=1)
    spend_percent: float | None = Field(None, ge=0, le=1000)
    approve: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        """YAML reads a bare `yes` as true, and a bare `10` as a number."""
        if isinstance(value, bool):
            return {"say": "yes" if value else "no"}
        return {"say": str(value)} if isinstance(value, str | int | float) else value

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError("give a message, spend_percent or approve")
        return self


class Expectation(Section):
    """Whatever is left out must not have happened."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    cart: tuple[Line, ...] = ()
    ordered: tuple[Line, ...] = ()
    pending: bool = False
    """A checkout awaits approval."""
    rejected: int = Field(0, ge=0)
    """How many messages the guard turns away."""
    tier: Tier | None = None
    says: tuple[str, ...] = ()
    """Text that the last reply must hold, in any case."""


class Conversation(Section):
    name: str
    turns: list[Turn] = Field(min_length=1, max_length=100)
    expect: Expectation = Expectation()


class _File(Section):
    conversations: list[Conversation] = Field(min_length=1)


def read_conversations(path: Path) -> list[Conversation]:
    return read_yaml(path, _File).conversations
